//! The parts of an empty torus. No checkpoint depends on them.
//!
//! Shifting the columns puts the first queen in column 0. The second is then in some column s, the *slope*. Over all
//! solutions, two queens are a step of (1, s) apart N² times as often as in that part. A linear map that permutes the four
//! kinds of line carries solutions to solutions, and that step to another. So the count is the same for s, -s, 1/s and
//! (s - 1)/(s + 1) modulo N, wherever those exist.

use super::position::Part;
use super::rows::Rows;
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::Rules;

/// For an odd N from 3.
pub(super) fn parts(n: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for slope in 0..n {
        let class = class_of(slope, n);
        let mut rows = Rows::empty(Rules::Toroidal, n, below(n));
        if members(class).next() == Some(slope) && rows.place(&[Square::new(0, 0), Square::new(1, slope)]) {
            parts.push(Part::of_rows(rows, n * class.count_ones() as usize));
        }
    }
    parts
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
