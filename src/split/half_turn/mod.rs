//! Counts the solutions that a half turn leaves unchanged, in the units of version 3.
//!
//! Each colour has a table, by its columns and its free rows. `cells` grows the placements on its settled rows, and
//! `table` adds the free rows to those without storing any. `plain` is the same sum by enumeration.

mod cells;
mod plain;
mod queens;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub(super) use plain::Plain;
pub(super) use worker::{HalfTurnWorker, ladder};
