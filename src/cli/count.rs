//! `count`

use std::ops::RangeInclusive;
use std::time::Instant;

use rayon::ThreadPool;
use serde_json::{Value, json};

use super::args::{Common, CountArgs};
use super::supervise::{Supervisor, Tick, thread_pool};
use super::{Failure, estimate, input, machine, output, resume};
use crate::split::LARGEST_SPLIT;
use crate::{Algorithm, Board, Counter, Error, Monitor};

/// A count that is expected to take longer than this is worth a checkpoint.
const LONG_SECONDS: f64 = 300.0;

/// One board to count, with everything that has been asked about it.
pub(super) struct Request<'a> {
    pub args: &'a CountArgs,
    pub common: &'a Common,
    pub board: &'a Board,
    pub memory: Option<u64>,
    pub pool: &'a ThreadPool,
}

impl Request<'_> {
    pub(super) fn counter(&self, monitor: &Monitor) -> Counter {
        let counter =
            Counter::new(self.board.clone()).algorithm(self.args.algorithm).kernel(self.common.kernel);
        counter.unique(self.args.unique).memory_limit(self.memory.unwrap_or(u64::MAX)).monitor(monitor)
    }
}

pub(super) struct Counted {
    pub count: u128,
    pub algorithm: Algorithm,
    pub seconds: f64,
}

impl Counted {
    pub(super) fn json(&self, n: usize, unique: bool) -> Value {
        let (count, algorithm) = (self.count.to_string(), self.algorithm.to_string());
        output::versioned(
            json!({"n": n, "count": count, "unique": unique, "algorithm": algorithm, "seconds": self.seconds}),
        )
    }
}

pub(super) fn run(args: &CountArgs, common: &Common) -> Result<(), Failure> {
    let (boards, is_range) = boards(args)?;
    if args.shard.is_some() && args.checkpoint.is_none() && !args.estimate {
        return Err(Failure::usage("--shard needs --checkpoint FILE to hold its result"));
    }
    if args.checkpoint.is_some() || args.shard.is_some() {
        if !matches!(args.algorithm, Algorithm::Auto | Algorithm::Split) {
            return Err(Failure::usage(format!(
                "checkpoints and shards use the split, not --algorithm {}",
                args.algorithm
            )));
        }
        if is_range {
            return Err(Failure::usage("a checkpoint or shard holds one size, not a range"));
        }
        Error::check_size(boards[0].size(), LARGEST_SPLIT, "checkpoints and shards")?;
    }
    // Starting many threads would take longer than a small count.
    let is_small = boards.iter().all(|board| board.size() <= 10);
    let pool = &thread_pool(if is_small { 1 } else { common.threads() })?;
    let memory = args.memory.or_else(machine::memory_allowed);
    let requests: Vec<_> = boards.iter().map(|board| Request { args, common, board, memory, pool }).collect();
    for request in &requests {
        request.counter(&Monitor::new()).validate()?;
    }

    for request in &requests {
        let counted = match &args.checkpoint {
            _ if args.estimate => estimate::run(request).map(|()| None)?,
            Some(path) => resume::count(request, path)?,
            None => Some(count(request)?),
        };
        let (Some(counted), n) = (counted, request.board.size()) else { continue };
        if args.json {
            let mut object = counted.json(n, args.unique);
            object["kernel"] = common.kernel.backend()?.kernel().to_string().into();
            object["threads"] = common.threads().into();
            output::line(object)?;
        } else if is_range {
            output::line(format_args!("{n}\t{}", counted.count))?;
        } else {
            output::line(counted.count)?;
        }
    }
    Ok(())
}

/// The boards to count, and whether they were given as a range.
fn boards(args: &CountArgs) -> Result<(Vec<Board>, bool), Failure> {
    if args.constraints.are_given() {
        if args.size.as_ref().is_some_and(|size| size.contains("..")) {
            return Err(Failure::usage("given queens and blocked squares belong to one size, not a range"));
        }
        return Ok((vec![args.constraints.build(args.size.as_deref())?], false));
    }
    let text = args.size.clone().map_or_else(input::ask_size, Ok)?;
    Ok((sizes(&text)?.map(Board::new).collect::<Result<_, _>>()?, text.contains("..")))
}

fn sizes(text: &str) -> Result<RangeInclusive<usize>, Failure> {
    let size = |text| input::size(text, LARGEST_SPLIT, "for counting an empty board");
    let (first, last) =
        text.split_once("..").map_or((text, text), |(first, last)| (first, last.trim_start_matches('=')));
    match (size(first)?, size(last)?) {
        (first, last) if first > last => Err(Failure::usage(format!(
            "the range {first}..{last} runs backwards: write A..B with A at most B, both from 0 to {LARGEST_SPLIT}"
        ))),
        (first, last) => Ok(first..=last),
    }
}

fn count(request: &Request) -> Result<Counted, Failure> {
    let (n, monitor, start) = (request.board.size(), Monitor::new(), Instant::now());
    let counter = request.counter(&monitor);
    let work = || {
        let engine = counter.engine()?;
        counter.run_on(&engine).map(|count| (count, engine.algorithm()))
    };
    let mut may_hint =
        n <= LARGEST_SPLIT && matches!(request.args.algorithm, Algorithm::Auto | Algorithm::Split);
    let hint = |tick: &Tick| {
        // On the largest boards the first sign of progress is itself a long time coming.
        let is_long =
            tick.remaining.map_or(n >= 26 && tick.elapsed.as_secs() >= 1, |seconds| seconds > LONG_SECONDS);
        if is_long && !tick.last && std::mem::take(&mut may_hint) {
            tick.note(
                "hint: this count will take a while; with --checkpoint FILE it can be stopped and resumed",
            );
        }
        Ok(())
    };
    let supervisor = Supervisor::new(format!("N = {n}"), request.common.progress, &monitor);
    let (count, algorithm) = supervisor.run_with(request.pool, work, hint)?;
    Ok(Counted { count, algorithm, seconds: start.elapsed().as_secs_f64() })
}
