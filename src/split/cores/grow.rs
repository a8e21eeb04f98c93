//! Growing: a cell's lanes are those of its parents that spare the new queen, with her added.
//!
//! It waits on its loads and on branches that small cells make hard to predict. Going without the branches takes
//! unaligned stores, which cost more, and prefetching gains nothing.

use std::ops::Range;

use bytemuck::Zeroable;

use super::lattice::Level;
use crate::base::simd::Slots;

/// The lanes of one level, cell by cell.
pub(super) struct Cells<S: Slots> {
    blocks: Vec<S::Block>,
    /// The inner loop relies on each being within `blocks`, which never shrinks and has under 2³² lanes.
    cells: Vec<Cell>,
    /// How many of them are this level's. The others are left from earlier ones.
    len: usize,
}

/// A range of lanes, from the start of a block. It leaves out the dead ones that fill up its last.
#[derive(Clone, Copy, Default)]
struct Cell {
    first: u32,
    lanes: u32,
}

impl Cell {
    /// # Safety
    /// It must be within `blocks`.
    #[inline(always)]
    unsafe fn within<S: Slots>(self, blocks: &[S::Block]) -> &[S::Block] {
        let len = blocks_for::<S>(self.lanes as usize);
        // SAFETY: the caller's promise. A lane takes a word.
        unsafe { std::slice::from_raw_parts(blocks.as_ptr().byte_add(8 * self.first as usize), len) }
    }
}

#[inline(always)]
#[expect(
    clippy::manual_div_ceil,
    reason = "`div_ceil` takes twice the instructions, to be right near `usize::MAX`"
)]
fn blocks_for<S: Slots>(lanes: usize) -> usize {
    (lanes + S::BLOCK - 1) / S::BLOCK
}

impl<S: Slots> Cells<S> {
    /// One cell, with the one placement of no queens.
    pub(super) fn root() -> Self {
        Self { blocks: vec![S::EMPTY_PLACEMENT], cells: vec![Cell { first: 0, lanes: 1 }], len: 1 }
    }

    /// Leaves one cell, with these blocks.
    pub(super) fn narrow_to(&mut self, blocks: Range<usize>) {
        let first = (blocks.start * S::BLOCK) as u32;
        // Indexing checks that they are there.
        let lanes = (self.blocks[blocks].len() * S::BLOCK) as u32;
        self.cells[0] = Cell { first, lanes };
        self.len = 1;
    }

    /// Each cell's blocks, and its number of lanes.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&[S::Block], usize)> {
        // SAFETY: a cell is within its blocks.
        self.cells[..self.len]
            .iter()
            .map(|cell| (unsafe { cell.within::<S>(&self.blocks) }, cell.lanes as usize))
    }

    /// In all the cells.
    pub(super) fn lanes(&self) -> usize {
        self.cells[..self.len].iter().map(|cell| cell.lanes as usize).sum()
    }

    /// Becomes the cells of `level`, whose parents are in `from`. It stops early once it has `enough` lanes.
    #[inline(always)]
    pub(super) fn grow(&mut self, simd: S, from: &Self, level: Level, queens: &S::Queens, enough: usize) {
        if self.cells.len() < level.len() {
            self.cells.resize(level.len(), Cell::default());
        }
        while self.grow_in_place(simd, from, level, queens, enough).is_none() {
            self.enlarge();
        }
    }

    /// `None` if the blocks run out.
    #[inline(always)]
    fn grow_in_place(
        &mut self,
        simd: S,
        from: &Self,
        level: Level,
        queens: &S::Queens,
        enough: usize,
    ) -> Option<()> {
        let sources = from.blocks.as_slice();
        let cells = &from.cells[..from.len];
        let blocks = self.blocks.as_mut_slice();
        let mut grown = self.cells.iter_mut();
        let mut end = 0;
        let room = grown.len();
        for parents in level.parents_within(cells.len()) {
            // SAFETY: `parents_within` has checked the cell, and a cell is within its blocks.
            let parents = parents.iter().map(|parent| unsafe {
                (cells.get_unchecked(parent.cell()).within::<S>(sources), parent.column())
            });
            // Being `Sifted`, the lanes lie within the blocks from `end`, as a cell must.
            let lanes = simd.sift(parents, queens, &mut blocks[end / S::BLOCK..])?.lanes();
            *grown.next().expect("`grow` made room") = Cell { first: end as u32, lanes: lanes as u32 };
            end = blocks_for::<S>(end + lanes) * S::BLOCK;
            if end >= enough {
                break;
            }
        }
        self.len = room - grown.len();
        Some(())
    }

    #[cold]
    fn enlarge(&mut self) {
        let len = 8 + self.blocks.len() * 5 / 4;
        assert!(u32::try_from(len * S::BLOCK).is_ok(), "a count of lanes fits 32 bits");
        self.blocks.resize(len, S::Block::zeroed());
    }
}
