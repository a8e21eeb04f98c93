//! A proof that some row sets leave a colour no placement at all.
//!
//! Write S(x) for the sum, over one colour's k queens, of the squared distance of x from its mean.
//! Then S(r + c) + S(r - c) = 2 S(r) + 2 S(c). The values of r + c are distinct and of one parity,
//! so S(r + c) is at least k(k² - 1)/3, and likewise S(r - c). Hence
//!
//! ```text
//! S(r) + S(c) >= k(k² - 1)/3
//! ```

use super::lines::lines;
use crate::base::bits::members;

/// The most that 4 S can be for `queens[0]` even lines and `queens[1]` odd ones.
fn widest_spread(n: usize, queens: [usize; 2]) -> usize {
    // Distances from the mean add up to no more than distances from the middle of the board.
    let outermost = |parity: usize| -> usize {
        let mut squares: Vec<_> =
            (0..lines(n, parity)).map(|i| (4 * i + 2 * parity + 1).abs_diff(n).pow(2)).collect();
        squares.sort_unstable();
        squares.iter().rev().take(queens[parity]).sum()
    };
    outermost(0) + outermost(1)
}

/// The inequality for a colour that uses a given number of even and of odd columns.
#[derive(Clone, Copy)]
pub(crate) struct MomentBound {
    /// What 4 S(r) must reach, even with the columns spread as far as they go.
    needed: usize,
}

impl MomentBound {
    pub(crate) fn new(n: usize, columns: [usize; 2]) -> Self {
        let k = columns[0] + columns[1];
        Self { needed: (4 * (k * k * k - k) / 3).saturating_sub(widest_spread(n, columns)) }
    }

    /// False only if no placement uses exactly these rows of the whole board.
    pub(crate) fn allows(self, rows: u64) -> bool {
        let k = rows.count_ones() as usize;
        let (sum, squares) = members(rows).fold((0, 0), |(sum, squares), r| (sum + r, squares + r * r));
        4 * (k * squares - sum * sum) >= k * self.needed
    }

    /// False only if no placement uses this many even and odd rows.
    pub(crate) fn allows_some(self, n: usize, rows: [usize; 2]) -> bool {
        widest_spread(n, rows) >= self.needed
    }
}
