//! A probe: a board that is filled at random, one queen at a time.

use crate::base::random::Random;
use crate::search::solve::endgame::Crossing;

/// How strongly to shun squares that attack many free ones, and to fear crowded diagonals. Both were
/// tuned. Neither can bias the estimate.
const SHUNNING: f32 = 0.7;
const CROWDING: f64 = 0.6;

/// The board that all probes share. Its lines are numbered: rows, columns, rising and falling diagonals.
pub(super) struct Field {
    pub n: usize,
    /// By row, then column. Empty if every square is open.
    pub open: Vec<bool>,
    /// Whether solutions are tallied by square too.
    pub by_square: bool,
}

impl Field {
    #[inline(always)]
    pub(super) fn crossing(&self, row: usize, column: usize) -> [usize; 4] {
        [row, self.n + column, 2 * self.n + row + column, 5 * self.n + row - column]
    }

    #[inline(always)]
    fn is_open(&self, row: usize, column: usize) -> bool {
        self.open.get(row * self.n + column).is_none_or(|&open| open)
    }
}

#[derive(Default)]
pub(super) struct Probe {
    /// By line, its free squares. A line with a queen has none.
    free: Vec<u16>,
    /// The rows that have no queen, then as many columns.
    unfilled: Vec<u16>,
    pub free_squares: u32,
    /// Its queens on even rows and even columns.
    pub layer: usize,
    /// Its queens, as row * N + column, if the field asks for them.
    pub queens: Vec<u32>,
}

impl Probe {
    pub(super) fn new(field: &Field) -> Self {
        let n = field.n;
        let mut free = vec![0; 6 * n];
        for (row, column) in
            (0..n * n).map(|at| (at / n, at % n)).filter(|&(row, column)| field.is_open(row, column))
        {
            field.crossing(row, column).iter().for_each(|&line| free[line] += 1);
        }
        let free_squares = free[..n].iter().map(|&count| u32::from(count)).sum();
        Self { free, unfilled: (0..2 * n as u16).collect(), free_squares, layer: 0, queens: Vec::new() }
    }

    /// Keeps its own memory.
    pub(super) fn copy(&mut self, other: &Self) {
        self.free.clone_from(&other.free);
        self.unfilled.clone_from(&other.unfilled);
        self.queens.clone_from(&other.queens);
        (self.free_squares, self.layer) = (other.free_squares, other.layer);
    }

    pub(super) fn queens_left(&self) -> usize {
        self.unfilled.len() / 2
    }

    /// A square is free exactly if it is open and each of its lines has a free square.
    #[inline(always)]
    fn is_free(&self, field: &Field, row: usize, column: usize) -> bool {
        field
            .crossing(row, column)
            .iter()
            .fold(field.is_open(row, column), |free, &line| free & (self.free[line] > 0))
    }

    pub(super) fn free_crossings(&self, field: &Field, out: &mut Vec<Crossing>) {
        let (rows, columns) = self.unfilled.split_at(self.queens_left());
        let mut len = 0;
        out.resize(self.free_squares as usize + 1, [0; 4]);
        for (row, column) in rows
            .iter()
            .flat_map(|&row| columns.iter().map(move |&column| (row.into(), usize::from(column) - field.n)))
        {
            out[len] = field.crossing(row, column).map(|line| line as u16);
            len += usize::from(self.is_free(field, row, column));
        }
        out.truncate(len);
    }

    /// Puts a queen on the tightest line, which must have room. Returns one over the chance of her square.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        field: &Field,
        random: &mut Random,
        choices: &mut Vec<(f32, [usize; 2])>,
    ) -> f64 {
        let (n, left) = (field.n, self.queens_left());
        let tightest = self
            .unfilled
            .iter()
            .map(|&line| u32::from(self.free[usize::from(line)]) << 16 | u32::from(line))
            .min();
        let line = tightest.map_or(0, |key| key as usize % (1 << 16));
        let (scale, mut total, mut len) = (SHUNNING / 4.0 * left as f32 / self.free_squares as f32, 0.0, 0);
        choices.resize(left + 1, (0.0, [0; 2]));
        for other in self.unfilled[if line < n { left..2 * left } else { 0..left }]
            .iter()
            .map(|&other| usize::from(other))
        {
            let [row, column] = [line.min(other), line.max(other) - n];
            choices[len].1 = [row, column];
            len += usize::from(self.is_free(field, row, column));
        }
        for (weight, [row, column]) in &mut choices[..len] {
            let [in_row, in_column, rising, falling] =
                field.crossing(*row, *column).map(|line| f32::from(self.free[line]));
            // About the exponential of what she takes, and the rivals for her other line.
            *weight = 1.0 / (in_row * in_column * (1.0 + scale * (rising + falling)).powi(4));
            total += f64::from(*weight);
        }
        let mut point = random.fraction() * total;
        let is_chosen = |(weight, _): &&(f32, _)| {
            point -= f64::from(*weight);
            point < 0.0
        };
        let (weight, [row, column]) = *choices[..len].iter().find(is_chosen).unwrap_or(&choices[len - 1]);
        self.place(field, row, column);
        total / f64::from(weight)
    }

    #[inline(always)]
    fn place(&mut self, field: &Field, row: usize, column: usize) {
        let (n, left) = (field.n, self.queens_left());
        // Until her lines are empty, a square that has been taken still looks free, so each is tried once.
        self.take(field, row, column);
        for at in 0..left {
            let (other_row, other_column) =
                (usize::from(self.unfilled[at]), usize::from(self.unfilled[left + at]) - n);
            if other_column != column {
                self.take(field, row, other_column);
            }
            if other_row != row {
                self.take(field, other_row, column);
                for diagonal in
                    [(column + row).wrapping_sub(other_row), (column + other_row).wrapping_sub(row)]
                {
                    if diagonal < n {
                        self.take(field, other_row, diagonal);
                    }
                }
            }
        }
        self.unfilled.retain(|&line| ![row, n + column].contains(&line.into()));
        self.queens.extend(field.by_square.then_some((row * n + column) as u32));
        self.layer += usize::from(row % 2 + column % 2 == 0);
    }

    #[inline(always)]
    fn take(&mut self, field: &Field, row: usize, column: usize) {
        let was_free = self.is_free(field, row, column);
        field.crossing(row, column).iter().for_each(|&line| self.free[line] -= u16::from(was_free));
        self.free_squares -= u32::from(was_free);
    }

    /// The logarithm of a guess at its completions, up to a term that depends only on the queens left. It
    /// guesses the ways to match rows with columns, and the chance that no two then share a diagonal.
    #[inline(always)]
    pub(super) fn promise(&self, field: &Field) -> f64 {
        let (left, squares) = (self.queens_left() as f64, f64::from(self.free_squares.max(1)));
        let product = |lines: &[u16]| {
            lines.iter().map(|&line| f64::from(self.free[usize::from(line)])).product::<f64>()
        };
        let matchings =
            self.unfilled.chunks(64).map(|lines| product(lines).ln()).sum::<f64>() - left * squares.ln();
        let pairs = self.free[2 * field.n..]
            .iter()
            .fold(0u64, |sum, &free| sum + u64::from(u32::from(free) * u32::from(free)));
        matchings - CROWDING * (left / squares).powi(2) * (pairs as f64 / 2.0 - squares)
    }
}
