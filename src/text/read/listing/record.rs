//! One board of a listing: as it is written, and as it is handed on.

use crate::base::square::Square;
use crate::board::Fault;

/// One board of a listing. It has not been checked for queens that attack each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: u64,
    /// The column of each row's queen, from 0, or why it does not have exactly one in each row.
    pub columns: Result<Vec<u32>, Fault>,
}

/// A board as it is written.
pub(super) struct Record {
    pub line: u64,
    /// 0 if it does not show one.
    pub size: usize,
    pub columns: Result<Vec<u32>, Fault>,
    /// Whether the columns are the text's own numbers, which may count from 1.
    pub is_numbered: bool,
}

/// What a phrase consists of.
pub(super) enum Part {
    /// What stands before or after a record.
    Text(String),
    Record(Record),
}

pub(super) fn malformed(code: &'static str, cause: impl Into<String>) -> Fault {
    Fault::Malformed { code, cause: cause.into() }
}

impl Record {
    pub(super) fn list(line: u64, numbers: Vec<u32>) -> Self {
        Self { line, size: numbers.len(), columns: Ok(numbers), is_numbered: true }
    }

    pub(super) fn faulty(line: u64, fault: Fault) -> Self {
        Self { line, size: 0, columns: Err(fault), is_numbered: false }
    }

    /// From its queens, in any order, which must be within its rows.
    pub(super) fn of_squares(line: u64, size: usize, mut queens: Vec<Square>) -> Self {
        queens.sort_unstable();
        let shared = queens.windows(2).find(|two| two[0].row == two[1].row);
        let bare_row = (0..size).find(|&row| queens.get(row).is_none_or(|queen| queen.row != row));
        let columns = match (shared, bare_row) {
            _ if queens.is_empty() => Err(Fault::Empty),
            (Some(two), _) => Err(Fault::Clash(two[0], two[1])),
            (_, Some(row)) => Err(malformed("no-queen", format!("row {} has no queen", row + 1))),
            _ => Ok(queens.iter().map(|queen| queen.column as u32).collect()),
        };
        Self { line, size, columns, is_numbered: false }
    }

    /// From rows of cells, which say whether they hold a queen.
    pub(super) fn of_rows(line: u64, rows: &[Vec<bool>]) -> Self {
        let n = rows.len();
        if let Some((cells, row)) = rows.iter().zip(1..).find(|(cells, _)| cells.len() != n) {
            let is_short = cells.len() < n || rows.iter().all(|cells| cells.len() > n);
            let code = if is_short { "short" } else { "long" };
            let cause =
                format!("row {row} has {} squares, and the board has {n} rows: one is {code}", cells.len());
            return Self::faulty(line, malformed(code, cause));
        }
        let squares = (0..n * n).map(|at| Square::new(at / n, at % n));
        Self::of_squares(line, n, squares.filter(|square| rows[square.row][square.column]).collect())
    }
}

/// The first 0 or N tells whether columns count from 0 or from 1.
pub(super) fn base_of(numbers: &[u32]) -> Option<u32> {
    let telling = numbers.iter().find(|&&number| number == 0 || number as usize == numbers.len());
    telling.map(|&number| number.min(1))
}

/// Whether the numbers name each column once.
pub(super) fn is_permutation(numbers: &[u32]) -> bool {
    let (base, mut is_free) = (base_of(numbers).unwrap_or(0), vec![true; numbers.len()]);
    numbers
        .iter()
        .all(|number| is_free.get_mut(number.wrapping_sub(base) as usize).is_some_and(std::mem::take))
}

/// The number that a listing gives its first column.
pub(super) struct Base {
    pub value: Option<u32>,
    /// The lists with a column off the board that would have none in the other base.
    pub fit_other: u64,
}

impl Base {
    /// The text's own numbers as columns from 0.
    pub(super) fn subtract(&mut self, mut numbers: Vec<u32>, is_size_sure: bool) -> Result<Vec<u32>, Fault> {
        self.value = self.value.or_else(|| base_of(&numbers));
        let (base, n) = (self.value.unwrap_or(0), numbers.len());
        let is_off = |number: &u32, base| number.wrapping_sub(base) as usize >= n;
        let Some(row) = numbers.iter().position(|number| is_off(number, base)) else {
            numbers.iter_mut().for_each(|number| *number -= base);
            return Ok(numbers);
        };
        self.fit_other += u64::from(!numbers.iter().any(|number| is_off(number, 1 - base)));
        let cause = format!("column {} in row {} is off the board", numbers[row], row + 1);
        Err(if is_size_sure {
            malformed("off-board", cause)
        } else {
            malformed("short", cause + ", or the list is short")
        })
    }
}
