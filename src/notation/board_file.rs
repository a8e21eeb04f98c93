//! Board files: a drawing, a FEN placement or a parameter file.

use std::str::FromStr;

use super::row::Blanks;
use super::scanner::Scanner;
use super::{LARGEST_DRAWING, at_line, drawing, fen, parameters};
use crate::{Board, Error};

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(board) = parameters::parse(text) {
            return board;
        }
        let mut scanner = Scanner::new(text.as_bytes(), 0);
        let phrases: Vec<_> = std::iter::from_fn(|| scanner.next().transpose()).collect::<Result<_, _>>()?;
        let placements: Vec<_> =
            phrases.iter().filter_map(|phrase| Some((fen::placement(phrase)?, phrase.line))).collect();
        // A title with a slash in it must not pass for FEN, nor its underline for a drawing.
        let is_drawn = [Blanks::Padding, Blanks::Cells]
            .into_iter()
            .any(|blanks| drawing::rows(&phrases, blanks).is_ok_and(|rows| rows.len() > 1));
        match placements[..] {
            [(placement, line)] if !is_drawn => {
                let rows = fen::rows(placement, LARGEST_DRAWING).map_err(|cause| at_line(line, cause))?;
                let place = |(cells, row)| (cells, format!("line {line}, row {row} of the FEN"));
                drawing::build(&rows.into_iter().zip(1..).map(place).collect::<Vec<_>>())
            }
            [_, (_, line), ..] if !is_drawn => Err(at_line(line, "a second board; a file holds one")),
            _ => drawing::parse(&phrases),
        }
    }
}
