//! What an audit finds.

use std::ops::Range;
use std::path::PathBuf;

use super::checkpoint::Contributor;
use crate::base::simd::Kernel;
use crate::search::approximate::Approximate;

/// What an [`Auditor`](crate::Auditor) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The kernel that recomputed, or `None` for the plain version.
    pub kernel: Option<Kernel>,
    /// How many pieces have recorded work.
    pub recorded_pieces: usize,
    /// Those that were recomputed, in order.
    pub checked: Vec<CheckedPiece>,
    /// The recorded work by layer, in order.
    pub layers: Vec<LayerSum>,
    /// What did the recorded work.
    pub contributors: Vec<Contributor>,
    /// The shards that two files give one result for, where no build, kernel and CPU worked on both.
    pub confirmed_shards: Vec<u32>,
    /// The other shards that two files give one result for. Those may be one piece of work, copied.
    pub agreeing_shards: Vec<u32>,
    /// Whether the weights passed their test, if that was [asked for](crate::Auditor::weights).
    pub weights_ok: Option<bool>,
    /// The total beside its estimate, if that was [asked for](crate::Auditor::approximate).
    pub estimate: Option<Comparison>,
    /// The count, if it is finished and no fault was found.
    pub count: Option<u128>,
    /// Every check that failed, in words. The audit has passed if there are none.
    pub faults: Vec<String>,
}

/// The recorded part of one piece, recomputed. Subtotals are in sixths of a solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedPiece {
    /// Its number, from 0.
    pub number: usize,
    /// The file that records it.
    pub path: PathBuf,
    /// Its units that are recorded.
    pub units: Vec<Range<u64>>,
    /// What the file says.
    pub recorded: u128,
    /// What the audit found.
    pub recomputed: u128,
}

/// The recorded subtotals of one layer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LayerSum {
    /// The queens on even rows and even columns, counted from 0. On an even empty board the layer includes
    /// its mirror image. `None` for the symmetric solutions of a unique count, and for a count that has no layers.
    pub layer: Option<usize>,
    /// In sixths of a solution.
    pub sixths: u128,
    /// False if a piece of format version 1 lies across its edge, and so was credited to one side.
    pub exact: bool,
    /// The layer beside its estimate, if that was [asked for](crate::Auditor::approximate).
    pub estimate: Option<Comparison>,
}

/// A Monte Carlo estimate of some recorded work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The estimate.
    pub approximate: Approximate,
    /// How many standard errors it is above what is recorded.
    pub standard_errors: f64,
}

impl Comparison {
    /// `None` if the estimate has no error bar, or is 0.
    pub(super) fn new(approximate: Approximate, sixths: u128) -> Option<Self> {
        let standard_errors = approximate.errors_from(sixths as f64 / 6.0);
        (approximate.log10 + approximate.relative_error)
            .is_finite()
            .then_some(Self { approximate, standard_errors })
    }

    /// The fault, if the estimate contradicts what is recorded for `name`.
    pub(super) fn fault(self, name: &str) -> Option<String> {
        /// It must be this precise, and this many standard errors away.
        const PRECISE: f64 = 0.02;
        const TOO_FAR: f64 = 6.0;
        let distance = self.standard_errors.abs();
        (self.approximate.relative_error < PRECISE && distance > TOO_FAR).then(|| {
            format!("{name} is {distance:.0} standard errors from its estimate of {}", self.approximate)
        })
    }
}

impl CheckedPiece {
    /// Whether the file is right about it.
    pub fn agrees(&self) -> bool {
        self.recorded == self.recomputed
    }

    pub(super) fn fault(&self) -> Option<String> {
        let Self { path, recorded, number, units, recomputed } = self;
        let path = path.display();
        (!self.agrees()).then(|| {
            format!("{path} has {recorded} sixths for piece {number} (units {units:?}), not {recomputed}")
        })
    }
}

impl Audit {
    /// The chance that a sample of this size has one or more of `bad` wrong pieces.
    pub fn chance_to_catch(&self, bad: usize) -> f64 {
        let good = self.recorded_pieces.saturating_sub(bad);
        let misses = |drawn: usize| good.saturating_sub(drawn) as f64 / (self.recorded_pieces - drawn) as f64;
        1.0 - (0..self.checked.len()).map(misses).product::<f64>()
    }
}
