//! The functions of integers whose every bit a numbering depends on.

use crate::base::bits::below;

/// `set` with each member `i` replaced by `len - 1 - i`.
pub(crate) fn reversed(set: u64, len: usize) -> u64 {
    set.reverse_bits().checked_shr(64 - len as u32).unwrap_or(0)
}

/// `set` with each member moved up by `steps`, wrapping at `len`, which is from 1 to 32.
pub(crate) fn rotated(set: u64, len: usize, steps: usize) -> u64 {
    let moved = set << (steps % len);
    (moved | moved >> len) & below(len)
}

/// A well-mixed function of `value`: the output step of SplitMix64.
pub(crate) fn scrambled(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
