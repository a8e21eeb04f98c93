//! Some rows, each with its open squares, and each to get one queen.

use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::{LARGEST_NARROW, Rules, Turn};

#[derive(Clone)]
pub(in crate::search::bitmask) struct Rows {
    pub rules: Rules,
    pub columns: usize,
    /// The rows, as a set.
    pub unfilled: u64,
    /// For each of them, the squares that no queen attacks and nothing blocks.
    pub open: [u64; LARGEST_NARROW],
    /// If there is one, each queen comes with her images under it. The board must be square.
    pub turn: Option<Turn>,
}

impl Rows {
    pub fn new(rules: Rules, columns: usize, unfilled: u64, open_in: impl Fn(usize) -> u64) -> Self {
        let mut open = [0; LARGEST_NARROW];
        for row in members(unfilled) {
            open[row] = open_in(row);
        }
        Self { rules, columns, unfilled, open, turn: None }
    }

    /// With every square open.
    pub(super) fn empty(rules: Rules, columns: usize, unfilled: u64) -> Self {
        Self::new(rules, columns, unfilled, |_| below(columns))
    }

    pub fn is_symmetric(&self) -> bool {
        self.turn.is_some()
    }

    /// Whether some row has no open square.
    pub fn is_stuck(&self) -> bool {
        members(self.unfilled).any(|row| self.open[row] == 0)
    }

    pub fn first(&self) -> usize {
        self.unfilled.trailing_zeros() as usize
    }

    /// Puts queens on these squares, of which some may be the same. False if one is not open by then.
    pub fn place(&mut self, queens: &[Square]) -> bool {
        for (index, queen) in queens.iter().enumerate() {
            if queens[..index].contains(queen) {
                continue;
            }
            if self.unfilled >> queen.row & self.open[queen.row] >> queen.column & 1 == 0 {
                return false;
            }
            self.unfilled ^= 1 << queen.row;
            for row in members(self.unfilled) {
                self.open[row] &=
                    !self.rules.attacked(1 << queen.column, row.abs_diff(queen.row), self.columns);
            }
        }
        true
    }

    /// Gives the first row a queen in this column, with any images. False if they attack each other or another.
    pub(super) fn fill_first(&mut self, column: usize) -> bool {
        let queen = Square::new(self.first(), column);
        let last = self.columns - 1;
        let turned = |square: Square| Square::new(square.column, last - square.row);
        match self.turn {
            None => self.place(&[queen]),
            Some(Turn::Half) => self.place(&[queen, turned(turned(queen))]),
            Some(Turn::Quarter) => {
                self.place(&[queen, turned(queen), turned(turned(queen)), turned(turned(turned(queen)))])
            }
        }
    }

    /// The columns that the first row may take.
    pub(super) fn moves(&self) -> u64 {
        let open = self.open[self.first()];
        if self.turn.is_none() {
            return open;
        }
        members(open).filter(|&column| self.clone().fill_first(column)).map(|column| 1 << column).sum()
    }
}
