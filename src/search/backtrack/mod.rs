//! Backtracking row by row: the two textbook methods, listing in order, and half turns.

pub(crate) mod classic;
mod guided;
mod list;
mod pace;
pub(crate) mod permutation;
mod scalar;
mod symmetric;
#[cfg(test)]
mod tests;
mod wide;

pub(crate) use guided::Guided;
pub(crate) use list::{Chunk, Listing};
pub(crate) use symmetric::SymmetricSearch;
