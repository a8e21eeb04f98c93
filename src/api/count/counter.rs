//! The options of a count.

use std::path::PathBuf;
use std::time::Duration;

use super::engine::Task;
use super::estimate::Estimate;
use super::symmetric::Turn;
use crate::api::algorithm::Algorithm;
use crate::base::clock::{self, Stopwatch};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, LARGEST_NARROW};
use crate::job::published;
use crate::job::{self, Recount, Saving, Shard};
use crate::search::backtrack::{QuarterTurns, permutation};
use crate::search::solve;
use crate::split::numbering::{Kind, LARGEST_SPLIT, Problem, Version, v3};
use crate::split::{self, Limits};

/// A count to run: a board and options. It runs on the current rayon pool.
///
/// ```
/// use nq_fast::{Board, Counter, Square};
///
/// let mut board = Board::new(10)?;
/// board.place(Square::new(0, 0))?;
/// assert_eq!(Counter::new(board).run()?, 64);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Counter {
    pub(super) board: Board,
    pub(super) algorithm: Algorithm,
    pub(super) kernel: Kernel,
    pub(super) unique: bool,
    pub(super) turn: Option<Turn>,
    pub(super) limits: Limits,
    pub(super) recount: Recount,
    pub(super) monitor: Monitor,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) shard: Option<Shard>,
    save_every: Duration,
    locks: bool,
    pub(super) format_version: Option<u32>,
}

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
    /// The largest empty board, and the largest for the split or a checkpoint.
    pub const LARGEST_EMPTY: usize = LARGEST_SPLIT;
    /// The largest empty board whose count is checked against a published one.
    pub const LARGEST_CHECKED: usize = published::LARGEST;

    /// A count of all the solutions of `board`, by the fastest means.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            algorithm: Algorithm::default(),
            kernel: Kernel::default(),
            unique: false,
            turn: None,
            limits: Limits::default(),
            recount: Recount::default(),
            monitor: Monitor::new(),
            checkpoint: None,
            shard: None,
            save_every: Duration::from_secs(10),
            locks: true,
            format_version: None,
        }
    }

    /// Chooses the method.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Chooses the instruction set. The count fails if this CPU lacks it.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Counts one solution for each class of rotations and reflections. The board must be empty.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Counts only the solutions that this turn leaves as they are, without counting the others. The board
    /// must be empty. Only the half turn takes a checkpoint.
    pub fn symmetric(self, turn: Turn) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// Caps the memory, in bytes, by keeping fewer tables or using fewer threads. There is no cap by
    /// default. A count that cannot fit fails before it starts.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter, Error};
    /// let cramped = Counter::new(Board::new(28)?).memory_limit(1 << 20);
    /// assert!(matches!(cramped.run(), Err(Error::NotEnoughMemory { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { limits: Limits { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// Says how many bytes of cache each thread can count on, which sets the size of the blocks that it works
    /// in. By default that comes from the CPU and the number of threads. No result depends on it.
    pub fn cache(self, bytes: u64) -> Self {
        Self { limits: Limits { cache: Some(bytes), ..self.limits }, ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the count.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Saves the count to this file as it goes and when it is cancelled, and resumes from it if it exists.
    /// It counts by the split.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter};
    /// # let folder = tempfile::tempdir().unwrap();
    /// let counter = Counter::new(Board::new(13)?).checkpoint(folder.path().join("q13.nq"));
    /// assert_eq!(counter.run()?, 73_712);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Forgets what the checkpoint has for these pieces, as an [`Auditor`](crate::Auditor) numbers them, so
    /// that they are counted again. A subtotal that changes is reported as a [warning](crate::Event::Warning).
    pub fn recount(self, pieces: impl IntoIterator<Item = usize>) -> Self {
        Self { recount: Recount::Pieces(pieces.into_iter().collect()), ..self }
    }

    /// The same for all that the checkpoint has.
    pub fn recount_all(self) -> Self {
        Self { recount: Recount::All, ..self }
    }

    /// The time between saves of the checkpoint. It is ten seconds by default.
    pub fn save_every(self, interval: Duration) -> Self {
        Self { save_every: interval.max(Duration::from_millis(1)), ..self }
    }

    /// Whether to lock the checkpoint against other processes, as it does by default.
    pub fn lock(self, locks: bool) -> Self {
        Self { locks, ..self }
    }

    /// Chooses the format version of a new checkpoint. By default it is that of the count's other shards
    /// in the same folder, or else the fastest.
    pub fn format_version(self, version: u32) -> Self {
        Self { format_version: Some(version), ..self }
    }

    /// Does only one part of the count, into its [checkpoint](Self::checkpoint). Run it with
    /// [`report`](Self::report), and add the parts up with a [`ShardSet`](crate::ShardSet).
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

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
        let by_backtracking =
            |count| Report { count: Some(count), algorithm: Algorithm::Bitmask, seconds: start.seconds() };
        self.monitor.set(0.0);
        if self.turn == Some(Turn::Quarter) {
            let count = QuarterTurns { n: self.board.size() }.count(&self.monitor)?;
            self.monitor.set(1.0);
            return Ok(by_backtracking(count));
        }
        if self.board.size() > LARGEST_NARROW {
            let count = solve::count(
                &self.board,
                u128::MAX,
                self.kernel.backend()?,
                self.limits.memory,
                &self.monitor,
            )?;
            self.monitor.set(1.0);
            return Ok(by_backtracking(count));
        }
        let (task, version) = (self.task()?, self.version()?);
        if let Some(path) = self.checkpoint.clone() {
            let shard = self.shard.unwrap_or(Shard::WHOLE);
            let saving = Saving {
                path,
                shard,
                interval: self.save_every,
                locks: self.locks,
                version,
                recount: self.recount.clone(),
            };
            let (count, seconds) =
                job::resume(&task.problem, &saving, task.backend, self.limits, &self.monitor)?;
            return Ok(Report { count, algorithm: Algorithm::Split, seconds });
        }
        if self.shard.is_some() {
            return Err(Error::Unsupported("a shard needs a checkpoint to hold its result".into()));
        }
        let (count, algorithm) = task.count(self.method(), version)?;
        Ok(Report { count: Some(count), algorithm, seconds: start.seconds() })
    }

    /// Predicts the time and memory, by timing a sample of the work for about `budget`. Without one that
    /// is 8 seconds, or 45 from N = 27. A short count takes less.
    ///
    /// # Errors
    ///
    /// If [`check`](Self::check) fails, the memory is too little, or the monitor cancels it.
    pub fn estimate(&self, budget: Option<Duration>) -> Result<Estimate, Error> {
        self.check()?;
        self.check_for_estimate()?;
        if self.turn == Some(Turn::Quarter) {
            return Estimate::of_timed_tree(&QuarterTurns { n: self.board.size() }, budget, &self.monitor);
        }
        // Only the units of a shard include the symmetric solutions, which otherwise take no time to speak of.
        let task = self.clone().unique(self.unique && self.shard.is_some()).task()?;
        task.estimate(
            &task.engine(self.method(), self.version()?)?,
            self.shard.unwrap_or(Shard::WHOLE),
            budget,
        )
    }

    /// Finds what is wrong with the options, without doing any work.
    ///
    /// # Errors
    ///
    /// If the board is too large for the algorithm, the options do not go together, or this CPU lacks the kernel.
    pub fn check(&self) -> Result<(), Error> {
        let n = self.board.size();
        let refuse = |cause: &str| Err(Error::Unsupported(cause.into()));
        let is_textbook = matches!(self.algorithm, Algorithm::Classic | Algorithm::Permutation);
        if self.recount != Recount::default() && self.checkpoint.is_none() {
            return refuse("only a checkpoint has pieces to count again");
        }
        if self.is_in_units() && self.method() != Algorithm::Split {
            return refuse(&format!(
                "checkpoints and shards use the split, not the {} algorithm",
                self.algorithm
            ));
        }
        if (self.unique || self.turn.is_some()) && !self.board.is_empty() {
            return Err(Error::NotSymmetric);
        }
        let (limit, task) = match (self.turn, self.method()) {
            (Some(_), _) if self.unique || is_textbook => {
                return refuse("symmetric solutions have searches of their own, and no classes");
            }
            (Some(Turn::Quarter), Algorithm::Split) => {
                return refuse("the quarter turn has no split, checkpoint or shard");
            }
            (Some(Turn::Quarter), _) => (LARGEST_NARROW, "the quarter turn"),
            (Some(Turn::Half), Algorithm::Bitmask) => {
                (LARGEST_SPLIT, "the half turn by the bitmask algorithm")
            }
            (Some(Turn::Half), _) => (v3::LARGEST, "the half turn"),
            (None, Algorithm::Permutation) if n > permutation::LARGEST => {
                return Err(Error::TooManyPermutations(n));
            }
            _ if self.is_in_units() => (LARGEST_SPLIT, "checkpoints and shards"),
            _ if self.board.is_empty() => (LARGEST_SPLIT, "counting an empty board"),
            (None, Algorithm::Split) => (LARGEST_SPLIT, "the colour split"),
            (None, Algorithm::Classic) => (LARGEST_NARROW, "the classic algorithm"),
            _ => (Board::LARGEST, "a constrained board"),
        };
        Error::check_size(n, limit, task)?;
        self.version().and(self.kernel.backend()).map(drop)
    }

    pub(super) fn check_for_estimate(&self) -> Result<(), Error> {
        if !clock::IS_REAL {
            return Err(Error::Unsupported("an estimate of the time needs a clock".into()));
        }
        Error::check_size(self.board.size(), LARGEST_NARROW, "an estimate of the time")
    }

    pub(super) fn is_in_units(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some() || self.format_version.is_some()
    }

    fn method(&self) -> Algorithm {
        if self.algorithm == Algorithm::Auto && self.is_in_units() {
            Algorithm::Split
        } else {
            self.algorithm
        }
    }

    fn version(&self) -> Result<Option<Version>, Error> {
        let Some(number) = self.format_version else { return Ok(None) };
        match Version::from_number(number.into()) {
            None => Err(Error::Unsupported(format!("the format versions are 1 to {}", Version::ALL.len()))),
            Some(version) if !version.takes(&self.problem()) => {
                let kinds = "1 is for any total, 2 for empty boards from N = 1, and 3 for half turns";
                Err(Error::Unsupported(format!("format version {number} is not for this count: {kinds}")))
            }
            version => Ok(version),
        }
    }

    pub(super) fn problem(&self) -> Problem {
        let kind = match self.turn {
            Some(Turn::Half) => Kind::HalfTurn,
            _ if self.unique => Kind::Unique,
            _ => Kind::All,
        };
        Problem { open_rows: self.board.open_rows(), kind }
    }

    pub(super) fn task(&self) -> Result<Task, Error> {
        if self.method() == Algorithm::Split || (self.method() == Algorithm::Auto && self.board.is_empty()) {
            // A finished checkpoint is only read.
            let memory =
                self.limits.memory.filter(|_| self.checkpoint.as_ref().is_none_or(|path| !path.exists()));
            Error::check_memory(split::least_memory(&self.problem()), memory)?;
        }
        Ok(Task {
            problem: self.problem(),
            backend: self.kernel.backend()?,
            limits: self.limits,
            monitor: self.monitor.clone(),
        })
    }
}
