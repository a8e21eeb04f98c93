//! Which part of a count.

use std::fmt;
use std::str::FromStr;

use crate::base::error::Error;

/// One of several parts of a count, which need no coordination. It is written as `3/16`.
///
/// ```
/// assert_eq!("3/16".parse(), nq_fast::Shard::new(3, 16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };
    pub(super) const MOST: u32 = 100_000;

    /// Part `index` of `count`, from 1.
    ///
    /// # Errors
    ///
    /// If the index is 0 or past the count, or the count is past 100,000.
    pub fn new(index: u32, count: u32) -> Result<Self, Error> {
        if (1..=count).contains(&index) && count <= Self::MOST {
            return Ok(Self { index, count });
        }
        let most = Self::MOST;
        Err(Error::Syntax(format!("a shard is I/K, such as 3/16, with I from 1 to K and K at most {most}")))
    }

    /// Which part it is, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        Self::new(index.parse().unwrap_or(0), count.parse().unwrap_or(0))
    }
}
