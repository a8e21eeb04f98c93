//! A count as a job: numbered units, grouped into pieces, dealt to shards and threads, and recorded.

#[cfg(feature = "cli")]
pub(crate) mod checkpoint;
mod estimate;
mod ledger;
#[cfg(feature = "cli")]
pub(crate) mod merge;
mod run;
mod schedule;
#[cfg(feature = "cli")]
pub(crate) mod store;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use ledger::Ledger;
pub(crate) use schedule::{Shard, spread};

use crate::Error;
use crate::backtrack::SymmetricSearch;
use crate::split::{Plan, SIXTHS};

/// Bounds the lines of a checkpoint.
const MOST_PIECES: u64 = 100_000;

/// Consecutive units. The split's come first, then those of the search for symmetric solutions.
pub(crate) type Span = Range<u64>;

/// What a shard is made of, and what a checkpoint records as one line once it is done.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub span: Span,
    /// A guess at its time, for scheduling and progress only.
    pub cost: f64,
    /// Pieces are dealt to shards in this order: the layer of the first bundle, and the sum of sizes.
    rank: (usize, u64),
}

pub(crate) struct Job {
    pub plan: Plan,

    split_units: u64,
    symmetric: Option<SymmetricSearch>,
    /// In order, covering all the units.
    pieces: Vec<Piece>,
}

impl Job {
    /// The board must have at most 32 rows, and be empty if `unique`.
    pub(crate) fn new(open_rows: &[u64], unique: bool) -> Self {
        let plan = Plan::new(open_rows);
        let (bundles, steps) = (plan.bundles(), plan.steps());
        let per_piece = bundles.div_ceil(MOST_PIECES).max(1);
        let piece = |first: u64| {
            let bundles = first..bundles.min(first + per_piece);
            let extents = bundles.clone().map(|bundle| plan.extent(bundle));
            let (size, cost) = extents.fold((0, 1.0), |(size, cost), e| (size + e.size, cost + e.cost));
            Piece {
                span: bundles.start * steps..bundles.end * steps,
                cost,
                rank: (plan.extent(first).layer, size),
            }
        };
        let mut pieces: Vec<_> = (0..bundles).step_by(per_piece as usize).map(piece).collect();

        let (n, split_units) = (open_rows.len(), bundles * steps);
        let symmetric = unique.then_some(SymmetricSearch { n });
        if let Some(search) = symmetric {
            let (units, per_piece) = (split_units..split_units + search.units(), n.max(1));
            // Measured: this search is about a fiftieth of the split's time.
            let total: f64 = pieces.iter().map(|piece| piece.cost).sum();
            let cost = 1.0 + total / 50.0 * per_piece as f64 / search.units() as f64;
            let span = |first: u64| first..units.end.min(first + per_piece as u64);
            let piece = |first| Piece { span: span(first), cost, rank: (usize::MAX, 0) };
            pieces.extend(units.clone().step_by(per_piece).map(piece));
        }
        Self { plan, split_units, symmetric, pieces }
    }

    pub(crate) fn units(&self) -> u64 {
        self.pieces.last().map_or(0, |piece| piece.span.end)
    }

    /// The piece that has `unit`, which must exist.
    fn piece_of(&self, unit: u64) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= unit)]
    }

    /// The cost of a span that lies within one piece.
    fn cost(&self, span: &Span) -> f64 {
        let piece = self.piece_of(span.start);
        piece.cost * (span.end - span.start) as f64 / (piece.span.end - piece.span.start) as f64
    }

    /// The count, from the sum of the subtotals of all the units.
    pub(crate) fn total(&self, sixths: u128) -> Result<u128, Error> {
        exact_quotient(sixths, if self.symmetric.is_some() { 8 * SIXTHS } else { SIXTHS })
    }
}

/// A remainder can only come from a wrong subtotal.
pub(crate) fn exact_quotient(sum: u128, divisor: u128) -> Result<u128, Error> {
    match sum % divisor {
        0 => Ok(sum / divisor),
        _ => Err(Error::CheckFailed(format!("the subtotals do not add up to a multiple of {divisor}"))),
    }
}
