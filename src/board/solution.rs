//! A full board of queens that do not attack one another.

use std::fmt;

use super::symmetry::{canonical, is_canonical};

/// A solution: the column of each row's queen. Solutions order lexicographically.
///
/// ```
/// let first = nq_fast::solutions(4)?.next().unwrap();
/// // . Q . .
/// // . . . Q
/// // Q . . .
/// // . . Q .
/// assert_eq!(first.to_string(), "1 3 0 2");
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Solution(pub(crate) Vec<u32>);

impl Solution {
    /// The largest size that is made or read. Later versions may raise it.
    pub const LARGEST: usize = 1_000_000_000;

    /// The column of each row's queen, from the top row. Columns count from 0.
    ///
    /// ```
    /// assert_eq!(nq_fast::solutions(4)?.last().unwrap().columns(), [2, 0, 3, 1]);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn columns(&self) -> &[u32] {
        &self.0
    }

    /// Whether it is the least of its rotations and reflections. One solution of each class is.
    ///
    /// ```
    /// assert_eq!(nq_fast::solutions(8)?.filter(|s| s.is_canonical()).count(), 12);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn is_canonical(&self) -> bool {
        is_canonical(&self.0, &mut Vec::new())
    }

    /// The least of its rotations and reflections.
    ///
    /// ```
    /// let solution: nq_fast::Solution = "2 0 3 1".parse()?;
    /// assert_eq!(solution.canonical().columns(), [1, 3, 0, 2]);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self(canonical(&self.0))
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(row, column)| write!(f, "{}{column}", if row > 0 { " " } else { "" }))
    }
}
