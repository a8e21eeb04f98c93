//! The counts of one colour, by the anchor's column set (the *cell*) and the partner's (the *row*).
//!
//! An entry is `low + 128 * high`, a byte each. The inner loop only adds to `low`, saturating, and
//! calls [`Table::carry`] as soon as one reaches 128. So a `low` below 255 is exact. If it or `high`
//! does reach 255, the entry is marked [`UNKNOWN`] for good and is recounted by plain enumeration.

use std::ops::Range;

use bytemuck::{bytes_of_mut, cast_slice};

use super::planes::transpose_bytes;
use crate::simd::{Simd, vectorised};

/// The `high` byte of an entry that overflowed.
pub(super) const UNKNOWN: u8 = u8::MAX;

/// Stored window by window, and within a window row by row. A *block* is a square of entries:
/// as many rows of one window as it has cells.
pub(in crate::split) struct Table<S: Simd> {
    low: Vec<S::Vector>,
    /// Empty until the first carry. Only the blocks that `carried` names mean anything.
    high: Vec<S::Vector>,
    carried: Vec<bool>,
    /// The rows, rounded up to whole blocks.
    stride: usize,
}

impl<S: Simd> Default for Table<S> {
    fn default() -> Self {
        Self { low: Vec::new(), high: Vec::new(), carried: Vec::new(), stride: 0 }
    }
}

impl<S: Simd> Table<S> {
    pub(in crate::split) fn reset(&mut self, cells: usize, rows: usize) {
        self.stride = rows.next_multiple_of(S::BYTES);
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
    pub(super) fn increment(&mut self, simd: S, cell: usize, row: usize) {
        let window = cell / S::BYTES;
        let low = &mut bytes_of_mut(&mut self.low[window * self.stride + row])[cell % S::BYTES];
        *low += 1;
        if *low == 128 {
            self.carry(simd, window..window + 1, [row].into_iter());
        }
    }

    /// Brings `low` below 128 again in these windows and rows.
    pub(super) fn carry(&mut self, simd: S, windows: Range<usize>, rows: impl Iterator<Item = usize>) {
        if self.high.len() < self.low.len() {
            self.high.reserve_exact(self.low.len() - self.high.len());
            self.high.resize(self.low.len(), simd.zero());
        }
        vectorised!(simd, {
            for row in rows {
                for window in windows.clone() {
                    let at = window * self.stride + row;
                    if simd.any_high_bit(self.low[at]) {
                        self.carry_vector(simd, at);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn carry_vector(&mut self, simd: S, at: usize) {
        self.open_high(simd, at / S::BYTES);
        for (low, high) in bytes_of_mut(&mut self.low[at]).iter_mut().zip(bytes_of_mut(&mut self.high[at])) {
            *high = if *low == u8::MAX { UNKNOWN } else { high.saturating_add(*low / 128) };
            *low %= 128;
        }
    }

    #[inline(always)]
    fn open_high(&mut self, simd: S, block: usize) {
        if !std::mem::replace(&mut self.carried[block], true) {
            self.high[block * S::BYTES..][..S::BYTES].fill(simd.zero());
        }
    }

    /// Copies the `picks` of one window into blank cells of another, taking row `i` from `rows[i]`.
    #[inline(always)]
    pub(super) fn copy(&mut self, simd: S, windows: [usize; 2], picks: &S::Shuffle, rows: &[u16]) {
        let [from, to] = windows.map(|window| window * self.stride);
        for (to, &row) in (to..).zip(rows) {
            let from = from + usize::from(row);
            self.low[to] = simd.or(self.low[to], simd.shuffle(self.low[from], picks));
            if self.carried[from / S::BYTES] {
                self.open_high(simd, to / S::BYTES);
                self.high[to] = simd.or(self.high[to], simd.shuffle(self.high[from], picks));
            }
        }
    }

    /// Swaps cells and rows within each block, to line the entries up with the other colour's.
    pub(in crate::split) fn transpose_blocks(&mut self, simd: S) {
        vectorised!(simd, {
            let copy = &mut [simd.zero(); 64][..S::BYTES];
            for (block, &carried) in self.carried.iter().enumerate() {
                for bytes in [&mut self.low, &mut self.high].into_iter().take(1 + usize::from(carried)) {
                    let block = &mut bytes[block * S::BYTES..][..S::BYTES];
                    transpose_bytes(simd, cast_slice(block), copy);
                    block.copy_from_slice(copy);
                }
            }
        });
    }

    /// The `low` bytes of a block, and its `high` bytes unless they are all zero.
    #[inline(always)]
    pub(super) fn block(&self, window: usize, first_row: usize) -> (&[S::Vector], Option<&[S::Vector]>) {
        let at = window * self.stride + first_row;
        (&self.low[at..][..S::BYTES], self.carried[at / S::BYTES].then(|| &self.high[at..][..S::BYTES]))
    }
}

#[cfg(test)]
impl<S: Simd> Table<S> {
    /// `None` for an entry that overflowed.
    pub(in crate::split) fn get(&self, cell: usize, row: usize) -> Option<u64> {
        let (low, high) = self.block(cell / S::BYTES, row / S::BYTES * S::BYTES);
        let byte = |block: &[S::Vector]| bytemuck::bytes_of(&block[row % S::BYTES])[cell % S::BYTES];
        let high = high.map_or(0, byte);
        (high != UNKNOWN).then(|| u64::from(byte(low)) + 128 * u64::from(high))
    }
}
