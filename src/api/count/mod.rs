//! Counting: the options, the choice of engine, and predictions of the time.

mod breakdown;
mod counter;
mod engine;
mod estimate;
mod parts;
mod symmetric;

pub use breakdown::SymmetryCount;
pub use counter::{Counter, Report};
pub use estimate::Estimate;
pub use parts::{Breakdown, Parts};
pub use symmetric::Turn;
