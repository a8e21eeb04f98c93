//! One colour's entries for a unit: the free rows, placed against whole cells at once.
//!
//! The lanes of a cell become a bit plane for each diagonal. The lanes that spare some pairs are then the AND of a
//! word for each, and a popcount adds them to an entry.

use std::array::from_fn;

use super::queens::{Lane, Options, Row, Wanted, column_of, options_in};
use crate::base::bits::{below, members};
use crate::split::numbering::v3::{FREE_ROWS, Lines, Plan};

/// A set of free rows.
pub(super) type FreeRows = usize;

/// A bit for each of some lanes.
#[derive(Clone, Copy)]
struct Plane<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Plane<WORDS> {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}

pub(super) struct Table {
    rows: [Row; FREE_ROWS],
    /// By an option of one free row, those of another that are at peace with it: for rows 0 and 1, 0 and 2, and 1 and 2.
    at_peace: [[Options; 64]; 3],
    /// By columns, then by [`slot`]. Each placement adds 1, so none can wrap in a run that ends.
    entries: Vec<[u64; 3]>,
}

/// The number of columns tells how many free rows an entry has, so only sets of one size need different slots.
const fn slot(rows: FreeRows) -> usize {
    [0, 0, 1, 0, 2, 1, 2, 0][rows]
}

impl Table {
    pub(super) const BYTES_PER_SET: u64 = 24;

    pub(super) fn new(plan: Plan, colour: usize) -> Self {
        let absent = || Row { options: 0, lanes: [0; 64] };
        let rows: [Row; FREE_ROWS] =
            from_fn(|row| if row < plan.free_rows() { Row::new(plan, colour, row) } else { absent() });
        let at_peace = [(0, 1), (0, 2), (1, 2)].map(|(one, other): (usize, usize)| {
            from_fn(|option| {
                let others = members(rows[other].options & !options_in(column_of(option)));
                others
                    .filter(|&other_option| rows[other].lanes[other_option] & rows[one].lanes[option] == 0)
                    .map(|option| 1 << option)
                    .sum()
            })
        });
        Self { rows, at_peace, entries: vec![[0; 3]; 1 << plan.lines()] }
    }

    pub(super) fn clear(&mut self) {
        self.entries.fill([0; 3]);
    }

    #[inline(always)]
    pub(super) fn entry(&self, rows: FreeRows, columns: Lines) -> u64 {
        self.entries[columns as usize][slot(rows)]
    }

    /// Adds a cell's placements, with each way to fill some free rows. Only the sets in `needed`, on wanted columns, are
    /// sure to be complete.
    #[inline(always)]
    pub(super) fn add(&mut self, columns: Lines, lanes: &[Lane], wanted: &Wanted, needed: [bool; 8]) {
        for deck in lanes.chunks(256) {
            match deck.len() {
                ..=64 => self.add_deck::<1>(columns, deck, wanted, needed),
                65..=128 => self.add_deck::<2>(columns, deck, wanted, needed),
                _ => self.add_deck::<4>(columns, deck, wanted, needed),
            }
        }
    }

    #[inline(always)]
    fn add_deck<const WORDS: usize>(
        &mut self,
        used: Lines,
        deck: &[Lane],
        wanted: &Wanted,
        needed: [bool; 8],
    ) {
        let Self { rows, at_peace: [peace_01, peace_02, peace_12], entries } = self;
        let planes = planes::<WORDS>(deck);
        // By row and option, the lanes that spare it; and by row, the options that some lane spares.
        let mut spared = [[Plane([0; WORDS]); 64]; FREE_ROWS];
        let mut open = [0; FREE_ROWS];
        for (row, Row { options, lanes }) in rows.iter().enumerate() {
            for option in members(options & options_in(wanted.after(used, 2))) {
                let [near, far] = [lanes[option].trailing_zeros(), lanes[option].ilog2()];
                spared[row][option] = planes[near as usize % 64].and(planes[far as usize]);
                open[row] |= Options::from(spared[row][option].0 != [0; WORDS]) << option;
            }
        }

        let mut add =
            |rows: FreeRows, columns: Lines, lanes: u64| entries[columns as usize][slot(rows)] += lanes;
        let last =
            |used: Lines, rows: FreeRows| if needed[rows] { options_in(wanted.after(used, 0)) } else { 0 };
        add(0b000, used, deck.len() as u64);
        for third in members(open[2] & last(used, 0b100)) {
            add(0b100, used | column_of(third), spared[2][third].count());
        }
        for second in members(open[1]) {
            let (used, lanes) = (used | column_of(second), spared[1][second]);
            add(0b010, used, lanes.count());
            for third in members(open[2] & peace_12[second] & last(used, 0b110)) {
                add(0b110, used | column_of(third), lanes.and(spared[2][third]).count());
            }
        }
        for first in members(open[0]) {
            let (used, lanes) = (used | column_of(first), spared[0][first]);
            let thirds = open[2] & peace_02[first];
            add(0b001, used, lanes.count());
            for third in members(thirds & last(used, 0b101)) {
                add(0b101, used | column_of(third), lanes.and(spared[2][third]).count());
            }
            let seconds = if needed[0b111] { options_in(wanted.after(used, 1)) } else { last(used, 0b011) };
            for second in members(open[1] & peace_01[first] & seconds) {
                let (used, lanes) = (used | column_of(second), lanes.and(spared[1][second]));
                add(0b011, used, lanes.count());
                if lanes.0 != [0; WORDS] {
                    for third in members(thirds & peace_12[second] & last(used, 0b111)) {
                        add(0b111, used | column_of(third), lanes.and(spared[2][third]).count());
                    }
                }
            }
        }
    }
}

/// For each diagonal, the lanes of the deck that leave it free.
#[inline(always)]
fn planes<const WORDS: usize>(deck: &[Lane]) -> [Plane<WORDS>; 64] {
    let mut planes = [Plane([0; WORDS]); 64];
    for (at, lane) in deck.iter().enumerate() {
        planes[at % 64].0[at / 64 % WORDS] = !lane;
    }
    // Ever smaller blocks trade places across the diagonal of a 64 by 64 square.
    let mut low = below(32);
    for distance in [32, 16, 8, 4, 2, 1] {
        for block in planes.chunks_exact_mut(2 * distance) {
            let (upper, lower) = block.split_at_mut(distance);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.0.iter_mut().zip(&mut lower.0) {
                    let differences = (*upper >> distance ^ *lower) & low;
                    *lower ^= differences;
                    *upper ^= differences << distance;
                }
            }
        }
        low ^= low << (distance / 2);
    }
    planes
}
