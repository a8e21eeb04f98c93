//! Reads squares, board files and listings of solutions.
//!
//! All reading starts alike. `text` decodes, `scanner` cuts the text into phrases, and `token` cuts
//! those into tokens. `run`, `pair`, `row` and `fen` say what one phrase holds.
//! Above that, `listing` reads solutions and `board_file` reads boards. `grammar` reads exactly
//! our own formats.

pub(crate) mod board_file;
mod claim;
mod claims;
mod drawing;
mod fen;
mod grammar;
mod listing;
mod marks;
mod model;
mod pair;
mod parameters;
mod phrase;
mod reader;
mod row;
mod run;
mod scanner;
pub(super) mod square;
mod statements;
mod text;
mod token;

use std::fmt::Display;

use crate::text::write::{Format, LARGEST_DRAWING};
pub use board_file::BoardFile;
pub use claims::StatedTotal;
pub use listing::Entry;
pub use marks::Marks;
pub use reader::{Reader, Reading};
pub(crate) use text::read_text;

use crate::base::error::Error;

/// Some of the user's text, short and safe to print in a message.
fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

fn at_line(line: u64, cause: impl Display) -> Error {
    Error::Syntax(format!("line {line}: {cause}"))
}
