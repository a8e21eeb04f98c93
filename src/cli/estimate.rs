//! `count --estimate`

use std::time::Duration;

use serde_json::json;

use super::Failure;
use super::count::Request;
use super::output::{self, duration, plural};
use super::supervise::Supervisor;
use crate::count::Engine;
use crate::job::{Job, Shard};
use crate::simd::Backend;
use crate::{Algorithm, Board, Error, Monitor, backtrack, solve};

/// Past this size a single unit takes too long to time.
const LARGEST_SAMPLED: usize = 28;
/// How much two more rows multiply the time. The estimates give 44 from N = 24, and 57 from N = 26.
const GROWTH: f64 = 60.0;
/// What the range allows for beyond sampling error: other load, clock speed and caches.
const MACHINE_ERROR: f64 = 0.12;

struct Prediction {
    core_seconds: f64,
    /// The range is the prediction divided and multiplied by this.
    factor: f64,
    threads: usize,
    peak_bytes: u64,
    /// How it was made, if not by timing units of this very count.
    caveat: Option<String>,
}

pub(super) fn run(request: &Request) -> Result<(), Failure> {
    let (n, monitor, backend) = (request.board.size(), Monitor::new(), request.common.kernel.backend()?);
    if matches!(request.args.algorithm, Algorithm::Classic | Algorithm::Permutation) {
        return Err(Failure::usage(format!(
            "--estimate has no model of --algorithm {}",
            request.args.algorithm
        )));
    }
    let supervisor = Supervisor::new(format!("sampling N = {n}"), request.common.progress, &monitor);
    let Prediction { core_seconds, factor, threads, peak_bytes, caveat } =
        supervisor.run(request.pool, || predict(request, backend, &monitor))?;
    let seconds = core_seconds / threads.min(num_cpus::get()) as f64;
    let (low, high) = (seconds / factor, seconds * factor);
    if request.args.json {
        return output::line(output::versioned(json!({
            "n": n,
            "threads": threads,
            "kernel": backend.kernel().to_string(),
            "estimated_seconds": seconds,
            "estimated_seconds_low": low,
            "estimated_seconds_high": high,
            "estimated_core_seconds": core_seconds,
            "estimated_peak_bytes": peak_bytes,
            "extrapolated": caveat.is_some(),
        })));
    }
    output::line(format_args!(
        "N = {n}: about {} ({} to {}) on {}, {} of core time, at most {} MiB{}",
        duration(seconds),
        duration(low),
        duration(high),
        plural(threads, "thread"),
        duration(core_seconds),
        peak_bytes.div_ceil(1 << 20),
        caveat.map_or(String::new(), |caveat| format!("; {caveat}")),
    ))
}

fn predict(request: &Request, backend: Backend, monitor: &Monitor) -> Result<Prediction, Error> {
    let (open_rows, mut counter) = (request.board.open_rows(), request.counter(monitor));
    if request.args.shard.is_some() {
        counter = counter.algorithm(Algorithm::Split);
    }
    let core_seconds = match counter.engine()? {
        Engine::Split(job) => return sample(request, &job, backend, monitor),
        Engine::Tightest => solve::expected_seconds(&open_rows),
        _ => {
            backtrack::expected_seconds(&open_rows, backend)
                / if request.board.is_empty() { 2.0 } else { 1.0 }
        }
    };
    let caveat = Some("extrapolated from random paths through the search tree".into());
    Ok(Prediction {
        core_seconds,
        factor: 4.0,
        threads: rayon::current_num_threads(),
        peak_bytes: 16 << 20,
        caveat,
    })
}

fn sample(request: &Request, job: &Job, backend: Backend, monitor: &Monitor) -> Result<Prediction, Error> {
    let (n, shard) = (request.board.size(), request.args.shard.unwrap_or(Shard::WHOLE));
    let fit = job.plan.fit(rayon::current_num_threads(), request.memory)?;
    // More threads than CPUs would count time spent waiting for one.
    let sampling = crate::split::Fit { threads: fit.threads.min(num_cpus::get()), ..fit };
    let budget = |n: usize| Duration::from_secs(if n <= 26 { 8 } else { 45 });

    let (estimate, leaps, scale, caveat) = if n <= LARGEST_SAMPLED {
        (job.estimate(&job.pieces_of(shard), backend, sampling, budget(n), monitor)?, 0, 1.0, None)
    } else {
        let smaller = 26 - n % 2;
        let model = Job::new(&Board::new(smaller)?.open_rows(), request.args.unique);
        let estimate =
            model.estimate(&model.pieces_of(Shard::WHOLE), backend, sampling, budget(smaller), monitor)?;
        // Without symmetry there are about twelve times as many tables.
        let scale = if request.board.is_empty() { 1.0 } else { 12.0 } / f64::from(shard.count);
        (
            estimate,
            (n - smaller) as i32 / 2,
            scale,
            Some(format!("extrapolated from a sample of N = {smaller}")),
        )
    };
    let sampling_error =
        if estimate.core_seconds > 0.0 { 2.0 * estimate.error / estimate.core_seconds } else { 0.0 };
    Ok(Prediction {
        core_seconds: estimate.core_seconds * scale * GROWTH.powi(leaps),
        factor: (1.0 + sampling_error.hypot(MACHINE_ERROR)) * 1.4f64.powi(leaps),
        threads: fit.threads,
        peak_bytes: fit.peak_bytes,
        caveat,
    })
}
