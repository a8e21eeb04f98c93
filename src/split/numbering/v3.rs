//! Version 3: the solutions that a half turn leaves unchanged. docs/algorithms.md derives the sum.
//!
//! A *line* here is a pair of rows, or of columns, that the turn exchanges. Lines count from the edge, and a set has
//! bit i for line i. A unit gives each of the *settled* rows to a colour, and has the terms for all that is left open:
//! the colours of the [`FREE_ROWS`], and of every column.

use crate::base::bits::below;

/// The largest board.
pub(crate) const LARGEST: usize = 48;
/// The rows from 0 that a unit leaves open.
pub(crate) const FREE_ROWS: usize = 3;
/// The most lines that decide a term's weight.
const MOST_COMPARED: usize = 6;

pub(crate) type Lines = u32;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub n: usize,
}

impl Plan {
    pub(crate) fn lines(self) -> usize {
        self.n / 2
    }

    pub(crate) fn all(self) -> Lines {
        below(self.lines()) as Lines
    }

    pub(crate) fn free_rows(self) -> usize {
        self.lines().min(FREE_ROWS)
    }

    fn settled(self) -> usize {
        self.lines() - self.free_rows()
    }

    /// On an even board the colours are alike, so the last row goes to the second only.
    fn swaps_colours(self) -> bool {
        self.n.is_multiple_of(2) && self.settled() > 0
    }

    pub(crate) fn units(self) -> u64 {
        1 << (self.settled() - usize::from(self.swaps_colours()))
    }

    /// The settled rows of each colour.
    pub(crate) fn rows(self, unit: u64) -> [Lines; 2] {
        [unit, unit ^ below(self.settled())].map(|rows| (rows as Lines) << self.free_rows())
    }

    /// The number of ways to choose as many columns as the first colour has settled rows.
    pub(crate) fn size(self, unit: u64) -> u64 {
        (0..u64::from(unit.count_ones()))
            .fold(1, |ways, chosen| ways * (self.lines() as u64 - chosen) / (chosen + 1))
    }

    /// Only the lines from this one on decide a weight.
    pub(crate) fn first_compared(self) -> usize {
        self.lines() - self.settled().min(MOST_COMPARED)
    }

    /// How many terms one stands for, by its first colour's lines. Of a term and its transpose, the one whose columns
    /// rank lower stands for both.
    pub(crate) fn weight(self, rows: Lines, columns: Lines) -> u32 {
        let rank = |lines: Lines| {
            let least = if self.swaps_colours() { lines.min(lines ^ self.all()) } else { lines };
            least >> self.first_compared()
        };
        let transposes = u32::from(rank(columns) <= rank(rows)) + u32::from(rank(columns) < rank(rows));
        transposes << u32::from(self.swaps_colours())
    }

    /// Whether the weights of each term's images add up to the number of those images.
    pub(crate) fn has_right_weights(self) -> bool {
        let sets = || (0..=self.all()).step_by(1 << self.first_compared());
        let kept = |rows: Lines, columns| {
            let is_in_a_unit = u64::from(rows >> self.free_rows()) < self.units();
            if is_in_a_unit { self.weight(rows, columns) } else { 0 }
        };
        let swaps = &[0, self.all()][..if self.n.is_multiple_of(2) { 2 } else { 1 }];
        let is_right = |rows: Lines, columns: Lines| {
            let both = |swap: &Lines| kept(rows ^ swap, columns ^ swap) + kept(columns ^ swap, rows ^ swap);
            swaps.iter().map(both).sum::<u32>() == 2 * swaps.len() as u32
        };
        sets().all(|rows| sets().all(|columns| is_right(rows, columns)))
    }
}
