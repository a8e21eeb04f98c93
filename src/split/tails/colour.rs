//! What there is to fill.

use super::reflection::Reflection;
use super::table::Table;
use crate::base::simd::Simd;
use crate::split::geometry::{Part, SubBoard, count_placements};
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::v1::Axis;

/// What the tables of one colour have in common. Index 0 is the anchor's, and 1 the partner's.
pub(super) struct Colour<'a> {
    pub boards: [&'a SubBoard; 2],
    pub anchor: LineSet,
    pub axes: [Axis<'a>; 2],
    /// Whether it has so many queens that matches are rare.
    pub crowded: bool,
    pub reflection: Option<&'a Reflection>,
}

impl Colour<'_> {
    /// Whether the cell is copied from another, and so needs no lanes.
    #[inline(always)]
    pub(super) fn copies(&self, cell: usize) -> bool {
        self.reflection.is_some_and(|reflection| usize::from(reflection.originals[cell]) != cell)
    }

    /// One entry of the table for `partner`, by plain enumeration.
    pub(super) fn entry(&self, partner: LineSet, cell: usize, tier: usize) -> u64 {
        #[cfg(test)]
        RECOUNTS.set(RECOUNTS.get() + 1);
        count_placements([
            Part { board: self.boards[0], rows: self.anchor, columns: self.axes[0].set(cell) },
            Part { board: self.boards[1], rows: partner, columns: self.axes[1].set(tier) },
        ])
    }
}

/// A table to fill.
pub(super) struct Target<'a, S: Simd> {
    pub partner: LineSet,
    pub table: &'a mut Table<S>,
}

#[cfg(test)]
thread_local! {
    pub(super) static RECOUNTS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}
