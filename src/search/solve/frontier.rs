//! The branches of a tree that are still to be searched, shared out among threads in stints.
//!
//! A stint that runs out hands back the branches it has not tried, so nothing is searched twice and nothing is lost.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::complete::{Ending, Progress};

/// Up to this many waiting branches, the oldest go first, which spreads the search over the tree.
/// Past it the newest do, which bounds the memory.
const MOST_WAITING: usize = 4096;

/// A branch, with its share of some larger tree.
pub(super) struct Part<B> {
    pub branch: B,
    pub share: f64,
}

/// What the search of one branch came to.
pub(super) struct Stint<B, L> {
    pub leftovers: Vec<Part<B>>,
    pub nanoseconds: u64,
    pub lesson: L,
}

/// A branch that can say what it takes to hold it.
pub(super) trait Waiting: Send + Sync {
    fn bytes(&self) -> u64;
}

/// The memory of a search, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// It must be at least twice that for a stint.
    pub in_all: u64,
    /// With all that it leaves over.
    pub for_a_stint: u64,
}

pub(super) struct Frontier<B> {
    room: Room,
    /// Whether the newest go first however few are waiting, to save memory.
    is_cramped: bool,
    waiting: VecDeque<Part<B>>,
    done: f64,
    nanoseconds: u64,
}

impl<B: Waiting> Frontier<B> {
    pub(super) fn new(root: B, room: Room) -> Self {
        let waiting = [Part { branch: root, share: 1.0 }].into();
        Self { room, is_cramped: false, waiting, done: 0.0, nanoseconds: 0 }
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { nanoseconds: self.nanoseconds, done: self.done, is_within_reach: false }
    }

    /// If so, a stint's deepest leftovers must come last.
    pub(super) fn takes_newest(&self) -> bool {
        self.is_cramped || self.waiting.len() > MOST_WAITING
    }

    /// How many stints the next round has room for, up to `wanted`. With one at a time the search is depth first, and
    /// adds no more than one stint's worth.
    pub(super) fn affordable(&mut self, wanted: usize) -> usize {
        // A queue that doubles has both its old memory and its new.
        let held = 3 * self.waiting.iter().map(|part| part.branch.bytes()).sum::<u64>();
        self.is_cramped = held > self.room.in_all / 4;
        let free = (self.room.in_all / 2).saturating_sub(held);
        (free / self.room.for_a_stint.max(1)).clamp(1, wanted as u64) as usize
    }

    /// Gives a stint to each of up to `most` branches, with a seed. Unless that ends the search, it returns their lessons.
    pub(super) fn round<L: Send>(
        &mut self,
        most: usize,
        stint: impl Fn(&B, u64) -> ControlFlow<Ending, Stint<B, L>> + Sync,
    ) -> ControlFlow<Ending, Vec<L>> {
        let take = self.waiting.len().min(most);
        let from = if self.takes_newest() { self.waiting.len() - take } else { 0 };
        let parts: Vec<_> = self.waiting.drain(from..from + take).collect();
        let search = |part: &Part<B>| match stint(&part.branch, part.share.to_bits()) {
            ControlFlow::Continue(stint) => Ok(stint),
            ControlFlow::Break(ending) => Err(ending),
        };
        let stints = match parts.par_iter().with_max_len(1).map(search).collect::<Result<Vec<_>, _>>() {
            Ok(stints) => stints,
            Err(ending) => return ControlFlow::Break(ending),
        };
        let mut lessons = Vec::new();
        for (part, stint) in parts.iter().zip(stints) {
            let left: f64 = stint.leftovers.iter().map(|leftover| leftover.share).sum();
            self.done += part.share * (1.0 - left).max(0.0);
            self.nanoseconds += stint.nanoseconds;
            for leftover in stint.leftovers {
                self.waiting.push_back(Part { share: part.share * leftover.share, ..leftover });
            }
            lessons.push(stint.lesson);
        }
        if self.waiting.is_empty() {
            ControlFlow::Break(Ending::Exhausted)
        } else {
            ControlFlow::Continue(lessons)
        }
    }
}
