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

/// The columns that a queen in the column `queen`, a set of one, attacks `distance` rows away.
#[inline(always)]
pub(crate) fn attacked(queen: u64, distance: usize) -> u64 {
    queen | queen << (distance % 64) | queen >> (distance % 64)
}

/// The golden ratio, modulo 1, in 64 bits. Its multiples lie evenly, however many are taken.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Each of `0..len` once, in an order of which every stretch is an even sample of the whole.
pub(crate) fn spread(len: usize) -> impl Iterator<Item = usize> {
    let mut order: Vec<_> = (0..len).collect();
    order.sort_unstable_by_key(|&i| (i as u64).wrapping_mul(GOLDEN));
    order.into_iter()
}
