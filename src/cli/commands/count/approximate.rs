//! `count --approximate`

use std::io::Write;
use std::time::Instant;

use nq_fast::{Monitor, Sampler, Share, write_share_map};
use serde_json::json;

use super::request::Request;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, note};
use crate::cli::runtime::supervise::Supervisor;

/// Past this, an estimate rests on a few lucky probes.
const ROUGH: f64 = 0.2;

pub(super) fn run(request: &Request, is_range: bool) -> Result<(), Failure> {
    let (args, n, monitor, clock) = (request.args, request.board.size(), Monitor::new(), Instant::now());
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let sampler = Sampler::new(request.board.clone()).seed(seed).monitor(&monitor);
    let sampler = sampler.by_square(args.by.is_some()).memory_limit(request.memory());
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
        let mut object = json!({
            "n": n,
            "approximate_count": total.to_string(),
            "relative_error": error,
            "probes": found.probes,
            "seed": seed.to_string(),
            "seconds": clock.elapsed().as_secs_f64(),
        });
        if let Some(by) = args.by {
            object["by"] = by.to_string().into();
            object["shares"] = each(&found.squares, |share| share.value).into();
            object["standard_errors"] = each(&found.squares, |share| share.standard_error).into();
        }
        return output::line(output::versioned(object));
    }
    let size = if is_range { format!("{n}\t") } else { String::new() };
    match (args.by, &args.format) {
        (None, _) => {
            output::line(format_args!("{size}about {total}, with a standard error of {:.2}%", 100.0 * error))
        }
        (Some(_), None) => print_shares(&found.squares, &size),
        (Some(_), Some(_)) => {
            let mut out = output::stdout();
            write_share_map(&each(&found.squares, |share| (share.value, share.standard_error)), &mut out)?;
            out.flush().map_err(Failure::from_output)
        }
    }
}

fn each<T>(squares: &[Vec<Share>], part: impl Fn(&Share) -> T) -> Vec<Vec<T>> {
    squares.iter().map(|row| row.iter().map(&part).collect()).collect()
}

/// In the layout of the exact counts. Their errors go to stderr, so that the table has only numbers.
fn print_shares(squares: &[Vec<Share>], prefix: &str) -> Result<(), Failure> {
    let rows = each(squares, |share| format!("{:.6}", share.value));
    output::write(|out| rows.iter().try_for_each(|row| writeln!(out, "{prefix}{}", row.join("\t"))))?;
    let mut errors = each(squares, |share| share.standard_error).concat();
    errors.sort_by(f64::total_cmp);
    if let Some(largest) = errors.last() {
        let median = errors[errors.len() / 2];
        note(format!(
            "the standard errors are about {median:.6}, and at most {largest:.6}; --json gives each"
        ));
    }
    Ok(())
}
