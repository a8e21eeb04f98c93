//! One colour's entries for a unit: the free rows, placed against whole cells at once.
//!
//! The lanes of some cells become a bit plane for each diagonal. The lanes that spare some pairs are then the AND of a
//! word for each, and a popcount adds them to an entry.

use std::array::from_fn;
use std::ops::Range;

use super::queens::{Lane, Options, Row, Wanted, column_of, options_in};
use crate::base::bits::{below, members};
use crate::split::numbering::v3::{FREE_ROWS, Lines, Plan};

/// A set of free rows.
pub(super) type FreeRows = usize;

/// The words of a *sheet*: the lanes that are transposed together. Small cells share one.
const SHEET_WORDS: usize = 4;
const SHEET_LANES: usize = 64 * SHEET_WORDS;

/// A cell's lanes in the sheet, or some of them. They lie within 1, 2 or 4 words, which start at a multiple of that.
struct Deck {
    columns: Lines,
    lanes: Range<usize>,
}

/// A bit for each of some lanes.
#[derive(Clone, Copy)]
struct Plane<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Plane<WORDS> {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn part<const PART: usize>(&self, first_word: usize) -> Plane<PART> {
        Plane(from_fn(|word| self.0[(first_word + word) % WORDS]))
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
    /// Lane i is in word i / 64 of plane i % 64. Those outside the decks are left from earlier.
    sheet: [Plane<SHEET_WORDS>; 64],
    decks: Vec<Deck>,
    /// By free row and option, the lanes of the sheet that spare it.
    spared: [[Plane<SHEET_WORDS>; 64]; FREE_ROWS],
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
        let sheet = [Plane([0; SHEET_WORDS]); 64];
        let entries = vec![[0; 3]; 1 << plan.lines()];
        Self { rows, at_peace, entries, sheet, decks: Vec::new(), spared: [sheet; FREE_ROWS] }
    }

    pub(super) fn clear(&mut self) {
        self.entries.fill([0; 3]);
        self.decks.clear();
    }

    #[inline(always)]
    pub(super) fn entry(&self, rows: FreeRows, columns: Lines) -> u64 {
        self.entries[columns as usize][slot(rows)]
    }

    /// Adds a cell's placements, with each way to fill some free rows, by the next [`flush`](Self::flush) at the latest.
    /// Only the sets in `needed`, on wanted columns, are sure to be complete.
    #[inline(always)]
    pub(super) fn add(&mut self, columns: Lines, lanes: &[Lane], wanted: &Wanted, needed: [bool; 8]) {
        for deck in lanes.chunks(SHEET_LANES) {
            let span = deck.len().next_power_of_two().max(64);
            let mut first = self.decks.last().map_or(0, |last| last.lanes.end);
            if first % span + deck.len() > span {
                first = first.next_multiple_of(span);
            }
            if first == SHEET_LANES {
                self.flush(wanted, needed);
                first = 0;
            }
            for (lane, at) in deck.iter().zip(first..) {
                self.sheet[at % 64].0[at / 64 % SHEET_WORDS] = !lane;
            }
            self.decks.push(Deck { columns, lanes: first..first + deck.len() });
        }
    }

    #[inline(always)]
    pub(super) fn flush(&mut self, wanted: &Wanted, needed: [bool; 8]) {
        transpose(&mut self.sheet);
        for (Row { options, lanes }, spared) in self.rows.iter().zip(&mut self.spared) {
            for option in members(*options) {
                let [near, far] = [lanes[option].trailing_zeros(), lanes[option].ilog2()];
                spared[option] = self.sheet[near as usize % 64].and(self.sheet[far as usize]);
            }
        }
        while let Some(deck) = self.decks.pop() {
            match deck.lanes.len() {
                ..=64 => self.add_deck::<1>(&deck, wanted, needed),
                65..=128 => self.add_deck::<2>(&deck, wanted, needed),
                _ => self.add_deck::<4>(&deck, wanted, needed),
            }
        }
    }

    #[inline(always)]
    fn add_deck<const WORDS: usize>(&mut self, deck: &Deck, wanted: &Wanted, needed: [bool; 8]) {
        let Self { rows, at_peace: [peace_01, peace_02, peace_12], entries, spared, .. } = self;
        let first_word = deck.lanes.start / 64 / WORDS * WORDS;
        let before = |end: usize, word: usize| below(end.saturating_sub(64 * (first_word + word)).min(64));
        let own =
            Plane::<WORDS>(from_fn(|word| before(deck.lanes.end, word) ^ before(deck.lanes.start, word)));
        let spared = |row: usize, option: usize| spared[row][option % 64].part::<WORDS>(first_word);
        let used = deck.columns;
        // By row, the options that some lane spares.
        let mut open = [0; FREE_ROWS];
        for (row, Row { options, .. }) in rows.iter().enumerate() {
            for option in members(options & options_in(wanted.after(used, 2))) {
                open[row] |= Options::from(own.and(spared(row, option)).0 != [0; WORDS]) << option;
            }
        }

        let mut add =
            |rows: FreeRows, columns: Lines, lanes: u64| entries[columns as usize][slot(rows)] += lanes;
        let last =
            |used: Lines, rows: FreeRows| if needed[rows] { options_in(wanted.after(used, 0)) } else { 0 };
        add(0b000, used, deck.lanes.len() as u64);
        for third in members(open[2] & last(used, 0b100)) {
            add(0b100, used | column_of(third), own.and(spared(2, third)).count());
        }
        for second in members(open[1]) {
            let (used, lanes) = (used | column_of(second), own.and(spared(1, second)));
            add(0b010, used, lanes.count());
            for third in members(open[2] & peace_12[second] & last(used, 0b110)) {
                add(0b110, used | column_of(third), lanes.and(spared(2, third)).count());
            }
        }
        for first in members(open[0]) {
            let (used, lanes) = (used | column_of(first), own.and(spared(0, first)));
            let thirds = open[2] & peace_02[first];
            add(0b001, used, lanes.count());
            for third in members(thirds & last(used, 0b101)) {
                add(0b101, used | column_of(third), lanes.and(spared(2, third)).count());
            }
            let seconds = if needed[0b111] { options_in(wanted.after(used, 1)) } else { last(used, 0b011) };
            for second in members(open[1] & peace_01[first] & seconds) {
                let (used, lanes) = (used | column_of(second), lanes.and(spared(1, second)));
                add(0b011, used, lanes.count());
                if lanes.0 != [0; WORDS] {
                    for third in members(thirds & peace_12[second] & last(used, 0b111)) {
                        add(0b111, used | column_of(third), lanes.and(spared(2, third)).count());
                    }
                }
            }
        }
    }
}

/// Turns the lanes into a plane for each diagonal: the lanes that leave it free.
#[inline(always)]
fn transpose(sheet: &mut [Plane<SHEET_WORDS>; 64]) {
    // Ever smaller blocks trade places across the diagonal of each 64 by 64 square.
    let mut low = below(32);
    for distance in [32, 16, 8, 4, 2, 1] {
        for block in sheet.chunks_exact_mut(2 * distance) {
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
}
