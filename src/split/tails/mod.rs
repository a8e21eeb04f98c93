//! Fills the tables of version 1: all but four of a partner's queens are placed one by one, and
//! every *tail* of four is tried at once. `filler` draws the method.

mod catalogue;
mod colour;
mod filler;
mod filter;
mod fold;
mod lanes;
mod leaf;
mod pairs;
mod planes;
mod product;
mod program;
mod reflection;
mod sparse;
mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod worker;

pub(super) use tuning::ladder;
pub(super) use worker::worker;
