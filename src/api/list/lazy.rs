//! Listing one solution at a time.

use std::iter::FusedIterator;

use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, Solution};
use crate::search::backtrack::Guided;
use crate::search::solve::{Appetite, Means};

/// The solutions of a board, found as they are asked for, in lexicographic order. Where plain search
/// stalls, the solver finds the next one, on the current rayon pool.
///
/// ```
/// let mut solutions = nq_fast::solutions(20)?;
/// assert_eq!(solutions.next().unwrap().columns()[..5], [0, 2, 4, 1, 3]);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solutions(Guided);

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        let next = Kernel::Auto
            .backend()
            .and_then(|backend| self.0.next_solution(&Means::new(backend, None, &Monitor::new())));
        next.expect("nothing else can cancel it")
    }
}

impl FusedIterator for Solutions {}

impl Board {
    /// Every solution, lazily and in lexicographic order.
    pub fn solutions(&self) -> Solutions {
        Solutions(Guided::new(self, self.size(), false, Appetite::Unknown))
    }
}
