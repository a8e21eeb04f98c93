//! Reads a stream of solutions: by `grammar` if it is strict, and otherwise by `listing`.

use std::fmt;
use std::io::{BufRead, Read};
use std::str::FromStr;

use super::claims::{Claims, StatedTotal};
use super::grammar::{Grammar, Written};
use super::listing::{
    Account, Boards, CUT_SHORT, Entry, FEN, GRIDS, LISTS, Lists, NoShape, Trial, one_per_row,
};
use super::model::Model;
use super::phrase::Phrase;
use super::row::is_mostly_cells;
use super::scanner::Scanner;
use super::text::decode;
use super::{Format, at_line};
use crate::base::error::Error;
use crate::board::{Solution, verify};

/// A trial first sees this many phrases that could matter. If they settle nothing it sees more, up to
/// the limits.
const FIRST_SAMPLE: usize = 512;
const LARGEST_SAMPLE: usize = 1 << 18;
const MOST_TOKENS: usize = 1 << 23;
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
    is_strict: bool,
    grammar: Grammar,
    /// Until a trial has chosen a shape, it holds only what the caller has said.
    account: Account,
    claims: Claims,
    has_shape: bool,
    has_ended: bool,
    /// What has been read since the last board.
    barren: Barren,
}

#[derive(Default)]
struct Barren {
    first_line: u64,
    phrases: usize,
    bytes: usize,
}

/// How a [`Reader`] has understood its input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// How the solutions are written, in words.
    pub form: &'static str,
    /// The size of the boards, or of the latest if the text states several.
    pub size: usize,
    /// The number of the first column, if columns are numbered.
    pub base: Option<u32>,
    /// The lines with text that is no part of a solution.
    pub skipped_lines: u64,
    /// The lists with a column off the board that would have none in the other base.
    pub fit_other_base: u64,
}

impl<'a> Reader<'a> {
    /// A reader of UTF-8 or UTF-16 text, which detects the format and the base.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the first bytes cannot be read.
    pub fn new(source: impl Read + 'a) -> Result<Self, Error> {
        let text = decode(source).map_err(|error| Error::io("cannot read", &error))?;
        Ok(Self {
            scanner: Scanner::new(text, Solution::LARGEST),
            format: None,
            is_strict: false,
            grammar: Grammar::new(None),
            account: Account::new(Box::<Lists>::default(), LISTS, Boards::default(), None),
            claims: Claims::default(),
            has_shape: false,
            has_ended: false,
            barren: Barren::default(),
        })
    }

    /// Reads only solutions of this kind (drawn, FEN or neither), and skips those of the others. A strict
    /// reader reads only this very format.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), grammar: Grammar::new(Some(format)), ..self }
    }

    /// Reads only one of the text [`Format`]s, exactly as it is written, and skips nothing but empty lines.
    ///
    /// ```
    /// let mut reader = nq_fast::Reader::new(&b"1 3 0 2\nDone\n"[..])?.strict(true);
    /// assert!(reader.next().unwrap().is_ok() && reader.next().unwrap().is_err());
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Says whether columns count from 0 or from 1. With any other base, reading fails.
    #[must_use]
    pub fn base(mut self, base: u32) -> Self {
        self.account.boards.base = Some(base);
        self
    }

    /// Says what size the boards should have, which settles text that reads in two ways. Boards of other
    /// sizes are still returned.
    #[must_use]
    pub fn size(mut self, size: usize) -> Self {
        self.account.boards.wanted_size = Some(size);
        self.scanner.longest_list = size;
        self
    }

    /// How the input has been understood so far. `None` before the first board.
    pub fn reading(&self) -> Option<Reading> {
        let Boards { count, base, fit_other_base, .. } = self.account.boards;
        (count > 0).then(|| Reading {
            form: self.account.form,
            size: self.claims.size.unwrap_or(0),
            base,
            skipped_lines: self.account.skipped,
            fit_other_base,
        })
    }

    /// Once the listing has been read: the totals in it that are not the number of its boards.
    pub fn other_totals(&self) -> &[StatedTotal] {
        &self.claims.unexplained
    }

    fn scan(&mut self) -> Result<Option<Phrase>, Error> {
        let Some(phrase) = self.scanner.next()? else { return Ok(None) };
        self.barren.phrases += 1;
        self.barren.bytes += phrase.text.len();
        let lines = phrase.line.saturating_sub(self.barren.first_line);
        if lines > MOST_LINES || self.barren.phrases > MOST_PHRASES || self.barren.bytes > MOST_BYTES {
            let limits = format!("{MOST_LINES} lines, {MOST_PHRASES} brackets or {} MiB", MOST_BYTES >> 20);
            return Err(at_line(phrase.line, format!("no solution in the last {limits}")));
        }
        Ok(Some(phrase))
    }

    /// Reads until a trial settles the shape, and enters all that it has read.
    fn choose_shape(&mut self) -> Result<(), Error> {
        let mut sample = Sample::default();
        let mut wanted = FIRST_SAMPLE;
        loop {
            let phrase = self.scan()?;
            self.has_ended = phrase.is_none();
            let long_list = phrase.and_then(|phrase| sample.add(phrase));
            let is_final = self.has_ended || long_list.is_some() || sample.is_full();
            if !is_final && sample.telling < wanted && sample.tokens < wanted << 12 {
                continue;
            }
            let end = self.has_ended.then_some(self.scanner.depth);
            let trial =
                Trial { sample: &sample.phrases, end, given: &self.account.boards, format: self.format };
            let decision = match Model::is_in(&sample.phrases) {
                true => {
                    let account = Account::new(Box::<Model>::default(), "models", trial.given.clone(), None);
                    trial.hold(account).map(Some)
                }
                false => trial.decide(),
            };
            let is_settled = |account: &Account| account.boards.habit.is_none() || Trial::is_settled(account);
            match decision {
                Ok(Some(account)) if sample.may_be_inside_a_board() && !is_settled(&account) => {
                    let cause =
                        format!("a board with a line for each queen must end within {LARGEST_SAMPLE} lines");
                    return Err(at_line(self.scanner.line, cause));
                }
                Ok(Some(account)) if is_final || is_settled(&account) => self.account = account,
                Ok(None) if self.has_ended || long_list.is_some() => {
                    self.account =
                        trial.hold(Account::new(Box::new(NoShape), LISTS, trial.given.clone(), None))?;
                    self.account.shape = Box::<Lists>::default();
                }
                Ok(None) if is_final => {
                    let cause = format!("no solution in the last {} lines", sample.phrases.len());
                    return Err(at_line(self.scanner.line, cause));
                }
                Err(error) if is_final => return Err(error),
                _ => {
                    wanted *= 8;
                    continue;
                }
            }
            self.account.skipped += sample.dropped;
            self.claims.size = self.account.boards.commonest_size();
            long_list.into_iter().for_each(|list| self.account.enter_list(list.line, list.long_list));
            return Ok(());
        }
    }

    fn read_by_shape(&mut self) -> Result<(), Error> {
        let Account { shape, boards, .. } = &self.account;
        let is_bare =
            shape.takes_bare_lists() && boards.habit.as_ref().is_some_and(|habit| habit.label.is_empty());
        if is_bare && let Some((line, numbers)) = self.scanner.bare_list(boards.size) {
            self.account.enter_list(line, numbers);
            return Ok(());
        }
        match self.scan()? {
            Some(list) if !list.long_list.is_empty() => self.account.enter_list(list.line, list.long_list),
            Some(phrase) => _ = self.account.enter(&phrase)?,
            None => {
                self.has_ended = true;
                self.account.finish(self.scanner.depth)
            }
        }
        Ok(())
    }

    fn read_by_grammar(&mut self) -> Result<(), Error> {
        let boards = &mut self.account.boards;
        if self.grammar.format == Some(Format::Compact)
            && let Some((line, numbers)) = self.scanner.bare_list(boards.size)
        {
            boards.push_list(line, numbers);
            return Ok(());
        }
        let board = self.grammar.next(&mut self.scanner)?;
        boards.is_cut = self.grammar.is_cut();
        let is_compact = self.grammar.format == Some(Format::Compact);
        match board {
            None => self.has_ended = true,
            Some((line, Written::List(numbers)))
                if numbers.len() == 1 && is_compact && boards.size <= 1 && boards.wanted_size != Some(1) =>
            {
                return Err(Error::Ambiguous(at_line(line, "a lone number may be a count").to_string()));
            }
            Some((line, Written::List(numbers))) => boards.push_list(line, numbers),
            Some((line, Written::Rows(rows))) => boards.push(line, one_per_row(&rows)),
            Some((line, Written::CutShort)) => boards.push(line, Err(CUT_SHORT.into())),
        }
        self.account.form = match self.grammar.format {
            Some(Format::Fen) => FEN,
            Some(format) if format.draws_board() => GRIDS,
            _ => LISTS,
        };
        Ok(())
    }

    fn advance(&mut self) -> Result<(), Error> {
        // An object may state a size after its solution.
        while self.account.boards.ready.len() <= usize::from(self.scanner.depth > 0) && !self.has_ended {
            Error::check_base(self.account.boards.base.unwrap_or(0))?;
            if self.is_strict {
                self.read_by_grammar()?;
            } else if std::mem::replace(&mut self.has_shape, true) {
                self.read_by_shape()?;
            } else {
                self.choose_shape()?;
            }
        }
        self.barren = Barren { first_line: self.scanner.line, ..Barren::default() };
        Ok(())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("line", &self.scanner.line)
            .field("reading", &self.reading())
            .finish_non_exhaustive()
    }
}

/// The start of a text, for a trial.
#[derive(Default)]
struct Sample {
    phrases: Vec<Phrase>,
    tokens: usize,
    /// How many of the phrases some shape might take.
    telling: usize,
    /// The lines of a long preamble that have been let go.
    dropped: u64,
}

impl Sample {
    /// Hands back a list that is too long for any shape but one.
    fn add(&mut self, phrase: Phrase) -> Option<Phrase> {
        if !phrase.long_list.is_empty() {
            return Some(phrase);
        }
        if phrase.tokens.is_empty() && !phrase.bracketed {
            return None;
        }
        let numbers =
            phrase.text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
        let has_word = phrase.text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
        let is_plain = if has_word {
            numbers < 2
        } else {
            numbers == 0 && !phrase.text.contains(['Q', 'q']) && phrase.text.contains(char::is_alphabetic)
        };
        let body = phrase.text_from(phrase.label_len());
        let is_telling = !is_plain
            || phrase.bracketed
            || is_mostly_cells(body)
            || body.contains(char::is_numeric) && body.len() > 3;
        self.telling += usize::from(is_telling);
        self.tokens += phrase.tokens.len();
        self.phrases.push(phrase);
        if self.telling == 0 && self.phrases.len() == 2 * FIRST_SAMPLE {
            self.tokens -=
                self.phrases.drain(..FIRST_SAMPLE).map(|phrase| phrase.tokens.len()).sum::<usize>();
            self.dropped += FIRST_SAMPLE as u64;
        }
        None
    }

    fn may_be_inside_a_board(&self) -> bool {
        let has_one_queen =
            |phrase: &Phrase| phrase.tokens.iter().filter_map(|token| token.number()).count() <= 3;
        self.is_full() && self.phrases.iter().all(has_one_queen)
    }

    fn is_full(&self) -> bool {
        self.phrases.len() >= LARGEST_SAMPLE || self.tokens >= MOST_TOKENS
    }
}

/// An error ends the listing: the text cannot be read, or it is in doubt.
impl Iterator for Reader<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Err(error) = self.advance() {
            self.has_ended = true;
            self.account.boards.ready.clear();
            return Some(Err(error));
        }
        let Account { boards, claims, .. } = &mut self.account;
        let Some(mut entry) = boards.ready.pop_front() else {
            self.claims.finish(claims);
            return None;
        };
        self.claims.judge(&mut entry, claims, boards.wanted_size.is_none());
        Some(Ok(entry))
    }
}

/// Reads text that holds exactly one solution: in one of our formats, or else in any form that a
/// [`Reader`] takes.
impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // That is how the solutions of sizes 0 and 1 display.
        match text.trim() {
            "" => return Ok(Self(Vec::new())),
            "0" => return Ok(Self(vec![0])),
            _ => {}
        }
        let read = |is_strict| {
            let entries: Vec<_> =
                Reader::new(text.as_bytes())?.strict(is_strict).take(2).collect::<Result<_, _>>()?;
            let Ok([Entry { line, columns }]) = <[_; 1]>::try_from(entries) else {
                return Err(Error::Syntax("expected exactly one solution".into()));
            };
            let columns = columns.map_err(|cause| at_line(line, cause))?;
            verify(&columns).map_err(|fault| at_line(line, fault))?;
            Ok(Self(columns))
        };
        read(true).or_else(|_| read(false))
    }
}
