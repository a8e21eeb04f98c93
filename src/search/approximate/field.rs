//! The lines of a board, with weights that make every row and column expect one queen.
//!
//! A free square weighs the product of its four lines' weights, and a line's *sum* is that of its free squares.
//! The weights only steer the choices: what is free is decided in integers.
//!
//! Every sum is taken in a fixed order, so that a seed gives the same bits on any machine.

use std::array::from_fn;

use crate::base::square::Square;
use crate::board::{Classic, Remainder};
use crate::search::lines::Crossing;

/// The running sums in which a row's weights are added up.
const CHUNK: usize = 8;
/// A tight board drives weights towards 0 or infinity. Within this factor of 1, four of them multiply to a normal float.
const BOUND: f32 = 1e8;

/// Places in a [`Crossing`].
const COLUMNS: usize = 1;
const RISING: usize = 2;
const FALLING: usize = 3;

/// What all probes share. Lines are numbered: rows, columns, rising and falling diagonals.
pub(super) struct Field {
    pub n: usize,
    /// The size, rounded up to whole chunks.
    width: usize,
    /// For each row that has blocked squares, 0 for those and 1 for the others. Empty for any other row.
    allowed: Vec<Vec<u8>>,
    /// The given queens on even rows and even columns.
    pub given_layer: usize,
}

impl Field {
    pub(super) fn new(board: Classic) -> Self {
        let n = board.size();
        let width = n.next_multiple_of(CHUNK).max(CHUNK);
        let mut allowed = vec![Vec::new(); n];
        for Square { row, column } in board.singly_blocked() {
            allowed[row].resize(width, 1);
            allowed[row][column] = 0;
        }
        let given_layer = board.given().filter(|queen| (queen.row | queen.column) % 2 == 0).count();
        Self { n, width, allowed, given_layer }
    }

    pub(super) fn lines(&self) -> usize {
        6 * self.width
    }

    /// Along a row, the numbers of the other three lines all rise by one.
    #[inline(always)]
    fn crossing(&self, row: usize, column: usize) -> Crossing {
        let width = self.width;
        [row, width + column, 2 * width + row + column, 5 * width + column - row].map(|line| line as u16)
    }

    /// Its row and column.
    pub(super) fn square(&self, [row, column, ..]: Crossing) -> [u16; 2] {
        [row, column - self.width as u16]
    }
}

/// A board that is partly filled.
#[derive(Default)]
pub(super) struct Lines {
    /// By line. It is 0 exactly if the line is closed. A square is free if it is allowed and its four lines are open.
    weights: Vec<f32>,
    sums: Vec<f32>,
    /// For each row and column, how many squares are free.
    free: Vec<u16>,
    pub free_squares: usize,
    /// The rows without a queen, and the columns.
    pub vacant: [Vec<u16>; 2],
}

impl Lines {
    /// Every open line weighs 1, and there are no sums yet.
    pub(super) fn new(field: &Field, remainder: &Remainder) -> Self {
        let width = field.width;
        let rows = remainder.rows.iter().map(|&row| row as u16).collect();
        let columns = remainder.columns.iter().map(|&column| (width + column) as u16).collect();
        let blank = vec![0.0; field.lines()];
        let mut lines = Self {
            weights: blank.clone(),
            sums: blank,
            free: vec![0; 2 * width],
            free_squares: 0,
            vacant: [rows, columns],
        };
        for Square { row, column } in remainder.open_squares() {
            let square = field.crossing(row, column).map(usize::from);
            square.iter().for_each(|&line| lines.weights[line] = 1.0);
            square[..2].iter().for_each(|&line| lines.free[line] += 1);
            lines.free_squares += 1;
        }
        lines
    }

    /// Keeps its own memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.weights.clone_from(&other.weights);
        self.sums.clone_from(&other.sums);
        self.free.clone_from(&other.free);
        self.vacant.clone_from(&other.vacant);
        self.free_squares = other.free_squares;
    }

    pub(super) fn queens_left(&self) -> usize {
        self.vacant[0].len()
    }

    /// The row or column with the fewest free squares, unless it has none.
    #[inline(always)]
    pub(super) fn tightest(&self) -> Option<u16> {
        let key = |&line: &u16| u32::from(self.free[usize::from(line)]) << 16 | u32::from(line);
        let least = self.vacant.iter().filter_map(|lines| lines.iter().map(key).min()).min()?;
        (least >> 16 > 0).then_some(least as u16)
    }

    #[inline(always)]
    fn weight(&self, square: Crossing) -> f32 {
        let [row, column, rising, falling] = square.map(|line| self.weights[usize::from(line)]);
        (row * column) * (rising * falling)
    }

    /// Appends the free squares of a line.
    #[inline(always)]
    pub(super) fn list_free(&self, field: &Field, line: u16, out: &mut Vec<Crossing>) {
        let (line, width) = (usize::from(line), field.width);
        let [rows, columns] = &self.vacant;
        let rows = rows.iter().map(|&row| usize::from(row));
        match line / width {
            0 => {
                self.keep_free(field, columns.iter().map(|&column| (line, usize::from(column) - width)), out)
            }
            1 => self.keep_free(field, rows.map(|row| (row, line - width)), out),
            2 | 3 => self.keep_free(field, rows.map(|row| (row, line.wrapping_sub(2 * width + row))), out),
            _ => self.keep_free(field, rows.map(|row| (row, (line + row).wrapping_sub(5 * width))), out),
        }
    }

    #[inline(always)]
    fn keep_free(
        &self,
        field: &Field,
        squares: impl Iterator<Item = (usize, usize)>,
        out: &mut Vec<Crossing>,
    ) {
        let mut len = out.len();
        out.resize(len + self.queens_left(), [0; 4]);
        for (row, column) in squares.filter(|&(_, column)| column < field.n) {
            out[len] = field.crossing(row, column);
            let is_allowed = field.allowed[row].get(column).is_none_or(|&allowed| allowed == 1);
            // Without a branch, which would be a coin toss.
            len += usize::from(is_allowed & (self.weight(out[len]) > 0.0));
        }
        out.truncate(len);
    }

    /// A guess at the completions that a queen on this square of `line` would leave, up to a factor that is the same for
    /// all of its squares. It favours those that take little from their other lines.
    #[inline(always)]
    pub(super) fn promise(&self, square: Crossing, line: u16) -> f32 {
        let own = self.weight(square);
        let sum = |line: u16| self.sums[usize::from(line)].max(own);
        let diagonal = |line: u16| self.weights[usize::from(line)] + sum(line);
        let [row, column, rising, falling] = square;
        own / (sum(if line == row { column } else { row }) * diagonal(rising) * diagonal(falling))
    }

    /// Closes her four lines. `closing` is working memory.
    #[inline(always)]
    pub(super) fn place(&mut self, field: &Field, queen: Crossing, closing: &mut Vec<Crossing>) {
        for line in queen {
            closing.clear();
            self.list_free(field, line, closing);
            for &square in closing.iter() {
                let weight = self.weight(square);
                square.iter().for_each(|&line| self.sums[usize::from(line)] -= weight);
                square[..2].iter().for_each(|&line| self.free[usize::from(line)] -= 1);
            }
            self.free_squares -= closing.len();
            self.weights[usize::from(line)] = 0.0;
        }
        for (lines, own) in self.vacant.iter_mut().zip(queen) {
            lines.remove(lines.partition_point(|&line| line < own));
        }
    }

    /// A row or a column holds one queen, so its sum should be 1. A diagonal's own weight stands for the chance that it
    /// stays empty, so that and its sum should add up to 1.
    #[inline(always)]
    pub(super) fn balance(&mut self, field: &Field) {
        let width = field.width;
        self.add_up(field, &[COLUMNS]);
        self.rescale(width..2 * width, 0.0);
        self.add_up(field, &[RISING]);
        self.rescale(2 * width..4 * width, 1.0);
        self.add_up(field, &[FALLING]);
        self.rescale(4 * width..6 * width, 1.0);
        self.add_up(field, &[COLUMNS, RISING, FALLING]);
    }

    /// `emptiness` is 1 for lines that may stay empty, and otherwise 0.
    #[inline(always)]
    fn rescale(&mut self, lines: std::ops::Range<usize>, emptiness: f32) {
        for (weight, sum) in self.weights[lines.clone()].iter_mut().zip(&self.sums[lines]) {
            let balanced = (*weight / (emptiness * *weight + sum)).clamp(1.0 / BOUND, BOUND);
            *weight = if *weight > 0.0 { balanced } else { 0.0 };
        }
    }

    /// Balances the rows, and finds the sums of some of the other three kinds of line.
    #[inline(always)]
    fn add_up(&mut self, field: &Field, kinds: &[usize]) {
        self.sums.fill(0.0);
        let mut squares = vec![0.0; field.width];
        for &row in &self.vacant[0] {
            let first_lines = field.crossing(row.into(), 0).map(usize::from);
            let row = first_lines[0];
            let along = |kind: usize| &self.weights[first_lines[kind]..];
            let crossing = along(COLUMNS).iter().zip(along(RISING)).zip(along(FALLING));
            for (square, ((column, rising), falling)) in squares.iter_mut().zip(crossing) {
                *square = column * rising * falling;
            }
            for (square, &allowed) in squares.iter_mut().zip(&field.allowed[row]) {
                *square *= f32::from(allowed);
            }
            let sum = sum_in_lanes(&squares);
            let weight = sum.recip().clamp(1.0 / BOUND, BOUND);
            self.weights[row] = weight;
            self.sums[row] = weight * sum;
            for &kind in kinds {
                for (sum, square) in self.sums[first_lines[kind]..].iter_mut().zip(&squares) {
                    *sum += weight * square;
                }
            }
        }
    }
}

/// The sum of whole chunks, in an order that suits any vector.
#[inline(always)]
fn sum_in_lanes(values: &[f32]) -> f32 {
    let mut lanes = [0.0; CHUNK];
    for chunk in values.as_chunks::<CHUNK>().0 {
        lanes = from_fn(|i| lanes[i] + chunk[i]);
    }
    lanes.iter().sum()
}
