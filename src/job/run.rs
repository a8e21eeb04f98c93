//! Runs spans on the current rayon pool.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;

use super::Job;
use super::ledger::Ledger;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::units::{Done, Fit, Limits, Method, Span, Worker};

/// A thread takes the ledger's lock at the end of a task, and otherwise at most this often.
const REPORT_EVERY: Duration = Duration::from_millis(100);

impl Job {
    /// Does `pending` and records it in `ledger`, which keeps what was done if it is cancelled. The
    /// monitor goes from where it stands to 1.
    pub(super) fn run(
        &self,
        pending: &[Span],
        ledger: &Mutex<Ledger>,
        method: Method,
        fit: Fit,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let tasks = self.tasks(pending, fit.threads);
        let share_per_cost =
            (1.0 - monitor.fraction()) / tasks.iter().map(|task| self.cost(task)).sum::<f64>();
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut worker = self.numbering.worker(method, fit);
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                let mut rest = task.clone();
                while !rest.is_empty() {
                    monitor.check()?;
                    let mut done = Done { end: rest.start, sixths: 0 };
                    let outcome = work_a_while(&mut *worker, &mut done, rest.end, monitor);
                    let span = rest.start..done.end;
                    rest.start = done.end;
                    if !span.is_empty() {
                        monitor.advance(self.cost(&span) * share_per_cost);
                        ledger.lock().expect("no thread panics").record(self.pieces(), span, done.sixths);
                    }
                    // The other threads stop after their tasks.
                    outcome.inspect_err(|_| next.store(tasks.len(), Relaxed))?;
                }
            }
            Ok(())
        };
        (0..fit.threads.min(tasks.len())).into_par_iter().with_max_len(1).try_for_each(work)
    }

    /// The whole count in one go.
    pub(crate) fn count(&self, backend: Backend, limits: Limits, monitor: &Monitor) -> Result<u128, Error> {
        let fit = self.numbering.fit(rayon::current_num_threads(), limits)?;
        let ledger = Mutex::default();
        let all: Vec<_> = self.pieces().iter().map(|piece| piece.span.clone()).collect();
        self.run(&all, &ledger, Method::Fast(backend), fit, monitor)?;
        self.numbering.total(ledger.into_inner().expect("no thread panics").sixths())
    }
}

/// Adds to `done` some of the units that follow it, up to `end`. What was done before an error stays done.
fn work_a_while(worker: &mut dyn Worker, done: &mut Done, end: u64, monitor: &Monitor) -> Result<(), Error> {
    let clock = Stopwatch::start();
    loop {
        let more = worker.advance(&(done.end..end), monitor)?;
        done.end = more.end;
        done.sixths += more.sixths;
        if done.end == end || clock.elapsed() >= REPORT_EVERY {
            return Ok(());
        }
    }
}
