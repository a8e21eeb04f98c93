//! The choice of engine for a board of up to 64. Past that `Counter` goes straight to the solver, with a
//! checkpoint to the split, and `split::fastest_version` chooses between the split's two fillers.

use std::ops::ControlFlow;
use std::time::Duration;

use crate::api::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::board::Board;
use crate::job::published;
use crate::job::{Job, Shard};
use crate::search::backtrack::{QuarterTurns, Rows, SymmetricSearch, classic, permutation};
use crate::search::solve;
use crate::split;
use crate::split::numbering::{Kind, LARGEST_SPLIT, Problem, Version, exact_quotient};

/// On an empty board below this size, the backtracker is done before the split has set up.
const SPLIT_FROM: usize = 12;
/// On a constrained board, an engine expected to take less than this is not worth a second opinion.
const QUICK_SECONDS: f64 = 0.005;

/// Measured, and rounded up: a thread's stack and batches in the bitmask backtracker.
const BITMASK_BYTES: u64 = 1 << 20;

/// What does the counting once `Algorithm::Auto` is settled.
pub(super) enum Engine {
    Split(Box<Job>),
    Bitmask,
    /// The bitmask search that takes the tightest row or column first.
    Tightest,
    /// The solver has proved that there is nothing to count.
    Refuted,
    Classic,
    Permutation,
}

/// A count whose options have been checked.
pub(super) struct Task {
    pub problem: Problem,
    pub backend: Backend,
    pub limits: split::Limits,
    pub monitor: Monitor,
}

impl Engine {
    pub(super) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Split(_) => Algorithm::Split,
            Self::Bitmask | Self::Tightest | Self::Refuted => Algorithm::Bitmask,
            Self::Classic => Algorithm::Classic,
            Self::Permutation => Algorithm::Permutation,
        }
    }
}

impl Task {
    pub(super) fn engine(&self, algorithm: Algorithm, version: Option<Version>) -> Result<Engine, Error> {
        let version = version.unwrap_or(split::fastest_version(&self.problem));
        let split = || Engine::Split(Box::new(Job::new(self.problem.clone(), version)));
        Ok(match algorithm {
            Algorithm::Classic => Engine::Classic,
            Algorithm::Permutation => Engine::Permutation,
            Algorithm::Split => split(),
            Algorithm::Bitmask => Engine::Bitmask,
            Algorithm::Auto if self.problem.n() < SPLIT_FROM => Engine::Bitmask,
            Algorithm::Auto if self.problem.is_empty_board() => split(),
            Algorithm::Auto => self.fastest_on_constrained()?,
        })
    }

    fn fastest_on_constrained(&self) -> Result<Engine, Error> {
        let (open_rows, backend) = (&self.problem.open_rows, self.backend);
        let (in_order, tightest) =
            (Rows::new(open_rows, backend).expected_seconds(), solve::expected_seconds(open_rows));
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
        if solve::search(&Board::from_open_rows(open_rows), backend, 0, &self.monitor.without_progress())?
            .is_none()
        {
            return Ok(Engine::Refuted);
        }
        // No formula predicts the split on such a board, so it gets a trial, of a twentieth of the other's
        // time. That must be enough for a few of its units, which take about this long.
        let unit_seconds = 1e-3 * 2.8f64.powi(open_rows.len() as i32 - 20);
        if wide || seconds < 40.0 * unit_seconds {
            return Ok(best);
        }
        let job = Job::new(self.problem.clone(), Version::One);
        let Ok(fit) = split::fit(&job.numbering, rayon::current_num_threads(), self.limits) else {
            return Ok(best);
        };
        // A trial of a millisecond is too cold and too small, and can be four times too high.
        let ample = (20.0 * unit_seconds).clamp(0.005, 10.0);
        let budget = Duration::from_secs_f64((seconds / 20.0 / fit.threads as f64).min(ample));
        let estimate =
            job.time_sample(Shard::WHOLE, backend, fit, budget, &self.monitor.without_progress())?;
        Ok(if estimate.core_seconds < seconds { Engine::Split(Box::new(job)) } else { best })
    }

    /// The count, and the method that made it.
    pub(super) fn count(
        &self,
        algorithm: Algorithm,
        version: Option<Version>,
    ) -> Result<(u128, Algorithm), Error> {
        if self.problem.kind != Kind::Unique {
            let engine = self.engine(algorithm, version)?;
            return Ok((self.run(&engine)?, engine.algorithm()));
        }
        let (total, algorithm) = self.of_kind(Kind::All, self.monitor.clone()).count(algorithm, version)?;
        let [half, quarter] = self.turns(self.monitor.without_progress())?;
        // By Burnside's lemma. The one solution of the smallest boards is its own reflection too.
        let classes =
            if self.problem.n() > 1 { exact_quotient(total + half + 2 * quarter, 8)? } else { total };
        Ok((published::checked(&self.problem, classes)?, algorithm))
    }

    /// The solutions that a half turn leaves unchanged, and those that a quarter turn does.
    pub(super) fn turns(&self, monitor: Monitor) -> Result<[u128; 2], Error> {
        let quarter = QuarterTurns { n: self.problem.n() }.count(&monitor.without_progress())?;
        Ok([self.of_kind(Kind::HalfTurn, monitor).count(Algorithm::Auto, None)?.0, quarter])
    }

    fn of_kind(&self, kind: Kind, monitor: Monitor) -> Self {
        Self { problem: Problem { kind, ..self.problem.clone() }, monitor, ..*self }
    }

    fn run(&self, engine: &Engine) -> Result<u128, Error> {
        let Self { problem: Problem { open_rows, kind }, backend, monitor, .. } = self;
        monitor.set(0.0);
        let mut visited = 0;
        let mut tally = |columns: &[u32]| {
            monitor.reach(columns);
            visited += 1;
            ControlFlow::Continue(())
        };
        if matches!(engine, Engine::Bitmask | Engine::Classic | Engine::Permutation) {
            let batches = if open_rows.len() < SPLIT_FROM {
                0
            } else {
                BITMASK_BYTES * rayon::current_num_threads() as u64
            };
            Error::check_memory(PROGRAM_BYTES + batches, self.limits.memory)?;
        }
        let count = match engine {
            _ if open_rows.contains(&0) => 0,
            Engine::Refuted => 0,
            Engine::Split(job) => job.count(*backend, self.limits, monitor)?,
            Engine::Bitmask if *kind == Kind::HalfTurn => {
                SymmetricSearch { n: open_rows.len() }.half_turns(monitor)?
            }
            Engine::Bitmask => Rows::new(open_rows, *backend).counts(monitor)?[open_rows.len()],
            Engine::Tightest => {
                solve::count_narrow(open_rows, u128::MAX, *backend, self.limits.memory, monitor)?
            }
            Engine::Classic => {
                classic::search(open_rows, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
            Engine::Permutation => {
                permutation::search(open_rows, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
        };
        monitor.check()?;
        monitor.set(1.0);
        published::checked(&self.problem, count)
    }
}
