//! Writing solutions and counts, as text or as pictures.

pub(crate) mod board_file;
pub(crate) mod chess;
mod fen;
mod format;
mod heat_map;
pub(crate) mod svg;

pub(crate) use format::LARGEST_DRAWING;
pub use format::{Format, Style};
pub use heat_map::{write_heat_map, write_share_map};
