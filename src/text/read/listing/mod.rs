//! Reads a listing of solutions, and accounts for all of it.
//!
//! ```text
//! listing = opening (heading? record)* closing
//! ```
//!
//! `first` finds the first whole record, which fixes how all are written: as `lists`, `pairs`, `grids`, FEN or a
//! `model`. `parser` then reads the text from its start in that shape alone. What is no record is cut into `clause`s,
//! which are looked up in the `patterns`. `frame` checks those between records, and the `ledger` their sizes and totals.
//! A strict reader also has `exact` compare each line.

mod claim;
mod clause;
mod exact;
mod first;
mod frame;
mod grids;
mod ledger;
mod lists;
mod model;
mod pairs;
mod parser;
mod patterns;
mod reader;
mod record;
mod shape;
mod stream;

pub use claim::{Claim, Stated};
pub use reader::{Reader, Reading};
pub use record::Entry;
