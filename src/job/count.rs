//! Which count a file is of, and so how its units are numbered.

use super::published;
use crate::base::error::{Error, Variant};
use crate::base::units::Numbered;
use crate::split::numbering::{Numbering, Problem, Version};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Count {
    Split { problem: Problem, version: Version },
}

impl Count {
    pub(super) fn numbering(&self) -> Box<dyn Numbered> {
        match self {
            Self::Split { problem, version } => Box::new(Numbering::new(problem.clone(), *version)),
        }
    }

    pub(super) fn format_version(&self) -> u32 {
        match self {
            Self::Split { version, .. } => *version as u32,
        }
    }

    /// How this differs from the `wanted` one, in words, whatever their format versions.
    pub(crate) fn other_question(&self, wanted: &Self) -> Option<String> {
        match (self, wanted) {
            (Self::Split { problem, .. }, Self::Split { problem: wanted, .. }) => problem.difference(wanted),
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
        }
    }
}
