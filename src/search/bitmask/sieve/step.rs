//! A step: all that the sieve knows of the rules.

use crate::base::simd::{Masks, Simd};

/// The field of a board that holds the moves that it has not tried. The others are the step's own.
pub(super) const UNTRIED: usize = 0;

/// A vector of boards after one more move each.
pub(super) struct Children<S: Simd, const FIELDS: usize> {
    pub boards: [S::Vector; FIELDS],
    /// Zero where a board is seen to have no solution. It must be so wherever one has no move to make next.
    pub hope: S::Vector,
}

/// How to make one move, at one depth of a search. Fields past its own are passed on as they are.
pub(super) trait Step<const FIELDS: usize>: Copy {
    /// How many moves [`endings`](Self::endings) counts without making them.
    const COUNTED_MOVES: usize = 1;

    /// Each lane of `moves` has one bit of that parent's untried ones.
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        moves: S::Vector,
    ) -> Children<S, FIELDS>;

    /// For the last step of a count: the ways to finish each child. There are at most 4,096.
    #[inline(always)]
    fn endings<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        moves: S::Vector,
    ) -> S::Vector {
        masks.count_ones(self.make(masks, parents, moves).boards[UNTRIED])
    }
}
