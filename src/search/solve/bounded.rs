//! A complete search on a list of free squares, for a board of any size, that tries the bound at each step.
//!
//! The fractional solution also guides it: it branches on the most decided line, likeliest square first.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bound::Relaxation;
use super::endgame::{Crossing, Endgame, Squares};
use super::frontier::{Frontier, Stint, Waiting};
use crate::board::{Remainder, Solution};

/// Measured: the time to visit a square.
const NANOSECONDS_PER_VISIT: u64 = 4;
/// How many looks the bound may take at the root, and elsewhere.
pub(crate) const PATIENCE: [usize; 2] = [300, 12];
/// With more queens left than this, the bound is only tried at the root.
const MOST_BOUNDED: usize = 200;
/// With more slack than this, no square is worth trying to prune.
const HOPELESS: f64 = 12.0;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    First,
    Count,
    All,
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

/// The open squares, and how many lines they have. Their rows and columns are positions among the remainder's.
pub(crate) fn crossings(remainder: &Remainder) -> (Vec<Crossing>, usize) {
    let queens = remainder.rows.len();
    let mut numbers = vec![None; 4 * remainder.n];
    let mut squares = Vec::new();
    let mut lines = 2 * queens;
    for (row_number, &row) in remainder.rows.iter().enumerate() {
        for (column_number, &column) in
            remainder.columns.iter().enumerate().filter(|&(_, &column)| remainder.is_open(row, column))
        {
            let [rising, falling] = remainder.diagonals(row, column).map(|diagonal| {
                *numbers[diagonal].get_or_insert_with(|| {
                    lines += 1;
                    lines - 1
                })
            });
            let number = |line: usize| u16::try_from(line).expect("a board has under 60,000 lines");
            squares.push([row_number, queens + column_number, rising, falling].map(number));
        }
    }
    // Neighbours that share a line would make each sum wait for the one before.
    squares.sort_by_key(|lines| (usize::from(lines[1]) + 2 * usize::from(lines[0])) % queens);
    (squares, lines)
}

/// The most memory that one stint takes, with all that it leaves over.
pub(super) fn bytes_per_stint(remainder: &Remainder) -> u64 {
    let squares = remainder.open_squares().count();
    let queens = remainder.rows.len();
    let scales = 8 * 6 * remainder.n * (queens.min(MOST_BOUNDED) + 8);
    // A square is listed three times and has a share. It may be left over, in a list that doubles as it grows.
    (squares * (32 + 2 * size_of::<(Branch, f64)>())) as u64 + scales as u64 + 4 * (queens as u64).pow(2)
}

pub(super) struct Bounded<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    lines: usize,
    pub frontier: Frontier<Branch>,
}

impl<'a> Bounded<'a> {
    pub(super) fn new(remainder: &'a Remainder) -> Self {
        let (squares, lines) = crossings(remainder);
        let root = Branch { earlier: Arc::default(), last: None, scales: vec![1.0; lines].into() };
        Self { remainder, squares, lines, frontier: Frontier::new(root) }
    }

    /// Gives up to `branches` about this long each. It breaks with the first solution, or goes on with those that
    /// it met, if the goal is such.
    pub(super) fn round(
        &mut self,
        branches: usize,
        nanoseconds: u64,
        goal: Goal,
    ) -> ControlFlow<Solution, Vec<Solution>> {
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
        frontier.round(branches, stint).map_continue(|found| found.concat())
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
    found: Vec<Solution>,
    queens: Vec<Crossing>,
    solutions: u128,
    relaxation: Relaxation,
    endgame: Endgame<u128>,
    /// By row or column, how many choices it has.
    breadths: Vec<f64>,
}

impl<'a> Descent<'a> {
    fn new(remainder: &'a Remainder, squares: &[Crossing], lines: usize, goal: Goal) -> Self {
        let size = remainder.rows.len();
        let (relaxation, endgame, breadths) =
            (Relaxation::new(size, lines), Endgame::new(lines), vec![0.0; 2 * size]);
        Self {
            remainder,
            squares: squares.to_vec(),
            goal,
            found: Vec::new(),
            queens: Vec::new(),
            solutions: 0,
            relaxation,
            endgame,
            breadths,
        }
    }

    fn search(mut self, start: &Branch, budget: u64) -> ControlFlow<Solution, Stint<Branch, Vec<Solution>>> {
        let given = start.earlier.len() + usize::from(start.last.is_some());
        let free = start
            .earlier
            .iter()
            .chain(&start.last)
            .fold(self.squares.len(), |free, &queen| self.place(queen, free));
        let budget = budget + self.relaxation.work;
        let mut frames: Vec<_> = self.expand(free, start.scales.clone(), 1.0)?.into_iter().collect();
        while self.relaxation.work < budget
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
        let nanoseconds = self.relaxation.work * NANOSECONDS_PER_VISIT;
        ControlFlow::Continue(Stint { solutions: self.solutions, leftovers, nanoseconds, lesson: self.found })
    }

    /// Moves those of the first `free` squares that `queen` spares to the front, and returns how many.
    fn place(&mut self, queen: Crossing, free: usize) -> usize {
        self.queens.push(queen);
        self.relaxation.work += free as u64;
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
            if self.relaxation.tighten(&self.squares[..free], Arc::make_mut(&mut scales), patience) < HOPELESS
            {
                free = self.relaxation.prune(&mut self.squares[..free], &scales);
            }
            let Some((decided, _)) = self.narrowest(free, left, |share| share.sqrt() + 0.3) else {
                return ControlFlow::Continue(None);
            };
            line = decided;
        }
        let mut choices: Vec<_> =
            (0..free).filter(|&index| self.squares[index][..2].contains(&line)).collect();
        if is_guided {
            choices.sort_by(|&a, &b| self.relaxation.shares[a].total_cmp(&self.relaxation.shares[b]));
        }
        let untried: Vec<_> = choices.into_iter().map(|index| self.squares[index]).collect();
        ControlFlow::Continue(Some(Frame { free, scales, share: share / untried.len() as f64, untried }))
    }

    /// The row or column whose squares count least by `breadth` of their shares. `None` if one has none.
    fn narrowest(&mut self, free: usize, left: usize, breadth: impl Fn(f64) -> f64) -> Option<(u16, f64)> {
        self.breadths.fill(0.0);
        for (index, lines) in self.squares[..free].iter().enumerate() {
            // A share that is not a number must not hide a line.
            let breadth = breadth(self.relaxation.shares.get(index).copied().unwrap_or(0.0)).max(1e-3);
            lines[..2].iter().for_each(|&line| self.breadths[usize::from(line)] += breadth);
        }
        self.relaxation.work += free as u64;
        let open = || self.breadths.iter().copied().zip(0..).filter(|&(breadth, _)| breadth > 0.0);
        let narrowest = open().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(breadth, line)| (line, breadth));
        narrowest.filter(|_| open().count() == 2 * left)
    }

    fn finish(&mut self, free: usize, left: usize) -> ControlFlow<Solution> {
        let (squares, size) = (&self.squares[..free], self.remainder.rows.len());
        self.relaxation.work += 8 * free as u64 + std::mem::take(&mut self.endgame.work);
        self.endgame.search(squares, left, &mut |chosen| {
            self.solutions += 1;
            if self.goal == Goal::Count {
                return ControlFlow::Continue(());
            }
            let mut columns = self.remainder.given.clone();
            for lines in self.queens.iter().chain(
                squares
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| chosen >> index & 1 == 1)
                    .map(|(_, lines)| lines),
            ) {
                columns[self.remainder.rows[usize::from(lines[0])]] =
                    self.remainder.columns[usize::from(lines[1]) - size] as u32;
            }
            if self.goal == Goal::First {
                return ControlFlow::Break(Solution(columns));
            }
            self.relaxation.work += columns.len() as u64;
            self.found.push(Solution(columns));
            ControlFlow::Continue(())
        })
    }
}
