//! Growing: a cell's lanes are those of its parents that spare the new queen, with her added.

use std::ops::Range;

use super::lattice::Level;
use crate::simd::{Group, Slots};

/// For each column of one row, a queen there.
pub(super) type Queens<S> = [<S as Slots>::Queen; 32];

/// The lanes of one level, cell by cell.
#[derive(Default)]
pub(super) struct Cells {
    groups: Vec<Group>,
    /// Where the first cell's groups begin, and then where each one's end.
    ends: Vec<u32>,
    /// For each cell, its lanes without the dead ones at its end.
    pub lens: Vec<u32>,
}

impl Cells {
    /// One cell, with the one placement of no queens.
    pub(super) fn root<S: Slots>(simd: S) -> Self {
        let groups = simd.empty_placement();
        Self { ends: vec![0, groups.len() as u32], lens: vec![1], groups }
    }

    /// Leaves one cell, with these groups, which must be whole blocks.
    pub(super) fn narrow_to(&mut self, groups: Range<usize>) {
        self.ends = vec![groups.start as u32, groups.end as u32];
    }

    #[inline(always)]
    pub(super) fn cell(&self, cell: usize) -> &[Group] {
        let (end, start) = (self.ends[cell + 1], self.ends[cell]);
        &self.groups[start as usize..end as usize]
    }

    /// Whether no cell has a lane.
    pub(super) fn is_barren(&self) -> bool {
        self.ends.last() == self.ends.first()
    }

    /// Becomes the cells of `level`, whose parents are in `from`. It stops early once it has `enough` groups.
    #[inline(always)]
    pub(super) fn grow<S: Slots>(
        &mut self,
        simd: S,
        from: &Self,
        level: Level,
        queens: &Queens<S>,
        enough: usize,
    ) {
        self.lens.clear();
        self.ends.clear();
        self.ends.push(0);
        let mut end = 0;
        for parents in level.parents.chunks_exact(level.each) {
            let parents = parents
                .iter()
                .map(|parent| (from.cell(parent.cell.into()), &queens[usize::from(parent.column) % 32]));
            let len = loop {
                match simd.sift(parents.clone(), &mut self.groups[end..]) {
                    Some(len) => break len,
                    None => self.enlarge(),
                }
            };
            end += len.next_multiple_of(S::BLOCK) / 8;
            self.lens.push(len as u32);
            self.ends.push(end as u32);
            if end >= enough {
                break;
            }
        }
    }

    #[cold]
    fn enlarge(&mut self) {
        let len = 64 + self.groups.len() * 5 / 4;
        assert!(len < 1 << 29, "a count of lanes fits 32 bits");
        self.groups.resize(len, Group([0; 8]));
    }
}
