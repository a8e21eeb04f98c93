//! The parts of an empty square board: the queens on its four edges, once for each class of rotations and reflections.

use super::position::{Groups, Part};
use super::rows::Rows;
use crate::base::bits::below;
use crate::base::square::Square;
use crate::board::{Rules, Turn};

/// Where each edge has its queen: columns count from the left, and rows here from the bottom. A queen in a corner is on
/// two edges.
///
/// The least of a class has its most extreme queen in the row that is filled last. Measured: that leaves 0.65 of the
/// nodes that the first row would.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edges {
    bottom: usize,
    left: usize,
    top: usize,
    right: usize,
}

impl Edges {
    fn images(self, n: usize) -> [Self; 8] {
        let far = |line: usize| n - 1 - line;
        let transposed =
            |Self { bottom, left, top, right }| Self { bottom: left, left: bottom, top: right, right: top };
        let mirrored = |Self { bottom, left, top, right }| Self {
            bottom: far(bottom),
            left: right,
            top: far(top),
            right: left,
        };
        let mut images = [self; 8];
        for index in 1..8 {
            images[index] =
                if index % 2 == 1 { transposed(images[index - 1]) } else { mirrored(images[index - 1]) };
        }
        images
    }

    fn queens(self, n: usize) -> [Square; 4] {
        let last = n - 1;
        [
            Square::new(last, self.bottom),
            Square::new(last - self.left, 0),
            Square::new(0, self.top),
            Square::new(last - self.right, last),
        ]
    }
}

/// For N from 2.
pub(super) struct ByEdges {
    pub rules: Rules,
    pub n: usize,
    /// Whether two more groups add what Burnside's lemma needs: the solutions that a half turn leaves unchanged, and
    /// twice those that a quarter turn does.
    pub has_turns: bool,
}

impl Groups for ByEdges {
    fn len(&self) -> u64 {
        (self.n as u64).pow(4) + if self.has_turns { 2 } else { 0 }
    }

    fn group(&self, number: u64) -> Vec<Part> {
        let n = self.n;
        let empty = || Rows::empty(self.rules, n, below(n));
        match number.checked_sub((n as u64).pow(4)) {
            Some(0) => return vec![Part::of_rows(Rows { turn: Some(Turn::Half), ..empty() }, 1)],
            Some(_) => return vec![Part::of_rows(Rows { turn: Some(Turn::Quarter), ..empty() }, 2)],
            None => {}
        }
        let digit = |place| number as usize / n.pow(place) % n;
        let edges = Edges { bottom: digit(0), left: digit(1), top: digit(2), right: digit(3) };
        let images = edges.images(n);
        if images.iter().any(|&image| image < edges) {
            return Vec::new();
        }
        let mut rows = empty();
        if !rows.place(&edges.queens(n)) {
            return Vec::new();
        }
        let class = images.len() / images.iter().filter(|&&image| image == edges).count();
        vec![Part::of_rows(rows, class)]
    }
}
