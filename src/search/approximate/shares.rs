//! Each square's share of the solutions: the ratio of two estimates that come from the same populations.

use super::population::Tally;
use crate::base::square::Square;

/// The estimated share of the solutions that have a queen on one square.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Share {
    /// From 0 to 1.
    pub value: f64,
    /// It is 0 for a square that no probe has used, whether or not any solution does.
    pub standard_error: f64,
}

/// Over the populations, for one square: its solutions, their squares, and their products with the total.
#[derive(Clone, Copy, Default)]
struct Sums {
    own: f64,
    squared: f64,
    times_total: f64,
}

pub(super) struct Shares {
    n: usize,
    /// Whether the board is empty, so that a square's images all have its share.
    is_symmetric: bool,
    /// The sums are in multiples of `e^scale`, or of its square.
    scale: f64,
    total: Sums,
    squares: Vec<Sums>,
    populations: u64,
}

impl Sums {
    fn add(&mut self, own: f64, total: f64) {
        self.own += own;
        self.squared += own * own;
        self.times_total += own * total;
    }

    fn shrink(&mut self, factor: f64) {
        self.own *= factor;
        self.squared *= factor * factor;
        self.times_total *= factor * factor;
    }
}

impl Shares {
    pub(super) fn new(n: usize, is_symmetric: bool) -> Self {
        Self {
            n,
            is_symmetric,
            scale: f64::MIN,
            total: Sums::default(),
            squares: vec![Sums::default(); n * n],
            populations: 0,
        }
    }

    pub(super) fn add(&mut self, tally: &Tally) {
        if tally.scale > self.scale {
            let factor = (self.scale - tally.scale).exp();
            self.squares.iter_mut().chain([&mut self.total]).for_each(|sums| sums.shrink(factor));
            self.scale = tally.scale;
        }
        let factor = (tally.scale - self.scale).exp();
        let total = factor * tally.layers.iter().sum::<f64>();
        self.total.add(total, total);
        self.populations += 1;
        let n = self.n;
        let mean_of_images = |Square { row, column }| {
            let images = [row, n - 1 - row].map(|a| {
                [column, n - 1 - column].map(|b| tally.squares[a * n + b] + tally.squares[b * n + a])
            });
            images.as_flattened().iter().sum::<f64>() / 8.0
        };
        for (at, sums) in self.squares.iter_mut().enumerate() {
            let own = if self.is_symmetric {
                mean_of_images(Square::new(at / n, at % n))
            } else {
                tally.squares[at]
            };
            sums.add(factor * own, total);
        }
    }

    /// By row, then column.
    pub(super) fn finish(&self) -> Vec<Vec<Share>> {
        let populations = self.populations as f64;
        let share = |sums: &Sums| {
            let value = sums.own / self.total.own;
            // The squares of what each population has over its due.
            let residuals =
                sums.squared - 2.0 * value * sums.times_total + value * value * self.total.squared;
            let standard_error =
                (residuals.max(0.0) * populations / (populations - 1.0)).sqrt() / self.total.own;
            if self.total.own > 0.0 {
                Share { value: value.min(1.0), standard_error }
            } else {
                Share::default()
            }
        };
        self.squares.chunks(self.n.max(1)).map(|row| row.iter().map(share).collect()).collect()
    }
}
