//! A complete search on a list of free squares, for a board of any size, that tries the bound at each step.
//!
//! The fractional solution also guides it: it branches on the most decided line, likeliest square first.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::frontier::{Frontier, Stint, Waiting};
use crate::base::random::Random;
use crate::base::simd::Single;
use crate::board::{Remainder, Solution};
use crate::search::lines::{Bound, Crossing, Endgame, PATIENCE, Squares, crossings, solution};

/// Measured: the time to visit a square.
const NANOSECONDS_PER_VISIT: u64 = 4;
/// With more queens left than this, the bound is only tried at the root.
const MOST_BOUNDED: usize = 200;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    First,
    Count,
}

/// The queens placed so far, and the scales that the bound had reached. Siblings share all but their last queen.
#[derive(Clone)]
pub(super) struct Branch {
    earlier: Arc<[Crossing]>,
    last: Option<Crossing>,
    scales: Arc<[f64]>,
}

impl Waiting for Branch {
    fn bytes(&self) -> u64 {
        let earlier = size_of_val(&*self.earlier) / Arc::strong_count(&self.earlier);
        let scales = size_of_val(&*self.scales) / Arc::strong_count(&self.scales);
        (size_of::<(Self, f64)>() + earlier + scales) as u64
    }
}

/// The most memory that one stint takes, with all that it leaves over.
pub(super) fn bytes_per_stint(remainder: &Remainder) -> u64 {
    let squares = remainder.open_squares().count();
    let queens = remainder.rows.len();
    let scales = 8 * 6 * remainder.n * (queens.min(MOST_BOUNDED) + 8);
    // A square is listed three times, and four in the bound. It may be left over, in a list that doubles as it grows.
    (squares * (48 + 2 * size_of::<(Branch, f64)>())) as u64 + scales as u64 + 4 * (queens as u64).pow(2)
}

pub(super) struct Bounded<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    lines: usize,
    pub frontier: Frontier<Branch>,
}

impl<'a> Bounded<'a> {
    /// A seed other than 0 shuffles the squares, and with them the order of the search.
    pub(super) fn new(remainder: &'a Remainder, seed: u64) -> Self {
        let (mut squares, lines) = crossings(remainder);
        if seed != 0 {
            Random::new(seed).shuffle(&mut squares);
        }
        let root = Branch { earlier: Arc::default(), last: None, scales: vec![1.0; lines].into() };
        Self { remainder, squares, lines, frontier: Frontier::new(root) }
    }

    /// Gives up to `branches` about this long each. It breaks with the first solution, if that is the goal.
    pub(super) fn round(&mut self, branches: usize, nanoseconds: u64, goal: Goal) -> ControlFlow<Solution> {
        let Self { remainder, squares, lines, frontier } = self;
        // However large the board, a stint must get somewhere.
        let budget = (nanoseconds / NANOSECONDS_PER_VISIT).max(20 * squares.len() as u64);
        let deepest_last = frontier.takes_newest() || goal != Goal::First;
        let stint = |branch: &Branch, _| {
            let mut stint = Descent::new(remainder, squares, *lines, goal).search(branch, budget)?;
            if deepest_last {
                stint.leftovers.reverse();
            }
            ControlFlow::Continue(stint)
        };
        frontier.round(branches, stint).map_continue(drop)
    }
}

/// A position on the way down.
struct Frame {
    /// Its free squares are the first so many.
    free: usize,
    scales: Arc<[f64]>,
    /// The likeliest comes last.
    untried: Vec<Crossing>,
    /// Each child's share of the branch.
    share: f64,
}

struct Descent<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    goal: Goal,
    queens: Vec<Crossing>,
    solutions: u128,
    bound: Bound<Single>,
    endgame: Endgame<u128>,
    /// By row or column, how many choices it has.
    breadths: Vec<f64>,
}

impl<'a> Descent<'a> {
    fn new(remainder: &'a Remainder, squares: &[Crossing], lines: usize, goal: Goal) -> Self {
        let size = remainder.rows.len();
        let (bound, endgame, breadths) =
            (Bound::new(Single, lines, &[]), Endgame::new(lines), vec![0.0; 2 * size]);
        Self {
            remainder,
            squares: squares.to_vec(),
            goal,
            queens: Vec::new(),
            solutions: 0,
            bound,
            endgame,
            breadths,
        }
    }

    fn search(mut self, start: &Branch, budget: u64) -> ControlFlow<Solution, Stint<Branch, ()>> {
        let given = start.earlier.len() + usize::from(start.last.is_some());
        let free = start
            .earlier
            .iter()
            .chain(&start.last)
            .fold(self.squares.len(), |free, &queen| self.place(queen, free));
        let budget = budget + self.bound.work;
        let mut frames: Vec<_> = self.expand(free, start.scales.clone(), 1.0)?.into_iter().collect();
        while self.bound.work < budget
            && let depth = frames.len()
            && let Some(frame) = frames.last_mut()
        {
            let Some(queen) = frame.untried.pop() else {
                frames.pop();
                continue;
            };
            self.queens.truncate(given + depth - 1);
            let free = self.place(queen, frame.free);
            let child = self.expand(free, frame.scales.clone(), frame.share)?;
            frames.extend(child);
        }
        let mut leftovers = Vec::new();
        for (depth, frame) in frames.iter().enumerate().rev() {
            let earlier: Arc<[_]> = self.queens[..given + depth].into();
            let branch =
                |&queen| Branch { earlier: earlier.clone(), last: Some(queen), scales: frame.scales.clone() };
            leftovers.extend(frame.untried.iter().rev().map(|queen| (branch(queen), frame.share)));
        }
        let nanoseconds = self.bound.work * NANOSECONDS_PER_VISIT;
        ControlFlow::Continue(Stint { solutions: self.solutions, leftovers, nanoseconds, lesson: () })
    }

    /// Moves those of the first `free` squares that `queen` spares to the front, and returns how many.
    fn place(&mut self, queen: Crossing, free: usize) -> usize {
        self.queens.push(queen);
        self.bound.work += free as u64;
        let mut kept = 0;
        for index in 0..free {
            let is_spared = self.squares[index]
                .iter()
                .zip(queen)
                .fold(true, |spared, (&line, hers)| spared & (line != hers));
            self.squares.swap(kept, index);
            kept += usize::from(is_spared);
        }
        kept
    }

    /// The choices at the current position, if it is neither dead nor small enough to finish at once.
    fn expand(
        &mut self,
        mut free: usize,
        mut scales: Arc<[f64]>,
        share: f64,
    ) -> ControlFlow<Solution, Option<Frame>> {
        let left = self.remainder.rows.len() - self.queens.len();
        let Some((mut line, fewest)) = self.narrowest(free, left, |_| 1.0).filter(|_| free > u128::MOST)
        else {
            return if free <= u128::MOST {
                self.finish(free, left).map_continue(|()| None)
            } else {
                ControlFlow::Continue(None)
            };
        };
        let is_guided = fewest > 1.0 && (left <= MOST_BOUNDED || self.queens.is_empty());
        if is_guided {
            let patience = PATIENCE[usize::from(!self.queens.is_empty())];
            free = self.bound.prune(&mut self.squares[..free], Arc::make_mut(&mut scales), 1..=patience);
        }
        let part = |square: &Crossing| square.iter().map(|&line| scales[usize::from(line)]).product::<f64>();
        if is_guided {
            let Some((decided, _)) = self.narrowest(free, left, |square| part(square).sqrt() + 0.3) else {
                return ControlFlow::Continue(None);
            };
            line = decided;
        }
        let mut untried: Vec<_> =
            self.squares[..free].iter().copied().filter(|square| square[..2].contains(&line)).collect();
        if is_guided {
            // Shares within a factor of two keep their order, which a seed decides.
            untried.sort_by_key(|square| part(square).to_bits() >> 52);
        }
        ControlFlow::Continue(Some(Frame { free, scales, share: share / untried.len() as f64, untried }))
    }

    /// The row or column whose squares have the least `breadth`, which is never 0. `None` if one has none.
    fn narrowest(
        &mut self,
        free: usize,
        left: usize,
        breadth: impl Fn(&Crossing) -> f64,
    ) -> Option<(u16, f64)> {
        self.breadths.fill(0.0);
        for lines in &self.squares[..free] {
            let breadth = breadth(lines);
            lines[..2].iter().for_each(|&line| self.breadths[usize::from(line)] += breadth);
        }
        self.bound.work += free as u64;
        let open = || self.breadths.iter().copied().zip(0..).filter(|&(breadth, _)| breadth > 0.0);
        let narrowest = open().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(breadth, line)| (line, breadth));
        narrowest.filter(|_| open().count() == 2 * left)
    }

    fn finish(&mut self, free: usize, left: usize) -> ControlFlow<Solution> {
        let squares = &self.squares[..free];
        self.bound.work += 8 * free as u64 + std::mem::take(&mut self.endgame.work);
        self.endgame.search(squares, left, &mut |chosen| {
            self.solutions += 1;
            if self.goal == Goal::Count {
                return ControlFlow::Continue(());
            }
            let last = (0..free).filter(|index| chosen >> index & 1 == 1).map(|index| &squares[index]);
            ControlFlow::Break(solution(self.remainder, self.queens.iter().chain(last)))
        })
    }
}
