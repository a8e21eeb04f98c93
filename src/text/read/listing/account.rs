//! Holds a text to one shape. The shape takes each phrase, or it is safe to skip, or reading stops.

use super::look::Look;
use super::shape::{Boards, CUT_SHORT, EMPTY, Habit, Shape};
use crate::base::error::{Cause, Error};
use crate::board::verify;
use crate::text::read::phrase::Phrase;
use crate::text::read::row::is_rule;
use crate::text::read::token::Kind;
use crate::text::read::{Format, at_line, excerpt};

pub(crate) struct Account {
    pub shape: Box<dyn Shape>,
    /// What to call its solutions.
    pub form: &'static str,
    pub boards: Boards,
    pub skipped: u64,
    /// The latest total that the text gave, and the sum of all.
    pub totals: Option<[u64; 2]>,
    /// If it is given, solutions of the other kinds are skipped.
    format: Option<Format>,
    /// The line of a heading, and of a number on its own, that no solution has followed yet.
    heading_line: Option<u64>,
    number_line: Option<u64>,
    heading_number: Option<u64>,
    is_heading_a_label: bool,
    /// The size that the text last stated, and on which line.
    stated: Option<(usize, u64)>,
    /// The latest lines that were skipped and that were not.
    skipped_line: u64,
    taken_line: u64,
}

/// Whether `format` is of the kind that has this look.
pub(crate) fn is_of(look: Look, format: Format) -> bool {
    match format {
        Format::Fen => look == Look::Fen,
        _ if format.draws_board() => look == Look::Drawing,
        _ => matches!(look, Look::Numbers | Look::Pairs),
    }
}

impl Account {
    pub(crate) fn new(
        shape: Box<dyn Shape>,
        form: &'static str,
        boards: Boards,
        format: Option<Format>,
    ) -> Self {
        let (heading_line, number_line, heading_number, stated, totals) = Default::default();
        Self {
            shape,
            form,
            boards,
            format,
            heading_line,
            number_line,
            heading_number,
            stated,
            totals,
            is_heading_a_label: false,
            skipped: 0,
            skipped_line: 0,
            taken_line: 0,
        }
    }

    /// Returns whether the shape took the phrase.
    pub(crate) fn enter(&mut self, phrase: &Phrase) -> Result<bool, Error> {
        let before = self.boards.ready.len();
        self.boards.is_cut = phrase.is_cut;
        let other = |format| Look::of(phrase, &self.boards).is_some_and(|look| !is_of(look, format));
        let is_ruled_out =
            self.format.is_some_and(other) && phrase.text.trim().len() > 1 && !phrase.names_columns();
        let has_label = |habit: &Habit| phrase.begins_as(&habit.label).is_some();
        if self.is_heading_a_label && self.boards.habit.as_ref().is_some_and(has_label) {
            self.end_heading();
        }
        let is_taken = !is_ruled_out && self.shape.take(phrase, &mut self.boards);
        if is_taken {
            self.note_taken(phrase.line);
        } else if !phrase.is_blank() {
            self.skip(phrase, is_ruled_out)?;
        }
        self.check_sizes(before).map(|()| is_taken)
    }

    /// Enters a list of columns that needs no examining.
    pub(crate) fn enter_list(&mut self, line: u64, numbers: Vec<u32>) -> Result<(), Error> {
        self.shape.interrupt(&mut self.boards);
        self.boards.push_list(line, numbers);
        self.note_taken(line);
        self.check_sizes(0)
    }

    /// `depth` brackets are still open.
    pub(crate) fn finish(&mut self, depth: usize) -> Result<(), Error> {
        let before = self.boards.ready.len();
        self.shape.interrupt(&mut self.boards);
        self.check_sizes(before)?;
        self.end_heading();
        self.end_number();
        if depth > 0 && self.boards.habit.as_ref().is_some_and(|habit| habit.depth > 0) {
            self.boards.push_scrap(self.taken_line.max(self.skipped_line), "the input ends inside brackets");
        }
        Ok(())
    }

    fn note_taken(&mut self, line: u64) {
        self.skipped -= u64::from(std::mem::take(&mut self.skipped_line) == line);
        (self.taken_line, self.heading_line, self.number_line) = (line, None, None);
    }

    /// What is left of a damaged solution may be a smaller one, so a stated size is held against it.
    fn check_sizes(&self, first: usize) -> Result<(), Error> {
        let Some((size, stated_line)) = self.stated else { return Ok(()) };
        for entry in self.boards.ready.range(first..) {
            if let Some(columns) =
                entry.columns.iter().find(|columns| columns.len() != size && verify(columns).is_ok())
            {
                let found = columns.len();
                let cause = format!("the board has size {found}, but line {stated_line} says {size}");
                return Err(Cause::Ambiguous.error(at_line(entry.line, cause)));
            }
        }
        Ok(())
    }

    fn skip(&mut self, phrase: &Phrase, is_ruled_out: bool) -> Result<(), Error> {
        let is_whole = !phrase.is_cut || phrase.fields(0).count() >= self.boards.size;
        if phrase.names_columns() && is_whole {
            return Ok(());
        }
        if !is_ruled_out && Look::of(phrase, &self.boards).is_some() {
            let cause = format!(
                "{} may be part of a solution, but the others are {}",
                excerpt(phrase.text.trim()),
                self.form
            );
            return Err(Cause::TwoForms.error(at_line(phrase.line, cause)));
        }
        if !phrase.leads_on && phrase.line != self.taken_line && !is_rule(&phrase.text) {
            let before = self.boards.ready.len();
            self.shape.interrupt(&mut self.boards);
            self.check_sizes(before)?;
        }
        let is_alone = !phrase.bracketed
            && !phrase.leads_on
            && phrase.line != self.taken_line
            && phrase.label_len() == 0;
        match phrase.fields(0).collect::<Vec<_>>()[..] {
            [only] if is_alone && only.number().is_some() => {
                self.note_number(phrase, only.number().unwrap_or(0))?
            }
            _ if phrase.is_cut && phrase.line != self.taken_line && self.could_begin_solution(phrase) => {
                self.heading_line = None;
                self.boards.push_scrap(phrase.line, CUT_SHORT);
            }
            _ => self.note_heading(phrase),
        }
        if let Some(size) = phrase.stated_size().filter(|_| self.boards.wanted_size.is_none()) {
            // In an object, the size may come after its solution, and `n` may be the solution's number.
            let is_of_latest = phrase.depth > 0 && self.boards.count > 0 && size == self.boards.size;
            let is_number = phrase.depth > 0 && (size as u64).abs_diff(self.boards.count) <= 1;
            self.stated = (!is_of_latest && !is_number).then_some((size, phrase.line));
        }
        total(phrase).into_iter().for_each(|total| self.note_total(total));
        if ![self.skipped_line, self.taken_line].contains(&phrase.line) {
            (self.skipped, self.skipped_line) = (self.skipped + 1, phrase.line);
        }
        Ok(())
    }

    /// Whether text that has been cut off is how a heading, a label or a board begins.
    fn could_begin_solution(&self, phrase: &Phrase) -> bool {
        let outline = phrase.outline(phrase.tokens.len());
        let begins = |usual: &String| usual.starts_with(outline.trim_end());
        let has_word = phrase.text.split(|c: char| !c.is_alphabetic() || c == 'Q').any(|word| word.len() > 1);
        let is_decoration = is_rule(&phrase.text) && phrase.text.trim().len() > 1;
        self.boards.habit.as_ref().is_some_and(|habit| {
            begins(&habit.heading) || begins(&habit.label) || !(has_word || is_decoration)
        })
    }

    /// A number on its own is a solution's number, a total or a size. Otherwise it is a damaged solution.
    fn note_number(&mut self, phrase: &Phrase, number: u32) -> Result<(), Error> {
        let Boards { count, size, wanted_size, .. } = self.boards;
        let total = self.boards.habit.as_ref().and_then(|habit| habit.total);
        let could_be_value = number as usize <= size && self.form != super::PAIRS;
        if phrase.is_cut && could_be_value && (self.skipped == 0 || u64::from(number) != count) && count > 0 {
            self.heading_line = None;
            self.boards.push_scrap(phrase.line, CUT_SHORT);
        } else if u64::from(number) == count
            || (count == 0 && total == Some(number.into()) && number as usize != size)
        {
            self.stated = self.stated.filter(|_| number as usize <= size);
        } else if size > 3 && phrase.text.trim().len() + 1 >= size.max(5) {
            return Err(at_line(
                phrase.line,
                format!("{number} may be a solution, but the others are {}", self.form),
            ));
        } else if number as usize > 2 * size.max(4) && u64::from(number) != count + 1 {
            self.note_total(number.into());
        } else {
            self.end_number();
            self.number_line = (count > 0 || number as usize != size).then_some(phrase.line);
            let is_size =
                u64::from(number) != count + 1 && (wanted_size.is_none() || number as usize != size);
            self.stated = is_size.then_some((number as usize, phrase.line));
        }
        Ok(())
    }

    fn end_number(&mut self) {
        if let Some(line) = self.number_line.take().filter(|_| self.boards.habit.is_some()) {
            self.boards.push_scrap(line, "no solution follows the number on this line");
        }
    }

    /// Follows the headings and labels. Those with numbers must count up from 0 or 1.
    fn note_heading(&mut self, phrase: &Phrase) {
        let Some(habit) = &self.boards.habit else { return };
        let is_label = phrase.begins_as(&habit.label).is_some_and(|len| phrase.fields(len).next().is_none());
        let number = phrase.text.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
        let is_next =
            number.is_none_or(|number| self.heading_number.map_or(number <= 1, |last| number == last + 1));
        if is_label || (is_next && phrase.begins_as(&habit.heading).is_some()) {
            self.shape.interrupt(&mut self.boards);
            self.end_heading();
            (self.heading_line, self.heading_number) = (Some(phrase.line), number);
            self.is_heading_a_label = is_label;
        }
    }

    /// A heading with nothing under it is an empty solution.
    fn end_heading(&mut self) {
        if let Some(line) = self.heading_line.take() {
            self.boards.push_scrap(line, EMPTY);
        }
    }

    fn note_total(&mut self, total: u64) {
        self.totals = Some([total, total + self.totals.map_or(0, |[_, sum]| sum)]);
    }
}

/// The total in text such as `Found 92 solutions`. It only leads to a warning, so English may decide.
fn total(phrase: &Phrase) -> Option<u64> {
    let fields: Vec<_> = phrase.fields(0).collect();
    let is_one_of = |at: usize, words: &[&str]| {
        fields[at].kind == Kind::Word
            && words.iter().any(|word| phrase.spelling(fields[at]).to_lowercase().contains(word))
    };
    let says = |words: &[&str]| (0..fields.len()).any(|at| is_one_of(at, words));
    let counted =
        (1..fields.len()).find(|&at| fields[at - 1].number().is_some() && is_one_of(at, &["solutions"]));
    let is_labelled = match fields.len() {
        2 => is_one_of(0, &["total", "count", "solutions", "models"]),
        _ => phrase.label_len() + 1 == phrase.tokens.len() && says(&["solutions"]),
    };
    let total = counted.map(|at| fields[at - 1]).or(fields.last().copied().filter(|_| is_labelled))?;
    total.number().map(u64::from).filter(|_| !says(&["unique", "distinct", "fundamental", "time"]))
}
