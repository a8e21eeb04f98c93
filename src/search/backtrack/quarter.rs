//! The solutions that a quarter turn leaves unchanged.
//!
//! Their queens come in fours, around the middle square if there is one. Pair each line with its mirror image.
//! A four then holds the rows and the columns of two such pairs r < c, and on either side of the middle the
//! diagonals of both kinds at the distances c - r and N - 1 - r - c. Two fours do so, which are mirror images,
//! and either will do. So it is enough to match up the pairs without using any distance twice.

use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::search::tree::{Countable, Tree, count_nodes, only_leaves};

/// On a board of at most 64.
pub(crate) struct QuarterTurns {
    pub n: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Matching {
    unmatched: u64,
    distances: u64,
}

impl QuarterTurns {
    pub(crate) fn count(&self, monitor: &Monitor) -> Result<u128, Error> {
        if self.n % 4 > 1 { Ok(0) } else { Ok(count_nodes(self, monitor)?[self.height()] << self.height()) }
    }

    /// Each way to match the outermost pair that is left.
    fn steps(&self, Matching { unmatched, distances }: Matching) -> impl Iterator<Item = Matching> {
        let r = unmatched.trailing_zeros() as usize;
        members(unmatched & unmatched.wrapping_sub(1)).filter_map(move |c| {
            let own = 1 << (c - r) | 1 << (self.n - 1 - r - c);
            (distances & own == 0)
                .then_some(Matching { unmatched: unmatched ^ 1 << r ^ 1 << c, distances: distances | own })
        })
    }

    /// A call adds at most 1, so the counter cannot wrap.
    fn search(&self, matching: Matching, left: usize, monitor: &Monitor) -> u64 {
        match left {
            0 => 1,
            6.. if monitor.is_cancelled() => 0,
            _ => self.steps(matching).map(|next| self.search(next, left - 1, monitor)).sum(),
        }
    }
}

impl Tree for QuarterTurns {
    type Node = Matching;

    fn root(&self) -> Matching {
        // An odd number of pairs cannot be matched up.
        Matching { unmatched: if self.n % 4 > 1 { 0 } else { below(self.n / 2) }, distances: 0 }
    }

    fn height(&self) -> usize {
        self.n / 4
    }

    fn children(&self, &matching: &Matching, _: usize) -> Vec<Matching> {
        self.steps(matching).collect()
    }
}

impl Countable for QuarterTurns {
    fn descendants(&self, nodes: &[Matching], depth: usize, monitor: &Monitor) -> Vec<u64> {
        let left = self.height() - depth;
        only_leaves(left, || nodes.iter().map(|&matching| self.search(matching, left, monitor)).sum())
    }
}
