//! The bitmask core: a vector `sieve`, and the `parts` that a count gives it.

mod attacks;
mod depths;
mod numbered;
mod partial;
mod parts;
mod scout;
mod sieve;
mod size;

pub(crate) use attacks::Attacks;
pub(crate) use depths::Depths;
pub(crate) use numbered::Backtracker;
pub(crate) use partial::Partial;
pub(crate) use parts::{LARGEST_QUARTER_TURN, Question};
pub(crate) use scout::is_seen_to_reach;
pub(crate) use sieve::{Path, Tracer, Vectors, list};
pub(crate) use size::expected_seconds;
