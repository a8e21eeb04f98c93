//! Holds a text to one shape. The shape takes each phrase, or it is safe to skip, or reading stops.

use std::collections::VecDeque;

use super::look::Look;
use super::shape::{Boards, CUT_SHORT, EMPTY, Habit, Shape};
use crate::base::error::Error;
use crate::text::read::claim::Claim;
use crate::text::read::phrase::Phrase;
use crate::text::read::row::is_rule;
use crate::text::read::{Format, at_line, excerpt};

pub(crate) struct Account {
    pub shape: Box<dyn Shape>,
    /// What to call its solutions.
    pub form: &'static str,
    pub boards: Boards,
    pub skipped: u64,
    /// What the text says besides its boards, by line.
    pub claims: VecDeque<(u64, Claim)>,
    /// If it is given, solutions of the other kinds are skipped.
    format: Option<Format>,
    /// The line of a heading that no solution has followed yet.
    heading_line: Option<u64>,
    heading_number: Option<u64>,
    is_heading_a_label: bool,
    /// The first line and the number of the rows of 0 and 1 that have just been skipped.
    matrix_rows: (u64, usize),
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
        Self {
            shape,
            form,
            boards,
            format,
            claims: VecDeque::new(),
            heading_line: None,
            heading_number: None,
            matrix_rows: (0, 0),
            is_heading_a_label: false,
            skipped: 0,
            skipped_line: 0,
            taken_line: 0,
        }
    }

    /// Returns whether the shape took the phrase.
    pub(crate) fn enter(&mut self, phrase: &Phrase) -> Result<bool, Error> {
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
            if let Some(last) = self.shape.label_len(phrase).checked_sub(1) {
                let label = &phrase.text[..phrase.tokens[last].end as usize];
                let mentions = Claim::all_in(label).filter(|claim| matches!(claim, Claim::Mention(_)));
                self.claims.extend(mentions.map(|claim| (phrase.line, claim)));
            }
        } else if !phrase.is_blank() {
            self.skip(phrase, is_ruled_out)?;
        }
        Ok(is_taken)
    }

    /// Enters a list of columns that needs no examining.
    pub(crate) fn enter_list(&mut self, line: u64, numbers: Vec<u32>) {
        self.shape.interrupt(&mut self.boards);
        self.boards.push_list(line, numbers);
        self.note_taken(line);
    }

    /// `depth` brackets are still open.
    pub(crate) fn finish(&mut self, depth: usize) {
        self.shape.interrupt(&mut self.boards);
        self.end_heading();
        self.end_matrix();
        let is_known = self.boards.ready.back().is_some_and(|last| last.columns.is_err());
        if depth > 0 && !is_known && self.boards.habit.as_ref().is_some_and(|habit| habit.depth > 0) {
            self.boards.push_scrap(self.taken_line.max(self.skipped_line), "the input ends inside brackets");
        }
    }

    fn note_taken(&mut self, line: u64) {
        self.skipped -= u64::from(std::mem::take(&mut self.skipped_line) == line);
        self.taken_line = line;
        self.heading_line = None;
        self.end_matrix();
    }

    /// Rows of 0 and 1 stand as lists do, so they are skipped only as a whole matrix.
    fn end_matrix(&mut self) {
        let (line, rows) = std::mem::take(&mut self.matrix_rows);
        if rows > 0 && self.boards.size > 0 && !rows.is_multiple_of(self.boards.size) {
            self.boards.push_scrap(line, "the line is neither a solution nor part of a whole matrix");
        }
    }

    fn skip(&mut self, phrase: &Phrase, is_ruled_out: bool) -> Result<(), Error> {
        let is_whole = !phrase.is_cut || phrase.fields(0).count() >= self.boards.size;
        let are_values = phrase.fields(0).all(|token| token.number().is_some());
        // Numbers that count up may head a table or a drawing. Among other solutions they are a wrong one.
        let may_be_labels =
            !are_values || self.boards.count == 0 || self.form == super::GRIDS || self.format.is_some();
        if phrase.names_columns() && is_whole && may_be_labels {
            return Ok(());
        }
        if is_ruled_out && are_values && self.form == super::LISTS {
            self.matrix_rows = (phrase.line, self.matrix_rows.1 + 1);
        }
        if !is_ruled_out && Look::of(phrase, &self.boards).is_some() {
            let cause = format!(
                "{} may be part of a solution, but the others are {}",
                excerpt(phrase.text.trim()),
                self.form
            );
            return Err(Error::TwoForms(at_line(phrase.line, cause).to_string()));
        }
        if !phrase.leads_on && phrase.line != self.taken_line && !is_rule(&phrase.text) {
            self.shape.interrupt(&mut self.boards);
        }
        let is_alone = !phrase.bracketed && !phrase.leads_on && phrase.line != self.taken_line;
        let number = Claim::bare(phrase).filter(|_| is_alone && phrase.label_len() == 0);
        // In an object, `n` may be the solution's number.
        let is_size = |&size: &usize| phrase.depth == 0 || (size as u64).abs_diff(self.boards.count) > 1;
        let size = phrase.stated_size().filter(is_size).map(Claim::Size);
        let claims = number.into_iter().chain(size).chain(Claim::all_in(&phrase.text));
        self.claims.extend(claims.map(|claim| (phrase.line, claim)));
        if number.is_none()
            && phrase.is_cut
            && phrase.line != self.taken_line
            && self.could_begin_solution(phrase)
        {
            self.heading_line = None;
            self.boards.push_scrap(phrase.line, CUT_SHORT);
        } else if number.is_none() {
            self.note_heading(phrase);
        }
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
}
