//! What is left of a board once its given queens have taken their lines. Its memory follows the input.

use std::collections::BTreeSet;

use crate::base::square::Square;

#[derive(Clone, Debug)]
pub(crate) struct Remainder {
    pub n: usize,
    /// Those with no given queen, in order.
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
    /// For each row, the column of its given queen, or 0.
    pub given: Vec<u32>,
    /// By [`Self::diagonals`], whether it is excluded or has a given queen.
    pub closed: Vec<bool>,
    pub(super) blocked: BTreeSet<Square>,
    pub(super) has_blocked: Vec<bool>,
}

impl Remainder {
    /// The numbers of a square's rising and falling diagonal, both below `4 * n`.
    #[inline(always)]
    pub(crate) fn diagonals(&self, row: usize, column: usize) -> [usize; 2] {
        [row + column, 3 * self.n - 1 + row - column]
    }

    /// Whether a queen may stand where one of the rows and one of the columns cross.
    #[inline(always)]
    pub(crate) fn is_open(&self, row: usize, column: usize) -> bool {
        let [rising, falling] = self.diagonals(row, column);
        let is_blocked = self.has_blocked[row] && self.blocked.contains(&Square::new(row, column));
        !(self.closed[rising] | self.closed[falling] | is_blocked)
    }

    /// Row by row.
    pub(crate) fn open_squares(&self) -> impl Iterator<Item = Square> {
        let squares = self
            .rows
            .iter()
            .flat_map(|&row| self.columns.iter().map(move |&column| Square::new(row, column)));
        squares.filter(|square| self.is_open(square.row, square.column))
    }
}
