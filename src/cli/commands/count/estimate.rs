//! `count --estimate`

use nq_fast::{Estimate, Monitor};
use serde_json::json;

use super::request::Request;
use crate::cli::machine;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, note, plural};

pub(super) fn run(request: &Request) -> Result<(), Failure> {
    let budget = request.args.sampling.seconds;
    let estimate = |monitor: &Monitor| match request.args.by {
        Some(by) => request.counter().monitor(monitor).estimate_by(by, budget),
        None => request.counter().monitor(monitor).estimate(budget),
    };
    let Estimate {
        core_seconds,
        factor,
        is_lower_bound,
        threads,
        sampled_threads,
        peak_bytes,
        unit_seconds,
        extrapolated_from,
        ..
    } = request.supervisor("sampling ").run(estimate)?;
    let seconds = core_seconds / threads.min(machine::cpus()) as f64;
    let (low, high) =
        if is_lower_bound { (seconds, f64::INFINITY) } else { (seconds / factor, seconds * factor) };
    if is_lower_bound {
        note(
            "warning: too few units ended in the time allowed, so this is only a lower bound; for an estimate, allow more time or set no deadline",
        );
    }
    if sampled_threads > 0 && !request.args.json {
        note(format!(
            "sampled on {} at once, sharing the caches as the count would",
            plural(sampled_threads, "thread")
        ));
    }
    if request.args.json {
        return output::line(request.subject.json(output::versioned(json!({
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
            "lower_bound": is_lower_bound,
        }))));
    }
    let unit = unit_seconds.filter(|_| budget.is_some());
    let unit = unit.map(|seconds| format!("; a unit takes {} on average", duration(seconds)));
    let time = match is_lower_bound {
        true => format!("at least {}", duration(seconds)),
        false => format!("about {} ({} to {})", duration(seconds), duration(low), duration(high)),
    };
    output::line(format_args!(
        "{}: {time} on {}, {} of core time, at most {} MiB{}",
        request.subject.name(),
        plural(threads, "thread"),
        duration(core_seconds),
        peak_bytes.div_ceil(1 << 20),
        extrapolated_from.map(|source| format!("; extrapolated from {source}")).or(unit).unwrap_or_default(),
    ))
}
