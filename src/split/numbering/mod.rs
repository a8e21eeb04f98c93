//! What a checkpoint's numbers mean: a count as units, grouped into pieces, dealt to shards.
//!
//! All of this folder is frozen, because files depend on it. A unit's subtotal is a matter of
//! mathematics alone, which `oracle` states. To number differently, add a version.
//! docs/formats.md specifies each, and `weights` tests that the units stand for every term once.

pub(crate) mod arithmetic;
pub(crate) mod lines;
pub(crate) mod moment;
#[cfg(test)]
pub(crate) mod oracle;
mod problem;
pub(crate) mod sides;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod v1;
pub(crate) mod v2;
pub(crate) mod v3;
pub(crate) mod weights;

pub(crate) use problem::{Kind, LARGEST_SPLIT, Problem};
use terms::Terms;

use crate::base::error::Error;
use crate::base::units::{Piece, Pieces, SIXTHS, exact_quotient};

/// Bounds the lines of a checkpoint.
pub(crate) const MOST_PIECES: u64 = 100_000;
/// The rows whose queens name a unit of the search for symmetric solutions.
const SYMMETRIC_ROWS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    One = 1,
    Two = 2,
    Three = 3,
}

impl Version {
    pub(crate) const ALL: [Self; 3] = [Self::One, Self::Two, Self::Three];

    /// Whether it can number this count.
    pub(crate) fn takes(self, problem: &Problem) -> bool {
        match self {
            _ if problem.kind == Kind::HalfTurn => self == Self::Three,
            Self::One => true,
            Self::Two => problem.n() > 0 && problem.is_empty_board(),
            Self::Three => false,
        }
    }

    pub(crate) fn from_number(number: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|&version| version as u64 == number)
    }
}

/// How a version cuts the split into bundles, each of which is a unit at every one of its steps.
pub(crate) trait Bundles {
    fn bundles(&self) -> u64;
    fn steps(&self) -> u64;
    /// A bundle's layer, and an exact measure of its work that is comparable within the layer.
    fn layer_and_size(&self, bundle: u64) -> (usize, u64);
    fn terms(&self, bundle: u64, step: usize) -> Vec<Terms<'_>>;
}

/// Each unit is a bundle, and all are in layer 0. Their terms are of another form, which only its own workers read.
impl Bundles for v3::Plan {
    fn bundles(&self) -> u64 {
        self.units()
    }

    fn steps(&self) -> u64 {
        1
    }

    fn layer_and_size(&self, bundle: u64) -> (usize, u64) {
        (0, self.size(bundle))
    }

    fn terms(&self, _: u64, _: usize) -> Vec<Terms<'_>> {
        unreachable!("a half-turn count has workers of its own")
    }
}

pub(crate) enum Scheme {
    One(v1::Plan),
    Two(v2::Plan),
    Three(v3::Plan),
}

impl Scheme {
    fn bundles(&self) -> &dyn Bundles {
        match self {
            Self::One(plan) => plan,
            Self::Two(plan) => plan,
            Self::Three(plan) => plan,
        }
    }
}

/// What a unit is.
pub(crate) enum Work {
    Split,
    /// The symmetric solutions with queens in these columns, in the rows going up from the middle.
    Symmetric(Vec<usize>),
}

pub(crate) struct Numbering {
    pub problem: Problem,
    pub scheme: Scheme,
    split_units: u64,
    /// The split's come first, then those of the search for symmetric solutions, which have no layer. A piece's layer is
    /// that of its first bundle, and its size the sum of its bundles'.
    pub pieces: Pieces,
}

impl Numbering {
    /// The version must [take](Version::takes) the problem.
    pub(crate) fn new(problem: Problem, version: Version) -> Self {
        let scheme = match version {
            Version::One => Scheme::One(v1::Plan::new(&problem.open_rows)),
            Version::Two => Scheme::Two(v2::Plan::new(problem.n())),
            Version::Three => Scheme::Three(v3::Plan { n: problem.n() }),
        };
        Self::in_pieces(problem, scheme, MOST_PIECES)
    }

    /// Only tests depart from [`MOST_PIECES`].
    pub(crate) fn in_pieces(problem: Problem, scheme: Scheme, most_pieces: u64) -> Self {
        let plan = scheme.bundles();
        let (bundles, steps, n) = (plan.bundles(), plan.steps(), problem.n() as u64);
        let per_piece = bundles.div_ceil(most_pieces).max(1);
        let mut pieces: Vec<Piece> = Vec::new();
        for bundle in 0..bundles {
            let (layer, size) = plan.layer_and_size(bundle);
            // From version 2, a piece also ends with its layer.
            let may_join = |piece: &&mut Piece| {
                piece.span.end - piece.span.start < per_piece * steps
                    && (piece.layer == Some(layer) || matches!(scheme, Scheme::One(_)))
            };
            match pieces.last_mut().filter(may_join) {
                Some(piece) => (piece.span.end, piece.size) = (piece.span.end + steps, piece.size + size),
                None => pieces.push(Piece {
                    span: bundle * steps..(bundle + 1) * steps,
                    layer: Some(layer),
                    size,
                }),
            }
        }

        let split_units = bundles * steps;
        if problem.kind == Kind::Unique {
            let end = split_units + n.pow(SYMMETRIC_ROWS.min(problem.n() / 2) as u32);
            let piece = |first: u64| Piece { span: first..end.min(first + n.max(1)), layer: None, size: 0 };
            pieces.extend((split_units..end).step_by(problem.n().max(1)).map(piece));
        }
        Self { problem, scheme, split_units, pieces: Pieces(pieces) }
    }

    pub(crate) fn version(&self) -> Version {
        match self.scheme {
            Scheme::One(_) => Version::One,
            Scheme::Two(_) => Version::Two,
            Scheme::Three(_) => Version::Three,
        }
    }

    pub(crate) fn work(&self, unit: u64) -> Work {
        let n = self.problem.n();
        let digit = |number: u64, place: usize| number as usize / n.pow(place as u32) % n;
        unit.checked_sub(self.split_units).map_or(Work::Split, |number| {
            Work::Symmetric((0..SYMMETRIC_ROWS.min(n / 2)).map(|place| digit(number, place)).collect())
        })
    }

    /// The terms of one of the split's units.
    pub(crate) fn terms(&self, unit: u64) -> Vec<Terms<'_>> {
        let plan = self.scheme.bundles();
        plan.terms(unit / plan.steps(), (unit % plan.steps()) as usize)
    }

    /// `None` for symmetric solutions.
    pub(crate) fn layer_of(&self, unit: u64) -> Option<usize> {
        let plan = self.scheme.bundles();
        (unit < self.split_units).then(|| plan.layer_and_size(unit / plan.steps()).0)
    }

    /// The count, from the sum of the subtotals of all the units.
    pub(crate) fn total(&self, sixths: u128) -> Result<u128, Error> {
        exact_quotient(sixths, if self.problem.kind == Kind::Unique { 8 * SIXTHS } else { SIXTHS })
    }
}
