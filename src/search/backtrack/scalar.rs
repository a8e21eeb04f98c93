//! The bitmask backtracker on one board at a time, in lexicographic order.

use crate::base::bits::{below, members};
use crate::board::Rules;
use crate::search::bitmask::Attacks;
use crate::search::solve::Place;

/// Why a walk has stopped.
#[derive(PartialEq)]
pub(super) enum Pause {
    Found,
    Ended,
    Tired,
}

/// Yields the ways to fill the first few rows one at a time, in lexicographic order. It skips those that
/// leave no free square in the next row.
#[derive(Clone, Debug)]
pub(super) struct Walker {
    rules: Rules,
    /// The number of columns.
    n: usize,
    rows: Vec<u64>,
    /// For each row, the attacks on it and the free columns not yet tried.
    stack: Vec<(Attacks, u64)>,
    columns: Vec<u32>,
    /// The row to go on from. `None` once there are no more.
    row: Option<usize>,
}

impl Walker {
    pub(super) fn new(rules: Rules, n: usize, rows: &[u64], depth: usize) -> Self {
        let (stack, columns) = (vec![Default::default(); depth + 1], vec![0; depth]);
        let mut walker = Self { rules, n, rows: rows.to_vec(), stack, columns, row: None };
        walker.restart(Attacks::default());
        walker
    }

    pub(super) fn restart(&mut self, attacks: Attacks) {
        self.stack[0] = (attacks, attacks.free(self.rows.first().copied().unwrap_or(0)));
        self.row = Some(0);
    }

    /// Searches until it finds some columns, or has used up its steps, of which a dead end takes one.
    #[inline]
    pub(super) fn advance(&mut self, steps: &mut u32) -> Pause {
        // Each gets a loop of its own, which tests no rule.
        match self.rules {
            Rules::Classic => self.advance_under(Rules::Classic, steps),
            Rules::Superqueens => self.advance_under(Rules::Superqueens, steps),
            Rules::Toroidal => self.advance_under(Rules::Toroidal, steps),
        }
    }

    #[inline(always)]
    fn advance_under(&mut self, rules: Rules, steps: &mut u32) -> Pause {
        let Some(mut row) = self.row.take() else { return Pause::Ended };
        while let Some(chosen) = self.columns.get_mut(row) {
            let (attacks, untried) = &mut self.stack[row];
            let Some(column) = members(*untried).next() else {
                let Some(above) = row.checked_sub(1) else { return Pause::Ended };
                row = above;
                *steps -= 1;
                if *steps == 0 {
                    self.row = Some(row);
                    return Pause::Tired;
                }
                continue;
            };
            *untried &= *untried - 1;
            *chosen = column as u32;
            let attacks = attacks.after(column, rules, self.n);
            let free = self.rows.get(row + 1).map_or(!0, |&open| attacks.free(open));
            self.stack[row + 1] = (attacks, free);
            // Most rows are dead ends, and a branch on that would be hard to predict.
            row += usize::from(free != 0);
        }
        self.row = row.checked_sub(1);
        Pause::Found
    }

    /// The columns that it has just found, and their attacks on the row below them.
    #[inline]
    pub(super) fn found(&self) -> (&[u32], Attacks) {
        (&self.columns, self.stack[self.columns.len()].0)
    }

    /// Where it has come to. `None` at the end.
    pub(super) fn place(&self) -> Option<Place> {
        let row = self.row?;
        let next = members(self.stack[row].1).next().filter(|_| row < self.columns.len());
        let columns = self.columns[..row].iter().copied().chain(next.map(|column| column as u32)).collect();
        Some(Place { columns, is_before: next.is_some() || self.columns.is_empty() })
    }

    /// Goes to stand before these columns, which must be at peace.
    pub(super) fn seek(&mut self, columns: &[u32]) {
        self.restart(Attacks::default());
        for (row, &column) in columns.iter().enumerate() {
            let (attacks, is_last) = (self.stack[row].0, row + 1 == columns.len());
            self.stack[row].1 =
                attacks.free(self.rows[row]) & !below(column as usize + usize::from(!is_last));
            (self.stack[row + 1].0, self.columns[row], self.row) =
                (attacks.after(column as usize, self.rules, self.n), column, Some(row));
        }
    }
}
