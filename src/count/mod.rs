//! Counting: the options, the choice of engine, and predictions of the time.

mod counter;
mod engine;
mod estimate;

pub use counter::{Counter, Report};
pub use estimate::Estimate;
