//! Text in and out: squares, board files, and the formats of solutions.

mod board_file;
mod csplib;
mod drawing;
mod fen;
mod square;

#[cfg(feature = "cli")]
mod format;
#[cfg(feature = "cli")]
mod item;
#[cfg(feature = "cli")]
mod reader;
#[cfg(feature = "cli")]
mod scanner;
#[cfg(feature = "cli")]
pub(crate) mod svg;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod text;

pub(crate) use square::SquareName;
#[cfg(feature = "cli")]
pub(crate) use {
    format::{Format, LARGEST_DRAWING, Style},
    reader::{Entry, Hints, ReadError, Reader},
    text::{decode, read_text},
};

/// Some of the user's text, short and safe to print in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
