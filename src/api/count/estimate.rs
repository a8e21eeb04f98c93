//! Predicts the time and memory of a count.

use std::time::Duration;

use super::engine::{Engine, Task};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::job::{Job, Sample, Shard};
use crate::search::backtrack::{Rows, SymmetricSearch};
use crate::search::solve;
use crate::search::tree::{Countable, core_seconds};
use crate::split;
use crate::split::numbering::{Kind, Problem, Version};

/// How long to sample for, if the caller does not say. From N = 27 the units need longer.
pub(super) const USUAL_BUDGET: Duration = Duration::from_secs(8);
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
            threads: rayon::current_num_threads(),
            sampled_threads: 0,
            peak_bytes: 16 << 20,
            unit_seconds: None,
            extrapolated_from: Some("random paths through the search tree".into()),
        }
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
        self.threads = self.threads.min(other.threads);
        self.peak_bytes = self.peak_bytes.max(other.peak_bytes);
        self.unit_seconds = self.unit_seconds.into_iter().chain(other.unit_seconds).reduce(f64::max);
    }
}

impl Task {
    pub(super) fn estimate(
        &self,
        engine: &Engine,
        shard: Shard,
        budget: Option<Duration>,
    ) -> Result<Estimate, Error> {
        let open_rows = &self.problem.open_rows;
        let core_seconds = match engine {
            Engine::Split(job) => return self.sample(job, shard, budget),
            Engine::Refuted => 0.0,
            Engine::Tightest => solve::expected_seconds(open_rows),
            Engine::Bitmask if self.problem.kind == Kind::HalfTurn => {
                return Estimate::of_timed_tree(
                    &SymmetricSearch { n: open_rows.len() },
                    budget,
                    &self.monitor,
                );
            }
            Engine::Bitmask => Rows::new(open_rows, self.backend).expected_seconds(),
            Engine::Classic | Engine::Permutation => {
                return Err(Error::Unsupported(format!(
                    "an estimate has no model of the {} algorithm",
                    engine.algorithm()
                )));
            }
        };
        // These trees are only sized, and not timed.
        Ok(Estimate { factor: 4.0, ..Estimate::of_tree(core_seconds) })
    }

    fn sample(&self, job: &Job, shard: Shard, budget: Option<Duration>) -> Result<Estimate, Error> {
        let (n, fit) =
            (self.problem.n(), split::fit(&job.numbering, rayon::current_num_threads(), self.limits)?);
        let time = |job: &Job, shard| {
            let usual = if job.numbering.problem.n() <= 26 || self.problem.kind == Kind::HalfTurn {
                USUAL_BUDGET
            } else {
                LONG_BUDGET
            };
            job.time_sample(shard, self.backend, fit, budget.unwrap_or(usual), &self.monitor)
        };
        let (sample, leaps, scale, extrapolated_from) =
            if n <= LARGEST_SAMPLED || job.numbering.version() != Version::One {
                (time(job, shard)?, 0, 1.0, None)
            } else {
                let smaller = 26 - n % 2;
                let model = Job::new(Problem::empty(smaller, self.problem.kind), Version::One);
                // Without symmetry there are about twelve times as many tables.
                let scale = if self.problem.is_empty_board() { 1.0 } else { 12.0 } / f64::from(shard.count());
                (
                    time(&model, Shard::WHOLE)?,
                    (n - smaller) as i32 / 2,
                    scale,
                    Some(format!("a sample of N = {smaller}")),
                )
            };
        Ok(Estimate {
            core_seconds: sample.core_seconds * scale * GROWTH.powi(leaps),
            factor: range_factor(sample, leaps),
            threads: fit.threads,
            sampled_threads: sample.threads,
            peak_bytes: fit.peak_bytes,
            unit_seconds: (leaps == 0).then(|| sample.core_seconds / sample.units.max(1) as f64),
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
            (100.0 * range_factor(Sample { core_seconds: 50.0, error, units: 1, threads: 1 }, leaps)).round()
        };
        assert_eq!([percent(0.0, 0), percent(4.0, 0), percent(4.0, 1)], [112.0, 120.0, 168.0]);
    }
}
