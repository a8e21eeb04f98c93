//! Predicts the time and memory of a count.

use std::time::Duration;

use super::counter::Counter;
use super::engine::Engine;
use crate::base::clock;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::board::LARGEST_NARROW;
use crate::job::{Count, Job, Sample, Shard};
use crate::search::backtrack::{QuarterTurns, Rows, SymmetricSearch};
use crate::search::solve;
use crate::search::tree::{Countable, core_seconds};
use crate::split::numbering::{Problem, Version};

/// How long to sample for, if the caller does not say. From N = 27 the units need longer.
const USUAL_BUDGET: Duration = Duration::from_secs(8);
const LONG_BUDGET: Duration = Duration::from_secs(45);
/// Past this size a unit of format version 1 takes too long to time.
const LARGEST_SAMPLED: usize = 28;
/// How much two more rows multiply its time. The estimates give 44 from N = 24, and 57 from N = 26.
const GROWTH: f64 = 60.0;
/// What the range allows for beyond sampling error: other load, clock speed and caches.
const MACHINE_ERROR: f64 = 0.12;

/// What a count is expected to take on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The time of all threads together.
    pub core_seconds: f64,
    /// The likely range is the time divided and multiplied by this.
    pub factor: f64,
    /// Whether the time ran out before enough units had ended. The count then takes at least this long, and maybe far longer.
    pub is_lower_bound: bool,
    /// The threads that fit in the memory allowed.
    pub threads: usize,
    /// How many threads timed units at once, and so shared the caches and the memory as a count's would. It is
    /// 0 if no unit was timed.
    pub sampled_threads: usize,
    /// The memory of the whole process. It errs on the high side.
    pub peak_bytes: u64,
    /// The mean time of a unit, which is the work that a thread loses if it is killed.
    pub unit_seconds: Option<f64>,
    /// What it was extrapolated from, if not from timed units of this very count.
    pub extrapolated_from: Option<String>,
}

impl Estimate {
    /// For a backtracker whose tree was sampled on one thread.
    fn of_tree(core_seconds: f64) -> Self {
        Self {
            core_seconds,
            factor: 1.5,
            is_lower_bound: false,
            threads: rayon::current_num_threads(),
            sampled_threads: 0,
            peak_bytes: 16 << 20,
            unit_seconds: None,
            extrapolated_from: Some("random paths through the search tree".into()),
        }
    }

    /// For a tree that was only sized, and not timed.
    fn of_sized_tree(core_seconds: f64) -> Self {
        Self { factor: 4.0, ..Self::of_tree(core_seconds) }
    }

    pub(super) fn of_timed_tree(
        tree: &impl Countable,
        budget: Option<Duration>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        core_seconds(tree, budget.unwrap_or(USUAL_BUDGET), monitor).map(Self::of_tree)
    }

    /// Makes it that of both, with the other run `times` times after it.
    pub(super) fn add(&mut self, other: &Self, times: f64) {
        let added = other.core_seconds * times;
        if added > 0.0 {
            self.factor =
                (self.factor * self.core_seconds + other.factor * added) / (self.core_seconds + added);
        }
        self.core_seconds += added;
        self.is_lower_bound |= other.is_lower_bound;
        self.threads = self.threads.min(other.threads);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.unit_seconds = self.unit_seconds.into_iter().chain(other.unit_seconds).reduce(f64::max);
    }
}

impl Counter {
    /// Predicts the time and memory, by timing a sample of the work until `budget` is spent. Without one it samples for
    /// 8 seconds, or 45 from N = 27, and then until the units in hand end. A short count takes less.
    ///
    /// # Errors
    ///
    /// If [`check`](Self::check) fails, the memory is too little, or the monitor cancels it.
    pub fn estimate(&self, budget: Option<Duration>) -> Result<Estimate, Error> {
        self.check()?;
        self.check_for_estimate()?;
        self.estimate_part(budget, 1)
    }

    pub(super) fn check_for_estimate(&self) -> Result<(), Error> {
        match (clock::IS_REAL, self.most) {
            (false, _) => Err(Error::Unsupported("an estimate of the time needs a clock".into())),
            (_, Some(_)) => Err(Error::Unsupported("an estimate is of a count without a limit".into())),
            _ => Error::check_size(self.board.size(), LARGEST_NARROW, "an estimate of the time"),
        }
    }

    /// For one of so many counts that share the budget.
    pub(super) fn estimate_part(&self, budget: Option<Duration>, parts: u32) -> Result<Estimate, Error> {
        let (n, open_rows) = (self.board.size(), &self.board.open_rows());
        let budget = budget.map(|budget| budget / parts);
        let sampling = self.monitor.within(budget);
        // Only the units of a shard include the symmetric solutions, which otherwise take no time to speak of.
        let counter = self.clone().unique(self.unique && self.shard.is_some());
        let engine = counter.monitor(&self.monitor.within(budget.map(|budget| budget / 3))).engine()?;
        let estimate = match &engine {
            Engine::Split { job, version } => {
                let is_extrapolated = n > LARGEST_SAMPLED && *version == Version::One;
                let usual = if n <= 26 || self.turn.is_some() || is_extrapolated {
                    USUAL_BUDGET
                } else {
                    LONG_BUDGET
                };
                self.sample(job, is_extrapolated, budget.unwrap_or(usual / parts), &sampling)?
            }
            Engine::QuarterTurns => Estimate::of_timed_tree(&QuarterTurns { n }, budget, &self.monitor)?,
            Engine::HalfTurns => Estimate::of_timed_tree(&SymmetricSearch { n }, budget, &self.monitor)?,
            Engine::Refuted => Estimate::of_sized_tree(0.0),
            Engine::Tightest => Estimate::of_sized_tree(solve::expected_seconds(&self.board)),
            Engine::Bitmask => {
                Estimate::of_sized_tree(Rows::new(open_rows, self.kernel.backend()?).expected_seconds())
            }
            Engine::Solver | Engine::Classic | Engine::Permutation => {
                let algorithm = engine.algorithm();
                return Err(Error::Unsupported(format!(
                    "an estimate has no model of the {algorithm} algorithm"
                )));
            }
        };
        self.monitor.check().map(|()| estimate)
    }

    fn sample(
        &self,
        job: &Job,
        is_extrapolated: bool,
        budget: Duration,
        monitor: &Monitor,
    ) -> Result<Estimate, Error> {
        let (problem, shard) = (self.problem()?, self.shard.unwrap_or(Shard::WHOLE));
        let (n, backend) = (problem.n(), self.kernel.backend()?);
        let fit = job.numbering.fit(rayon::current_num_threads(), self.limits)?;
        let time = |job: &Job, shard| job.time_sample(shard, backend, fit, budget, monitor);
        let (sample, leaps, scale, extrapolated_from) = if is_extrapolated {
            let smaller = 26 - n % 2;
            let model = Job::new(&Count::Split {
                problem: Problem::empty(smaller, problem.kind),
                version: Version::One,
            });
            // Without symmetry there are about twelve times as many tables.
            let scale = if problem.is_empty_board() { 1.0 } else { 12.0 } / f64::from(shard.count());
            (
                time(&model, Shard::WHOLE)?,
                (n - smaller) as i32 / 2,
                scale,
                Some(format!("a sample of N = {smaller}")),
            )
        } else {
            (time(job, shard)?, 0, 1.0, None)
        };
        let factor = range_factor(sample, leaps);
        let likely = sample.core_seconds * scale * GROWTH.powi(leaps);
        Ok(Estimate {
            core_seconds: if sample.is_lower_bound { likely / factor } else { likely },
            factor,
            is_lower_bound: sample.is_lower_bound,
            threads: fit.threads,
            sampled_threads: sample.threads,
            peak_bytes: fit.peak_bytes,
            unit_seconds: (leaps == 0 && !sample.is_lower_bound)
                .then(|| sample.core_seconds / sample.units.max(1) as f64),
            extrapolated_from,
        })
    }
}

/// Two standard errors of the sample, the machine's own drift, and more for each leap of two rows.
fn range_factor(sample: Sample, leaps: i32) -> f64 {
    let sampling_error =
        if sample.core_seconds > 0.0 { 2.0 * sample.error / sample.core_seconds } else { 0.0 };
    (1.0 + sampling_error.hypot(MACHINE_ERROR)) * 1.4f64.powi(leaps)
}

#[cfg(test)]
mod tests {
    use super::{Sample, range_factor};

    #[test]
    fn the_range_widens_with_the_sampling_error_and_with_extrapolation() {
        let percent = |error, leaps| {
            (100.0 * range_factor(Sample { core_seconds: 50.0, error, ..Sample::default() }, leaps)).round()
        };
        assert_eq!([percent(0.0, 0), percent(4.0, 0), percent(4.0, 1)], [112.0, 120.0, 168.0]);
    }
}
