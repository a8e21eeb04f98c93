//! Listing one solution at a time, on the caller's thread.

use std::iter::FusedIterator;

use crate::backtrack::Walker;
use crate::board::{Board, Solution};

/// The solutions of a board, found as they are asked for, in lexicographic order.
///
/// ```
/// let mut solutions = nq_fast::solutions(20)?;
/// assert_eq!(solutions.next().unwrap().columns()[..5], [0, 2, 4, 1, 3]);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solutions(Walker);

impl Solutions {
    fn new(board: &Board) -> Self {
        let open_rows = board.open_rows();
        // A row with no open square would otherwise be found out only after all the rows above it.
        Self(Walker::new(if open_rows.contains(&0) { &[0] } else { &open_rows }))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0.advance().map(|(columns, _)| Solution(columns.to_vec()))
    }
}

impl FusedIterator for Solutions {}

impl Board {
    /// Every solution, lazily and in lexicographic order.
    ///
    /// ```
    /// let all: Vec<_> = nq_fast::Board::new(4)?.solutions().map(|s| s.to_string()).collect();
    /// assert_eq!(all, ["1 3 0 2", "2 0 3 1"]);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn solutions(&self) -> Solutions {
        Solutions::new(self)
    }
}
