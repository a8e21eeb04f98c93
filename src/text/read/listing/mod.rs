//! Reads a listing of solutions, and accounts for all of it.
//!
//! ```text
//! listing = opening (heading? record)* closing
//! ```
//!
//! `first` finds the first whole record, which fixes how all are written: as `lists`, `pairs`, `grids`, FEN or a
//! `model`. `parser` then reads the text from its start in that shape alone. What is no record goes to the `ledger`,
//! which refuses any number that it cannot account for. A strict reader also has `exact` compare each line.

mod exact;
mod first;
mod grids;
mod ledger;
mod lists;
mod model;
mod pairs;
mod parser;
mod reader;
mod record;
mod shape;
mod stream;

pub use ledger::StatedTotal;
pub use reader::{Reader, Reading};
pub use record::Entry;
