//! The turns that may leave a solution unchanged.

use std::fmt;

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees (OEIS A032522), up to N = 48
    #[cfg_attr(feature = "cli", value(name = "half-turn"))]
    Half,
    /// By 90 degrees (OEIS A033148), up to N = 77
    #[cfg_attr(feature = "cli", value(name = "quarter-turn"))]
    Quarter,
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Half { "half-turn" } else { "quarter-turn" })
    }
}
