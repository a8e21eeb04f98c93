//! A unit by enumeration, on the squares of the whole board. It shares no code with the fast version.

use std::collections::HashMap;

use crate::base::bits::members;
use crate::base::error::Error;
use crate::base::units::SIXTHS;
use crate::split::numbering::v3::{Lines, Plan};
use crate::split::worker::{Stopped, UnitWorker};

pub(in crate::split) struct Plain(pub Plan);

/// The columns of some pairs of queens, and their rising and falling diagonals.
#[derive(Clone, Copy)]
struct Taken(Lines, u128, u128);

impl Plain {
    /// Counts by their columns the ways to add a pair of queens of this colour in each of `rows`.
    fn place(
        &self,
        colour: usize,
        rows: Lines,
        taken: Taken,
        counts: &mut HashMap<Lines, u128>,
        stopped: Stopped,
    ) {
        let (last, Taken(columns, rising, falling)) = (self.0.n.saturating_sub(1), taken);
        let Some(row) = members(rows).next() else { return *counts.entry(columns).or_default() += 1 };
        if rows.count_ones() > 4 && stopped() {
            return;
        }
        for column in (0..=last).filter(|column| 2 * column != last && (row + column) % 2 == colour) {
            // The queen's diagonal, and her image's.
            let both = |diagonal: usize| 1 << diagonal | 1 << (2 * last - diagonal);
            let own = Taken(1 << column.min(last - column), both(row + column), both(last + row - column));
            let is_on_long_diagonal = column == row || column == last - row;
            if !is_on_long_diagonal && own.0 & columns == 0 && own.1 & rising == 0 && own.2 & falling == 0 {
                let taken = Taken(columns | own.0, rising | own.1, falling | own.2);
                self.place(colour, rows & (rows - 1), taken, counts, stopped);
            }
        }
    }
}

impl UnitWorker for Plain {
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error> {
        let plan = self.0;
        let mut sum = 0;
        for rows in (0..1 << plan.free_rows()).map(|free| plan.rows(unit)[0] | free) {
            let [first, second] = [(0, rows), (1, rows ^ plan.all())].map(|(colour, rows)| {
                let mut counts = HashMap::new();
                self.place(colour, rows, Taken(0, 0, 0), &mut counts, stopped);
                counts
            });
            for (columns, count) in first {
                sum += u128::from(plan.weight(rows, columns))
                    * count
                    * second.get(&(columns ^ plan.all())).unwrap_or(&0);
            }
        }
        if stopped() { Err(Error::Cancelled) } else { Ok(SIXTHS * sum) }
    }

    fn rehearse(&mut self, _unit: u64) {}
}
