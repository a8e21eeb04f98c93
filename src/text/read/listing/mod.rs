//! Reads solutions as other programs print them.
//!
//! `trial` chooses one shape from how the text begins: `values`, `pairs` or `grids`. `account` then holds
//! all the text to that shape, and `look` has the rule for what it may skip.

mod account;
mod grids;
mod look;
mod pairs;
mod shape;
mod trial;
mod values;

pub(super) use account::Account;
pub use shape::Entry;
pub(super) use shape::{Boards, CUT_SHORT, NoShape, Shape, one_per_row};
pub(super) use trial::Trial;
pub(super) use values::Lists;

/// What the shapes are called.
pub(super) const LISTS: &str = "lists of columns";
pub(super) const PAIRS: &str = "pairs of a row and a column";
pub(super) const GRIDS: &str = "grids";
pub(super) const FEN: &str = "FEN placements";
