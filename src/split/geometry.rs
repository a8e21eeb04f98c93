//! The four sub-boards, and the signatures that say which diagonals a placement holds.

use crate::base::bits::members;
use crate::split::numbering::lines::{LineSet, interleaved, lines};

/// Some rows of a whole board, by their distance from its middle. Queens in central rows clash most.
pub(super) fn central_first(n: usize, rows: u64) -> Vec<usize> {
    let mut rows: Vec<_> = members(rows).collect();
    rows.sort_by_key(|row| (2 * row + 1).abs_diff(n));
    rows
}

/// Some queens on one sub-board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Placement {
    pub columns: LineSet,
    /// Bits 0 to 31 are the rising diagonals of the sub-board's colour, and 32 to 63 the falling.
    pub signature: u64,
}

/// The squares with one row parity and one column parity. Rows and columns are its own, from 0.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SubBoard {
    n: usize,
    row_parity: usize,
    column_parity: usize,
    /// For each row, the columns where a queen may stand.
    open: [LineSet; 16],
}

impl SubBoard {
    /// `open_rows` has, for each row of the whole board, the columns where a queen may stand.
    pub(crate) fn new(open_rows: &[u64], row_parity: usize, column_parity: usize) -> Self {
        let mut open = [0; 16];
        for (set, &row) in open.iter_mut().zip(open_rows.iter().skip(row_parity).step_by(2)) {
            *set = members(row).filter(|c| c % 2 == column_parity).map(|c| 1 << (c / 2)).sum();
        }
        Self { n: open_rows.len(), row_parity, column_parity, open }
    }

    pub(crate) fn width(&self) -> usize {
        lines(self.n, self.column_parity)
    }

    /// The two signature bits of the row's column 0. Those of column `c` are `c` higher.
    #[inline(always)]
    pub(crate) fn diagonals(&self, row: usize) -> [usize; 2] {
        let (r, c) = (2 * row + self.row_parity, self.column_parity);
        [(r + c) / 2, 32 + (c + self.n - 1 - r) / 2]
    }

    #[inline(always)]
    pub(crate) fn with_queen(&self, placement: Placement, row: usize, column: usize) -> Placement {
        let [rising, falling] = self.diagonals(row);
        Placement {
            columns: placement.columns | 1 << column,
            signature: placement.signature | (1 << rising | 1 << falling) << column,
        }
    }

    /// The columns of `row` where a queen can join `placement`.
    #[inline(always)]
    pub(crate) fn free(&self, placement: Placement, row: usize) -> LineSet {
        let [rising, falling] = self.diagonals(row);
        let attacked = (placement.signature >> rising | placement.signature >> falling) as LineSet;
        self.open[row % 16] & !(placement.columns | attacked)
    }

    /// Whether each of `rows` has a square where a queen may stand.
    pub(crate) fn has_room(&self, rows: LineSet) -> bool {
        members(rows).all(|row| self.open[row] != 0)
    }

    /// The members of `rows`, from the middle of the board outwards.
    pub(crate) fn central_first(&self, rows: LineSet) -> Vec<usize> {
        let rows = central_first(self.n, interleaved([rows, 0]) << self.row_parity);
        rows.into_iter().map(|row| row / 2).collect()
    }

    /// Visits every way to add to `start` one queen in each of `rows`.
    pub(crate) fn extend(&self, start: Placement, rows: LineSet, visit: &mut impl FnMut(Placement)) {
        let Some(row) = members(rows).next() else { return visit(start) };
        for column in members(self.free(start, row)) {
            self.extend(self.with_queen(start, row, column), rows & (rows - 1), visit);
        }
    }
}

/// One sub-board with the exact rows and columns that its queens use.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub board: &'a SubBoard,
    pub rows: LineSet,
    pub columns: LineSet,
}

/// One table entry by plain enumeration: the placements on both sub-boards of a colour.
pub(crate) fn count_placements([first, second]: [Part; 2]) -> u64 {
    // One step per placement, so the counter cannot wrap in any run that ends.
    let mut count = 0;
    let start = Placement { columns: !first.columns, signature: 0 };
    first.board.extend(start, first.rows, &mut |placed| {
        let start = Placement { columns: !second.columns, ..placed };
        second.board.extend(start, second.rows, &mut |_| count += 1);
    });
    count
}
