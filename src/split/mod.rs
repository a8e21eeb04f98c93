//! Counting by the colour split.
//!
//! Queens on squares of different colour share no diagonal, so
//!
//! ```text
//! Q(N) = sum over row sets R and column sets C of dark(R, C) * light(not R, not C)
//! ```
//!
//! where `dark(R, C)` counts the placements on dark squares that use exactly those lines.
//! `formula` is that and no more. A numbering cuts the sum into units, and a worker fills and
//! multiplies a unit's tables.

mod cores;
#[cfg(test)]
mod formula;
mod geometry;
mod half_turn;
mod numbered;
pub(crate) mod numbering;
mod plain;
mod tails;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use numbered::least_memory;
