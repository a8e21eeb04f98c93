//! Reads squares, board files and listings of solutions.
//!
//! All reading starts alike: `scanner` cuts the text into phrases. `cells`, `fen` and `figures`
//! say what one phrase holds. Above that, `listing` reads solutions and `board_file` reads boards.

mod board_file;
mod cells;
mod drawing;
mod fen;
mod figures;
mod listing;
mod marks;
mod parameters;
mod phrase;
mod scanner;
pub(super) mod square;
mod statements;
mod title;

use std::fmt::Display;

use crate::base::error::Error;
use crate::text::write::{Format, LARGEST_DRAWING};
pub use board_file::BoardFile;
pub use listing::{Claim, Entry, Reader, Reading, Stated};
pub use marks::Marks;

/// Some of the user's text, short and safe to print in a message.
fn excerpt(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take(60).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

fn at_line(line: u64, cause: impl Display) -> Error {
    Error::Syntax(format!("line {line}: {cause}"))
}
