//! The methods that a caller can ask for.

use std::fmt;

/// A method of counting or listing. All give the same count.
///
/// ```
/// assert_eq!(nq_fast::Algorithm::Split.to_string(), "split");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest one that applies
    #[default]
    Auto,
    /// The colour split, which counts solutions without visiting them (N up to 32)
    Split,
    /// Backtracking with the columns and diagonals as bit masks
    Bitmask,
    /// Textbook backtracking, on one thread
    Classic,
    /// Testing every permutation, on one thread (N up to 13)
    Permutation,
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
