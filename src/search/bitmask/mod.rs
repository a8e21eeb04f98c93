//! The bitmask core: a vector `sieve`, and the `parts` that a count gives it.

mod attacks;
mod depths;
mod numbered;
mod partial;
mod parts;
mod sieve;
mod size;

pub(crate) use attacks::Attacks;
pub(crate) use depths::Depths;
pub(crate) use numbered::{Backtracker, expected_seconds};
pub(crate) use partial::Partial;
pub(crate) use parts::{LARGEST_QUARTER_TURN, Question};
pub(crate) use sieve::{Path, Tracer, Vectors, list};
