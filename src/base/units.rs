//! A count as numbered units: what a job asks of any method, to run, save, shard, time and audit it.

use std::cmp::Reverse;
use std::ops::{Deref, Range};

use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;

/// Subtotals are in sixths of a solution, which makes every weight of the split whole.
pub(crate) const SIXTHS: u128 = 6;

/// Consecutive units.
pub(crate) type Span = Range<u64>;

/// A count whose work is numbered. What a unit's subtotal is depends on no machine, kernel or tuning.
pub(crate) trait Numbered: Send + Sync {
    fn pieces(&self) -> &Pieces;

    /// A guess at the time of each piece, in any measure. No result depends on it.
    fn costs(&self) -> Vec<f64>;

    /// The fastest way to run on up to `threads` threads.
    fn fit(&self, threads: usize, limits: Limits) -> Result<Fit, Error>;

    fn worker(&self, method: Method, fit: Fit) -> Box<dyn Worker + '_>;

    /// The count, from the sum of the subtotals of all the units.
    fn total(&self, sixths: u128) -> Result<u128, Error>;

    /// How many consecutive units an estimate should time at once. It divides the length of every piece.
    fn units_per_sample(&self) -> u64 {
        1
    }

    /// The layer that a unit belongs to, in a count that has layers.
    fn layer_of(&self, _unit: u64) -> Option<usize> {
        None
    }

    /// Whether the weights stand for everything that is to be counted, and for nothing twice.
    fn test_weights(&self, _seed: u64, _monitor: &Monitor) -> Result<bool, Error> {
        Err(Error::Unsupported("only the colour split has a test of its weights".into()))
    }
}

/// One thread's means to work through units.
pub(crate) trait Worker {
    /// Does the first unit of `span`, and perhaps more.
    fn advance(&mut self, span: &Span, monitor: &Monitor) -> Result<Done, Error>;

    /// Prepares for `unit` to take as long as it would in a real count, where others come before it. This worker's
    /// subtotals are worthless from then on.
    fn rehearse(&mut self, _unit: u64) {}
}

/// The start of a span, done.
pub(crate) struct Done {
    /// The first unit that is not.
    pub end: u64,
    pub sixths: u128,
}

#[derive(Clone, Copy)]
pub(crate) enum Method {
    Fast(Backend),
    /// It shares no search with the fast one, and is far slower.
    Plain,
}

/// What a count may use, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// For the whole process.
    pub memory: Option<u64>,
    /// For each thread. By default it comes from the CPU.
    pub cache: Option<u64>,
}

/// The threads and tuning that a count will run with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    pub threads: usize,
    /// For the whole process. It errs on the high side.
    pub peak_bytes: u64,
    /// The position in the method's list of tunings, and the cache that they are for.
    pub rung: usize,
    pub cache: u64,
}

/// What a shard is made of, and what a checkpoint records as one line once it is done.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub span: Span,
    /// These two rank it for dealing.
    pub layer: Option<usize>,
    pub size: u64,
}

/// In order, covering all the units.
pub(crate) struct Pieces(pub Vec<Piece>);

impl Deref for Pieces {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.0
    }
}

impl Pieces {
    pub(crate) fn units(&self) -> u64 {
        self.last().map_or(0, |piece| piece.span.end)
    }

    /// The position of the piece that has `unit`, which must exist.
    pub(crate) fn position_of(&self, unit: u64) -> usize {
        self.partition_point(|piece| piece.span.end <= unit)
    }

    /// The pieces of each of `count` shards. Every format version depends on this order.
    pub(crate) fn deal(&self, count: u32) -> Vec<Vec<&Piece>> {
        let mut ranked: Vec<_> = self.iter().collect();
        ranked.sort_by_key(|piece| (piece.layer.unwrap_or(usize::MAX), Reverse(piece.size)));
        let count = count as usize;
        let mut shards = vec![Vec::new(); count];
        for (i, piece) in ranked.into_iter().enumerate() {
            // Back and forth, so that no shard always gets the largest of a round.
            let turn = i % (2 * count);
            shards[turn.min(2 * count - 1 - turn)].push(piece);
        }
        shards
    }
}

/// A remainder can only come from a wrong subtotal.
pub(crate) fn exact_quotient(sum: u128, divisor: u128) -> Result<u128, Error> {
    match sum % divisor {
        0 => Ok(sum / divisor),
        _ => Err(Error::CheckFailed(format!("the subtotals do not add up to a multiple of {divisor}"))),
    }
}
