//! The counts of one colour, by the anchor's column set (the *cell*) and the partner's (the *tier*).
//!
//! An entry is `low + 128 * high`, a byte each. If either byte is [`UNKNOWN`], the entry has
//! overflowed for good, and is recounted by plain enumeration.
//!
//! The inner loop only adds to `low`. In a narrow table it saturates, and `high` stays zero. In a
//! *wide* one, it leaves to [`Table::carry`] any addition that would fill a byte.

use bytemuck::{bytes_of_mut, cast_slice};

use super::planes::transpose_bytes;
use crate::base::simd::{Simd, vectorised};

pub(super) const UNKNOWN: u8 = u8::MAX;

/// Stored window by window, and within a window tier by tier. A *block* is a square of entries:
/// as many tiers of one window as it has cells.
pub(super) struct Table<S: Simd> {
    low: Vec<S::Vector>,
    /// Empty until the first carry. Only the blocks that `carried` names mean anything.
    high: Vec<S::Vector>,
    carried: Vec<bool>,
    /// The tiers, rounded up to whole blocks.
    stride: usize,
    wide: bool,
}

impl<S: Simd> Table<S> {
    pub(super) fn new(wide: bool) -> Self {
        Self { low: Vec::new(), high: Vec::new(), carried: Vec::new(), stride: 0, wide }
    }

    pub(super) fn is_wide(&self) -> bool {
        self.wide
    }

    pub(super) fn reset(&mut self, cells: usize, tiers: usize) {
        self.stride = tiers.next_multiple_of(S::BYTES);
        let len = cells.div_ceil(S::BYTES) * self.stride;
        self.low.clear();
        self.low.reserve_exact(len);
        self.low.resize(len, bytemuck::Zeroable::zeroed());
        self.carried.clear();
        self.carried.resize(len / S::BYTES, false);
    }

    /// The `low` bytes of some windows, end to end.
    pub(super) fn windows_mut(&mut self, first: usize, count: usize) -> &mut [S::Vector] {
        &mut self.low[first * self.stride..][..count * self.stride]
    }

    /// Where a window starts, for prefetching.
    pub(super) fn window_address(&self, window: usize) -> *const S::Vector {
        &self.low[window * self.stride]
    }

    #[inline(always)]
    pub(super) fn increment(&mut self, simd: S, cell: usize, tier: usize) {
        let window = cell / S::BYTES;
        let low = &mut bytes_of_mut(&mut self.low[window * self.stride + tier])[cell % S::BYTES];
        *low = low.saturating_add(1);
        if *low == u8::MAX && self.wide {
            self.carry(simd, window, tier, &[0; 64]);
        }
    }

    /// Adds `amounts`, each below 2^15, to one tier of a window. It brings every `low` there below 128
    /// and not just the full ones, because `high` is seldom in cache.
    #[inline(always)]
    pub(super) fn carry(&mut self, simd: S, window: usize, tier: usize, amounts: &[u16; 64]) {
        debug_assert!(self.wide);
        let at = window * self.stride + tier;
        self.open_high(simd, at / S::BYTES);
        let (mut low, mut high) = (self.low[at], self.high[at]);
        for ((low, high), amount) in
            bytes_of_mut(&mut low).iter_mut().zip(bytes_of_mut(&mut high)).zip(amounts)
        {
            let sum = u16::from(*low).wrapping_add(*amount);
            (*low, *high) = ((sum % 128) as u8, (u16::from(*high) + sum / 128).min(UNKNOWN.into()) as u8);
        }
        (self.low[at], self.high[at]) = (low, high);
    }

    #[inline(always)]
    fn open_high(&mut self, simd: S, block: usize) {
        if !std::mem::replace(&mut self.carried[block], true) {
            if self.high.len() < self.low.len() {
                self.high.reserve_exact(self.low.len() - self.high.len());
                self.high.resize(self.low.len(), simd.zero());
            }
            self.high[block * S::BYTES..][..S::BYTES].fill(simd.zero());
        }
    }

    /// Copies the `picks` of one window into blank cells of another, taking tier `i` from `tiers[i]`.
    #[inline(always)]
    pub(super) fn copy(&mut self, simd: S, windows: [usize; 2], picks: &S::Shuffle, tiers: &[u16]) {
        let [from, to] = windows.map(|window| window * self.stride);
        for (to, &tier) in (to..).zip(tiers) {
            let from = from + usize::from(tier);
            self.low[to] = simd.or(self.low[to], simd.shuffle(self.low[from], picks));
            if self.carried[from / S::BYTES] {
                self.open_high(simd, to / S::BYTES);
                self.high[to] = simd.or(self.high[to], simd.shuffle(self.high[from], picks));
            }
        }
    }

    /// Swaps cells and tiers within each block, to line the entries up with the other colour's.
    pub(super) fn transpose_blocks(&mut self, simd: S) {
        vectorised!(simd, {
            let copy = &mut [simd.zero(); 64][..S::BYTES];
            for (block, &carried) in self.carried.iter().enumerate() {
                for bytes in [&mut self.low, &mut self.high].into_iter().take(1 + usize::from(carried)) {
                    let block = &mut bytes[block * S::BYTES..][..S::BYTES];
                    transpose_bytes(simd, cast_slice(block), copy, |i| i);
                    block.copy_from_slice(copy);
                }
            }
        });
    }

    /// The `low` bytes of a block, and its `high` bytes unless they are all zero.
    #[inline(always)]
    pub(super) fn block(&self, window: usize, first_tier: usize) -> (&[S::Vector], Option<&[S::Vector]>) {
        let at = window * self.stride + first_tier;
        (&self.low[at..][..S::BYTES], self.carried[at / S::BYTES].then(|| &self.high[at..][..S::BYTES]))
    }
}

#[cfg(test)]
impl<S: Simd> Table<S> {
    /// `None` for an entry that overflowed.
    pub(super) fn get(&self, cell: usize, tier: usize) -> Option<u64> {
        let (low, high) = self.block(cell / S::BYTES, tier / S::BYTES * S::BYTES);
        let byte = |block: &[S::Vector]| bytemuck::bytes_of(&block[tier % S::BYTES])[cell % S::BYTES];
        let (low, high) = (byte(low), high.map_or(0, byte));
        (low.max(high) != UNKNOWN).then(|| u64::from(low) + 128 * u64::from(high))
    }
}
