//! A solution as a stream of values. The shapes differ in where they cut the stream into boards.

use std::ops::Range;

use super::look::Look;
use super::shape::{Boards, EMPTY, Shape, is_permutation, one_per_row};
use crate::board::verify;
use crate::text::read::excerpt;
use crate::text::read::phrase::Phrase;
use crate::text::read::run::{numbers, run};
use crate::text::read::token::{Border, Kind, Token};

/// Adds a board from its values: its columns, or a flat matrix of 0 and 1.
fn push_values(line: u64, values: Vec<u32>, boards: &mut Boards) {
    let n = values.len().isqrt();
    if n < 3 || n * n != values.len() || values.iter().any(|&value| value > 1) {
        return boards.push_list(line, values);
    }
    let queens =
        |row: &[u32]| (0..).zip(row).filter(|(_, cell)| **cell == 1).map(|(column, _)| column).collect();
    boards.push(line, one_per_row(&values.chunks(n).map(queens).collect::<Vec<_>>()));
}

/// A board in each phrase: `1 3 0 2`, `[2, 4, 1, 3]` or `found 1 3 0 2 after 26 steps`.
#[derive(Default)]
pub(crate) struct Lists {
    /// Whether all have an empty cell among their columns, as a spreadsheet's spacer leaves.
    has_spacer: bool,
    /// If each list starts with its own number, that of the next.
    next_number: Option<u32>,
    /// The sizes of the lists that no remark follows. One of another size with a remark may have a word in it.
    plain_sizes: Vec<usize>,
}

impl Lists {
    pub(super) fn like(sample: &[Phrase]) -> Self {
        let list = |phrase| {
            Some((numbers(phrase, run(phrase)?, true).ok()?, numbers(phrase, run(phrase)?, false).is_err()))
        };
        let lists = sample.iter().filter(|phrase| !phrase.names_columns()).filter_map(list);
        let lists: Vec<_> = lists.filter(|(list, _)| list.len() > 3).take(2).collect();
        let is_plain = |phrase: &&Phrase| run(phrase).is_some_and(|run| phrase.fields(run.end).count() == 0);
        let plain = sample.iter().filter(is_plain).filter_map(list).map(|(list, _)| list);
        let plain_sizes = plain.filter(|list| list.len() > 3 && is_permutation(list)).map(|list| list.len());
        let mut shape = Self { plain_sizes: plain_sizes.collect(), ..Self::default() };
        if let [(a, has_gap), (b, has_another_gap)] = &lists[..] {
            let is_numbered =
                a[0] <= 1 && b[0] == a[0] + 1 && is_permutation(&a[1..]) && is_permutation(&b[1..]);
            shape.has_spacer = *has_gap && *has_another_gap;
            shape.next_number = Some(a[0]).filter(|_| is_numbered && !is_permutation(b));
        }
        shape
    }

    /// Whether a run of values is a solution, and not some other list.
    fn is_solution(&self, phrase: &Phrase, run: &Range<usize>, boards: &Boards) -> bool {
        let label = phrase.outline(run.start);
        let remarks = phrase.fields(run.end).count();
        let len = phrase.fields(run.start).count() - remarks;
        let is_bare = label.is_empty() && remarks == 0 && phrase.functor.is_empty();
        if len == 1 && boards.size <= 1 {
            let is_line = phrase.fields(run.start).any(|token| matches!(token.number(), Some(0 | 1)));
            // A lone number is more likely a count.
            let is_list = phrase.bracketed && phrase.caption.is_empty() && is_bare;
            return is_line && boards.wanted_size.map_or(is_list, |size| size == 1);
        }
        if remarks > 0 && !self.plain_sizes.is_empty() && !self.plain_sizes.contains(&len) {
            return false;
        }
        let Some(habit) = &boards.habit else { return len > 2 || (len == 2 && is_bare) };
        let is_in_place = label == habit.label && (habit.holds(phrase, 0) || !phrase.bracketed);
        // A word in front may be a damaged value, and so may be what a list has in place of the usual word.
        let is_set_apart = |label: &str| label.is_empty() || label.ends_with([':', '=', '>', '.']);
        let fits = len == boards.size + usize::from(self.next_number.is_some());
        let has_labels = is_set_apart(label.trim_end()) && is_set_apart(habit.label.trim_end());
        len > 1 && ((is_in_place && remarks == 0) || (fits && (is_in_place || has_labels)))
    }
}

impl Shape for Lists {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        if phrase.bracketed && phrase.is_blank() {
            let is_numbered = phrase.depth == 1 && phrase.caption.contains('0');
            let is_due = boards.habit.as_ref().map_or(is_numbered, |habit| habit.holds(phrase, 0));
            is_due.then(|| boards.push(phrase.line, Err(EMPTY.into())));
            return is_due;
        }
        let is_header = (self.next_number.is_some()
            || phrase.fields(0).any(|token| token.kind == Kind::Word))
            && phrase.names_columns()
            && boards.habit.as_ref().is_none_or(|habit| phrase.begins_as(&habit.label).is_none());
        if is_header || Look::of(phrase, boards) == Some(Look::Drawing) {
            return false;
        }
        let whole = run(phrase).filter(|run| self.is_solution(phrase, run, boards));
        let damaged = || Some(Look::Numbers.damaged(phrase, boards)?..phrase.tokens.len());
        let Some(tokens) = whole.clone().or_else(damaged) else { return false };
        let due = self.next_number;
        self.next_number = due.map(|number| number.saturating_add(1));
        match numbers(phrase, tokens.clone(), self.has_spacer) {
            Ok(values) if whole.is_none() && values.len() > 1 => return false,
            Ok(values) if due.is_none() => push_values(phrase.line, values, boards),
            Ok(values) if values.len() > 1 && due == Some(values[0]) => {
                push_values(phrase.line, values[1..].to_vec(), boards)
            }
            Ok(_) => boards.push_scrap(phrase.line, "the line does not start with its number"),
            Err(cause) => {
                let fields = phrase.fields(tokens.start);
                let is_odd = |token: &Token| match token.kind {
                    Kind::Number(number) => number as usize > fields.clone().take(number as usize).count(),
                    kind => kind == Kind::Word || phrase.spelling(*token).parse().is_ok_and(|n: i64| n < -1),
                };
                boards.scraps += u64::from(
                    4 * fields.clone().take(64).filter(is_odd).count() > fields.clone().count().clamp(4, 64),
                );
                boards.push(phrase.line, Err(cause));
            }
        }
        true
    }

    fn label_len(&self, phrase: &Phrase) -> usize {
        run(phrase).map_or_else(|| phrase.label_len(), |run| run.start)
    }

    fn takes_bare_lists(&self) -> bool {
        self.next_number.is_none()
    }
}

/// A board in each word: `2413`.
pub(super) struct Digits;

impl Shape for Digits {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let first = self.label_len(phrase);
        let text =
            phrase.text_from(first).trim_end_matches(|c: char| c.is_whitespace() || ",;\"'".contains(c));
        let digits: Vec<_> = text.chars().filter_map(|c| c.to_digit(10)).collect();
        let is_number = digits.len() == text.len();
        let is_whole = is_number && digits.len() > 3 && is_permutation(&digits);
        let is_solution = match &boards.habit {
            None => {
                let fits = is_number
                    && digits.len() > 3
                    && digits.iter().all(|&digit| digit as usize <= digits.len());
                is_whole || (fits && (first == 0 || boards.is_numbered(phrase, first)))
            }
            Some(habit) if habit.label.is_empty() && first == 0 => {
                let lines = digits.iter().filter(|&&digit| boards.has_line(digit)).count();
                let is_nearly = lines + 1 >= boards.size
                    && digits.len() <= boards.size + 2
                    && phrase.fields(0).count() == 1;
                if is_number { 2 * digits.len() > boards.size } else { is_nearly }
            }
            Some(habit) => {
                let is_labelled = phrase.begins_as(&habit.label) == Some(first) && !digits.is_empty();
                is_labelled || (is_whole && digits.len() == boards.size)
            }
        };
        if !is_solution && Look::Numbers.damaged(phrase, boards).is_none_or(|_| boards.habit.is_none()) {
            return false;
        }
        match is_number && !digits.is_empty() {
            true => push_values(phrase.line, digits, boards),
            false => boards.push_scrap(phrase.line, format!("{} is not a digit for each row", excerpt(text))),
        }
        true
    }

    fn label_len(&self, phrase: &Phrase) -> usize {
        Lists::default().label_len(phrase)
    }
}

/// Boards that take no notice of line ends: a column on each line, a wrapped list, or a table with a
/// solution down each of its columns.
#[derive(Clone, Default)]
pub(super) struct Stream {
    size: usize,
    /// How many boards stand side by side.
    abreast: usize,
    /// The values of the boards that have begun, and their first line.
    values: Vec<u32>,
    line: u64,
    /// The first line that is the stream's, and whether each holds a single value.
    start: u64,
    is_narrow: bool,
}

impl Stream {
    /// A line's values, after any label that is only a number.
    fn values(phrase: &Phrase) -> Option<Vec<u32>> {
        let is_plain = |token: &Token| !matches!(token.kind, Kind::Word | Kind::Border(Border::Bar));
        (!phrase.bracketed && phrase.tokens.iter().all(is_plain)).then_some(())?;
        numbers(phrase, run(phrase)?, false).ok()
    }

    /// Nearly any numbers can be cut up like this. So the first boards must come out as solutions, unless
    /// each line has one value.
    pub(super) fn like(sample: &[Phrase], wanted_size: Option<usize>) -> Option<Self> {
        let lines: Vec<_> =
            sample.iter().filter_map(|phrase| Some((phrase.line, Self::values(phrase)?))).collect();
        let width = lines.last()?.1.len();
        // The first line may state the size.
        let starts = &[0, 1][..1 + usize::from(lines.len() > 1 && lines[0].1.len() == 1)];
        let streams =
            [1, width].into_iter().flat_map(|abreast| starts.iter().map(move |&start| (abreast, start)));
        let streams = streams.filter_map(|(abreast, start)| {
            let stated_size = (start == 1).then(|| lines[0].1[0] as usize);
            let lines = &lines[start..];
            let values: Vec<_> = lines.iter().flat_map(|(_, values)| values).copied().collect();
            let base = u32::from(!values.contains(&0));
            let size = wanted_size.unwrap_or((values.iter().max()? - base) as usize + 1);
            let is_narrow = values.len() == lines.len();
            let fits = if abreast == 1 {
                lines[0].1.len() < size && lines.iter().all(|line| line.1.len() < 2 * lines[0].1.len())
            } else {
                lines.iter().all(|line| line.1.len() == width)
            };
            let is_size = size > 3 && stated_size.is_none_or(|stated| stated == size);
            let first = values.get(..size.checked_mul(abreast)?).filter(|_| fits && is_size)?;
            let column =
                |at: usize| first[at..].iter().step_by(abreast).map(|value| value - base).collect::<Vec<_>>();
            let is_solved = (0..abreast).all(|at| verify(&column(at)).is_ok());
            let stream = Self { size, abreast, start: lines[0].0, is_narrow, ..Self::default() };
            (is_solved || is_narrow).then_some((!is_solved, stream))
        });
        streams.min_by_key(|(is_unsolved, _)| *is_unsolved).map(|(_, stream)| stream)
    }
}

impl Shape for Stream {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let full = self.size * self.abreast;
        let is_next = |values: &Vec<u32>| match self.abreast {
            1 => self.values.len() + values.len() <= full && (values.len() == 1 || !self.is_narrow),
            abreast => values.len() == abreast,
        };
        let Some(values) = Self::values(phrase).filter(is_next).filter(|_| phrase.line >= self.start) else {
            return false;
        };
        if self.values.is_empty() {
            self.line = phrase.line;
        }
        self.values.extend(values);
        if self.values.len() == full {
            for at in 0..self.abreast {
                boards
                    .push_list(self.line, self.values[at..].iter().step_by(self.abreast).copied().collect());
            }
            self.values.clear();
        }
        true
    }

    fn interrupt(&mut self, boards: &mut Boards) {
        if let len @ 1.. = std::mem::take(&mut self.values).len().div_ceil(self.abreast) {
            boards.push_scrap(self.line, format!("the solution has {len} of its {} columns", self.size));
        }
    }
}
