//! Row-by-row search on a board too wide for masks. It walks only the rows that have no given queen.

use super::scalar::Pause;
use crate::board::Remainder;
use crate::search::solve::Place;

#[derive(Clone, Debug)]
pub(super) struct WideWalker {
    /// Its `given` and `closed` have the walk's own queens too.
    remainder: Remainder,
    /// By position among the remainder's columns.
    taken: Vec<bool>,
    /// Such positions for the rows so far, and the next to try for the row after them.
    chosen: Vec<usize>,
    next: usize,
}

impl WideWalker {
    pub(super) fn new(remainder: Remainder) -> Self {
        Self { taken: vec![false; remainder.columns.len()], remainder, chosen: Vec::new(), next: 0 }
    }

    /// `next` is 0 at a solution only until it has been reported.
    pub(super) fn advance(&mut self, steps: &mut u32) -> Pause {
        while *steps > 0 {
            let row = self.remainder.rows.get(self.chosen.len());
            if row.is_none() && self.next == 0 {
                self.next = 1;
                return Pause::Found;
            }
            let fits = |&at: &usize| {
                !self.taken[at]
                    && row.is_some_and(|&row| self.remainder.is_open(row, self.remainder.columns[at]))
            };
            match (self.next..self.taken.len()).find(fits) {
                Some(at) => self.push(at),
                None if self.chosen.is_empty() => return Pause::Ended,
                None => self.pop(),
            }
            *steps = steps.saturating_sub(1 + self.taken.len() as u32 / 8);
        }
        Pause::Tired
    }

    /// The columns of the whole board.
    pub(super) fn found(&self) -> &[u32] {
        &self.remainder.given
    }

    /// Where it has come to.
    pub(super) fn place(&self) -> Place {
        let tried = self.next.checked_sub(1).filter(|_| self.chosen.len() < self.taken.len());
        let columns = self.chosen.iter().chain(&tried).map(|&at| self.remainder.columns[at] as u32).collect();
        Place { columns, is_before: self.next == 0 }
    }

    /// Goes to stand before these columns, which must be at peace.
    pub(super) fn seek(&mut self, columns: &[u32]) {
        (0..self.chosen.len()).for_each(|_| self.pop());
        self.next = 0;
        for &column in columns {
            self.push(self.remainder.columns.partition_point(|&other| other < column as usize));
        }
    }

    fn push(&mut self, at: usize) {
        self.mark(at, true);
        self.chosen.push(at);
        self.next = 0;
    }

    fn pop(&mut self) {
        if let Some(at) = self.chosen.pop() {
            self.mark(at, false);
            self.next = at + 1;
        }
    }

    fn mark(&mut self, at: usize, has_queen: bool) {
        let (row, column) = (self.remainder.rows[self.chosen.len()], self.remainder.columns[at]);
        (self.taken[at], self.remainder.given[row]) = (has_queen, column as u32);
        self.remainder
            .diagonals(row, column)
            .into_iter()
            .for_each(|diagonal| self.remainder.closed[diagonal] = has_queen);
    }
}
