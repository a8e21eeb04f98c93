//! The last two queens, for all the members of a family at once.
//!
//! ```text
//! member    |    0    |    1    |    2    | ...    a slot has a bit for each lane
//! upper[c]  | 1 0 1 1 | 1 0 1 1 | 0 0 1 0 |        spares column c of the member's upper row
//! lower[d]  | 0 1 1 1 | 1 0 0 0 | 1 0 0 0 |        spares column d of its lower row
//! tally     |    2    |    1    |    0    |        and likewise with c and d exchanged
//! ```

use std::array::from_fn;

use bytemuck::Zeroable;

use super::lattice::{Ending, WIDEST};
use crate::simd::{Entry, FALLING, PLANES, Planes, Slots, unrolled};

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
        let apart = |distance: usize| {
            from_fn(|member| {
                rows.get(member).is_some_and(|[upper, lower]| usize::from(lower - upper) != distance)
            })
        };
        let at_peace = from_fn(|distance| simd.prepare_mask(apart(distance)));
        let picks = [0, 1].map(|which| simd.prepare_picks(from_fn(|member| row(member, which))));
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
    /// By column, then set of planes, then upper or lower row: the lanes that spare that square of each member.
    squares: [[[S::Vector; 2]; DEEPEST]; WIDEST],
}

impl<S: Slots> Pairing<S> {
    pub(super) fn new(simd: S) -> Box<Self> {
        let planes = [Planes([S::Plane::zeroed(); PLANES]); DEEPEST];
        Box::new(Self { planes, squares: [[[simd.zero(); 2]; DEEPEST]; WIDEST] })
    }

    /// Adds one cell's share to the targets.
    #[inline(always)]
    pub(super) fn count(
        &mut self,
        simd: S,
        blocks: &[S::Block],
        lanes: usize,
        ending: Ending,
        targets: &mut [Target<S>],
    ) {
        let mut lanes = 0..lanes;
        while !lanes.is_empty() {
            let left = lanes.len().div_ceil(S::LANES);
            // The last two passes share what is left, so that neither is short.
            let depth = if left <= DEEPEST { left } else { DEEPEST.min(left / 2) };
            for planes in &mut self.planes[..depth] {
                simd.transpose(blocks, lanes.start, planes);
                lanes.start += S::LANES;
            }
            macro_rules! pass {
                ($target:ident, $($depth:literal)*) => {
                    match depth {
                        $($depth => self.pass::<$depth>(simd, &ending, $target),)*
                        _ => self.pass::<DEEPEST>(simd, &ending, $target),
                    }
                };
            }
            for target in &mut *targets {
                pass!(target, 1 2 3 4 5 6 7 8 9 10 11);
            }
        }
    }

    #[inline(always)]
    fn pass<const DEPTH: usize>(
        &mut self,
        simd: S,
        ending: &Ending,
        Target { tails, table }: &mut Target<S>,
    ) {
        const { assert!(DEPTH <= DEEPEST) };
        let (picks, [rising, falling]) = (tails.picks, tails.origin.map(|diagonal| diagonal % 64));
        let (at_peace, table) = (&tails.at_peace, &mut **table);
        for (column, pairs) in ending.columns_within(table.len()) {
            assert!(column < WIDEST);
            // The right column stays in registers for all its pairs.
            let mut right = [[simd.zero(); 2]; DEPTH];
            unrolled!(depth < DEPTH, {
                let from = |first: usize| {
                    self.planes[depth].0[first..].first_chunk().expect("the planes go on past the board")
                };
                let spared = simd.spared(from(rising + column), from(FALLING + falling - column));
                right[depth] = [simd.pick(spared, picks[0]), simd.pick(spared, picks[1])];
                self.squares[column][depth] = right[depth];
            });
            for pair in pairs {
                // SAFETY: a `Pair` keeps within `WIDEST`, and these arrays are that long. `columns_within`
                // has checked the tier.
                let (left, at_peace, entry) = unsafe {
                    (
                        self.squares.get_unchecked(pair.left()),
                        at_peace.get_unchecked(pair.distance()),
                        table.get_unchecked_mut(pair.tier()),
                    )
                };
                simd.add_sums(
                    entry,
                    simd.tally_crosswise(left.first_chunk().expect("no pass is deeper"), &right),
                    at_peace,
                );
            }
        }
    }
}
