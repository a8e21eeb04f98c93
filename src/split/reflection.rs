//! Cells of a table that are copies of others, on an empty board of even size.
//!
//! Mirroring the board swaps the colours, and so does a shift by one column. A placement that
//! leaves column 0 empty can take both: column `c` becomes `N - c`, and each queen keeps her row and
//! her colour. So such an entry equals that of the reflected columns, and of the cells that lack
//! column 0 only half need work. The same goes for the last column, with `c` becoming `N - 2 - c`.

use super::geometry::LineSet;
use super::layer::Axis;
use crate::bits::reversed;

/// Entry (`cell`, `row`) equals entry (`originals[cell]`, `rows[row]`), unless `cell` is its own original.
pub(super) struct Reflection {
    /// None comes after its cell, and each is its own original.
    pub originals: Vec<u16>,
    pub rows: Vec<u16>,
}

impl Reflection {
    /// For cells of this column parity, on a board with `len` columns of each. The axes must hold
    /// whole classes, which no rotation or reversal leaves.
    pub(super) fn new([cells, rows]: [Axis; 2], parity: usize, len: usize) -> Self {
        let mirrored = |set: LineSet| reversed(set.into(), len) as LineSet;
        let original = |cell: usize| {
            let set = cells.set(cell);
            let image = match parity {
                0 if set & 1 == 0 => mirrored(set) << 1,
                1 if mirrored(set) & 1 == 0 => mirrored(set) >> 1,
                _ => set,
            };
            cell.min(cells.position(image)) as u16
        };
        Self {
            originals: (0..cells.len).map(original).collect(),
            rows: (0..rows.len).map(|row| rows.position(mirrored(rows.set(row))) as u16).collect(),
        }
    }
}
