//! The solutions that a rotation leaves unchanged, which turn a total into a count of classes.
//!
//! Above N = 1 no solution is its own reflection, so by Burnside's lemma
//!
//! ```text
//! 8 * unique = total + half-turn solutions + 2 * quarter-turn solutions
//! ```
//!
//! A half-turn solution is fixed by its upper half, and every quarter-turn solution is one of them.

use rayon::prelude::*;

use crate::bits::{below, members};
use crate::error::Error;
use crate::monitor::Monitor;

/// The search on a board of at most 32.
#[derive(Clone, Copy)]
pub(crate) struct SymmetricSearch {
    pub n: usize,
}

/// The lines that some queens and their half-turn images hold.
#[derive(Clone, Copy)]
struct Taken {
    columns: u64,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + n - 1 - row`.
    falling: u64,
}

impl SymmetricSearch {
    /// What the solutions with queens in these columns, in the rows going up from the middle, add to the
    /// total in the formula above.
    pub(crate) fn subtotal(self, start: &[usize], monitor: &Monitor) -> Result<u128, Error> {
        let n = self.n;
        if n <= 1 {
            // The one solution is unchanged by all seven other symmetries.
            return Ok(7);
        }
        // A queen on a long diagonal would attack her image. On an odd board the middle one holds them.
        let mut taken =
            Taken { columns: (n as u64 % 2) << (n / 2), rising: 1 << (n - 1), falling: 1 << (n - 1) };
        let mut columns = [n / 2; 32];
        let first_searched = n / 2 - start.len();
        for (row, &column) in (first_searched..n / 2).rev().zip(start) {
            // The first queen stays on the left, and each solution counts for its mirror image too.
            let allowed = below(if row + 1 == n / 2 { n / 2 } else { n });
            if (self.free(taken, row) & allowed) >> column & 1 == 0 {
                return Ok(0);
            }
            taken = self.place(taken, row, column, &mut columns);
        }
        let found = self.search(taken, first_searched, &mut columns, monitor);
        monitor.check().map(|()| 2 * u128::from(found))
    }

    /// The sum of all subtotals.
    pub(crate) fn total(self, monitor: &Monitor) -> Result<u128, Error> {
        let n = self.n;
        if n < 4 {
            return Ok(if n <= 1 { 7 } else { 0 });
        }
        (0..n * n).into_par_iter().map(|start| self.subtotal(&[start % n, start / n], monitor)).sum()
    }

    fn free(self, taken: Taken, row: usize) -> u64 {
        below(self.n) & !(taken.columns | taken.rising >> row | taken.falling >> (self.n - 1 - row))
    }

    fn place(self, taken: Taken, row: usize, column: usize, columns: &mut [usize; 32]) -> Taken {
        let (far_row, far_column) = (self.n - 1 - row, self.n - 1 - column);
        (columns[row], columns[far_row]) = (column, far_column);
        Taken {
            columns: taken.columns | 1 << column | 1 << far_column,
            rising: taken.rising | 1 << (column + row) | 1 << (far_column + far_row),
            falling: taken.falling | 1 << (column + far_row) | 1 << (far_column + row),
        }
    }

    /// Fills the first `rows` rows. A call adds at most 3, so the counter cannot wrap.
    fn search(self, taken: Taken, rows: usize, columns: &mut [usize; 32], monitor: &Monitor) -> u64 {
        let Some(row) = rows.checked_sub(1) else {
            let quarter_turn = (0..self.n).all(|row| columns[columns[row]] == self.n - 1 - row);
            return if quarter_turn { 3 } else { 1 };
        };
        if row > 8 && monitor.is_cancelled() {
            return 0;
        }
        let mut found = 0;
        for column in members(self.free(taken, row)) {
            found += self.search(self.place(taken, row, column, columns), row, columns, monitor);
        }
        found
    }
}
