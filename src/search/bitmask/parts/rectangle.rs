//! The parts of K queens on a rectangle: a set of rows each, along the shorter side.

use std::sync::LazyLock;

use super::position::{Groups, Part};
use super::rows::Rows;
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::{LARGEST_NARROW, Rules};

/// Measured: a box pays for its set-up if it has about this many moves to make.
const WORTH_A_BOX: u64 = 600;

/// The ways to choose `k` of `n`, both up to 64.
pub(super) fn binomial(n: usize, k: usize) -> u64 {
    static TRIANGLE: LazyLock<Vec<[u64; LARGEST_NARROW + 1]>> = LazyLock::new(|| {
        let top = std::array::from_fn(|k| u64::from(k == 0));
        let next = |above: &[u64; LARGEST_NARROW + 1]| {
            std::array::from_fn(|k| above[k] + if k > 0 { above[k - 1] } else { 0 })
        };
        (0..LARGEST_NARROW).fold(vec![top], |mut rows, n| {
            rows.push(next(&rows[n]));
            rows
        })
    });
    TRIANGLE[n][k]
}

/// Of the sets of `len` members of `among`, in ascending order, the one with this number.
fn subset(among: u64, mut len: usize, mut number: u64) -> u64 {
    let mut set = 0;
    let mut lower = among;
    while len > 0 {
        let highest = 1 << lower.ilog2();
        lower ^= highest;
        let without_it = binomial(lower.count_ones() as usize, len);
        if number >= without_it {
            set |= highest;
            number -= without_it;
            len -= 1;
        }
    }
    set
}

/// With given queens or blocked squares there is no symmetry.
pub(super) struct Constrained {
    columns: usize,
    open_rows: Vec<u64>,
    /// Those that have an open square.
    usable: u64,
    queens: usize,
}

impl Constrained {
    /// For so many more queens.
    pub(super) fn new(open_rows: &[u64], columns: usize, queens: usize) -> Self {
        let column = |column: usize| open_rows.iter().rfold(0, |open, row| open << 1 | row >> column & 1);
        let (open_rows, columns) = match open_rows.len() {
            rows if rows > columns => ((0..columns).map(column).collect(), rows),
            _ => (open_rows.to_vec(), columns),
        };
        let usable = open_rows.iter().rfold(0, |set, &open| set << 1 | u64::from(open != 0));
        Self { columns, open_rows, usable, queens }
    }
}

impl Groups for Constrained {
    fn len(&self) -> u64 {
        binomial(self.usable.count_ones() as usize, self.queens)
    }

    fn group(&self, number: u64) -> Vec<Part> {
        let rows = subset(self.usable, self.queens, number);
        vec![Part::of_rows(Rows::new(Rules::Classic, self.columns, rows, |row| self.open_rows[row]), 1)]
    }
}

/// On an empty board a placement can slide, so only the sets that begin at row 0 are searched.
pub(super) struct Empty {
    /// At most the columns.
    rows: usize,
    columns: usize,
    /// From 1 to the rows.
    queens: usize,
    /// Whether it is cut into [boxes](Self::boxes), which takes two queens or more.
    pub is_boxed: bool,
}

impl Groups for Empty {
    fn len(&self) -> u64 {
        binomial(self.rows - 1, self.queens - 1)
    }

    fn group(&self, number: u64) -> Vec<Part> {
        let rows = 1 | subset(below(self.rows) - 1, self.queens - 1, number);
        let height = rows.ilog2() as usize + 1;
        let upside_down = rows.reverse_bits() >> (64 - height);
        if upside_down < rows {
            return Vec::new();
        }
        let weight = (self.rows - height + 1) * if upside_down == rows { 1 } else { 2 };
        if self.is_boxed {
            self.boxes(rows, height, weight)
        } else {
            mirrored(Rows::empty(Rules::Classic, self.columns, rows), weight)
        }
    }
}

impl Empty {
    pub(super) fn new(rows: usize, columns: usize, queens: usize) -> Self {
        // Two queens of a box are given, and two are counted without being placed.
        let moves = ((columns - queens) as u64).saturating_pow(queens.saturating_sub(4) as u32);
        Self { rows, columns, queens, is_boxed: moves >= WORTH_A_BOX }
    }

    /// Placements slide along the rows too. So for each width, only those with a queen in its first column and in its
    /// last are searched, and only one of two mirror images. On a square board none is wider than it is high.
    fn boxes(&self, rows: u64, height: usize, weight: usize) -> Vec<Part> {
        let is_square = self.rows == self.columns;
        let mut parts = Vec::new();
        for width in self.queens..=if is_square { height } else { self.columns } {
            let transposes = if is_square && width < height { 2 } else { 1 };
            let weight = 2 * weight * transposes * (self.columns - width + 1);
            for left in members(rows) {
                for right in members(rows & !below(left + 1)) {
                    let mut part = Rows::empty(Rules::Classic, width, rows);
                    if part.place(&[Square::new(left, 0), Square::new(right, width - 1)]) {
                        parts.push(Part::of_rows(part, weight));
                    }
                }
            }
        }
        parts
    }
}

/// The parts of some empty rows: with the first queen in the left half, and in the middle column if there is one.
pub(super) fn mirrored(rows: Rows, weight: usize) -> Vec<Part> {
    let with_first = |open, weight| {
        let mut part = rows.clone();
        part.open[rows.first()] = open;
        Part::of_rows(part, weight)
    };
    let half = rows.columns / 2;
    let mut parts = vec![with_first(below(half), 2 * weight)];
    if rows.columns % 2 == 1 {
        parts.push(with_first(1 << half, weight));
    }
    parts
}
