//! Solving a constrained board: the options.

use super::complete::Want;
use super::means::Means;
use super::race::{self, Verdict};
use super::schedule;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, Solution};

/// Some solution, or `None` if there is none. On one thread, a seed always gives the same.
pub(crate) fn first(board: &Board, means: &Means) -> Result<Option<Solution>, Error> {
    match race::run(board, Want { most: 1, is_kept: true }, means, &mut 0, schedule::first)? {
        Verdict::All(mut found) | Verdict::Enough(mut found) => Ok(found.solutions.pop()),
    }
}

/// A search for one solution: a board and options. It runs on the current rayon pool.
///
/// ```
/// use nq_fast::{Board, Kernel, Solver};
///
/// assert!(Solver::new(Board::new(20)?).kernel(Kernel::Portable).run()?.is_some());
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver {
    pub(crate) board: Board,
    kernel: Kernel,
    seed: Option<u64>,
    memory: Option<u64>,
    pub(crate) monitor: Monitor,
}

impl Solver {
    /// A search for any solution of `board`.
    pub fn new(board: Board) -> Self {
        Self { board, kernel: Kernel::Auto, seed: None, memory: None, monitor: Monitor::new() }
    }

    /// Chooses the instruction set. The search fails if this CPU lacks it.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Makes the solution depend on `seed` alone, on any machine. The search then takes one
    /// thread. Solutions are not all equally likely.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Caps the memory, in bytes, by searching less at once. There is no cap by default. One that is felt may change
    /// which solution a seed gives.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the search.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// A solution, or `None` once it is proved that there is none.
    ///
    /// # Errors
    ///
    /// If this CPU lacks the kernel, the memory is too little, or the monitor cancels it.
    pub fn run(&self) -> Result<Option<Solution>, Error> {
        let means = Means {
            seed: self.seed.unwrap_or(0),
            ..Means::new(self.kernel.backend()?, self.memory, &self.monitor)
        };
        self.monitor.set(0.0);
        if self.seed.is_none() || rayon::current_num_threads() == 1 {
            return first(&self.board, &means);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let pool = pool.map_err(|error| Error::io("cannot start a thread", &std::io::Error::other(error)))?;
        pool.install(|| first(&self.board, &means))
    }
}

impl Board {
    /// Some solution, or `None` once it is proved that there is none. It searches on the current
    /// rayon pool, and which solution it finds may vary.
    ///
    /// # Panics
    ///
    /// If the solution that it finds fails its check, which would be a bug.
    pub fn solve(&self) -> Option<Solution> {
        Solver::new(self.clone()).run().expect("nothing else can cancel it")
    }
}
