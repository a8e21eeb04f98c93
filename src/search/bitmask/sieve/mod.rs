//! The bitmask backtracker on a vector of boards at a time.
//!
//! `levels` searches, and knows no rule. A `step` makes one move: those of `rows` place a queen, and that of `pairs` four.

mod count;
mod levels;
mod pairs;
mod paths;
mod rows;
mod step;

pub(crate) use count::Vectors;
pub(super) use count::{Sieve, count_by_depth};
pub(crate) use paths::{Path, Tracer, list};
