//! Counting: the options, the choice of engine, and predictions of the time.

mod breakdown;
mod counter;
mod engine;
mod estimate;

pub use breakdown::SymmetryCount;
pub use counter::{Counter, Report};
pub use estimate::Estimate;
