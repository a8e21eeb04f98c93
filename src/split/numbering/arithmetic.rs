//! The functions of integers whose every bit a numbering depends on.

use crate::base::bits::below;
pub(crate) use crate::base::random::scrambled;

/// `set` with each member `i` replaced by `len - 1 - i`.
pub(crate) fn reversed(set: u64, len: usize) -> u64 {
    set.reverse_bits().checked_shr(64 - len as u32).unwrap_or(0)
}

/// `set` with each member moved up by `steps`, wrapping at `len`, which is from 1 to 32.
pub(crate) fn rotated(set: u64, len: usize, steps: usize) -> u64 {
    let moved = set << (steps % len);
    (moved | moved >> len) & below(len)
}
