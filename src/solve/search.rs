//! A complete search that branches on the row or column with the fewest free squares.
//!
//! Solving starts with short random dives. They find a solution of a loose board, where one long
//! search could get lost, and on a tight one they learn which lines fail most. Then the threads
//! work through the whole tree in slices. A slice that runs out hands back the branches it has not
//! tried, so nothing is searched twice and "no solution" is a proof.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use fastrand::Rng;
use rayon::prelude::*;

use super::position::{Line, Outlook, Position, Weights};
use crate::bits::members;
use crate::board::Solution;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::simd::{Backend, Simd, vectorised, with_simd};

const DIVES: usize = 300;
/// The positions in a dive, and in a slice.
const DIVE: usize = 300;
const SLICE: usize = 10_000;
/// Up to this many waiting branches, the oldest go first, which spreads the search over the tree.
/// Past it the newest do, which bounds the memory.
const MOST_WAITING: usize = 4096;

/// A position that is still to be searched, and its share of the whole tree.
type Branch = (Position, f64);

/// One depth-first search.
struct Explorer {
    backend: Backend,
    weights: Weights,
    random: Rng,
    /// The positions from the start down to the current one.
    path: Vec<Position>,
    /// For each of them but the last, the line being branched on and its untried squares.
    branches: Vec<(Line, u64)>,
}

impl Explorer {
    fn new(backend: Backend, weights: Weights, seed: u64) -> Self {
        Self { backend, weights, random: Rng::with_seed(seed), path: Vec::new(), branches: Vec::new() }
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
        for remaining in (0..budget).rev() {
            let position = &self.path[self.branches.len()];
            match position.outlook(&self.weights) {
                Outlook::Solved if found() => return ControlFlow::Break(position.solution()),
                Outlook::Solved => {}
                Outlook::Stuck(line) => self.weights[line] += 1.0,
                Outlook::Branch(line) => self.branches.push((line, position.choices(line))),
            }
            while self.branches.pop_if(|(_, untried)| *untried == 0).is_some() {}
            let depth = self.branches.len();
            let Some((line, untried)) = self.branches.last_mut().filter(|_| remaining > 0) else { break };
            let turn = self.random.u32(..64);
            let choice = (untried.rotate_right(turn).trailing_zeros() + turn) as usize % 64;
            *untried ^= 1 << choice;
            let (above, below) = self.path.split_at_mut(depth);
            below[0].descend(&above[depth - 1], *line, choice);
        }
        ControlFlow::Continue(())
    }

    /// What the last search left untried, given the share of its start.
    fn leftovers(&self, mut share: f64) -> Vec<Branch> {
        let mut leftovers = Vec::new();
        for (position, &(line, untried)) in self.path.iter().zip(&self.branches) {
            share /= f64::from(position.choices(line).count_ones());
            leftovers.extend(position.children(line, untried).map(|child| (child, share)));
        }
        leftovers
    }
}

/// Goes through the whole tree, and counts its solutions or, if `first_only`, breaks with one.
fn exhaust(
    root: Position,
    mut weights: Weights,
    backend: Backend,
    first_only: bool,
    monitor: &Monitor,
) -> Result<ControlFlow<Solution, u128>, Error> {
    let (mut waiting, mut solutions) = (VecDeque::from([(root, 1.0)]), 0);
    while !waiting.is_empty() {
        monitor.check()?;
        let take = waiting.len().min(64 * rayon::current_num_threads());
        let from = if waiting.len() > MOST_WAITING { waiting.len() - take } else { 0 };
        let round: Vec<Branch> = waiting.drain(from..from + take).collect();
        let slice = |(start, share): &Branch| {
            let (mut explorer, mut solutions) = (Explorer::new(backend, weights, share.to_bits()), 0);
            let mut found = || {
                solutions += 1;
                first_only
            };
            if let ControlFlow::Break(solution) = explorer.explore(start, SLICE, &mut found) {
                return Err(solution);
            }
            let leftovers = explorer.leftovers(*share);
            monitor.advance(share - leftovers.iter().map(|(_, share)| share).sum::<f64>());
            Ok((solutions, leftovers, explorer.weights))
        };
        let slices = match round.par_iter().with_max_len(1).map(slice).collect::<Result<Vec<_>, _>>() {
            Ok(slices) => slices,
            Err(solution) => return Ok(ControlFlow::Break(solution)),
        };
        let before = weights;
        for (found, leftovers, learned) in slices {
            solutions += found;
            waiting.extend(leftovers);
            (0..weights.len()).for_each(|line| weights[line] += learned[line] - before[line]);
        }
        // Old failures fade, which also keeps the weights small enough for adding 1 to tell.
        let excess = (weights.iter().copied().fold(0.0, f32::max) / 100_000.0).max(1.0);
        weights = weights.map(|weight| (weight / excess).max(1.0));
    }
    Ok(ControlFlow::Continue(solutions))
}

/// Some solution of the board with these open squares, or `None` if there is none.
pub(crate) fn search(
    open_rows: &[u64],
    backend: Backend,
    monitor: &Monitor,
) -> Result<Option<Solution>, Error> {
    let (root, mut explorer) = (Position::new(open_rows), Explorer::new(backend, [20.0; 128], 0));
    monitor.set(0.0);
    for _ in 0..DIVES {
        monitor.check()?;
        let solution = explorer.explore(&root, DIVE, &mut || true).break_value();
        if solution.is_some() || explorer.branches.is_empty() {
            return Ok(solution);
        }
    }
    Ok(exhaust(root, explorer.weights, backend, true, monitor)?.break_value())
}

/// The number of solutions of the board with these open squares.
pub(crate) fn count(open_rows: &[u64], backend: Backend, monitor: &Monitor) -> Result<u128, Error> {
    let outcome = exhaust(Position::new(open_rows), [1000.0; 128], backend, false, monitor)?;
    Ok(outcome.continue_value().expect("a count stops at no solution"))
}

/// A guess at the core time of [`count`], from the sizes of the tree along random paths.
pub(crate) fn expected_seconds(open_rows: &[u64]) -> f64 {
    const PROBES: usize = 100;
    const SECONDS_PER_POSITION: f64 = 2e-7;
    let (root, mut random, mut positions) = (Position::new(open_rows), Rng::with_seed(0), 0.0);
    for _ in 0..PROBES {
        let (mut position, mut width) = (root.clone(), 1.0);
        while let Outlook::Branch(line) = position.outlook(&[1.0; 128]) {
            let choices: Vec<_> = members(position.choices(line)).collect();
            width *= choices.len() as f64;
            positions += width;
            position.descend(&position.clone(), line, choices[random.usize(..choices.len())]);
        }
    }
    positions / PROBES as f64 * SECONDS_PER_POSITION
}
