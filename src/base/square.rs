//! One square of a board.

use std::fmt;

/// A square, by row from the top and column from the left, both from 0.
///
/// It displays as the command line writes it, counting from 1.
///
/// ```
/// assert_eq!(nq_fast::Square::new(0, 3).to_string(), "r1c4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// From the top, from 0.
    pub row: usize,
    /// From the left, from 0.
    pub column: usize,
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Whether queens on the two squares, which must differ, attack each other.
    pub(crate) fn attacks(self, other: Self) -> bool {
        let (rows, columns) = (self.row.abs_diff(other.row), self.column.abs_diff(other.column));
        rows == 0 || columns == 0 || rows == columns
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}

/// A column in chess notation: `a` to `z`, and then `aa`.
pub(crate) fn file_name(column: usize) -> String {
    let earlier = (column / 26).checked_sub(1).map(file_name).unwrap_or_default();
    earlier + str::from_utf8(&[b'a' + (column % 26) as u8]).unwrap_or_default()
}
