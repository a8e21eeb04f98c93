//! `trace`

use std::io::{self, Write};
use std::ops::ControlFlow;

use nq_fast::{Board, Monitor, Step};

use super::animate::Screen;
use crate::cli::args::{Common, Progress, TraceArgs};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, plural};
use crate::cli::runtime::supervise::Supervisor;

/// The largest board that [`Board::trace`] takes.
const LARGEST: usize = 64;

/// What the backtracker has done so far.
#[derive(Default)]
struct Totals {
    tried: u64,
    placed: u64,
    solutions: u64,
}

impl Totals {
    fn summary(&self) -> String {
        let [tried, placed, found] =
            [(self.tried, "square"), (self.placed, "queen"), (self.solutions, "solution")]
                .map(|(count, noun)| plural(count, noun));
        format!("{tried} tried, {placed} placed, {found} found")
    }
}

pub(crate) fn run(args: &TraceArgs, common: &Common) -> Result<(), Failure> {
    let board = args.constraints.build_or_empty(args.size.as_deref(), LARGEST, "for tracing")?;
    let totals = if args.animate {
        // Under a supervisor, a signal lets the screen be put back. A bar would tear the picture.
        let animate = |monitor: &Monitor| {
            let mut screen = Screen::open(&board, args.speed, monitor)?;
            follow(&board, args, |step, columns, text, totals| {
                screen.show(step, columns, text, &totals.summary())
            })
        };
        Supervisor { progress: Progress::Never, threads: 1, ..common.supervisor("") }.run(animate)?
    } else {
        let mut out = output::stdout();
        let totals = follow(&board, args, |step, columns, text, _| {
            let depth = columns.len() - usize::from(matches!(step, Step::Placed(_)));
            writeln!(out, "{:1$}{text}", "", 2 * depth).map(ControlFlow::Continue)
        })?;
        out.flush().map(|()| totals).map_err(Failure::from_output)?
    };
    output::line(totals.summary())
}

/// Calls `show` with each step, the queens after it, and the step in words.
fn follow(
    board: &Board,
    args: &TraceArgs,
    mut show: impl FnMut(Step, &[u32], &str, &Totals) -> io::Result<ControlFlow<()>>,
) -> Result<Totals, Failure> {
    let (mut totals, mut outcome, limit) = (Totals::default(), Ok(()), args.limit.unwrap_or(u64::MAX));
    board.trace(|step, columns| {
        if totals.solutions == limit {
            return ControlFlow::Break(());
        }
        totals.tried += u64::from(matches!(step, Step::Attacked(..) | Step::Closed(_) | Step::Placed(_)));
        totals.placed += u64::from(matches!(step, Step::Placed(_)));
        totals.solutions += u64::from(step == Step::Solved);
        let text = match step {
            Step::Attacked(square, queen) => format!("{square} is attacked by {queen}"),
            Step::Closed(square) => format!("{square} is ruled out by the board"),
            Step::Placed(square) => format!("{square} is safe: place a queen"),
            Step::Retreated(square) => format!("retreat from {square}"),
            _ => columns.iter().fold(format!("solution {}:", totals.solutions), |text, column| {
                format!("{text} {}", column + args.base)
            }),
        };
        show(step, columns, &text, &totals).unwrap_or_else(|error| {
            outcome = Err(error);
            ControlFlow::Break(())
        })
    })?;
    outcome.map(|()| totals).map_err(Failure::from_output)
}
