//! A complete search of each choice of diagonals. With those fixed, every open line needs exactly one queen, and the
//! bound is far stronger than where a diagonal may stay empty.
//!
//! All choices share one list of squares, so each lane of the bound takes a position of its own. A lane that ends is
//! filled from its thread's stack, or else with the next choice that no cut refutes.

mod choices;
mod cuts;
mod supply;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::base::simd::{Backend, Lanes, Simd, Single, lane, vectorised, with_simd};
use crate::board::{Remainder, Solution};
use crate::search::lines::Bound;
use crate::search::lines::Crossing;
use crate::search::lines::{PATIENCE, crossings, solution};
pub(super) use choices::Choices;
use cuts::Cuts;
use supply::{Batch, Supply};

/// The same on every kernel, so that a seed is.
const LANES: usize = 16;
/// Measured: the time to visit a square in all lanes, and the visits that it takes to list a choice and try the cuts.
const NANOSECONDS_PER_VISIT: u64 = 3;
const VISITS_PER_CHOICE: u64 = 50;
/// The visits between two looks at what the threads share.
const TURN: u64 = 1 << 17;
/// Measured: a choice that falls before so many looks gets the rest too, which makes its cut far deeper.
const LOOKS_FOR_A_CUT: i32 = 16;
/// The looks of the bound before any choice is listed. On a board that only just has a fractional solution, it goes on
/// pruning long after it has stopped gaining.
const THOROUGH: i32 = 400;

/// What the threads share.
struct Task<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    /// By line: the scale that the bound has reached with no choice made, and whether it is open in the first set.
    scales: Vec<f64>,
    is_open: Vec<bool>,
    supply: Supply,
    nanoseconds: AtomicU64,
}

pub(super) struct Exact<'a> {
    task: Task<'a>,
    backend: Backend,
    workers: Vec<Box<dyn Work>>,
    /// Whether it has shown that there is no solution.
    pub is_exhausted: bool,
}

impl<'a> Exact<'a> {
    /// `None` if the choices are too many for `room`.
    pub(super) fn new(remainder: &'a Remainder, backend: Backend, room: usize) -> Option<Self> {
        let (mut squares, lines) = crossings(remainder);
        let (mut bound, mut scales) = (Bound::new(Single, lines, &[]), vec![1.0; lines]);
        let kept = bound.prune(&mut squares, &mut scales, THOROUGH..=THOROUGH);
        squares.truncate(kept);
        let supply = Supply::new(Choices::new(remainder, &squares, |line| bound.needs_queen(line), room)?);
        let task = Task { remainder, squares, scales, is_open: Vec::new(), supply, nanoseconds: 0.into() };
        let mut exact = Self { task, backend, workers: Vec::new(), is_exhausted: false };
        exact.begin_stage();
        Some(exact)
    }

    fn begin_stage(&mut self) {
        let Task { squares, scales, is_open, supply, .. } = &mut self.task;
        let exact = if supply.is_sifting { &[supply.choices.held().0][..] } else { &[2, 3] };
        *is_open = vec![true; scales.len()];
        squares
            .iter()
            .for_each(|square| exact.iter().for_each(|&place| is_open[usize::from(square[place])] = false));
        supply.choices.first().into_iter().for_each(|line| is_open[usize::from(line)] = true);
        let worker =
            |thread| with_simd!(self.backend, simd => Worker::boxed(simd, squares, scales, exact, thread));
        self.workers = (0..rayon::current_num_threads()).map(worker).collect();
    }

    pub(super) fn supply(&self) -> &Supply {
        &self.task.supply
    }

    pub(super) fn nanoseconds(&self) -> u64 {
        self.task.nanoseconds.load(Relaxed)
    }

    /// Gives each thread about this long.
    pub(super) fn round(&mut self, nanoseconds: u64) -> ControlFlow<Solution> {
        let until = self.nanoseconds() + nanoseconds * self.workers.len() as u64;
        let are_idle =
            self.workers.par_iter_mut().with_max_len(1).map(|worker| worker.run(&self.task, until));
        let is_idle = are_idle.try_reduce(|| true, |a, b| ControlFlow::Continue(a && b))?;
        if is_idle && self.task.supply.is_sifting {
            self.task.supply.end_sifting();
            self.begin_stage();
        } else {
            self.is_exhausted = is_idle && !self.task.supply.has_failed();
        }
        ControlFlow::Continue(())
    }
}

/// A position that has been branched on, with the scales that the bound reached.
struct Node {
    queens: Vec<Crossing>,
    scales: Vec<f32>,
}

/// The position in a lane.
struct Lane {
    /// The number of its choice, while it has no queen.
    choice: u64,
    queens: Vec<Crossing>,
    looks: i32,
    ceiling: i64,
}

/// What one thread has in hand.
struct Worker<S: Lanes> {
    simd: S,
    thread: usize,
    bound: Bound<S>,
    cuts: Cuts<S>,
    lanes: [Option<Lane>; LANES],
    /// Positions that wait, each as its parent and its last queen.
    stack: Vec<(Arc<Node>, Crossing)>,
    /// The choices that it has not begun, and the diagonals in which the latest differs from the first set.
    batch: Batch,
    changes: Vec<u16>,
}

/// A worker on any instruction set.
trait Work: Send {
    /// Searches until the task has had this long, and returns whether nothing is left for it.
    fn run(&mut self, task: &Task, until: u64) -> ControlFlow<Solution, bool>;
}

impl<S: Simd + Lanes<Float = f32>> Work for Worker<S> {
    fn run(&mut self, task: &Task, until: u64) -> ControlFlow<Solution, bool> {
        while task.nanoseconds.load(Relaxed) <= until {
            while self.bound.work < TURN {
                (0..LANES).try_for_each(|at| self.fill(at, task))?;
                if self.lanes.iter().any(Option::is_some) {
                    vectorised!(self.simd, self.look(task));
                } else if self.bound.work < TURN {
                    return ControlFlow::Continue(true);
                }
            }
            task.nanoseconds.fetch_add(std::mem::take(&mut self.bound.work) * NANOSECONDS_PER_VISIT, Relaxed);
        }
        ControlFlow::Continue(false)
    }
}

impl<S: Simd + Lanes<Float = f32>> Worker<S> {
    fn boxed(simd: S, squares: &[Crossing], scales: &[f64], exact: &[usize], thread: usize) -> Box<dyn Work> {
        let (mut bound, cuts) = (Bound::new(simd, scales.len(), exact), Cuts::new(simd));
        bound.set_squares(squares, scales);
        let (lanes, stack, batch, changes) = Default::default();
        Box::new(Self { simd, thread, bound, cuts, lanes, stack, batch, changes })
    }

    /// Gives a lane that is idle the next position, if there is one.
    fn fill(&mut self, at: usize, task: &Task) -> ControlFlow<Solution> {
        if self.lanes[at].is_some() {
            return ControlFlow::Continue(());
        }
        let mut own = Lane { choice: 0, queens: Vec::new(), looks: 0, ceiling: i32::MAX.into() };
        if let Some((parent, queen)) = self.stack.pop() {
            own.queens.extend(parent.queens.iter().chain([&queen]));
            self.bound.load(at, &parent.scales, queen);
        } else if let Some(choice) = vectorised!(self.simd, self.next_choice(task)) {
            let mut is_open = task.is_open.clone();
            self.changes.iter().for_each(|&line| is_open[usize::from(line)] ^= true);
            self.bound.load(
                at,
                &vec![1.0; task.scales.len()],
                (0..).zip(is_open).filter(|(_, is_open)| !is_open).map(|(line, _)| line),
            );
            own.choice = choice;
        } else {
            return ControlFlow::Continue(());
        }
        if own.queens.len() == task.remainder.rows.len() {
            return ControlFlow::Break(solution(task.remainder, &own.queens));
        }
        self.lanes[at] = Some(own);
        ControlFlow::Continue(())
    }

    /// The next choice that no cut refutes. `None` if there is none, or if its turn is over.
    #[inline(always)]
    fn next_choice(&mut self, task: &Task) -> Option<u64> {
        // It takes many at once only while they fall quickly, so that none is kept from an idle thread.
        let mut most = 1;
        loop {
            for number in self.batch.1.by_ref() {
                self.bound.work += VISITS_PER_CHOICE;
                task.supply.changes(self.batch.0.as_deref(), number, &mut self.changes);
                if !self.cuts.refute(&self.changes) {
                    return Some(number);
                }
            }
            if self.bound.work >= TURN {
                return None;
            }
            self.batch = task.supply.next(self.thread, most)?;
            most = (2 * most).min(1024);
        }
    }

    /// Ends each lane that the bound refutes, and branches in each that it is not about to.
    #[inline(always)]
    fn look(&mut self, task: &Task) {
        self.bound.look();
        let mut stalled = Vec::new();
        for (at, place) in self.lanes.iter_mut().enumerate() {
            let Some(own) = place else { continue };
            own.looks += 1;
            match self.bound.slack(at) {
                0.. if self.bound.is_promising(at, &mut own.ceiling, PATIENCE[0] - own.looks) => {}
                0.. => stalled.extend(place.take().map(|own| (at, own))),
                _ if !own.queens.is_empty() => *place = None,
                _ if own.looks < LOOKS_FOR_A_CUT => {}
                _ => {
                    self.cuts.add(&self.bound.all_weights(at), &task.is_open);
                    *place = None;
                }
            }
        }
        if task.supply.is_sifting {
            stalled.iter().for_each(|(_, own)| task.supply.note_survivor(own.choice));
        } else if !stalled.is_empty() {
            let lines = self.bound.narrowest();
            stalled
                .into_iter()
                .for_each(|(at, own)| self.branch(at, own.queens, lane::<i32>(&lines, at) as u16));
        }
    }

    /// Stacks the positions with a queen on each square of a line. The likeliest comes up first.
    fn branch(&mut self, at: usize, queens: Vec<Crossing>, line: u16) {
        let node = Arc::new(Node { queens, scales: self.bound.scales(at) });
        let squares = self.bound.squares_on(line);
        let mut children: Vec<_> =
            squares.filter_map(|square| Some((self.bound.cost(at, square)?, square))).collect();
        children.sort_unstable();
        self.stack.extend(children.into_iter().rev().map(|(_, square)| (node.clone(), square)));
    }
}
