//! The solver behind `solve`, and behind `count` and `list` where going row by row would stall.
//!
//! Four [complete](complete::Complete) searches, `by_rows`, `tightest`, `bounded` and `exact`, run in a `race` by a `schedule`.
//! `solver` takes the first solution, `count` counts them, and `leap` takes all those of a prefix. `local` and `formula`
//! find single solutions without a proof of anything.

mod bounded;
mod by_rows;
mod complete;
mod count;
mod empty;
mod exact;
mod formula;
mod frontier;
mod leap;
mod local;
mod means;
mod race;
mod schedule;
mod solver;
#[cfg(test)]
mod tests;
mod tightest;

pub(crate) use count::{Trial, count, try_count};
pub use formula::construct::construct;
pub(crate) use formula::lattice::count_lattices;
pub(crate) use leap::{Appetite, Leaper, Place};
pub use local::random::random_solution;
pub(crate) use means::Means;
pub use solver::Solver;
pub(crate) use solver::first;
pub(crate) use tightest::expected_seconds;
