//! The anchor's placements, grouped by column set.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice_mut};

use super::colour::Colour;
use crate::base::bits::members;
use crate::base::simd::{Group, Simd, vectorised};
use crate::split::geometry::{Placement, SubBoard};
use crate::split::numbering::lines::{LineSet, sets_of};

/// Dead groups past the last live one, so that the widest vector can always be read whole.
const SLACK: usize = 128;

/// What rounds a count of lanes up after a group. `select` relies on there being no other values.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Padding {
    /// The cell goes on.
    None = 0,
    /// The cell ends, so the next begins a group.
    ToGroup = 7,
}

/// Placements in groups of eight, each group within one cell, and cells in increasing order.
///
/// A lane holds the diagonals that its placement leaves *free*. So zero is a dead lane, which
/// matches nothing; everything past `len` is kept at zero.
#[derive(Default)]
pub(super) struct Lanes {
    groups: Vec<Group>,
    cells: Vec<u16>,
    len: usize,
}

impl Lanes {
    /// The number of groups.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The number of vectors, at one byte per group.
    pub(super) fn vectors<S: Simd>(&self) -> usize {
        self.len.div_ceil(S::BYTES)
    }

    /// The groups of one vector, dead ones included.
    #[inline(always)]
    pub(super) fn vector<S: Simd>(&self, index: usize) -> &[Group] {
        &self.groups[index * S::BYTES..][..S::BYTES]
    }

    /// The cell of each group from `first` on. Past the live groups it means nothing.
    #[inline(always)]
    pub(super) fn cells_from(&self, first: usize) -> &[u16] {
        &self.cells[first..]
    }

    /// The cell of each live group of one vector.
    #[inline(always)]
    pub(super) fn live_cells<S: Simd>(&self, index: usize) -> &[u16] {
        &self.cells[index * S::BYTES..self.len.min((index + 1) * S::BYTES)]
    }

    fn clear(&mut self) {
        self.groups[..self.len].fill(Group::zeroed());
        self.len = 0;
    }

    #[inline(always)]
    fn reserve(&mut self, groups: usize) {
        if self.groups.len() < groups + SLACK {
            self.groups.resize(groups + SLACK, Group::zeroed());
            self.cells.resize(groups + SLACK, 0);
        }
    }

    /// Adds a cell: the ways to extend `stems` by each of `additions`, which names a stem's columns
    /// by what it leaves out.
    #[inline(always)]
    fn push_cell<S: Simd>(&mut self, simd: S, cell: usize, stems: &Stems, additions: &[Placement]) {
        let mut at = 8 * self.len;
        for added in additions {
            let range = &stems.by_columns[usize::from(!added.columns)];
            self.reserve(at / 8 + range.len());
            let lanes: &mut [u64] = cast_slice_mut(&mut self.groups);
            for stem in &stems.lanes.groups[range.start as usize..range.end as usize] {
                // Dead lanes lack every bit, so only the empty anchor, which adds none, needs the 1.
                let keep = if added.signature == 0 { 1 } else { simd.lanes_with(stem, added.signature) };
                let mut extended = *stem;
                extended.0.iter_mut().for_each(|lane| *lane &= !added.signature);
                simd.compress_group(
                    &extended,
                    keep,
                    lanes[at..].first_chunk_mut().expect("room is reserved"),
                );
                at += keep.count_ones() as usize;
            }
        }
        self.reserve(at / 8);
        self.cells[self.len..at.div_ceil(8)].fill(cell as u16);
        self.len = at.div_ceil(8);
    }

    /// Replaces the contents with the lanes of `from` whose bit in `keep` is set.
    #[inline(always)]
    pub(super) fn select<S: Simd>(&mut self, simd: S, from: &Self, keep: &[u8], padding: &[Padding]) {
        self.clear();
        self.reserve(from.len);
        let lanes: &mut [u64] = cast_slice_mut(&mut self.groups);
        let mut at = 0;
        let groups = from.groups[..from.len].iter().zip(&from.cells);
        for ((group, &cell), (&keep, &padding)) in groups.zip(keep.iter().zip(padding)) {
            debug_assert!(at / 8 + 2 <= self.cells.len() && at + 8 <= lanes.len());
            // SAFETY: `at` is at most 8 times the groups read so far: a group adds at most 8, and
            // a `Padding` at most rounds up to a multiple of 8. `reserve` left room for more.
            let (to, cells) = unsafe {
                (&mut *lanes.as_mut_ptr().add(at).cast(), self.cells.get_unchecked_mut(at / 8..at / 8 + 2))
            };
            simd.compress_group(group, keep, to);
            cells.copy_from_slice(&[cell; 2]);
            let padding = padding as usize;
            at = (at + (keep.count_ones() as usize + padding)) & !padding;
        }
        self.len = at / 8;
    }
}

/// The placements on some rows, and the groups that each column set has among them.
#[derive(Default)]
struct Stems {
    lanes: Lanes,
    by_columns: Vec<Range<u32>>,
}

/// Lists an anchor's placements, by extending stems that all its cells share.
#[derive(Default)]
pub(super) struct LaneSource {
    /// The sub-board and anchor that the stems are for.
    prepared: Option<(SubBoard, LineSet)>,
    stems: Stems,
    spare: Stems,
    /// The anchor's rows that the stems leave out.
    rest: LineSet,
    additions: Vec<Placement>,
}

impl LaneSource {
    /// Bounds the stems at 16!/10! placements, whatever the anchor.
    const STEM_ROWS: usize = 6;

    pub(super) fn serves(&self, colour: &Colour) -> bool {
        self.prepared == Some((*colour.boards[0], colour.anchor))
    }

    pub(super) fn prepare<S: Simd>(&mut self, simd: S, colour: &Colour) {
        if self.serves(colour) {
            return;
        }
        let (board, anchor) = (colour.boards[0], colour.anchor);
        self.prepared = Some((*board, anchor));
        for stems in [&mut self.stems, &mut self.spare] {
            stems.by_columns.resize(1 << board.width(), 0..0);
            stems.lanes.clear();
            stems.lanes.reserve(1);
        }
        // The one placement of no queens.
        (self.stems.lanes.groups[0].0[0], self.stems.lanes.len) = (!0, 1);
        self.stems.by_columns[0] = 0..1;
        self.rest = anchor;
        for (placed, row) in members(anchor).take(Self::STEM_ROWS).enumerate() {
            if self.rest == 1 << row {
                break;
            }
            self.spare.lanes.clear();
            vectorised!(simd, {
                for columns in sets_of(placed + 1, board.width()) {
                    let start = self.spare.lanes.len as u32;
                    additions(board, 1 << row, columns, &mut self.additions);
                    self.spare.lanes.push_cell(simd, 0, &self.stems, &self.additions);
                    self.spare.by_columns[usize::from(columns)] = start..self.spare.lanes.len as u32;
                }
            });
            std::mem::swap(&mut self.stems, &mut self.spare);
            self.rest ^= 1 << row;
        }
    }

    /// Lists cells from the start of `cells` until there are `most` lanes. Returns the next cell.
    pub(super) fn list<S: Simd>(
        &mut self,
        simd: S,
        colour: &Colour,
        mut cells: Range<usize>,
        most: usize,
        lanes: &mut Lanes,
    ) -> usize {
        lanes.clear();
        vectorised!(simd, {
            while 8 * lanes.len < most
                && let Some(cell) = cells.next()
            {
                if colour.copies(cell) {
                    continue;
                }
                additions(colour.boards[0], self.rest, colour.axes[0].set(cell), &mut self.additions);
                lanes.push_cell(simd, cell, &self.stems, &self.additions);
            }
        });
        cells.start
    }
}

/// The placements on `rows` within `columns`. Each also holds all the columns outside them.
#[inline(always)]
fn additions(board: &SubBoard, rows: LineSet, columns: LineSet, out: &mut Vec<Placement>) {
    let start = Placement { columns: !columns, signature: 0 };
    out.clear();
    if rows.is_power_of_two() {
        let row = rows.trailing_zeros() as usize;
        for column in members(board.free(start, row)) {
            out.push(board.with_queen(start, row, column));
        }
    } else {
        board.extend(start, rows, &mut |added| out.push(added));
    }
}
