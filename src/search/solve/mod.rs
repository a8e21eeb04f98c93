//! Finding one solution: by formula, by local search, or by a complete search on a constrained board.

pub(crate) mod bound;
mod bounded;
mod choices;
mod construct;
mod count;
mod cuts;
mod empty;
pub(crate) mod endgame;
mod exact;
mod frontier;
mod lattice;
mod ordered;
mod position;
mod random;
mod repair;
mod search;
mod solver;
mod supply;
#[cfg(test)]
mod tests;
mod tightest;

pub(crate) use bounded::{PATIENCE, crossings, square};
pub use construct::construct;
pub(crate) use count::{count, count_narrow};
pub(crate) use ordered::successor;
pub use random::random_solution;
pub(crate) use search::{Search, search};
pub use solver::Solver;
pub(crate) use tightest::expected_seconds;
