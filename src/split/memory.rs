//! How much memory a count needs, and how to fit it into less.

use super::geometry::lines;
use super::kernel::TILE;
use super::layer::Layer;
use super::plan::Plan;
use crate::Error;

const MIB: u64 = 1 << 20;

/// Measured: on smaller boards so few entries pass a byte that a recount beats watching for carries.
const FIRST_WIDE: usize = 23;

/// Choices that change speed and memory, and no result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// How many partners have their tables in memory at once.
    pub partners: usize,
    /// A tile ends with the cell that brings it to this many lanes.
    pub lanes: usize,
    /// Whether entries have two bytes, and so seldom need a recount.
    pub wide: bool,
}

impl Tuning {
    pub(crate) const FASTEST: Self = Self { partners: 20, lanes: 1 << 20, wide: true };

    /// The tunings to choose from, each with a rough relative speed.
    const LADDER: [(Self, f64); 4] = [
        (Self::FASTEST, 1.0),
        (Self { partners: 10, lanes: 1 << 18, wide: true }, 0.6),
        (Self { partners: 4, lanes: 1 << 17, wide: true }, 0.4),
        (Self { partners: 1, lanes: 1 << 15, wide: true }, 0.2),
    ];
}

/// The threads and tuning that a count will run with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    pub threads: usize,
    pub tuning: Tuning,
    /// For the whole process. It errs on the high side.
    pub peak_bytes: u64,
}

impl Plan {
    /// The fastest way to run on up to `threads` threads within `limit` bytes.
    pub(crate) fn fit(&self, threads: usize, limit: Option<u64>) -> Result<Fit, Error> {
        // The program itself, and the records of at most 100,000 pieces.
        let shared = 6 * MIB + 400 * self.bundles().min(100_000);
        let limit = limit.unwrap_or(u64::MAX);
        let (mut best, mut best_speed, mut needed) = (None, 0.0, 0);
        for (tuning, speed) in Tuning::LADDER {
            let tuning = Tuning { wide: self.n >= FIRST_WIDE, ..tuning };
            let each = self.bytes_per_thread(tuning);
            let threads = (limit.saturating_sub(shared) / each).min(threads as u64);
            needed = shared + each;
            if threads as f64 * speed > best_speed {
                best_speed = threads as f64 * speed;
                best = Some(Fit { threads: threads as usize, tuning, peak_bytes: shared + threads * each });
            }
        }
        best.ok_or(Error::NotEnoughMemory { needed, limit })
    }

    fn bytes_per_thread(&self, tuning: Tuning) -> u64 {
        let width = lines(self.n, 0) as u64;
        let tables = |layer: &Layer| {
            let (partners, sets) = layer.extent();
            let entries: u64 = sets.map(|sets| sets.next_multiple_of(64) as u64).iter().product();
            let colours = 2;
            colours * partners.min(tuning.partners) as u64 * entries * (1 + u64::from(tuning.wide))
        };
        let lanes = |layer: &Layer| {
            let queens = layer.queens.max(self.n - layer.queens).div_ceil(2) as u64;
            // Measured, and rounded up: a cell has about 80 lanes with six queens, and 800 with eight.
            let per_cell = 8 + 3.5f64.powi(queens as i32) as u64 / 10;
            let cells = layer.extent().1.into_iter().max().unwrap_or(0).min(TILE) as u64;
            let stems: u64 = (0..queens.saturating_sub(1).min(6)).map(|placed| width - placed).product();
            // The filter's copies shrink quickly, and come to about three times the tile.
            8 * (4 * (cells * per_cell).min(tuning.lanes as u64 + per_cell) + stems * 2 / 3)
        };
        let most = |bytes: &dyn Fn(&Layer) -> u64| self.layers.iter().map(bytes).max().unwrap_or(0);
        // The rest is mostly the catalogues of tails, which reach 4 MiB at the full width.
        (2 + width.saturating_sub(12)) * MIB + most(&tables) + most(&lanes)
    }
}
