//! The options of reading, and the flow of text through the parser.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use super::claim::Claim;
use super::exact::Exact;
use super::first::{self, First, Given};
use super::parser::Parser;
use super::record::Entry;
use super::shape::Shape;
use super::stream::Stream;
use crate::base::decode::decode;
use crate::base::error::Error;
use crate::board::{Solution, verify};
use crate::text::read::phrase::Phrase;
use crate::text::read::scanner::Scanner;
use crate::text::read::{Format, at_line};

/// After this many phrases without a whole record, a broken one fixes the shape.
const PATIENCE: usize = 1024;
/// How much may pass without a solution, so that endless noise is refused.
const MOST_PHRASES: usize = 1_000_000;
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
    scanner: Scanner<'a>,
    given: Given,
    is_strict: bool,
    /// `None` until the shape is known.
    parser: Option<Parser>,
    has_ended: bool,
    /// Whether that is because the text has.
    is_all_read: bool,
    barren: Barren,
}

/// What has been read since the last board.
#[derive(Default)]
struct Barren {
    phrases: usize,
    bytes: usize,
}

impl Barren {
    fn count(&mut self, phrase: Option<Phrase>) -> Result<Option<Phrase>, Error> {
        let Some(phrase) = phrase else { return Ok(None) };
        self.phrases += 1;
        self.bytes += phrase.text.len();
        if self.phrases > MOST_PHRASES || self.bytes > MOST_BYTES {
            let limits = format!("{MOST_PHRASES} lines and brackets, or {} MiB", MOST_BYTES >> 20);
            return Err(at_line(phrase.line, format!("no solution in the last {limits}")));
        }
        Ok(Some(phrase))
    }
}

/// How a [`Reader`] has understood its input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// How the solutions are written, in words.
    pub form: &'static str,
    /// The size of the first whole board.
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
            given: Given::default(),
            is_strict: false,
            parser: None,
            has_ended: false,
            is_all_read: false,
            barren: Barren::default(),
        })
    }

    /// Reads only solutions of this kind (drawn, FEN or neither), and skips those of the others. A strict
    /// reader reads only this very format. [`Format::Stream`] needs a [size](Self::size).
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.given.format = Some(format);
        self
    }

    /// Reads only one of the text [`Format`]s, exactly as it is written, and skips nothing but empty lines.
    ///
    /// ```
    /// let mut reader = nq_fast::Reader::new(&b"1 3 0 2\nDone\n"[..])?.strict(true);
    /// assert!(reader.any(|entry| entry.is_err()));
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// Says whether columns count from 0 or from 1. With any other base, reading fails.
    #[must_use]
    pub fn base(mut self, base: u32) -> Self {
        self.given.base = Some(base);
        self
    }

    /// Says what size the boards must have.
    #[must_use]
    pub fn size(mut self, size: usize) -> Self {
        self.given.size = Some(size);
        self.scanner.longest_list = size;
        self
    }

    /// Skips each line that passes this test.
    #[must_use]
    pub fn ignore(mut self, is_ignored: impl Fn(&str) -> bool + 'a) -> Self {
        self.scanner.ignores = Some(Box::new(is_ignored));
        self
    }

    /// How the input has been understood so far. `None` before the first board.
    pub fn reading(&self) -> Option<Reading> {
        self.parser.as_ref().filter(|parser| parser.ledger.boards > 0).map(|parser| Reading {
            form: parser.shape.name(),
            size: parser.ledger.size.unwrap_or(0),
            base: parser.base.value,
            skipped_lines: parser.skipped_lines,
            fit_other_base: parser.base.fit_other,
        })
    }

    /// What the text claims, which only the board's count can judge. `None` unless all of it has been read.
    pub fn claims(&self) -> Option<&[Claim]> {
        self.parser.as_ref().filter(|_| self.is_all_read).map(|parser| &parser.ledger.claims[..])
    }

    /// Reads until a record has fixed the shape.
    fn opening(&mut self) -> Result<(Vec<Phrase>, Option<First>), Error> {
        let (mut phrases, mut wanted) = (Vec::<Phrase>::new(), PATIENCE);
        loop {
            let phrase = self.barren.count(self.scanner.next()?)?;
            let is_all = phrase.is_none();
            let is_long = phrase.as_ref().is_some_and(|phrase| !phrase.long_list.is_empty());
            phrases.extend(phrase);
            if !is_all && !is_long && phrases.len() < wanted && self.barren.bytes < wanted << 12 {
                continue;
            }
            wanted *= 4;
            let first = match (self.given.format, self.given.size) {
                (Some(Format::Stream), Some(size)) => {
                    let shape = Shape::Stream(Stream::new(&phrases, size));
                    Some(First { shape, at: 0, line: 0, size, base: None, is_whole: true })
                }
                (Some(Format::Stream), None) => return Err(Error::Unmarked("a stream needs a size".into())),
                _ => first::find(&phrases, is_all, self.given),
            };
            // A large first board may not have ended yet, and the names of its columns are no list.
            let is_patient =
                |first: &First| first.is_whole || phrases.len() > 3 * first.size.min(1 << 12) + 16;
            if is_all || is_long || first.as_ref().is_some_and(is_patient) {
                return Ok((phrases, first));
            }
        }
    }

    fn begin(&mut self) -> Result<(), Error> {
        Error::check_base(self.given.base.unwrap_or(0))?;
        let (opening, first) = self.opening()?;
        match &first {
            Some(First { shape: Shape::Lists(_), .. }) => first::check_lists(&opening, self.given)?,
            Some(First { shape: Shape::Grids(_), is_whole: false, size: 2.., line, .. })
                if self.scanner.has_seen_colour =>
            {
                return Err(Error::Unaccounted(format!("line {line}: the queens may differ only in colour")));
            }
            _ => {}
        }
        let exact = self.is_strict.then(|| Exact::new(self.given.format));
        let parser = self.parser.insert(Parser::new(first, &opening, self.given, exact));
        opening.into_iter().try_for_each(|phrase| parser.read(phrase))
    }

    fn next_entry(&mut self) -> Result<Option<Entry>, Error> {
        loop {
            let Some(parser) = &mut self.parser else {
                if self.has_ended {
                    return Ok(None);
                }
                self.begin()?;
                continue;
            };
            if let Some(entry) = parser.ready.pop_front() {
                return Ok(Some(entry));
            }
            if self.has_ended {
                return parser.doubt.take().map_or(Ok(None), Err);
            }
            if let Shape::Lists(lists) = &parser.shape
                && parser.is_settled()
                && let Some((line, numbers)) = lists.bare_size().and_then(|size| self.scanner.bare_list(size))
            {
                return parser.bare_list(line, numbers).map(Some);
            }
            match self.barren.count(self.scanner.next()?)? {
                Some(phrase) => parser.read(phrase)?,
                None => {
                    self.has_ended = true;
                    parser.finish(self.scanner.line, self.scanner.depth > 0)?;
                    self.is_all_read = true;
                }
            }
        }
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

/// An error ends the listing: the text cannot be read, or it is in doubt.
impl Iterator for Reader<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.next_entry();
        self.barren = Barren::default();
        let Err(error) = entry else { return entry.transpose() };
        self.has_ended = true;
        // The boards before it still come first, unless their very shape is in doubt.
        match self.parser.as_mut() {
            Some(parser) if parser.is_shape_sure && !parser.ready.is_empty() => {
                parser.doubt = Some(error);
                return parser.ready.pop_front().map(Ok);
            }
            Some(parser) => (parser.ready, parser.doubt) = Default::default(),
            None => {}
        }
        Some(Err(error))
    }
}

/// Reads text that holds exactly one solution, in any form that a [`Reader`] takes.
impl FromStr for Solution {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // That is how the solutions of sizes 0 and 1 display.
        match text.trim() {
            "" => return Ok(Self(Vec::new())),
            "0" => return Ok(Self(vec![0])),
            _ => {}
        }
        let entries: Vec<_> = Reader::new(text.as_bytes())?.take(2).collect::<Result<_, _>>()?;
        let Ok([Entry { line, columns }]) = <[_; 1]>::try_from(entries) else {
            return Err(Error::Syntax("expected exactly one solution".into()));
        };
        let columns = columns.map_err(|fault| at_line(line, fault))?;
        verify(&columns).map_err(|fault| at_line(line, fault))?;
        Ok(Self(columns))
    }
}
