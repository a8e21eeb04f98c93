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
use crate::search::backtrack::SymmetricSearch;
use crate::split::numbering::terms::SIXTHS;
use crate::split::numbering::{Span, Work};
use crate::split::{self, Fit, Worker};

/// A thread takes the ledger's lock at the end of a task, and otherwise at most this often.
const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) enum Method {
    Fast(Backend),
    Plain,
}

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
            let mut worker = match method {
                Method::Fast(backend) => split::worker(&self.numbering, backend, fit),
                Method::Plain => split::plain_worker(&self.numbering),
            };
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                let mut rest = task.clone();
                while !rest.is_empty() {
                    monitor.check()?;
                    let (done, sixths, outcome) = self.work_a_while(&mut *worker, &rest, monitor);
                    rest.start = done.end;
                    if !done.is_empty() {
                        monitor.advance(self.cost(&done) * share_per_cost);
                        ledger.lock().expect("no thread panics").record(&self.numbering, done, sixths);
                    }
                    // The other threads stop after their tasks.
                    outcome.inspect_err(|_| next.store(tasks.len(), Relaxed))?;
                }
            }
            Ok(())
        };
        (0..fit.threads.min(tasks.len())).into_par_iter().with_max_len(1).try_for_each(work)
    }

    /// Does the first units of `span`, and returns which, their subtotal, and how the last ended.
    fn work_a_while(
        &self,
        worker: &mut dyn Worker,
        span: &Span,
        monitor: &Monitor,
    ) -> (Span, u128, Result<(), Error>) {
        let (start, mut done, mut sixths) = (Stopwatch::start(), span.start..span.start, 0);
        while done.end < span.end && (done.is_empty() || start.elapsed() < REPORT_EVERY) {
            match self.subtotal(worker, done.end, monitor) {
                Ok(subtotal) => (done.end, sixths) = (done.end + 1, sixths + subtotal),
                Err(error) => return (done, sixths, Err(error)),
            }
        }
        (done, sixths, Ok(()))
    }

    /// In sixths.
    pub(super) fn subtotal(
        &self,
        worker: &mut dyn Worker,
        unit: u64,
        monitor: &Monitor,
    ) -> Result<u128, Error> {
        match self.numbering.work(unit) {
            Work::Split => worker.subtotal(unit, &|| monitor.is_cancelled()),
            Work::Symmetric(start) => {
                Ok(SIXTHS * SymmetricSearch { n: self.numbering.problem.n() }.subtotal(&start, monitor)?)
            }
        }
    }

    /// The whole count in one go.
    pub(crate) fn count(
        &self,
        backend: Backend,
        limits: split::Limits,
        monitor: &Monitor,
    ) -> Result<u128, Error> {
        let (fit, ledger) =
            (split::fit(&self.numbering, rayon::current_num_threads(), limits)?, Mutex::default());
        let all: Vec<_> = self.numbering.pieces.iter().map(|piece| piece.span.clone()).collect();
        self.run(&all, &ledger, Method::Fast(backend), fit, monitor)?;
        self.numbering.total(ledger.into_inner().expect("no thread panics").sixths())
    }
}
