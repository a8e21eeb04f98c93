//! Fills the tables of version 2, by shared cores. docs/shared-cores.md explains the method and its words,
//! and `plain.rs`, a floor up, is the same in short.
//!
//! 1. `filler` lists an anchor's placements as lanes, and has `grow` add the rows of a core to them, cell
//!    by cell as a `lattice` says.
//! 2. `pairs` places the last two queens of all the core's members against each cell, into a `table`.
//! 3. `product` multiplies the two colours' tables, with the weights in `weighted`.
//!
//! `layout` and `pages` let one filling serve several steps of the columns and of the rows.

mod filler;
mod grow;
mod lattice;
mod layout;
mod pages;
mod pairs;
mod product;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod weighted;
mod worker;

pub(super) use tuning::ladder;
pub(super) use worker::worker;
