//! A count as a weighted sum of parts, each a position to search. Symmetry lives here, and never in a search.
//!
//! Format version 4 numbers its units by these parts and their moves, so all of this folder must keep its results for
//! the questions that a checkpoint may hold. docs/formats.md specifies them.

mod edges;
mod matching;
mod position;
mod question;
mod rectangle;
mod rows;
#[cfg(test)]
mod tests;
mod torus;
mod units;

pub(crate) use matching::LARGEST_QUARTER_TURN;
pub(super) use matching::Matching;
pub(super) use position::{Position, Stop};
pub(crate) use question::Question;
pub(super) use rows::Rows;
pub(super) use units::{Parts, UNITS};
