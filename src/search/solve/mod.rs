//! Finding one solution: by formula, by local search, or by a complete search on a constrained board.

mod bounded;
mod count;
mod empty;
mod exact;
mod formula;
mod frontier;
mod leap;
mod local;
mod schedule;
mod solver;
#[cfg(test)]
mod tests;
mod tightest;

pub(crate) use count::{count, count_narrow};
pub use formula::construct::construct;
pub(crate) use leap::successor;
pub use local::random::random_solution;
pub(crate) use schedule::{Search, search};
pub use solver::Solver;
pub(crate) use tightest::expected_seconds;
