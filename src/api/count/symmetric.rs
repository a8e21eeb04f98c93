//! Counting only the solutions that a turn leaves unchanged.

use std::fmt;
use std::time::Duration;

use super::estimate::Estimate;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::board::LARGEST_NARROW;
use crate::job::published;
use crate::search::backtrack::{QuarterTurns, SymmetricSearch, core_seconds};
use crate::split::numbering::LARGEST_SPLIT;

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees (OEIS A032522), up to N = 32
    #[cfg_attr(feature = "cli", value(name = "half-turn"))]
    Half,
    /// By 90 degrees (OEIS A033148), up to N = 64
    #[cfg_attr(feature = "cli", value(name = "quarter-turn"))]
    Quarter,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Half { "half-turn" } else { "quarter-turn" })
    }
}

impl Turn {
    pub(super) fn check_size(self, n: usize) -> Result<(), Error> {
        match self {
            Self::Half => Error::check_size(n, LARGEST_SPLIT, "the half turn"),
            Self::Quarter => Error::check_size(n, LARGEST_NARROW, "the quarter turn"),
        }
    }

    pub(super) fn count(self, n: usize, monitor: &Monitor) -> Result<u128, Error> {
        monitor.set(0.0);
        let count = match self {
            Self::Quarter => QuarterTurns { n }.count(monitor)?,
            Self::Half => {
                let [half, quarter] = SymmetricSearch { n }.all_turns(monitor)?;
                published::check_turns(n, half, quarter)?;
                half
            }
        };
        monitor.set(1.0);
        Ok(count)
    }

    pub(super) fn estimate(self, n: usize, budget: Duration, monitor: &Monitor) -> Result<Estimate, Error> {
        Ok(Estimate::of_tree(match self {
            Self::Half => core_seconds(&SymmetricSearch { n }, budget, monitor)?,
            Self::Quarter => core_seconds(&QuarterTurns { n }, budget, monitor)?,
        }))
    }
}
