//! A walk in lexicographic order that does not stall.
//!
//! While plain search keeps yielding solutions, it is left alone. When it stops, the solver finds the next
//! branch that has one, and the walk goes on from there.

use std::time::Duration;

use super::scalar::{Attacks, Pause, Walker};
use super::wide::WideWalker;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::board::{Board, LARGEST_NARROW, Solution};
use crate::search::solve::{all_solutions, successor};

/// The least time without a solution before the solver is asked. The clock decides only who finds the next.
const PATIENCE: Duration = Duration::from_millis(40);
/// The work that the search for all the solutions of a wide board first gets.
const FIRST_TRY: Duration = Duration::from_millis(200);
/// The steps between two looks at it.
const STEPS: u32 = 1 << 16;

#[derive(Clone, Debug)]
enum AnyWalker {
    Narrow(Walker),
    Wide(Box<WideWalker>),
}

#[derive(Clone, Debug)]
pub(crate) struct Guided {
    board: Board,
    /// The rows that it fills.
    rows: Vec<usize>,
    /// `None` once there are no more.
    plain: Option<AnyWalker>,
    /// The time that plain search has had since it last yielded, and how much it gets.
    barren: Duration,
    patience: Duration,
    /// On a wide board: the columns of `rows` in all the solutions, if the search that counts has found them.
    known: Option<Vec<Vec<u32>>>,
    /// The time that leaps have taken, and that they must reach before that search is tried again.
    leaping: Duration,
    next_try: Duration,
}

impl Guided {
    /// On a board of up to 64 it fills the first `depth` rows, and on a larger one all.
    pub(crate) fn new(board: Board, depth: usize) -> Self {
        let remainder = board.viable_remainder();
        let (rows, plain) = match remainder {
            None => (Vec::new(), None),
            Some(_) if board.size() <= LARGEST_NARROW => {
                ((0..depth).collect(), Some(AnyWalker::Narrow(Walker::new(&board.open_rows(), depth))))
            }
            Some(remainder) => {
                (remainder.rows.clone(), Some(AnyWalker::Wide(Box::new(WideWalker::new(remainder)))))
            }
        };
        Self {
            board,
            rows,
            plain,
            barren: Duration::ZERO,
            patience: PATIENCE,
            known: None,
            leaping: Duration::ZERO,
            next_try: Duration::ZERO,
        }
    }

    #[cfg(test)]
    pub(crate) fn impatient(self) -> Self {
        Self { patience: Duration::ZERO, next_try: Duration::MAX, ..self }
    }

    /// Tells it how long was spent on what it gave, and whether that held a solution.
    pub(crate) fn report(&mut self, time: Duration, has_yielded: bool) {
        self.barren = if has_yielded { Duration::ZERO } else { self.barren + time };
    }

    /// The next columns, and on a board of up to 64 their attacks on the row below. `None` if there are no
    /// more, or if it is time to [`leap`](Self::leap).
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<(&[u32], Attacks)> {
        let mut clock = None;
        loop {
            match match self.plain.as_mut()? {
                AnyWalker::Narrow(walker) => walker.advance(STEPS),
                AnyWalker::Wide(walker) => walker.advance(STEPS),
            } {
                Pause::Found => break,
                Pause::Ended => self.plain = None,
                Pause::Tired => {
                    self.barren +=
                        clock.replace(Stopwatch::start()).map_or(Duration::ZERO, |since| since.elapsed());
                    (self.barren < self.patience).then_some(())?;
                }
            }
        }
        Some(match self.plain.as_ref()? {
            AnyWalker::Narrow(walker) => walker.found(),
            AnyWalker::Wide(walker) => (walker.found(), Attacks::default()),
        })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.plain.is_none()
    }

    /// If plain search has had its time, moves on to the next branch that has a solution.
    pub(crate) fn leap(&mut self, backend: Backend, monitor: &Monitor) -> Result<(), Error> {
        let Some(plain) = self.plain.as_mut().filter(|_| self.barren >= self.patience) else { return Ok(()) };
        let position = match plain {
            AnyWalker::Narrow(walker) => walker.position(),
            AnyWalker::Wide(walker) => walker.position(),
        };
        let clock = Stopwatch::start();
        if matches!(plain, AnyWalker::Wide(_)) && self.known.is_none() && self.leaping >= self.next_try {
            let allowed = FIRST_TRY + self.leaping * rayon::current_num_threads() as u32;
            let of_rows = |solution: Solution| self.rows.iter().map(|&row| solution.columns()[row]).collect();
            let all = all_solutions(&self.board, allowed.as_nanos() as u64, monitor)?;
            self.known = all.map(|all| all.into_iter().map(of_rows).collect());
            self.next_try = 4 * (self.leaping + clock.elapsed());
        }
        let next = position.map(|(columns, inclusive)| match &self.known {
            Some(known) => {
                let is_past = |own: &Vec<u32>| {
                    own[..columns.len()] < columns[..] || (!inclusive && own.starts_with(&columns))
                };
                Ok(known.get(known.partition_point(is_past)).cloned())
            }
            None => successor(&self.board, &self.rows, (&columns, inclusive), backend, monitor),
        });
        match (next.transpose()?.flatten(), plain) {
            (None, _) => self.plain = None,
            (Some(columns), AnyWalker::Narrow(walker)) => walker.seek(&columns),
            (Some(columns), AnyWalker::Wide(walker)) => walker.seek(&columns),
        }
        // So the solver never takes much more than half of the time, even where it is no help.
        let is_free = self.patience.is_zero() || self.known.is_some();
        self.patience = if is_free { Duration::ZERO } else { clock.elapsed().max(PATIENCE / 8) };
        self.leaping += clock.elapsed();
        self.barren = Duration::ZERO;
        Ok(())
    }

    /// The next solution, if it fills all the rows.
    pub(crate) fn next_solution(
        &mut self,
        backend: Backend,
        monitor: &Monitor,
    ) -> Result<Option<Vec<u32>>, Error> {
        while !self.has_ended() {
            monitor.check()?;
            self.leap(backend, monitor)?;
            if let Some(columns) = self.advance().map(|(columns, _)| columns.to_vec()) {
                self.report(Duration::ZERO, true);
                return Ok(Some(columns));
            }
        }
        Ok(None)
    }
}
