//! Runs spans on the current rayon pool.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Job, Ledger, Span};
use crate::simd::Backend;
use crate::split::{Fit, SIXTHS, Worker};
use crate::{Error, Monitor};

/// A thread takes the ledger's lock at the end of a task, and otherwise at most this often.
const REPORT_EVERY: Duration = Duration::from_millis(100);

impl Job {
    /// Does `pending` and records it in `ledger`, which keeps what was done if it is cancelled. The
    /// monitor goes from where it stands to 1.
    pub(crate) fn run(
        &self,
        pending: &[Span],
        ledger: &Mutex<Ledger>,
        backend: Backend,
        fit: Fit,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        let tasks = self.tasks(pending, fit.threads);
        let share_per_cost =
            (1.0 - monitor.fraction()) / tasks.iter().map(|task| self.cost(task)).sum::<f64>();
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut worker = self.plan.worker(backend, fit.tuning);
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                let mut rest = task.clone();
                while !rest.is_empty() {
                    monitor.check()?;
                    let (done, sixths) = self.work_a_while(&mut *worker, &rest, monitor);
                    rest.start = done.end;
                    if !done.is_empty() {
                        monitor.advance(self.cost(&done) * share_per_cost);
                        ledger.lock().expect("no thread panics").record(self, done, sixths);
                    }
                }
            }
            Ok(())
        };
        (0..fit.threads.min(tasks.len())).into_par_iter().with_max_len(1).try_for_each(work)
    }

    /// Does the first units of `span`, and returns which and their subtotal.
    fn work_a_while(&self, worker: &mut dyn Worker, span: &Span, monitor: &Monitor) -> (Span, u128) {
        let (start, mut done, mut sixths) = (Instant::now(), span.start..span.start, 0);
        while done.end < span.end
            && (done.is_empty() || start.elapsed() < REPORT_EVERY)
            && let Some(subtotal) = self.subtotal(worker, done.end, monitor)
        {
            (done.end, sixths) = (done.end + 1, sixths + subtotal);
        }
        (done, sixths)
    }

    /// In sixths. `None` if cancelled.
    pub(super) fn subtotal(&self, worker: &mut dyn Worker, unit: u64, monitor: &Monitor) -> Option<u128> {
        match (unit.checked_sub(self.split_units), self.symmetric) {
            (Some(unit), Some(search)) => Some(search.subtotal(unit, monitor)? * SIXTHS),
            _ => worker.subtotal(unit, &|| monitor.is_cancelled()),
        }
    }

    /// The whole count in one go.
    pub(crate) fn count(&self, backend: Backend, fit: Fit, monitor: &Monitor) -> Result<u128, Error> {
        let ledger = Mutex::default();
        let all: Vec<_> = self.pieces.iter().map(|piece| piece.span.clone()).collect();
        self.run(&all, &ledger, backend, fit, monitor)?;
        self.total(ledger.into_inner().expect("no thread panics").sixths())
    }
}
