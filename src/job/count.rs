//! Which count a file is of, and so how its units are numbered.

use super::published;
use crate::base::algorithm::Algorithm;
use crate::base::error::{Error, Variant};
use crate::base::units::Numbered;
use crate::search::bitmask::{Backtracker, Question};
use crate::split::numbering::{Numbering, Problem, Version};

/// That of the backtracker. The earlier ones are the split's.
pub(crate) const PARTS_VERSION: u32 = 4;
pub(crate) const LATEST_VERSION: u32 = PARTS_VERSION;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Count {
    Split {
        problem: Problem,
        version: Version,
    },
    /// Quarter turns, superqueens, or a rectangle that is no classic board.
    Parts(Question),
}

impl Count {
    pub(super) fn numbering(&self) -> Box<dyn Numbered> {
        match self {
            Self::Split { problem, version } => Box::new(Numbering::new(problem.clone(), *version)),
            Self::Parts(question) => Box::new(Backtracker::new(question)),
        }
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Split { .. } => Algorithm::Split,
            Self::Parts(_) => Algorithm::Bitmask,
        }
    }

    pub(super) fn format_version(&self) -> u32 {
        match self {
            Self::Split { version, .. } => *version as u32,
            Self::Parts(_) => PARTS_VERSION,
        }
    }

    /// How this differs from the `wanted` one, in words, whatever their format versions.
    pub(crate) fn other_question(&self, wanted: &Self) -> Option<String> {
        match (self, wanted) {
            (Self::Split { problem, .. }, Self::Split { problem: wanted, .. }) => problem.difference(wanted),
            _ if self == wanted => None,
            _ if self.name() == wanted.name() => {
                Some("it is for a board with other given queens or blocked squares".into())
            }
            _ => Some(format!("it counts {}, not {}", self.name(), wanted.name())),
        }
    }

    /// All but its given queens and blocked squares, in words.
    fn name(&self) -> String {
        match self {
            Self::Split { problem, .. } => {
                format!("{} solutions for N = {}", problem.kind.name(), problem.n())
            }
            Self::Parts(Question::QuarterTurns { n }) => format!("only quarter-turn solutions for N = {n}"),
            Self::Parts(Question::Board { rules, open_rows, is_unique }) => {
                let which = if *is_unique { "only unique" } else { "all" };
                format!("{which} solutions for N = {} ({rules})", open_rows.len())
            }
            Self::Parts(Question::Rectangle(board)) => {
                format!("the placements for K = {} on {}x{}", board.queens(), board.rows(), board.columns())
            }
        }
    }

    /// The same, with the format versions.
    pub(super) fn difference(&self, wanted: &Self) -> Option<(Variant, String)> {
        if let Some(difference) = self.other_question(wanted) {
            return Some((Error::OtherCount, difference));
        }
        let (own, wanted) = (self.format_version(), wanted.format_version());
        (own != wanted).then(|| {
            (Error::OtherFormatVersion as Variant, format!("it has format version {own}, not {wanted}"))
        })
    }

    /// Passes on its total, unless a published value contradicts that.
    pub(super) fn checked(&self, total: u128) -> Result<u128, Error> {
        match self {
            Self::Split { problem, .. } => published::checked(problem, total),
            Self::Parts(_) => Ok(total),
        }
    }
}
