//! Board files: a drawing, a FEN placement or a parameter file.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::row::Blanks;
use super::scanner::Scanner;
use super::text::read_text;
use super::{LARGEST_DRAWING, at_line, drawing, fen, parameters};
use crate::board::Board;
use crate::error::Error;

const LARGEST_FILE: u64 = 1 << 20;

/// A board as read from a file: a drawing, a FEN placement or a parameter file.
///
/// ```
/// let file = nq_fast::BoardFile::read(&b"n = 4; blocks = [| 1, 2 |];"[..], None)?;
/// assert_eq!(file.board.solutions().count(), 1);
/// assert_eq!(file.assumptions, ["the rows and columns of `blocks` are taken to count from 1"]);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoardFile {
    /// The board.
    pub board: Board,
    /// What had to be assumed to read it, in words.
    pub assumptions: Vec<String>,
}

impl BoardFile {
    /// Reads up to 1 MiB of UTF-8 or UTF-16. Of a list of excluded diagonals it takes the first
    /// `diagonals`, or all.
    pub fn read(source: impl Read, diagonals: Option<usize>) -> Result<Self, Error> {
        let text = read_text(source, LARGEST_FILE).map_err(|error| Error::io("cannot read it", &error))?;
        let (board, assumptions) = match parameters::parse(&text, diagonals) {
            Some(parsed) => parsed?,
            None if diagonals.is_some() => {
                return Err(Error::Unsupported("it lists no excluded diagonals".into()));
            }
            None => (text.parse()?, Vec::new()),
        };
        Ok(Self { board, assumptions })
    }
}

/// Writes a board file that reads back as the same board: a drawing, or else a parameter file.
///
/// ```
/// let board: nq_fast::Board = "1Q1/3/2x".parse()?;
/// assert_eq!(board.to_string(), ".Q.\n...\n..x\n");
/// # Ok::<(), nq_fast::Error>(())
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match drawing::write(self) {
            Some(drawing) => f.write_str(&drawing),
            None => parameters::write(self, f),
        }
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(parsed) = parameters::parse(text, None) {
            return parsed.map(|(board, _)| board);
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
