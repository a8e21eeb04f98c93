//! The solutions that a rotation leaves unchanged, which turn a total into a count of classes.
//!
//! Above N = 1 no solution is its own reflection, so by Burnside's lemma
//!
//! ```text
//! 8 * unique = total + half-turn solutions + 2 * quarter-turn solutions
//! ```
//!
//! A half-turn solution is fixed by its upper half, and every quarter-turn solution is one of them.

use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::search::tree::{Countable, Tree, count_nodes, only_leaves};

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

/// The rows nearest the middle, filled.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    taken: Taken,
    columns: [usize; 32],
}

/// Its leaves are half of the half-turn solutions: those whose first queen is on the left.
impl Tree for SymmetricSearch {
    type Node = Start;

    fn root(&self) -> Start {
        let n = self.n;
        // A queen on a long diagonal would attack her image. On an odd board the middle one holds them.
        let long_diagonal = 1 << n.saturating_sub(1);
        let taken =
            Taken { columns: (n as u64 % 2) << (n / 2), rising: long_diagonal, falling: long_diagonal };
        Start { taken, columns: [n / 2; 32] }
    }

    fn height(&self) -> usize {
        self.n / 2
    }

    fn children(&self, start: &Start, depth: usize) -> Vec<Start> {
        let row = self.height() - 1 - depth;
        let allowed = below(if depth == 0 { self.n / 2 } else { self.n });
        let child = |column| {
            let mut columns = start.columns;
            Start { taken: self.place(start.taken, row, column, &mut columns), columns }
        };
        members(self.free(start.taken, row) & allowed).map(child).collect()
    }
}

impl Countable for SymmetricSearch {
    fn descendants(&self, starts: &[Start], depth: usize, monitor: &Monitor) -> Vec<u64> {
        let mut found = [0; 2];
        for &Start { taken, mut columns } in starts {
            self.search(taken, self.height() - depth, &mut columns, &mut found, monitor);
        }
        only_leaves(self.height() - depth, || found[0])
    }
}

impl SymmetricSearch {
    /// What the solutions with queens in these columns, in the rows going up from the middle, add to the
    /// total in the formula above.
    pub(crate) fn subtotal(self, start: &[usize], monitor: &Monitor) -> Result<u128, Error> {
        // The one solution of the smallest boards is unchanged by all seven other symmetries.
        if self.n <= 1 { Ok(7) } else { self.turns(start, monitor).map(|[half, quarter]| half + 2 * quarter) }
    }

    /// Of those solutions, how many a half turn leaves unchanged, and how many a quarter turn.
    fn turns(self, start: &[usize], monitor: &Monitor) -> Result<[u128; 2], Error> {
        let mut reached = self.root();
        for (depth, &column) in start.iter().enumerate() {
            let is_next = |child: &Start| child.columns[self.height() - 1 - depth] == column;
            let Some(child) = self.children(&reached, depth).into_iter().find(is_next) else {
                return Ok([0; 2]);
            };
            reached = child;
        }
        let mut found = [0; 2];
        self.search(reached.taken, self.height() - start.len(), &mut reached.columns, &mut found, monitor);
        monitor.check().map(|()| found.map(|found| 2 * u128::from(found)))
    }

    /// All the solutions that a half turn leaves unchanged.
    pub(crate) fn half_turns(self, monitor: &Monitor) -> Result<u128, Error> {
        if self.n <= 1 { Ok(1) } else { Ok(2 * count_nodes(&self, monitor)?[self.height()]) }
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

    /// Fills the first `rows` rows. A call adds at most 1, so the counters cannot wrap.
    fn search(
        self,
        taken: Taken,
        rows: usize,
        columns: &mut [usize; 32],
        found: &mut [u64; 2],
        monitor: &Monitor,
    ) {
        let Some(row) = rows.checked_sub(1) else {
            let quarter_turn = (0..self.n).all(|row| columns[columns[row]] == self.n - 1 - row);
            return *found = [found[0] + 1, found[1] + u64::from(quarter_turn)];
        };
        if row <= 8 || !monitor.is_cancelled() {
            for column in members(self.free(taken, row)) {
                self.search(self.place(taken, row, column, columns), row, columns, found, monitor);
            }
        }
    }
}
