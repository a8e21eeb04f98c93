//! A complete search on a list of free squares, for a board of any size, that tries the bound at each step.
//!
//! The fractional solution also guides it: it branches on the most decided line, likeliest square first.

mod descent;

use std::ops::ControlFlow;

use descent::{Branch, Descent, MOST_BOUNDED, NANOSECONDS_PER_VISIT};

use super::complete::{Basket, Complete, Ending, Progress};
use super::frontier::{Frontier, Part, Room};
use crate::base::random::Random;
use crate::board::Remainder;
use crate::search::lines::{Crossing, crossings};

pub(super) struct Bounded<'a> {
    remainder: &'a Remainder,
    squares: Vec<Crossing>,
    lines: usize,
    frontier: Frontier<Branch>,
}

impl<'a> Bounded<'a> {
    /// With all that it leaves over.
    pub(super) fn bytes_per_stint(remainder: &Remainder) -> u64 {
        let squares = remainder.open_squares().count() as u64;
        let queens = remainder.rows.len() as u64;
        let lines = 2 * queens + (4 * remainder.n as u64).min(2 * squares);
        let scales = 8 * lines * (queens.min(MOST_BOUNDED as u64) + 8);
        // A square is listed three times, and four in the bound. It may be left over, in a list that doubles as it grows.
        squares * (88 + 2 * size_of::<Part<Branch>>() as u64) + scales + 4 * queens * queens
    }

    /// A seed other than 0 shuffles the squares, and with them the order of the search.
    pub(super) fn new(remainder: &'a Remainder, seed: u64, room: Room) -> Self {
        let (mut squares, lines) = crossings(remainder);
        if seed != 0 {
            Random::new(seed).shuffle(&mut squares);
        }
        Self { remainder, squares, lines, frontier: Frontier::new(Branch::root(lines), room) }
    }
}

impl Complete for Bounded<'_> {
    fn round(&mut self, nanoseconds: u64, basket: &Basket) -> ControlFlow<Ending> {
        let Self { remainder, squares, lines, frontier } = self;
        // However large the board, a stint must get somewhere.
        let budget = (nanoseconds / NANOSECONDS_PER_VISIT).max(20 * squares.len() as u64);
        let stints = frontier.affordable(2 * rayon::current_num_threads());
        let deepest_last = frontier.takes_newest() || !basket.wants_only_one();
        let stint = |branch: &Branch, _| {
            let mut stint = Descent::new(remainder, squares, *lines, basket.hand()).search(branch, budget)?;
            if deepest_last {
                stint.leftovers.reverse();
            }
            ControlFlow::Continue(stint)
        };
        frontier.round(stints, stint).map_continue(drop)
    }

    fn progress(&self) -> Progress {
        self.frontier.progress()
    }
}
