//! The nodes of the textbook backtracker at each depth, counted across threads.

use super::attacks::Attacks;
use super::sieve::{Vectors, count_by_depth};
use crate::base::bits::members;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::board::{Classic, Rules};
use crate::search::tree::{Countable, Tree, count_nodes};

/// The tree of a search row by row. On an empty board it has one of each placement and its mirror image, from
/// the second row on.
pub(crate) struct Depths {
    open_rows: Vec<u64>,
    vectors: Vectors,
    is_mirrored: bool,
}

impl Depths {
    pub(crate) fn new(board: Classic, vectors: Vectors) -> Self {
        Self { open_rows: board.open_rows(), vectors, is_mirrored: board.size() > 1 && board.is_empty() }
    }

    /// For each number of rows from the top, the ways to fill them. The last is the number of solutions.
    pub(crate) fn counts(&self, monitor: &Monitor) -> Result<Vec<u128>, Error> {
        let mut counts = count_nodes(self, monitor)?;
        for count in counts.iter_mut().skip(2) {
            *count <<= u32::from(self.is_mirrored);
        }
        Ok(counts)
    }
}

impl Tree for Depths {
    type Node = Attacks;

    fn root(&self) -> Attacks {
        Attacks::default()
    }

    fn height(&self) -> usize {
        self.open_rows.len()
    }

    fn children(&self, attacks: &Attacks, depth: usize) -> Vec<Attacks> {
        let n = self.height();
        // Of a placement and its mirror image, take the one whose first queen off the middle is on the left.
        let is_kept = |&second: &usize| {
            let first = attacks.columns.trailing_zeros() as usize;
            !self.is_mirrored || depth != 1 || (first, second) < (n - 1 - first, n - 1 - second)
        };
        let columns = members(attacks.free(self.open_rows[depth])).filter(is_kept);
        columns.map(|column| attacks.after(column, Rules::Classic, n)).collect()
    }
}

impl Countable for Depths {
    fn descendants(&self, starts: &[Attacks], depth: usize, monitor: &Monitor) -> Vec<u64> {
        count_by_depth(self.vectors, self.height(), &self.open_rows[depth..], starts, &|_| {
            monitor.is_cancelled()
        })
    }
}
