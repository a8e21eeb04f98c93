//! Running, saving, merging, estimating and auditing the units of any numbering.

mod audit;
mod checkpoint;
mod count;
mod estimate;
mod findings;
mod header;
mod ledger;
pub(crate) mod published;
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
pub(crate) use count::{Count, LATEST_VERSION, PARTS_VERSION};
pub(crate) use estimate::Sample;
pub use findings::{Audit, CheckedPiece, Comparison, LayerSum};
pub(crate) use resume::{Recount, Saving, resume};
pub use shard::Shard;
pub use shard_set::{ShardFile, ShardSet};
pub(crate) use store::{TOTAL_OF_BREAKDOWN, counts_in};

use crate::base::units::{Numbered, Piece, Pieces, Span};

/// A numbering, with a guess at the time of each piece. No result depends on the guesses.
pub(crate) struct Job {
    pub numbering: Box<dyn Numbered>,
    costs: Vec<f64>,
}

impl Job {
    pub(crate) fn new(count: &Count) -> Self {
        Self::of(count.numbering())
    }

    pub(crate) fn of(numbering: Box<dyn Numbered>) -> Self {
        Self { costs: numbering.costs(), numbering }
    }

    fn pieces(&self) -> &Pieces {
        self.numbering.pieces()
    }

    fn pieces_of(&self, shard: Shard) -> Vec<&Piece> {
        self.pieces().deal(shard.count()).swap_remove(shard.index() as usize - 1)
    }

    /// The cost of a span that lies within one piece.
    pub(crate) fn cost(&self, span: &Span) -> f64 {
        let index = self.pieces().position_of(span.start);
        let whole = &self.pieces()[index].span;
        self.costs[index] * (span.end - span.start) as f64 / (whole.end - whole.start) as f64
    }
}
