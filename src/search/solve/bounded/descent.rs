//! One stint: a depth-first search from one branch.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::base::simd::Single;
use crate::board::Remainder;
use crate::search::lines::{Bound, Crossing, Endgame, LOOKS_AT_THE_ROOT, LOOKS_ELSEWHERE, Squares, solution};
use crate::search::solve::complete::{Ending, Hand};
use crate::search::solve::frontier::{Part, Stint, Waiting};

/// Measured: the time to visit a square.
pub(super) const NANOSECONDS_PER_VISIT: u64 = 4;
/// With more queens left than this, the bound is only tried at the root.
pub(super) const MOST_BOUNDED: usize = 200;

/// The queens placed so far, and the scales that the bound had reached. Siblings share all but their last queen.
#[derive(Clone)]
pub(super) struct Branch {
    earlier: Arc<[Crossing]>,
    last: Option<Crossing>,
    scales: Arc<[f64]>,
}

impl Branch {
    pub(super) fn root(lines: usize) -> Self {
        Self { earlier: Arc::default(), last: None, scales: vec![1.0; lines].into() }
    }
}

impl Waiting for Branch {
    fn bytes(&self) -> u64 {
        let earlier = size_of_val(&*self.earlier) / Arc::strong_count(&self.earlier);
        let scales = size_of_val(&*self.scales) / Arc::strong_count(&self.scales);
        (size_of::<Part<Self>>() + earlier + scales) as u64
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

pub(super) struct Descent<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    hand: Hand<'a>,
    queens: Vec<Crossing>,
    bound: Bound<Single>,
    endgame: Endgame<u128>,
    /// By row or column, how many choices it has.
    breadths: Vec<f64>,
}

impl<'a> Descent<'a> {
    pub(super) fn new(remainder: &'a Remainder, squares: &[Crossing], lines: usize, hand: Hand<'a>) -> Self {
        Self {
            remainder,
            squares: squares.to_vec(),
            hand,
            queens: Vec::new(),
            bound: Bound::new(Single, lines, &[]),
            endgame: Endgame::new(lines),
            breadths: vec![0.0; 2 * remainder.rows.len()],
        }
    }

    /// Its deepest leftovers come first.
    pub(super) fn search(mut self, start: &Branch, budget: u64) -> ControlFlow<Ending, Stint<Branch, ()>> {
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
            leftovers.extend(
                frame.untried.iter().rev().map(|queen| Part { branch: branch(queen), share: frame.share }),
            );
        }
        let nanoseconds = self.bound.work * NANOSECONDS_PER_VISIT;
        ControlFlow::Continue(Stint { leftovers, nanoseconds, lesson: () })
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
    ) -> ControlFlow<Ending, Option<Frame>> {
        let left = self.remainder.rows.len() - self.queens.len();
        if free <= u128::MOST {
            self.finish(free, left)?;
            return ControlFlow::Continue(None);
        }
        let Some((mut line, fewest)) = self.narrowest(free, left, |_| 1.0) else {
            return ControlFlow::Continue(None);
        };
        let is_guided = fewest > 1.0 && (left <= MOST_BOUNDED || self.queens.is_empty());
        if is_guided {
            let patience = if self.queens.is_empty() { LOOKS_AT_THE_ROOT } else { LOOKS_ELSEWHERE };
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

    fn finish(&mut self, free: usize, left: usize) -> ControlFlow<Ending> {
        let squares = &self.squares[..free];
        self.endgame.search(squares, left, &mut |chosen| {
            let last = (0..free).filter(|index| chosen >> index & 1 == 1).map(|index| &squares[index]);
            self.hand.add(|| solution(self.remainder, self.queens.iter().chain(last)))
        })?;
        self.bound.work += 8 * free as u64 + std::mem::take(&mut self.endgame.work);
        ControlFlow::Continue(())
    }
}
