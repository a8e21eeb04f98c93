//! `count --approximate`

use std::time::Instant;

use nq_fast::{Monitor, Sampler};
use serde_json::json;

use super::failure::Failure;
use super::output::{self, note};
use super::request::Request;
use super::supervise::Supervisor;

/// Past this, an estimate rests on a few lucky probes.
const ROUGH: f64 = 0.2;

pub(super) fn run(request: &Request, is_range: bool) -> Result<(), Failure> {
    let (args, n, monitor, clock) = (request.args, request.board.size(), Monitor::new(), Instant::now());
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let sampler = Sampler::new(request.board.clone()).seed(seed).monitor(&monitor);
    let sampler =
        args.probes.into_iter().fold(args.seconds.into_iter().fold(sampler, Sampler::time), Sampler::probes);
    let found = Supervisor::new(format!("sampling N = {n}"), request.common.progress, &monitor)
        .run(request.pool, || sampler.run())?;
    let (total, error) = (found.total, found.total.relative_error);
    if !total.log10.is_finite() {
        note(
            "warning: no probe met a solution, which does not prove that there is none; `nq-fast solve` can",
        );
    } else if error > ROUGH {
        note(
            "warning: the estimate and its error are both rough, and likely too low; give it more --seconds",
        );
    }
    if args.json {
        return output::line(output::versioned(json!({
            "n": n,
            "approximate_count": total.to_string(),
            "relative_error": error,
            "probes": found.probes,
            "seed": seed.to_string(),
            "seconds": clock.elapsed().as_secs_f64(),
        })));
    }
    let size = if is_range { format!("{n}\t") } else { String::new() };
    output::line(format_args!("{size}about {total}, with a standard error of {:.2}%", 100.0 * error))
}
