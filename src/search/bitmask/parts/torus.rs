//! The parts of an empty torus. No checkpoint depends on them.
//!
//! Shifting the columns puts the queen of row 1 in column 0. The next is then in some column s, the *slope*. Over all
//! solutions, two queens are a step of (1, s) apart N² times as often as there. A linear map that permutes the four
//! kinds of line carries solutions to solutions, and that step to another. So the count is the same for s, -s, 1/s and
//! (s - 1)/(s + 1) modulo N, wherever those exist.
//!
//! A half turn about those two queens exchanges the step before them with the step after, so the first is taken to be
//! no greater.

use super::position::{Groups, Part};
use super::rows::Rows;
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::Rules;

/// A group for each slope and each step before it.
pub(super) struct BySlope {
    /// It is prime to 6, and at least 5.
    n: usize,
    /// For each slope, how many it stands for.
    class_sizes: Vec<usize>,
}

impl BySlope {
    pub(super) fn new(n: usize) -> Self {
        let size = |slope| {
            let class = class_of(slope, n);
            if members(class).next() == Some(slope) { class.count_ones() as usize } else { 0 }
        };
        Self { n, class_sizes: (0..n).map(size).collect() }
    }
}

impl Groups for BySlope {
    fn len(&self) -> u64 {
        (self.n * self.n) as u64
    }

    fn group(&self, number: u64) -> Vec<Part> {
        let n = self.n;
        let (before, slope) = (number as usize / n, number as usize % n);
        let weight = n * self.class_sizes[slope];
        let part = |after: usize| {
            let columns = [n - before, 0, slope, slope + after];
            let queens: [_; 4] = std::array::from_fn(|row| Square::new(row, columns[row] % n));
            let mut rows = Rows::empty(Rules::Toroidal, n, below(n));
            rows.place(&queens)
                .then(|| Part::of_rows(rows, if before == after { weight } else { 2 * weight }))
        };
        (before..n).filter(|_| weight > 0).filter_map(part).collect()
    }
}

/// The slopes that have the same count. Each map is one to one and has an inverse among their products, so these sets
/// do not overlap.
fn class_of(slope: usize, n: usize) -> u64 {
    let quotient = |above: usize, below: usize| {
        let inverse = (1..n).find(|inverse| inverse * below % n == 1)?;
        Some(above * inverse % n)
    };
    let mut class = 0;
    let mut waiting = vec![slope];
    while let Some(s) = waiting.pop() {
        if class >> s & 1 == 0 {
            class |= 1 << s;
            waiting.push((n - s) % n);
            waiting.extend(quotient(1, s));
            waiting.extend(quotient(s + n - 1, s + 1));
        }
    }
    class
}
