//! One thread's part of the exact search.
//!
//! All choices share one list of squares, so each lane of the bound takes a position of its own. A lane that ends is
//! filled from its thread's stack, or else with the next choice that no cut refutes.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::cuts::Cuts;
use super::supply::{Batch, Supply};
use crate::base::simd::{Lanes, Simd, lane, vectorised};
use crate::board::Remainder;
use crate::search::lines::{Bound, Crossing, Kind, LOOKS_AT_THE_ROOT, solution};
use crate::search::solve::complete::{Basket, Ending, Hand};

/// The same on every kernel, so that a seed is.
const LANES: usize = 16;
/// Measured: the time to visit a square in all lanes, and the visits that it takes to list a choice and try the cuts.
const NANOSECONDS_PER_VISIT: u64 = 3;
const VISITS_PER_CHOICE: u64 = 50;
/// The visits between two looks at what the threads share.
const TURN: u64 = 1 << 17;
/// Measured: a choice that falls before so many looks gets the rest too, which makes its cut far deeper.
const LOOKS_FOR_A_CUT: i32 = 16;

/// What the threads share.
pub(super) struct Task<'a> {
    pub remainder: &'a Remainder,
    pub squares: Vec<Crossing>,
    /// By line: the scale that the bound has reached with no choice made, and whether it is open in the first set.
    pub scales: Vec<f64>,
    pub is_open: Vec<bool>,
    pub supply: Supply,
    pub nanoseconds: AtomicU64,
}

/// A position that has been branched on, with the scales that the bound reached.
struct Node {
    queens: Vec<Crossing>,
    scales: Vec<f32>,
}

/// A position that waits for a lane.
struct Child {
    parent: Arc<Node>,
    queen: Crossing,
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
pub(super) struct Worker<S: Lanes> {
    simd: S,
    thread: usize,
    bound: Bound<S>,
    cuts: Cuts<S>,
    lanes: [Option<Lane>; LANES],
    stack: Vec<Child>,
    /// The choices that it has not begun, and the diagonals in which the latest differs from the first set.
    batch: Batch,
    changes: Vec<u16>,
}

/// Why a worker has paused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pause {
    TimeIsUp,
    /// It has nothing in hand, and the supply has nothing for it.
    Idle,
}

/// A worker on any instruction set.
pub(super) trait Work: Send {
    /// Searches until the task has had this long.
    fn run(&mut self, task: &Task, until: u64, basket: &Basket) -> ControlFlow<Ending, Pause>;

    #[cfg(test)]
    fn has_evicted_a_cut(&self) -> bool;
}

impl<S: Simd + Lanes<Float = f32>> Work for Worker<S> {
    fn run(&mut self, task: &Task, until: u64, basket: &Basket) -> ControlFlow<Ending, Pause> {
        let mut hand = basket.hand();
        while task.nanoseconds.load(Relaxed) <= until {
            while self.bound.work < TURN {
                for at in 0..LANES {
                    self.fill(at, task, &mut hand)?;
                }
                if self.lanes.iter().any(Option::is_some) {
                    vectorised!(self.simd, self.look(task));
                } else if self.bound.work < TURN {
                    return ControlFlow::Continue(Pause::Idle);
                }
            }
            task.nanoseconds.fetch_add(std::mem::take(&mut self.bound.work) * NANOSECONDS_PER_VISIT, Relaxed);
        }
        ControlFlow::Continue(Pause::TimeIsUp)
    }

    #[cfg(test)]
    fn has_evicted_a_cut(&self) -> bool {
        self.cuts.has_evicted()
    }
}

impl<S: Simd + Lanes<Float = f32>> Worker<S> {
    /// `exact` are the kinds of diagonal that a choice fixes.
    pub(super) fn boxed(simd: S, task: &Task, exact: &[Kind], banks: usize, thread: usize) -> Box<dyn Work> {
        let mut bound = Bound::new(simd, task.scales.len(), exact);
        bound.set_squares(&task.squares, &task.scales);
        Box::new(Self {
            simd,
            thread,
            bound,
            cuts: Cuts::new(simd, banks),
            lanes: Default::default(),
            stack: Vec::new(),
            batch: Batch::default(),
            changes: Vec::new(),
        })
    }

    /// Gives a lane that is idle the next position that is no solution, if there is one.
    fn fill(&mut self, at: usize, task: &Task, hand: &mut Hand) -> ControlFlow<Ending> {
        while self.lanes[at].is_none() {
            let mut own = Lane { choice: 0, queens: Vec::new(), looks: 0, ceiling: i32::MAX.into() };
            if let Some(Child { parent, queen }) = self.stack.pop() {
                own.queens.extend(parent.queens.iter().chain([&queen]));
                self.bound.load(at, &parent.scales, queen);
            } else if let Some(choice) = vectorised!(self.simd, self.next_choice(task)) {
                own.choice = choice;
                self.load_choice(at, task);
            } else {
                break;
            }
            if own.queens.len() < task.remainder.rows.len() {
                self.lanes[at] = Some(own);
            } else if task.supply.is_sifting {
                task.supply.note_survivor(own.choice);
            } else {
                hand.add(|| solution(task.remainder, &own.queens))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Puts the latest choice in a lane.
    fn load_choice(&mut self, at: usize, task: &Task) {
        let mut is_open = task.is_open.clone();
        for &line in &self.changes {
            is_open[usize::from(line)] ^= true;
        }
        let closed = (0..).zip(is_open).filter(|(_, is_open)| !is_open).map(|(line, _)| line);
        self.bound.load(at, &vec![1.0; task.scales.len()], closed);
    }

    /// The next choice that no cut refutes. `None` if there is none, or if its turn is over.
    #[inline(always)]
    fn next_choice(&mut self, task: &Task) -> Option<u64> {
        // It takes many at once only while they fall quickly, so that none is kept from an idle thread.
        let mut most = 1;
        loop {
            for number in self.batch.numbers.by_ref() {
                self.bound.work += VISITS_PER_CHOICE;
                task.supply.changes(self.batch.listed.as_deref(), number, &mut self.changes);
                if !self.cuts.refute(&self.changes) {
                    return Some(number);
                }
            }
            self.batch.listed = None;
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
                0.. if self.bound.is_promising(at, &mut own.ceiling, LOOKS_AT_THE_ROOT - own.looks) => {}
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
            for (_, own) in stalled {
                task.supply.note_survivor(own.choice);
            }
        } else if !stalled.is_empty() {
            let lines = self.bound.narrowest();
            for (at, own) in stalled {
                self.branch(at, own.queens, lane::<i32>(&lines, at) as u16);
            }
        }
    }

    /// Stacks the positions with a queen on each square of a line. The likeliest comes up first.
    fn branch(&mut self, at: usize, queens: Vec<Crossing>, line: u16) {
        let node = Arc::new(Node { queens, scales: self.bound.scales(at) });
        let squares = self.bound.squares_on(line);
        let mut children: Vec<_> =
            squares.filter_map(|square| Some((self.bound.cost(at, square)?, square))).collect();
        children.sort_unstable();
        self.stack.extend(children.into_iter().rev().map(|(_, queen)| Child { parent: node.clone(), queen }));
    }
}
