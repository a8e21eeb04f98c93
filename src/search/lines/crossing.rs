//! A board as a list of free squares, each the crossing of four lines.

use crate::base::square::Square;
use crate::board::{Remainder, Solution};

/// A free square as the numbers of its row, its column and its two diagonals. No two lines share a number.
pub(crate) type Crossing = [u16; 4];

/// The four kinds of line, in the order that a crossing has them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Row,
    Column,
    Rising,
    Falling,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Rising, Self::Falling];
    pub(crate) const DIAGONALS: [Self; 2] = [Self::Rising, Self::Falling];

    /// A square's line of this kind.
    #[inline(always)]
    pub(crate) fn of(self, square: Crossing) -> u16 {
        square[self as usize]
    }
}

/// The open squares, and how many lines they have. Their rows and columns are positions among the remainder's.
pub(crate) fn crossings(remainder: &Remainder) -> (Vec<Crossing>, usize) {
    let queens = remainder.rows.len();
    let mut numbers = vec![None; 4 * remainder.n];
    let mut squares = Vec::new();
    let mut lines = 2 * queens;
    for (row_number, &row) in remainder.rows.iter().enumerate() {
        for (column_number, &column) in
            remainder.columns.iter().enumerate().filter(|&(_, &column)| remainder.is_open(row, column))
        {
            let [rising, falling] = remainder.diagonals(row, column).map(|diagonal| {
                *numbers[diagonal].get_or_insert_with(|| {
                    lines += 1;
                    lines - 1
                })
            });
            let number = |line: usize| u16::try_from(line).expect("a board has under 60,000 lines");
            squares.push([row_number, queens + column_number, rising, falling].map(number));
        }
    }
    (squares, lines)
}

/// The square of a remainder that a crossing stands for.
pub(crate) fn square(remainder: &Remainder, [row, column, ..]: Crossing) -> Square {
    let column = usize::from(column) - remainder.rows.len();
    Square::new(remainder.rows[usize::from(row)], remainder.columns[column])
}

/// The given queens, and these.
pub(crate) fn solution<'a>(
    remainder: &Remainder,
    queens: impl IntoIterator<Item = &'a Crossing>,
) -> Solution {
    let mut columns = remainder.given.clone();
    for Square { row, column } in queens.into_iter().map(|&queen| square(remainder, queen)) {
        columns[row] = column as u32;
    }
    Solution(columns)
}
