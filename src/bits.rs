//! Integers as sets of small numbers.

/// The members of `set`, least first.
#[inline(always)]
pub(crate) fn members(set: impl Into<u64>) -> Members {
    Members(set.into())
}

pub(crate) struct Members(u64);

impl Iterator for Members {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let least = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(least)
    }
}

/// The set of all numbers below `len`, which is at most 64.
#[inline(always)]
pub(crate) fn below(len: usize) -> u64 {
    u64::MAX.checked_shr(64 - len as u32).unwrap_or(0)
}

/// `set` with each member `i` replaced by `len - 1 - i`.
pub(crate) fn reversed(set: u64, len: usize) -> u64 {
    set.reverse_bits().checked_shr(64 - len as u32).unwrap_or(0)
}

/// `set` with each member moved up by `steps`, wrapping at `len`, which is from 1 to 32.
pub(crate) fn rotated(set: u64, len: usize, steps: usize) -> u64 {
    let moved = set << (steps % len);
    (moved | moved >> len) & below(len)
}

/// A set of numbers below a bound that may be in the billions.
pub(crate) struct BitSet(Vec<u64>);

impl BitSet {
    pub(crate) fn new(bound: usize) -> Self {
        Self(vec![0; bound.div_ceil(64)])
    }

    pub(crate) fn contains(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    pub(crate) fn toggle(&mut self, number: usize) {
        self.0[number / 64] ^= 1 << (number % 64);
    }

    /// Whether the number is new.
    pub(crate) fn insert(&mut self, number: usize) -> bool {
        let new = !self.contains(number);
        self.0[number / 64] |= 1 << (number % 64);
        new
    }
}

/// The columns that a queen in the column `queen`, a set of one, attacks `distance` rows away.
#[inline(always)]
pub(crate) fn attacked(queen: u64, distance: usize) -> u64 {
    queen | queen << (distance % 64) | queen >> (distance % 64)
}
