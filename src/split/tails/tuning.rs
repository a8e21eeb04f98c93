//! Choices that change speed and memory, and no result.

use crate::split::numbering::lines::lines;
use crate::split::numbering::v1::{Layer, Plan};

const MIB: u64 = 1 << 20;

/// Measured: on smaller boards so few entries pass a byte that a recount beats watching for carries.
const FIRST_WIDE: usize = 23;

#[derive(Clone, Copy, Debug)]
pub(in crate::split) struct Tuning {
    /// How many partners have their tables in memory at once.
    pub partners: usize,
    /// The most cells in a tile, so that the part of the tables in use stays in cache.
    pub cells: usize,
    /// A tile also ends with the cell that brings it to this many lanes.
    pub lanes: usize,
    /// Whether entries have two bytes, and so seldom need a recount.
    pub wide: bool,
}

/// The tunings to choose from, fastest first, each with a rough relative speed.
pub(in crate::split) fn ladder(n: usize, cache: u64) -> impl Iterator<Item = (Tuning, f64)> {
    let rungs = [(20, 1 << 20, 1.0), (10, 1 << 18, 0.6), (4, 1 << 17, 0.4), (1, 1 << 15, 0.2)];
    // A lane takes 8 bytes, and the filter's copies three times as much. Smaller tiles would be mostly set-up.
    let fitting = (cache / 32).clamp(1 << 15, 1 << 20) as usize;
    let tuning = move |partners, lanes: usize| Tuning {
        partners,
        cells: 1024,
        lanes: lanes.min(fitting),
        wide: n >= FIRST_WIDE,
    };
    rungs.into_iter().map(move |(partners, lanes, speed)| (tuning(partners, lanes), speed))
}

impl Tuning {
    /// For one thread.
    pub(in crate::split) fn bytes(self, plan: &Plan, n: usize) -> u64 {
        let width = lines(n, 0) as u64;
        let tables = |layer: &Layer| {
            let (partners, sets) = layer.extent();
            let entries: u64 = sets.map(|sets| sets.next_multiple_of(64) as u64).iter().product();
            let colours = 2;
            colours * partners.min(self.partners) as u64 * entries * (1 + u64::from(self.wide))
        };
        let lanes = |layer: &Layer| {
            let queens = layer.queens.max(n - layer.queens).div_ceil(2) as u64;
            // Measured, and rounded up: a cell has about 80 lanes with six queens, and 800 with eight.
            let per_cell = 8 + 3.5f64.powi(queens as i32) as u64 / 10;
            let cells = layer.extent().1.into_iter().max().unwrap_or(0).min(self.cells) as u64;
            let stems: u64 = (0..queens.saturating_sub(1).min(6)).map(|placed| width - placed).product();
            // The filter's copies shrink quickly, and come to about three times the tile.
            8 * (4 * (cells * per_cell).min(self.lanes as u64 + per_cell) + stems * 2 / 3)
        };
        let most = |bytes: &dyn Fn(&Layer) -> u64| plan.layers.iter().map(bytes).max().unwrap_or(0);
        // The rest is mostly the catalogues of tails, which reach 4 MiB at the full width.
        (2 + width.saturating_sub(12)) * MIB + most(&tables) + most(&lanes)
    }
}
