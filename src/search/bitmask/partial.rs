//! A board that is partly filled, and all its completions by the sieve.

use std::ops::ControlFlow;

use super::parts::Rows;
use super::sieve::{Path, Tracer};
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::Board;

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

    /// Visits the columns of its completions: all of them, or else at least `most`. It must have no more rows left than
    /// one pass takes.
    pub(crate) fn complete<B>(
        &self,
        tracer: &mut Tracer,
        most: usize,
        visit: &mut impl FnMut(&[u8]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if self.rows.is_stuck() {
            return ControlFlow::Continue(());
        }
        let rows: Vec<_> = members(self.rows.unfilled).collect();
        let traced = if rows.len() > FEW_ROWS { rows.len().min(Path::MOST_ROWS_FROM_ONE_START) } else { 0 };
        let (upper, lower) = rows.split_at(traced);
        let last_rows = LastRows::new(&self.rows, lower);
        let mut columns = self.columns;
        let columns = &mut columns[..self.rows.columns];
        if upper.is_empty() {
            return last_rows.fill(columns, visit);
        }
        tracer.beginnings(&self.rows, traced, most).into_iter().try_for_each(|path| {
            let mut last_rows = last_rows;
            for (rows_below, &row) in upper.iter().rev().enumerate() {
                columns[row] = path.column(rows_below) as u8;
                last_rows.avoid(Square::new(row, columns[row].into()));
            }
            last_rows.fill(columns, visit)
        })
    }
}

/// A few rows to fill by plain search. It is small, since each solution takes several copies.
#[derive(Clone, Copy)]
struct LastRows<'a> {
    board: &'a Rows,
    rows: &'a [usize],
    /// For each of those, from the last.
    open: [u64; FEW_ROWS],
}

impl<'a> LastRows<'a> {
    fn new(board: &'a Rows, rows: &'a [usize]) -> Self {
        let mut open = [0; FEW_ROWS];
        for (place, &row) in rows.iter().rev().enumerate() {
            open[place] = board.open[row];
        }
        Self { board, rows, open }
    }

    /// The queen must be above them all.
    #[inline(always)]
    fn avoid(&mut self, queen: Square) {
        for (open, row) in self.open.iter_mut().zip(self.rows.iter().rev()) {
            *open &= !self.board.rules.attacked(1 << queen.column, row - queen.row, self.board.columns);
        }
    }

    fn fill<B>(self, columns: &mut [u8], visit: &mut impl FnMut(&[u8]) -> ControlFlow<B>) -> ControlFlow<B> {
        let Some((&row, rows)) = self.rows.split_first() else { return visit(columns) };
        for column in members(self.open[rows.len()]) {
            columns[row] = column as u8;
            let mut rest = Self { rows, ..self };
            rest.avoid(Square::new(row, column));
            rest.fill(columns, visit)?;
        }
        ControlFlow::Continue(())
    }
}
