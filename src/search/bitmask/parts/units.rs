//! Which solutions belong to which unit.
//!
//! Every count has the same vast number of units. The groups share them evenly, a group's parts share its own, and so do
//! the moves of each position, all the way down. A solution belongs to the unit at which its share begins. So any span
//! of units is a few whole subtrees, and work can be cut as finely as it is wanted.

use super::position::{Groups, Position};
use super::question::Question;
use crate::base::bits::members;
use crate::base::units::Span;

pub(in crate::search::bitmask) const UNITS: u64 = 1 << 48;

/// Takes a position, those of its moves whose solutions are wanted, and their weight. It returns whether to go on.
type Visit<'a> = dyn FnMut(&Position, u64, u64) -> bool + 'a;

/// One of `len` even shares of some units. It is empty if there are too few to go round.
fn share(units: &Span, index: u64, len: u64) -> Span {
    let bound =
        |index: u64| (u128::from(units.end - units.start) * u128::from(index) / u128::from(len)) as u64;
    units.start + bound(index)..units.start + bound(index + 1)
}

/// How much of what has this share is wanted.
#[derive(PartialEq)]
enum Wanted {
    None,
    Some,
    All,
}

fn how_much(share: &Span, wanted: &Span) -> Wanted {
    let end = share.end.max(share.start + 1);
    if end <= wanted.start || wanted.end <= share.start {
        Wanted::None
    } else if wanted.start <= share.start && end <= wanted.end {
        Wanted::All
    } else {
        Wanted::Some
    }
}

pub(in crate::search::bitmask) struct Parts(Box<dyn Groups>);

impl Parts {
    pub fn new(question: &Question) -> Self {
        Self(question.groups())
    }

    pub fn groups(&self) -> u64 {
        self.0.len()
    }

    /// The positions of the parts of one group.
    pub fn positions(&self, group: u64) -> impl Iterator<Item = Position> {
        self.0.group(group).into_iter().map(|part| part.position)
    }

    /// Visits subtrees that have just the solutions of the `wanted` units.
    pub fn cover(&self, wanted: &Span, visit: &mut Visit) {
        let groups = self.groups();
        let first_from = |unit: u64| (u128::from(unit) * u128::from(groups)).div_ceil(UNITS.into()) as u64;
        (first_from(wanted.start).saturating_sub(1)..first_from(wanted.end)).all(|number| {
            let parts = self.0.group(number);
            parts.iter().zip(0..).all(|(part, index)| {
                let units = share(&share(&(0..UNITS), number, groups), index, parts.len() as u64);
                match how_much(&units, wanted) {
                    Wanted::None => true,
                    Wanted::Some => descend(&part.position, part.weight, &units, wanted, visit),
                    Wanted::All => visit(&part.position, part.position.moves(), part.weight),
                }
            })
        });
    }
}

/// The same for a position that has these `units`, of which only some are wanted.
fn descend(position: &Position, weight: u64, units: &Span, wanted: &Span, visit: &mut Visit) -> bool {
    if position.moves_left() == 0 {
        return !wanted.contains(&units.start) || visit(position, 0, weight);
    }
    let moves = position.moves();
    let mut whole = 0;
    for (next, index) in members(moves).zip(0..) {
        let own = share(units, index, moves.count_ones().into());
        match how_much(&own, wanted) {
            Wanted::All => whole |= 1 << next,
            Wanted::Some if !descend(&position.after(next), weight, &own, wanted, visit) => return false,
            Wanted::Some | Wanted::None => {}
        }
    }
    whole == 0 || visit(position, whole, weight)
}
