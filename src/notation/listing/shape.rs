//! What the shapes of a solution have in common.

use std::collections::VecDeque;

use crate::board::Fault;
use crate::error::Error;
use crate::notation::phrase::Phrase;
use crate::square::Square;

/// One board of a listing. It has not been checked for queens that attack each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// The column of each row's queen, from 0, or why it does not have exactly one in each row.
    pub columns: Result<Vec<u32>, String>,
}

/// A way to write solutions.
pub(super) trait Shape {
    /// What to call it, in the plural.
    fn name(&self) -> &'static str;

    /// Whether a line of nothing but numbers is always a list of columns, so that it need not be examined.
    fn takes_bare_lists(&self) -> bool {
        false
    }

    /// Takes a phrase that is a solution or part of one, however damaged. False for any other.
    fn take(&mut self, phrase: &mut Phrase, boards: &mut Boards) -> Result<bool, Error>;

    /// Ends a solution that runs over several phrases, at a heading or the end of the input.
    fn interrupt(&mut self, _boards: &mut Boards) -> Result<(), Error> {
        Ok(())
    }
}

/// The boards that have been read.
#[derive(Default)]
pub(super) struct Boards {
    pub ready: VecDeque<Entry>,
    pub count: u64,
    /// Of the latest one or, before that, of the first that looks whole.
    pub size: usize,
    pub base: Option<u32>,
}

impl Boards {
    pub(super) fn push(&mut self, line: u64, columns: Result<Vec<u32>, String>) {
        self.size = columns.as_ref().map_or(self.size, Vec::len);
        self.count += 1;
        self.ready.push_back(Entry { line, columns });
    }

    /// The number of the first line. The first 0 or N that comes settles it for the whole listing.
    pub(super) fn settle_base(&mut self, numbers: &[u32], n: usize) -> u32 {
        let telling = || [(0, 0), (1, n as u32)].into_iter().find(|(_, number)| numbers.contains(number));
        self.base = self.base.or_else(|| Some(telling()?.0));
        self.base.unwrap_or(0)
    }

    /// Whether a number could name a line of a board like the latest.
    pub(super) fn has_line(&self, number: u32) -> bool {
        let n = self.size as u32;
        self.base.map_or(number <= n, |base| (base..n + base).contains(&number))
    }
}

/// Where a solution stands: after which words, and within how many brackets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Place {
    caption: String,
    pub depth: usize,
}

impl Place {
    pub(super) fn of(phrase: &Phrase) -> Self {
        Self { caption: phrase.caption.clone(), depth: phrase.depth }
    }

    /// Whether `phrase` is in brackets at this place, or `outside` brackets further out.
    pub(super) fn holds(&self, phrase: &Phrase, outside: usize) -> bool {
        phrase.bracketed && phrase.depth + outside == self.depth && phrase.caption == self.caption
    }

    /// Whether `phrase` is empty brackets where those of a solution, or of one of its parts, belong.
    pub(super) fn is_left_empty(&self, phrase: &Phrase) -> bool {
        phrase.is_blank() && (self.holds(phrase, 0) || self.holds(phrase, 1))
    }
}

pub(super) const EMPTY: &str = "the solution has no queens";

/// The columns, from the columns of the queens in each row.
pub(super) fn one_per_row(rows: &[Vec<u32>]) -> Result<Vec<u32>, String> {
    if let Some((row, queens)) = rows.iter().enumerate().find(|(_, queens)| queens.len() > 1) {
        let square = |i: usize| Square::new(row, queens[i] as usize);
        return Err(Fault::Clash(square(0), square(1)).to_string());
    }
    rows.iter()
        .zip(1..)
        .map(|(queens, row)| queens.first().copied().ok_or_else(|| format!("row {row} has no queen")))
        .collect()
}

/// Whether the numbers are those from 0 or from 1, each once.
pub(super) fn is_permutation(numbers: &[u32]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted
        .first()
        .is_some_and(|&base| base <= 1 && sorted.iter().copied().eq(base..base + sorted.len() as u32))
}
