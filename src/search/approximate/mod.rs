//! An unbiased Monte Carlo estimate of a count. It shares nothing with the split, and so can check it.

mod population;
mod probe;
mod shares;

use std::fmt;
use std::time::Duration;

use population::Tally;
use probe::{Field, Probe};
use rayon::prelude::*;
pub use shares::Share;
use shares::Shares;

use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::{Kernel, Simd, vectorised, with_simd};
use crate::board::Board;
use crate::split::numbering::arithmetic::scrambled;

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
    by_square: bool,
    memory: Option<u64>,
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
    /// By row and then column, if that was [asked for](Sampler::by_square). Otherwise it is empty.
    pub squares: Vec<Vec<Share>>,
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
        tally.squares.clear();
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

const LARGEST_POPULATION: u64 = 256;
/// A round that is quicker than this is doubled, and the time allowed should hold this many.
const SHORT_ROUND: Duration = Duration::from_millis(30);
const LEAST_ROUNDS: u32 = 4;

impl Sampler {
    /// The largest board. Later versions may raise it.
    pub const LARGEST: usize = 1000;

    /// An estimate of all the solutions of `board`, in ten seconds, with seed 0.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            time: Duration::from_secs(10),
            probes: None,
            seed: 0,
            by_square: false,
            memory: None,
            monitor: Monitor::new(),
        }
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

    /// Also estimates each square's share of the solutions.
    ///
    /// ```
    /// let found = nq_fast::Sampler::new(nq_fast::Board::new(8)?).by_square(true).probes(10_000).run()?;
    /// let corner = found.squares[0][0];
    /// assert!((corner.value - 4.0 / 92.0).abs() < 4.0 * corner.standard_error);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn by_square(self, by_square: bool) -> Self {
        Self { by_square, ..self }
    }

    /// Caps the memory, in bytes, by using fewer threads.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the sampling.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Samples.
    ///
    /// # Errors
    ///
    /// For a board past 1,000, too little memory, or if it is cancelled.
    pub fn run(&self) -> Result<Approximation, Error> {
        let n = self.board.size();
        let clock = Stopwatch::start();
        let backend = Kernel::Auto.backend()?;
        Error::check_size(n, Self::LARGEST, "an approximate count")?;
        let most_at_once = self.most_at_once()?;
        let field = self.field();
        let start = Probe::new(&field);
        let estimate = |index: u64, size: u64| {
            let mut random = Random::new(scrambled(scrambled(self.seed).wrapping_add(index)));
            with_simd!(backend, simd => vectorised!(simd, population::estimate(&field, &start, size as usize, &mut random, &self.monitor)))
        };
        let size = self.population_size(|| estimate(u64::MAX, 1).map(drop))?;
        let wanted = self.probes.map_or(u64::MAX, |probes| probes.div_ceil(size).max(2));

        let blank = || Tally { scale: f64::MIN, layers: vec![0.0; n.div_ceil(2) + 2], squares: Vec::new() };
        let mut moments = Moments { sums: blank(), squares: blank(), count: 0 };
        let mut shares = self.by_square.then(|| Shares::new(n, self.board.is_empty()));
        let mut round = rayon::current_num_threads() as u64;
        loop {
            let before = clock.elapsed();
            let indices = moments.count..wanted.min(moments.count + round.min(most_at_once));
            let tallies: Result<Vec<_>, _> =
                indices.into_par_iter().map(|index| estimate(index, size)).collect();
            for tally in tallies? {
                shares.iter_mut().for_each(|shares| shares.add(&tally));
                moments.add(tally);
            }
            let took = clock.elapsed() - before;
            if took < SHORT_ROUND && round < most_at_once {
                round *= 2;
            }
            let done = match self.probes {
                Some(_) => moments.count as f64 / wanted as f64,
                // It stops now if that is nearer to the time than after another round.
                None => (clock.elapsed() + took / 2).div_duration_f64(self.time),
            };
            self.monitor.set(done.min(1.0));
            if done >= 1.0 && moments.count > 1 {
                let means = moments.means();
                let (layers, total) = means.split_at(means.len() - 1);
                let squares = shares.map(|shares| shares.finish()).unwrap_or_default();
                return Ok(Approximation {
                    total: total[0],
                    layers: layers.to_vec(),
                    squares,
                    probes: moments.count * size,
                });
            }
        }
    }

    fn field(&self) -> Field {
        let n = self.board.size();
        let mut open = vec![false; if self.board.is_empty() { 0 } else { n * n }];
        if let Some(remainder) = self.board.remainder().filter(|_| !open.is_empty()) {
            let squares = self.board.given().chain(remainder.open_squares());
            squares.for_each(|square| open[square.row * n + square.column] = true);
        }
        Field { n, open, by_square: self.by_square }
    }

    /// Larger boards need larger populations, and the error needs enough of them to compare. `probe` runs one.
    fn population_size(&self, probe: impl Fn() -> Result<(), Error>) -> Result<u64, Error> {
        let affordable = match self.probes {
            Some(probes) => probes / 100,
            None => {
                let clock = Stopwatch::start();
                probe()?;
                (self.time / LEAST_ROUNDS).div_duration_f64(clock.elapsed()) as u64
            }
        };
        Ok((2 * self.board.size() as u64).clamp(32, LARGEST_POPULATION).min(affordable).max(1))
    }

    /// How many populations a round may have.
    fn most_at_once(&self) -> Result<u64, Error> {
        let n = self.board.size() as u64;
        let by_square = if self.by_square { n * n } else { 0 };
        // The open squares; and the sums, the result and a caller's text of it.
        let shared = PROGRAM_BYTES + n * n + 100 * by_square;
        let each = 2 * LARGEST_POPULATION * (20 * n + 128) + 8 * by_square;
        Error::check_memory(shared + each, self.memory)?;
        Ok(self.memory.map_or(1 << 30, |limit| (limit - shared) / each))
    }
}

#[cfg(test)]
mod tests;
