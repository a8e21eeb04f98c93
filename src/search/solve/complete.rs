//! What every complete search can do, and where it hands its solutions.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::board::{Board, Rules, Solution};

/// Searches reckon their time in nanoseconds, from the work that they have done. They read no clock, so on one thread a
/// search repeats.
pub(super) const MILLISECOND: u64 = 1_000_000;

/// A search that meets every solution of a board exactly once.
pub(super) trait Complete {
    /// Searches on the current rayon pool, for about so long on each thread. It breaks once it has ended.
    fn round(&mut self, nanoseconds: u64, basket: &Basket) -> ControlFlow<Ending>;

    fn progress(&self) -> Progress;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    /// The basket has every solution.
    Exhausted,
    /// It has as many as were wanted.
    Full,
    /// The search cannot go on in the memory that it has.
    GivenUp,
}

#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub nanoseconds: u64,
    /// About the share of the search that is done.
    pub done: f64,
    /// Whether it is known to be small enough to finish, even if that takes minutes.
    pub is_within_reach: bool,
}

impl Progress {
    pub(super) fn nanoseconds_left(self) -> f64 {
        self.nanoseconds as f64 * (1.0 - self.done) / self.done.max(1e-300)
    }
}

/// What is asked of a search.
#[derive(Clone, Copy)]
pub(super) struct Want {
    /// It stops at so many solutions, which is at least 1.
    pub most: u128,
    /// If not, they are only counted.
    pub is_kept: bool,
}

#[derive(Default)]
pub(super) struct Found {
    pub count: u128,
    /// In no order.
    pub solutions: Vec<Solution>,
}

/// What one search has found.
pub(super) struct Basket<'a> {
    want: Want,
    /// The board, if the search knows only the classic part of its rules.
    stricter: Option<&'a Board>,
    found: Mutex<Found>,
}

impl<'a> Basket<'a> {
    pub(super) fn new(want: Want) -> Self {
        Self { want, stricter: None, found: Mutex::default() }
    }

    /// One that takes only the classic solutions which also solve `board`.
    pub(super) fn for_classic_search(want: Want, board: &'a Board) -> Self {
        Self { stricter: (board.rules() != Rules::Classic).then_some(board), ..Self::new(want) }
    }

    pub(super) fn wants_only_one(&self) -> bool {
        self.want.most == 1
    }

    pub(super) fn count(&self) -> u128 {
        self.lock().count
    }

    pub(super) fn take(&self) -> Found {
        std::mem::take(&mut self.lock())
    }

    pub(super) fn hand(&self) -> Hand<'_> {
        Hand { basket: self, counted: 0, room: self.want.most.saturating_sub(self.count()) }
    }

    /// No panic can leave it half changed.
    fn lock(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's way to a basket. Solutions that are only counted go in together, when it is dropped.
pub(super) struct Hand<'a> {
    basket: &'a Basket<'a>,
    /// A solution adds 1, so it cannot wrap.
    counted: u128,
    /// How many more the basket wanted when this was made.
    room: u128,
}

impl Hand<'_> {
    /// So many more solutions are sure to fill the basket, if they meet all the rules.
    pub(super) fn room(&self) -> usize {
        self.room.try_into().unwrap_or(usize::MAX)
    }

    /// Takes a solution, which is made only if it is needed.
    #[inline(always)]
    pub(super) fn add(&mut self, solution: impl FnOnce() -> Solution) -> ControlFlow<Ending> {
        let is_full = if self.basket.want.is_kept || self.basket.stricter.is_some() {
            self.add_made(solution())
        } else {
            self.counted += 1;
            self.counted >= self.room
        };
        if is_full { ControlFlow::Break(Ending::Full) } else { ControlFlow::Continue(()) }
    }

    /// Returns whether the basket is full.
    fn add_made(&mut self, solution: Solution) -> bool {
        let Basket { want, stricter, .. } = *self.basket;
        if stricter.is_some_and(|board| board.verify(solution.columns()).is_err()) {
            return false;
        }
        let mut found = self.basket.lock();
        found.count += 1;
        if want.is_kept && found.count <= want.most {
            found.solutions.push(solution);
        }
        found.count >= want.most
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        self.basket.lock().count += self.counted;
    }
}
