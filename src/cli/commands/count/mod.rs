//! `count`

mod approximate;
mod breakdown;
mod estimate;
mod request;

use std::ops::RangeInclusive;

use nq_fast::{Board, Breakdown, Counter, Error, Report, Square};
use request::Request;

use crate::cli::args::{Common, CountArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, note};
use crate::cli::runtime::progress::Display;

/// A count that is expected to take longer than this is worth a checkpoint.
const LONG_SECONDS: f64 = 300.0;

pub(crate) fn run(args: &CountArgs, common: &Common) -> Result<(), Failure> {
    if args.symmetric.is_some() && args.by.is_some() {
        return Err(Failure::usage("--symmetric and --by do not combine"));
    }
    let (boards, is_in_range) = boards(args, common)?;
    if is_in_range && (args.saving.checkpoint.is_some() || args.saving.shard.is_some()) {
        return Err(Failure::usage("a checkpoint or shard holds one size, not a range"));
    }
    if args.format.is_some() && (args.by != Some(Breakdown::Square) || is_in_range) {
        return Err(Failure::usage("--format svg draws --by square, for one size"));
    }
    if args.sampling.approximate && args.by.is_some_and(|by| by != Breakdown::Square) {
        return Err(Failure::usage("--approximate breaks a count down only --by square"));
    }
    let requests: Vec<_> =
        boards.into_iter().map(|board| Request { args, common, board, is_in_range }).collect();
    requests.iter().try_for_each(Request::check)?;
    requests.iter().try_for_each(|request| match args.by {
        _ if args.sampling.approximate => approximate::run(request),
        _ if args.sampling.estimate => estimate::run(request),
        Some(by) => breakdown::run(request, by),
        None => print(request, &count(request)?),
    })
}

fn print(request: &Request, report: &Report) -> Result<(), Failure> {
    let Request { args, common, board, .. } = request;
    let (None, Some(count)) = (args.saving.shard, report.count) else {
        let shard = args.saving.shard.map_or(String::new(), |shard| shard.to_string());
        note(format!(
            "shard {shard} is finished after {}; `nq-fast merge` adds up the shards",
            duration(report.seconds)
        ));
        return Ok(());
    };
    if args.symmetric.is_none() && args.limit.is_none() {
        output::compare_with_reported(board, args.unique, count);
    }
    if !args.json {
        return output::line(format_args!("{}{count}", request.prefix()));
    }
    let mut object = output::count_json(board.size(), args.unique, count, report.algorithm, report.seconds);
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

/// The boards to count, and whether they were given as a range.
fn boards(args: &CountArgs, common: &Common) -> Result<(Vec<Board>, bool), Failure> {
    let constraints = &args.constraints;
    let is_range = args.size.as_ref().is_some_and(|size| size.contains(".."));
    match (constraints.board.is_some(), is_range) {
        (true, true) => return Err(Failure::usage("a board file belongs to one size, not a range")),
        (true, false) => return Ok((vec![constraints.build(args.size.as_deref())?], false)),
        _ => {}
    }
    let sizes = |text: &str| sizes(text, args, common);
    let text = args.size.clone().map_or_else(|| input::ask_size(|text| sizes(text).map(drop)), Ok)?;
    let board = |n: usize| {
        if constraints.are_given() { constraints.build(Some(&n.to_string())) } else { Ok(Board::new(n)?) }
    };
    Ok((sizes(&text)?.map(board).collect::<Result<_, _>>()?, text.contains("..")))
}

/// The library tells its limit for these options by refusing the largest board.
fn sizes(text: &str, args: &CountArgs, common: &Common) -> Result<RangeInclusive<usize>, Failure> {
    let mut board = Board::new(Board::LARGEST)?;
    if args.constraints.are_given() {
        board.block(Square::new(0, 0))?;
    }
    let is_plain = board.is_empty() && args.symmetric.is_none();
    let Err(Error::TooLarge { limit, task, .. }) =
        (Request { args, common, board, is_in_range: false }).check()
    else {
        return input::sizes(text, Board::LARGEST, "on any board");
    };
    input::sizes(text, limit, &format!("for {task}")).map_err(|mut failure| {
        if let Some(message) =
            failure.message.as_mut().filter(|_| is_plain && input::sizes(text, Board::LARGEST, "").is_ok())
        {
            *message += "; --approximate estimates larger counts";
        }
        failure
    })
}

fn count(request: &Request) -> Result<Report, Failure> {
    let args = request.args;
    let n = request.board.size();
    let mut supervisor = request.supervisor("");
    supervisor.label.extend(args.saving.shard.map(|shard| format!(", shard {shard}")));
    let could_save = request.counter().checkpoint("").check().is_ok();
    let mut may_hint = args.saving.checkpoint.is_none() && could_save;
    let hint = |display: &Display| {
        // On the largest boards the first sign of progress is itself a long time coming.
        let is_large = (26..=Counter::LARGEST_EMPTY).contains(&n) && args.symmetric.is_none();
        let is_long = display
            .remaining
            .map_or(is_large && display.elapsed().as_secs() >= 1, |seconds| seconds > LONG_SECONDS);
        if is_long && std::mem::take(&mut may_hint) {
            display.note(
                "hint: this count will take a while; with --checkpoint FILE it can be stopped and resumed",
            );
        }
    };
    supervisor.run_with(|monitor| request.counter().monitor(monitor).report(), hint)
}
