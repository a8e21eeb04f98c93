//! Fills the tables of one anchor and one core.

use super::grow::{Cells, Queens};
use super::lattice::{Lattice, Level, Parent};
use super::pairs::{Pairing, Target};
use crate::bits::{below, members};
use crate::simd::{Slots, vectorised};
use crate::split::worker::Stopped;

/// The last level is never stored whole, but used this many groups at a time, from the first cache.
const BATCH: usize = 128;
/// With no queen to add, this level copies the first cell.
const COPY: Level = Level { parents: &[Parent { cell: 0, column: 0 }], each: 1 };

/// The last column that a lane has diagonals for, on a board of `n` rows.
pub(super) fn last_column(n: usize) -> usize {
    64 - n
}

/// The positions of a square's diagonals among the rising ones of its colour, and the falling.
pub(super) fn diagonals(n: usize, row: usize, column: usize) -> [usize; 2] {
    [(row + column) / 2, (row + last_column(n) - column) / 2]
}

/// Where the queens go that all the targets share. The partner's columns are the odd ones.
pub(super) struct Stem<'a> {
    pub anchor_rows: u64,
    pub anchor_columns: u64,
    pub core: u64,
    pub lattice: &'a Lattice,
}

/// One thread's working memory for filling tables.
pub(super) struct Filler<S: Slots> {
    pub simd: S,
    n: usize,
    most_lanes: usize,
    /// By the anchor's number of queens, the subsets of its columns.
    subsets: Vec<Lattice>,
    root: Cells,
    anchor: Cells,
    levels: [Cells; 2],
    batch: Cells,
    pairing: Box<Pairing<S>>,
}

impl<S: Slots> Filler<S> {
    pub(super) fn new(simd: S, n: usize, most_lanes: usize) -> Self {
        let (subsets, anchor, levels, batch) = Default::default();
        Self {
            simd,
            n,
            most_lanes,
            subsets,
            root: Cells::root(simd),
            anchor,
            levels,
            batch,
            pairing: Pairing::new(simd),
        }
    }

    /// Adds to the targets' tables. `None` if it was stopped.
    pub(super) fn fill(&mut self, stem: &Stem, targets: &mut [Target<S>], stopped: Stopped) -> Option<()> {
        let (simd, lattice) = (self.simd, stem.lattice);
        let odd_columns = 0xaaaa_aaaa_aaaa_aaaa & below((last_column(self.n) + 1).min(64));
        let (queens, no_queens) = (self.queens(stem.core, odd_columns), [simd.prepare_queen(0); 32]);
        let mut levels = lattice.levels().zip(&queens);
        let (last, last_queens) = levels.next_back().unwrap_or((COPY, &no_queens));
        let levels: Vec<_> = levels.collect();

        let groups = self.list_anchor(stem.anchor_rows, stem.anchor_columns, &no_queens);
        for first in (0..groups).step_by(self.most_lanes / 8) {
            self.anchor.narrow_to(first..groups.min(first + self.most_lanes / 8));
            let (from, mut done) = (descend(simd, &self.anchor, &levels, &mut self.levels), 0);
            while done * last.each < last.parents.len() && !from.is_barren() {
                let (rest, batch) =
                    (Level { parents: &last.parents[done * last.each..], ..last }, &mut self.batch);
                vectorised!(simd, batch.grow(simd, from, rest, last_queens, BATCH));
                for target in &mut *targets {
                    vectorised!(
                        simd,
                        for (cell, &lanes) in batch.lens.iter().enumerate() {
                            self.pairing.count(
                                simd,
                                batch.cell(cell),
                                lanes as usize,
                                lattice.ending(done + cell),
                                target,
                            );
                        }
                    );
                }
                done += batch.lens.len();
            }
            (!stopped()).then_some(())?;
        }
        Some(())
    }

    /// The anchor's placements grow just as a core's do, on the subsets of its columns. Returns their groups.
    fn list_anchor(&mut self, rows: u64, columns: u64, no_queens: &Queens<S>) -> usize {
        let (simd, size, queens) = (self.simd, rows.count_ones() as usize, self.queens(rows, columns));
        while self.subsets.len() <= size {
            self.subsets.push(Lattice::new(vec![below(self.subsets.len()) as u32], 0));
        }
        let levels: Vec<_> = self.subsets[size].levels().zip(&queens).collect();
        let placements = descend(simd, &self.root, &levels, &mut self.levels);
        vectorised!(simd, self.anchor.grow(simd, placements, COPY, no_queens, usize::MAX));
        self.anchor.cell(0).len()
    }

    /// For each of `rows`, the queens on `columns`. Central rows come first, since they drop most lanes.
    fn queens(&self, rows: u64, columns: u64) -> Vec<Queens<S>> {
        let mut rows: Vec<_> = members(rows).collect();
        rows.sort_by_key(|row| (2 * row + 1).abs_diff(self.n));
        let in_row = |row| {
            let mut queens = [self.simd.prepare_queen(0); 32];
            for (queen, column) in queens.iter_mut().zip(members(columns)) {
                let [rising, falling] = diagonals(self.n, row, column);
                *queen = self.simd.prepare_queen(1 << rising | 1 << (32 + falling));
            }
            queens
        };
        rows.into_iter().map(in_row).collect()
    }
}

/// The last of `levels`, grown from `start` in two buffers that take turns.
fn descend<'a, S: Slots>(
    simd: S,
    start: &'a Cells,
    levels: &[(Level, &Queens<S>)],
    buffers: &'a mut [Cells; 2],
) -> &'a Cells {
    let [mut latest, mut next] = buffers.each_mut();
    for (index, &(level, queens)) in levels.iter().enumerate() {
        let from = if index == 0 { start } else { &*latest };
        vectorised!(simd, next.grow(simd, from, level, queens, usize::MAX));
        std::mem::swap(&mut latest, &mut next);
    }
    if levels.is_empty() { start } else { latest }
}
