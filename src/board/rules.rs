//! Which squares a queen attacks.

use std::fmt;

use super::check::{Fault, verify};
use crate::base::bits::attacked;
use crate::base::square::Square;

/// How the queens move. Each of the others only adds attacks to the classic ones.
///
/// ```
/// use nq_fast::{Board, Counter, Rules};
///
/// let torus = Board::new(13)?.with_rules(Rules::Toroidal)?;
/// assert_eq!(Counter::new(torus).run()?, 4524);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Along rows, columns and diagonals.
    #[default]
    Classic,
    /// Also as knights.
    Superqueens,
    /// Along diagonals that leave by one edge and come back by the opposite one.
    Toroidal,
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Rules {
    /// Checks, in linear time, that queens in these columns solve the empty board of their size.
    ///
    /// ```
    /// let fault = nq_fast::Rules::Superqueens.verify(&[1, 3, 0, 2]).unwrap_err();
    /// assert_eq!(fault.to_string(), "the queens on r1c2 and r2c4 are a knight's move apart");
    /// ```
    ///
    /// # Errors
    ///
    /// The first [`Fault`] by the classic rules, or else the first by these.
    pub fn verify(self, columns: &[u32]) -> Result<(), Fault> {
        verify(columns)?;
        let n = columns.len();
        let queen = |row: usize| Square::new(row, columns[row] as usize);
        let fault_above =
            |row: usize, first: usize| (first..row).find_map(|above| self.fault(queen(above), queen(row), n));
        let fault = match self {
            Self::Classic => None,
            Self::Superqueens => (0..n).find_map(|row| fault_above(row, row.saturating_sub(2))),
            Self::Toroidal => {
                let mut taken = fixedbitset::FixedBitSet::with_capacity(2 * n);
                let is_second = |&row: &usize| {
                    let [rising, falling] = wrapped_diagonals(queen(row), n);
                    taken.put(rising) | taken.put(n + falling)
                };
                (0..n).find(is_second).and_then(|row| fault_above(row, 0))
            }
        };
        fault.map_or(Ok(()), Err)
    }

    /// How queens on two different squares of a board of size `n` attack each other, if they do.
    pub(crate) fn fault(self, a: Square, b: Square, n: usize) -> Option<Fault> {
        if a.attacks(b) {
            return Some(Fault::Clash(a, b));
        }
        match self {
            Self::Classic => None,
            Self::Superqueens => {
                let is_leap = matches!([a.row.abs_diff(b.row), a.column.abs_diff(b.column)], [1, 2] | [2, 1]);
                is_leap.then_some(Fault::KnightsMove(a, b))
            }
            Self::Toroidal => match [a, b].map(|square| wrapped_diagonals(square, n)) {
                [[own, _], [other, _]] if own == other => Some(Fault::WrappedRising(a, b)),
                [[_, own], [_, other]] if own == other => Some(Fault::WrappedFalling(a, b)),
                _ => None,
            },
        }
    }

    /// The columns that a queen in the column `queen`, a set of one, attacks `distance` rows away, which is from 1 to
    /// 63. The board has `n` columns, and the set may go past them.
    #[inline(always)]
    pub(crate) fn attacked(self, queen: u64, distance: usize, n: usize) -> u64 {
        let aside = match (self, distance) {
            (Self::Superqueens, 1) => 2,
            (Self::Superqueens, 2) => 1,
            (Self::Toroidal, _) => n - distance,
            _ => 0,
        };
        attacked(queen, distance) | attacked(queen, aside)
    }

    /// Whether an argument shows that no board of this size has a solution.
    ///
    /// It is Pólya's, for a torus. The rows, the columns and each kind of diagonal all run through every number modulo
    /// N. Their sums agree only if N is odd, and the sums of their squares only if 3 does not divide it.
    pub(crate) fn rules_out(self, n: usize) -> bool {
        self == Self::Toroidal && n > 0 && (n.is_multiple_of(2) || n.is_multiple_of(3))
    }
}

/// The rising and the falling diagonal of a square on a torus, each below `n`.
pub(crate) fn wrapped_diagonals(Square { row, column }: Square, n: usize) -> [usize; 2] {
    [(row + column) % n, (row + n - column) % n]
}

#[cfg(test)]
mod tests {
    use super::{Rules, Square};

    #[test]
    fn the_masks_agree_with_the_attacks_between_squares() {
        for rules in [Rules::Classic, Rules::Superqueens, Rules::Toroidal] {
            for n in [2, 5, 6, 33, 64] {
                for (distance, column) in (1..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
                    let mask = rules.attacked(1 << column, distance, n);
                    for other in 0..n {
                        let fault = rules.fault(Square::new(0, column), Square::new(distance, other), n);
                        assert_eq!(mask >> other & 1 == 1, fault.is_some(), "{rules}, N = {n}");
                    }
                }
            }
        }
    }
}
