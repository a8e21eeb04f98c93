//! Finding one solution: by formula, by local search, or by a complete search on a constrained board.

mod construct;
mod position;
pub(crate) mod random;
mod search;

pub use construct::construct;
pub use random::random_solution;
pub(crate) use search::{count, expected_seconds, search};
