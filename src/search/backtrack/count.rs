//! Counting with the bitmask backtracker, across threads.

use super::scalar::{self, Attacks};
use super::vector;
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::search::tree::{Countable, Tree, count_nodes, expected_nodes, only_leaves};

/// The tree of a search row by row. On an empty board it has one of each placement and its mirror image, from
/// the second row on.
pub(crate) struct Rows<'a> {
    open_rows: &'a [u64],
    backend: Backend,
    is_mirrored: bool,
    /// Whether every depth is wanted, as the textbook backtracker has it. If not, it may look ahead.
    is_by_depth: bool,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(open_rows: &'a [u64], backend: Backend) -> Self {
        let is_mirrored = open_rows.len() > 1 && open_rows.iter().all(|&row| row == below(open_rows.len()));
        Self { open_rows, backend, is_mirrored, is_by_depth: false }
    }

    pub(crate) fn by_depth(open_rows: &'a [u64], backend: Backend) -> Self {
        Self { is_by_depth: true, ..Self::new(open_rows, backend) }
    }

    /// For each number of rows from the top, the ways to fill them. The last is the number of solutions.
    pub(crate) fn counts(&self, monitor: &Monitor) -> Result<Vec<u128>, Error> {
        let mut counts = count_nodes(self, monitor)?;
        counts.iter_mut().skip(2).for_each(|count| *count <<= u32::from(self.is_mirrored));
        Ok(counts)
    }

    /// A quick guess at the core time of the count.
    pub(crate) fn expected_seconds(&self) -> f64 {
        expected_nodes(self, 256) * if self.is_vector() { 1e-9 } else { 1e-8 }
    }

    fn is_vector(&self) -> bool {
        vector::applies(self.open_rows.len(), self.backend)
    }
}

impl Tree for Rows<'_> {
    type Node = Attacks;

    fn root(&self) -> Attacks {
        Attacks::default()
    }

    fn height(&self) -> usize {
        self.open_rows.len()
    }

    fn children(&self, attacks: &Attacks, depth: usize) -> Vec<Attacks> {
        let (n, rows) = (self.height(), &self.open_rows[depth..]);
        let lookahead = if self.is_vector() && !self.is_by_depth { vector::LOOKAHEAD } else { 0 };
        if !attacks.has_room(&rows[..rows.len().min(lookahead)]) {
            return Vec::new();
        }
        // Of a placement and its mirror image, take the one whose first queen off the middle is on the left.
        let is_kept = |&second: &usize| {
            let first = attacks.columns.trailing_zeros() as usize;
            !self.is_mirrored || depth != 1 || (first, second) < (n - 1 - first, n - 1 - second)
        };
        members(attacks.free(rows[0]))
            .filter(is_kept)
            .map(|column| attacks.after(column, crate::board::Rules::Classic, n))
            .collect()
    }
}

impl Countable for Rows<'_> {
    fn descendants(&self, starts: &[Attacks], depth: usize, monitor: &Monitor) -> Vec<u64> {
        let rows = &self.open_rows[depth..];
        match (self.is_by_depth, self.is_vector()) {
            (false, true) => only_leaves(rows.len(), || vector::count(self.backend, rows, starts, monitor)),
            (false, false) => only_leaves(rows.len(), || {
                starts.iter().map(|&start| scalar::count(rows, start, monitor)).sum()
            }),
            (true, true) => vector::count_by_depth(self.backend, rows, starts, monitor),
            (true, false) => {
                let mut counts = vec![0; rows.len()];
                starts.iter().for_each(|&start| scalar::count_by_depth(rows, start, &mut counts, monitor));
                counts
            }
        }
    }
}
