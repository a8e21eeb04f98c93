//! The solutions that a quarter turn leaves unchanged.
//!
//! Their queens come in fours, around the middle square if there is one. Take each row or column together with its
//! mirror image as a *line*, and number the N/2 lines from the centre. A four holds the rows and the columns of two lines
//! a < b, and on both sides of the centre the diagonals of both kinds at two distances: b - a, and a + b + 1, or one more
//! on an odd board. Two fours do so, which are mirror images, and either will do. So it is enough to match up the lines
//! without using any distance twice.

use crate::base::bits::{below, members};

/// No larger board is within the reach of a server.
pub(crate) const LARGEST_QUARTER_TURN: usize = 77;

#[derive(Clone)]
pub(in crate::search::bitmask) struct Matching {
    is_odd: bool,
    /// The lines that have no partner yet.
    pub unmatched: u64,
    /// Those that are used.
    pub distances: u128,
}

impl Matching {
    /// `None` if the lines are an odd number.
    pub(super) fn new(n: usize) -> Option<Self> {
        (n % 4 <= 1).then(|| Self { is_odd: n % 2 == 1, unmatched: below(n / 2), distances: 0 })
    }

    /// The line that is matched next. Going from the centre outwards makes the tree several times smaller.
    pub fn innermost(&self) -> usize {
        self.unmatched.trailing_zeros() as usize
    }

    /// How many lines there are from that one to the outermost that is left.
    pub fn breadth(&self) -> usize {
        (u64::BITS - self.unmatched.leading_zeros()) as usize - self.innermost()
    }

    pub fn far_distance(&self, a: usize, b: usize) -> usize {
        a + b + 1 + usize::from(self.is_odd)
    }

    fn distances_to(&self, partner: usize) -> u128 {
        1 << (partner - self.innermost()) | 1 << self.far_distance(self.innermost(), partner)
    }

    /// The partners that it may take.
    pub(super) fn moves(&self) -> u64 {
        let others = members(self.unmatched).skip(1);
        others.filter(|&line| self.distances & self.distances_to(line) == 0).map(|line| 1 << line).sum()
    }

    pub(super) fn pair_with(&mut self, partner: usize) {
        self.distances |= self.distances_to(partner);
        self.unmatched ^= 1 << self.innermost() | 1 << partner;
    }
}
