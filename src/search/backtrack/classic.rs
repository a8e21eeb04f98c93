//! Textbook backtracking: an array of columns, a safety test, and recursion.

use std::ops::ControlFlow;

use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::square::Square;
use crate::board::{Board, Classic, LARGEST_NARROW};

/// One step of the textbook backtracker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// It tried the first square, which the queen on the second attacks.
    Attacked(Square, Square),
    /// It tried a square that is blocked, or that a given queen rules out.
    Closed(Square),
    /// It tried a square, and put a queen there.
    Placed(Square),
    /// Every row has a queen.
    Solved,
    /// It took a queen back.
    Retreated(Square),
}

impl Board {
    /// Runs [`Algorithm::Classic`](crate::Algorithm::Classic), and tells `watch` each step and the columns of
    /// the queens after it, until it breaks. The board may be up to 64 wide.
    ///
    /// ```
    /// let mut placed = 0;
    /// nq_fast::Board::new(8)?.trace(|step, _| {
    ///     placed += u32::from(matches!(step, nq_fast::Step::Placed(_)));
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(placed, 2056);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the board is more than 64 wide, or has other rules than the classic ones.
    pub fn trace(&self, mut watch: impl FnMut(Step, &[u32]) -> ControlFlow<()>) -> Result<(), Error> {
        Error::check_size(self.size(), LARGEST_NARROW, "a trace")?;
        let board = self.classic_for("a trace")?;
        let _ = queen(&mut vec![0; self.size()], 0, &board.open_rows(), &mut watch);
        Ok(())
    }
}

/// Calls `emit` with each solution in lexicographic order, until it breaks or `monitor` is cancelled.
pub(crate) fn search(
    board: Classic,
    monitor: &Monitor,
    emit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    queen(&mut vec![0; board.size()], 0, &board.open_rows(), &mut |step, columns| match step {
        Step::Solved => emit(columns),
        Step::Placed(_) if monitor.is_cancelled() => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

/// Tries each column for row `k`, given the queens of the rows above it.
fn queen(
    columns: &mut [u32],
    k: usize,
    open_rows: &[u64],
    watch: &mut impl FnMut(Step, &[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if k == columns.len() {
        return watch(Step::Solved, columns);
    }
    for column in 0..columns.len() {
        let square = Square::new(k, column);
        if open_rows[k] >> column & 1 == 0 {
            watch(Step::Closed(square), &columns[..k])?;
        } else if let Err(attacker) = place(columns, k, column as u32) {
            watch(Step::Attacked(square, attacker), &columns[..k])?;
        } else {
            columns[k] = column as u32;
            watch(Step::Placed(square), &columns[..=k])?;
            queen(columns, k + 1, open_rows, watch)?;
            watch(Step::Retreated(square), &columns[..k])?;
        }
    }
    ControlFlow::Continue(())
}

/// Fails with the first queen above row `k` who shares `column`, or a diagonal through it.
fn place(columns: &[u32], k: usize, column: u32) -> Result<(), Square> {
    match (0..k).find(|&row| columns[row] == column || columns[row].abs_diff(column) as usize == k - row) {
        Some(row) => Err(Square::new(row, columns[row] as usize)),
        None => Ok(()),
    }
}
