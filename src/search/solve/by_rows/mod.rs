//! A complete search row by row, by the vector sieve. It prunes little, but takes a hundredth of the others' time for a
//! position.

use std::ops::ControlFlow;

use super::complete::{Basket, Complete, Ending, Progress};
use super::frontier::{Frontier, Part, Room, Stint, Waiting};
use crate::base::simd::Backend;
use crate::board::{Board, Solution};
use crate::search::bitmask::{Partial, Tracer};

/// Measured, with AVX2.
const NANOSECONDS_PER_MOVE: u64 = 1;
const NANOSECONDS_PER_BRANCH: u64 = 2000;
const NANOSECONDS_PER_SOLUTION: u64 = 200;
/// A tree with more rows than this is cut at its first rows, so that all threads have some, and its size shows.
const SMALL: usize = 12;
const FIRST_ROWS: usize = 2;

impl Waiting for Partial {
    fn bytes(&self) -> u64 {
        size_of::<Part<Self>>() as u64
    }
}

pub(super) struct ByRows {
    backend: Backend,
    /// A branch with more rows left is cut further.
    most_rows: usize,
    frontier: Frontier<Partial>,
}

impl ByRows {
    pub(super) const LARGEST: usize = Partial::LARGEST;
    /// Its batches, its branches and the paths of as many solutions as are ever kept.
    pub(super) const BYTES_PER_STINT: u64 = 3 << 20;

    pub(super) fn new(board: &Board, backend: Backend, bytes: u64) -> Self {
        let root = Partial::new(board);
        let most_rows = root.rows_left().saturating_sub(FIRST_ROWS).clamp(SMALL, Partial::ROWS_IN_ONE_PASS);
        let room = Room { in_all: bytes, for_a_stint: Self::BYTES_PER_STINT };
        Self { backend, most_rows, frontier: Frontier::new(root, room) }
    }
}

impl Complete for ByRows {
    fn round(&mut self, nanoseconds: u64, basket: &Basket) -> ControlFlow<Ending> {
        let Self { backend, most_rows, .. } = *self;
        let stint = |start: &Partial, _| {
            let (mut tracer, mut hand) = (Tracer::new(backend), basket.hand());
            let mut leftovers = vec![Part { branch: start.clone(), share: 1.0 }];
            let mut spent = 0;
            while let Some(Part { branch, share }) = leftovers.pop() {
                spent += NANOSECONDS_PER_BRANCH;
                if branch.rows_left() > most_rows {
                    let children: Vec<_> = branch.children().collect();
                    let share = share / children.len() as f64;
                    leftovers.extend(children.into_iter().map(|branch| Part { branch, share }));
                } else {
                    branch.complete(&mut tracer, hand.room(), &mut |columns| {
                        spent += NANOSECONDS_PER_SOLUTION;
                        hand.add(|| Solution(columns.iter().map(|&column| column.into()).collect()))
                    })?;
                    spent += std::mem::take(&mut tracer.moves) * NANOSECONDS_PER_MOVE;
                }
                if spent >= nanoseconds / 2 {
                    break;
                }
            }
            ControlFlow::Continue(Stint { leftovers, nanoseconds: spent, lesson: () })
        };
        let stints = self.frontier.affordable(2 * rayon::current_num_threads());
        self.frontier.round(stints, stint).map_continue(drop)
    }

    fn progress(&self) -> Progress {
        self.frontier.progress()
    }
}
