//! `solve`

use std::io::Write;

use super::args::{Common, SolveArgs};
use super::supervise::{Supervisor, thread_pool};
use super::{Failure, input, output};
use crate::board::LARGEST_SOLUTION;
use crate::notation::{Format, LARGEST_DRAWING, Style, svg};
use crate::solve::{random, search};
use crate::{Monitor, construct};

pub(super) fn run(args: &SolveArgs, common: &Common) -> Result<(), Failure> {
    let board =
        args.constraints.are_given().then(|| args.constraints.build(args.size.as_deref())).transpose()?;
    let n = match &board {
        Some(board) => board.size(),
        None => input::size(
            &args.size.clone().map_or_else(input::ask_size, Ok)?,
            LARGEST_SOLUTION,
            "for solving",
        )?,
    };
    let style = args.notation.style(Format::Compact);
    if style.format.draws_board() && n > LARGEST_DRAWING {
        return Err(Failure::usage(format!(
            "this format draws the whole board, so its range is 0 to {LARGEST_DRAWING}; use --format compact for N = {n}"
        )));
    }

    let (monitor, backend) = (Monitor::new(), common.kernel.backend()?);
    let supervisor = Supervisor::new(format!("N = {n}"), common.progress, &monitor);
    let none = || Failure::no("no solution");
    let solution = match board.filter(|board| !board.is_empty()) {
        Some(_) if args.random => {
            return Err(Failure::usage(
                "--random needs an empty board: its local search cannot keep given queens or blocked squares",
            ));
        }
        Some(board) => supervisor
            .run(&thread_pool(common.threads())?, || search(&board.open_rows(), backend, &monitor))?,
        None if args.random => {
            let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
            supervisor.run(&thread_pool(1)?, || random::watched(n, seed, &monitor))?
        }
        None => return print(construct(n)?.ok_or_else(none)?, style),
    };
    print(solution.ok_or_else(none)?.columns().iter().copied(), style)
}

fn print(columns: impl Iterator<Item = u32>, style: Style) -> Result<(), Failure> {
    output::write(|out| match style.format {
        Format::Compact | Format::Jsonl => style.stream(columns, out),
        Format::Svg => svg::write(&[columns.collect()], out),
        _ => {
            let mut text = Vec::new();
            style.write(1, &columns.collect::<Vec<_>>(), &mut text);
            out.write_all(&text)
        }
    })
}
