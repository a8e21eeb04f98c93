//! The branches of a tree that are still to be searched, shared out among threads in stints.
//!
//! A stint that runs out hands back the branches it has not tried, so nothing is searched twice and
//! "no solution" is a proof.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::board::Solution;

/// Up to this many waiting branches, the oldest go first, which spreads the search over the tree.
/// Past it the newest do, which bounds the memory.
const MOST_WAITING: usize = 4096;

/// What the search of one branch came to.
pub(super) struct Stint<B, L> {
    pub solutions: u128,
    /// Each with its share of the branch.
    pub leftovers: Vec<(B, f64)>,
    /// About what it took.
    pub nanoseconds: u64,
    pub lesson: L,
}

/// A branch that can say what it takes to hold it.
pub(super) trait Waiting: Send + Sync {
    fn bytes(&self) -> u64;
}

pub(super) struct Frontier<B> {
    /// Whether the newest go first however few are waiting, to save memory.
    is_cramped: bool,
    /// Each with its share of the whole tree.
    waiting: VecDeque<(B, f64)>,
    pub solutions: u128,
    /// The share that has been searched, and about what that took. No clock is read, so a search repeats.
    pub done: f64,
    pub nanoseconds: u64,
}

impl<B: Waiting> Frontier<B> {
    pub(super) fn new(root: B) -> Self {
        Self { is_cramped: false, waiting: [(root, 1.0)].into(), solutions: 0, done: 0.0, nanoseconds: 0 }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.waiting.is_empty()
    }

    /// If so, a stint's deepest leftovers must come last.
    pub(super) fn takes_newest(&self) -> bool {
        self.is_cramped || self.waiting.len() > MOST_WAITING
    }

    /// How many stints the next round may have, up to `wanted`, if each needs `each` bytes of `room`. With one at
    /// a time the search is depth first, and adds no more than one stint's worth.
    pub(super) fn affordable(&mut self, wanted: usize, each: u64, room: u64) -> usize {
        // A queue that doubles has both its old memory and its new.
        let held = 3 * self.waiting.iter().map(|(branch, _)| branch.bytes()).sum::<u64>();
        self.is_cramped = held > room / 4;
        ((room / 2).saturating_sub(held) / each.max(1)).clamp(1, wanted as u64) as usize
    }

    /// Gives a stint to each of up to `most` branches, with a seed. Returns their lessons.
    pub(super) fn round<L: Send>(
        &mut self,
        most: usize,
        stint: impl Fn(&B, u64) -> ControlFlow<Solution, Stint<B, L>> + Sync,
    ) -> ControlFlow<Solution, Vec<L>> {
        let take = self.waiting.len().min(most);
        let from = if self.takes_newest() { self.waiting.len() - take } else { 0 };
        let round: Vec<_> = self.waiting.drain(from..from + take).collect();
        let search = |(branch, share): &(B, f64)| match stint(branch, share.to_bits()) {
            ControlFlow::Continue(stint) => Ok((stint, *share)),
            ControlFlow::Break(solution) => Err(solution),
        };
        let stints = match round.par_iter().with_max_len(1).map(search).collect::<Result<Vec<_>, _>>() {
            Ok(stints) => stints,
            Err(solution) => return ControlFlow::Break(solution),
        };
        let absorb = |(stint, share): (Stint<B, L>, f64)| {
            self.done += share * (1.0 - stint.leftovers.iter().map(|(_, part)| part).sum::<f64>()).max(0.0);
            (self.solutions, self.nanoseconds) =
                (self.solutions + stint.solutions, self.nanoseconds + stint.nanoseconds);
            self.waiting.extend(stint.leftovers.into_iter().map(|(branch, part)| (branch, share * part)));
            stint.lesson
        };
        ControlFlow::Continue(stints.into_iter().map(absorb).collect())
    }
}
