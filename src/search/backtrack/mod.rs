//! Backtracking row by row: the two textbook methods, and the bitmask core in scalar and vector form.

pub(crate) mod classic;
mod count;
mod guided;
mod list;
pub(crate) mod permutation;
mod quarter;
mod scalar;
mod symmetric;
#[cfg(test)]
mod tests;
mod vector;
mod wide;

pub(crate) use count::Rows;
pub(crate) use guided::Guided;
pub(crate) use list::{Chunk, Listing};
pub(crate) use quarter::QuarterTurns;
pub(crate) use symmetric::SymmetricSearch;
