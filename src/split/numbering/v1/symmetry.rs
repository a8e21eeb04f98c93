//! Which terms of the sum stand in for their mirror images, and with what weight.
//!
//! A term is four line sets: the first colour's *anchor* rows X and *partner* rows X', and its even
//! and odd columns Y and Y'. X pairs with Y and X' with Y'. The second colour has the other lines.
//! docs/algorithms.md derives the rules below.

use crate::base::bits::{below, members};
use crate::split::numbering::arithmetic::{reversed, rotated};
use crate::split::numbering::lines::{LineSet, interleaved, is_palindrome, lines, of_parity};

/// The first colour's rows on the whole board, and the parity of the anchor rows among them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rows {
    pub anchor_parity: usize,
    pub set: u64,
}

impl Rows {
    pub(crate) fn new(anchor_parity: usize, anchor: LineSet, partner: LineSet) -> Self {
        Self {
            anchor_parity,
            set: interleaved(if anchor_parity == 0 { [anchor, partner] } else { [partner, anchor] }),
        }
    }

    pub(crate) fn of_parity(self, parity: usize) -> LineSet {
        of_parity(self.set, parity)
    }

    pub(crate) fn anchor(self) -> LineSet {
        self.of_parity(self.anchor_parity)
    }

    pub(crate) fn partner(self) -> LineSet {
        self.of_parity(1 - self.anchor_parity)
    }

    pub(crate) fn complement(self, n: usize) -> Self {
        Self { set: self.set ^ below(n), ..self }
    }

    /// Moved up until they touch the edge, which changes no count on an empty board.
    pub(crate) fn shape(self) -> Self {
        let gap = members(self.set).next().unwrap_or(0);
        Self { anchor_parity: (self.anchor_parity + gap) % 2, set: self.set >> gap }
    }

    fn rotated(self, n: usize, steps: usize) -> Self {
        Self { anchor_parity: (self.anchor_parity + steps) % 2, set: rotated(self.set, n, steps) }
    }
}

/// A term's weight in sixths, by whether its Y and its Y' tie with its rows.
pub(crate) type Weights = [[u32; 2]; 2];

/// The symmetry of one layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symmetry {
    /// A board with blocked squares.
    None,
    Odd,
    Even,
    /// An even board's layer in which both colours have the same number of queens.
    EvenMiddle,
}

impl Symmetry {
    /// How many rotations of the rows one anchor and partner stand for.
    pub(crate) fn steps(self, n: usize) -> usize {
        match self {
            Self::None | Self::Odd => 1,
            Self::Even | Self::EvenMiddle => n,
        }
    }

    /// The least image of a set of `len` lines, which names its class.
    pub(crate) fn class(self, set: LineSet, len: usize) -> LineSet {
        let mirrored = |set: u64| set.min(reversed(set, len));
        let rotations = |set: u64| (0..len).map(|i| mirrored(rotated(set, len, i))).fold(set, u64::min);
        let set = u64::from(set);
        let least = match self {
            Self::None => set,
            Self::Odd => mirrored(set),
            Self::Even => rotations(set),
            Self::EvenMiddle => rotations(set).min(rotations(set ^ below(len))),
        };
        least as LineSet
    }

    /// The rows that `rows` contributes, step by step, and their weights. `None` if other rows stand
    /// for it. Its anchor must be the least of its class.
    pub(crate) fn rotations(self, n: usize, rows: Rows) -> Option<(Vec<Rows>, Weights)> {
        let anchor = rows.anchor();
        match self {
            Self::None => Some((vec![rows], [[6; 2]; 2])),
            Self::Odd => {
                let own_image = is_palindrome(anchor, lines(n, rows.anchor_parity));
                Some((vec![rows], [48, 24].map(|weight| [weight >> u32::from(own_image); 2])))
            }
            Self::Even | Self::EvenMiddle => {
                let partner_class = self.class(rows.partner(), n / 2);
                if partner_class > anchor {
                    return None;
                }
                // The middle layer is its own mirror image, so its terms are met twice.
                let whole = self.necklaces_led_by(n, rows)? * if self == Self::Even { 24 } else { 12 };
                let ties = 1 + u32::from(partner_class == anchor);
                let weights = [0, 1].map(|even| [0, 1].map(|odd| whole / (ties + even + odd)));
                let later = (1..n).map(|step| rows.rotated(n, step)).take_while(|&later| later != rows);
                Some(([rows].into_iter().chain(later).collect(), weights))
            }
        }
    }

    /// How many necklaces (classes under rotation) are images of that of `rows`. `None` unless `rows`
    /// is the least member of them all.
    ///
    /// A walk visits each member of one necklace once. Turning the board upside down, and in the middle
    /// layer swapping the colours, each map it onto a necklace with the same sum. These maps form a group
    /// of 2 or 4, so the number of different necklaces is that order over the number that keep it.
    fn necklaces_led_by(self, n: usize, rows: Rows) -> Option<u32> {
        let mirrored = Rows { anchor_parity: 1, set: reversed(rows.set, n) }.rotated(n, 1);
        let images = [rows, mirrored, rows.complement(n), mirrored.complement(n)];
        let images = &images[..if self == Self::Even { 2 } else { 4 }];
        let order = |rows: Rows| (rows.set & 0x5555_5555, rows.set);
        let least = |image: &Rows| (0..n).step_by(2).map(|i| order(image.rotated(n, i))).min();
        let mut same = 0;
        for image in images.iter().filter_map(least) {
            if image < order(rows) {
                return None;
            }
            same += u32::from(image == order(rows));
        }
        Some(images.len() as u32 / same)
    }
}
