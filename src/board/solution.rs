//! A full board of queens that do not attack one another.

use std::fmt;
use std::ops::Index;

use super::check::{Fault, verify};
use super::symmetry::{canonical, is_canonical};
use crate::base::square::Square;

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
    pub fn columns(&self) -> &[u32] {
        &self.0
    }

    /// The queens' squares, from the top row.
    pub fn squares(&self) -> impl ExactSizeIterator<Item = Square> + '_ {
        self.0.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize))
    }

    /// The solution after a quarter turn clockwise.
    ///
    /// ```
    /// let solution = nq_fast::Solution::try_from(vec![0, 2, 4, 1, 3])?;
    /// assert_eq!(solution.rotated().columns(), [4, 1, 3, 0, 2]);
    /// assert_eq!(solution.mirrored().columns(), [4, 2, 0, 3, 1]);
    /// # Ok::<(), nq_fast::Fault>(())
    /// ```
    #[must_use]
    pub fn rotated(&self) -> Self {
        let n = self.0.len();
        let mut columns = vec![0; n];
        self.squares().for_each(|Square { row, column }| columns[column] = (n - 1 - row) as u32);
        Self(columns)
    }

    /// The solution with left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self(self.0.iter().map(|&column| self.0.len() as u32 - 1 - column).collect())
    }

    /// Whether it is the least of its rotations and reflections. One solution of each class is.
    pub fn is_canonical(&self) -> bool {
        is_canonical(&self.0, &mut Vec::new())
    }

    /// The least of its rotations and reflections.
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

/// Takes each row's column, from 0, if they are a solution.
impl TryFrom<Vec<u32>> for Solution {
    type Error = Fault;

    fn try_from(columns: Vec<u32>) -> Result<Self, Fault> {
        verify(&columns).map(|()| Self(columns))
    }
}

/// The column of a row's queen. It panics if there is no such row.
impl Index<usize> for Solution {
    type Output = u32;

    fn index(&self, row: usize) -> &u32 {
        &self.0[row]
    }
}
