//! Local search for a completion of a large board. It finds solutions fast, and proves nothing.
//!
//! The rows that are left share out the columns that are left. Rows whose queens are in trouble swap
//! columns with others, until none is.

use crate::base::random::Random;
use crate::board::{Remainder, Solution};

/// The tries for a quiet square before a row takes any.
const FIRST_TRIES: usize = 200;

struct Placement<'a> {
    remainder: &'a Remainder,
    /// For each of its rows.
    columns: Vec<usize>,
    /// By diagonal, its queens among those.
    crowds: Vec<u16>,
}

impl Placement<'_> {
    /// The faults that a queen on this square would add.
    fn trouble(&self, index: usize, column: usize) -> usize {
        let row = self.remainder.rows[index];
        let [rising, falling] = self.remainder.diagonals(row, column);
        usize::from(self.crowds[rising] + self.crowds[falling])
            + usize::from(!self.remainder.is_open(row, column))
    }

    /// Puts the row's queen down, or lifts her. Returns the faults that she has.
    fn toggle(&mut self, index: usize, change: i16) -> usize {
        let before = self.trouble(index, self.columns[index]);
        for diagonal in self.remainder.diagonals(self.remainder.rows[index], self.columns[index]) {
            self.crowds[diagonal] = self.crowds[diagonal].wrapping_add_signed(change);
        }
        before.min(self.trouble(index, self.columns[index]))
    }

    /// Returns by how much the faults grew.
    fn swap(&mut self, a: usize, b: usize) -> isize {
        let before = self.toggle(a, -1) + self.toggle(b, -1);
        self.columns.swap(a, b);
        (self.toggle(a, 1) + self.toggle(b, 1)) as isize - before as isize
    }

    /// She counts herself on both her diagonals.
    fn is_troubled(&self, index: usize) -> bool {
        self.trouble(index, self.columns[index]) > 2
    }
}

/// Gives up after about this many swaps.
pub(in crate::search::solve) fn complete(
    remainder: &Remainder,
    random: &mut Random,
    mut swaps: u64,
) -> Option<Solution> {
    let len = remainder.rows.len();
    let mut placement =
        Placement { remainder, columns: remainder.columns.clone(), crowds: vec![0; 4 * remainder.n] };
    let mut order: Vec<_> = (0..len).collect();
    random.shuffle(&mut order);
    let mut between = |low: usize| random.between(low, len);
    for (placed, &index) in order.iter().enumerate() {
        let mut tries = std::iter::repeat_with(|| order[between(placed)]).take(FIRST_TRIES);
        let other =
            tries.find(|&other| placement.trouble(index, placement.columns[other]) == 0).unwrap_or(index);
        placement.columns.swap(index, other);
        placement.toggle(index, 1);
    }
    loop {
        let troubled: Vec<_> = (0..len).filter(|&index| placement.is_troubled(index)).collect();
        if troubled.is_empty() {
            let mut columns = remainder.given.clone();
            remainder
                .rows
                .iter()
                .zip(placement.columns)
                .for_each(|(&row, column)| columns[row] = column as u32);
            return Some(Solution(columns));
        }
        for index in troubled {
            // A swap that is no worse moves the trouble on. Now and then a worse one leaves a dead end.
            for tries in 0..4 * len {
                let other = between(0);
                swaps = swaps.checked_sub(1)?;
                if !placement.is_troubled(index) {
                    break;
                } else if other != index && placement.swap(index, other) > isize::from(tries + 1 == 4 * len) {
                    placement.swap(index, other);
                }
            }
        }
    }
}
