//! The bitmask backtracker on a vector of boards at a time, for up to 32 columns.
//!
//! Each row has a batch of partial boards. A sieve gives every board in it the lowest column that it
//! has not tried, sends on the children that still have room in the next few rows, and keeps the
//! parents with columns left. No branch depends on a single board, so solutions come out of order.
//!
//! ```text
//! field  | 0       | 1    | 2     | 3       | 4 and 5, when listing             |
//! holds  | columns | left | right | untried | the path: see `Path`              |
//! ```

use std::array::from_fn;

use super::scalar::Attacks;
use crate::base::monitor::Monitor;
use crate::base::simd::{Backend, Batch, Simd, vectorised, with_simd};

/// The boards that a row collects before they are searched.
const BATCH: usize = 512;
/// The boards that may wait in a row for more to join them, since a short sieve wastes its set-up.
const LEFT_OVER: usize = 128;
/// The rows in which a child must have room. Each costs a few operations and saves whole subtrees.
pub(super) const LOOKAHEAD: usize = 4;

/// Whether the vector backtracker takes boards of this size on this backend.
pub(super) fn applies(n: usize, backend: Backend) -> bool {
    n <= 32 && !matches!(backend, Backend::Portable(_))
}

/// A solution, as the index of its start and then five bits for each row. Paths sort as solutions do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path(u64);

impl Path {
    pub(super) const MOST_ROWS: usize = 10;
    pub(super) const MOST_STARTS: usize = 1 << 12;
    /// The rows in the low field. The high field has the other four, and the start above them.
    const LOW_ROWS: usize = 6;

    pub(super) fn start(self) -> usize {
        (self.0 >> (5 * Self::MOST_ROWS)) as usize
    }

    /// The column in the row that has `rows_below` rows below it.
    pub(super) fn column(self, rows_below: usize) -> u32 {
        (self.0 >> (5 * rows_below)) as u32 % 32
    }
}

/// The ways to fill `rows` from each start, or too few if `monitor` is cancelled. A sieve adds at most
/// a batch, so the counter cannot wrap in any run that ends.
pub(super) fn count(backend: Backend, rows: &[u64], starts: &[Attacks], monitor: &Monitor) -> u64 {
    let mut found = 0;
    let mut tally = |solved: &Batch<4>| found += solved.len() as u64;
    with_simd!(backend, simd => search::<_, 4, LOOKAHEAD>(simd, rows, starts, monitor, &mut tally));
    found
}

/// For each of `rows`, the ways to fill it and those above it. Looking ahead would skip some.
pub(super) fn count_by_depth(
    backend: Backend,
    rows: &[u64],
    starts: &[Attacks],
    monitor: &Monitor,
) -> Vec<u64> {
    with_simd!(backend, simd => search::<_, 4, 1>(simd, rows, starts, monitor, &mut |_| ()))
}

/// The ways to fill `rows` from each start, in order. Both must be within the limits of [`Path`].
pub(super) fn list(backend: Backend, rows: &[u64], starts: &[Attacks]) -> Vec<Path> {
    assert!(rows.len() <= Path::MOST_ROWS && starts.len() <= Path::MOST_STARTS);
    let mut paths = Vec::new();
    let mut collect = |solved: &Batch<6>| {
        let [.., low, high] = solved.fields();
        paths.extend(
            low.iter()
                .zip(high)
                .map(|(&low, &high)| Path(u64::from(high) << (5 * Path::LOW_ROWS) | u64::from(low))),
        );
    };
    with_simd!(backend, simd => search::<_, 6, LOOKAHEAD>(simd, rows, starts, &Monitor::new(), &mut collect));
    paths.sort_unstable();
    paths
}

/// Returns the queens that it placed in each row.
fn search<S: Simd, const FIELDS: usize, const AHEAD: usize>(
    simd: S,
    rows: &[u64],
    starts: &[Attacks],
    monitor: &Monitor,
    solved: &mut dyn FnMut(&Batch<FIELDS>),
) -> Vec<u64> {
    let mut placed = vec![0; rows.len()];
    let mut batches: Vec<Batch<FIELDS>> = (0..=rows.len()).map(|_| Batch::default()).collect();
    let untried = |start: &Attacks| rows.first().map_or(1, |&open| start.free(open));
    let live: Vec<_> = starts.iter().enumerate().filter(|(_, start)| untried(start) != 0).collect();
    let mut fields = batches[0].overwrite(live.len());
    for (lane, (index, start)) in live.into_iter().enumerate() {
        let path = (index as u64) << (5 * (Path::MOST_ROWS - Path::LOW_ROWS));
        let board = [start.columns, start.left, start.right, untried(start), 0, path];
        fields.iter_mut().zip(board).for_each(|(field, value)| field[lane] = value as u32);
    }
    for row in 0..=rows.len() {
        drain::<S, FIELDS, AHEAD>(
            simd,
            &rows[row..],
            (&mut batches[row..], &mut placed[row..]),
            0,
            monitor,
            solved,
        );
    }
    placed
}

/// Searches the boards in the first batch, which stand before the first of `rows`, until at most
/// `left_over` remain. Some of their descendants remain in the later batches.
fn drain<S: Simd, const FIELDS: usize, const AHEAD: usize>(
    simd: S,
    rows: &[u64],
    (batches, placed): (&mut [Batch<FIELDS>], &mut [u64]),
    left_over: usize,
    monitor: &Monitor,
    solved: &mut dyn FnMut(&Batch<FIELDS>),
) {
    let (boards, below) = batches.split_first_mut().expect("there is a batch for each row, and one more");
    if rows.is_empty() {
        solved(boards);
        return boards.clear();
    }
    while boards.len() > left_over && !monitor.is_cancelled() {
        vectorised!(simd, {
            while boards.len() > left_over && below[0].len() < BATCH {
                placed[0] += boards.len() as u64;
                sieve::<S, FIELDS, AHEAD>(simd, rows, boards, &mut below[0]);
            }
        });
        drain::<S, FIELDS, AHEAD>(simd, &rows[1..], (below, &mut placed[1..]), LEFT_OVER, monitor, solved);
    }
}

#[inline(always)]
fn sieve<S: Simd, const FIELDS: usize, const AHEAD: usize>(
    simd: S,
    rows: &[u64],
    boards: &mut Batch<FIELDS>,
    children: &mut Batch<FIELDS>,
) {
    let open: [u32; AHEAD] = from_fn(|ahead| rows.get(ahead + 1).map_or(0, |&open| open as u32));
    // A row past the last one is given a free square, so that it drops no board.
    let excuses: [u32; AHEAD] = from_fn(|ahead| u32::from(ahead + 1 >= rows.len()));
    let (path_field, path_shift) = ((rows.len() - 1) / Path::LOW_ROWS, (rows.len() - 1) % Path::LOW_ROWS * 5);

    let mut parents = boards.sieve();
    let mut children = children.append(parents.len());
    while let Some((mut parent, live)) = parents.next(simd) {
        let queen = simd.lowest_bit32(parent[3]);
        let columns = simd.or(parent[0], queen);
        let left = simd.shift_left32(simd.or(parent[1], queen), 1);
        let right = simd.shift_right32(simd.or(parent[2], queen), 1);
        let (mut free, mut least) = ([simd.zero(); AHEAD], simd.splat32(!0));
        for ahead in 0..AHEAD {
            let diagonals =
                simd.or(simd.shift_left32(left, ahead as u32), simd.shift_right32(right, ahead as u32));
            free[ahead] = simd.and_not(simd.splat32(open[ahead]), simd.or(columns, diagonals));
            least = simd.min32(least, simd.or(free[ahead], simd.splat32(excuses[ahead])));
        }

        let mut child = parent;
        child[..4].copy_from_slice(&[columns, left, right, free[0]]);
        for (field, path) in child[4..].iter_mut().enumerate() {
            let digit = simd.shift_left32(simd.bit_index32(queen), path_shift as u32);
            *path = simd.or(*path, simd.and(digit, simd.splat32(if field == path_field { !0 } else { 0 })));
        }
        children.push(simd, child, live & simd.nonzero32(least));
        parent[3] = simd.xor(parent[3], queen);
        parents.keep(simd, parent, live & simd.nonzero32(parent[3]));
    }
}
