//! An irregular solution in about linear time, by local search.
//!
//! Rows take random unused columns whose diagonals are free, which takes about three tries a queen.
//! The last few rows find none, and instead take the column of a queen who can move to an unused one.
//! No two queens ever attack each other, so a bit for each diagonal is all the state there is.

use fixedbitset::FixedBitSet;

use crate::base::error::Error;
use crate::base::random::Random;
use crate::board::Solution;

pub(in crate::search::solve) const LARGEST: usize = 100_000_000;
/// The tries for a free square before a row resorts to moving another queen.
const DIRECT_TRIES: usize = 64;
/// The tries at that, for each row of the board, before the search starts afresh.
const EXCHANGE_TRIES: usize = 64;

/// A solution of the empty board with no visible pattern. Solutions are not all equally likely.
///
/// A seed gives the same solution on every machine and in every version. `None` for sizes 2 and 3.
///
/// ```
/// let solution = nq_fast::random_solution(1000, 42)?.unwrap();
/// assert_eq!(nq_fast::verify(solution.columns()), Ok(()));
/// # Ok::<(), nq_fast::Error>(())
/// ```
///
/// # Errors
///
/// If the size is past 100,000,000, or the memory is too little.
pub fn random_solution(size: usize, seed: u64) -> Result<Option<Solution>, Error> {
    Error::check_size(size, LARGEST, "a random solution")?;
    if matches!(size, 2 | 3) {
        return Ok(None);
    }
    by_local_search::<false>(size, seed).map(Some)
}

/// The board must have solutions in plenty. With `KNIGHTS` they are of superqueens.
pub(in crate::search::solve) fn by_local_search<const KNIGHTS: bool>(
    size: usize,
    seed: u64,
) -> Result<Solution, Error> {
    // A column takes four bytes, and its diagonals half a byte.
    Error::check_allocation(size / 2 * 9)?;
    let mut random = Random::new(seed);
    loop {
        if let Some(solution) = attempt::<KNIGHTS>(size, &mut random) {
            return Ok(solution);
        }
    }
}

struct Diagonals {
    n: usize,
    /// The rising ones, then the falling.
    taken: FixedBitSet,
}

impl Diagonals {
    fn through(&self, row: usize, column: u32) -> [usize; 2] {
        [row + column as usize, 3 * self.n + row - column as usize]
    }

    fn are_free(&self, row: usize, column: u32) -> bool {
        let [rising, falling] = self.through(row, column);
        !(self.taken.contains(rising) | self.taken.contains(falling))
    }

    /// Places a queen, or lifts one.
    fn toggle(&mut self, row: usize, column: u32) {
        self.through(row, column).into_iter().for_each(|diagonal| self.taken.toggle(diagonal));
    }
}

/// Whether a queen on this square is a knight's move from one of those in the rows so far.
fn meets_knight(placed: &[u32], row: usize, column: u32) -> bool {
    let near = row.saturating_sub(2)..placed.len().min(row + 3);
    near.into_iter().any(|other| other.abs_diff(row) * placed[other].abs_diff(column) as usize == 2)
}

fn attempt<const KNIGHTS: bool>(n: usize, random: &mut Random) -> Option<Solution> {
    // The columns of the rows so far, and after them the unused ones.
    let mut columns: Vec<u32> = (0..n as u32).collect();
    let mut diagonals = Diagonals { n, taken: FixedBitSet::with_capacity(4 * n) };
    let mut between = |low: usize, high: usize| random.between(low, high);
    for row in 0..n {
        // Four at a time, so that their cache misses overlap.
        let direct = (0..DIRECT_TRIES / 4).find_map(|_| {
            let tries = [(); 4].map(|()| between(row, n));
            let is_safe = |column| {
                diagonals.are_free(row, column) && !(KNIGHTS && meets_knight(&columns[..row], row, column))
            };
            let free = tries.map(|unused| is_safe(columns[unused]));
            tries.into_iter().zip(free).find_map(|(unused, free)| free.then_some(unused))
        });
        if let Some(unused) = direct {
            columns.swap(row, unused);
            diagonals.toggle(row, columns[row]);
        } else {
            (0..EXCHANGE_TRIES * n).find(|_| {
                columns.swap(row, between(row, n));
                exchange::<KNIGHTS>(&mut columns, &mut diagonals, row, between(0, row))
            })?;
        }
    }
    Some(Solution(columns))
}

/// Gives `row` the column of `other`, and `other` the unused column at `row`, if both are then safe.
fn exchange<const KNIGHTS: bool>(
    columns: &mut [u32],
    diagonals: &mut Diagonals,
    row: usize,
    other: usize,
) -> bool {
    let (unused, used) = (columns[row], columns[other]);
    diagonals.toggle(other, used);
    let apart = row - other != used.abs_diff(unused) as usize;
    columns.swap(row, other);
    let is_leap = |row: usize, placed: &[u32]| KNIGHTS && meets_knight(placed, row, placed[row]);
    let safe = apart
        && diagonals.are_free(row, used)
        && diagonals.are_free(other, unused)
        && !is_leap(row, &columns[..=row])
        && !is_leap(other, &columns[..=row]);
    if safe {
        diagonals.toggle(row, used);
    } else {
        columns.swap(row, other);
    }
    diagonals.toggle(other, columns[other]);
    safe
}
