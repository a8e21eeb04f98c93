//! A search tree: shared out among threads to be counted, or sampled to tell how long that would take.

use std::time::Duration;

use rayon::prelude::*;

use crate::base::bits::spread;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::monitor::Monitor;

pub(crate) trait Tree: Sync {
    type Node: Clone + Send + Sync;

    fn root(&self) -> Self::Node;
    /// The depth of its leaves.
    fn height(&self) -> usize;
    fn children(&self, node: &Self::Node, depth: usize) -> Vec<Self::Node>;
}

/// A tree with a fast way to search it.
pub(crate) trait Countable: Tree {
    /// For each later depth, the descendants of some nodes of one depth. They are too few if `monitor` is cancelled.
    /// A tree that is wanted only for its leaves may give 0 for the other depths.
    fn descendants(&self, nodes: &[Self::Node], depth: usize, monitor: &Monitor) -> Vec<u64>;
}

/// The descendants of a tree that counts only its leaves, which are `depths` further down.
pub(crate) fn only_leaves(depths: usize, leaves: impl FnOnce() -> u64) -> Vec<u64> {
    let mut counts = vec![0; depths];
    if let Some(last) = counts.last_mut() {
        *last = leaves();
    }
    counts
}

/// In an order of which every stretch is an even sample.
fn mixed<T: Clone>(nodes: &[T]) -> impl Iterator<Item = T> {
    spread(nodes.len()).map(|index| nodes[index].clone())
}

fn all_children<T: Tree>(tree: &T, nodes: &[T::Node], depth: usize) -> Vec<T::Node> {
    nodes.iter().flat_map(|node| tree.children(node, depth)).collect()
}

/// The nodes at each depth, counted on all threads.
pub(crate) fn count_nodes<T: Countable>(tree: &T, monitor: &Monitor) -> Result<Vec<u128>, Error> {
    // Enough to balance the threads and keep the progress smooth.
    let tasks = (256 << tree.height().saturating_sub(17).min(7)).max(32 * rayon::current_num_threads());
    let mut nodes = vec![tree.root()];
    let mut counts = vec![1];
    while nodes.len() < 4 * tasks && counts.len() <= tree.height() {
        nodes = all_children(tree, &nodes, counts.len() - 1);
        counts.push(nodes.len() as u128);
    }
    let depth = counts.len() - 1;
    let nodes: Vec<_> = mixed(&nodes).collect();
    let count = |task: &[T::Node]| {
        let found = tree.descendants(task, depth, monitor);
        monitor.advance(task.len() as f64 / nodes.len() as f64);
        found
    };
    // A low tree is not worth waking another thread for.
    let per_task = if tree.height() - depth <= 6 { nodes.len() } else { nodes.len().div_ceil(tasks) };
    let found: Vec<_> = nodes.par_chunks(per_task.max(1)).with_max_len(1).map(count).collect();
    counts.extend(
        (0..tree.height() - depth)
            .map(|later| found.iter().map(|task| u128::from(task[later])).sum::<u128>()),
    );
    monitor.check().map(|()| counts)
}

/// Some of the nodes of one depth, and about how many there are.
struct Stratum<N> {
    nodes: Vec<N>,
    count: f64,
}

/// For each depth, an even sample of the children of the sample above.
fn strata<T: Tree>(tree: &T, kept: usize) -> Vec<Stratum<T::Node>> {
    let mut strata = vec![Stratum { nodes: vec![tree.root()], count: 1.0 }];
    for depth in 0..tree.height() {
        let Stratum { nodes, count } = &strata[depth];
        let children = all_children(tree, nodes, depth);
        let count = count * children.len() as f64 / nodes.len().max(1) as f64;
        strata.push(Stratum { nodes: mixed(&children).take(kept).collect(), count });
    }
    strata
}

/// A quick guess at the number of nodes.
pub(crate) fn expected_nodes<T: Tree>(tree: &T, kept: usize) -> f64 {
    strata(tree, kept).iter().map(|stratum| stratum.count).sum()
}

/// The core time of the whole tree. A sample of each depth is timed, from the leaves up, for as long as the
/// next would still fit in `budget`.
pub(crate) fn core_seconds<T: Countable>(
    tree: &T,
    budget: Duration,
    monitor: &Monitor,
) -> Result<f64, Error> {
    const KEPT: usize = 8192;
    const TIMED: usize = 256;
    /// About the most that one more row multiplies the time.
    const GROWTH: u32 = 8;
    let mut seconds = 0.0;
    for (depth, Stratum { nodes, count }) in strata(tree, KEPT).iter().enumerate().rev() {
        let timed = &nodes[..nodes.len().min(TIMED)];
        let clock = Stopwatch::start();
        tree.descendants(timed, depth, monitor);
        monitor.check()?;
        seconds = clock.seconds() * count / timed.len().max(1) as f64;
        monitor.set((GROWTH * clock.elapsed()).div_duration_f64(budget));
        if GROWTH * clock.elapsed() > budget {
            break;
        }
    }
    Ok(seconds)
}
