//! One depth-first search, in a random order.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::position::{Line, Outlook, Position, Weights};
use crate::base::bits::members;
use crate::base::random::Random;
use crate::base::simd::{Backend, vectorised, with_simd};
use crate::search::solve::complete::{Ending, Hand};
use crate::search::solve::frontier::{Part, Waiting};

/// A position that waits. Siblings share their parent.
pub(super) enum Branch {
    Root(Arc<Position>),
    Child { parent: Arc<Position>, line: Line, choice: usize },
}

impl Branch {
    pub(super) fn position(&self) -> Position {
        match self {
            Self::Root(root) => Position::clone(root),
            Self::Child { parent, line, choice } => parent.child(*line, *choice),
        }
    }
}

impl Waiting for Branch {
    fn bytes(&self) -> u64 {
        let (Self::Root(shared) | Self::Child { parent: shared, .. }) = self;
        (size_of::<Part<Self>>() + size_of::<Position>() / Arc::strong_count(shared)) as u64
    }
}

/// A line that is being branched on.
struct Fork {
    line: Line,
    untried: u64,
}

pub(super) struct Explorer {
    pub backend: Backend,
    pub weights: Weights,
    pub visited: u64,
    random: Random,
    /// The positions from the start down to the current one, and a fork for each but the last.
    path: Vec<Position>,
    forks: Vec<Fork>,
}

impl Explorer {
    pub(super) fn new(backend: Backend, weights: Weights, seed: u64) -> Self {
        Self { backend, weights, visited: 0, random: Random::new(seed), path: Vec::new(), forks: Vec::new() }
    }

    /// Searches up to `budget` positions from `start`.
    pub(super) fn explore(
        &mut self,
        start: &Position,
        budget: usize,
        hand: &mut Hand,
    ) -> ControlFlow<Ending> {
        self.path.resize(start.size() + 2, start.clone());
        self.path[0].clone_from(start);
        self.forks.clear();
        with_simd!(self.backend, simd => vectorised!(simd, self.descend(budget, hand)))
    }

    #[inline(always)]
    fn descend(&mut self, budget: usize, hand: &mut Hand) -> ControlFlow<Ending> {
        let mut inverses = self.weights.map(f32::recip);
        for remaining in (0..budget).rev() {
            self.visited += 1;
            let position = &self.path[self.forks.len()];
            match position.outlook(&inverses) {
                Outlook::Solved => hand.add(|| position.solution())?,
                Outlook::Stuck(line) => {
                    self.weights[line] += 1.0;
                    inverses[line] = self.weights[line].recip();
                }
                Outlook::Branch(line) => self.forks.push(Fork { line, untried: position.choices(line) }),
            }
            while self.forks.pop_if(|fork| fork.untried == 0).is_some() {}
            let depth = self.forks.len();
            let Some(fork) = self.forks.last_mut().filter(|_| remaining > 0) else { break };
            let skipped = self.random.between(0, fork.untried.count_ones() as usize);
            let choice = members(fork.untried).nth(skipped).unwrap_or_default();
            fork.untried ^= 1 << choice;
            let (above, below) = self.path.split_at_mut(depth);
            below[0].descend(&above[depth - 1], fork.line, choice);
        }
        ControlFlow::Continue(())
    }

    pub(super) fn has_seen_all(&self) -> bool {
        self.forks.is_empty()
    }

    /// What the last search left untried, the deepest last.
    pub(super) fn leftovers(&self) -> Vec<Part<Branch>> {
        let mut leftovers = Vec::new();
        let mut share = 1.0;
        for (position, &Fork { line, untried }) in self.path.iter().zip(&self.forks) {
            share /= f64::from(position.choices(line).count_ones());
            let parent = Arc::new(position.clone());
            for choice in members(untried) {
                leftovers
                    .push(Part { branch: Branch::Child { parent: parent.clone(), line, choice }, share });
            }
        }
        leftovers
    }
}
