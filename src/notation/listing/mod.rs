//! Reads solutions as other programs print them.
//!
//! `survey` picks one shape for the whole listing: `lists`, `pairs` or `grids`. From then on every
//! phrase is accounted for. The shape takes it, however damaged; or `prose` finds it plainly not a
//! solution; or reading stops.

mod grids;
mod lists;
mod pairs;
mod prose;
mod shape;
mod survey;

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::str::FromStr;

pub use shape::Entry;
use shape::{Boards, EMPTY, Shape};
use survey::Clue;

use super::phrase::Phrase;
use super::row::is_rule;
use super::scanner::Scanner;
use super::text::decode;
use super::{Format, at_line, excerpt};
use crate::board::{Solution, verify};
use crate::error::Error;

/// How many clues are enough to choose the shape.
const CLUES: usize = 256;
/// How much may pass without a solution, so that endless noise is refused.
const MOST_PHRASES: usize = 4_000_000;
const MOST_LINES: u64 = 1_000_000;
const MOST_BYTES: usize = 64 << 20;

/// Reads the boards of a listing, in any text [`Format`] or as other programs print them.
///
/// ```
/// let text = "Answer: 1\nqueen(1,2) queen(2,4) queen(3,1) queen(4,3)\n";
/// let entries: Vec<_> = nq_fast::Reader::new(text.as_bytes())?.collect::<Result<_, _>>()?;
/// assert_eq!(entries[0].columns, Ok(vec![1, 3, 0, 2]));
/// # Ok::<(), nq_fast::Error>(())
/// ```
pub struct Reader<'a> {
    scanner: Scanner<Box<dyn BufRead + 'a>>,
    format: Option<Format>,
    has_surveyed: bool,
    has_ended: bool,
    held: VecDeque<Phrase>,
    shape: Option<Box<dyn Shape>>,
    boards: Boards,
    /// What has been read since the last board: its first line, its phrases and its bytes.
    barren: (u64, usize, usize),
    /// The latest heading that numbers a solution, and its line until that solution comes.
    announced: (Option<u32>, Option<u64>),
    /// The latest lines that were skipped and that were not.
    skipped_line: u64,
    taken_line: u64,
    skipped: u64,
    /// The latest total that the text gave, and the sum of all.
    totals: Option<[u64; 2]>,
}

/// How a [`Reader`] has understood its input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// How the solutions are written, in words.
    pub form: &'static str,
    /// The size of the latest board.
    pub size: usize,
    /// The number of the first column, if columns are numbered.
    pub base: Option<u32>,
    /// The lines with text that is no part of a solution.
    pub skipped_lines: u64,
    /// A total that the text gives, if it is not the number of boards read.
    pub other_total: Option<u64>,
}

impl<'a> Reader<'a> {
    /// A reader of UTF-8 or UTF-16 text, which detects the format and the base.
    pub fn new(source: impl Read + 'a) -> Result<Self, Error> {
        let text = decode(source).map_err(|error| Error::io("cannot read", &error))?;
        Ok(Self {
            scanner: Scanner::new(text, Solution::LARGEST),
            format: None,
            has_surveyed: false,
            has_ended: false,
            held: VecDeque::new(),
            shape: None,
            boards: Boards::default(),
            barren: (0, 0, 0),
            announced: (None, None),
            skipped_line: 0,
            taken_line: 0,
            skipped: 0,
            totals: None,
        })
    }

    /// Reads only solutions of this kind (drawn, FEN or neither), and skips those of the others.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says whether columns count from 0 or from 1.
    #[must_use]
    pub fn base(mut self, base: u32) -> Self {
        self.boards.base = Some(base.min(1));
        self
    }

    /// Gives up early on a line of over 2 MiB with more columns than this.
    #[must_use]
    pub fn largest(mut self, size: usize) -> Self {
        self.scanner.longest_list = size;
        self
    }

    /// How the input has been understood so far. `None` before the first board.
    pub fn reading(&self) -> Option<Reading> {
        let Boards { count, size, base, .. } = self.boards;
        Some(Reading {
            form: self.shape.as_ref().filter(|_| count > 0)?.name(),
            size,
            base,
            skipped_lines: self.skipped,
            other_total: self.totals.filter(|totals| !totals.contains(&count)).map(|[latest, _]| latest),
        })
    }

    fn scan(&mut self) -> Result<Option<Phrase>, Error> {
        if self.format.is_none()
            && self.shape.as_ref().is_some_and(|shape| shape.takes_bare_lists())
            && let Some(phrase) = self.scanner.bare_list(self.boards.size)
        {
            return Ok(Some(phrase));
        }
        let Some(phrase) = self.scanner.next()? else { return Ok(None) };
        let (first_line, phrases, bytes) = &mut self.barren;
        (*phrases, *bytes) = (*phrases + 1, *bytes + phrase.text.len());
        if phrase.line.saturating_sub(*first_line) > MOST_LINES
            || *phrases > MOST_PHRASES
            || *bytes > MOST_BYTES
        {
            let limits = format!("{MOST_LINES} lines, {MOST_PHRASES} brackets or {} MiB", MOST_BYTES >> 20);
            return Err(at_line(phrase.line, format!("no solution in the last {limits}")));
        }
        Ok(Some(phrase))
    }

    fn survey(&mut self) -> Result<(), Error> {
        let (mut clues, mut tokens) = (Vec::new(), 0);
        // Enough to see every row of a drawing, but of very long solutions one will do.
        while clues.len() < CLUES
            && (clues.is_empty() || tokens < 1 << 20)
            && let Some(phrase) = self.scan()?
        {
            tokens += phrase.tokens.len() + phrase.long_list.len();
            clues.extend(Clue::of(&phrase).map(|clue| (clue, self.held.len())));
            if phrase.bracketed || !phrase.tokens.is_empty() || !phrase.long_list.is_empty() {
                self.held.push_back(phrase);
            }
            // A long preamble is accounted for as it goes by, so that it need not be kept.
            if clues.is_empty() && tokens > 1 << 18 {
                std::mem::take(&mut self.held).into_iter().try_for_each(|phrase| self.account(phrase))?;
                tokens = 0;
            }
            tokens += 1;
        }
        let clues: Vec<_> = clues.into_iter().map(|(clue, index)| (clue, &self.held[index])).collect();
        self.shape = survey::choose(&clues, self.format, &mut self.boards);
        Ok(())
    }

    fn account(&mut self, mut phrase: Phrase) -> Result<(), Error> {
        self.note_announcement(&phrase)?;
        let is_ruled_out = |format| Clue::of(&phrase).is_some_and(|clue| clue.is_other_than(format));
        let is_ruled_out = self.format.is_some_and(is_ruled_out) && phrase.text.trim().len() > 1;
        if let Some(shape) = self.shape.as_mut().filter(|_| !is_ruled_out)
            && shape.take(&mut phrase, &mut self.boards)?
        {
            self.skipped -= u64::from(std::mem::take(&mut self.skipped_line) == phrase.line);
            (self.taken_line, self.announced.1) = (phrase.line, None);
            return Ok(());
        }
        if phrase.is_blank() {
            return Ok(());
        }
        let is_header = phrase.names_columns() && self.shape.is_some();
        if !is_ruled_out && !is_header && prose::resembles_solution(&phrase, &self.boards) {
            return Err(self.doubt(&phrase));
        }
        self.totals = match (prose::total(&phrase), self.totals) {
            (Some(total), earlier) => Some([total, total + earlier.map_or(0, |[_, sum]| sum)]),
            (None, totals) => totals,
        };
        if ![self.skipped_line, self.taken_line].contains(&phrase.line) {
            (self.skipped, self.skipped_line) = (self.skipped + 1, phrase.line);
        }
        if !phrase.leads_on && phrase.line != self.taken_line && !is_rule(&phrase.text) {
            self.interrupt()?;
        }
        Ok(())
    }

    fn interrupt(&mut self) -> Result<(), Error> {
        self.shape.iter_mut().try_for_each(|shape| shape.interrupt(&mut self.boards))
    }

    /// Follows headings that number the solutions from the first.
    fn note_announcement(&mut self, phrase: &Phrase) -> Result<(), Error> {
        let Some(number) = prose::announced(phrase).filter(|_| self.shape.is_some()) else { return Ok(()) };
        let is_first = number <= 1 && self.taken_line == 0;
        if self.announced.0.map_or(is_first, |last| last.checked_add(1) == Some(number)) {
            self.interrupt()?;
            self.end_announcement();
            self.announced = (Some(number), Some(phrase.line).filter(|_| phrase.fields(0).count() == 2));
        }
        Ok(())
    }

    /// A numbered heading with nothing under it is an empty solution.
    fn end_announcement(&mut self) {
        if let Some(line) = self.announced.1.take() {
            self.boards.push(line, Err(EMPTY.into()));
        }
    }

    fn doubt(&self, phrase: &Phrase) -> Error {
        let text = excerpt(phrase.text.trim());
        at_line(
            phrase.line,
            match &self.shape {
                None => format!(
                    "{text} may be a solution, but in no form that can be read; list its columns, as in 1 3 0 2"
                ),
                Some(shape) => format!(
                    "{text} may be a solution, but the others are {}; if each is printed twice, choose one with \
                 --format compact, board or fen",
                    shape.name()
                ),
            },
        )
    }

    fn advance(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.has_surveyed, true) {
            self.survey()?;
        }
        while self.boards.ready.is_empty() && !self.has_ended {
            let Some(phrase) = self.held.pop_front().map_or_else(|| self.scan(), |held| Ok(Some(held)))?
            else {
                self.has_ended = true;
                self.interrupt()?;
                self.end_announcement();
                break;
            };
            self.account(phrase)?;
        }
        self.barren = (self.scanner.line, 0, 0);
        Ok(())
    }
}

/// An error ends the listing: the text cannot be read, or it is in doubt.
impl Iterator for Reader<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.advance() {
            self.has_ended = true;
            self.boards.ready.clear();
            return Some(Err(error));
        }
        self.boards.ready.pop_front().map(Ok)
    }
}

/// Reads text that holds exactly one solution, in any form that a [`Reader`] takes.
impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let entries: Vec<_> = Reader::new(text.as_bytes())?.take(2).collect::<Result<_, _>>()?;
        let Ok([Entry { line, columns }]) = <[_; 1]>::try_from(entries) else {
            // That is how the solution of size 0 displays.
            return text
                .is_empty()
                .then(|| Self(Vec::new()))
                .ok_or(Error::Syntax("expected exactly one solution".into()));
        };
        let columns = columns.map_err(|cause| at_line(line, cause))?;
        verify(&columns).map_err(|fault| at_line(line, fault))?;
        Ok(Self(columns))
    }
}
