//! Fills the tables of version 2, by shared cores. `plain.rs`, a floor up, is the same method in short.
//!
//! 1. `filler` lists an anchor's placements as lanes, and has `grow` add the rows of a core to them, cell
//!    by cell as a `lattice` says.
//! 2. `pairs` places the last two queens of all the core's members against each cell.
//! 3. `product` multiplies the two colours' tables.
//!
//! `layout` and `tables` let one filling serve several steps of the columns and of the rows.

mod filler;
mod grow;
mod lattice;
mod layout;
mod pairs;
mod product;
mod tables;
#[cfg(test)]
mod tests;
mod tuning;
mod worker;

pub(super) use tuning::ladder;
pub(super) use worker::worker;
