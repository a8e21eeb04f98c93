//! Choices that change speed and memory, and no result.

use crate::base::simd::Entries;
use crate::split::numbering::sides::Parity;
use crate::split::numbering::v2::{MEMBERS, Plan, Slice};

#[derive(Clone, Copy, Debug)]
pub(in crate::split) struct Tuning {
    /// The most pages in a table.
    pub pages: usize,
    /// The most lanes in a portion. A multiple of 64.
    pub lanes: usize,
    /// The bytes of cache that the thread can count on.
    pub cache: u64,
    /// An entry of this or more is recounted. Entries saturate at `u16::MAX`.
    pub limit: u16,
}

/// The tunings to choose from, fastest first, each with a rough relative speed.
pub(in crate::split) fn ladder(cache: u64) -> impl Iterator<Item = (Tuning, f64)> {
    let tuning = move |(pages, lanes, speed)| (Tuning { pages, lanes, cache, limit: u16::MAX }, speed);
    [(2, 1 << 15, 1.0), (1, 1 << 12, 0.8)].into_iter().map(tuning)
}

impl Tuning {
    /// How many of an anchor's lanes to grow at a time.
    ///
    /// The last two levels that are stored, of `cells` cells together, should stay in cache from when they are
    /// written until they are read. A cell gets `density` lanes for each of the anchor's, and comes in blocks of
    /// `block` lanes.
    pub(super) fn portion(self, cells: usize, density: f64, block: usize) -> usize {
        // The lattice and the tiers pass through the cache too.
        let room = 0.75 * self.cache as f64;
        // Emptier cells cost more in padding and in branches than the misses that they save.
        let least_in_cell = f64::max(40.0, 1.5 * block as f64);
        let in_cell = (room / (cells * size_of::<u64>()) as f64).max(least_in_cell);
        ((in_cell / density) as usize).clamp(block, self.lanes)
    }

    /// The last level is never stored whole, but used this many lanes at a time.
    pub(super) fn batch(self) -> usize {
        let room = self.cache as usize / 8;
        (room / size_of::<u64>()).clamp(1024, 4096)
    }

    /// For one thread.
    pub(in crate::split) fn bytes(self, plan: &Plan) -> u64 {
        let n = plan.walk.n;
        // The first column step of each colour has all its tiers to itself. Sweeps share the others, except
        // where a lane has no diagonals to spare.
        let tenths_unshared = if n < 30 { 7 } else { 9 };
        let tiers = |slice: &Slice| {
            slice.ties.end * (slice.column_steps.len() * plan.walk.pace() + 4) * tenths_unshared / 10
        };
        let most = plan.slices.iter().map(tiers).max().unwrap_or(0);
        let tables = (2 * MEMBERS * self.pages + 1) * most * size_of::<Entries>();
        // Measured, and rounded up: the lattices, and two levels of lanes.
        let lattices = 600 * most;
        let levels = (self.lanes << 11).min(1 << (Parity::Even.lines(n) + 12));
        [2 << 20, tables, lattices, levels].into_iter().map(|bytes| bytes as u64).sum()
    }
}
