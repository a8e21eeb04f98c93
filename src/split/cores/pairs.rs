//! The last two queens, for all the members of a family at once.
//!
//! ```text
//! member    |    0    |    1    |    2    | ...    a slot has a bit for each lane
//! upper[c]  | 1 0 1 1 | 1 0 1 1 | 0 0 1 0 |        spares column c of the member's upper row
//! lower[d]  | 0 1 1 1 | 1 0 0 0 | 1 0 0 0 |        spares column d of its lower row
//! tally     |    2    |    1    |    0    |        and likewise with c and d exchanged
//! ```

use bytemuck::Zeroable;

use super::lattice::{Ending, WIDEST};
use crate::bits::members;
use crate::numbering::v2::MEMBERS;
use crate::simd::{Entry, FALLING, MOST_TALLIES, PLANES, Planes, Slots};

/// The most sets of planes that one pass over a cell's pairs serves.
const DEEPEST: usize = 12;

/// The last two rows of each member of a family.
pub(super) struct Tails<S: Slots> {
    /// The upper rows, then the lower.
    picks: [S::Picks; 2],
    /// By the distance between two columns, the members whose two queens would be at peace there.
    at_peace: [Entry; WIDEST],
    /// The rising and the falling diagonal of row 0 and column 0.
    origin: [usize; 2],
}

impl<S: Slots> Tails<S> {
    pub(super) fn new(simd: S, rows: &[[u8; 2]], origin: [usize; 2]) -> Self {
        let row = |member: usize, which: usize| rows.get(member).map_or(0, |rows| rows[which]);
        let mut at_peace = [Entry([0; MEMBERS]); WIDEST];
        for (member, [upper, lower]) in rows.iter().enumerate() {
            for (entry, distance) in at_peace.iter_mut().zip(0..) {
                entry.0[member] = if distance == lower - upper { 0 } else { !0 };
            }
        }
        let picks = [0, 1].map(|which| simd.prepare_picks(std::array::from_fn(|member| row(member, which))));
        Self { picks, at_peace, origin }
    }
}

/// A family, and the table to add its counts to.
pub(super) struct Target<'a, S: Slots> {
    pub tails: &'a Tails<S>,
    pub table: &'a mut [Entry],
}

/// Working memory.
pub(super) struct Pairing<S: Slots> {
    planes: [Planes<S::Plane>; DEEPEST],
    /// By set of planes, then upper or lower row, then column: the lanes that spare that square of each member.
    squares: [[[S::Vector; WIDEST]; 2]; DEEPEST],
}

impl<S: Slots> Pairing<S> {
    pub(super) fn new(simd: S) -> Box<Self> {
        let planes = [Planes([S::Plane::zeroed(); PLANES]); DEEPEST];
        Box::new(Self { planes, squares: [[[simd.zero(); WIDEST]; 2]; DEEPEST] })
    }

    /// Adds one cell's share to the target.
    #[inline(always)]
    pub(super) fn count(
        &mut self,
        simd: S,
        blocks: &[S::Block],
        lanes: usize,
        ending: Ending,
        target: &mut Target<S>,
    ) {
        let mut lanes = 0..lanes;
        while !lanes.is_empty() {
            let left = lanes.len().div_ceil(S::LANES);
            // The last two passes share what is left, so that neither is short.
            let depth = if left > 2 * DEEPEST {
                DEEPEST
            } else if left > DEEPEST {
                left / 2
            } else {
                left
            };
            for planes in &mut self.planes[..depth] {
                simd.transpose(blocks, lanes.start, planes);
                lanes.start += S::LANES;
            }
            macro_rules! pass {
                ($($depth:literal)*) => {
                    match depth {
                        $($depth => self.pass::<$depth>(simd, &ending, target),)*
                        _ => self.pass::<DEEPEST>(simd, &ending, target),
                    }
                };
            }
            pass!(1 2 3 4 5 6 7 8 9 10 11);
        }
    }

    #[inline(always)]
    fn pass<const DEPTH: usize>(
        &mut self,
        simd: S,
        ending: &Ending,
        Target { tails, table }: &mut Target<S>,
    ) {
        const { assert!(2 * DEPTH <= MOST_TALLIES && DEPTH <= DEEPEST) };
        let (picks, [rising, falling]) = (tails.picks, tails.origin.map(|diagonal| diagonal % 64));
        for column in members(ending.columns % (1 << WIDEST)) {
            for (squares, Planes(planes)) in self.squares[..DEPTH].iter_mut().zip(&self.planes) {
                let from =
                    |first: usize| planes[first..].first_chunk().expect("the planes go on past the board");
                let spared = simd.spared(from(rising + column), from(FALLING + falling - column));
                [squares[0][column], squares[1][column]] =
                    [simd.pick(spared, picks[0]), simd.pick(spared, picks[1])];
            }
        }
        let (squares, at_peace, table) = (&self.squares, &tails.at_peace, &mut **table);
        for pair in ending.pairs_within(table.len()) {
            let ([left, right], mut sums) = (pair.eight_times_columns(), simd.zero());
            // SAFETY: a `Pair` has `left < right < WIDEST`, each of these arrays is that long, and the size
            // of what they hold is a multiple of 8. `pairs_within` has checked the tier.
            unsafe {
                for [upper, lower] in &squares[..DEPTH] {
                    sums = simd.tally(sums, *at_eighth(upper, left), *at_eighth(lower, right));
                    sums = simd.tally(sums, *at_eighth(lower, left), *at_eighth(upper, right));
                }
                simd.add_sums(table.get_unchecked_mut(pair.tier()), sums, at_eighth(at_peace, right - left));
            }
        }
    }
}

/// The item at an eighth of `eight_times`.
///
/// # Safety
///
/// `eight_times` must be 8 times an index of `items`.
#[inline(always)]
unsafe fn at_eighth<T>(items: &[T; WIDEST], eight_times: usize) -> &T {
    const { assert!(size_of::<T>().is_multiple_of(8)) };
    debug_assert!(eight_times.is_multiple_of(8) && eight_times / 8 < WIDEST);
    // SAFETY: by the caller's promise and the assertion, that is the offset of an item.
    unsafe { &*items.as_ptr().byte_add(eight_times * (size_of::<T>() / 8)) }
}
