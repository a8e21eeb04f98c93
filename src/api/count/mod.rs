//! Counting: the options, the choice of engine, and predictions of the time.

mod breakdown;
mod check;
mod counter;
mod engine;
mod estimate;
mod parts;
mod run;

pub use breakdown::SymmetryCount;
pub use counter::Counter;
pub use estimate::Estimate;
pub use parts::{Breakdown, Parts};
pub use run::Report;
