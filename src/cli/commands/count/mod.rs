//! `count`

mod approximate;
mod boards;
mod breakdown;
mod estimate;
mod request;

use nq_fast::{Breakdown, Counter, Report};
use request::Request;

use crate::cli::args::{Common, CountArgs};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, note};
use crate::cli::runtime::progress::Display;

/// A count that is expected to take longer than this is worth a checkpoint.
const LONG_SECONDS: f64 = 300.0;

pub(crate) fn run(args: &CountArgs, common: &Common) -> Result<(), Failure> {
    if args.symmetric.is_some() && args.by.is_some() {
        return Err(Failure::usage("--symmetric and --by do not combine"));
    }
    let requests = boards::requests(args, common)?;
    let is_in_range = requests.iter().any(|request| !request.prefix.is_empty());
    if is_in_range && (args.saving.checkpoint.is_some() || args.saving.shard.is_some()) {
        return Err(Failure::usage("a checkpoint or shard holds one size, not a range"));
    }
    if args.format.is_some() && (args.by != Some(Breakdown::Square) || is_in_range) {
        return Err(Failure::usage("--format svg draws --by square, for one size"));
    }
    if args.sampling.approximate && args.by.is_some_and(|by| by != Breakdown::Square) {
        return Err(Failure::usage("--approximate breaks a count down only --by square"));
    }
    requests.iter().try_for_each(Request::check)?;
    requests.iter().try_for_each(|request| match args.by {
        _ if args.sampling.approximate => approximate::run(request),
        _ if args.sampling.estimate => estimate::run(request),
        Some(by) => breakdown::run(request, by),
        None => print(request, &count(request)?),
    })
}

fn print(request: &Request, report: &Report) -> Result<(), Failure> {
    let Request { args, common, subject, .. } = request;
    let (None, Some(count)) = (args.saving.shard, report.count) else {
        let shard = args.saving.shard.map_or(String::new(), |shard| shard.to_string());
        note(format!(
            "shard {shard} is finished after {}; `nq-fast merge` adds up the shards",
            duration(report.seconds)
        ));
        return Ok(());
    };
    if let Some(board) = subject.classic().filter(|_| args.symmetric.is_none() && args.limit.is_none()) {
        output::compare_with_reported(board, args.unique, count);
    }
    if !args.json {
        return output::line(format_args!("{}{count}", request.prefix));
    }
    let mut object = subject.json(output::count_json(args.unique, count, report.algorithm, report.seconds));
    object["kernel"] = common.resolved_kernels()?[0].to_string().into();
    object["threads"] = common.threads().into();
    if let Some(turn) = args.symmetric {
        object["symmetric"] = turn.to_string().into();
    }
    if let Some(most) = args.limit {
        object["limit"] = most.to_string().into();
    }
    output::line(object)
}

fn count(request: &Request) -> Result<Report, Failure> {
    let args = request.args;
    let n = request.subject.longer_side();
    let mut supervisor = request.supervisor("");
    supervisor.label.extend(args.saving.shard.map(|shard| format!(", shard {shard}")));
    let could_save = request.counter().checkpoint("").check().is_ok();
    let mut may_hint = args.saving.checkpoint.is_none() && could_save;
    let hint = |display: &Display| {
        // On the largest boards the first sign of progress is itself a long time coming.
        let is_split = request.subject.classic().is_some() && args.symmetric.is_none();
        let is_large = is_split && (26..=Counter::LARGEST_EMPTY).contains(&n);
        let is_long = display
            .remaining
            .map_or(is_large && display.elapsed().as_secs() >= 1, |seconds| seconds > LONG_SECONDS);
        if is_long && !display.is_endless && std::mem::take(&mut may_hint) {
            display.note(
                "hint: this count will take a while; with --checkpoint FILE it can be stopped and resumed",
            );
        }
    };
    supervisor.run_with(|monitor| request.counter().monitor(monitor).report(), hint)
}
