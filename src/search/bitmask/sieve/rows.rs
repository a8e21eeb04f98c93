//! The steps that put a queen in a row. A move is her column.
//!
//! The fields are masks of the columns that the queens above attack in that row. Rows that have a queen already are left
//! out, so a step may go down several at once.

use std::array::from_fn;

use super::step::{Children, Step, UNTRIED};
use crate::base::bits::{below, members};
use crate::base::simd::{Masks, Simd};
use crate::search::bitmask::attacks::Attacks;
use crate::search::bitmask::parts::Rows;

const COLUMNS: usize = 1;
/// Along the diagonals that run towards higher columns, and towards lower ones.
const LEFT: usize = 2;
const RIGHT: usize = 3;
/// Only for superqueens: what they attack as knights in the next row of the board.
const LATER_LEAPS: usize = 4;

/// A shift that leaves nothing.
const AWAY: u32 = 64;

/// A row to fill.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub number: u32,
    pub open: u64,
}

impl Row {
    pub(super) fn unfilled(position: &Rows) -> Vec<Self> {
        members(position.unfilled)
            .map(|number| Self { number: number as u32, open: position.open[number] })
            .collect()
    }

    pub(super) fn consecutive(open_rows: &[u64]) -> Vec<Self> {
        open_rows.iter().zip(0..).map(|(&open, number)| Self { number, open }).collect()
    }
}

/// A step that fills a row.
pub(super) trait RowStep: Copy {
    /// For the first of `rows`, on a board of so many columns.
    fn new(rows: &[Row], columns: usize) -> Self;
}

/// A step for each of the first `len` rows.
pub(super) fn steps<T: RowStep>(rows: &[Row], columns: usize, len: usize) -> Vec<T> {
    (0..len).map(|first| T::new(&rows[first..], columns)).collect()
}

/// A board with these attacks on its next row, and these moves to try there. Any further fields are zero.
pub(super) fn start<const FIELDS: usize>(attacks: Attacks, untried: u64) -> [u64; FIELDS] {
    let own = [untried, attacks.columns, attacks.left, attacks.right, attacks.later_leaps];
    from_fn(|field| own.get(field).copied().unwrap_or(0))
}

/// The next rows, in each of which a child must have a free square. That costs a few operations and saves whole
/// subtrees. If they run out, the last comes again.
#[derive(Clone, Copy)]
struct Ahead<const ROWS: usize> {
    open: [u64; ROWS],
    /// From the row that is being filled.
    distances: [u32; ROWS],
    /// Not zero if there is none at all, so that no child is dropped.
    excuse: u64,
}

impl<const ROWS: usize> Ahead<ROWS> {
    fn new(rows: &[Row]) -> Self {
        let row = |ahead: usize| rows[(ahead + 1).min(rows.len() - 1)];
        Self {
            open: from_fn(|ahead| row(ahead).open),
            distances: from_fn(|ahead| row(ahead).number - rows[0].number),
            excuse: u64::from(rows.len() == 1),
        }
    }

    /// Their free squares, given what is attacked in each.
    #[inline(always)]
    fn free<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        attacked: impl Fn(usize) -> S::Vector,
    ) -> [S::Vector; ROWS] {
        let mut free = [masks.splat(0); ROWS];
        for (ahead, free) in free.iter_mut().enumerate() {
            *free = masks.and_not(masks.splat(self.open[ahead]), attacked(ahead));
        }
        free
    }

    /// Boards that have all their other fields.
    #[inline(always)]
    fn children<S: Simd, const WIDE: bool, const FIELDS: usize>(
        &self,
        masks: Masks<S, WIDE>,
        mut boards: [S::Vector; FIELDS],
        free: [S::Vector; ROWS],
    ) -> Children<S, FIELDS> {
        boards[UNTRIED] = free[0];
        let mut hope = free[0];
        for &free in &free[1..] {
            hope = masks.both_nonzero(hope, free);
        }
        Children { boards, hope: masks.or(hope, masks.splat(self.excuse)) }
    }
}

/// The boards with these queens, still as seen from their own row.
#[inline(always)]
fn with_queens<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    mut boards: [S::Vector; FIELDS],
    queens: S::Vector,
) -> [S::Vector; FIELDS] {
    for field in [COLUMNS, LEFT, RIGHT] {
        boards[field] = masks.or(boards[field], queens);
    }
    boards
}

/// The boards as seen from so many rows further down. Bits that leave a mask never come back.
#[inline(always)]
fn shifted<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    mut boards: [S::Vector; FIELDS],
    distance: u32,
) -> [S::Vector; FIELDS] {
    boards[LEFT] = masks.up(boards[LEFT], distance);
    boards[RIGHT] = masks.down(boards[RIGHT], distance);
    boards
}

#[inline(always)]
fn attacked<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    boards: [S::Vector; FIELDS],
) -> S::Vector {
    masks.or(boards[COLUMNS], masks.or(boards[LEFT], boards[RIGHT]))
}

/// The squares so many columns to either side of `squares`.
#[inline(always)]
fn beside<S: Simd, const WIDE: bool>(masks: Masks<S, WIDE>, squares: S::Vector, columns: u32) -> S::Vector {
    masks.or(masks.up(squares, columns), masks.down(squares, columns))
}

/// The classic step, which looks so many rows ahead.
#[derive(Clone, Copy)]
pub(super) struct Plane<const ROWS: usize = 4>(Ahead<ROWS>);

impl<const ROWS: usize> RowStep for Plane<ROWS> {
    fn new(rows: &[Row], _: usize) -> Self {
        Self(Ahead::new(rows))
    }
}

impl<const ROWS: usize> Plane<ROWS> {
    #[inline(always)]
    fn free<S: Simd, const WIDE: bool, const FIELDS: usize>(
        &self,
        masks: Masks<S, WIDE>,
        placed: [S::Vector; FIELDS],
    ) -> [S::Vector; ROWS] {
        self.0.free(
            masks,
            #[inline(always)]
            |ahead| attacked(masks, shifted(masks, placed, self.0.distances[ahead])),
        )
    }
}

impl<const ROWS: usize, const FIELDS: usize> Step<FIELDS> for Plane<ROWS> {
    const COUNTED_MOVES: usize = 2;

    #[inline(always)]
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        queens: S::Vector,
    ) -> Children<S, FIELDS> {
        let placed = with_queens(masks, parents, queens);
        self.0.children(masks, shifted(masks, placed, self.0.distances[0]), self.free(masks, placed))
    }

    /// The pairs of free squares in the last two rows, less those that share a line. No pair shares two.
    #[inline(always)]
    fn endings<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        queens: S::Vector,
    ) -> S::Vector {
        const { assert!(ROWS >= 2) };
        let free = self.free(masks, with_queens(masks, parents, queens));
        let (upper, lower) = (free[0], free[1]);
        let gap = self.0.distances[1] - self.0.distances[0];
        let mut pairs = masks.multiply(masks.count_ones(upper), masks.count_ones(lower));
        for in_line in [lower, masks.up(lower, gap), masks.down(lower, gap)] {
            pairs = masks.subtract(pairs, masks.count_ones(masks.and(upper, in_line)));
        }
        pairs
    }
}

/// The step of superqueens.
#[derive(Clone, Copy)]
pub(super) struct Knights {
    plane: Plane,
    /// How many columns aside a knight lands, in each of the first two rows ahead.
    aside: [u32; 2],
    /// All ones if the first is the next row of the board.
    is_adjacent: u64,
}

impl RowStep for Knights {
    fn new(rows: &[Row], columns: usize) -> Self {
        let plane: Plane = Plane::new(rows, columns);
        let aside = |distance| if matches!(distance, 1 | 2) { 3 - distance } else { AWAY };
        let [first, second, ..] = plane.0.distances;
        Self { plane, aside: [aside(first), aside(second)], is_adjacent: if first == 1 { !0 } else { 0 } }
    }
}

impl<const FIELDS: usize> Step<FIELDS> for Knights {
    #[inline(always)]
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        queens: S::Vector,
    ) -> Children<S, FIELDS> {
        let placed = with_queens(masks, parents, queens);
        let is_adjacent = masks.splat(self.is_adjacent);
        let earlier_leaps = masks.and(parents[LATER_LEAPS], is_adjacent);
        let mut free = self.plane.free(masks, placed);
        free[0] = masks.and_not(free[0], masks.or(earlier_leaps, beside(masks, queens, self.aside[0])));
        free[1] = masks.and_not(free[1], beside(masks, queens, self.aside[1]));

        let mut boards = shifted(masks, placed, self.plane.0.distances[0]);
        boards[LATER_LEAPS] = masks.and(beside(masks, queens, 1), is_adjacent);
        self.plane.0.children(masks, boards, free)
    }
}

/// The step on a torus, which rotates where the classic one shifts. Its rows fill up sooner, so it looks further ahead.
#[derive(Clone, Copy)]
pub(super) struct Torus {
    ahead: Ahead<8>,
    n: u32,
}

impl RowStep for Torus {
    fn new(rows: &[Row], columns: usize) -> Self {
        Self { ahead: Ahead::new(rows), n: columns as u32 }
    }
}

impl Torus {
    /// As [`shifted`]. It leaves bits past the last column.
    #[inline(always)]
    fn rotated<S: Simd, const WIDE: bool, const FIELDS: usize>(
        &self,
        masks: Masks<S, WIDE>,
        boards: [S::Vector; FIELDS],
        distance: u32,
    ) -> [S::Vector; FIELDS] {
        let mut rotated = shifted(masks, boards, distance);
        rotated[LEFT] = masks.or(rotated[LEFT], masks.down(boards[LEFT], self.n - distance));
        rotated[RIGHT] = masks.or(rotated[RIGHT], masks.up(boards[RIGHT], self.n - distance));
        rotated
    }
}

impl<const FIELDS: usize> Step<FIELDS> for Torus {
    #[inline(always)]
    fn make<S: Simd, const WIDE: bool>(
        &self,
        masks: Masks<S, WIDE>,
        parents: [S::Vector; FIELDS],
        queens: S::Vector,
    ) -> Children<S, FIELDS> {
        let placed = with_queens(masks, parents, queens);
        let free = self.ahead.free(
            masks,
            #[inline(always)]
            |ahead| attacked(masks, self.rotated(masks, placed, self.ahead.distances[ahead])),
        );
        let mut boards = self.rotated(masks, placed, self.ahead.distances[0]);
        for field in [LEFT, RIGHT] {
            boards[field] = masks.and(boards[field], masks.splat(below(self.n as usize)));
        }
        self.ahead.children(masks, boards, free)
    }
}
