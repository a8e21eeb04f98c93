//! Places the last four queens for all lanes at once, by ANDing planes.

use std::ops::Range;

use super::catalogue::{ALL_ORDERS, Catalogue, TAIL, Tests};
use super::colour::{Colour, Target};
use super::fold::{Folds, Matches};
use super::lanes::Lanes;
use super::pairs::{PAIRS, Pairs, Test, WIDEST};
use super::planes::{Planes, bit_planes, square};
use super::program::{OpenRuns, Program};
use crate::base::bits::members;
use crate::base::simd::{Simd, vectorised};
use crate::split::geometry::Placement;
use crate::split::numbering::lines::LineSet;

/// A row that is not on the board. Its column 0 suits every live lane.
const SPARE_ROW: usize = 16;

/// The planes of one vector's free squares, by row and column.
type Squares<S> = [[<S as Simd>::Vector; 16]; SPARE_ROW + 1];

/// One partner's last rows, and their shape's place in the catalogue.
#[derive(Default)]
struct Tail {
    rows: [usize; TAIL],
    shape: usize,
}

pub(super) struct Leaf<S: Simd> {
    simd: S,
    /// The one in use comes first.
    catalogues: Vec<Catalogue>,
    /// One for each target.
    tails: Vec<Tail>,
    rows_in_use: u32,
    open_runs: OpenRuns<S>,
    program: Program,
    planes: Box<Planes<S>>,
    squares: Vec<Squares<S>>,
    folds: Folds<S>,
    pairs: Box<Pairs<S::Vector>>,
    /// For each run of the program and vector of the pass, the matches of each group.
    matches: Vec<[S::Vector; WIDEST]>,
    /// The tier of each of those runs.
    tiers: Vec<u16>,
}

impl<S: Simd> Leaf<S> {
    pub(super) fn new(simd: S) -> Self {
        Self {
            simd,
            catalogues: Vec::new(),
            tails: Vec::new(),
            rows_in_use: 0,
            open_runs: OpenRuns::new(),
            program: Program::default(),
            planes: Box::new([simd.zero(); 64]),
            squares: Vec::new(),
            folds: Folds::new(),
            pairs: Box::new([[simd.zero(); WIDEST]; 2 * PAIRS]),
            tiers: Vec::new(),
            matches: Vec::new(),
        }
    }

    /// Sets up for targets with these last rows.
    pub(super) fn prepare(&mut self, colour: &Colour, tails: &[LineSet]) {
        let (width, queens) = (colour.boards[1].width(), tails[0].count_ones() as usize);
        let known = self.catalogues.iter().position(|c| (c.width, c.queens) == (width, queens));
        let index = known.unwrap_or_else(|| {
            self.catalogues.push(Catalogue::new(width, queens));
            self.catalogues.len() - 1
        });
        self.catalogues.swap(0, index);
        let catalogue = &mut self.catalogues[0];
        if self.matches.len() < catalogue.tests.len() {
            self.matches.resize(catalogue.tests.len(), [self.simd.zero(); WIDEST]);
            self.tiers.resize(catalogue.tests.len(), 0);
        }

        self.tails.resize_with(tails.len(), Tail::default);
        for (tail, &rows) in self.tails.iter_mut().zip(tails) {
            tail.rows = std::array::from_fn(|i| members(rows).nth(i).unwrap_or(SPARE_ROW));
            tail.shape = vectorised!(self.simd, catalogue.shape(rows));
        }
        self.rows_in_use = self.tails.iter().flat_map(|tail| tail.rows).fold(0, |rows, row| rows | 1 << row);
    }

    /// Adds to each target's table the placements that begin with `prefix` and spare a lane.
    pub(super) fn count(
        &mut self,
        lanes: &Lanes,
        colour: &Colour,
        prefix: Placement,
        targets: &mut [Target<S>],
    ) {
        let (simd, vectors) = (self.simd, lanes.vectors::<S>());
        let mut free = [1; SPARE_ROW + 1];
        for row in members(self.rows_in_use as LineSet) {
            free[row] = colour.boards[1].free(prefix, row);
        }
        self.transpose(lanes, colour, &free);
        vectorised!(simd, self.folds.prepare(simd, lanes));
        vectorised!(simd, self.open_runs.find(simd, &self.catalogues[0], colour, prefix));

        for i in 0..targets.len() {
            let tail = &self.tails[i];
            let (rows, free) = (tail.rows, tail.rows.map(|row| free[row]));
            let peaceful = &self.catalogues[0].peaceful[tail.shape];
            vectorised!(simd, self.open_runs.write(simd, peaceful, free, &mut self.program));
            if self.program.lengths == 0 {
                continue;
            }
            let next_target = if i + 1 < targets.len() { i + 1 } else { 0 };
            for first in (0..vectors).step_by(WIDEST) {
                let runs = self.test(first..vectors, rows, free);
                for vector in first..vectors.min(first + WIDEST) {
                    let (target, next) =
                        if vector + 1 < vectors { (i, vector + 1) } else { (next_target, 0) };
                    let matches = Matches {
                        by_group: &self.matches[..runs],
                        vector_of_pass: vector - first,
                        cells: lanes.live_cells::<S>(vector),
                        tiers: &self.tiers[..runs],
                        upcoming: self.folds.last_window(next, targets[target].table),
                    };
                    self.folds.add(simd, vector, matches, targets[i].table);
                }
            }
        }
    }

    fn transpose(&mut self, lanes: &Lanes, colour: &Colour, free: &[LineSet]) {
        vectorised!(self.simd, self.find_squares(lanes, colour, free));
    }

    /// Tests the last four queens against some vectors. Returns the number of runs.
    fn test(&mut self, vectors: Range<usize>, rows: [usize; TAIL], free: [LineSet; TAIL]) -> usize {
        match vectors.len() {
            1 => vectorised!(self.simd, self.pass::<1>(vectors.start, rows, free)),
            2 => vectorised!(self.simd, self.pass::<2>(vectors.start, rows, free)),
            3 => vectorised!(self.simd, self.pass::<3>(vectors.start, rows, free)),
            4 => vectorised!(self.simd, self.pass::<4>(vectors.start, rows, free)),
            _ => vectorised!(self.simd, self.pass::<WIDEST>(vectors.start, rows, free)),
        }
    }

    #[inline(always)]
    fn find_squares(&mut self, lanes: &Lanes, colour: &Colour, free: &[LineSet]) {
        let (simd, vectors) = (self.simd, lanes.vectors::<S>());
        if self.squares.len() < vectors {
            self.squares.resize(vectors, [[simd.zero(); 16]; SPARE_ROW + 1]);
        }
        for (vector, squares) in self.squares[..vectors].iter_mut().enumerate() {
            bit_planes(simd, lanes.vector::<S>(vector), &mut self.planes);
            for row in members(self.rows_in_use as LineSet) {
                let diagonals = colour.boards[1].diagonals(row);
                for column in members(free[row]) {
                    squares[row][column] = square(simd, &self.planes, diagonals, column);
                }
            }
            if self.rows_in_use >> SPARE_ROW != 0 {
                // A live lane holds at most 16 of these 32 diagonals.
                squares[SPARE_ROW][0] = simd.zero();
                for &plane in &self.planes[..32] {
                    squares[SPARE_ROW][0] = simd.or(squares[SPARE_ROW][0], plane);
                }
            }
        }
    }

    /// Runs the program on `WIDTH` vectors from `first`, into `matches`. Returns the number of runs.
    #[inline(always)]
    fn pass<const WIDTH: usize>(
        &mut self,
        first: usize,
        rows: [usize; TAIL],
        free: [LineSet; TAIL],
    ) -> usize {
        let simd = self.simd;
        let squares: &[Squares<S>; WIDTH] = self.squares[first..].first_chunk().expect("the vectors exist");
        let pairs = &mut *self.pairs;
        for (half, pairs) in pairs.chunks_exact_mut(PAIRS).enumerate() {
            let (upper, lower) = (2 * half, 2 * half + 1);
            fill_pairs(simd, squares, [rows[upper], rows[lower]], [free[upper], free[lower]], pairs);
        }

        let (tests, program) = (&self.catalogues[0].tests[..], &self.program);
        let mut done = 0;
        for length in members(program.lengths) {
            let runs = program.of_length(length);
            let out = self.matches[done..].iter_mut().zip(&mut self.tiers[done..]);
            for (run, (matches, tier)) in runs.iter().zip(out) {
                *tier = run.tier;
                let tests = &tests[usize::from(run.id)];
                matches[..WIDTH].copy_from_slice(&count_matches::<S, WIDTH>(simd, pairs, tests, run.orders));
            }
            done += runs.len();
        }
        done
    }
}

/// Fills the slot of each pair of free squares in two rows.
#[inline(always)]
fn fill_pairs<S: Simd, const WIDTH: usize>(
    simd: S,
    squares: &[Squares<S>; WIDTH],
    [upper, lower]: [usize; 2],
    free: [LineSet; 2],
    pairs: &mut [[S::Vector; WIDEST]],
) {
    // Three columns at a time, repeating the last if they run out, keeps the loops predictable.
    let mut rest = free[1];
    while rest != 0 {
        let mut batch = [(0, [simd.zero(); WIDTH]); 3];
        let mut column = 0;
        for entry in &mut batch {
            column = members(rest).next().unwrap_or(column) % 16;
            rest &= rest.wrapping_sub(1);
            entry.0 = column;
            for (spared, squares) in entry.1.iter_mut().zip(squares) {
                *spared = squares[lower][column];
            }
        }
        for first in members(free[0]) {
            for (vector, squares) in squares.iter().enumerate() {
                let spared = squares[upper][first % 16];
                for (second, also_spared) in &batch {
                    pairs[16 * (first % 16) + second][vector] = simd.and(spared, also_spared[vector]);
                }
            }
        }
    }
}

/// The inner loop. For each group, counts the pairs of a lane and one of a run's `orders` that spare
/// each other: at most 8 * 24, so a byte holds it.
#[inline(always)]
fn count_matches<S: Simd, const WIDTH: usize>(
    simd: S,
    pairs: &Pairs<S::Vector>,
    tests: &Tests,
    orders: u32,
) -> [S::Vector; WIDTH] {
    let mut sums = [simd.zero(); WIDTH];
    for order in members(orders & ALL_ORDERS) {
        const { assert!(ALL_ORDERS.ilog2() < (size_of::<Tests>() / size_of::<Test>()) as u32) };
        // SAFETY: `order` is a member of `ALL_ORDERS`, so by the assertion it has a test.
        let [upper, lower] = unsafe { tests.get_unchecked(order) }.slots(pairs);
        for vector in 0..WIDTH {
            let spared = simd.and(upper[vector], lower[vector]);
            sums[vector] = simd.saturating_add(sums[vector], simd.count_ones(spared));
        }
    }
    sums
}
