//! Counting: which step a position takes, and how wide its lanes are.

use super::levels::{Finish, Levels, count_endings};
use super::pairs::{self, Pair};
use super::rows::{self, Knights, Plane, Row, RowStep, Torus};
use super::step::Step;
use crate::base::simd::{Backend, Batch, Masks, Simd, with_simd};
use crate::board::Rules;
use crate::search::bitmask::attacks::Attacks;
use crate::search::bitmask::parts::{Position, Rows, Stop};

/// The batches between two looks at whether to stop.
const BATCHES_PER_LOOK: u32 = 64;
/// No step counts more moves than this without making them.
const MOST_COUNTED_MOVES: usize = 2;

/// How to hold the masks of several boards.
#[derive(Clone, Copy)]
pub(crate) struct Vectors {
    backend: Backend,
    /// Masks of more bits than this take wide lanes.
    most_narrow: usize,
}

impl Vectors {
    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend, most_narrow: 32 }
    }

    #[cfg(test)]
    pub(crate) fn wide_past(self, most_narrow: usize) -> Self {
        Self { most_narrow, ..self }
    }
}

/// Evaluates `$body` with `$masks` bound to the narrowest [`Masks`] that hold so many bits.
macro_rules! with_masks {
    ($vectors:expr, $bits:expr, $masks:ident => $body:expr) => {
        with_simd!($vectors.backend, simd => if $bits > $vectors.most_narrow {
            let $masks = Masks::<_, true>(simd);
            $body
        } else {
            let $masks = Masks::<_, false>(simd);
            $body
        })
    };
}

/// One thread's means to count.
pub(in crate::search::bitmask) struct Sieve {
    vectors: Vectors,
    /// By the number of a step's fields.
    four: Levels<4>,
    five: Levels<5>,
}

impl Sieve {
    pub fn new(vectors: Vectors) -> Self {
        Self { vectors, four: Levels::default(), five: Levels::default() }
    }

    /// As [`Position::count`].
    pub fn count(&mut self, position: &Position, moves: u64, stop: Stop) -> u128 {
        let Self { vectors, four, five } = self;
        match position {
            _ if position.moves_left() <= MOST_COUNTED_MOVES || moves == 0 => position.count(moves, stop),
            // These are too few to matter.
            Position::Rows(rows) if rows.is_symmetric() => position.count(moves, stop),
            Position::Rows(rows) => match rows.rules {
                Rules::Classic => count_rows::<Plane, 4>(*vectors, four, rows, moves, stop),
                Rules::Superqueens => count_rows::<Knights, 5>(*vectors, five, rows, moves, stop),
                Rules::Toroidal => count_rows::<Torus, 4>(*vectors, four, rows, moves, stop),
            },
            Position::Matching(matching) => {
                let steps = vec![Pair; position.moves_left() - Pair::COUNTED_MOVES];
                let start = pairs::start(matching, moves);
                with_masks!(vectors, matching.breadth(), masks => count(masks, five, &steps, start, stop))
            }
        }
    }
}

fn count_rows<T: RowStep + Step<FIELDS>, const FIELDS: usize>(
    vectors: Vectors,
    levels: &mut Levels<FIELDS>,
    position: &Rows,
    moves: u64,
    stop: Stop,
) -> u128 {
    let rows = Row::unfilled(position);
    let steps = rows::steps::<T>(&rows, position.columns, rows.len() - T::COUNTED_MOVES);
    let start = rows::start(Attacks::default(), moves);
    with_masks!(vectors, position.columns, masks => count(masks, levels, &steps, start, stop))
}

fn count<S: Simd, const WIDE: bool, T: Step<FIELDS>, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    levels: &mut Levels<FIELDS>,
    steps: &[T],
    start: [u64; FIELDS],
    stop: Stop,
) -> u128 {
    let (&last_step, steps) = steps.split_last().expect("some move is made");
    let mut tally = Tally { masks, last_step, found: 0, stop, batches: 0, is_stopped: false };
    levels.search(masks, steps, &[start], &mut tally);
    tally.found
}

struct Tally<'a, M, T> {
    masks: M,
    last_step: T,
    /// A move adds at most 2^12, so it cannot wrap in a search that ends.
    found: u128,
    stop: Stop<'a>,
    /// Since the last look.
    batches: u32,
    is_stopped: bool,
}

impl<S: Simd, const WIDE: bool, T: Step<FIELDS>, const FIELDS: usize> Finish<FIELDS>
    for Tally<'_, Masks<S, WIDE>, T>
{
    fn take(&mut self, boards: &mut Batch<FIELDS>, left_over: usize) {
        // A search that is stopped leaves its batches unevenly full.
        if !self.is_stopped {
            self.found += u128::from(count_endings(self.masks, self.last_step, boards, left_over));
        }
    }

    fn is_stopped(&mut self) -> bool {
        self.batches = (self.batches + 1) % BATCHES_PER_LOOK;
        self.is_stopped |= self.batches == 0 && (self.stop)(self.found);
        self.is_stopped
    }
}

/// Drops the boards that have made every step.
struct Discard<'a>(Stop<'a>);

impl Finish<4> for Discard<'_> {
    fn take(&mut self, boards: &mut Batch<4>, _: usize) {
        boards.clear();
    }

    fn is_stopped(&mut self) -> bool {
        self.0(0)
    }
}

/// For each of some consecutive rows of a classic board, the ways to fill it and those above it, from any start. They
/// are too few if it is stopped.
pub(in crate::search::bitmask) fn count_by_depth(
    vectors: Vectors,
    columns: usize,
    open_rows: &[u64],
    starts: &[Attacks],
    stop: Stop,
) -> Vec<u64> {
    let Some(&first) = open_rows.first() else { return Vec::new() };
    let alive = starts.iter().filter(|start| start.free(first) != 0);
    let boards: Vec<_> = alive.map(|&start| rows::start(start, start.free(first))).collect();
    // Looking further ahead would skip some.
    let steps = rows::steps::<Plane<1>>(&Row::consecutive(open_rows), columns, open_rows.len());
    let mut levels = Levels::default();
    with_masks!(vectors, columns, masks => {
        levels.search(masks, &steps, &boards, &mut Discard(stop));
        (0..steps.len()).map(|depth| levels.moves_made(masks, depth)).collect()
    })
}
