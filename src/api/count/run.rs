//! Runs a count on the engine that has been chosen.

use std::ops::ControlFlow;
use std::path::Path;

use super::counter::Counter;
use super::engine::{Engine, SPLIT_FROM};
use super::symmetric::Turn;
use crate::api::algorithm::Algorithm;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::units::exact_quotient;
use crate::job::{self, Count, Saving, Shard, published};
use crate::search::backtrack::{QuarterTurns, Rows, SymmetricSearch, classic, permutation};
use crate::search::solve;
use crate::split;

/// Measured, and rounded up: a thread's stack and batches in the bitmask backtracker.
const BITMASK_BYTES: u64 = 1 << 20;

/// How a count went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// `None` for one shard of several.
    pub count: Option<u128>,
    /// The method that ran. It is never [`Algorithm::Auto`].
    pub algorithm: Algorithm,
    /// The wall time, with that of a checkpoint's earlier runs.
    pub seconds: f64,
}

impl Counter {
    /// Counts. An empty board may be up to 32 wide, and a constrained one up to 10,000.
    ///
    /// # Errors
    ///
    /// As for [`report`](Self::report), and if this is one shard of several, which has no total.
    pub fn run(&self) -> Result<u128, Error> {
        let partial =
            || Error::Unsupported("one shard of several has no count of its own: use `report`".into());
        if self.shard.is_some_and(|shard| shard.count() > 1) {
            Err(partial())
        } else {
            self.report()?.count.ok_or_else(partial)
        }
    }

    /// Counts, and says how.
    ///
    /// # Errors
    ///
    /// If [`check`](Self::check) fails, the memory is too little, the checkpoint cannot be read or written, the
    /// monitor cancels the count, or the result fails its own checks.
    pub fn report(&self) -> Result<Report, Error> {
        let start = Stopwatch::start();
        self.check()?;
        self.monitor.set(0.0);
        let (count, algorithm) = match &self.checkpoint {
            Some(path) => return self.resume(path),
            None if self.shard.is_some() => {
                return Err(Error::Unsupported("a shard needs a checkpoint to hold its result".into()));
            }
            None if self.unique => self.count_classes()?,
            None => self.count_solutions()?,
        };
        Ok(Report { count: Some(count), algorithm, seconds: start.seconds() })
    }

    fn resume(&self, path: &Path) -> Result<Report, Error> {
        let (problem, backend) = (self.problem()?, self.kernel.backend()?);
        // A finished checkpoint is only read.
        Error::check_memory(split::least_memory(&problem), self.limits.memory.filter(|_| !path.exists()))?;
        let saving = Saving {
            path: path.into(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            interval: self.save_every,
            locks: self.locks,
            is_version_fixed: self.format_version.is_some(),
            recount: self.recount.clone(),
        };
        let version = self.asked_version()?.unwrap_or(self.fastest_version(backend)?);
        let (count, seconds) =
            job::resume(Count::Split { problem, version }, &saving, backend, self.limits, &self.monitor)?;
        Ok(Report { count, algorithm: Algorithm::Split, seconds })
    }

    /// By Burnside's lemma.
    fn count_classes(&self) -> Result<(u128, Algorithm), Error> {
        let (total, algorithm) = self.clone().unique(false).count_solutions()?;
        let [half, quarter] = self.turns(&self.monitor.without_progress())?;
        // The one solution of the smallest boards is its own reflection too.
        let classes =
            if self.board.size() > 1 { exact_quotient(total + half + 2 * quarter, 8)? } else { total };
        Ok((published::checked(&self.problem()?, classes)?, algorithm))
    }

    /// The solutions that a half turn leaves unchanged, and those that a quarter turn does.
    pub(super) fn turns(&self, monitor: &Monitor) -> Result<[u128; 2], Error> {
        let plain = Self { limits: self.limits, ..Self::new(self.board.clone()).kernel(self.kernel) };
        let quarter = plain.clone().symmetric(Turn::Quarter).monitor(&monitor.without_progress()).run()?;
        Ok([plain.symmetric(Turn::Half).monitor(monitor).run()?, quarter])
    }

    fn count_solutions(&self) -> Result<(u128, Algorithm), Error> {
        let engine = self.engine()?;
        let mut count = self.count_by(&engine)?;
        self.monitor.check()?;
        self.monitor.set(1.0);
        // These two do not give the total of a board of up to 64.
        if !matches!(engine, Engine::Solver | Engine::QuarterTurns) {
            count = published::checked(&self.problem()?, count)?;
        }
        Ok((count.min(self.most.unwrap_or(u128::MAX)), engine.algorithm()))
    }

    fn count_by(&self, engine: &Engine) -> Result<u128, Error> {
        let Self { board, limits, monitor, .. } = self;
        let (n, backend) = (board.size(), self.kernel.backend()?);
        if matches!(engine, Engine::Bitmask | Engine::HalfTurns | Engine::Classic | Engine::Permutation) {
            let batches =
                if n < SPLIT_FROM { 0 } else { BITMASK_BYTES * rayon::current_num_threads() as u64 };
            Error::check_memory(PROGRAM_BYTES + batches, limits.memory)?;
        }
        let mut visited = 0;
        let mut tally = |columns: &[u32]| {
            monitor.reach(columns);
            visited += 1;
            ControlFlow::Continue(())
        };
        Ok(match engine {
            Engine::QuarterTurns => QuarterTurns { n }.count(monitor)?,
            Engine::HalfTurns => SymmetricSearch { n }.half_turns(monitor)?,
            Engine::Solver => {
                solve::count(board, self.most.unwrap_or(u128::MAX), backend, limits.memory, monitor)?
            }
            _ if board.open_rows().contains(&0) => 0,
            Engine::Refuted => 0,
            Engine::Split { job, .. } => job.count(backend, *limits, monitor)?,
            Engine::Bitmask => Rows::new(&board.open_rows(), backend).counts(monitor)?[n],
            Engine::Tightest => solve::count_narrow(board, u128::MAX, backend, limits.memory, monitor)?,
            Engine::Classic => {
                classic::search(board.classic_for("a textbook algorithm")?, monitor, &mut tally)
                    .continue_value()
                    .map_or(0, |()| visited)
            }
            Engine::Permutation => {
                permutation::search(board.classic_for("a textbook algorithm")?, monitor, &mut tally)
                    .continue_value()
                    .map_or(0, |()| visited)
            }
        })
    }
}
