//! One solution of an empty board, under any rules and at sizes far past those of a search.

use super::formula::construct::construct;
use super::formula::lattice::{LEAST_SLOPE, lattice};
use super::local::random::{LARGEST, by_local_search, random_solution};
use super::solver::Solver;
use crate::base::error::Error;
use crate::board::{Board, LARGEST_NARROW, Rules, Solution};

impl Rules {
    /// The largest size for [`solve`](Self::solve).
    pub const LARGEST_SOLVED: usize = LARGEST;

    /// A solution of the empty board of this size, or `None` if it has none. With a seed it is an irregular one, as for
    /// [`random_solution`].
    ///
    /// ```
    /// use nq_fast::Rules;
    ///
    /// let solution = Rules::Superqueens.solve(1000, None)?.unwrap();
    /// assert_eq!(Rules::Superqueens.verify(solution.columns()), Ok(()));
    /// assert_eq!(Rules::Toroidal.solve(1000, None)?, None);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the size is past 100,000,000, or the memory is too little. A torus past 64 takes no seed.
    pub fn solve(self, size: usize, seed: Option<u64>) -> Result<Option<Solution>, Error> {
        Error::check_size(
            size,
            LARGEST,
            if seed.is_some() { "a random solution" } else { "a solution that is held in memory" },
        )?;
        Error::check_allocation(size * size_of::<u32>())?;
        match (self, seed) {
            _ if self.rules_out(size) => Ok(None),
            (Self::Classic, None) => Ok(construct(size)?.map(|columns| Solution(columns.collect()))),
            (Self::Classic, Some(seed)) => random_solution(size, seed),
            (Self::Toroidal, None) => Ok(Some(lattice(size, LEAST_SLOPE, 0))),
            // Only a complete search can show that a small board has none.
            _ if size <= LARGEST_NARROW => {
                Solver::new(Board::new(size)?.with_rules(self)?).seed(seed.unwrap_or(0)).run()
            }
            (Self::Superqueens, _) => by_local_search::<true>(size, seed.unwrap_or(0)).map(Some),
            (Self::Toroidal, Some(_)) => Err(Error::Unsupported(
                "past N = 64 a torus is solved only by formula, so there is no random solution".into(),
            )),
        }
    }
}
