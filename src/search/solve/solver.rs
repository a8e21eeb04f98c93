//! Solving a constrained board: the options.

use super::schedule::search;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, Solution};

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
    pub(crate) monitor: Monitor,
}

impl Solver {
    /// A search for any solution of `board`.
    pub fn new(board: Board) -> Self {
        Self { board, kernel: Kernel::Auto, seed: None, monitor: Monitor::new() }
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

    /// Reports progress to `monitor`, and lets it cancel the search.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// A solution, or `None` once it is proved that there is none.
    ///
    /// # Errors
    ///
    /// If this CPU lacks the kernel, or the monitor cancels it.
    pub fn run(&self) -> Result<Option<Solution>, Error> {
        let backend = self.kernel.backend()?;
        self.monitor.set(0.0);
        let Some(seed) = self.seed else { return search(&self.board, backend, 0, &self.monitor) };
        if rayon::current_num_threads() == 1 {
            return search(&self.board, backend, seed, &self.monitor);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let pool = pool.map_err(|error| Error::io("cannot start a thread", &std::io::Error::other(error)))?;
        pool.install(|| search(&self.board, backend, seed, &self.monitor))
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
