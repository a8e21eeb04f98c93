//! Counting by the colour split.
//!
//! Queens on squares of different colour share no diagonal, so
//!
//! ```text
//! Q(N) = sum over row sets R and column sets C of dark(R, C) * light(not R, not C)
//! ```
//!
//! where `dark(R, C)` counts the placements on dark squares that use exactly those lines.
//! `oracle` is that formula and no more. The rest makes it fast: `plan`, `layer` and `symmetry` cut
//! the sum into units, and `worker` has the `kernel` fill and multiply a unit's tables.

mod geometry;
mod kernel;
mod layer;
mod memory;
mod moment;
#[cfg(test)]
mod oracle;
mod plan;
mod reflection;
mod symmetry;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use memory::Fit;
pub(crate) use plan::{LARGEST_SPLIT, Plan};
pub(crate) use symmetry::SIXTHS;
pub(crate) use worker::Worker;
