//! Board files: a drawing, a FEN placement or a parameter file.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::marks::Marks;
use super::phrase::Phrase;
use super::row::{Blanks, is_mostly_cells, is_rule, strongest_border};
use super::scanner::Scanner;
use super::text::read_text;
use super::token::Border;
use super::{LARGEST_DRAWING, at_line, drawing, fen, parameters};
use crate::base::error::Error;
use crate::board::{Board, LARGEST_NARROW};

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
    ///
    /// # Errors
    ///
    /// If reading fails, or the text is too long or is not understood. The message names the line.
    pub fn read(source: impl Read, diagonals: Option<usize>) -> Result<Self, Error> {
        Self::parse(&text_of(source)?, diagonals)
    }

    fn parse(text: &str, diagonals: Option<usize>) -> Result<Self, Error> {
        let draws_nothing = !text.split(['\n', '\r']).any(could_be_drawn);
        let (board, assumptions) = match parameters::parse(text, draws_nothing, diagonals) {
            Some(parsed) => parsed?,
            None if diagonals.is_some() => {
                return Err(Error::Unsupported("it lists no excluded diagonals".into()));
            }
            None => (picture(text, None)?, Vec::new()),
        };
        Ok(Self { board, assumptions })
    }
}

impl Marks {
    /// Reads a drawing with these marks.
    ///
    /// # Errors
    ///
    /// As for [`BoardFile::read`].
    pub fn read(self, source: impl Read) -> Result<BoardFile, Error> {
        Ok(BoardFile { board: picture(&text_of(source)?, Some(self))?, assumptions: Vec::new() })
    }
}

fn text_of(source: impl Read) -> Result<String, Error> {
    read_text(source, LARGEST_FILE).map_err(|error| Error::io("cannot read it", &error))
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
        match drawing::write(self, LARGEST_NARROW) {
            Some(drawing) => f.write_str(&drawing),
            None => parameters::write(self, f),
        }
    }
}

/// The board as it displays or, if that is too long to be read back, in a denser form.
pub(crate) fn write(board: &Board) -> Result<String, Error> {
    let fits = |text: &String| text.len() as u64 <= LARGEST_FILE;
    let usual = board.to_string();
    let dense = || drawing::write(board, LARGEST_DRAWING).unwrap_or_else(|| usual.replace(", ", ","));
    let text = Some(usual.clone()).filter(fits).or_else(|| Some(dense()).filter(fits));
    text.ok_or_else(|| {
        Error::Unsupported(format!("the board does not fit a file of {} MiB", LARGEST_FILE >> 20))
    })
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        BoardFile::parse(text, None).map(|file| file.board)
    }
}

/// Whether a line is a row of cells or a FEN placement, and not a statement, a comment or a rule.
fn could_be_drawn(line: &str) -> bool {
    let phrase = Phrase::new(0, line.into());
    let is_code = line.trim_start().starts_with(['%', '$', '/']) || line.contains(['=', '(']);
    let is_blank_row =
        phrase.is_blank() && strongest_border(&phrase) > Some(Border::Tab) && line.trim().len() > 1;
    let has_cells = (is_mostly_cells(line) && !is_rule(line)) || is_blank_row;
    !is_code && (has_cells || fen::placement(&phrase).is_some_and(|text| fen::queens(text).is_ok()))
}

/// A drawing or a FEN placement, perhaps under its size, or else that size alone.
fn picture(text: &str, marks: Option<Marks>) -> Result<Board, Error> {
    let mut scanner = Scanner::new(text.as_bytes(), 0);
    let mut phrases: Vec<_> = std::iter::from_fn(|| scanner.next().transpose()).collect::<Result<_, _>>()?;
    let size = |phrase: &Phrase| {
        phrase.stated_size().or_else(|| phrase.text.trim().parse().ok().filter(|_| phrase.tokens.len() == 1))
    };
    let is_marked = |text: &str| {
        text.len() > 3 && marks.is_some_and(|marks| text.chars().all(|c| marks.content(c).is_some()))
    };
    let is_above = |phrase: &&Phrase| !could_be_drawn(&phrase.text) && !is_marked(phrase.text.trim());
    let Some(at) = phrases.iter().take_while(is_above).position(|phrase| size(phrase).is_some()) else {
        return drawn(&phrases, marks);
    };
    let stated = phrases.remove(at);
    let n = size(&stated).unwrap_or_default();
    if phrases[at..].iter().all(|phrase| phrase.tokens.is_empty() && !phrase.bracketed)
        && stated.fields(0).count() == 1
    {
        phrases.iter().try_for_each(drawing::check_title)?;
        return Board::new(n);
    }
    match drawn(&phrases, marks)? {
        board if board.size() == n => Ok(board),
        board => Err(at_line(
            stated.line,
            format!("the size is given as {n}, but the board has size {}", board.size()),
        )),
    }
}

fn drawn(phrases: &[Phrase], marks: Option<Marks>) -> Result<Board, Error> {
    let placements: Vec<_> =
        phrases.iter().filter_map(|phrase| Some((fen::placement(phrase)?, phrase.line))).collect();
    // A title with a slash in it must not pass for FEN, nor its underline for a drawing.
    let has_rows = [Blanks::Padding, Blanks::Cells]
        .into_iter()
        .any(|blanks| drawing::rows(phrases, blanks, marks).is_ok_and(|rows| rows.len() > 1));
    match placements[..] {
        [(placement, line)] if !has_rows => {
            phrases.iter().filter(|phrase| phrase.line < line).try_for_each(drawing::check_title)?;
            if let Some(more) = phrases.iter().find(|phrase| phrase.line > line && !is_rule(&phrase.text)) {
                return Err(at_line(more.line, "nothing may follow a FEN placement"));
            }
            let rows = fen::rows(placement, LARGEST_DRAWING).map_err(|cause| at_line(line, cause))?;
            let place = |(cells, row)| (cells, format!("line {line}, row {row} of the FEN"));
            drawing::build(&rows.into_iter().zip(1..).map(place).collect::<Vec<_>>())
        }
        [_, (_, line), ..] if !has_rows => Err(at_line(line, "a second board; a file holds one")),
        _ => drawing::parse(phrases, marks),
    }
}
