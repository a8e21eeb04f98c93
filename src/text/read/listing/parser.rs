//! The grammar of a listing whose shape is known: records, and the text around them.

use std::collections::VecDeque;

use super::exact::Exact;
use super::first::{First, Given};
use super::ledger::Ledger;
use super::lists::Lists;
use super::record::{Entry, Part, Record};
use super::shape::{Shape, drawn_as, is_chosen};
use crate::base::error::Error;
use crate::board::Fault;
use crate::text::read::cells::{is_border, is_rule, names_columns};
use crate::text::read::figures::{Role, figures};
use crate::text::read::marks::Content;
use crate::text::read::phrase::{Phrase, has_word, outline};
use crate::text::read::title::names_cells;
use crate::text::read::{Format, excerpt};

/// What shells and runtimes print when a program dies, in lower case.
const CRASHES: &str =
    "segmentation|core dumped|bus error|aborted|killed|traceback|exception|error:|panicked|overflow";

pub(super) struct Parser {
    pub shape: Shape,
    pub ledger: Ledger,
    pub ready: VecDeque<Entry>,
    pub skipped_lines: u64,
    format: Option<Format>,
    exact: Option<Exact>,
    /// The line of the record that fixed the shape.
    first_line: u64,
    /// The outline of the phrase that it began with.
    start: String,
    /// That of the heading above it, and its line if it awaits its record.
    heading: Option<String>,
    announced: Option<u64>,
    is_last_faulty: bool,
}

fn refusal(phrase: &Phrase, cause: &str) -> String {
    format!("line {}: {} {cause}", phrase.line, excerpt(&phrase.text))
}

impl Parser {
    pub(super) fn new(first: Option<First>, opening: &[Phrase], given: Given, exact: Option<Exact>) -> Self {
        let ledger = Ledger::new(first.as_ref(), given);
        let (shape, at, first_line) =
            first.map_or((Shape::Absent, 0, 0), |first| (first.shape, first.at, first.line));
        let is_above = |phrase: &&Phrase| !is_rule(&phrase.text) && !names_columns(&phrase.text);
        let above = opening[..at].iter().rfind(is_above);
        let start = if first_line > 0 { outline(&opening[at].text) } else { String::new() };
        let is_heading = |text: &&String| match figures(text).first() {
            _ if start.starts_with(&outline(text)) => false,
            Some(figure) => figure.role == Role::Other,
            None => text.trim_end().ends_with(':'),
        };
        Self {
            shape,
            ledger,
            ready: VecDeque::new(),
            skipped_lines: 0,
            format: given.format,
            exact,
            first_line,
            heading: above.map(|phrase| &phrase.text).filter(is_heading).map(|text| outline(text)),
            start,
            announced: None,
            is_last_faulty: false,
        }
    }

    pub(super) fn read(&mut self, mut phrase: Phrase) -> Result<(), Error> {
        self.exact.iter_mut().for_each(|exact| exact.read(&phrase));
        let mut parts = Vec::new();
        let is_taken = self.shape.take(&mut phrase, &mut parts);
        for part in parts {
            match part {
                Part::Record(record) => self.record(record)?,
                Part::Text(text) => self.account(&phrase, &text)?,
            }
        }
        if !is_taken {
            self.text(&phrase)?;
        }
        self.exact.as_mut().map_or(Ok(false), |exact| exact.compare(false)).map(drop)
    }

    fn record(&mut self, record: Record) -> Result<(), Error> {
        if record.size == 0 && record.line < self.first_line && matches!(self.shape, Shape::Grids(_)) {
            return Err(Error::Unaccounted(format!(
                "line {}: there are cells here, but no whole board",
                record.line
            )));
        }
        let entry = self.ledger.record(record)?;
        self.exact.iter_mut().for_each(|exact| exact.write(&entry, self.ledger.base.unwrap_or(0)));
        (self.announced, self.is_last_faulty) = (None, entry.columns.is_err());
        self.ready.push_back(entry);
        Ok(())
    }

    /// Takes a line of nothing but numbers, in a listing of such lines.
    pub(super) fn bare_list(&mut self, line: u64, numbers: Vec<u32>) -> Result<Entry, Error> {
        self.announced = None;
        self.ledger.record(Record::list(line, numbers))
    }

    /// Takes a phrase that is no part of a record.
    fn text(&mut self, phrase: &Phrase) -> Result<(), Error> {
        let (text, own) = (&phrase.text[..], outline(&phrase.text));
        // An empty bracket stands where pairs or rows would.
        let opening = own.trim_start_matches(',').trim_end_matches([']', '}']);
        let is_placed =
            self.start.starts_with(opening) || (opening.len() < 3 && self.start.contains(opening));
        if phrase.inside.as_ref().is_some_and(|inside| inside.is_empty()) && is_placed {
            return self.record(Record::faulty(phrase.line, Fault::Empty));
        }
        if phrase.long_list.is_empty() && (text.chars().all(is_border) || (is_rule(text) && !phrase.is_cut)) {
            return Ok(());
        }
        self.skipped_lines += u64::from(phrase.begins_line);
        let drawn = drawn_as(phrase);
        let is_board =
            drawn.is_some() || Lists::of(phrase, None).is_some_and(|list| list.size > 2 && !list.is_joined);
        let is_header = names_columns(text) && (self.ledger.boards == 0 || self.format.is_some());
        let is_heading = |heading: &String| *heading == own || (phrase.is_cut && heading.starts_with(&own));
        let is_mute = !has_word(text) && !text.contains(char::is_numeric) && phrase.begins_line;
        let is_decoration = is_rule(text) && own.len() > 3 && !text.contains(' ');
        let is_stray = (is_mute && !is_decoration && self.ledger.boards > 0)
            || matches!(&self.shape, Shape::Lists(lists) if lists.has_slip(text));
        if is_header || (is_board && !is_chosen(drawn, self.format)) {
            return Ok(());
        } else if self.heading.as_ref().is_some_and(is_heading) && !is_stray {
            // A heading with no solution under it is a faulty board.
            self.end_announced(Fault::Empty)?;
            self.announced = Some(phrase.line);
        } else if is_board && self.first_line > 0 {
            let cause = format!("is not written as the board on line {} is", self.first_line);
            return Err(Error::TwoForms(refusal(phrase, &cause)));
        } else if is_board
            || names_cells(text).contains(&Content::Queen)
            || (self.start.starts_with(&own) && own != "0")
            || is_stray
        {
            if !phrase.is_cut || self.ledger.boards == 0 {
                return Err(Error::Unaccounted(refusal(
                    phrase,
                    "may be part of a board, but is no whole one",
                )));
            }
            return self.cut(phrase.line);
        }
        self.account(phrase, text)
    }

    /// Takes the text of a phrase, or of its label or its remark.
    fn account(&mut self, phrase: &Phrase, text: &str) -> Result<(), Error> {
        let lower = text.to_lowercase();
        if CRASHES.split('|').any(|crash| lower.contains(crash)) {
            return Err(Error::Unaccounted(refusal(phrase, "reports that the program failed")));
        }
        if text.chars().all(is_border) { Ok(()) } else { self.ledger.text(phrase.line, text) }
    }

    fn end_announced(&mut self, fault: Fault) -> Result<(), Error> {
        self.announced.map_or(Ok(()), |line| self.record(Record::faulty(line, fault)))
    }

    /// The input ends inside a board, which may have been reported already.
    fn cut(&mut self, line: u64) -> Result<(), Error> {
        if self.is_last_faulty { Ok(()) } else { self.record(Record::faulty(line, Fault::Cut)) }
    }

    pub(super) fn finish(&mut self, last_line: u64, is_inside_bracket: bool) -> Result<(), Error> {
        self.shape.end().map_or(Ok(()), |record| self.record(record))?;
        self.end_announced(Fault::Empty)?;
        let lacks_lines = self.exact.as_mut().map_or(Ok(false), |exact| exact.compare(true))?;
        if (is_inside_bracket || lacks_lines) && self.ledger.boards > 0 {
            self.cut(last_line)?;
        }
        self.ledger.finish()
    }
}
