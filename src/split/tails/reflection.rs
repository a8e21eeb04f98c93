//! Cells of a table that are copies of others, on an empty board of even size.
//!
//! Mirroring the board swaps the colours, and so does a shift by one column. A placement that
//! leaves column 0 empty can take both: column `c` becomes `N - c`, and each queen keeps her row and
//! her colour. So such an entry equals that of the reflected columns, and of the cells that lack
//! column 0 only half need work. The same goes for the last column, with `c` becoming `N - 2 - c`.

use super::table::Table;
use crate::base::simd::{NOTHING, Simd};
use crate::split::numbering::arithmetic::reversed;
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::v1::Axis;

/// Entry (`cell`, `tier`) equals entry (`originals[cell]`, `tiers[tier]`), unless `cell` is its own original.
pub(super) struct Reflection {
    /// None comes after its cell, and each is its own original.
    pub originals: Vec<u16>,
    pub tiers: Vec<u16>,
}

impl Reflection {
    /// For cells of this column parity, on a board with `len` columns of each. The axes must hold
    /// whole classes, which no rotation or reversal leaves.
    pub(super) fn new([cells, tiers]: [Axis; 2], parity: usize, len: usize) -> Self {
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
            tiers: (0..tiers.len).map(|tier| tiers.position(mirrored(tiers.set(tier))) as u16).collect(),
        }
    }
}

/// Fills the cells that were left blank, one shuffle for each pair of windows.
#[inline(always)]
pub(super) fn copy_cells<S: Simd>(simd: S, reflection: &Reflection, tables: &mut [&mut Table<S>]) {
    for (window, originals) in reflection.originals.chunks(S::BYTES).enumerate() {
        let first = originals.iter().min().map_or(0, |&cell| usize::from(cell) / S::BYTES);
        for source in first..=window {
            let mut picks = [NOTHING; 64];
            for (i, original) in originals.iter().map(|&cell| usize::from(cell)).enumerate() {
                if original / S::BYTES == source && original != window * S::BYTES + i {
                    picks[i] = (original % S::BYTES) as u8;
                }
            }
            let picks = simd.prepare_shuffle(simd.load(&picks));
            for table in tables.iter_mut() {
                table.copy(simd, [source, window], &picks, &reflection.tiers);
            }
        }
    }
}
