//! `count --checkpoint`

use std::path::Path;
use std::sync::Mutex;

use super::Failure;
use super::count::{Counted, Request};
use super::output::{duration, note, percent};
use super::supervise::{Supervisor, Tick};
use crate::job::checkpoint::{Checkpoint, Problem};
use crate::job::store::{Store, StoreError, load_if_present};
use crate::job::{Job, Ledger, Shard};
use crate::{Algorithm, Monitor};

/// Does what the file at `path` lacks. A shard has no count of its own, and returns `None`.
pub(super) fn count(request: &Request, path: &Path) -> Result<Option<Counted>, Failure> {
    let args = request.args;
    let problem = Problem { open_rows: request.board.open_rows(), unique: args.unique };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let job = problem.job();
    let pieces = job.pieces_of(shard);
    let read = || -> Result<Option<Checkpoint>, Failure> {
        let Some(saved) = load_if_present(path)? else { return Ok(None) };
        let other_shard =
            (saved.shard != shard).then(|| format!("it is for shard {}, not {shard}", saved.shard));
        if let Some(difference) = saved.problem.difference(&problem).or(other_shard) {
            return Err(Failure::usage(format!("cannot use {}: {difference}", path.display())));
        }
        saved.check_against(&job, &pieces).map_err(|refusal| StoreError::Refused(path.into(), refusal))?;
        Ok(Some(saved))
    };

    // A finished file is only read, so it needs no lock and may be read-only.
    let checkpoint = match read()? {
        Some(saved) if Job::pending(&pieces, &saved.ledger).is_empty() => saved,
        _ => {
            let store = Store::lock(path)?;
            // Read again: another process may have saved between the first look and the lock.
            let mut checkpoint = read()?.unwrap_or_else(|| Checkpoint {
                problem: problem.clone(),
                shard,
                units: job.units(),
                seconds: 0.0,
                kernels: Vec::new(),
                ledger: Ledger::default(),
            });
            finish(request, &job, &mut checkpoint, &store)?;
            checkpoint
        }
    };
    if args.shard.is_some() {
        note(format!(
            "shard {shard} is finished after {}; `nq-fast merge` adds up the shards",
            duration(checkpoint.seconds)
        ));
        return Ok(None);
    }
    let count = problem.checked(job.total(checkpoint.ledger.sixths())?)?;
    Ok(Some(Counted { count, algorithm: Algorithm::Split, seconds: checkpoint.seconds }))
}

fn finish(request: &Request, job: &Job, checkpoint: &mut Checkpoint, store: &Store) -> Result<(), Failure> {
    let (backend, monitor) = (request.common.kernel.backend()?, Monitor::new());
    let fit = job.plan.fit(request.pool.current_num_threads(), request.memory)?;
    let pieces = job.pieces_of(checkpoint.shard);
    let pending = Job::pending(&pieces, &checkpoint.ledger);
    monitor.set(job.fraction_done(&pieces, &pending));
    if checkpoint.ledger.entries().next().is_some() {
        note(format!("resuming at {} after {}", percent(monitor.fraction()), duration(checkpoint.seconds)));
    }
    if !checkpoint.kernels.contains(&backend.kernel().to_string()) {
        checkpoint.kernels.push(backend.kernel().to_string());
    }
    // A path that cannot be written fails now, before any work is at stake.
    store.save(checkpoint)?;

    let shard = request.args.shard.map_or(String::new(), |shard| format!(", shard {shard}"));
    let label = format!("N = {}{shard}", request.board.size());
    let (ledger, earlier_seconds, mut saved_at) =
        (Mutex::new(checkpoint.ledger.clone()), checkpoint.seconds, 0.0);
    let save = |tick: &Tick| {
        let now = tick.elapsed.as_secs_f64();
        if tick.last || now - saved_at >= request.args.checkpoint_interval {
            checkpoint.ledger.clone_from(&ledger.lock().expect("no thread panics"));
            (checkpoint.seconds, saved_at) = (earlier_seconds + now, now);
            store.save(checkpoint)?;
            if tick.last && monitor.is_cancelled() {
                tick.note(&format!("saved at {}; the same command resumes", percent(monitor.fraction())));
            }
        }
        Ok(())
    };
    let supervisor =
        Supervisor { needs_reader: false, ..Supervisor::new(label, request.common.progress, &monitor) };
    supervisor.run_with(request.pool, || job.run(&pending, &ledger, backend, fit, &monitor), save)
}
