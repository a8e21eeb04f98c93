//! A complete search that branches on the row or column with the fewest free squares.
//!
//! Solving starts with short random dives. They find a solution of a loose board, where one long
//! search could get lost, and on a tight one they learn which lines fail most.

mod position;

use std::ops::ControlFlow;

use super::frontier::{Frontier, Stint, Waiting};
use crate::base::bits::members;
use crate::base::random::Random;
use crate::base::simd::{Backend, vectorised, with_simd};
use crate::board::{Board, Solution};
use crate::search::tree::{Tree, expected_nodes};
pub(super) use position::Position;
use position::{Line, Outlook, Weights};

/// The positions in a dive, and in a stint.
const DIVE: usize = 300;
const STINT: usize = 10_000;
const NANOSECONDS_PER_POSITION: u64 = 100;

/// One depth-first search.
struct Explorer {
    backend: Backend,
    weights: Weights,
    random: Random,
    /// The positions from the start down to the current one.
    path: Vec<Position>,
    /// For each of them but the last, the line being branched on and its untried squares.
    branches: Vec<(Line, u64)>,
    visited: u64,
}

impl Explorer {
    fn new(backend: Backend, weights: Weights, seed: u64) -> Self {
        Self {
            backend,
            weights,
            random: Random::new(seed),
            path: Vec::new(),
            branches: Vec::new(),
            visited: 0,
        }
    }

    /// Searches up to `budget` positions below `start`. Breaks with a solution if `found` says so.
    fn explore(
        &mut self,
        start: &Position,
        budget: usize,
        found: &mut impl FnMut() -> bool,
    ) -> ControlFlow<Solution> {
        self.path.resize(66, start.clone());
        self.path[0].clone_from(start);
        self.branches.clear();
        with_simd!(self.backend, simd => vectorised!(simd, self.descend(budget, found)))
    }

    #[inline(always)]
    fn descend(&mut self, budget: usize, found: &mut impl FnMut() -> bool) -> ControlFlow<Solution> {
        let mut inverses = self.weights.map(f32::recip);
        for remaining in (0..budget).rev() {
            self.visited += 1;
            let position = &self.path[self.branches.len()];
            match position.outlook(&inverses) {
                Outlook::Solved if found() => return ControlFlow::Break(position.solution()),
                Outlook::Solved => {}
                Outlook::Stuck(line) => {
                    self.weights[line] += 1.0;
                    inverses[line] = self.weights[line].recip();
                }
                Outlook::Branch(line) => self.branches.push((line, position.choices(line))),
            }
            while self.branches.pop_if(|(_, untried)| *untried == 0).is_some() {}
            let depth = self.branches.len();
            let Some((line, untried)) = self.branches.last_mut().filter(|_| remaining > 0) else { break };
            let skipped = self.random.between(0, untried.count_ones() as usize);
            let choice = members(*untried).nth(skipped).unwrap_or_default();
            *untried ^= 1 << choice;
            let (above, below) = self.path.split_at_mut(depth);
            below[0].descend(&above[depth - 1], *line, choice);
        }
        ControlFlow::Continue(())
    }

    /// What the last search left untried, each with its share of the start.
    fn leftovers(&self) -> Vec<(Position, f64)> {
        let (mut leftovers, mut share) = (Vec::new(), 1.0);
        for (position, &(line, untried)) in self.path.iter().zip(&self.branches) {
            share /= f64::from(position.choices(line).count_ones());
            leftovers.extend(position.children(line, untried).map(|child| (child, share)));
        }
        leftovers
    }
}

impl Waiting for Position {
    fn bytes(&self) -> u64 {
        size_of::<Self>() as u64
    }
}

pub(super) struct Tightest {
    root: Position,
    /// It makes the dives, and keeps what all have learned.
    explorer: Explorer,
    pub frontier: Frontier<Position>,
}

impl Tightest {
    pub(super) fn for_solving(board: &Board, backend: Backend, seed: u64) -> Self {
        let root = Position::new(board);
        Self {
            explorer: Explorer::new(backend, [20.0; 128], seed),
            frontier: Frontier::new(root.clone()),
            root,
        }
    }

    /// Failures sway a count less.
    pub(super) fn for_counting(board: &Board, backend: Backend) -> Self {
        Self { explorer: Explorer::new(backend, [1000.0; 128], 0), ..Self::for_solving(board, backend, 0) }
    }

    /// Breaks with a solution, or with none if a dive has seen the whole tree.
    pub(super) fn dive(&mut self, dives: usize) -> ControlFlow<Option<Solution>> {
        for _ in 0..dives {
            self.explorer.explore(&self.root, DIVE, &mut || true).map_break(Some)?;
            if self.explorer.branches.is_empty() {
                return ControlFlow::Break(None);
            }
        }
        ControlFlow::Continue(())
    }

    /// Gives a stint to each of up to `branches`. It breaks with a solution if `first_only`.
    pub(super) fn round(&mut self, branches: usize, first_only: bool) -> ControlFlow<Solution> {
        let (backend, before) = (self.explorer.backend, self.explorer.weights);
        let stint = |start: &Position, seed| {
            let (mut explorer, mut solutions) = (Explorer::new(backend, before, seed), 0);
            let mut found = || {
                solutions += 1;
                first_only
            };
            explorer.explore(start, STINT, &mut found)?;
            let nanoseconds = explorer.visited * NANOSECONDS_PER_POSITION;
            ControlFlow::Continue(Stint {
                solutions,
                leftovers: explorer.leftovers(),
                nanoseconds,
                lesson: explorer.weights,
            })
        };
        let weights = &mut self.explorer.weights;
        for learned in self.frontier.round(branches, stint)? {
            (0..weights.len()).for_each(|line| weights[line] += learned[line] - before[line]);
        }
        // Old failures fade, which also keeps the weights small enough for adding 1 to tell.
        let excess = (weights.iter().copied().fold(0.0, f32::max) / 100_000.0).max(1.0);
        *weights = weights.map(|weight| (weight / excess).max(1.0));
        ControlFlow::Continue(())
    }
}

/// The tree of this search before it has learned any weights.
struct Unweighted<'a>(&'a Board);

impl Tree for Unweighted<'_> {
    type Node = Position;

    fn root(&self) -> Position {
        Position::new(self.0)
    }

    fn height(&self) -> usize {
        self.0.size()
    }

    fn children(&self, position: &Position, _: usize) -> Vec<Position> {
        let Outlook::Branch(line) = position.outlook(&[1.0; 128]) else { return Vec::new() };
        position.children(line, position.choices(line)).collect()
    }
}

/// A quick guess at the core time of a count.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    expected_nodes(&Unweighted(board), 32) * NANOSECONDS_PER_POSITION as f64 * 1e-9
}
