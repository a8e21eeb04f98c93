//! From a byte per group to a byte per cell.

use std::ops::Range;

use bytemuck::bytes_of;

use super::lanes::Lanes;
use super::pairs::WIDEST;
use super::table::Table;
use crate::base::simd::{NOTHING, Simd, vectorised};

/// Enough doublings for a cell that fills the widest vector.
const MOST_SLIDES: usize = 6;

/// The shuffles that sum one vector's groups by cell.
///
/// Adding slide `s` to a vector adds to each byte the one `2^s` places on, if that is of the same
/// cell. After all the slides, a cell's first byte has its sum. Each pick then moves those bytes to
/// their places in one *window* of the table: a vector's worth of neighbouring cells.
struct Fold<S: Simd> {
    slides: [S::Shuffle; MOST_SLIDES],
    /// How many of the slides move anything.
    depth: usize,
    first_window: usize,
    /// Where its picks are, one for each window from the first.
    picks: Range<usize>,
}

/// The folds of all the vectors of some lanes.
pub(super) struct Folds<S: Simd> {
    folds: Vec<Fold<S>>,
    picks: Vec<S::Shuffle>,
    sources: Vec<u8>,
    spills: Vec<Spill<S>>,
}

/// Sums that were not added to the table, because an entry's low byte had no room for them.
struct Spill<S: Simd> {
    /// By cell of the window. One of 255 may stand for more.
    sums: S::Vector,
    run: usize,
    window: usize,
}

impl<S: Simd> Spill<S> {
    #[inline(always)]
    fn add(&self, simd: S, matches: Matches<S>, table: &mut Table<S>) {
        let mut amounts = [0; 64];
        if simd.any_full(self.sums) {
            // Exact, since the matches of a group fit a byte, and those of 64 groups fit 14 bits.
            let by_group = bytes_of(&matches.by_group[self.run][matches.vector_of_pass]);
            for (&cell, &count) in matches.cells.iter().zip(by_group) {
                if usize::from(cell) / S::BYTES == self.window {
                    amounts[usize::from(cell) % S::BYTES] += u16::from(count);
                }
            }
        } else {
            amounts.iter_mut().zip(bytes_of(&self.sums)).for_each(|(amount, &sum)| *amount = sum.into());
        }
        table.carry(simd, self.window, matches.tiers[self.run].into(), &amounts);
    }
}

impl<S: Simd> Folds<S> {
    pub(super) fn new() -> Self {
        Self { folds: Vec::new(), picks: Vec::new(), sources: Vec::new(), spills: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn prepare(&mut self, simd: S, lanes: &Lanes) {
        self.folds.clear();
        self.picks.clear();
        for first in (0..lanes.len()).step_by(S::BYTES) {
            let live = S::BYTES.min(lanes.len() - first);
            let cells = lanes.cells_from(first);

            let mut slides = [simd.prepare_shuffle(simd.load(&[NOTHING; 64])); MOST_SLIDES];
            let mut depth = 0;
            while 1 << depth < live {
                let distance = 1 << depth;
                let (here, there) = (&cells[..S::BYTES], &cells[distance..][..S::BYTES]);
                let (mut sources, mut all) = ([NOTHING; 64], NOTHING);
                for i in 0..S::BYTES {
                    let source = i as u8 + distance as u8;
                    sources[i] = if (here[i] == there[i]) & (source < live as u8) { source } else { NOTHING };
                    all &= sources[i];
                }
                if all == NOTHING {
                    break;
                }
                slides[depth] = simd.prepare_shuffle(simd.load(&sources));
                depth += 1;
            }

            let [first_window, last_window] = [0, live - 1].map(|i| usize::from(cells[i]) / S::BYTES);
            self.sources.clear();
            self.sources.resize((last_window + 1 - first_window) * S::BYTES, NOTHING);
            for (group, &cell) in cells[..live].iter().enumerate().rev() {
                self.sources[usize::from(cell) - first_window * S::BYTES] = group as u8;
            }
            let first_pick = self.picks.len();
            for window in self.sources.chunks_exact(S::BYTES) {
                self.picks.push(simd.prepare_shuffle(simd.load(window)));
            }
            self.folds.push(Fold { slides, depth, first_window, picks: first_pick..self.picks.len() });
        }
    }

    /// Where in `table` the last window that `vector` adds to begins.
    pub(super) fn last_window(&self, vector: usize, table: &Table<S>) -> *const S::Vector {
        table.window_address(self.folds[vector].first_window + self.folds[vector].picks.len() - 1)
    }

    /// Adds the matches of one vector to `table`.
    #[inline(always)]
    pub(super) fn add(&mut self, simd: S, vector: usize, matches: Matches<S>, table: &mut Table<S>) {
        let fold = &self.folds[vector];
        let picks = &self.picks[fold.picks.clone()];
        let (wide, windows) = (table.is_wide(), table.windows_mut(fold.first_window, picks.len()));
        let addition = Addition { simd, fold, picks, matches, windows, wide, spills: &mut self.spills };
        // A copy of the loop for each common shape keeps the shuffles in registers.
        match fold.depth {
            0 => addition.run::<0>(),
            1 => addition.run::<1>(),
            2 => addition.run::<2>(),
            3 => addition.run::<3>(),
            4 => addition.run::<4>(),
            _ => addition.run::<MOST_SLIDES>(),
        }
        if !self.spills.is_empty() {
            vectorised!(simd, {
                for spill in self.spills.drain(..) {
                    spill.add(simd, matches, table);
                }
            });
        }
    }
}

/// What a pass found for one of its vectors.
#[derive(Clone, Copy)]
pub(super) struct Matches<'a, S: Simd> {
    /// By run, then by vector of the pass.
    pub by_group: &'a [[S::Vector; WIDEST]],
    pub vector_of_pass: usize,
    /// By live group.
    pub cells: &'a [u16],
    /// By run.
    pub tiers: &'a [u16],
    /// A window whose same tiers will be added to next.
    pub upcoming: *const S::Vector,
}

struct Addition<'a, S: Simd> {
    simd: S,
    fold: &'a Fold<S>,
    picks: &'a [S::Shuffle],
    matches: Matches<'a, S>,
    /// One for each pick, end to end.
    windows: &'a mut [S::Vector],
    wide: bool,
    spills: &'a mut Vec<Spill<S>>,
}

impl<S: Simd> Addition<'_, S> {
    #[inline(always)]
    fn run<const SLIDES: usize>(mut self) {
        match *self.picks {
            [only] => vectorised!(self.simd, self.with::<SLIDES>(&[only])),
            [first, second] => vectorised!(self.simd, self.with::<SLIDES>(&[first, second])),
            ref picks => vectorised!(self.simd, self.with::<SLIDES>(picks)),
        }
    }

    #[inline(always)]
    fn with<const SLIDES: usize>(&mut self, picks: &[S::Shuffle]) {
        let (simd, matches, windows) = (self.simd, self.matches, &mut *self.windows);
        let slides: [S::Shuffle; SLIDES] = std::array::from_fn(|i| self.fold.slides[i]);
        let (tiers, wide) = (windows.len() / picks.len(), self.wide);
        for (run, (by_group, &tier)) in matches.by_group.iter().zip(matches.tiers).enumerate() {
            let (mut sums, tier) = (by_group[matches.vector_of_pass % WIDEST], usize::from(tier));
            for slide in &slides {
                sums = simd.saturating_add(sums, simd.shuffle(sums, slide));
            }
            simd.prefetch(matches.upcoming.wrapping_add(tier));
            assert!(tier < tiers);
            for (window, pick) in picks.iter().enumerate() {
                // SAFETY: `window < picks.len()` and `tier < tiers`, and `windows` is their product long.
                let entries = unsafe { windows.get_unchecked_mut(window * tiers + tier) };
                let sums = simd.shuffle(sums, pick);
                let added = simd.saturating_add(*entries, sums);
                if wide && simd.any_full(added) {
                    self.spills.push(Spill { sums, run, window: self.fold.first_window + window });
                } else {
                    *entries = added;
                }
            }
        }
    }
}
