//! What the shapes of a solution have in common.

use std::collections::{HashMap, VecDeque};

use crate::base::square::Square;
use crate::board::Fault;
use crate::text::read::phrase::Phrase;

pub(crate) const EMPTY: &str = "the solution has no queens";
pub(crate) const CUT_SHORT: &str = "the input ends inside a board";

/// The column of each row's queen, or why a board does not have exactly one queen in each row.
pub(crate) type Columns = Result<Vec<u32>, String>;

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
pub(crate) trait Shape {
    /// Takes a phrase that is a solution or part of one, however damaged. False for any other.
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool;

    /// Ends a solution that runs over several phrases, at other text or at the end of the input.
    fn interrupt(&mut self, _boards: &mut Boards) {}

    /// How many tokens stand before the solution, in a phrase that it has taken.
    fn label_len(&self, phrase: &Phrase) -> usize {
        phrase.label_len()
    }

    /// Whether a line of nothing but numbers is always one list of columns, and so need not be examined.
    fn takes_bare_lists(&self) -> bool {
        false
    }
}

/// For a text without solutions, which may still state a total.
pub(crate) struct NoShape;

impl Shape for NoShape {
    fn take(&mut self, _: &Phrase, _: &mut Boards) -> bool {
        false
    }
}

/// How the solutions of one listing stand in its text, as a whole one shows. Texts are outlines.
#[derive(Clone, Default)]
pub(crate) struct Habit {
    /// What comes before a solution in its own phrase.
    pub label: String,
    /// The phrase that announces a solution.
    pub heading: String,
    /// How many brackets are open around a solution, and what precedes them if they hold nothing else.
    pub depth: usize,
    pub caption: Option<String>,
}

impl Habit {
    /// Whether `phrase` is in the solutions' brackets, or in those `outside` steps further out.
    pub(crate) fn holds(&self, phrase: &Phrase, outside: usize) -> bool {
        phrase.bracketed
            && phrase.depth + outside == self.depth
            && self.caption.as_ref() == Some(&phrase.caption)
    }
}

/// The boards that have been read, and what they tell about the rest.
#[derive(Clone, Default)]
pub(crate) struct Boards {
    pub ready: VecDeque<Entry>,
    pub count: u64,
    /// How many were too broken to be any sign that the shape is the right one.
    pub scraps: u64,
    /// How many were off the board, and would not be in the other base.
    pub fit_other_base: u64,
    /// Of the latest whole board or, before that, of the one that showed the habit.
    pub size: usize,
    /// What the caller requires.
    pub wanted_size: Option<usize>,
    pub base: Option<u32>,
    /// `None` during the first pass of a trial.
    pub habit: Option<Habit>,
    /// Whether the line being read is the last, and has no line end.
    pub is_cut: bool,
}

impl Boards {
    pub(crate) fn push(&mut self, line: u64, columns: Columns) {
        // What is left of a solution that has been cut short may be a smaller solution.
        let columns = columns.and_then(|columns| match columns.len() {
            len if len < self.size && self.is_cut => Err(CUT_SHORT.into()),
            1 if self.is_cut && self.wanted_size != Some(1) => Err(CUT_SHORT.into()),
            _ => Ok(columns),
        });
        self.size = columns.as_ref().map_or(self.size, Vec::len);
        self.count += 1;
        self.ready.push_back(Entry { line, columns });
    }

    /// Of the boards that are ready. The earliest wins a tie.
    pub(crate) fn commonest_size(&self) -> Option<usize> {
        let sizes = || self.ready.iter().filter_map(|entry| entry.columns.as_ref().ok().map(Vec::len));
        let mut uses = HashMap::<usize, usize>::new();
        sizes().for_each(|size| *uses.entry(size).or_default() += 1);
        sizes().rev().max_by_key(|size| uses[size])
    }

    pub(crate) fn push_scrap(&mut self, line: u64, cause: impl Into<String>) {
        self.scraps += 1;
        self.push(line, Err(cause.into()));
    }

    /// Adds a list of columns as written.
    pub(crate) fn push_list(&mut self, line: u64, mut numbers: Vec<u32>) {
        let n = numbers.len();
        let base = self.settle_base(&numbers, n);
        let is_off = |number: &u32| number.wrapping_sub(base) as usize >= n;
        let Some(row) = numbers.iter().position(is_off) else {
            numbers.iter_mut().for_each(|number| *number -= base);
            return self.push(line, Ok(numbers));
        };
        let fits_other_base = numbers.iter().all(|number| (number.wrapping_sub(1 - base) as usize) < n);
        self.fit_other_base += u64::from(fits_other_base);
        self.scraps +=
            u64::from(n < 3 || 4 * numbers.iter().filter(|number| is_off(number)).count() > n.max(4));
        let (number, row, last) = (numbers[row], row + 1, n - 1 + base as usize);
        let cause =
            format!("column {number} in row {row} is off the board, whose columns are {base} to {last}");
        self.push(line, Err(cause));
    }

    /// The number of the first line. The first 0 or N that comes settles it for the whole listing.
    pub(crate) fn settle_base(&mut self, numbers: &[u32], n: usize) -> u32 {
        let telling = || [(0, 0), (1, n as u32)].into_iter().find(|(_, number)| numbers.contains(number));
        self.base = self.base.or_else(|| Some(telling()?.0));
        self.base.unwrap_or(0)
    }

    /// Whether a number could name a line of a board like the latest.
    pub(crate) fn has_line(&self, number: u32) -> bool {
        let n = self.size as u32;
        n < 4 || self.base.map_or(number <= n, |base| (base..n + base).contains(&number))
    }

    /// Whether one of the first `len` tokens is the number of the solution that is due.
    pub(crate) fn is_numbered(&self, phrase: &Phrase, len: usize) -> bool {
        let number = |&token| phrase.spelling(token).trim_matches(['#', '.', '-']).parse::<u64>().ok();
        phrase.tokens[..len].iter().filter_map(number).any(|number| number == self.count + 1)
    }
}

/// The columns, from the columns of the queens in each row.
pub(crate) fn one_per_row(rows: &[Vec<u32>]) -> Columns {
    if let Some((row, queens)) = rows.iter().enumerate().find(|(_, queens)| queens.len() > 1) {
        let square = |i: usize| Square::new(row, queens[i] as usize);
        return Err(Fault::Clash(square(0), square(1)).to_string());
    }
    let only = |(queens, row): (&Vec<u32>, usize)| queens.first().copied().ok_or(row);
    rows.iter().zip(1..).map(only).collect::<Result<_, _>>().map_err(|row| format!("row {row} has no queen"))
}

/// Whether the numbers are those from 0 or from 1, each once.
pub(crate) fn is_permutation(numbers: &[u32]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.first().is_some_and(|&base| base <= 1 && sorted.iter().zip(base..).all(|(&a, b)| a == b))
}
