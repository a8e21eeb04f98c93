//! `solve`

use std::io::Write;

use nq_fast::{Format, Monitor, Solution, Solver, Style, construct, random_solution_with};

use super::args::{Common, SolveArgs};
use super::failure::Failure;
use super::supervise::{Supervisor, thread_pool};
use super::{input, output};

pub(super) fn run(args: &SolveArgs, common: &Common) -> Result<(), Failure> {
    let board =
        args.constraints.are_given().then(|| args.constraints.build(args.size.as_deref())).transpose()?;
    let n = match &board {
        Some(board) => board.size(),
        None => input::size(
            &args.size.clone().map_or_else(input::ask_size, Ok)?,
            Solution::LARGEST,
            "for solving",
        )?,
    };
    let style = args.notation.style(Format::Compact);
    style.check_size(n)?;

    let monitor = Monitor::new();
    let supervisor = Supervisor::new(format!("N = {n}"), common.progress, &monitor);
    let none = || Failure::no("no solution");
    let solution = match board.filter(|board| !board.is_empty()) {
        Some(_) if args.random => {
            return Err(Failure::usage(
                "--random needs an empty board: its local search cannot keep given queens or blocked squares",
            ));
        }
        Some(board) => supervisor.run(&thread_pool(common.threads())?, || {
            Solver::new(board).kernel(common.kernel).monitor(&monitor).run()
        })?,
        None if args.random => {
            let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
            supervisor.run(&thread_pool(1)?, || random_solution_with(n, seed, &monitor))?
        }
        None => return print(construct(n)?.ok_or_else(none)?, style),
    };
    print(solution.ok_or_else(none)?.columns().iter().copied(), style)
}

fn print(columns: impl Iterator<Item = u32>, style: Style) -> Result<(), Failure> {
    let mut out = output::stdout();
    style.write(columns, &mut out)?;
    out.flush().map_err(Failure::from_output)
}
