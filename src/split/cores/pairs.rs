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

use super::grow::Cells;
use super::lattice::{Ending, Lattice, WIDEST};
use crate::base::simd::{Entries, FALLING, PLANES, Planes, Slots, tally_one_by_one, unrolled, vectorised};

/// The most decks that one pass over a cell's pairs serves, on any kernel.
const DEEPEST: usize = 12;

/// How a pass tallies its decks: each in both orders, the last folded, or each in one order on a half page.
const BOTH_ORDERS: u8 = 0;
const FOLDED: u8 = 1;
const ONE_ORDER: u8 = 2;

/// A page with at most this many members has a slot for each order of their two queens, and so needs half the tallies.
pub(super) const HALF_PAGE: usize = 8;

/// The last two rows of each member of a family.
pub(super) struct LastRows<S: Slots> {
    /// The upper rows, then the lower.
    picks: [S::Picks; 2],
    /// Whether it is a [`HALF_PAGE`]. Its later slots then have the two rows exchanged.
    pub is_half: bool,
    /// For a deck that is at most half full: both rows in one slot, in either order.
    folded: [S::Picks; 2],
    /// For two columns that are [`WIDEST`] apart and then ever nearer, the members whose two queens would be
    /// at peace there.
    at_peace: [S::Vector; WIDEST],
    /// The planes of the rising and the falling diagonal of row 0 and column 0.
    origin: [usize; 2],
}

impl<S: Slots> LastRows<S> {
    pub(super) fn new(simd: S, rows: &[[u8; 2]], [rising, falling]: [usize; 2]) -> Self {
        assert!(rising < 64 && falling < 64);
        let is_half = rows.len() <= HALF_PAGE;
        let in_slot = |slot: usize| match slot.checked_sub(HALF_PAGE).filter(|_| is_half) {
            Some(member) => rows.get(member).map(|&[upper, lower]| [lower, upper]),
            None => rows.get(slot).copied(),
        };
        let row = |slot: usize, which: usize| in_slot(slot).map_or(0, |rows| rows[which]);
        let apart = |distance: usize| {
            from_fn(|slot| {
                in_slot(slot).is_some_and(|[one, other]| usize::from(one.abs_diff(other)) != distance)
            })
        };
        let at_peace = from_fn(|nearer| simd.prepare_mask(apart(WIDEST - nearer)));
        let picks = [0, 1].map(|which| simd.prepare_picks(from_fn(|slot| row(slot, which))));
        let folded = if S::FOLDS { [simd.fold(picks), simd.fold([picks[1], picks[0]])] } else { picks };
        Self { picks, is_half, folded, at_peace, origin: [rising, FALLING + falling] }
    }
}

/// A page: what its slots count, and the sweep's tiers to add to.
pub(super) struct Target<'a, S: Slots> {
    pub last_rows: &'a LastRows<S>,
    pub tiers: &'a mut [Entries],
}

/// Working memory.
pub(super) struct Pairing<S: Slots> {
    planes: [Planes<S::Plane>; DEEPEST],
    /// By deck, column, and upper or lower row: the lanes that spare that square of each member.
    squares: [[[S::Vector; 2]; WIDEST]; DEEPEST],
}

/// The decks from `first`. It is a call of its own so that a profile shows it.
#[inline(never)]
fn transpose<S: Slots>(simd: S, blocks: &[S::Block], first: usize, planes: &mut [Planes<S::Plane>]) {
    vectorised!(
        simd,
        for (deck, planes) in planes.iter_mut().enumerate() {
            simd.transpose(blocks, first + deck, planes)
        }
    );
}

impl<S: Slots> Pairing<S> {
    pub(super) fn new(simd: S) -> Box<Self> {
        let planes = [Planes([S::Plane::zeroed(); PLANES]); DEEPEST];
        Box::new(Self { planes, squares: [[[simd.zero(); 2]; WIDEST]; DEEPEST] })
    }

    /// Adds to the targets the pairs that fit the lanes of `cells`, which are those of the lattice's last level from `first`.
    pub(super) fn count(
        &mut self,
        simd: S,
        cells: &Cells<S>,
        lattice: &Lattice,
        first: usize,
        targets: &mut [Target<S>],
    ) {
        vectorised!(simd, self.count_cells(simd, cells, lattice, first, targets));
    }

    #[inline(always)]
    fn count_cells(
        &mut self,
        simd: S,
        cells: &Cells<S>,
        lattice: &Lattice,
        first: usize,
        targets: &mut [Target<S>],
    ) {
        assert!(targets.iter().all(|target| lattice.wanted().len() <= target.tiers.len()));
        for ((blocks, lanes), ending) in cells.iter().zip(lattice.endings(first)) {
            let mut decks = 0..lanes.div_ceil(S::LANES);
            while !decks.is_empty() {
                // The last two passes share what is left, so that neither is short.
                let depth =
                    if decks.len() <= S::DEEPEST { decks.len() } else { S::DEEPEST.min(decks.len() / 2) };
                transpose(simd, blocks, decks.start, &mut self.planes[..depth]);
                decks.start += depth;
                let folds = lanes + S::LANES / 2 <= decks.start * S::LANES;
                for target in targets.iter_mut() {
                    macro_rules! pass {
                        (folded $($shallow:literal)*, whole $($depth:literal)*) => {
                            match (depth, target.last_rows.is_half) {
                                $(($depth, true) if const { $depth <= S::DEEPEST } => self.pass::<$depth, ONE_ORDER>(simd, &ending, target),)*
                                $(($shallow, _) if S::FOLDS && folds => self.pass::<$shallow, FOLDED>(simd, &ending, target),)*
                                $(($depth, _) if const { $depth <= S::DEEPEST } => self.pass::<$depth, BOTH_ORDERS>(simd, &ending, target),)*
                                _ => unreachable!("no pass is deeper"),
                            }
                        };
                    }
                    pass!(folded 1 2 3, whole 1 2 3 4 5 6 7 8 9 10 11 12);
                }
            }
        }
    }

    #[inline(always)]
    fn pass<const DEPTH: usize, const TALLIES: u8>(
        &mut self,
        simd: S,
        ending: &Ending,
        target: &mut Target<S>,
    ) {
        let Target { last_rows, tiers } = target;
        let mut picks = [last_rows.picks; DEPTH];
        let origin = last_rows.origin;
        let tiers = tiers.as_mut_ptr();
        if TALLIES == FOLDED {
            picks[DEPTH - 1] = last_rows.folded;
        }
        for (column, pairs) in ending.clone() {
            // SAFETY: an ending's columns are below `WIDEST`, and the origin is that of `last_rows`.
            let right = unsafe { self.squares_at::<DEPTH, TALLIES>(simd, column, origin, picks) };
            let at_peace = last_rows.at_peace.as_ptr().wrapping_add(WIDEST - column);
            for pair in pairs {
                let mut left = right;
                let squares = self.squares.as_ptr().cast::<[S::Vector; 2]>();
                // SAFETY: a pair's left column is below its right, which keeps it within `squares` and
                // `at_peace`. `count` has checked that each target has all the tiers.
                let (entries, at_peace) = unsafe {
                    let squares = simd.whole_address(squares.byte_add(pair.left::<[S::Vector; 2]>()));
                    unrolled!(depth < DEPTH, { left[depth] = *squares.add(depth * WIDEST) });
                    (
                        &mut *tiers.byte_add(pair.tier::<Entries>()),
                        *at_peace.byte_add(pair.left::<S::Vector>()),
                    )
                };
                let sums = match TALLIES {
                    ONE_ORDER => tally_one_by_one(simd, &left, &right, 0),
                    FOLDED => tally_one_by_one(simd, &left, &right, DEPTH - 1),
                    _ => simd.tally_crosswise(&left, &right),
                };
                simd.add_sums(entries, sums, at_peace);
            }
        }
    }

    /// Stores a column of `squares`. Returns it too, to stay in registers for all the pairs that it closes.
    ///
    /// # Safety
    /// The column must be below [`WIDEST`], and `origin` that of some [`LastRows`].
    #[inline(always)]
    unsafe fn squares_at<const DEPTH: usize, const TALLIES: u8>(
        &mut self,
        simd: S,
        column: usize,
        [rising, falling]: [usize; 2],
        picks: [[S::Picks; 2]; DEPTH],
    ) -> [[S::Vector; 2]; DEPTH] {
        const { assert!(DEPTH <= DEEPEST && WIDEST <= FALLING && FALLING + 64 + 16 <= PLANES) };
        let mut squares = [[simd.zero(); 2]; DEPTH];
        // SAFETY: the column is within `squares`. `LastRows::new` has checked the origin, so the planes are there.
        unsafe {
            unrolled!(depth < DEPTH, {
                let from = |first: usize| &*self.planes[depth].0.as_ptr().add(first).cast();
                let spared = simd.spared(from(rising + column), from(falling - column));
                squares[depth] = [simd.pick(spared, picks[depth][0]), simd.pick(spared, picks[depth][1])];
                let stored = self.squares[depth].get_unchecked_mut(column);
                if TALLIES == ONE_ORDER { stored[0] = squares[depth][0] } else { *stored = squares[depth] }
            });
        }
        squares
    }
}
