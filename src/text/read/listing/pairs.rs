//! A solution as (row, column) pairs: `queen(1,2)`, `[(0, 1), ...]`, `{0: 1, ...}`, `b4 d3`, or a pair a line.

use std::collections::BTreeSet;

use super::look::Look;
use super::shape::{Boards, Columns, EMPTY, Shape, one_per_row};
use crate::text::read::excerpt;
use crate::text::read::pair::{Pair, pairs, squares};
use crate::text::read::phrase::Phrase;
use crate::text::read::token::Kind;

/// What the phrases of one solution share, if each holds one pair: their name and their words.
fn signature(phrase: &Phrase) -> String {
    let is_square = phrase.fields(0).count() == 1 && squares(phrase).is_some();
    let words = phrase.fields(0).filter(|token| token.kind == Kind::Word && !is_square);
    let mut words: Vec<_> =
        words.map(|token| phrase.spelling(token).to_lowercase().replace(char::is_numeric, "")).collect();
    words.sort();
    format!("{}({})", phrase.functor, words.join(" "))
}

/// All of a solution's pairs in one phrase.
pub(super) struct PairLists;

impl Shape for PairLists {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let is_only_square =
            |pairs: &[Pair]| boards.wanted_size == Some(1) && columns(pairs, &mut Boards::default()).is_ok();
        let damage = || format!("{} does not read as rows and columns", excerpt(phrase.text.trim()));
        let is_in_place = boards.habit.as_ref().is_some_and(|habit| habit.holds(phrase, 0));
        match pairs(phrase).filter(|pairs| pairs.len() > 1 || is_only_square(pairs)) {
            Some(pairs) if !phrase.names_columns() || pairs.len() == boards.size => {
                push_pairs(phrase.line, &pairs, boards)
            }
            None if is_in_place && phrase.is_blank() => boards.push_scrap(phrase.line, EMPTY),
            None if Look::Pairs.damaged(phrase, boards).is_some() => boards.push_scrap(phrase.line, damage()),
            _ => return false,
        }
        true
    }
}

/// One pair in each phrase.
#[derive(Default)]
pub(super) struct Pairs {
    signature: String,
    /// The solution that has begun: its pairs, its rows, and its first and latest line.
    pairs: Vec<Result<Pair, String>>,
    rows: BTreeSet<u32>,
    line: u64,
    last_line: u64,
    shares_lines: bool,
}

impl Pairs {
    /// For the kind of pair that is the most common in the sample.
    pub(super) fn like(sample: &[Phrase]) -> Option<Self> {
        let singles = sample.iter().filter(|phrase| pairs(phrase).is_some_and(|pairs| pairs.len() == 1));
        let mut signatures: Vec<_> = singles.map(signature).collect();
        signatures.sort();
        let commonest = signatures.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len())?;
        Some(Self { signature: commonest[0].clone(), ..Self::default() })
    }

    fn is_in_prose(&self) -> bool {
        !self.signature.ends_with("()")
    }
}

impl Shape for Pairs {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let holds = |outside| boards.habit.as_ref().is_some_and(|habit| habit.holds(phrase, outside));
        if phrase.is_blank() && holds(1) {
            self.interrupt(boards);
            boards.push_scrap(phrase.line, EMPTY);
            return true;
        }
        let is_alike = signature(phrase) == self.signature;
        // A number on its own is a size or a total only between whole solutions.
        let is_inside = (1..boards.size).contains(&self.pairs.len());
        let next_row = self.rows.last().map(|&row| u64::from(row) + 1).filter(|&row| row != boards.count + 1);
        let first = phrase.tokens.first().and_then(|token| token.number()).map(u64::from);
        let has_next_row = first.is_some() && first == next_row && phrase.fields(0).count() == 2;
        let has_value = phrase.fields(0).any(|token| token.kind != Kind::Word);
        let is_named = phrase.bracketed
            && !phrase.functor.is_empty()
            && self.signature.starts_with(&format!("{}(", phrase.functor));
        let pair = match pairs(phrase) {
            Some(mut pairs) if is_alike && pairs.len() == 1 => Ok(pairs.remove(0)),
            _ if is_named
                || (holds(0) && phrase.functor.is_empty() && has_value)
                || ((is_inside || has_next_row)
                    && has_value
                    && !phrase.leads_on
                    && phrase.fields(0).count() <= 3) =>
            {
                Err(format!("{} does not read as a row and a column", excerpt(phrase.text.trim())))
            }
            _ => return false,
        };
        let row = pair.as_ref().ok().map(Pair::row);
        // Brackets around a solution say where it ends. Without them a line does, or a row that comes again.
        let outer_depth = phrase.depth - usize::from(phrase.bracketed);
        let has_ended = match outer_depth {
            0 => {
                phrase.line > self.last_line
                    && ((self.shares_lines && !is_inside) || row.is_some_and(|row| self.rows.contains(&row)))
            }
            _ => phrase.lowest_depth < outer_depth,
        };
        if has_ended {
            self.interrupt(boards);
        }
        if self.pairs.is_empty() {
            self.line = phrase.line;
        }
        self.shares_lines = self.last_line == phrase.line || (self.shares_lines && !self.pairs.is_empty());
        self.last_line = phrase.line;
        self.rows.extend(row);
        self.pairs.push(pair);
        true
    }

    fn interrupt(&mut self, boards: &mut Boards) {
        self.rows.clear();
        match std::mem::take(&mut self.pairs).into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(pairs) if pairs.is_empty() => {}
            // Any sentence may have two numbers in it.
            Ok(pairs)
                if pairs.len() < 4
                    && (self.is_in_prose() || pairs.len() == 1)
                    && boards.wanted_size != Some(pairs.len()) =>
            {
                boards.push_scrap(self.line, "the solution has too few queens")
            }
            Ok(pairs) => push_pairs(self.line, &pairs, boards),
            Err(cause) => boards.push_scrap(self.line, cause),
        }
    }

    fn label_len(&self, _: &Phrase) -> usize {
        0
    }
}

fn push_pairs(line: u64, pairs: &[Pair], boards: &mut Boards) {
    let columns = columns(pairs, boards);
    let strays = pairs.iter().filter(|pair| pair.row() as usize > pairs.len() + 1).count();
    boards.scraps += u64::from(columns.is_err() && (pairs.len() < 3 || strays > 1));
    boards.push(line, columns);
}

fn columns(pairs: &[Pair], boards: &mut Boards) -> Columns {
    let n = pairs.len();
    let numbers = pairs.iter().flat_map(|pair| match pair {
        Pair::Numbers(both) => &both[..],
        Pair::Named(both) => &both[1..],
        Pair::Square(_) => &[],
    });
    let base = boards.settle_base(&numbers.copied().collect::<Vec<_>>(), n);
    let first_name = u32::from(!pairs.iter().any(|pair| matches!(pair, Pair::Named([0, _]))));
    let mut rows = vec![Vec::new(); n];
    for pair in pairs {
        let ([row, column], first_row) = match *pair {
            Pair::Numbers(both) => (both, base),
            Pair::Named(both) => (both, first_name),
            Pair::Square(ref name) => {
                let square = name.on(n).map_err(|error| error.to_string())?;
                rows[square.row].push(square.column as u32);
                continue;
            }
        };
        match [row.wrapping_sub(first_row), column.wrapping_sub(base)].map(|line| line as usize) {
            [row, column] if row < n && column < n => rows[row].push(column as u32),
            _ => {
                return Err(format!(
                    "({row}, {column}) is off the {n} by {n} board, whose lines count from {base}"
                ));
            }
        }
    }
    one_per_row(&rows)
}
