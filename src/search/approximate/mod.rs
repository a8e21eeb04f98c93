//! An unbiased Monte Carlo estimate of a count. It shares nothing with the split, and so can check it.
//!
//! `draw` turns the same probes into solutions with equal chances.

mod ceiling;
mod draw;
mod field;
mod moments;
mod probe;
mod prober;
mod shares;
#[cfg(test)]
mod tests;
mod weight;

use std::time::Duration;

pub(crate) use draw::{Draw, Prospect};
pub use moments::Approximate;
use moments::Moments;
use probe::Detail;
use prober::Prober;
pub use shares::Share;
use shares::Shares;

use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, Classic, LARGEST_BY_SQUARE};
use crate::search::solve::{self, Means};

const USUAL_TIME: Duration = Duration::from_secs(10);
/// A round that goes on for this long past the time is dropped whole, since its quick probes are no fair sample.
const GRACE: Duration = Duration::from_millis(100);
/// A round that is quicker than this is doubled.
const SHORT_ROUND: Duration = Duration::from_millis(30);

/// When to stop.
#[derive(Clone, Copy, Debug)]
enum Effort {
    /// After the usual time, or later once there is an error bar.
    Enough,
    Time(Duration),
    Probes(u64),
}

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
    effort: Effort,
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

impl Sampler {
    /// The largest board.
    pub const LARGEST: usize = Board::LARGEST;

    /// An estimate of all the solutions of `board`, with seed 0. It takes ten seconds, and then goes on until it has an
    /// error bar: for up to a minute in all, or past N = 1,000 a minute for each thousand.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            effort: Effort::Enough,
            seed: 0,
            by_square: false,
            memory: None,
            monitor: Monitor::new(),
        }
    }

    /// Samples for this long. On a large board that may be too short for even one probe.
    pub fn time(self, time: Duration) -> Self {
        Self { effort: Effort::Time(time), ..self }
    }

    /// Fills this many boards, whatever time that takes. A seed then gives one result on any machine and any number of
    /// threads.
    pub fn probes(self, probes: u64) -> Self {
        Self { effort: Effort::Probes(probes.max(1)), ..self }
    }

    /// Chooses the random numbers.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also estimates each square's share of the solutions.
    pub fn by_square(self, by_square: bool) -> Self {
        Self { by_square, ..self }
    }

    /// Caps the memory, in bytes, by running fewer probes at a time.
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
    /// For other rules than the classic ones, shares of a board past 1,000, too little memory, or if it is cancelled.
    pub fn run(&self) -> Result<Approximation, Error> {
        let clock = Stopwatch::start();
        let board = self.board.classic_for("an approximate count")?;
        let largest_round = self.largest_round()?;
        let deadline = if let Effort::Time(time) = self.effort { Some(time + GRACE) } else { None };
        let timely = self.monitor.without_progress().within(deadline);
        let prober = self.prober(board, &timely);
        let mut is_exact = matches!(prober, Ok(None));
        let prober = self.unless_late(prober)?.flatten();
        let detail = if self.by_square { Detail::Squares } else { Detail::None };

        let mut total = Moments::default();
        let mut layers = vec![Moments::default(); self.board.size().div_ceil(2) + 1];
        let mut shares = self.by_square.then(|| Shares::new(board));
        let mut probes = 0;
        let mut round = rayon::current_num_threads() as u64;
        while let Some(prober) = &prober {
            let before = clock.elapsed();
            let most = if let Effort::Probes(most) = self.effort { most } else { u64::MAX };
            let numbers = probes..most.min(probes + round.min(largest_round));
            let Some(outcomes) = self.unless_late(prober.run(numbers.clone(), detail, &timely))? else {
                break;
            };
            // One probe that had no choice is like all the others.
            is_exact = !outcomes[0].is_random;
            probes = numbers.end;
            // In order, so that the sums do not depend on the threads.
            for outcome in outcomes {
                total.add(outcome.weight, outcome.solutions());
                for (layer, &endings) in layers[outcome.layer..].iter_mut().zip(&outcome.endings) {
                    layer.add(outcome.weight, endings);
                }
                shares.iter_mut().for_each(|shares| shares.add(&outcome));
            }
            let took = clock.elapsed() - before;
            if took < SHORT_ROUND && round < largest_round {
                round *= 2;
            }
            // It stops now if that is nearer to the time than after another round.
            let done = self.share_done(probes, clock.elapsed() + took / 2, total.is_trusted());
            self.monitor.set(done.min(1.0));
            if done >= 1.0 || is_exact {
                break;
            }
        }
        self.monitor.set(1.0);
        let mean = |moments: &Moments| moments.mean(probes.max(1), is_exact);
        let squares = shares.map(|shares| shares.finish(&total, is_exact)).unwrap_or_default();
        Ok(Approximation { total: mean(&total), layers: layers.iter().map(mean).collect(), squares, probes })
    }

    /// `None` for work that the deadline has cut short.
    fn unless_late<T>(&self, work: Result<T, Error>) -> Result<Option<T>, Error> {
        match work {
            Err(Error::Cancelled) => self.monitor.check().map(|()| None),
            work => work.map(Some),
        }
    }

    fn share_done(&self, probes: u64, time: Duration, is_trusted: bool) -> f64 {
        let patience = Duration::from_millis(60 * self.board.size().max(1000) as u64);
        match self.effort {
            Effort::Probes(most) => probes as f64 / most as f64,
            Effort::Time(most) => time.div_duration_f64(most),
            Effort::Enough if is_trusted || time < USUAL_TIME => time.div_duration_f64(USUAL_TIME),
            Effort::Enough => time.div_duration_f64(patience),
        }
    }

    /// `None` if the board has no solution.
    fn prober(&self, board: Classic, timely: &Monitor) -> Result<Option<Prober>, Error> {
        let backend = Kernel::Auto.backend()?;
        let Some(remainder) = board.viable_remainder() else { return Ok(None) };
        // Probes cannot show that there is none. The solver gets up to half of the time.
        let time = if let Effort::Time(time) = self.effort { time } else { USUAL_TIME };
        let monitor = self.monitor.without_progress().within(Some(time / 2));
        if !self.board.is_empty()
            && solve::first(&board, &Means::new(backend, self.memory, &monitor)) == Ok(None)
        {
            return Ok(None);
        }
        Prober::new(board, &remainder, self.seed, backend, timely).map(Some)
    }

    /// How many probes fit in memory at once.
    fn largest_round(&self) -> Result<u64, Error> {
        let n = self.board.size() as u64;
        if self.by_square {
            Error::check_size(self.board.size(), LARGEST_BY_SQUARE, "a count by square")?;
        }
        // For each square: whether it is allowed; and its sums, its share and a caller's text of that.
        let per_square = u64::from(!self.board.is_empty()) + if self.by_square { 160 } else { 0 };
        let shared = PROGRAM_BYTES + per_square * n * n;
        let each = 1024 + 160 * n;
        Error::check_memory(shared + each, self.memory)?;
        Ok(self.memory.map_or(1 << 30, |limit| (limit - shared) / each))
    }
}
