//! The ways to place a partner's last four queens.
//!
//! A *run* is a set of four columns. Its 24 orders give each of the four rows one column, and a
//! 24-bit mask says which orders are placements. A run adds to a single tier of the table.

use std::collections::BTreeMap;

use super::pairs::Test;
use crate::base::bits::members;
use crate::split::numbering::lines::{LineSet, sets_of};

/// The queens that are placed by ANDing planes. The filter places the others.
pub(super) const TAIL: usize = 4;

pub(super) const ALL_ORDERS: u32 = (1 << 24) - 1;

/// `ORDERS[o][i]` is which of a run's columns order `o` gives to row `i`.
const ORDERS: [[usize; TAIL]; 24] = {
    let (mut orders, mut found, mut digits) = ([[0; TAIL]; 24], 0, 0);
    while digits < 256 {
        let order = [digits >> 6, digits >> 4 & 3, digits >> 2 & 3, digits & 3];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 15 {
            orders[found] = order;
            found += 1;
        }
        digits += 1;
    }
    orders
};

/// `GIVING[i][k]` is the mask of the orders that give row `i` the run's column `k`.
pub(super) const GIVING: [[u32; TAIL]; TAIL] = {
    let (mut giving, mut entry) = ([[0; TAIL]; TAIL], 0);
    while entry < 24 * TAIL {
        let (order, row) = (entry / TAIL, entry % TAIL);
        giving[row][ORDERS[order][row]] |= 1 << order;
        entry += 1;
    }
    giving
};

/// For each order of a run.
pub(super) type Tests = [Test; 24];

/// Every run of one size on a sub-board of one width.
///
/// A tail of under four queens is made up with spare rows, each tied to a spare column 0.
pub(super) struct Catalogue {
    pub width: usize,
    pub queens: usize,
    pub sets: Vec<LineSet>,
    columns: [Vec<u32>; TAIL],
    /// Each run's columns as sets of one, two to a word.
    pub column_bits: Vec<[u32; 2]>,
    pub tests: Vec<Tests>,
    /// For each run, the orders in which queens on some rows do not attack one another.
    pub peaceful: Vec<Vec<u32>>,
    /// Those rows, moved up to row 0, since only the gaps between them matter.
    shapes: BTreeMap<LineSet, usize>,
}

impl Catalogue {
    pub(super) fn new(width: usize, queens: usize) -> Self {
        let sets: Vec<_> = sets_of(queens, width).collect();
        let columns: [Vec<u32>; TAIL] = std::array::from_fn(|k| {
            sets.iter().map(|&set| members(set).nth(k).unwrap_or(0) as u32).collect()
        });
        let tests = |run: usize| ORDERS.map(|order| Test::new(order.map(|k| columns[k][run] as usize)));
        let tests = (0..sets.len()).map(tests).collect();
        let bits = |run: usize| [0, 2].map(|k| 1 << columns[k][run] | 1 << (16 + columns[k + 1][run]));
        let column_bits = (0..sets.len()).map(bits).collect();
        Self {
            width,
            queens,
            sets,
            columns,
            column_bits,
            tests,
            peaceful: Vec::new(),
            shapes: BTreeMap::new(),
        }
    }

    /// Where in `peaceful` the orders for `rows` are. They are found on first use.
    #[inline(always)]
    pub(super) fn shape(&mut self, rows: LineSet) -> usize {
        let rows = rows >> members(rows).next().unwrap_or(0);
        let shape = *self.shapes.entry(rows).or_insert(self.peaceful.len());
        if shape == self.peaceful.len() {
            self.peaceful.push(self.peaceful_orders(rows));
        }
        shape
    }

    #[inline(always)]
    fn peaceful_orders(&self, rows: LineSet) -> Vec<u32> {
        let mut orders =
            vec![(self.queens..TAIL).fold(ALL_ORDERS, |all, i| all & GIVING[i][i]); self.sets.len()];
        for (j, lower) in members(rows).enumerate() {
            for (i, upper) in members(rows).take(j).enumerate() {
                for (k, l) in (0..self.queens).flat_map(|l| (0..l).map(move |k| (k, l))) {
                    let clashing = GIVING[i][k] & GIVING[j][l] | GIVING[i][l] & GIVING[j][k];
                    let gaps = self.columns[l].iter().zip(&self.columns[k]).map(|(l, k)| l.wrapping_sub(*k));
                    for (orders, gap) in orders.iter_mut().zip(gaps) {
                        *orders &= if gap == (lower - upper) as u32 { !clashing } else { !0 };
                    }
                }
            }
        }
        orders
    }
}
