//! Running, saving, merging, estimating and auditing the units of any numbering.

mod audit;
mod checkpoint;
mod estimate;
mod findings;
mod ledger;
pub(crate) mod published;
#[cfg(test)]
mod replay;
mod resume;
mod run;
mod schedule;
mod shard;
mod shard_set;
mod store;
#[cfg(test)]
mod tests;

pub use audit::Auditor;
#[cfg(fuzzing)]
pub(crate) use checkpoint::Checkpoint;
pub use checkpoint::Contributor;
pub(crate) use estimate::Sample;
pub use findings::{Audit, CheckedPiece, Comparison, LayerSum};
pub(crate) use resume::{Recount, Saving, resume};
pub use shard::Shard;
pub use shard_set::{ShardFile, ShardSet};
pub(crate) use store::{TOTAL_OF_BREAKDOWN, counts_in};

use crate::split;
use crate::split::numbering::{Numbering, Piece, Problem, Span, Version};

/// A numbering, with a guess at the time of each piece. No result depends on the guesses.
pub(crate) struct Job {
    pub numbering: Numbering,
    costs: Vec<f64>,
}

impl Job {
    pub(crate) fn new(problem: Problem, version: Version) -> Self {
        Self::of(Numbering::new(problem, version))
    }

    fn of(numbering: Numbering) -> Self {
        let mut costs: Vec<_> =
            numbering.pieces.iter().map(|piece| 1.0 + split::cost(&numbering, piece)).collect();
        let split_pieces = numbering.pieces.partition_point(|piece| piece.layer.is_some());
        let (split, symmetric) = costs.split_at_mut(split_pieces);
        // Measured: the search for symmetric solutions is about a fiftieth of the split's time.
        symmetric.fill(1.0 + split.iter().sum::<f64>() / 50.0 / symmetric.len() as f64);
        Self { numbering, costs }
    }

    fn pieces_of(&self, shard: Shard) -> Vec<&Piece> {
        self.numbering.deal(shard.count()).swap_remove(shard.index() as usize - 1)
    }

    /// The cost of a span that lies within one piece.
    fn cost(&self, span: &Span) -> f64 {
        let index = self.numbering.piece_of(span.start);
        let whole = &self.numbering.pieces[index].span;
        self.costs[index] * (span.end - span.start) as f64 / (whole.end - whole.start) as f64
    }
}
