//! Predicts the time and memory of a count.

use std::time::Duration;

use super::check::refuse;
use super::counter::Counter;
use super::engine::Engine;
use crate::base::clock;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::units::Fit;
use crate::board::{Classic, LARGEST_NARROW};
use crate::job::{Count, Job, Sample, Shard};
use crate::search::backtrack::SymmetricSearch;
use crate::search::bitmask::{Backtracker, Question};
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

    /// For a board that has so many `leaps` of two rows more than the one that was sampled.
    fn of_sample(sample: Sample, fit: Fit, leaps: i32) -> Self {
        let factor = range_factor(sample, leaps);
        let likely = sample.core_seconds * GROWTH.powi(leaps);
        Self {
            core_seconds: if sample.is_lower_bound { likely / factor } else { likely },
            factor,
            is_lower_bound: sample.is_lower_bound,
            threads: fit.threads,
            sampled_threads: sample.threads,
            peak_bytes: fit.peak_bytes,
            unit_seconds: (!sample.is_lower_bound)
                .then(|| sample.core_seconds / sample.strides.max(1) as f64),
            extrapolated_from: None,
        }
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
        if !clock::IS_REAL {
            return refuse("an estimate of the time needs a clock");
        }
        if self.most.is_some() {
            return refuse("an estimate is of a count without a limit");
        }
        let n = self.splittable().map_or(0, |board| board.size());
        Error::check_size(n, LARGEST_NARROW, "an estimate of the time")
    }

    /// For one of so many counts that share the budget.
    pub(super) fn estimate_part(&self, budget: Option<Duration>, parts: u32) -> Result<Estimate, Error> {
        let budget = budget.map(|budget| budget / parts);
        let sampling = self.monitor.within(budget);
        // Only the units of a shard include the symmetric solutions, which otherwise take no time to speak of.
        let counter = self.clone().unique(self.unique && self.shard.is_some());
        let counter = counter.monitor(&self.monitor.within(budget.map(|budget| budget / 3)));
        let estimate = match counter.engine()? {
            Engine::Split { board, job, version: Version::One } if board.size() > LARGEST_SAMPLED => {
                self.extrapolate(board, &job, budget.unwrap_or(USUAL_BUDGET / parts), &sampling)?
            }
            Engine::Split { board, job, .. } => {
                let usual =
                    if board.size() <= 26 || self.turn.is_some() { USUAL_BUDGET } else { LONG_BUDGET };
                self.sample(&job, budget.unwrap_or(usual / parts), &sampling)?
            }
            Engine::Bitmask(question) => {
                self.of_backtracker(&question, budget.unwrap_or(USUAL_BUDGET / parts), &sampling)?
            }
            Engine::HalfTurns(board) => {
                Estimate::of_timed_tree(&SymmetricSearch { n: board.size() }, budget, &self.monitor)?
            }
            Engine::Counted(_) => Estimate::of_sized_tree(0.0),
            Engine::Solver { expected_seconds, .. } => Estimate::of_sized_tree(expected_seconds),
            engine @ (Engine::Classic(_) | Engine::Permutation(_)) => {
                return refuse(&format!("an estimate has no model of the {} algorithm", engine.algorithm()));
            }
        };
        self.monitor.check().map(|()| estimate)
    }

    fn of_backtracker(
        &self,
        question: &Question,
        budget: Duration,
        monitor: &Monitor,
    ) -> Result<Estimate, Error> {
        let numbering = match self.shard {
            Some(_) => Backtracker::new(question),
            None => Backtracker::unsaved(question),
        };
        if !numbering.can_be_timed() {
            let shards = f64::from(self.shard.map_or(1, Shard::count));
            return Ok(Estimate::of_sized_tree(numbering.expected_seconds() / shards));
        }
        self.sample(&Job::of(Box::new(numbering)), budget, monitor)
    }

    fn sample(&self, job: &Job, budget: Duration, monitor: &Monitor) -> Result<Estimate, Error> {
        let fit = job.numbering.fit(rayon::current_num_threads(), self.limits)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let sample = job.time_sample(shard, self.kernel.backend()?, fit, budget, monitor)?;
        Ok(Estimate::of_sample(sample, fit, 0))
    }

    /// From a sample of a smaller empty board, in format version 1.
    fn extrapolate(
        &self,
        board: Classic,
        job: &Job,
        budget: Duration,
        monitor: &Monitor,
    ) -> Result<Estimate, Error> {
        let (n, problem) = (board.size(), self.problem(board));
        let smaller = 26 - n % 2;
        let model =
            Job::new(&Count::Split { problem: Problem::empty(smaller, problem.kind), version: Version::One });
        let fit = job.numbering.fit(rayon::current_num_threads(), self.limits)?;
        let sample = model.time_sample(Shard::WHOLE, self.kernel.backend()?, fit, budget, monitor)?;
        let mut estimate = Estimate::of_sample(sample, fit, (n - smaller) as i32 / 2);
        // Without symmetry there are about twelve times as many tables.
        let tables = if problem.is_empty_board() { 1.0 } else { 12.0 };
        estimate.core_seconds *= tables / f64::from(self.shard.map_or(1, Shard::count));
        Ok(Estimate {
            unit_seconds: None,
            extrapolated_from: Some(format!("a sample of N = {smaller}")),
            ..estimate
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
