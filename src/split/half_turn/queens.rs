//! The pairs of queens that one colour may have, and the columns that a unit wants of it.

use crate::base::bits::{below, members};
use crate::split::numbering::v3::{Lines, Plan};

/// The diagonals that some pairs of one colour hold, by their distance from the centre. One such placement is a *lane*.
pub(super) type Lane = u64;

/// Some of a row's pairs: bit c for the one in column c, and on an odd board bit 32 + c for its mirror image.
pub(super) type Options = u64;

pub(super) fn column_of(option: usize) -> Lines {
    1 << (option % 32)
}

pub(super) fn options_in(columns: Lines) -> Options {
    Options::from(columns) << 32 | Options::from(columns)
}

pub(super) struct Row {
    pub options: Options,
    /// By option.
    pub lanes: [Lane; 64],
}

impl Row {
    pub(super) fn new(plan: Plan, colour: usize, row: usize) -> Self {
        let mut lanes: [Lane; 64] = [0; 64];
        let from_centre = |line: usize| plan.lines() - 1 - line;
        // A pair on a long diagonal would attack itself.
        for column in (0..plan.lines()).filter(|&column| column != row) {
            let near = row.abs_diff(column);
            let far = from_centre(row) + from_centre(column) + 1 + plan.n % 2;
            if plan.n.is_multiple_of(2) {
                lanes[column] = 1 << near | 1 << far;
            } else if near % 2 == colour {
                lanes[column] = 1 << (near / 2) | 1 << (32 + far / 2);
                lanes[32 + column] = lanes[column].rotate_left(32);
            }
        }
        let options = (0..64).filter(|&option| lanes[option] != 0).map(|option| 1 << option).sum();
        Self { options, lanes }
    }
}

/// Which columns can still lead to a term that has a weight.
pub(super) struct Wanted {
    first_compared: usize,
    /// By how many more columns may follow the next, then by the compared columns so far.
    next: Vec<Vec<Lines>>,
}

impl Wanted {
    /// `is_wanted` may look only at the compared columns.
    pub(super) fn new(plan: Plan, is_wanted: impl Fn(Lines) -> bool) -> Self {
        let first = plan.first_compared();
        let compared = plan.lines() - first;
        let mut is_reached: Vec<_> = (0..1 << compared).map(|set| is_wanted(set << first)).collect();
        let mut next = Vec::new();
        for _ in 0..=compared {
            let columns = |set: usize| {
                let others = if is_reached[set] { below(first) as Lines } else { 0 };
                let leading =
                    members(below(compared) & !set as u64).filter(|column| is_reached[set | 1 << column]);
                leading.fold(others, |columns, column| columns | 1 << (first + column))
            };
            let columns: Vec<_> = (0..1 << compared).map(columns).collect();
            is_reached
                .iter_mut()
                .zip(&columns)
                .for_each(|(is_reached, &columns)| *is_reached |= columns != 0);
            next.push(columns);
        }
        Self { first_compared: first, next }
    }

    /// The columns that may come after those `used`, if up to `later` more may follow.
    #[inline(always)]
    pub(super) fn after(&self, used: Lines, later: usize) -> Lines {
        self.next[later.min(self.next.len() - 1)][(used >> self.first_compared) as usize] & !used
    }
}
