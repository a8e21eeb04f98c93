//! The bitmask backtracker: what the queens above attack in the current row, as three `u64`s.

use crate::bits::members;
use crate::monitor::Monitor;

/// The columns of one row that the queens above it attack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks {
    pub columns: u64,
    /// Along diagonals that run towards higher columns. Bits that leave the mask never come back.
    pub left: u64,
    pub right: u64,
}

impl Attacks {
    #[inline(always)]
    pub(super) fn free(self, open: u64) -> u64 {
        open & !(self.columns | self.left | self.right)
    }

    /// The attacks on the next row, with a queen in this one.
    #[inline(always)]
    pub(super) fn after(self, column: usize) -> Self {
        let queen = 1 << column;
        Self {
            columns: self.columns | queen,
            left: (self.left | queen) << 1,
            right: (self.right | queen) >> 1,
        }
    }
}

/// The ways to fill `rows`, or too few if `monitor` is cancelled. It takes a call for each
/// solution, so the counter cannot wrap in any run that ends.
pub(super) fn count(rows: &[u64], attacks: Attacks, monitor: &Monitor) -> u64 {
    let Some((&open, below)) = rows.split_first() else { return 1 };
    if below.len() > 8 && monitor.is_cancelled() {
        return 0;
    }
    members(attacks.free(open)).map(|column| count(below, attacks.after(column), monitor)).sum()
}

/// Yields the ways to fill some rows one at a time, in lexicographic order.
#[derive(Clone, Debug)]
pub(crate) struct Walker {
    rows: Vec<u64>,
    /// For each row, the attacks on it and the free columns not yet tried.
    stack: Vec<(Attacks, u64)>,
    columns: Vec<u32>,
    /// The row to go on from. `None` once there are no more.
    row: Option<usize>,
}

impl Walker {
    pub(crate) fn new(rows: &[u64]) -> Self {
        let (stack, columns) = (vec![Default::default(); rows.len() + 1], vec![0; rows.len()]);
        let mut walker = Self { rows: rows.to_vec(), stack, columns, row: None };
        walker.restart(Attacks::default());
        walker
    }

    pub(super) fn restart(&mut self, attacks: Attacks) {
        self.stack[0] = (attacks, attacks.free(self.rows.first().copied().unwrap_or(0)));
        self.row = Some(0);
    }

    /// The next columns, and their attacks on the row below them.
    pub(crate) fn advance(&mut self) -> Option<(&[u32], Attacks)> {
        let mut row = self.row.take()?;
        while let Some(chosen) = self.columns.get_mut(row) {
            let (attacks, untried) = &mut self.stack[row];
            let Some(column) = members(*untried).next() else {
                row = row.checked_sub(1)?;
                continue;
            };
            *untried &= *untried - 1;
            *chosen = column as u32;
            let attacks = attacks.after(column);
            row += 1;
            self.stack[row] = (attacks, attacks.free(self.rows.get(row).copied().unwrap_or(0)));
        }
        self.row = row.checked_sub(1);
        Some((&self.columns, self.stack[row].0))
    }
}
