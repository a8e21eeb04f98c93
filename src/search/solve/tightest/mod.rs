//! A complete search that branches on the row or column with the fewest free squares.
//!
//! Solving starts with short random dives. They find a solution of a loose board, where one long
//! search could get lost, and on a tight one they learn which lines fail most.

mod explorer;
mod position;

use std::ops::ControlFlow;
use std::sync::Arc;

use explorer::{Branch, Explorer};
use position::{Outlook, Position};

use super::complete::{Basket, Complete, Ending, Progress};
use super::frontier::{Frontier, Part, Room, Stint};
use crate::base::bits::members;
use crate::base::simd::Backend;
use crate::board::Board;
use crate::search::tree::{Tree, expected_nodes};

/// The positions in a dive, and in a stint.
const DIVE: usize = 300;
const STINT: usize = 10_000;
/// What each line weighs at first. A failure adds 1, and should sway a search for many solutions less.
const WEIGHT_FOR_ONE: f32 = 20.0;
const WEIGHT_FOR_MANY: f32 = 1000.0;

/// Measured.
fn nanoseconds_per_position(n: usize) -> u64 {
    if n <= 32 { 60 } else { 100 }
}

pub(super) struct Tightest {
    root: Arc<Position>,
    /// It makes the dives, and keeps what all have learned.
    explorer: Explorer,
    frontier: Frontier<Branch>,
}

impl Tightest {
    /// A stint has a position for each queen and keeps a copy, and it leaves over at most a branch for each square.
    pub(super) fn bytes_per_stint(n: usize) -> u64 {
        (2 * (n + 2) * size_of::<Position>() + 2 * n * n * size_of::<Part<Branch>>()) as u64
    }

    /// For a board of up to 64, in so many bytes.
    pub(super) fn new(board: &Board, wants_only_one: bool, backend: Backend, seed: u64, bytes: u64) -> Self {
        let root = Arc::new(Position::new(board));
        let weight = if wants_only_one { WEIGHT_FOR_ONE } else { WEIGHT_FOR_MANY };
        let room = Room { in_all: bytes, for_a_stint: Self::bytes_per_stint(board.size()) };
        Self {
            explorer: Explorer::new(backend, [weight; 128], seed),
            frontier: Frontier::new(Branch::Root(root.clone()), room),
            root,
        }
    }

    /// These are no part of the complete search, so the basket must want only one solution.
    pub(super) fn dive(&mut self, dives: usize, basket: &Basket) -> ControlFlow<Ending> {
        assert!(basket.wants_only_one());
        for _ in 0..dives {
            self.explorer.explore(&self.root, DIVE, &mut basket.hand())?;
            if self.explorer.has_seen_all() {
                return ControlFlow::Break(Ending::Exhausted);
            }
        }
        ControlFlow::Continue(())
    }
}

impl Complete for Tightest {
    fn round(&mut self, nanoseconds: u64, basket: &Basket) -> ControlFlow<Ending> {
        let (backend, before) = (self.explorer.backend, self.explorer.weights);
        let per_position = nanoseconds_per_position(self.root.size());
        let stint = |start: &Branch, seed| {
            let mut explorer = Explorer::new(backend, before, seed);
            explorer.explore(&start.position(), STINT, &mut basket.hand())?;
            let nanoseconds = explorer.visited * per_position;
            ControlFlow::Continue(Stint {
                leftovers: explorer.leftovers(),
                nanoseconds,
                lesson: explorer.weights,
            })
        };
        let each_thread = (nanoseconds / (STINT as u64 * per_position)).max(1) as usize;
        let stints = self.frontier.affordable(each_thread * rayon::current_num_threads());
        let weights = &mut self.explorer.weights;
        for learned in self.frontier.round(stints, stint)? {
            for line in 0..weights.len() {
                weights[line] += learned[line] - before[line];
            }
        }
        // Old failures fade, which also keeps the weights small enough for adding 1 to tell.
        let excess = (weights.iter().copied().fold(0.0, f32::max) / 100_000.0).max(1.0);
        *weights = weights.map(|weight| (weight / excess).max(1.0));
        ControlFlow::Continue(())
    }

    fn progress(&self) -> Progress {
        self.frontier.progress()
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
        members(position.choices(line)).map(|choice| position.child(line, choice)).collect()
    }
}

/// A quick guess at the core time of a count.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    expected_nodes(&Unweighted(board), 32) * nanoseconds_per_position(board.size()) as f64 * 1e-9
}
