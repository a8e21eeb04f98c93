//! Backtracking: the two textbook methods, and the bitmask core in scalar and vector form.

pub(crate) mod classic;
mod depths;
mod guided;
mod list;
mod numbered;
mod pace;
mod parts;
pub(crate) mod permutation;
mod scalar;
mod sieve;
mod size;
mod symmetric;
#[cfg(test)]
mod tests;
mod wide;

pub(crate) use depths::Depths;
pub(crate) use guided::{Appetite, Guided};
pub(crate) use list::{Chunk, Listing};
pub(crate) use numbered::Backtracker;
pub(crate) use parts::{LARGEST_QUARTER_TURN, Question};
pub(crate) use sieve::Vectors;
pub(crate) use symmetric::SymmetricSearch;
