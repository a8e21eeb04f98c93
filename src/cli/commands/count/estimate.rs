//! `count --estimate`

use nq_fast::{Estimate, Monitor};
use serde_json::json;

use super::request::Request;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::machine;
use crate::cli::runtime::output::{self, duration, note, plural};
use crate::cli::runtime::supervise::Supervisor;

pub(super) fn run(request: &Request) -> Result<(), Failure> {
    let (n, monitor) = (request.board.size(), Monitor::new());
    let supervisor = Supervisor::new(format!("sampling N = {n}"), request.common.progress, &monitor);
    let counter = request.counter(&monitor);
    let estimate = || match request.args.by {
        Some(by) => counter.estimate_by(by, request.args.seconds),
        None => counter.estimate(request.args.seconds),
    };
    let Estimate {
        core_seconds,
        factor,
        threads,
        sampled_threads,
        peak_bytes,
        unit_seconds,
        extrapolated_from,
        ..
    } = supervisor.run(request.pool, estimate)?;
    let seconds = core_seconds / threads.min(machine::cpus()) as f64;
    let (low, high) = (seconds / factor, seconds * factor);
    if sampled_threads > 0 && !request.args.json {
        note(format!(
            "sampled on {} at once, sharing the caches as the count would",
            plural(sampled_threads, "thread")
        ));
    }
    if request.args.json {
        return output::line(output::versioned(json!({
            "n": n,
            "threads": threads,
            "sampled_threads": sampled_threads,
            "kernel": request.common.resolved_kernels()?[0].to_string(),
            "estimated_seconds": seconds,
            "estimated_seconds_low": low,
            "estimated_seconds_high": high,
            "estimated_core_seconds": core_seconds,
            "estimated_peak_bytes": peak_bytes,
            "estimated_unit_seconds": unit_seconds,
            "extrapolated": extrapolated_from.is_some(),
        })));
    }
    let unit = unit_seconds.filter(|_| request.args.seconds.is_some());
    let unit = unit.map(|seconds| format!("; a unit takes {} on average", duration(seconds)));
    output::line(format_args!(
        "N = {n}: about {} ({} to {}) on {}, {} of core time, at most {} MiB{}",
        duration(seconds),
        duration(low),
        duration(high),
        plural(threads, "thread"),
        duration(core_seconds),
        peak_bytes.div_ceil(1 << 20),
        extrapolated_from.map(|source| format!("; extrapolated from {source}")).or(unit).unwrap_or_default(),
    ))
}
