//! Counting with the bitmask backtracker, across threads.

use std::time::Duration;

use rayon::prelude::*;

use super::scalar::{self, Attacks};
use super::tree::{Tree, core_seconds};
use super::vector;
use crate::base::bits::{below, members, spread};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;

/// The number of solutions of the board with these open squares.
pub(crate) fn count(open_rows: &[u64], backend: Backend, monitor: &Monitor) -> Result<u128, Error> {
    let n = open_rows.len();
    let counts = search(open_rows, monitor, |rows, task| {
        let mut counts = vec![0; rows.len()];
        if let Some(last) = counts.last_mut() {
            *last = match vector::applies(n, backend) {
                true => vector::count(backend, rows, task, monitor),
                false => task.iter().map(|&start| scalar::count(rows, start, monitor)).sum(),
            };
        }
        counts
    });
    Ok(counts?[n])
}

/// For each number of rows from the top, the ways to fill them.
pub(crate) fn count_by_depth(
    open_rows: &[u64],
    backend: Backend,
    monitor: &Monitor,
) -> Result<Vec<u128>, Error> {
    let textbook = Textbook { open_rows, backend };
    search(open_rows, monitor, |rows, task| textbook.by_depth(rows, task, monitor))
}

/// The core time of [`count_by_depth`], from a timed sample.
pub(crate) fn seconds_by_depth(
    open_rows: &[u64],
    backend: Backend,
    budget: Duration,
    monitor: &Monitor,
) -> Result<f64, Error> {
    let seconds = core_seconds(&Textbook { open_rows, backend }, budget, monitor)?;
    Ok(if is_mirrored(open_rows) { seconds / 2.0 } else { seconds })
}

/// Whether half of the tree will do.
fn is_mirrored(open_rows: &[u64]) -> bool {
    open_rows.len() > 1 && open_rows.iter().all(|&row| row == below(open_rows.len()))
}

/// The tree of the textbook backtracker, which does not look ahead.
struct Textbook<'a> {
    open_rows: &'a [u64],
    backend: Backend,
}

impl Textbook<'_> {
    /// For each of `rows`, which are the last, the ways to fill it and those above it.
    fn by_depth(&self, rows: &[u64], starts: &[Attacks], monitor: &Monitor) -> Vec<u64> {
        if vector::applies(self.open_rows.len(), self.backend) {
            return vector::count_by_depth(self.backend, rows, starts, monitor);
        }
        let mut counts = vec![0; rows.len()];
        starts.iter().for_each(|&start| scalar::count_by_depth(rows, start, &mut counts, monitor));
        counts
    }
}

impl Tree for Textbook<'_> {
    type Node = Attacks;

    fn root(&self) -> Attacks {
        Attacks::default()
    }

    fn height(&self) -> usize {
        self.open_rows.len()
    }

    fn children(&self, attacks: Attacks, depth: usize) -> Vec<Attacks> {
        members(attacks.free(self.open_rows[depth])).map(|column| attacks.after(column)).collect()
    }

    fn leaves(&self, starts: &[Attacks], depth: usize, monitor: &Monitor) -> u128 {
        self.by_depth(&self.open_rows[depth..], starts, monitor).pop().unwrap_or(starts.len() as u64).into()
    }
}

/// Fills the first rows, and has the threads `finish` from there. That gives a count for each later row.
fn search(
    open_rows: &[u64],
    monitor: &Monitor,
    finish: impl Fn(&[u64], &[Attacks]) -> Vec<u64> + Sync,
) -> Result<Vec<u128>, Error> {
    let n = open_rows.len();
    let mirrored = is_mirrored(open_rows);
    let (mut starts, mut rows, mut counts) = (vec![Attacks::default()], open_rows, vec![1]);
    if mirrored {
        // Of a solution and its mirror image, take the one whose first queen off the middle is on the left.
        let is_left = |first: usize, second: usize| (first, second) < (n - 1 - first, n - 1 - second);
        let seconds = |first: usize| {
            let attacks = Attacks::default().after(first);
            members(attacks.free(below(n)))
                .filter(move |&second| is_left(first, second))
                .map(move |c| attacks.after(c))
        };
        (starts, rows) = ((0..n).flat_map(seconds).collect(), &rows[2..]);
        counts.extend([n as u128, 2 * starts.len() as u128]);
    }

    // Enough tasks to balance the threads and keep the progress smooth.
    let tasks = (256 << n.saturating_sub(17).min(7)).max(32 * rayon::current_num_threads());
    while starts.len() < 4 * tasks
        && let [open, below @ ..] = rows
    {
        let children = |start: &Attacks| {
            let start = *start;
            members(start.free(*open)).map(move |column| start.after(column))
        };
        (starts, rows) = (starts.iter().flat_map(children).collect(), below);
        counts.push((starts.len() as u128) << u32::from(mirrored));
    }
    let starts: Vec<_> = spread(starts.len()).map(|index| starts[index]).collect();
    let count_from = |task: &[Attacks]| {
        let found = finish(rows, task);
        monitor.advance(task.len() as f64 / starts.len() as f64);
        found
    };
    let found: Vec<_> = if rows.len() <= 6 {
        // Not worth waking another thread for.
        vec![count_from(&starts)]
    } else {
        starts.par_chunks(starts.len().div_ceil(tasks).max(1)).with_max_len(1).map(count_from).collect()
    };
    counts.extend(
        (0..rows.len())
            .map(|row| found.iter().map(|task| u128::from(task[row])).sum::<u128>() << u32::from(mirrored)),
    );
    monitor.check().map(|()| counts)
}

/// A guess at the core time of [`count`], from the sizes of the tree along random paths.
pub(crate) fn expected_seconds(open_rows: &[u64], backend: Backend) -> f64 {
    const PROBES: usize = 500;
    let (lookahead, seconds_per_node) =
        if vector::applies(open_rows.len(), backend) { (vector::LOOKAHEAD, 1e-9) } else { (0, 1e-8) };
    let (mut random, mut nodes) = (Random::new(0), 0.0);
    for _ in 0..PROBES {
        let (mut attacks, mut width) = (Attacks::default(), 1.0);
        for (row, &open) in open_rows.iter().enumerate() {
            let (free, later) = (attacks.free(open), &open_rows[row + 1..]);
            nodes += width * f64::from(free.count_ones());
            let has_room =
                |&column: &usize| attacks.after(column).has_room(&later[..later.len().min(lookahead)]);
            let kept: u64 = members(free).filter(has_room).map(|column| 1 << column).sum();
            let Some(column) = members(kept).nth(random.below(kept.count_ones().max(1) as usize)) else {
                break;
            };
            width *= f64::from(kept.count_ones());
            attacks = attacks.after(column);
        }
    }
    nodes / PROBES as f64 * seconds_per_node
}
