//! Predicts a job's time from a sample of its units.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use rayon::prelude::*;

use super::Job;
use super::shard::Shard;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;
use crate::base::units::{Fit, Method, Piece, Span, Worker};

/// No more than this share of the predicted time goes into predicting it.
const LARGEST_SHARE: f64 = 0.5;
/// With fewer ended units than this for each that was cut short, those that ended may be just the quick ones.
const ENOUGH_ENDED: usize = 4;
const WARM_UP_BELOW: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub core_seconds: f64,
    /// The standard error of `core_seconds`.
    pub error: f64,
    /// How many spans like those that were timed make up the shard.
    pub strides: u64,
    /// How many were sampling at once.
    pub threads: usize,
    /// Whether a deadline came before enough units had ended.
    pub is_lower_bound: bool,
}

impl Job {
    /// Times units of `shard` on all threads at once, starting no new one after `budget`. If `monitor` has a deadline,
    /// the units in hand are cut short there.
    ///
    /// Units are drawn in proportion to their guessed cost, so each time over its guess is an
    /// estimate of the whole, and a poor guess widens the error but adds no bias.
    pub(crate) fn time_sample(
        &self,
        shard: Shard,
        backend: Backend,
        fit: Fit,
        budget: Duration,
        monitor: &Monitor,
    ) -> Result<Sample, Error> {
        let pieces = self.pieces_of(shard);
        // More threads than CPUs would count time spent waiting for one.
        let threads = fit.threads.min(std::thread::available_parallelism().map_or(1, usize::from));
        let running_sum = |sum: &mut f64, piece: &&Piece| {
            *sum += self.cost(&piece.span);
            Some(*sum)
        };
        let ends: Vec<_> = pieces.iter().scan(0.0, running_sum).collect();
        let Some(&total_cost) = ends.last() else { return Ok(Sample::default()) };
        let start = Stopwatch::start();
        let draws = AtomicU64::new(0);
        let is_over = AtomicBool::new(false);

        let stride = self.numbering.units_per_sample();
        let has_ended = |worker: &mut dyn Worker, mut units: Span| {
            while !units.is_empty() {
                match worker.advance(&units, monitor) {
                    Ok(done) => units.start = done.end,
                    Err(Error::Cancelled) if monitor.is_overdue() => return Ok(false),
                    Err(error) => return Err(error),
                }
            }
            Ok(true)
        };
        // The times of a thread's units, and of one that was cut short.
        let sample = |_| {
            let mut worker = self.numbering.worker(Method::Fast(backend), fit);
            let (mut samples, mut sum) = (Vec::new(), 0.0);
            loop {
                // Steps of the golden ratio cover the pieces evenly however soon they stop.
                let draw = draws.fetch_add(1, Relaxed);
                let point = (0.5 + draw as f64 * 0.618_033_988_749_895).fract() * total_cost;
                let span = &pieces[ends.partition_point(|&end| end < point)].span;
                let first = span.start + stride * Random::new(draw).up_to((span.end - span.start) / stride);
                let units = first..first + stride;
                // The first unit of a worker pays for its memory, which would decide a short trial.
                if samples.is_empty() && budget < WARM_UP_BELOW {
                    has_ended(&mut *worker, units.clone())?;
                }
                worker.rehearse(first);
                let clock = Stopwatch::start();
                let is_whole = has_ended(&mut *worker, units.clone())?;
                let whole = clock.elapsed().as_secs_f64() * total_cost / self.cost(&units);
                if !is_whole {
                    return Ok((samples, Some(whole)));
                }
                samples.push(whole);
                sum += whole;

                let wall = sum / (samples.len() * threads) as f64;
                let enough = samples.len() >= 100 && start.elapsed().as_secs_f64() > LARGEST_SHARE * wall;
                monitor.set(start.elapsed().div_duration_f64(budget));
                // All stop together, so that none goes on alone with the caches to itself.
                if is_over.fetch_or(enough || start.elapsed() > budget, Relaxed) || is_over.load(Relaxed) {
                    return Ok((samples, None));
                }
            }
        };
        let by_thread: Result<Vec<_>, Error> =
            (0..threads).into_par_iter().with_max_len(1).map(sample).collect();
        let (ended, cut_short): (Vec<_>, Vec<_>) = by_thread?.into_iter().unzip();
        let mean = |samples: &[f64]| samples.iter().sum::<f64>() / samples.len().max(1) as f64;
        let mut samples = ended.concat();
        let (usual, is_lower_bound) =
            (mean(&samples), samples.len() < ENOUGH_ENDED * cut_short.iter().flatten().count());
        // A long unit is likeliest to be cut short, so leaving all those out would make the mean too low.
        samples.extend(cut_short.into_iter().flatten().filter(|&so_far| so_far >= usual));
        let (len, mean) = (samples.len() as f64, mean(&samples));
        let variance =
            samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (len - 1.0).max(1.0);
        let strides = pieces.iter().map(|piece| (piece.span.end - piece.span.start) / stride).sum();
        Ok(Sample { strides, threads, is_lower_bound, core_seconds: mean, error: (variance / len).sqrt() })
    }
}
