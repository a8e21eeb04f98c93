//! `count`

mod approximate;
mod breakdown;
mod estimate;
mod request;

use std::ops::RangeInclusive;

use nq_fast::{Algorithm, Board, Breakdown, Counter, Monitor, Report, Sampler};

use crate::cli::args::{Common, CountArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;
use crate::cli::runtime::output::{duration, note};
use crate::cli::runtime::supervise::{Supervisor, Tick, thread_pool};
use request::Request;

/// A count that is expected to take longer than this is worth a checkpoint.
const LONG_SECONDS: f64 = 300.0;

pub(crate) fn run(args: &CountArgs, common: &Common) -> Result<(), Failure> {
    let (boards, is_range) = boards(args)?;
    if args.shard.is_some() && args.checkpoint.is_none() && !args.estimate {
        return Err(Failure::usage("--shard needs --checkpoint FILE to hold its result"));
    }
    if is_range && (args.checkpoint.is_some() || args.shard.is_some()) {
        return Err(Failure::usage("a checkpoint or shard holds one size, not a range"));
    }
    if args.format.is_some() && (args.by != Some(Breakdown::Square) || is_range) {
        return Err(Failure::usage("--format svg draws --by square, for one size"));
    }
    if args.approximate && args.by.is_some_and(|by| by != Breakdown::Square) {
        return Err(Failure::usage("--approximate breaks a count down only --by square"));
    }
    // Starting many threads would take longer than a small count.
    let is_small = boards.iter().all(|board| board.size() <= 10) && !args.approximate;
    let pool = &thread_pool(if is_small { 1 } else { common.useful_threads() })?;
    let requests: Vec<_> = boards.iter().map(|board| Request { args, common, board, pool }).collect();
    if args.approximate {
        return requests.iter().try_for_each(|request| approximate::run(request, is_range));
    }
    requests.iter().try_for_each(|request| request.counter(&Monitor::new()).check())?;
    requests.iter().try_for_each(|request| match args.by {
        _ if args.estimate => estimate::run(request),
        Some(by) => breakdown::run(request, by, is_range),
        None => print(request, &count(request)?, is_range),
    })
}

fn print(request: &Request, report: &Report, is_range: bool) -> Result<(), Failure> {
    let (Request { args, common, .. }, n) = (request, request.board.size());
    match (args.shard, report.count) {
        (None, Some(count)) if args.json => {
            let mut object = output::count_json(n, args.unique, count, report.algorithm, report.seconds);
            (object["kernel"], object["threads"]) =
                (common.resolved_kernels()?[0].to_string().into(), common.threads().into());
            args.symmetric.iter().for_each(|turn| object["symmetric"] = turn.to_string().into());
            output::line(object)
        }
        (None, Some(count)) if is_range => output::line(format_args!("{n}\t{count}")),
        (None, Some(count)) => output::line(count),
        (shard, _) => {
            let (shard, time) =
                (shard.map_or(String::new(), |shard| shard.to_string()), duration(report.seconds));
            note(format!("shard {shard} is finished after {time}; `nq-fast merge` adds up the shards"));
            Ok(())
        }
    }
}

/// The boards to count, and whether they were given as a range.
fn boards(args: &CountArgs) -> Result<(Vec<Board>, bool), Failure> {
    let constraints = &args.constraints;
    let is_range = args.size.as_ref().is_some_and(|size| size.contains(".."));
    match (constraints.board.is_some(), is_range) {
        (true, true) => return Err(Failure::usage("a board file belongs to one size, not a range")),
        (true, false) => return Ok((vec![constraints.build(args.size.as_deref())?], false)),
        _ => {}
    }
    let text = args.size.clone().map_or_else(|| input::ask_size(|text| sizes(text, args).map(drop)), Ok)?;
    let board = |n: usize| {
        if constraints.are_given() { constraints.build(Some(&n.to_string())) } else { Ok(Board::new(n)?) }
    };
    Ok((sizes(&text, args)?.map(board).collect::<Result<_, _>>()?, text.contains("..")))
}

fn sizes(text: &str, args: &CountArgs) -> Result<RangeInclusive<usize>, Failure> {
    match args.constraints.are_given() {
        _ if args.approximate => input::sizes(text, Sampler::LARGEST, "for an approximate count"),
        _ if args.symmetric.is_some() => input::sizes(text, 64, "for symmetric solutions"),
        true => input::sizes(text, Board::LARGEST, "on a constrained board"),
        false => input::sizes(text, Counter::LARGEST_EMPTY, "for counting an empty board").map_err(
            |mut failure| {
                if input::sizes(text, Sampler::LARGEST, "").is_ok() {
                    failure
                        .message
                        .iter_mut()
                        .for_each(|message| *message += "; --approximate estimates larger counts");
                }
                failure
            },
        ),
    }
}

fn count(request: &Request) -> Result<Report, Failure> {
    let (args, n, monitor) = (request.args, request.board.size(), Monitor::new());
    let (counter, saves) = (request.counter(&monitor), args.checkpoint.is_some());
    let mut may_hint = !saves
        && args.symmetric.is_none()
        && n <= Counter::LARGEST_EMPTY
        && matches!(args.algorithm, Algorithm::Auto | Algorithm::Split);
    let hint = |tick: &Tick| {
        // On the largest boards the first sign of progress is itself a long time coming.
        let is_long =
            tick.remaining.map_or(n >= 26 && tick.elapsed.as_secs() >= 1, |seconds| seconds > LONG_SECONDS);
        if is_long && std::mem::take(&mut may_hint) {
            tick.note(
                "hint: this count will take a while; with --checkpoint FILE it can be stopped and resumed",
            );
        }
    };
    let label = format!("N = {n}{}", args.shard.map_or(String::new(), |shard| format!(", shard {shard}")));
    let supervisor = Supervisor {
        needs_reader: !saves,
        saves,
        ..Supervisor::new(label, request.common.progress, &monitor)
    };
    supervisor.run_with(request.pool, || counter.report(), hint)
}
