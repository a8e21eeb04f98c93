//! Finding one solution: by formula, by local search, or by a complete search on a constrained board.

mod construct;
mod position;
mod random;
mod search;
mod solver;

pub use construct::construct;
pub use random::{random_solution, random_solution_with};
pub(crate) use search::{count, expected_seconds};
pub use solver::Solver;
