//! Finding one solution: by formula, by local search, or by a complete search on a constrained board.

pub(crate) mod bound;
mod bounded;
mod construct;
pub(crate) mod endgame;
mod frontier;
mod position;
mod random;
mod repair;
mod search;
mod solver;
mod successor;
mod sums;
#[cfg(test)]
mod tests;
mod tightest;

pub(crate) use bounded::{PATIENCE, crossings};
pub use construct::construct;
pub use random::random_solution;
pub(crate) use search::{all_solutions, count_bounded, count_narrow, search};
pub use solver::Solver;
pub(crate) use successor::successor;
pub(crate) use tightest::expected_seconds;
