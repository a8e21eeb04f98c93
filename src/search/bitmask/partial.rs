//! A board that is partly filled, and all its completions by the sieve.

use std::ops::ControlFlow;

use super::parts::Rows;
use super::sieve::{Path, Tracer};
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::{Board, Solution};

/// With no more rows left than this, the sieve's set-up would take longer than a plain search.
const FEW_ROWS: usize = 6;

#[derive(Clone)]
pub(crate) struct Partial {
    rows: Rows,
    /// For each row that is filled.
    columns: [u8; Self::LARGEST],
}

impl Partial {
    pub(crate) const LARGEST: usize = Path::MOST_COLUMNS;
    /// With up to so many rows left, one pass of the sieve finds the completions.
    pub(crate) const ROWS_IN_ONE_PASS: usize = Path::MOST_ROWS_FROM_ONE_START + FEW_ROWS;

    /// With a queen in each row that has only one open square.
    pub(crate) fn new(board: &Board) -> Self {
        let (n, open_rows) = (board.size(), board.open_rows());
        let mut partial = Self {
            rows: Rows::new(board.rules(), n, below(n), |row| open_rows[row]),
            columns: [0; Self::LARGEST],
        };
        for row in 0..n {
            let open = partial.rows.open[row];
            if open.count_ones() == 1 {
                partial.place(Square::new(row, open.trailing_zeros() as usize));
            }
        }
        partial
    }

    pub(crate) fn rows_left(&self) -> usize {
        self.rows.unfilled.count_ones() as usize
    }

    /// The square must be free.
    fn place(&mut self, queen: Square) {
        assert!(self.rows.place(&[queen]));
        self.columns[queen.row] = queen.column as u8;
    }

    /// With a queen on each free square of the first row that is left. There must be such a row.
    pub(crate) fn children(&self) -> impl Iterator<Item = Self> {
        let row = self.rows.first();
        let child = move |column| {
            let mut child = self.clone();
            child.place(Square::new(row, column));
            child
        };
        members(self.rows.open[row]).map(child).filter(|child| !child.rows.is_stuck())
    }

    /// It must have no row left.
    pub(crate) fn solution(&self) -> Solution {
        Solution(self.columns[..self.rows.columns].iter().map(|&column| column.into()).collect())
    }

    /// Visits its completions: all of them, or else at least `most`.
    pub(crate) fn complete<B>(
        &self,
        tracer: &mut Tracer,
        most: usize,
        visit: &mut impl FnMut(&Self) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match self.rows_left() {
            0 => return visit(self),
            1..=FEW_ROWS => return self.children().try_for_each(|child| child.complete(tracer, most, visit)),
            _ if self.rows.is_stuck() => return ControlFlow::Continue(()),
            _ => {}
        }
        let traced = self.rows_left().min(Path::MOST_ROWS_FROM_ONE_START);
        for path in tracer.beginnings(&self.rows, traced, most) {
            let mut begun = self.clone();
            for rows_below in (0..traced).rev() {
                begun.place(Square::new(begun.rows.first(), path.column(rows_below) as usize));
            }
            begun.complete(tracer, most, visit)?;
        }
        ControlFlow::Continue(())
    }
}
