//! `count --approximate`

use std::io::Write;
use std::time::Instant;

use nq_fast::{Sampler, Share, write_share_map};
use serde_json::json;

use super::request::Request;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, note, plural};
use crate::cli::subject::Subject;

pub(super) fn run(request: &Request) -> Result<(), Failure> {
    let (args, clock) = (request.args, Instant::now());
    let Subject::Board(board) = &request.subject else {
        return Err(Failure::usage("an approximate count is only for N queens on a square board of size N"));
    };
    let seed = args.sampling.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let mut sampler =
        Sampler::new(board.clone()).seed(seed).by_square(args.by.is_some()).memory_limit(args.memory.bytes());
    if let Some(time) = args.sampling.seconds {
        sampler = sampler.time(time);
    }
    if let Some(probes) = args.sampling.probes {
        sampler = sampler.probes(probes);
    }
    let found = request.supervisor("sampling ").run(|monitor| sampler.monitor(monitor).run())?;
    let (total, error) = (found.total, found.total.relative_error);
    let is_met = total.log10.is_finite();
    if !error.is_finite() {
        note(match is_met {
            _ if found.probes == 0 => "warning: no probe ended in time; let it sample for longer",
            true => {
                "warning: too few probes carry the weight to tell the error, and the value is likely too low; let it sample for longer"
            }
            false => {
                "warning: no probe met a solution, which does not prove that there is none; `nq-fast solve` can"
            }
        });
    }
    if args.json {
        let mut object = json!({
            "approximate_count": (is_met || error == 0.0).then(|| total.to_string()),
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
        return output::line(request.subject.json(output::versioned(object)));
    }
    let size = &request.prefix;
    match (args.by, &args.format) {
        (None, _) if error.is_finite() => {
            let decimals =
                if error > 0.0 { (1.0 - (100.0 * error).log10()).clamp(2.0, 8.0) as usize } else { 2 };
            output::line(format_args!(
                "{size}about {total}, with a standard error of {:.decimals$}%",
                100.0 * error
            ))
        }
        (None, _) if is_met => output::line(format_args!("{size}perhaps {total}, with no error bar")),
        _ if !is_met && error > 0.0 => output::line(format_args!("{size}no estimate")),
        (_, None) => print_shares(&found.squares, size),
        (_, Some(_)) => {
            let shares = each(&found.squares, |share| (share.value, share.standard_error));
            output::write_with(|out| write_share_map(&shares, out))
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
    let (mut errors, unknown): (Vec<_>, Vec<_>) =
        squares.iter().flatten().map(|share| share.standard_error).partition(|error| error.is_finite());
    if !unknown.is_empty() {
        note(format!(
            "warning: {} have no error bar, since too few probes used them",
            plural(unknown.len(), "square")
        ));
    }
    errors.sort_by(f64::total_cmp);
    if let Some(largest) = errors.last() {
        let median = errors[errors.len() / 2];
        note(format!(
            "the standard errors are about {median:.6}, and at most {largest:.6}; --json gives each"
        ));
    }
    Ok(())
}
