//! The one place that chooses what does a count.

use std::time::Duration;

use super::counter::Counter;
use super::symmetric::Turn;
use crate::api::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::simd::{Backend, Kernel};
use crate::board::LARGEST_NARROW;
use crate::job::{Count, Job, Shard};
use crate::search::backtrack::Rows;
use crate::search::solve;
use crate::split;
use crate::split::numbering::{LARGEST_SPLIT, Version};

/// Below this size, the backtracker is done before the split has set up.
pub(super) const SPLIT_FROM: usize = 12;
/// From this size shared cores beats tails on any kernel. The shards of one count may run on different ones, and must
/// have one version, so they go by this alone.
const CORES_ANYWHERE_FROM: usize = 23;
/// On a constrained board, an engine expected to take less than this is not worth a second opinion.
const QUICK_SECONDS: f64 = 0.005;

/// Measured: on smaller boards a cell has too few lanes for shared cores to beat tails. Tails is mostly popcounts, so
/// it holds out longer where those are fast. AVX-512 and NEON have not been compared below 23.
fn cores_from(kernel: Kernel) -> usize {
    match kernel {
        Kernel::Portable => 19,
        Kernel::Avx2 => 21,
        _ => CORES_ANYWHERE_FROM,
    }
}

/// About how many solutions a search can visit in the time that the split takes for all.
fn visits_in_a_split(n: usize) -> u128 {
    1 << (2 * n).saturating_sub(17)
}

pub(super) enum Engine {
    Split {
        job: Job,
        version: Version,
    },
    Bitmask,
    /// The bitmask search that takes the tightest row or column first.
    Tightest,
    /// The searches that take a board of any size, and stop at a limit.
    Solver,
    /// The solver has proved that there is nothing to count.
    Refuted,
    HalfTurns,
    QuarterTurns,
    Classic,
    Permutation,
}

impl Engine {
    pub(super) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Split { .. } => Algorithm::Split,
            Self::Classic => Algorithm::Classic,
            Self::Permutation => Algorithm::Permutation,
            _ => Algorithm::Bitmask,
        }
    }
}

impl Counter {
    /// The options must have been checked.
    pub(super) fn engine(&self) -> Result<Engine, Error> {
        let (n, backend) = (self.board.size(), self.kernel.backend()?);
        let is_limit_near =
            |most| n > LARGEST_SPLIT || self.algorithm == Algorithm::Bitmask || most < visits_in_a_split(n);
        let backtracker = if self.turn.is_some() { Engine::HalfTurns } else { Engine::Bitmask };
        Ok(match self.method() {
            _ if self.turn == Some(Turn::Quarter) => Engine::QuarterTurns,
            _ if n > LARGEST_NARROW || self.most.is_some_and(is_limit_near) => Engine::Solver,
            Algorithm::Classic => Engine::Classic,
            Algorithm::Permutation => Engine::Permutation,
            Algorithm::Bitmask => backtracker,
            Algorithm::Auto if n < SPLIT_FROM => backtracker,
            Algorithm::Auto if !self.problem()?.is_empty_board() => self.fastest_on_constrained(backend)?,
            Algorithm::Auto | Algorithm::Split => {
                Error::check_memory(split::least_memory(&self.problem()?), self.limits.memory)?;
                let version = self.asked_version()?.unwrap_or(self.fastest_version(backend)?);
                Engine::Split { job: Job::new(&Count::Split { problem: self.problem()?, version }), version }
            }
        })
    }

    /// The format version, and with it the filler, of a new count by the split.
    pub(super) fn fastest_version(&self, backend: Backend) -> Result<Version, Error> {
        let from = if self.shard.is_some() { CORES_ANYWHERE_FROM } else { cores_from(backend.kernel()) };
        Ok(match self.turn {
            Some(_) => Version::Three,
            None if self.board.size() >= from && Version::Two.takes(&self.problem()?) => Version::Two,
            None => Version::One,
        })
    }

    fn fastest_on_constrained(&self, backend: Backend) -> Result<Engine, Error> {
        let (open_rows, monitor) = (&self.board.open_rows(), self.monitor.without_progress());
        let (in_order, tightest) =
            (Rows::new(open_rows, backend).expected_seconds(), solve::expected_seconds(&self.board));
        // Samples miss the deep parts of a fixed-order tree, so its guess runs low on wide boards.
        let wide = open_rows.len() > LARGEST_SPLIT;
        let (best, seconds) = if wide || tightest < in_order {
            (Engine::Tightest, tightest)
        } else {
            (Engine::Bitmask, in_order)
        };
        if open_rows.contains(&0) || (seconds < QUICK_SECONDS && !wide) {
            return Ok(best);
        }
        // That takes no time where solutions are many, and has the bound where there are none.
        match solve::search(&self.board, backend, 0, &monitor) {
            Ok(None) => return Ok(Engine::Refuted),
            Err(_) if monitor.is_overdue() => return Ok(best),
            answer => answer?,
        };
        // No formula predicts the split on such a board, so it gets a trial, of a twentieth of the other's
        // time. That must be enough for a few of its units, which take about this long.
        let unit_seconds = 1e-3 * 2.8f64.powi(open_rows.len() as i32 - 20);
        if wide || seconds < 40.0 * unit_seconds {
            return Ok(best);
        }
        let job = Job::new(&Count::Split { problem: self.problem()?, version: Version::One });
        let Ok(fit) = job.numbering.fit(rayon::current_num_threads(), self.limits) else {
            return Ok(best);
        };
        // A trial of a millisecond is too cold and too small, and can be four times too high.
        let ample = (20.0 * unit_seconds).clamp(0.005, 10.0);
        let budget = Duration::from_secs_f64((seconds / 20.0 / fit.threads as f64).min(ample));
        let estimate = job.time_sample(Shard::WHOLE, backend, fit, budget, &monitor)?;
        Ok(if estimate.core_seconds < seconds { Engine::Split { job, version: Version::One } } else { best })
    }
}
