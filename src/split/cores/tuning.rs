//! Choices that change speed and memory, and no result.

use crate::numbering::lines::lines;
use crate::numbering::v2::{MEMBERS, Plan, Slice};
use crate::simd::Entry;

#[derive(Clone, Copy, Debug)]
pub(in crate::split) struct Tuning {
    /// The most pages of 16 slots in an anchor's table.
    pub pages: usize,
    /// The most lanes of an anchor that grow at a time. A multiple of 64.
    pub lanes: usize,
    /// An entry of this or more is recounted. Entries saturate at `u16::MAX`.
    pub limit: u16,
}

/// The tunings to choose from, fastest first, each with a rough relative speed.
pub(in crate::split) fn ladder() -> impl Iterator<Item = (Tuning, f64)> {
    let tuning = |(pages, lanes, speed)| (Tuning { pages, lanes, limit: u16::MAX }, speed);
    [(2, 1 << 15, 1.0), (1, 1 << 12, 0.8)].into_iter().map(tuning)
}

impl Tuning {
    /// For one thread.
    pub(in crate::split) fn bytes(self, plan: &Plan) -> u64 {
        let n = plan.walk.n;
        // The first step of each colour has all its entries to itself. Sweeps share the others, except
        // where a lane has no diagonals to spare.
        let entries = |slice: &Slice| {
            slice.ties.end * (slice.column_steps.len() * plan.walk.pace() + 4) * if n < 30 { 7 } else { 9 }
                / 10
        };
        let most = plan.slices.iter().map(entries).max().unwrap_or(0);
        let tables = (2 * MEMBERS * self.pages + 1) * most * size_of::<Entry>();
        // Measured, and rounded up: the lattices, and two levels of lanes.
        let lanes = (self.lanes << 11).min(1 << (lines(n, 0) + 12));
        ((2 << 20) + tables + 600 * most + lanes) as u64
    }
}
