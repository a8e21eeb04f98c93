//! Counting: the options, and the choice of engine.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use rayon::prelude::*;

use crate::backtrack::{self, SymmetricSearch, classic, permutation};
use crate::board::LARGEST_BOARD;
use crate::job::{Job, Shard, exact_quotient};
use crate::simd::Backend;
use crate::split::LARGEST_SPLIT;
use crate::{Board, Error, Kernel, Monitor, published, solve};

/// On an empty board below this size, the backtracker is done before the split has set up.
const SPLIT_FROM: usize = 12;
/// On a constrained board, an engine expected to take less than this is not worth a second opinion.
const QUICK_SECONDS: f64 = 0.02;

/// A method of counting or listing. All give the same count.
///
/// ```
/// assert_eq!(nq_fast::Algorithm::Split.to_string(), "split");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest one that applies
    #[default]
    Auto,
    /// The colour split, which counts solutions without visiting them (N up to 32)
    Split,
    /// Backtracking with the columns and diagonals as bit masks
    Bitmask,
    /// Textbook backtracking, on one thread
    Classic,
    /// Testing every permutation, on one thread (N up to 13)
    Permutation,
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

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
    board: Board,
    algorithm: Algorithm,
    kernel: Kernel,
    unique: bool,
    memory: Option<u64>,
    monitor: Monitor,
}

/// What does the counting once `Algorithm::Auto` is settled.
pub(crate) enum Engine {
    Split(Box<Job>),
    Bitmask,
    /// The bitmask search that takes the tightest row or column first.
    Tightest,
    Classic,
    Permutation,
}

impl Engine {
    pub(crate) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Split(_) => Algorithm::Split,
            Self::Bitmask | Self::Tightest => Algorithm::Bitmask,
            Self::Classic => Algorithm::Classic,
            Self::Permutation => Algorithm::Permutation,
        }
    }
}

impl Counter {
    /// A count of all the solutions of `board`, by the fastest means.
    ///
    /// ```
    /// assert_eq!(nq_fast::Counter::new(nq_fast::Board::new(6)?).run()?, 4);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn new(board: Board) -> Self {
        let (algorithm, kernel, monitor) = Default::default();
        Self { board, algorithm, kernel, unique: false, memory: None, monitor }
    }

    /// Chooses the method.
    ///
    /// ```
    /// # use nq_fast::{Algorithm, Board, Counter};
    /// assert_eq!(Counter::new(Board::new(8)?).algorithm(Algorithm::Classic).run()?, 92);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Chooses the instruction set. The count fails if this CPU lacks it.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter, Kernel};
    /// assert_eq!(Counter::new(Board::new(8)?).kernel(Kernel::Portable).run()?, 92);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Counts one solution for each class of rotations and reflections. The board must be empty.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter};
    /// assert_eq!(Counter::new(Board::new(8)?).unique(true).run()?, 12);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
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
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the count.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter, Monitor};
    /// let monitor = Monitor::new();
    /// assert_eq!(Counter::new(Board::new(8)?).monitor(&monitor).run()?, 92);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Counts. An empty board may be up to 32 wide, and a constrained one up to 64.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter};
    /// assert_eq!(Counter::new(Board::new(14)?).run()?, 365_596);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn run(&self) -> Result<u128, Error> {
        self.run_on(&self.engine()?)
    }

    /// Finds what is wrong with the options, without doing any work.
    pub(crate) fn validate(&self) -> Result<Backend, Error> {
        let n = self.board.size();
        match self.algorithm {
            Algorithm::Permutation if n > permutation::LARGEST => return Err(Error::TooManyPermutations(n)),
            _ if self.board.is_empty() => Error::check_size(n, LARGEST_SPLIT, "counting an empty board")?,
            _ if self.unique => return Err(Error::NotSymmetric),
            Algorithm::Split => Error::check_size(n, LARGEST_SPLIT, "the colour split")?,
            _ => Error::check_size(n, LARGEST_BOARD, "counting")?,
        }
        self.kernel.backend()
    }

    pub(crate) fn engine(&self) -> Result<Engine, Error> {
        let (backend, open_rows) = (self.validate()?, self.board.open_rows());
        let split = || Engine::Split(Box::new(Job::new(&open_rows, self.unique)));
        Ok(match self.algorithm {
            Algorithm::Classic => Engine::Classic,
            Algorithm::Permutation => Engine::Permutation,
            Algorithm::Split => split(),
            Algorithm::Bitmask => Engine::Bitmask,
            Algorithm::Auto if open_rows.len() < SPLIT_FROM => Engine::Bitmask,
            Algorithm::Auto if self.board.is_empty() => split(),
            Algorithm::Auto => self.fastest_on_constrained(&open_rows, backend)?,
        })
    }

    fn fastest_on_constrained(&self, open_rows: &[u64], backend: Backend) -> Result<Engine, Error> {
        let (in_order, tightest) =
            (backtrack::expected_seconds(open_rows, backend), solve::expected_seconds(open_rows));
        // Random paths miss the deep parts of a fixed-order tree, so its guess runs low on wide boards.
        let wide = open_rows.len() > LARGEST_SPLIT;
        let (best, seconds) = if wide || tightest < in_order {
            (Engine::Tightest, tightest)
        } else {
            (Engine::Bitmask, in_order)
        };
        if wide || seconds < QUICK_SECONDS || open_rows.contains(&0) {
            return Ok(best);
        }
        // No formula predicts the split on such a board, so it gets a short trial. Below the time of
        // a few of its units on a large board, it is not even tried.
        let unit_seconds = 1e-3 * 2.8f64.powi(open_rows.len() as i32 - 20);
        if seconds < 200.0 * unit_seconds {
            return Ok(best);
        }
        let job = Job::new(open_rows, false);
        let Ok(fit) = job.plan.fit(rayon::current_num_threads(), self.memory) else { return Ok(best) };
        let budget = Duration::from_secs_f64((seconds / 100.0).min(20.0 * unit_seconds).min(10.0));
        let estimate = job.estimate(&job.pieces_of(Shard::WHOLE), backend, fit, budget, &self.monitor)?;
        Ok(if estimate.core_seconds < seconds { Engine::Split(Box::new(job)) } else { best })
    }

    pub(crate) fn run_on(&self, engine: &Engine) -> Result<u128, Error> {
        let (backend, open_rows, monitor) = (self.validate()?, self.board.open_rows(), &self.monitor);
        monitor.set(0.0);
        let mut visited = 0;
        let mut tally = |columns: &[u32]| {
            monitor.reach(columns);
            visited += 1;
            ControlFlow::Continue(())
        };
        let mut count = match engine {
            _ if open_rows.contains(&0) => 0,
            Engine::Split(job) => {
                job.count(backend, job.plan.fit(rayon::current_num_threads(), self.memory)?, monitor)?
            }
            Engine::Bitmask => backtrack::count(&open_rows, backend, monitor)?,
            Engine::Tightest => solve::count(&open_rows, backend, monitor)?,
            Engine::Classic => {
                classic::search(&open_rows, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
            Engine::Permutation => {
                permutation::search(&open_rows, monitor, &mut tally).continue_value().map_or(0, |()| visited)
            }
        };
        monitor.check()?;
        // A job has the symmetric solutions among its own units.
        if self.unique && !matches!(engine, Engine::Split(_)) {
            let search = SymmetricSearch { n: open_rows.len() };
            let symmetric: Option<u128> =
                (0..search.units()).into_par_iter().map(|unit| search.subtotal(unit, monitor)).sum();
            count = exact_quotient(count + symmetric.ok_or(Error::Cancelled)?, 8)?;
        }
        monitor.set(1.0);
        if self.board.is_empty() { published::check(open_rows.len(), self.unique, count) } else { Ok(count) }
    }
}
