//! A walk in lexicographic order that does not stall.
//!
//! While plain search keeps yielding solutions, it is left alone. When it stops, the ordered search finds the next
//! branch that has one, and the walk goes on from there. Time is reckoned from the work done, and no clock is read.

use std::ops::RangeInclusive;

use super::scalar::{Attacks, Pause, Walker};
use super::wide::WideWalker;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::board::{Board, Classic, LARGEST_NARROW};
use crate::search::solve::{Search, successor};

/// The nanoseconds without a solution before a leap. Within these, they are what the last leap took, so that leaps take
/// at most about half of the time where they are no help.
const PATIENCE: RangeInclusive<u64> = 5_000_000..=100_000_000;
/// The steps between two looks at that, and about how long they take.
const STEPS: u32 = 1 << 16;
const NANOSECONDS_PER_STEP: u64 = 10;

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
    /// The nanoseconds that plain search has had since it last yielded, and how many it gets.
    barren: u64,
    patience: u64,
}

impl Guided {
    /// On a board of up to 64 it fills the first `depth` rows, and on a larger one all.
    pub(crate) fn new(board: Board, depth: usize) -> Self {
        let (n, rules) = (board.size(), board.rules());
        let remainder = board.relaxed().as_classic().and_then(Classic::viable_remainder);
        let (rows, plain) = match remainder.filter(|_| !rules.rules_out(n)) {
            None => (Vec::new(), None),
            Some(_) if n <= LARGEST_NARROW => (
                (0..depth).collect(),
                Some(AnyWalker::Narrow(Walker::new(rules, n, &board.open_rows(), depth))),
            ),
            Some(remainder) => {
                (remainder.rows.clone(), Some(AnyWalker::Wide(Box::new(WideWalker::new(remainder)))))
            }
        };
        Self { board, rows, plain, barren: 0, patience: *PATIENCE.start() }
    }

    /// It leaps before every step.
    #[cfg(test)]
    pub(crate) fn impatient(self) -> Self {
        Self { patience: 0, ..self }
    }

    /// Tells it about how long was spent on what it gave, and whether that held a solution.
    pub(crate) fn report(&mut self, nanoseconds: u64, has_yielded: bool) {
        self.barren = if has_yielded { 0 } else { self.barren + nanoseconds };
    }

    /// The next columns, and on a board of up to 64 their attacks on the row below. `None` if there are no
    /// more, or if it is time to [`leap`](Self::leap).
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<(&[u32], Attacks)> {
        loop {
            let pause = match self.plain.as_mut()? {
                AnyWalker::Narrow(walker) => walker.advance(STEPS),
                AnyWalker::Wide(walker) => walker.advance(STEPS),
            };
            match pause {
                Pause::Found => break,
                Pause::Ended => self.plain = None,
                Pause::Tired => self.barren += u64::from(STEPS) * NANOSECONDS_PER_STEP,
            }
            if self.barren >= self.patience {
                return None;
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
        let mut search = Search::new(backend, 0, monitor);
        let next = position.map(|(columns, inclusive)| {
            successor(&self.board, &self.rows, (&columns, inclusive), &mut search)
        });
        match (next.transpose()?.flatten(), plain) {
            (None, _) => self.plain = None,
            (Some(columns), AnyWalker::Narrow(walker)) => walker.seek(&columns),
            (Some(columns), AnyWalker::Wide(walker)) => walker.seek(&columns),
        }
        if self.patience > 0 {
            self.patience = search.nanoseconds.clamp(*PATIENCE.start(), *PATIENCE.end());
        }
        self.barren = 0;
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
                self.report(0, true);
                return Ok(Some(columns));
            }
        }
        Ok(None)
    }
}
