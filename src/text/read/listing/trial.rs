//! Tries every shape on how a listing begins.
//!
//! A first pass finds the shapes that see the best boards, and learns from those boards how solutions
//! stand in the text. In a second pass each such shape accounts for all the text, or declines.

use super::account::{Account, is_of};
use super::grids::{Grids, Placements};
use super::look::Look;
use super::pairs::{PairLists, Pairs};
use super::shape::{Boards, Entry, Habit, Shape};
use super::values::{Digits, Lists, Stream};
use super::{FEN, GRIDS, LISTS, PAIRS};
use crate::base::error::Error;
use crate::board::verify;
use crate::text::read::phrase::Phrase;
use crate::text::read::row::is_rule;
use crate::text::read::{Format, at_line, excerpt};

/// How good a sign a board is that the shape is right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    /// Nearly any text has boards this small in it.
    Tiny,
    TinyAndOfTheSize,
    Damaged,
    Whole,
    WholeAndOfTheSize,
}

fn is_solution(entry: &Entry) -> bool {
    entry.columns.as_ref().is_ok_and(|columns| verify(columns).is_ok())
}

pub(crate) struct Trial<'a> {
    pub sample: &'a [Phrase],
    /// If the sample is the whole text, how many brackets are open at its end.
    pub end: Option<usize>,
    /// What the caller has said of the boards.
    pub given: &'a Boards,
    pub format: Option<Format>,
}

impl Trial<'_> {
    /// Every shape that is worth trying, with its look and its name.
    fn shapes(&self) -> Vec<(Look, &'static str, Box<dyn Shape>)> {
        let mut shapes: Vec<(_, _, Box<dyn Shape>)> = vec![
            (Look::Numbers, LISTS, Box::new(Lists::like(self.sample))),
            (Look::Numbers, LISTS, Box::new(Digits)),
            (Look::Pairs, PAIRS, Box::new(PairLists)),
        ];
        shapes.extend(Pairs::like(self.sample).map(|pairs| (Look::Pairs, PAIRS, Box::new(pairs) as _)));
        let stream =
            Stream::like(self.sample, self.given.wanted_size).or_else(|| Stream::like(self.sample, None));
        shapes.extend(stream.map(|stream| (Look::Numbers, LISTS, Box::new(stream) as _)));
        shapes.extend(
            Grids::like(self.sample).into_iter().map(|grids| (Look::Drawing, GRIDS, Box::new(grids) as _)),
        );
        shapes.push((Look::Fen, FEN, Box::new(Placements)));
        shapes.retain(|(look, ..)| self.format.is_none_or(|format| is_of(*look, format)));
        shapes
    }

    /// The account of the sample by the shape that reads it, with the boards so far. `None` if it has none.
    pub(crate) fn decide(&self) -> Result<Option<Account>, Error> {
        let learnt: Vec<_> =
            self.shapes().into_iter().map(|(_, form, shape)| self.learn(shape, form)).collect();
        let Some(best) = learnt.iter().flatten().map(|(grade, _)| *grade).max() else {
            return self.check_for_none();
        };
        let mut accounts = Vec::new();
        for ((_, form, shape), learnt) in self.shapes().into_iter().zip(learnt) {
            if let Some((_, boards)) = learnt.filter(|(grade, _)| *grade == best) {
                accounts.push(self.hold(Account::new(shape, form, boards, self.format)));
            }
        }
        let (read, declined): (Vec<_>, Vec<_>) = accounts.into_iter().partition(Result::is_ok);
        let mut read: Vec<_> = read.into_iter().flatten().collect();
        let faults =
            |account: &Account| account.boards.ready.iter().filter(|entry| !is_solution(entry)).count();
        // A shape that makes scraps of most of the text is no rival.
        let is_sound = |account: &Account| 2 * account.boards.scraps < account.boards.count;
        if read.iter().any(is_sound) {
            read.retain(is_sound);
        }
        read.sort_by_cached_key(faults);
        let verdict = |account: &Account| {
            (faults(account) == 0).then(|| account.boards.count * u64::from(self.end.is_some()))
        };
        if let Some(rival) = read.iter().find(|account| verdict(account) != verdict(&read[0])) {
            let [one, other] =
                [&read[0], rival].map(|account| format!("{} of size {}", account.form, account.boards.size));
            let cause = format!("this reads as {one} and as {other}, with different verdicts");
            return Err(Error::Ambiguous(
                at_line(rival.boards.ready.front().map_or(1, |entry| entry.line), cause).to_string(),
            ));
        }
        // A stray 0 or 1 is too little to call the rest of a text faulty.
        let tiny = read.first().filter(|_| best < Grade::Damaged);
        if let Some(fault) =
            tiny.and_then(|tiny| tiny.boards.ready.iter().find(|entry| entry.columns.is_err()))
        {
            return Err(at_line(fault.line, "no whole board can be read; list the columns, as in 1 3 0 2"));
        }
        read.into_iter().map(Ok).chain(declined).next().transpose()
    }

    /// Whether the account rests on enough boards to hold for text that the trial has not seen. The start of one
    /// large board may have a few small ones in it, such as the column 2413.
    pub(crate) fn is_settled(account: &Account) -> bool {
        let ready = &account.boards.ready;
        let whole = ready.iter().filter(|entry| entry.columns.is_ok()).count();
        account.boards.size > 3 && 2 * whole > ready.len() && (whole > 15 || ready.iter().any(is_solution))
    }

    fn check_for_none(&self) -> Result<Option<Account>, Error> {
        let is_value = |phrase: &Phrase| {
            phrase.depth > 0 && phrase.fields(0).map(|token| token.number().is_some()).eq([true])
        };
        let is_part = |phrase: &&Phrase| {
            Look::of(phrase, self.given).is_some() || (is_value(phrase) && !phrase.bracketed)
        };
        let Some(phrase) = self.sample.iter().find(is_part) else {
            return Ok(None);
        };
        let cause = format!(
            "{} may be part of a solution, but no whole board can be read, such as the list 1 3 0 2",
            excerpt(phrase.text.trim())
        );
        Err(Error::Ambiguous(at_line(phrase.line, cause).to_string()))
    }

    pub(crate) fn hold(&self, mut account: Account) -> Result<Account, Error> {
        self.sample.iter().try_for_each(|phrase| account.enter(phrase).map(drop))?;
        self.end.iter().for_each(|&depth| account.finish(depth));
        Ok(account)
    }

    fn grade(&self, entry: &Entry) -> Grade {
        let Ok(columns) = &entry.columns else { return Grade::Damaged };
        // Column labels and the rows of a matrix read as lists too.
        let is_plausible = columns.iter().zip(0..).any(|(&column, row)| column != row)
            && columns.iter().any(|&column| column > 1);
        match columns.len() {
            len @ ..3 if Some(len) == self.given.wanted_size => Grade::TinyAndOfTheSize,
            ..3 => Grade::Tiny,
            len if len == 3 || !is_plausible => Grade::Damaged,
            len if Some(len) == self.given.wanted_size => Grade::WholeAndOfTheSize,
            _ => Grade::Whole,
        }
    }

    /// The outline of the text that comes before the board at `start`, if that could be a heading.
    fn heading(&self, start: usize, is_taken: &[bool], boards: u64) -> Option<String> {
        let is_text = |phrase: &Phrase| {
            !(phrase.is_blank() || phrase.is_name() || phrase.names_columns() || is_rule(&phrase.text))
        };
        let at = (0..start).rfind(|&at| is_text(&self.sample[at])).filter(|&at| !is_taken[at])?;
        let phrase = &self.sample[at];
        let has_functor = !self.sample[at + 1].functor.is_empty();
        let outline = phrase.outline(phrase.tokens.len().saturating_sub(has_functor.into()));
        // Words before each of a board's queens are no heading.
        let uses =
            self.sample.iter().filter(|other| other.leads_on && other.begins_as(&outline).is_some()).count();
        let is_number = phrase.tokens.len() == 1 && phrase.tokens[0].number().is_some();
        (!is_number && phrase.stated_size().is_none() && !phrase.bracketed && (uses as u64) < 4 * boards)
            .then_some(outline)
    }

    /// The grade of the best board that the shape finds, and what to start the second pass with.
    fn learn(&self, shape: Box<dyn Shape>, form: &'static str) -> Option<(Grade, Boards)> {
        let mut account = Account::new(shape, form, self.given.clone(), self.format);
        let mut is_taken = Vec::new();
        for phrase in self.sample {
            // One list must not bias the reading of the next, as it may turn out to be no solution.
            (account.boards.size, account.boards.base) = (0, self.given.base);
            is_taken.push(account.enter(phrase).unwrap_or(true));
        }
        self.end.iter().for_each(|_| account.shape.interrupt(&mut account.boards));
        let Boards { ready, count, scraps, .. } = &account.boards;
        let rank = |entry: &Entry| (self.grade(entry), is_solution(entry));
        let best @ (grade, is_solved) = ready.iter().map(rank).max()?;
        (*scraps == 0 || grade > Grade::Damaged || is_solved).then_some(())?;
        let mut models = ready.iter().filter(|entry| rank(entry) == best);
        let first = models.next()?;
        // The first may stand after a prompt.
        let last = models.next_back().unwrap_or(first);
        let start = |entry: &Entry| {
            let is_start = |at: &usize| is_taken[*at] && self.sample[*at].line >= entry.line;
            (self.sample.partition_point(|phrase| phrase.line < entry.line)..self.sample.len()).find(is_start)
        };
        let heading = |entry| self.heading(start(entry)?, &is_taken, *count);
        let is_heading = |outline: &String| {
            outline.contains('0') || (first.line < last.line && heading(last).as_ref() == Some(outline))
        };
        let model = &self.sample[start(last)?];
        let habit = Habit {
            label: model.outline(account.shape.label_len(model)),
            heading: heading(first).filter(is_heading).unwrap_or_default(),
            depth: model.depth,
            caption: (model.depth > 0).then(|| model.caption.clone()),
        };
        // In a listing of several sizes, the first is the one to expect.
        let has_label =
            self.sample[start(first)?].begins_as(&habit.label).is_some() || habit.label.is_empty();
        let is_bare = account.shape.label_len(&self.sample[start(first)?]) == 0;
        let expected = if has_label && is_bare == habit.label.is_empty() { first } else { last };
        let size = expected.columns.as_ref().map_or(0, Vec::len);
        Some((grade, Boards { size, habit: Some(habit), ..self.given.clone() }))
    }
}
