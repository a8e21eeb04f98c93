//! Finds the lanes that the next partner queen leaves alive.
//!
//! A lane stays alive for a partner if it spares the queen, and then still leaves *room*, one free
//! square or more, in each of that partner's remaining rows.

use bytemuck::cast_slice;

use super::lanes::{Lanes, Padding};
use super::planes::{Planes, bit_planes, square};
use crate::base::bits::members;
use crate::base::simd::{Simd, vectorised};
use crate::split::geometry::{Placement, SubBoard};
use crate::split::numbering::lines::LineSet;

/// The next queen: she joins `prefix`, somewhere in `row`.
#[derive(Clone, Copy)]
pub(super) struct Branch<'a> {
    pub board: &'a SubBoard,
    pub prefix: Placement,
    pub row: usize,
    /// For each partner, its rows after this one.
    pub remaining: &'a [LineSet],
}

/// One remaining row, before the queen is placed.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    free: u64,
    /// The planes of the free squares, and then a plane of zeros.
    squares: [S::Vector; 17],
    /// How many of them each lane spares: the ones bit, the twos bit, and whether it is 4 or more.
    count: [S::Vector; 3],
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn fill(&mut self, simd: S, planes: &Planes<S>, diagonals: [usize; 2]) {
        let [mut ones, mut twos, mut many] = [simd.zero(); 3];
        for column in members(self.free) {
            let square = square(simd, planes, diagonals, column);
            self.squares[column % 16] = square;
            let carry = simd.and(ones, square);
            many = simd.or(many, simd.and(twos, carry));
            (ones, twos) = (simd.xor(ones, square), simd.xor(twos, carry));
        }
        self.count = [ones, twos, many];
    }

    /// The lanes with room left by a queen in `column`, `distance` rows away. She takes at most
    /// three squares, so there is room unless that many were all there was.
    #[inline(always)]
    fn room(&self, simd: S, column: usize, distance: usize) -> S::Vector {
        let taken =
            |column: usize| self.squares[if self.free >> (column % 64) & 1 == 1 { column % 16 } else { 16 }];
        let (a, b, c) = (taken(column.wrapping_sub(distance)), taken(column), taken(column + distance));
        let ones = simd.xor(simd.xor(a, b), c);
        let twos = simd.or(simd.and(a, b), simd.and(c, simd.or(a, b)));
        simd.or(simd.or(simd.xor(ones, self.count[0]), simd.xor(twos, self.count[1])), self.count[2])
    }
}

/// What to do with the lanes of one vector that a queen in one column leaves alive.
pub(super) trait Visitor<S: Simd> {
    fn visit(&mut self, vector: usize, column: usize, alive: &[S::Vector]);
}

/// Working memory for looking ahead.
pub(super) struct Survey<S: Simd> {
    planes: Planes<S>,
    rows: [Row<S>; 16],
    room: [S::Vector; 16],
    /// For each partner.
    alive: Vec<S::Vector>,
}

impl<S: Simd> Survey<S> {
    pub(super) fn new(simd: S) -> Box<Self> {
        let zero = simd.zero();
        let row = Row { free: 0, squares: [zero; 17], count: [zero; 3] };
        Box::new(Self { planes: [zero; 64], rows: [row; 16], room: [zero; 16], alive: Vec::new() })
    }

    #[inline(always)]
    pub(super) fn run(&mut self, simd: S, lanes: &Lanes, branch: Branch, visitor: &mut impl Visitor<S>) {
        let Branch { board, prefix, row, remaining } = branch;
        let of_any = remaining.iter().fold(0, |any, rows| any | rows);
        let of_all = remaining.iter().fold(!0, |all, rows| all & rows);
        for later in members(of_any) {
            self.rows[later].free = board.free(prefix, later).into();
        }
        self.alive.resize(remaining.len(), simd.zero());
        for vector in 0..lanes.vectors::<S>() {
            bit_planes(simd, lanes.vector::<S>(vector), &mut self.planes);
            for later in members(of_any) {
                self.rows[later].fill(simd, &self.planes, board.diagonals(later));
            }
            for column in members(board.free(prefix, row)) {
                for later in members(of_any) {
                    self.room[later] = self.rows[later].room(simd, column, later.abs_diff(row));
                }
                let mut for_all = square(simd, &self.planes, board.diagonals(row), column);
                for later in members(of_all) {
                    for_all = simd.and(for_all, self.room[later]);
                }
                for (alive, rows) in self.alive.iter_mut().zip(remaining) {
                    let mut for_this = for_all;
                    for later in members(rows & !of_all) {
                        for_this = simd.and(for_this, self.room[later]);
                    }
                    *alive = for_this;
                }
                visitor.visit(vector, column, &self.alive);
            }
        }
    }
}

/// For each column of one row, the lanes that are alive for any partner.
pub(super) struct Filter<S: Simd> {
    simd: S,
    vectors: usize,
    /// By column, then vector.
    keep: Vec<S::Vector>,
    padding: Vec<Padding>,
    survivors: Lanes,
}

impl<S: Simd> Visitor<S> for Filter<S> {
    #[inline(always)]
    fn visit(&mut self, vector: usize, column: usize, alive: &[S::Vector]) {
        let mut keep = self.simd.zero();
        for &alive in alive {
            keep = self.simd.or(keep, alive);
        }
        self.keep[column * self.vectors + vector] = keep;
    }
}

impl<S: Simd> Filter<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { simd, vectors: 0, keep: Vec::new(), padding: Vec::new(), survivors: Lanes::default() }
    }

    /// `lanes` must not be empty.
    pub(super) fn prepare(&mut self, survey: &mut Survey<S>, lanes: &Lanes, branch: Branch) {
        let simd = self.simd;
        self.vectors = lanes.vectors::<S>();
        if self.keep.len() < 16 * self.vectors {
            self.keep.resize(16 * self.vectors, simd.zero());
        }
        let cells = &lanes.cells_from(0)[..lanes.len()];
        self.padding.clear();
        let after = |(cell, next)| if cell == next { Padding::None } else { Padding::ToGroup };
        self.padding.extend(cells.iter().zip(&cells[1..]).map(after));
        self.padding.push(Padding::ToGroup);
        vectorised!(simd, survey.run(simd, lanes, branch, self));
    }

    /// Those of the prepared `lanes` that a queen in `column` leaves alive.
    pub(super) fn survivors(&mut self, lanes: &Lanes, column: usize) -> &Lanes {
        let (simd, keep) = (self.simd, cast_slice(&self.keep[column * self.vectors..]));
        vectorised!(simd, self.survivors.select(simd, lanes, keep, &self.padding));
        &self.survivors
    }
}
