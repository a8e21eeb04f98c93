//! A search tree whose leaves are counted on all threads, or timed from a sample.

use std::time::Duration;

use rayon::prelude::*;

use crate::base::bits::spread;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::monitor::Monitor;

pub(crate) trait Tree: Sync {
    type Node: Copy + Send + Sync;

    fn root(&self) -> Self::Node;
    /// The depth of its leaves.
    fn height(&self) -> usize;
    fn children(&self, node: Self::Node, depth: usize) -> Vec<Self::Node>;
    /// The leaves under some nodes of one depth, or too few if `monitor` is cancelled.
    fn leaves(&self, nodes: &[Self::Node], depth: usize, monitor: &Monitor) -> u128;
}

fn mixed_children<T: Tree>(tree: &T, nodes: &[T::Node], depth: usize) -> Vec<T::Node> {
    let children: Vec<_> = nodes.iter().flat_map(|&node| tree.children(node, depth)).collect();
    spread(children.len()).map(|index| children[index]).collect()
}

pub(crate) fn count_leaves<T: Tree>(tree: &T, monitor: &Monitor) -> Result<u128, Error> {
    // Enough to balance the threads and keep the progress smooth.
    let tasks = 2048.max(64 * rayon::current_num_threads());
    let mut nodes = vec![tree.root()];
    let mut depth = 0;
    while nodes.len() < tasks && depth < tree.height() {
        nodes = mixed_children(tree, &nodes, depth);
        depth += 1;
    }
    let count = |node: &[T::Node]| {
        let leaves = tree.leaves(node, depth, monitor);
        monitor.advance(1.0 / nodes.len() as f64);
        leaves
    };
    let leaves = nodes.par_chunks(1).with_max_len(1).map(count).sum();
    monitor.check().map(|()| leaves)
}

/// The core time of the whole tree. A sample of each depth is timed, from the leaves up, for as long as the
/// next would still fit in `budget`.
pub(crate) fn core_seconds<T: Tree>(tree: &T, budget: Duration, monitor: &Monitor) -> Result<f64, Error> {
    const KEPT: usize = 8192;
    const TIMED: usize = 256;
    /// About the most that one more row multiplies the time.
    const GROWTH: u32 = 8;
    // For each depth, a sample of its nodes and how many there are.
    let mut samples = vec![(vec![tree.root()], 1.0)];
    for depth in 0..tree.height() {
        let (parents, count) = &samples[depth];
        let mut children = mixed_children(tree, parents, depth);
        let count = count * children.len() as f64 / parents.len().max(1) as f64;
        children.truncate(KEPT);
        samples.push((children, count));
    }
    let mut seconds = 0.0;
    for (depth, (nodes, count)) in samples.iter().enumerate().rev() {
        let timed = &nodes[..nodes.len().min(TIMED)];
        let clock = Stopwatch::start();
        tree.leaves(timed, depth, monitor);
        monitor.check()?;
        seconds = clock.seconds() * count / timed.len().max(1) as f64;
        monitor.set((GROWTH * clock.elapsed()).div_duration_f64(budget));
        if GROWTH * clock.elapsed() > budget {
            break;
        }
    }
    Ok(seconds)
}
