//! Our own formats, read exactly. Only letter case, empty lines and the amount of white space are free.

use std::io::BufRead;

use super::phrase::Phrase;
use super::scanner::Scanner;
use super::{Format, LARGEST_DRAWING, at_line, excerpt, fen};
use crate::base::error::Error;
use crate::base::square::file_name;

/// One board, as its text has it.
pub(super) enum Written {
    /// The columns, in either base.
    List(Vec<u32>),
    /// The columns of the queens in each row.
    Rows(Vec<Vec<u32>>),
    /// The input ends inside it.
    CutShort,
}

/// Why a board could not be read.
enum Stop {
    CutShort,
    Refused(Error),
}

pub(super) struct Grammar {
    /// The first line settles it.
    pub format: Option<Format>,
    /// The line being read.
    line: Phrase,
    /// The number in the heading of the latest grid.
    number: u64,
}

impl Grammar {
    pub(super) fn new(format: Option<Format>) -> Self {
        Self { format, line: Phrase::default(), number: 0 }
    }

    /// Whether the latest board ends the input, with no line end.
    pub(super) fn is_cut(&self) -> bool {
        self.line.is_cut
    }

    /// The next board and its first line.
    pub(super) fn next(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
    ) -> Result<Option<(u64, Written)>, Error> {
        match self.advance(scanner) {
            Err(Stop::CutShort) => return Ok(None),
            Err(Stop::Refused(error)) => return Err(error),
            Ok(()) => {}
        }
        let line = self.line.line;
        match self.board(scanner) {
            Ok(written) => Ok(Some((line, written))),
            Err(Stop::CutShort) => Ok(Some((line, Written::CutShort))),
            Err(Stop::Refused(error)) => Err(error),
        }
    }

    fn board(&mut self, scanner: &mut Scanner<impl BufRead>) -> Result<Written, Stop> {
        let format = *self.format.get_or_insert_with(|| format_of(&self.line));
        let text = self.line.text.trim();
        match format {
            Format::Compact | Format::Jsonl if !self.line.long_list.is_empty() => {
                self.require(self.line.bracketed == (format == Format::Jsonl) && !self.line.is_cut)?;
                Ok(Written::List(std::mem::take(&mut self.line.long_list)))
            }
            Format::Compact => self.list(text.split_whitespace()),
            Format::Jsonl => {
                let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                self.list(inside.ok_or_else(|| self.mismatch())?.split(',').map(str::trim))
            }
            Format::Fen => {
                self.require(text.chars().all(|c| "0123456789/Qq".contains(c)))?;
                fen::queens(text).map(Written::Rows).map_err(|_| self.mismatch())
            }
            Format::Board => {
                let n = text.len();
                self.rows(scanner, n, |text, _| queens(text.matches(|_| true), n, &["."], "q"))
            }
            Format::Grid => self.grid(scanner),
            Format::Chess => {
                let n = text.split_whitespace().count().saturating_sub(1);
                let rows =
                    self.rows(scanner, n, |text, row| queens(after(n - row, text)?, n, &["·", "░"], "♛"))?;
                self.advance(scanner)?;
                self.require(self.line.text.to_lowercase().split_whitespace().eq((0..n).map(file_name)))?;
                Ok(rows)
            }
            Format::Svg => Err(self.mismatch()),
        }
    }

    fn list<'a>(&self, fields: impl Iterator<Item = &'a str>) -> Result<Written, Stop> {
        let number =
            |field: &str| field.parse().ok().filter(|_| field == "0" || !field.starts_with(['0', '+']));
        fields.map(number).collect::<Option<_>>().map(Written::List).ok_or_else(|| self.mismatch())
    }

    fn grid(&mut self, scanner: &mut Scanner<impl BufRead>) -> Result<Written, Stop> {
        // Listings that have been joined each count from 1.
        let heading = self.line.text.to_lowercase();
        let is_heading = |number: &u64| heading.split_whitespace().eq(["solution", &format!("{number}:")]);
        self.number = [self.number + 1, 1].into_iter().find(is_heading).ok_or_else(|| self.mismatch())?;
        self.advance(scanner)?;
        let n = self.line.text.split_whitespace().count();
        self.require(self.line.text.split_whitespace().eq((1..=n).map(|column| column.to_string())))?;
        self.advance(scanner)?;
        self.rows(scanner, n, |text, row| queens(after(row + 1, text)?, n, &["-"], "q"))
    }

    /// Reads `n` rows, of which the first is at hand.
    fn rows(
        &mut self,
        scanner: &mut Scanner<impl BufRead>,
        n: usize,
        read: impl Fn(&str, usize) -> Option<Vec<u32>>,
    ) -> Result<Written, Stop> {
        self.require((1..=LARGEST_DRAWING).contains(&n))?;
        let mut rows = Vec::new();
        for row in 0..n {
            if row > 0 {
                self.advance(scanner)?;
            }
            rows.push(read(self.line.text.trim(), row).ok_or_else(|| self.mismatch())?);
        }
        Ok(Written::Rows(rows))
    }

    /// Moves to the next line that is not empty.
    fn advance(&mut self, scanner: &mut Scanner<impl BufRead>) -> Result<(), Stop> {
        const MOST_EMPTY_LINES: usize = 1_000_000;
        for _ in 0..MOST_EMPTY_LINES {
            let line = scanner.next_line().map_err(Stop::Refused)?.ok_or(Stop::CutShort)?;
            if !line.text.trim().is_empty() || !line.long_list.is_empty() {
                self.line = line;
                return Ok(());
            }
        }
        Err(Stop::Refused(at_line(scanner.line, format!("no solution in the last {MOST_EMPTY_LINES} lines"))))
    }

    fn require(&self, holds: bool) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(self.mismatch()) }
    }

    fn mismatch(&self) -> Stop {
        if self.line.is_cut {
            return Stop::CutShort;
        }
        let format = self.format.map(|format| format!("{format:?}").to_lowercase()).unwrap_or_default();
        let cause = format!("{} is not what the {format} format has here", excerpt(self.line.text.trim()));
        Stop::Refused(at_line(self.line.line, cause))
    }
}

/// No line can begin two formats, except `Q`, which means the same in both.
fn format_of(line: &Phrase) -> Format {
    let text = line.text.trim();
    match text.chars().next() {
        _ if line.bracketed => Format::Jsonl,
        Some('[') => Format::Jsonl,
        Some('S' | 's') => Format::Grid,
        _ if text.contains('/') => Format::Fen,
        Some('.' | 'Q' | 'q') => Format::Board,
        _ if text.contains(['·', '░', '♛']) => Format::Chess,
        _ => Format::Compact,
    }
}

/// The fields of a row that begins with this number.
fn after(number: usize, text: &str) -> Option<impl Iterator<Item = &str>> {
    let mut fields = text.split_whitespace();
    (fields.next()? == number.to_string()).then_some(fields)
}

/// The columns of the queens, if these are `n` cells.
fn queens<'a>(
    cells: impl Iterator<Item = &'a str>,
    n: usize,
    free: &[&str],
    queen: &str,
) -> Option<Vec<u32>> {
    let (mut columns, mut len) = (Vec::new(), 0);
    for cell in cells {
        if cell.eq_ignore_ascii_case(queen) {
            columns.push(len);
        } else if !free.contains(&cell) {
            return None;
        }
        len += 1;
    }
    (len as usize == n).then_some(columns)
}
