//! The tasks of a count, for `benches/replay.rs` to time.

use std::ops::Range;

use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::base::units::{Limits, Method};
use crate::job::{Count, Job};
use crate::split::numbering::{Kind, Problem, Version};

/// Some consecutive units, which one thread takes.
#[derive(Clone, Debug)]
pub struct Task {
    pub units: Range<u64>,
    pub layer: Option<usize>,
    /// What the schedule expects of it.
    pub cost: f64,
}

/// The count of an empty board, as it is shared out among some number of workers.
#[allow(missing_debug_implementations)]
pub struct Queue {
    job: Job,
    pub tasks: Vec<Task>,
}

impl Queue {
    pub fn new(n: usize, workers: usize) -> Self {
        let version = if n < 23 { Version::One } else { Version::Two };
        let job = Job::new(&Count::Split { problem: Problem::empty(n, Kind::All), version });
        let all: Vec<_> = job.numbering.pieces().iter().map(|piece| piece.span.clone()).collect();
        let task = |units: Range<u64>| Task {
            layer: job.numbering.layer_of(units.start),
            cost: job.cost(&units),
            units,
        };
        let tasks = job.tasks(&all, workers).into_iter().map(task).collect();
        Self { job, tasks }
    }

    /// A worker with this much cache, as a function that does one unit.
    ///
    /// # Errors
    ///
    /// Those of a count.
    pub fn worker(&self, cache: u64) -> Result<impl FnMut(u64) -> Result<(), Error>, Error> {
        let fit = self.job.numbering.fit(1, Limits { memory: None, cache: Some(cache) })?;
        let mut worker = self.job.numbering.worker(Method::Fast(Kernel::Auto.backend()?), fit);
        let monitor = Monitor::new();
        Ok(move |unit| worker.advance(&(unit..unit + 1), &monitor).map(drop))
    }
}
