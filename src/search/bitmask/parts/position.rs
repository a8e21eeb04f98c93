//! What is left to search, and the plain search of it.

use super::matching::Matching;
use super::rows::Rows;
use crate::base::bits::members;

/// Whether a count should give up, given what it has found so far.
pub(in crate::search::bitmask) type Stop<'a> = &'a dyn Fn(u128) -> bool;

/// With fewer moves left than this, the plain search does not ask whether to stop.
const SHORT: usize = 3;

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a search copies one for each move, and must not allocate")]
pub(in crate::search::bitmask) enum Position {
    Rows(Rows),
    Matching(Matching),
}

/// Each solution of its position stands for `weight` of the whole count's.
pub(super) struct Part {
    pub position: Position,
    pub weight: u64,
}

impl Part {
    pub(super) fn of_rows(rows: Rows, weight: usize) -> Self {
        Self { position: Position::Rows(rows), weight: weight as u64 }
    }
}

/// The parts of a count come in numbered groups, since there may be too many to list. A group may be empty.
pub(super) trait Groups: Send + Sync {
    fn len(&self) -> u64;
    fn group(&self, number: u64) -> Vec<Part>;
}

/// A count whose parts are few.
impl<F: Fn() -> Vec<Part> + Send + Sync> Groups for F {
    fn len(&self) -> u64 {
        1
    }

    fn group(&self, _: u64) -> Vec<Part> {
        self()
    }
}

impl Position {
    /// It is a solution if this is 0. A move that places images too does the work of several.
    pub fn moves_left(&self) -> usize {
        match self {
            Self::Rows(rows) => rows.unfilled.count_ones() as usize,
            Self::Matching(matching) => matching.unmatched.count_ones() as usize / 2,
        }
    }

    /// The set of those that may come next.
    pub fn moves(&self) -> u64 {
        match self {
            _ if self.moves_left() == 0 => 0,
            Self::Rows(rows) => rows.moves(),
            Self::Matching(matching) => matching.moves(),
        }
    }

    pub fn after(&self, next: usize) -> Self {
        let mut after = self.clone();
        match &mut after {
            Self::Rows(rows) => assert!(rows.fill_first(next)),
            Self::Matching(matching) => matching.pair_with(next),
        }
        after
    }

    /// Whether it is plain that it has no solution.
    pub fn is_stuck(&self) -> bool {
        matches!(self, Self::Rows(rows) if rows.is_stuck())
    }

    /// The solutions that begin with one of these moves, or 1 if it is one itself. They are too few if it is stopped. A
    /// call adds at most 64, so the counter cannot wrap in a search that ends.
    pub fn count(&self, moves: u64, stop: Stop) -> u128 {
        match self.moves_left() {
            0 => return 1,
            1 => return moves.count_ones().into(),
            _ if self.is_stuck() => return 0,
            _ => {}
        }
        let mut found = 0;
        for next in members(moves) {
            if self.moves_left() >= SHORT && stop(found) {
                break;
            }
            let child = self.after(next);
            found += child.count(child.moves(), stop);
        }
        found
    }
}
