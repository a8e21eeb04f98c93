//! Sets of the even lines of a board, or of the odd ones.

use std::iter::successors;

use crate::base::bits::{below, members};
use crate::split::numbering::arithmetic::reversed;

/// Some of the even lines (rows or columns) or some of the odd ones: bit `i` is line `2i` or `2i + 1`.
pub(crate) type LineSet = u16;

/// The number of lines of this parity on a board of size `n`.
pub(crate) fn lines(n: usize, parity: usize) -> usize {
    (n + 1 - parity) / 2
}

/// Whether a set of `len` lines is its own mirror image.
pub(crate) fn is_palindrome(set: LineSet, len: usize) -> bool {
    reversed(set.into(), len) == u64::from(set)
}

/// The sets of `size` out of `len` lines, in increasing order.
pub(crate) fn sets_of(size: usize, len: usize) -> impl Iterator<Item = LineSet> {
    // Carry the lowest run of ones up by a place, and move the rest of that run back to the bottom.
    let next = |&set: &u64| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> (2 + set.trailing_zeros()))
    };
    successors(Some(below(size)), next).take_while(move |&set| set <= below(len)).map(|set| set as LineSet)
}

/// The even and the odd lines as one set of lines of the whole board.
pub(crate) fn interleaved([even, odd]: [LineSet; 2]) -> u64 {
    let spaced = |set: LineSet| members(set).map(|i| 1 << (2 * i)).sum::<u64>();
    spaced(even) | spaced(odd) << 1
}

/// The lines of one parity in a set of lines of the whole board.
pub(crate) fn of_parity(set: u64, parity: usize) -> LineSet {
    members(set >> parity & 0x5555_5555).map(|line| 1 << (line / 2)).sum()
}
