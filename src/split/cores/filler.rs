//! Fills the tables of one anchor and one core.

use super::grow::Cells;
use super::lattice::{Lattice, Level};
use super::pairs::{Pairing, Target};
use super::tuning::Tuning;
use crate::base::bits::{below, members};
use crate::base::simd::{Slots, vectorised};
use crate::split::geometry::central_first;
use crate::split::worker::Stopped;

/// The last column that a lane has diagonals for, on a board of `n` rows.
pub(super) fn last_column(n: usize) -> usize {
    64 - n
}

/// The positions of a square's diagonals among the rising ones of its colour, and the falling.
pub(super) fn diagonals(n: usize, row: usize, column: usize) -> [usize; 2] {
    [(row + column) / 2, (row + last_column(n) - column) / 2]
}

/// The lines that all the members share. The partner's columns are the odd ones.
pub(super) struct Stem {
    pub anchor_rows: u64,
    pub anchor_columns: u64,
    pub core: u64,
}

/// One thread's working memory for filling tables.
pub(super) struct Filler<S: Slots> {
    pub simd: S,
    n: usize,
    tuning: Tuning,
    /// By the core's number of rows, how many lanes a cell lately had for each of the anchor's.
    densities: [f64; 16],
    /// By the anchor's number of queens, the subsets of its columns.
    subsets: Vec<Lattice>,
    /// By row, a queen on each of the partner's columns; and one who holds no diagonal.
    queens: Vec<S::Queens>,
    no_queen: S::Queens,
    root: Cells<S>,
    anchor: Cells<S>,
    levels: [Cells<S>; 2],
    batch: Cells<S>,
    pairing: Box<Pairing<S>>,
}

impl<S: Slots> Filler<S> {
    pub(super) fn new(simd: S, n: usize, tuning: Tuning) -> Self {
        let odd_columns = 0xaaaa_aaaa_aaaa_aaaa & below((last_column(n) + 1).min(64));
        Self {
            simd,
            n,
            tuning,
            densities: [0.25; 16],
            subsets: Vec::new(),
            queens: (0..n).map(|row| queens::<S>(n, row, odd_columns)).collect(),
            no_queen: [0].into_iter().collect(),
            root: Cells::root(),
            anchor: Cells::root(),
            levels: [Cells::root(), Cells::root()],
            batch: Cells::root(),
            pairing: Pairing::new(simd),
        }
    }

    /// Adds to the targets' entries. `None` if it was stopped.
    pub(super) fn fill(
        &mut self,
        stem: &Stem,
        lattice: &Lattice,
        targets: &mut [Target<S>],
        stopped: Stopped,
    ) -> Option<()> {
        let simd = self.simd;
        let batch_lanes = self.tuning.batch();
        let mut blocks = 0..self.list_anchor(stem.anchor_rows, stem.anchor_columns);
        let queens = central_first(self.n, stem.core).into_iter().map(|row| &self.queens[row]);
        let mut levels: Vec<_> = lattice.levels().zip(queens).collect();
        let density = &mut self.densities[levels.len()];
        let (last, last_queens) = levels.pop().unwrap_or((Level::COPY, &self.no_queen));
        let stored_cells = levels.iter().rev().take(2).map(|(level, _)| level.len()).sum();

        while !blocks.is_empty() {
            // What is left is shared out evenly, so that the last portion is not a scrap.
            let fitting = self.tuning.portion(stored_cells, *density, S::BLOCK) / S::BLOCK;
            let portion = blocks.len().div_ceil(blocks.len().div_ceil(fitting));
            self.anchor.narrow_to(blocks.start..blocks.start + portion);
            blocks.start += portion;

            let parents = grow_levels(simd, &self.anchor, &levels, &mut self.levels);
            let lanes = parents.lanes();
            let latest = lanes as f64 / (parents.iter().len() * portion * S::BLOCK) as f64;
            *density = (*density + latest) / 2.0;
            let mut done = if lanes == 0 { last.len() } else { 0 };
            while done < last.len() {
                grow_last_level(simd, &mut self.batch, parents, (last.skip(done), last_queens), batch_lanes);
                self.pairing.count(simd, &self.batch, lattice, done, targets);
                done += self.batch.iter().len();
            }
            (!stopped()).then_some(())?;
        }
        Some(())
    }

    /// The anchor's placements grow just as a core's do, on the subsets of its columns. Returns their blocks.
    fn list_anchor(&mut self, rows: u64, columns: u64) -> usize {
        let simd = self.simd;
        let size = rows.count_ones() as usize;
        let queens: Vec<_> =
            central_first(self.n, rows).into_iter().map(|row| queens::<S>(self.n, row, columns)).collect();
        while self.subsets.len() <= size {
            self.subsets.push(Lattice::new(vec![below(self.subsets.len()) as u32], 0));
        }
        let levels: Vec<_> = self.subsets[size].levels().zip(&queens).collect();
        let placements = grow_levels(simd, &self.root, &levels, &mut self.levels);
        vectorised!(simd, self.anchor.grow(simd, placements, Level::COPY, &self.no_queen, usize::MAX));
        self.anchor.iter().map(|(blocks, _)| blocks.len()).sum()
    }
}

/// A queen on each of these columns of a row.
fn queens<S: Slots>(n: usize, row: usize, columns: u64) -> S::Queens {
    let diagonals = members(columns).map(|column| diagonals(n, row, column));
    diagonals.map(|[rising, falling]| 1 << rising | 1 << (32 + falling)).collect()
}

/// Up to about `lanes` of it.
fn grow_last_level<S: Slots>(
    simd: S,
    batch: &mut Cells<S>,
    parents: &Cells<S>,
    (level, queens): (Level, &S::Queens),
    lanes: usize,
) {
    vectorised!(simd, batch.grow(simd, parents, level, queens, lanes));
}

/// The last of `levels`, grown from `start` in two buffers that take turns.
fn grow_levels<'a, S: Slots>(
    simd: S,
    start: &'a Cells<S>,
    levels: &[(Level, &S::Queens)],
    buffers: &'a mut [Cells<S>; 2],
) -> &'a Cells<S> {
    let [mut latest, mut next] = buffers.each_mut();
    for (index, &(level, queens)) in levels.iter().enumerate() {
        let from = if index == 0 { start } else { &*latest };
        vectorised!(simd, next.grow(simd, from, level, queens, usize::MAX));
        std::mem::swap(&mut latest, &mut next);
    }
    if levels.is_empty() { start } else { latest }
}
