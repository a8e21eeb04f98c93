//! Places the last four queens lane by lane, for colours so full that few lanes get that far.
//!
//! Each live lane becomes a board of its own, in three `u32`s, and a batch of them is searched
//! breadth first. Placing a queen drops the first row and moves the others up.
//!
//! ```text
//!          high half              low half
//! near  |  free in second row  |  free in first row  |
//! far   |  free in fourth row  |  free in third row  |
//! tag   |  cell                |  partner's columns  |
//! ```

use bytemuck::bytes_of;

use super::catalogue::TAIL;
use super::colour::{Colour, Target};
use super::filter::{Branch, Survey, Visitor};
use super::lanes::Lanes;
use super::table::Table;
use crate::base::bits::members;
use crate::base::simd::{Batch, Simd, vectorised};
use crate::split::geometry::Placement;
use crate::split::numbering::lines::LineSet;

/// The lanes that a queue collects before they are searched.
const BATCH: usize = 256;
/// One vector of lanes can add this many more.
const OVERSHOOT: usize = 8 * 64 + 8;

/// The live lanes of one partner that wait to be searched.
#[derive(Clone)]
struct Queue {
    /// The diagonals that the lane and the prefix leave free.
    lanes: [u64; BATCH + OVERSHOOT],
    tags: [u32; BATCH + OVERSHOOT],
    len: usize,
}

pub(super) struct Sparse<S: Simd> {
    simd: S,
    /// One for each target.
    queues: Vec<Queue>,
    /// The boards with four rows to go, then three, two and one.
    batches: [Batch<3>; TAIL],
}

impl<S: Simd> Sparse<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { simd, queues: Vec::new(), batches: Default::default() }
    }

    pub(super) fn prepare(&mut self, targets: usize) {
        if self.queues.len() < targets {
            let empty = Queue { lanes: [0; BATCH + OVERSHOOT], tags: [0; BATCH + OVERSHOOT], len: 0 };
            self.queues.resize(targets, empty);
        }
        self.queues.iter_mut().for_each(|queue| queue.len = 0);
    }

    /// Counts the placements that go on from `branch`, which must leave four rows. Some reach the
    /// tables only with [`Self::flush`].
    pub(super) fn count(
        &mut self,
        survey: &mut Survey<S>,
        lanes: &Lanes,
        branch: Branch,
        colour: &Colour,
        targets: &mut [Target<S>],
    ) {
        let simd = self.simd;
        let mut collector = Collector { sparse: self, lanes, branch, colour, targets };
        vectorised!(simd, survey.run(simd, lanes, branch, &mut collector));
    }

    pub(super) fn flush(&mut self, colour: &Colour, tails: &[LineSet], targets: &mut [Target<S>]) {
        for (partner, (&rows, target)) in tails.iter().zip(targets).enumerate() {
            self.search(partner, colour, rows, target.table);
        }
    }

    /// Empties one partner's queue into its table.
    fn search(&mut self, partner: usize, colour: &Colour, rows: LineSet, table: &mut Table<S>) {
        let (simd, queue) = (self.simd, &mut self.queues[partner]);
        let mut in_order = members(rows);
        let rows: [usize; TAIL] = std::array::from_fn(|_| in_order.next().expect("a tail has four rows"));
        let [four, three, two, one] = &mut self.batches;
        vectorised!(simd, {
            unpack(queue, colour, rows, four);
            place_first_row::<S, 3>(simd, four, &rows, three);
            place_first_row::<S, 2>(simd, three, &rows[1..], two);
            place_first_row::<S, 1>(simd, two, &rows[2..], one);
            let [free, _, tags] = one.fields();
            for (&free, &tag) in free.iter().zip(tags) {
                for column in members(free as LineSet) {
                    let tier = colour.axes[1].position(tag as LineSet | 1 << column);
                    if tier < colour.axes[1].len {
                        table.increment(simd, (tag >> 16) as usize, tier);
                    }
                }
            }
        });
    }
}

/// Moves live lanes into the queues.
struct Collector<'a, 'b, S: Simd> {
    sparse: &'a mut Sparse<S>,
    lanes: &'a Lanes,
    branch: Branch<'a>,
    colour: &'a Colour<'a>,
    targets: &'a mut [Target<'b, S>],
}

impl<S: Simd> Visitor<S> for Collector<'_, '_, S> {
    #[inline(always)]
    fn visit(&mut self, vector: usize, column: usize, alive: &[S::Vector]) {
        let Branch { board, prefix, row, remaining } = self.branch;
        let (simd, placed) = (self.sparse.simd, board.with_queen(prefix, row, column));
        let groups = self.lanes.vector::<S>(vector);
        let cells = &self.lanes.cells_from(vector * S::BYTES)[..S::BYTES];
        for (partner, alive) in alive.iter().enumerate() {
            let queue = &mut self.sparse.queues[partner];
            let mut len = queue.len;
            for group in members(simd.nonzero_bytes(*alive)) {
                let (group, at) = (group % S::BYTES, len.min(BATCH + OVERSHOOT - 8));
                let (keep, mut lanes) = (bytes_of(alive)[group], groups[group]);
                lanes.0.iter_mut().for_each(|lane| *lane &= !placed.signature);
                simd.compress_group(&lanes, keep, queue.lanes[at..].first_chunk_mut().expect("8 lanes fit"));
                queue.tags[at..at + 8].fill(u32::from(cells[group]) << 16 | u32::from(placed.columns));
                len += keep.count_ones() as usize;
            }
            queue.len = len;
            if len >= BATCH {
                self.sparse.search(partner, self.colour, remaining[partner], self.targets[partner].table);
            }
        }
    }
}

/// Turns a queue into boards, and empties it.
#[inline(always)]
fn unpack(queue: &mut Queue, colour: &Colour, rows: [usize; TAIL], boards: &mut Batch<3>) {
    let (board, len) = (colour.boards[1], std::mem::take(&mut queue.len));
    let rows = rows.map(|row| (board.diagonals(row), u32::from(board.free(Placement::default(), row))));
    let [near, far, tags] = boards.overwrite(len);
    tags.copy_from_slice(&queue.tags[..len]);
    for ((near, far), (&lane, &tag)) in near.iter_mut().zip(far).zip(queue.lanes.iter().zip(&*tags)) {
        let free = |([rising, falling], open): ([usize; 2], u32)| {
            lane as u32 >> (rising % 32) & (lane >> 32) as u32 >> (falling % 32) & open & !tag
        };
        (*near, *far) = (free(rows[0]) | free(rows[1]) << 16, free(rows[2]) | free(rows[3]) << 16);
    }
}

/// Replaces `children` with every way to put a queen in the first of `rows` that leaves room in the
/// `LATER` others.
#[inline(always)]
fn place_first_row<S: Simd, const LATER: usize>(
    simd: S,
    boards: &mut Batch<3>,
    rows: &[usize],
    children: &mut Batch<3>,
) {
    let low_half = simd.splat32(0xffff);
    let distances: [u32; LATER] = std::array::from_fn(|i| (rows[i + 1] - rows[0]) as u32);
    children.clear();
    while !boards.is_empty() {
        let mut sieve = boards.sieve();
        let mut children = children.append(sieve.len());
        while let Some(([near, far, tag], live)) = sieve.next(simd) {
            let queen = simd.lowest_bit32(near);
            let rest = simd.xor(near, queen);
            sieve.keep(simd, [rest, far, tag], live & simd.nonzero32(simd.and(rest, low_half)));

            let mut free =
                [simd.shift_right32(near, 16), simd.and(far, low_half), simd.shift_right32(far, 16)];
            let mut has_room = live;
            for (free, distance) in free.iter_mut().zip(distances) {
                let diagonals =
                    simd.or(simd.shift_left32(queen, distance), simd.shift_right32(queen, distance));
                *free = simd.and_not(*free, simd.or(queen, diagonals));
                has_room &= simd.nonzero32(*free);
            }
            let near = simd.or(free[0], simd.shift_left32(free[1], 16));
            children.push(simd, [near, free[2], simd.or(tag, queen)], has_room);
        }
    }
}
