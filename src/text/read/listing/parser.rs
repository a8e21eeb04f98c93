//! The grammar of a listing whose shape is known: records, and the text around them.

use std::collections::VecDeque;

use super::clause::{Clause, Clauses, Meaning};
use super::exact::Exact;
use super::first::{First, Given};
use super::frame::Place;
use super::ledger::Ledger;
use super::lists::Lists;
use super::record::{Base, Entry, Part, Record, malformed};
use super::shape::{Shape, drawn_as, is_chosen};
use crate::base::error::Error;
use crate::board::Fault;
use crate::text::read::cells::{Border, is_border, is_rule, names_columns};
use crate::text::read::excerpt;
use crate::text::read::marks::Content;
use crate::text::read::phrase::{Phrase, ends_label, has_word, is_lacking, outline, outlined};
use crate::text::read::title::{has_two_in_a_row, names_cells};

/// What shells and runtimes print when a program dies, in lower case. The list cannot be complete, so no verdict
/// rests on it: it only refuses some text that would be free.
const CRASHES: &str =
    "segmentation|core dumped|bus error|aborted|killed|traceback|exception|error:|panicked|overflow";

pub(super) struct Parser {
    pub shape: Shape,
    pub ledger: Ledger,
    pub base: Base,
    /// Whether the first record has one queen in each row and column.
    pub is_shape_sure: bool,
    /// The first refusal that need not end the reading, since its text is no board.
    pub doubt: Option<Error>,
    pub ready: VecDeque<Entry>,
    pub skipped_lines: u64,
    given: Given,
    clauses: Clauses,
    exact: Option<Exact>,
    /// The line of the record that fixed the shape.
    first_line: u64,
    /// The outline of the phrase that it began with.
    start: String,
    /// That of its label or its bracket.
    label: String,
    /// That of the heading above it, and its line if it awaits its record.
    heading: Option<String>,
    announced: Option<u64>,
    is_last_faulty: bool,
    /// The phrases since the last record that have its label or its bracket, and no board.
    vacant: Vec<Place>,
    /// The numbers in text that has some in a row.
    loose_numbers: usize,
}

const VACANT: &str = "stands as the boards do, but holds none";

/// The outline of what the first record's own phrase has before it, from its last outer bracket on.
fn label_of(shape: &Shape, phrases: &[Phrase]) -> String {
    let Some(phrase) = phrases.first().filter(|phrase| phrase.long_list.is_empty()) else {
        return String::new();
    };
    let mut parts = Vec::new();
    shape.clone().take(&mut phrase.clone(), &mut parts);
    match parts.first() {
        Some(Part::Text(label)) => outline(label.get(phrase.label_start..).unwrap_or(label)),
        _ => String::new(),
    }
}

impl Parser {
    pub(super) fn new(first: Option<First>, opening: &[Phrase], given: Given, exact: Option<Exact>) -> Self {
        let ledger = Ledger::new(first.as_ref().map(|first| first.size), given.size);
        let base = Base { value: given.base.or(first.as_ref().and_then(|first| first.base)), fit_other: 0 };
        let is_shape_sure = first.as_ref().is_some_and(|first| first.is_whole);
        let label =
            first.as_ref().map_or(String::new(), |first| label_of(&first.shape, &opening[first.at..]));
        let (shape, at, first_line) =
            first.map_or((Shape::Absent, 0, 0), |first| (first.shape, first.at, first.line));
        let is_above = |phrase: &&Phrase| !is_rule(&phrase.text) && !names_columns(&phrase.text);
        let above = opening[..at].iter().rfind(is_above);
        let start = if first_line > 0 { outline(&opening[at].text) } else { String::new() };
        let is_heading = |text: &&String| {
            let clauses = Clauses::default().of(text);
            match clauses.iter().find(|clause| clause.outline.contains('#')) {
                _ if start.starts_with(&outline(text)) => false,
                Some(clause) => clause.is_numbered,
                None => text.trim_end().ends_with(':'),
            }
        };
        Self {
            shape,
            ledger,
            base,
            is_shape_sure,
            doubt: None,
            ready: VecDeque::new(),
            skipped_lines: 0,
            given,
            clauses: Clauses::default(),
            exact,
            first_line,
            heading: above.map(|phrase| &phrase.text).filter(is_heading).map(|text| outline(text)),
            start,
            label,
            announced: None,
            is_last_faulty: false,
            vacant: Vec::new(),
            loose_numbers: 0,
        }
    }

    pub(super) fn read(&mut self, mut phrase: Phrase) -> Result<(), Error> {
        self.exact.iter_mut().for_each(|exact| exact.read(&phrase));
        let mut parts = Vec::new();
        let is_figure = self.is_figure_like_a_row(&phrase);
        parts.extend(is_figure.then(|| self.shape.end()).flatten().map(Part::Record));
        let is_taken = !is_figure && self.shape.take(&mut phrase, &mut parts);
        for part in parts {
            match part {
                Part::Record(record) => self.record(record)?,
                Part::Text(text) => {
                    self.account(Place { line: phrase.line, text, is_beside_record: true }, false)?
                }
            }
        }
        if !is_taken {
            self.text(&phrase, is_figure)?;
        }
        self.exact.as_mut().map_or(Ok(false), |exact| exact.compare(false)).map(drop)
    }

    /// The digits of `Steps: 1010` or `Time: 0.01` would also read as cells.
    fn is_figure_like_a_row(&mut self, phrase: &Phrase) -> bool {
        let is_known = |clause: &Clause| {
            matches!(clause.meaning, Meaning::Harmless | Meaning::Total { .. }) && clause.size.is_none()
        };
        phrase.text.trim_end_matches(is_border).ends_with(['0', '1'])
            && phrase.text.contains(':')
            && has_word(&phrase.text)
            && drawn_as(phrase).is_some()
            && self.clauses.of(&phrase.text).last().is_some_and(is_known)
    }

    fn record(&mut self, record: Record) -> Result<(), Error> {
        if record.size == 0 && record.line < self.first_line && matches!(self.shape, Shape::Grids(_)) {
            return Err(Error::Unaccounted(format!(
                "line {}: there are cells here, but no whole board",
                record.line
            )));
        }
        for place in std::mem::take(&mut self.vacant) {
            if self.ledger.boards == 0 {
                self.doubt(place.refusal(VACANT));
            } else {
                let fault = malformed("unreadable", format!("{} {VACANT}", excerpt(&place.text)));
                self.record(Record::faulty(place.line, fault))?;
            }
        }
        let entry = self.entry(record)?;
        self.exact.iter_mut().for_each(|exact| exact.write(&entry, self.base.value.unwrap_or(0)));
        (self.announced, self.is_last_faulty) = (None, entry.columns.is_err());
        self.ready.push_back(entry);
        Ok(())
    }

    fn entry(&mut self, Record { line, size, mut columns, is_numbered }: Record) -> Result<Entry, Error> {
        if let Some(fault) = self.ledger.record(size)? {
            columns = Err(fault);
        } else if is_numbered {
            let is_size_sure =
                self.is_shape_sure || self.given.size.is_some() || self.ledger.is_size_stated();
            columns = columns.and_then(|numbers| self.base.subtract(numbers, is_size_sure));
        }
        Ok(Entry { line, columns })
    }

    fn doubt(&mut self, refusal: Error) {
        self.doubt.get_or_insert(refusal);
    }

    /// Whether a [bare list](Self::bare_list) may be taken now.
    pub(super) fn is_settled(&self) -> bool {
        self.vacant.is_empty()
    }

    /// Takes a line of nothing but numbers, in a listing of such lines.
    pub(super) fn bare_list(&mut self, line: u64, numbers: Vec<u32>) -> Result<Entry, Error> {
        self.announced = None;
        self.entry(Record::list(line, numbers))
    }

    /// Takes a phrase that is no part of a record.
    fn text(&mut self, phrase: &Phrase, is_figure: bool) -> Result<(), Error> {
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
        // Python underlines the place of an error with carets.
        let drawn = drawn_as(phrase).filter(|_| !is_figure && !text.contains("^^"));
        let is_board =
            drawn.is_some() || Lists::of(phrase, None).is_some_and(|list| list.size > 2 && !list.is_joined);
        let is_header = names_columns(text) && (self.ledger.boards == 0 || self.given.format.is_some());
        let is_heading = |heading: &String| *heading == own || (phrase.is_cut && heading.starts_with(&own));
        let is_mute = !has_word(text)
            && !text.contains(char::is_numeric)
            && phrase.begins_line
            && !is_lacking(text.trim());
        let is_decoration = is_rule(text) && own.len() > 3 && !text.contains(' ');
        let is_stray = (is_mute && !is_decoration && self.ledger.boards > 0)
            || matches!(&self.shape, Shape::Lists(lists) if lists.has_slip(text));
        // One number may be a total. Without its line's end it may also be all that is left of a list.
        let is_column = text.trim().parse().is_ok_and(|number: usize| Some(number) <= self.ledger.size);
        let is_start = self.start.starts_with(&own) && (own != "0" || (phrase.is_cut && is_column));
        let place = Place { line: phrase.line, text: text.into(), is_beside_record: !phrase.begins_line };
        if is_header || (is_board && !is_chosen(drawn, self.given.format)) {
            return Ok(());
        } else if self.heading.as_ref().is_some_and(is_heading) && !is_stray {
            // A heading with no solution under it is a faulty board.
            self.end_announced(Fault::Empty)?;
            self.announced = Some(phrase.line);
        } else if is_board && self.first_line > 0 {
            let cause = format!("is not written as the board on line {} is", self.first_line);
            return Err(Error::TwoForms(place.quoted_with(&cause)));
        } else if is_board || names_cells(text).contains(&Content::Queen) || is_start || is_stray {
            let refusal = place.refusal("may be part of a board, but is no whole one");
            match () {
                () if phrase.is_cut && self.ledger.boards > 0 && own != "0" => return self.cut(phrase.line),
                () if is_stray && !matches!(self.shape, Shape::Grids(_)) => self.doubt(refusal),
                () => return Err(refusal),
            }
        }
        self.account(place, self.stands_as_a_record(phrase, &own))
    }

    /// Whether a phrase with this outline has a record's label or bracket, and nothing to show that it is prose.
    fn stands_as_a_record(&self, phrase: &Phrase, own: &str) -> bool {
        if self.label.is_empty() || !own.trim_start_matches([',', ';']).starts_with(&self.label) {
            return false;
        }
        if self.label.ends_with(['[', '(', '{']) && phrase.inside.is_some() {
            return Some(Border::Space.split(phrase.body()).len()) >= self.ledger.size;
        }
        let rest = outlined(&phrase.text)
            .nth(self.label.chars().count())
            .map_or("", |(_, at)| &phrase.text[at.start..]);
        self.label.contains(char::is_alphanumeric)
            && (self.label.matches('0').count() == 1 || !has_word(rest))
    }

    /// Takes the text of a phrase, or of its label or its remark.
    fn account(&mut self, place: Place, stands_as_a_record: bool) -> Result<(), Error> {
        let text = &place.text[..];
        if text.chars().all(is_border) {
            return Ok(());
        }
        let lower = text.to_lowercase();
        if CRASHES.split('|').any(|crash| lower.contains(crash)) {
            self.doubt(place.refusal("reports that the program failed"));
        }
        let clauses = self.clauses.of(text);
        let is_unknown = |clause: &Clause| match clause.meaning {
            Meaning::Unknown => !clause.is_prompt,
            Meaning::Row { .. } => self.ledger.size.is_some(),
            _ => false,
        };
        if clauses.iter().any(is_unknown) {
            self.vacant.extend(stands_as_a_record.then(|| place.clone()));
            let loose = clauses.iter().filter(|clause| clause.size.is_none()).map(Clause::whole_numbers);
            self.check_for_row(&place, loose.sum())?;
        }
        if self.ledger.boards == 0 {
            // Later labels lack the prompt that the first may follow.
            for (end, sign) in text.match_indices(ends_label).take(2) {
                for clause in self.clauses.of(&text[end + sign.len()..]) {
                    self.ledger.frame.clause(&clause.outline, &place);
                }
            }
        }
        clauses.into_iter().try_for_each(|clause| self.ledger.clause(clause, place.clone()))
    }

    /// Two columns in a row may be part of a board. With enough of them, a whole one may have been missed.
    fn check_for_row(&mut self, place: &Place, numbers: usize) -> Result<(), Error> {
        let size = self.ledger.size.filter(|&size| size > 3).or(self.given.size).unwrap_or(100);
        if numbers < 2 || (has_word(&place.text) && !has_two_in_a_row(&place.text, size)) {
            return Ok(());
        }
        let refusal = place.refusal("has a row of numbers, and is not written as the boards are");
        self.loose_numbers += numbers;
        if self.loose_numbers >= size || self.ledger.size.is_none() {
            return Err(refusal);
        }
        self.doubt(refusal);
        Ok(())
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
        if let Some(place) = self.vacant.first() {
            self.doubt(place.refusal(VACANT));
        }
        if let Err(refusal) = self.ledger.finish() {
            self.doubt(refusal);
        }
        Ok(())
    }
}
