//! A walk in lexicographic order that does not stall.
//!
//! While plain search keeps yielding solutions, it is left alone. When it falls behind, the solver leaps ahead, and hands
//! over the solutions that it passes. The walk goes on from there.

use std::collections::VecDeque;

use super::pace::Pace;
use super::scalar::{Pause, Walker};
use super::wide::WideWalker;
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, LARGEST_NARROW, Solution};
use crate::search::bitmask::Attacks;
use crate::search::solve::{Appetite, Leaper, Means};

/// The steps between two looks at the pace, and about how long one takes.
const STEPS: u32 = 1 << 14;
const NANOSECONDS_PER_STEP: u64 = 10;

#[derive(Clone, Debug)]
enum AnyWalker {
    Narrow(Walker),
    Wide(Box<WideWalker>),
}

#[derive(Clone, Debug)]
pub(crate) struct Guided {
    board: Board,
    is_constrained: bool,
    /// The rows that it fills.
    rows: Vec<usize>,
    /// `None` once it has come to the end.
    plain: Option<AnyWalker>,
    steps_left: u32,
    pace: Pace,
    /// The solutions that a leap has passed. They come before all that plain search finds next.
    ready: VecDeque<Solution>,
    appetite: Appetite,
    /// How many have been found in all.
    found: u64,
    /// Whether the solver is still to be asked for the whole board at once.
    may_try_whole: bool,
}

impl Guided {
    /// On a board of up to 64 it fills the first `depth` rows, and on a larger one all. With `is_left_half` it leaves out
    /// the solutions that start on the right, which come after their mirror images.
    pub(crate) fn new(board: &Board, depth: usize, is_left_half: bool, appetite: Appetite) -> Self {
        let (n, rules, is_constrained) = (board.size(), board.rules(), !board.is_empty());
        let mut board = board.clone();
        for column in (n.div_ceil(2)..n).filter(|_| is_left_half) {
            board.block(Square::new(0, column)).expect("the square is on the board");
        }
        let (rows, plain) = match board.relaxed_remainder() {
            None => (Vec::new(), None),
            Some(_) if n <= LARGEST_NARROW => (
                (0..depth).collect(),
                Some(AnyWalker::Narrow(Walker::new(rules, n, &board.open_rows(), depth))),
            ),
            Some(remainder) => {
                (remainder.rows.clone(), Some(AnyWalker::Wide(Box::new(WideWalker::new(remainder)))))
            }
        };
        Self {
            board,
            is_constrained,
            rows,
            plain,
            steps_left: STEPS,
            pace: Pace::new(),
            ready: VecDeque::new(),
            appetite,
            found: 0,
            may_try_whole: is_constrained && appetite != Appetite::UpTo(1),
        }
    }

    /// It leaps before every step, and perhaps first over the whole board.
    #[cfg(test)]
    pub(crate) fn impatient(self, may_try_whole: bool) -> Self {
        Self { pace: Pace::with_patience(0), may_try_whole, ..self }
    }

    /// Tells it about how long was spent on the columns that it gave, and how many solutions they had.
    pub(crate) fn report(&mut self, nanoseconds: u64, solutions: u64) {
        self.pace.note_plain(nanoseconds, solutions);
        self.found += solutions;
    }

    /// The next columns, and on a board of up to 64 their attacks on the row below. `None` if there are no
    /// more, or if it is time to [`leap`](Self::leap). No solutions may be [ready](Self::take_ready).
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<(&[u32], Attacks)> {
        loop {
            let pause = match self.plain.as_mut()? {
                AnyWalker::Narrow(walker) => walker.advance(&mut self.steps_left),
                AnyWalker::Wide(walker) => walker.advance(&mut self.steps_left),
            };
            match pause {
                Pause::Found => break,
                Pause::Ended => self.plain = None,
                Pause::Tired => {
                    self.pace.note_plain(u64::from(STEPS) * NANOSECONDS_PER_STEP, 0);
                    self.steps_left = STEPS;
                }
            }
            if self.pace.is_time_to_leap() {
                return None;
            }
        }
        Some(match self.plain.as_ref()? {
            AnyWalker::Narrow(walker) => walker.found(),
            AnyWalker::Wide(walker) => (walker.found(), Attacks::default()),
        })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.plain.is_none() && self.ready.is_empty()
    }

    /// Whether the next solution takes no search.
    pub(crate) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    /// The next of the solutions that a leap has passed, up to `most`.
    pub(crate) fn take_ready(&mut self, most: usize) -> Vec<Solution> {
        self.ready.drain(..most.min(self.ready.len())).collect()
    }

    /// If plain search has had its time, and no solutions are ready, moves on to where there are some.
    pub(crate) fn leap(&mut self, means: &Means) -> Result<(), Error> {
        if !self.pace.is_time_to_leap() || !self.ready.is_empty() {
            return Ok(());
        }
        let place = match &self.plain {
            Some(AnyWalker::Narrow(walker)) => walker.place(),
            Some(AnyWalker::Wide(walker)) => Some(walker.place()),
            None => None,
        };
        let Some(place) = place else {
            self.plain = None;
            return Ok(());
        };
        let leaper =
            Leaper { board: &self.board, rows: &self.rows, is_constrained: self.is_constrained, means };
        if std::mem::take(&mut self.may_try_whole)
            && let Some(rest) = leaper.to_the_end(&place, self.appetite)?
        {
            self.ready = rest.into();
            self.plain = None;
            return Ok(());
        }
        let leap = leaper.leap(place, self.wanted_at_once())?;
        match (leap.next, &mut self.plain) {
            (Some(columns), Some(AnyWalker::Narrow(walker))) => walker.seek(&columns),
            (Some(columns), Some(AnyWalker::Wide(walker))) => walker.seek(&columns),
            _ => self.plain = None,
        }
        self.pace.note_leap(leap.nanoseconds, leap.solutions.len() as u64);
        self.found += leap.solutions.len() as u64;
        self.ready = leap.solutions.into();
        Ok(())
    }

    /// It grows with what has been found, so that the first solution comes as soon as it can.
    fn wanted_at_once(&self) -> u64 {
        let left = match self.appetite {
            // Not all that are found need count towards it.
            Appetite::UpTo(most) => most.saturating_sub(self.found).max(most / 8),
            Appetite::All | Appetite::Unknown => u64::MAX,
        };
        self.found.saturating_mul(4).min(left).max(1)
    }

    /// The next solution, if it fills all the rows.
    pub(crate) fn next_solution(&mut self, means: &Means) -> Result<Option<Solution>, Error> {
        while !self.has_ended() {
            means.monitor.check()?;
            self.leap(means)?;
            if let Some(solution) = self.ready.pop_front() {
                return Ok(Some(solution));
            }
            if let Some((columns, _)) = self.advance() {
                let solution = Solution(columns.to_vec());
                self.report(0, 1);
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }
}
