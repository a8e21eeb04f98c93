//! The step of quarter turns, which gives the innermost line that is left a partner. [`Matching`] has the reduction.
//!
//! Each board is seen from its own innermost line a, so that bit j of a field speaks of line a + j.

use super::step::{Children, Step, UNTRIED};
use crate::base::simd::{Masks, Simd};
use crate::search::bitmask::parts::Matching;

const UNMATCHED: usize = 1;
/// Whether the near distance of the pair is used, which is j. Bit 0 is set, since no line is its own partner.
const NEAR: usize = 2;
/// Whether its far distance is, which is `OFFSET` + j.
const FAR: usize = 3;
const OFFSET: usize = 4;
pub(super) const FIELDS: usize = 5;

/// `moves` are lines, numbered from the centre.
pub(super) fn start(matching: &Matching, moves: u64) -> [u64; FIELDS] {
    let innermost = matching.innermost();
    let offset = matching.far_distance(innermost, innermost);
    let (near, far) = (matching.distances as u64 | 1, (matching.distances >> offset) as u64);
    [moves >> innermost, matching.unmatched >> innermost, near, far, offset as u64]
}

#[derive(Clone, Copy)]
pub(super) struct Pair;

impl Step<FIELDS> for Pair {
    /// A distance that is shifted out of a lane is one that no line within the lane can have.
    #[inline(always)]
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        partners: S::Vector,
    ) -> Children<S, FIELDS> {
        let offset = parents[OFFSET];
        let unmatched = masks.xor(parents[UNMATCHED], masks.or(partners, masks.splat(1)));
        let near = masks.or(parents[NEAR], masks.or(partners, masks.up_each(partners, offset)));
        let far = masks.or(parents[FAR], masks.or(partners, masks.down_each(partners, offset)));

        let outwards = masks.bit_index(masks.lowest_bit(unmatched));
        let twice = masks.add(outwards, outwards);
        let mut boards = parents;
        boards[UNMATCHED] = masks.down_each(unmatched, outwards);
        boards[NEAR] = near;
        boards[FAR] = masks.down_each(far, twice);
        boards[OFFSET] = masks.add(offset, twice);
        boards[UNTRIED] = masks.and_not(boards[UNMATCHED], masks.or(near, boards[FAR]));
        Children { boards, hope: boards[UNTRIED] }
    }
}
