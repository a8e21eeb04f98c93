//! Each square's share of the solutions: the ratio of two estimates that come from the same probes.

use super::moments::Moments;
use super::probe::Outcome;
use super::weight::power_of_two;
use crate::base::square::Square;
use crate::board::Classic;

/// The estimated share of the solutions that have a queen on one square.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Share {
    /// From 0 to 1.
    pub value: f64,
    /// It is infinite if too few probes have used the square to tell.
    pub standard_error: f64,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    own: Moments,
    /// Of its value in each probe times the total's, on the square of its own scale.
    products: f64,
}

pub(super) struct Shares<'a> {
    board: Classic<'a>,
    /// By row, then column. Only a square that stands for its images has any.
    squares: Vec<Sums>,
}

impl<'a> Shares<'a> {
    pub(super) fn new(board: Classic<'a>) -> Self {
        Self { board, squares: vec![Sums::default(); board.size().pow(2)] }
    }

    fn place(&self, square: Square) -> usize {
        let Square { row, column } = self.board.representative(square);
        row * self.board.size() + column
    }

    pub(super) fn add(&mut self, outcome: &Outcome) {
        let place = |&([row, column], uses): &([u16; 2], u64)| {
            (self.place(Square::new(row.into(), column.into())), uses)
        };
        let mut uses: Vec<_> = outcome.squares.iter().map(place).collect();
        uses.sort_unstable();
        for images in uses.chunk_by(|a, b| a.0 == b.0) {
            let Sums { own, products } = &mut self.squares[images[0].0];
            let (uses, exponent) = (images.iter().map(|&(_, uses)| uses).sum(), own.exponent);
            own.add(outcome.weight, uses);
            *products *= power_of_two(2 * (exponent - own.exponent));
            *products += own.value(outcome.weight, uses) * own.value(outcome.weight, outcome.solutions());
        }
    }

    /// By row, then column. `is_exact` says that the probes had no choices to make.
    pub(super) fn finish(&self, total: &Moments, is_exact: bool) -> Vec<Vec<Share>> {
        let n = self.board.size();
        let mut images = vec![0.0; n * n];
        (0..n * n).for_each(|at| images[self.place(Square::new(at / n, at % n))] += 1.0);
        let share = |square| {
            let place = self.place(square);
            let Sums { own, products } = self.squares[place];
            let factor = power_of_two(own.exponent - total.exponent);
            let value = if own.sum > 0.0 { own.sum * factor / total.sum } else { 0.0 };
            // The squares of what each probe has over its due.
            let residuals =
                (own.squares - 2.0 * value * products) * factor * factor + value * value * total.squares;
            let standard_error = match () {
                () if is_exact => 0.0,
                () if own.is_trusted() && total.is_trusted() => {
                    residuals.max(0.0).sqrt() / total.sum / images[place]
                }
                () => f64::INFINITY,
            };
            Share { value: (value / images[place]).min(1.0), standard_error }
        };
        // What the board settles is not in doubt.
        let mut shares = vec![vec![Share::default(); n]; n];
        for square in self.board.remainder().iter().flat_map(|remainder| remainder.open_squares()) {
            shares[square.row][square.column] = share(square);
        }
        for queen in self.board.given().filter(|_| total.sum > 0.0) {
            shares[queen.row][queen.column].value = 1.0;
        }
        shares
    }
}
