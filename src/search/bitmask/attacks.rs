//! The bitmask backtracker's view of a row: what the queens above attack in it, as `u64`s.

use crate::base::bits::below;
use crate::board::Rules;

/// The columns of one row that the queens above it attack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks {
    pub columns: u64,
    /// Along diagonals that run towards higher columns. Bits that leave the mask never come back.
    pub left: u64,
    pub right: u64,
    /// As knights: in this row, and in the one below it.
    pub leaps: u64,
    pub later_leaps: u64,
}

impl Attacks {
    #[inline(always)]
    pub(crate) fn free(self, open: u64) -> u64 {
        open & !(self.columns | self.left | self.right | self.leaps)
    }

    /// The attacks on the next row of a board of `n` columns, with a queen in this one.
    #[inline(always)]
    pub(crate) fn after(self, column: usize, rules: Rules, n: usize) -> Self {
        let queen = 1 << column;
        let (left, right) = (self.left | queen, self.right | queen);
        let classic = Self {
            columns: self.columns | queen,
            left: left << 1,
            right: right >> 1,
            leaps: 0,
            later_leaps: 0,
        };
        match rules {
            Rules::Classic => classic,
            Rules::Superqueens => Self {
                leaps: self.later_leaps | queen << 2 | queen >> 2,
                later_leaps: queen << 1 | queen >> 1,
                ..classic
            },
            Rules::Toroidal => Self {
                left: (classic.left | left >> (n - 1)) & below(n),
                right: (classic.right | right << (n - 1)) & below(n),
                ..classic
            },
        }
    }
}
