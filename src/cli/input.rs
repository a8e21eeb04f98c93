//! From arguments, files and stdin to a size and a board.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;

use nq_fast::Board;

use super::args::{Constraints, in_range};
use super::failure::Failure;
use super::output::note;

/// A size from 0 to `limit`. `scope` completes "the range ...".
pub(super) fn size(text: &str, limit: usize, scope: &str) -> Result<usize, Failure> {
    in_range(text, 0, limit as u64).map(|size| size as usize).map_err(|_| {
        let digits = text.trim().trim_start_matches('-');
        let shown: String = text.trim().chars().take(40).collect();
        let cause = match digits.parse::<f64>() {
            Ok(_) if digits.bytes().all(|digit| digit.is_ascii_digit()) => "is out of range",
            _ => "is not a whole number",
        };
        Failure::usage(format!("N = {shown:?} {cause}: the range {scope} is 0 to {limit}"))
    })
}

/// The first line of stdin that is not empty, asked for if a person is there.
pub(super) fn ask_size() -> Result<String, Failure> {
    if io::stdin().is_terminal() {
        let _ = write!(io::stderr(), "Enter number of Queens: ");
    }
    let failed = |error| Failure::usage(format!("cannot read N from stdin: {error}"));
    for line in io::stdin().lock().take(4096).split(b'\n') {
        // What is left of a byte order mark, or of UTF-16, is not part of the number.
        let text =
            String::from_utf8_lossy(&line.map_err(failed)?).replace(['\0', '\u{feff}', '\u{fffd}'], "");
        let line = text.trim().to_owned();
        if !line.is_empty() {
            return Ok(line);
        }
    }
    Err(Failure::usage("no board size: give N as an argument or on stdin"))
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file or stdin, and what to call it in a message.
pub(super) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, String), Failure> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), "stdin".into()));
    }
    let name = path.display().to_string();
    match File::open(path) {
        Ok(file) => Ok((Box::new(file), name)),
        Err(error) => Err(Failure::usage(format!("cannot read {name}: {error}"))),
    }
}

impl Constraints {
    pub(super) fn are_given(&self) -> bool {
        self.board.is_some() || !self.queen.is_empty() || !self.block.is_empty()
    }

    /// The board of the size given, in the file, or else on stdin. Given queens that rule out every
    /// solution are not an error, but they get a note.
    pub(super) fn build(&self, given_size: Option<&str>) -> Result<Board, Failure> {
        let scope = if self.are_given() { "on a constrained board" } else { "for this command" };
        let given_size = given_size.map(|text| size(text, Board::LARGEST, scope)).transpose()?;
        let mut board = match (&self.board, given_size) {
            (Some(path), _) => read_board(path, given_size)?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => Board::new(size(&ask_size()?, Board::LARGEST, scope)?)?,
        };
        for name in &self.queen {
            board.place(board.square(name)?)?;
        }
        for name in &self.block {
            board.block(board.square(name)?)?;
        }
        if let Some(fault) = board.conflict() {
            note(format!("note: {fault}, so the board has no solution"));
        }
        Ok(board)
    }
}

fn read_board(path: &Path, given_size: Option<usize>) -> Result<Board, Failure> {
    let (source, name) = open(path)?;
    let board = Board::read(source).map_err(|error| Failure::usage(format!("{name}: {error}")))?;
    match given_size {
        Some(n) if n != board.size() => {
            Err(Failure::usage(format!("N is {n}, but the board in {name} has size {}", board.size())))
        }
        _ => Ok(board),
    }
}
