//! Runs a count on the engine that has been chosen.

use std::ops::ControlFlow;
use std::path::Path;

use super::counter::Counter;
use super::engine::Engine;
use crate::base::algorithm::Algorithm;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::{ENDLESS_SECONDS, Event, Monitor};
use crate::base::units::exact_quotient;
use crate::board::{Board, Classic, LARGEST_NARROW, Turn};
use crate::job::{self, Count, Job, Saving, Shard, published};
use crate::search::backtrack::{SymmetricSearch, classic, permutation};
use crate::search::bitmask::{self, Backtracker};
use crate::search::solve::{self, Means};
use crate::split;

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
    /// Counts. An empty classic board may be up to 32 wide, and a constrained one up to 10,000.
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
            None => match self.splittable().filter(|_| self.unique) {
                Some(board) => self.count_classes(board)?,
                None => self.count_by_engine()?,
            },
        };
        Ok(Report { count: Some(count), algorithm, seconds: start.seconds() })
    }

    fn resume(&self, path: &Path) -> Result<Report, Error> {
        let backend = self.kernel.backend()?;
        let wanted = match self.splittable() {
            Some(board) => {
                let problem = self.problem(board);
                // A finished checkpoint is only read.
                Error::check_memory(
                    split::least_memory(&problem),
                    self.limits.memory.filter(|_| !path.exists()),
                )?;
                Count::Split { problem, version: self.version(board, backend) }
            }
            None => {
                self.warn_if_endless(bitmask::expected_seconds(&self.question()));
                Count::Parts(self.question())
            }
        };
        let algorithm = wanted.algorithm();
        let saving = Saving {
            path: path.into(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            interval: self.save_every,
            locks: self.locks,
            is_version_fixed: self.format_version.is_some(),
            recount: self.recount.clone(),
        };
        let (count, seconds) = job::resume(wanted, &saving, backend, self.limits, &self.monitor)?;
        Ok(Report { count, algorithm, seconds })
    }

    fn warn_if_endless(&self, expected_core_seconds: f64) {
        let own_share = expected_core_seconds / f64::from(self.shard.map_or(1, Shard::count));
        if own_share > ENDLESS_SECONDS && self.most.is_none() {
            self.monitor.tell(Event::OutOfReach);
        }
    }

    /// By Burnside's lemma.
    fn count_classes(&self, board: Classic) -> Result<(u128, Algorithm), Error> {
        let (total, algorithm) = self.clone().unique(false).count_by_engine()?;
        let rest = self.monitor.without_progress();
        let half = self.count_symmetric(board, Turn::Half, &rest)?;
        let quarter = self.count_symmetric(board, Turn::Quarter, &rest)?;
        // The one solution of the smallest boards is its own reflection too.
        let classes = if board.size() > 1 { exact_quotient(total + half + 2 * quarter, 8)? } else { total };
        Ok((published::checked(&self.problem(board), classes)?, algorithm))
    }

    /// The solutions that a turn leaves unchanged.
    pub(super) fn count_symmetric(
        &self,
        board: Classic,
        turn: Turn,
        monitor: &Monitor,
    ) -> Result<u128, Error> {
        let plain = Self { limits: self.limits, ..Self::new(Board::clone(&board)) };
        plain.kernel(self.kernel).symmetric(turn).monitor(monitor).run()
    }

    fn count_by_engine(&self) -> Result<(u128, Algorithm), Error> {
        let engine = self.engine()?;
        let mut count = self.count_by(&engine)?;
        self.monitor.check()?;
        self.monitor.set(1.0);
        let most = self.most.unwrap_or(u128::MAX);
        if let Some(board) = self.splittable().filter(|board| board.size() <= LARGEST_NARROW && count < most)
        {
            count = published::checked(&self.problem(board), count)?;
        }
        Ok((count.min(most), engine.algorithm()))
    }

    fn count_by(&self, engine: &Engine) -> Result<u128, Error> {
        let Self { limits, monitor, .. } = self;
        let (backend, most) = (self.kernel.backend()?, self.most.unwrap_or(u128::MAX));
        if matches!(engine, Engine::HalfTurns(_) | Engine::Classic(_) | Engine::Permutation(_)) {
            Error::check_memory(PROGRAM_BYTES, limits.memory)?;
        }
        let mut visited = 0;
        let mut tally = |columns: &[u32]| {
            monitor.reach(columns);
            visited += 1;
            ControlFlow::Continue(())
        };
        Ok(match engine {
            Engine::Split { board, .. } | Engine::Classic(board) | Engine::Permutation(board)
                if board.open_rows().contains(&0) =>
            {
                0
            }
            Engine::Counted(count) => *count,
            Engine::Split { job, .. } => job.count(backend, *limits, monitor)?,
            Engine::Bitmask(question)
                if self.most.is_some()
                    && bitmask::is_seen_to_reach(question, most, backend, limits.memory, monitor)? =>
            {
                most
            }
            Engine::Bitmask(question) => {
                let backtracker = Backtracker::unsaved(question);
                monitor.set(0.0);
                self.warn_if_endless(backtracker.expected_seconds());
                Job::of(Box::new(backtracker)).count(backend, *limits, monitor)?
            }
            Engine::HalfTurns(board) => SymmetricSearch { n: board.size() }.half_turns(monitor)?,
            Engine::Solver { board, expected_seconds } => {
                self.warn_if_endless(*expected_seconds);
                solve::count(board, most, &Means::new(backend, limits.memory, monitor))?
            }
            Engine::Classic(board) => {
                classic::search(*board, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
            Engine::Permutation(board) => {
                permutation::search(*board, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
        })
    }
}
