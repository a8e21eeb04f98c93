//! An unbiased Monte Carlo estimate of a count. It shares nothing with the split, and so can check it.

mod population;
mod probe;

use std::fmt;
use std::time::{Duration, Instant};

use fastrand::Rng;
use population::Tally;
use probe::{Field, Probe};
use rayon::prelude::*;

use crate::board::Board;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::numbering::arithmetic::scrambled;
use crate::simd::{Kernel, Simd, vectorised, with_simd};

/// A Monte Carlo estimate to run: a board and options. It runs on the current rayon pool.
///
/// ```
/// let found = nq_fast::Sampler::new(nq_fast::Board::new(16)?).probes(20_000).seed(1).run()?;
/// assert!(found.total.errors_from(14_772_512.0).abs() < 4.0);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sampler {
    board: Board,
    time: Duration,
    probes: Option<u64>,
    seed: u64,
    monitor: Monitor,
}

/// What a [`Sampler`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Approximation {
    /// All the solutions.
    pub total: Approximate,
    /// By their number of queens on even rows and even columns, counted from 0.
    pub layers: Vec<Approximate>,
    /// The boards that were filled at random.
    pub probes: u64,
}

/// An estimated number. It displays as `2.349e17`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximate {
    /// Its logarithm to base 10, since it may pass the range of a float. Minus infinity if no solution was met.
    pub log10: f64,
    /// Its standard error over its value. Above about 0.2 it rests on a few lucky probes, and is itself rough.
    pub relative_error: f64,
}

impl Approximate {
    /// How many standard errors it lies above `exact`.
    pub fn errors_from(self, exact: f64) -> f64 {
        (1.0 - 10f64.powf(exact.log10() - self.log10)) / self.relative_error
    }
}

impl fmt::Display for Approximate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.log10.is_finite() {
            return f.pad("0");
        }
        // Written once, so that a mantissa that rounds up to ten carries.
        let small = format!(
            "{:.*e}",
            if self.relative_error < 0.002 { 4 } else { 3 },
            10f64.powf(self.log10.rem_euclid(1.0))
        );
        let (mantissa, carry) = small.split_once('e').ok_or(fmt::Error)?;
        f.pad(&format!("{mantissa}e{}", self.log10.floor() as i64 + i64::from(carry == "1")))
    }
}

/// Running sums over independent estimates: for each layer, and last for their total.
struct Moments {
    sums: Tally,
    /// On twice the scale.
    squares: Tally,
    count: u64,
}

impl Moments {
    fn add(&mut self, mut tally: Tally) {
        tally.layers.push(tally.layers.iter().sum());
        self.sums.rescale(tally.scale);
        self.squares.rescale((2.0 * tally.scale).max(f64::MIN));
        tally.rescale(self.sums.scale);
        for ((sum, square), value) in
            self.sums.layers.iter_mut().zip(&mut self.squares.layers).zip(tally.layers)
        {
            (*sum, *square) = (*sum + value, *square + value * value);
        }
        self.count += 1;
    }

    fn means(&self) -> Vec<Approximate> {
        let count = self.count as f64;
        let mean = |(&sum, &square): (&f64, &f64)| Approximate {
            log10: (sum / count).log10() + self.sums.scale * std::f64::consts::LOG10_E,
            relative_error: if sum > 0.0 {
                ((square * count / (sum * sum) - 1.0).max(0.0) / (count - 1.0)).sqrt()
            } else {
                1.0
            },
        };
        self.sums.layers.iter().zip(&self.squares.layers).map(mean).collect()
    }
}

impl Sampler {
    /// The largest board. Later versions may raise it.
    pub const LARGEST: usize = 1000;

    /// An estimate of all the solutions of `board`, in ten seconds, with seed 0.
    pub fn new(board: Board) -> Self {
        Self { board, time: Duration::from_secs(10), probes: None, seed: 0, monitor: Monitor::new() }
    }

    /// Samples for about this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time, probes: None, ..self }
    }

    /// Fills about this many boards, whatever time that takes. A seed then gives one result on any number of threads.
    pub fn probes(self, probes: u64) -> Self {
        Self { probes: Some(probes), ..self }
    }

    /// Chooses the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the sampling.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Samples.
    pub fn run(&self) -> Result<Approximation, Error> {
        let (n, clock, backend) = (self.board.size(), Instant::now(), Kernel::Auto.backend()?);
        Error::check_size(n, Self::LARGEST, "an approximate count")?;
        let mut open = vec![false; if self.board.is_empty() { 0 } else { n * n }];
        if let Some(remainder) = self.board.remainder().filter(|_| !open.is_empty()) {
            self.board
                .given()
                .chain(remainder.open_squares())
                .for_each(|square| open[square.row * n + square.column] = true);
        }
        let field = Field { n, open };
        let start = Probe::new(&field);
        // Larger boards need larger populations, and the error needs enough of them to compare.
        let size =
            (2 * n as u64).clamp(32, 256).min(self.probes.map_or(u64::MAX, |probes| probes / 100)).max(1);
        let wanted = self.probes.map_or(u64::MAX, |probes| probes.div_ceil(size).max(2));
        let estimate = |index: u64| {
            let mut random = Rng::with_seed(scrambled(scrambled(self.seed).wrapping_add(index)));
            with_simd!(backend, simd => vectorised!(simd, population::estimate(&field, &start, size as usize, &mut random, &self.monitor)))
        };

        let blank = || Tally { scale: f64::MIN, layers: vec![0.0; n.div_ceil(2) + 2] };
        let (mut moments, mut round) = (
            Moments { sums: blank(), squares: blank(), count: 0 },
            rayon::current_num_threads().max(2) as u64,
        );
        loop {
            let before = clock.elapsed();
            let tallies: Result<Vec<_>, _> =
                (moments.count..wanted.min(moments.count + round)).into_par_iter().map(estimate).collect();
            tallies?.into_iter().for_each(|tally| moments.add(tally));
            round <<= u32::from(clock.elapsed() - before < Duration::from_millis(30));
            let done = self.probes.map_or(clock.elapsed().div_duration_f64(self.time), |_| {
                moments.count as f64 / wanted as f64
            });
            self.monitor.set(done.min(1.0));
            if done >= 1.0 {
                let mut layers = moments.means();
                let total = layers.pop().expect("the total comes last");
                return Ok(Approximation { total, layers, probes: moments.count * size });
            }
        }
    }
}

#[cfg(test)]
mod tests;
