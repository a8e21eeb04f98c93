//! Board files: a drawing, a FEN placement or a parameter file.

use std::io::Read;
use std::str::FromStr;

use super::cells::{Border, is_rule, names_columns};
use super::drawing::{Line, is_mostly_cells};
use super::marks::Marks;
use super::phrase::offset;
use super::scanner::Scanner;
use super::{at_line, drawing, fen, parameters, title};
use crate::base::decode::read_text;
use crate::base::error::Error;
use crate::board::Board;
use crate::text::write::board_file::LARGEST_FILE;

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

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        BoardFile::parse(text, None).map(|file| file.board)
    }
}

/// Whether a line is a row of cells or a FEN placement, and not a statement, a comment or a rule.
fn could_be_drawn(line: &str) -> bool {
    let is_code = line.trim_start().starts_with(['%', '$', '/']) || line.contains(['=', '(', '[', ']']);
    let is_blank_row = Border::of(line) > Border::Tab && line.trim().len() > 1;
    let has_cells = is_mostly_cells(line, None) && (is_blank_row || !is_rule(line));
    !is_code && (has_cells || fen::placement(line).is_some_and(|text| fen::rows(text).is_ok()))
}

/// The size in `8` or in `N = 8`.
fn stated_size(text: &str) -> Option<usize> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let assigned = text.strip_prefix(['n', 'N']).and_then(|rest| rest.trim_start().strip_prefix([':', '=']));
    assigned.unwrap_or(text).trim_start().parse().ok()
}

/// Titles and perhaps a size, and then a drawing, a FEN placement or nothing.
fn picture(text: &str, marks: Option<Marks>) -> Result<Board, Error> {
    let mut scanner = Scanner::new(Box::new(text.as_bytes()), 0);
    let phrases: Vec<_> = std::iter::from_fn(|| scanner.next().transpose()).collect::<Result<_, _>>()?;
    let lines = drawing::lines(&phrases);

    // Where digits are marks, a first number is the size only if it is that of the drawing.
    let is_size = |at: usize| {
        let is_row = lines[at].text.trim().chars().all(|c| Marks::content(marks, c).is_some());
        let is_label = is_mostly_cells(lines[at].text, None)
            && lines[at + 1..].iter().any(|next| next.text.starts_with(char::is_numeric));
        !is_label && stated_size(lines[at].text).is_some_and(|n| !is_row || n == lines.len() - at - 1)
    };
    let is_row = |at: usize| is_mostly_cells(lines[at].text, marks) && !is_size(at);
    let is_fen = |at: usize| !is_row(at) && fen::placement(lines[at].text).is_some();
    // A rule in the midst of the titles is no row.
    let is_title = |at: usize| !is_row(at) && !is_rule(lines[at].text) && !is_fen(at);
    let is_sure = |at: usize| is_fen(at) || (is_row(at) && !is_rule(lines[at].text));
    let first_sure = (0..lines.len()).find(|&at| is_sure(at)).unwrap_or(lines.len());
    let start = (0..first_sure).rfind(|&at| is_title(at)).map_or(0, |at| at + 1);
    let (titles, drawn) = lines.split_at(start);

    let sizes: Vec<_> =
        titles.iter().filter_map(|line| Some((stated_size(line.text)?, line.number))).collect();
    let check_titles = |n: usize| {
        let is_free = |line: &&Line| stated_size(line.text).is_some() || names_columns(line.text);
        titles
            .iter()
            .filter(|line| !is_free(line))
            .try_for_each(|line| title::check(line.number, line.text, n))
    };
    let board = match (lines.get(first_sure), sizes.first()) {
        (Some(_), _) if is_fen(first_sure) => placed(&lines[first_sure..]),
        (_, Some(&(n, _))) if drawn.iter().all(|line| line.text.trim().is_empty()) => Board::new(n),
        _ => drawing::parse(drawn, marks),
    };
    // A row in other marks passes for a title, and is the better cause to name.
    check_titles(board.as_ref().map_or(lines.len(), Board::size))?;
    let board = board?;
    match sizes.iter().find(|&&(n, _)| n != board.size()) {
        Some(&(n, line)) => {
            Err(at_line(line, format!("the size is given as {n}, but the board has size {}", board.size())))
        }
        None => Ok(board),
    }
}

/// The board of a FEN placement on the first of these lines.
fn placed(lines: &[Line]) -> Result<Board, Error> {
    let Line { number, text } = lines[0];
    if let Some(more) = lines[1..].iter().find(|line| !is_rule(line.text)) {
        return Err(at_line(more.number, "a file holds one board, so nothing may follow a FEN placement"));
    }
    let placement = fen::placement(text).unwrap_or(text);
    let rows = fen::rows(placement).map_err(|cause| at_line(number, cause))?;
    let (label, rest) = text.split_at(offset(text, placement));
    for remark in [label, fen::remark(&rest[placement.len()..])] {
        title::check(number, remark, rows.len())?;
    }
    let place = |(cells, row)| (cells, format!("line {number}, row {row} of the FEN"));
    drawing::build(&rows.into_iter().zip(1..).map(place).collect::<Vec<_>>())
}
