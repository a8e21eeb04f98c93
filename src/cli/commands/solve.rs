//! `solve`

use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use nq_fast::{Board, Format, Monitor, Solution, Solver, construct, random_solution_with};
use rayon::ThreadPool;
use serde_json::json;

use crate::cli::args::{Common, SolveArgs};
use crate::cli::input;
use crate::cli::runtime::draft::Draft;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;
use crate::cli::runtime::supervise::{Supervisor, thread_pool};

pub(crate) fn run(args: &SolveArgs, common: &Common) -> Result<(), Failure> {
    let board =
        args.constraints.are_given().then(|| args.constraints.build(args.size.as_deref())).transpose()?;
    let n = match &board {
        Some(board) => board.size(),
        None => input::given_or_asked(args.size.as_deref(), Solution::LARGEST, "for solving")?,
    };
    let style = args.notation.style(Format::Compact);
    style.check_size(n)?;

    let (monitor, clock) = (Monitor::new(), Instant::now());
    let supervisor = Supervisor::new(format!("N = {n}"), common.progress, &monitor);
    let seed = args.random.then(|| args.seed.unwrap_or_else(|| fastrand::u64(..)));
    let board = match board.filter(|board| !board.is_empty()) {
        None if args.proof.is_some() && construct(n)?.is_none() => Some(Board::new(n)?),
        board => board,
    };
    let solution = match (&board, seed) {
        (Some(board), _) => {
            let solver = seed
                .into_iter()
                .fold(Solver::new(board.clone()).kernel(common.kernel()).monitor(&monitor), Solver::seed);
            let pool = thread_pool(common.useful_threads())?;
            match &args.proof {
                Some(path) => solve_or_prove(&solver, path, supervisor, &pool)?,
                None => supervisor.run(&pool, || solver.run())?,
            }
        }
        (None, Some(seed)) => supervisor.run(&thread_pool(1)?, || random_solution_with(n, seed, &monitor))?,
        (None, None) => return print(construct(n)?, args, n, clock),
    };
    match (&board, &solution) {
        (Some(board), Some(solution)) if !args.json => {
            let mut out = output::stdout();
            style.write_on(board, solution, &mut out)?;
            out.flush().map_err(Failure::from_output)
        }
        _ => print(solution.as_ref().map(|solution| solution.columns().iter().copied()), args, n, clock),
    }
}

/// The file is replaced only by a whole proof.
fn solve_or_prove(
    solver: &Solver,
    path: &Path,
    supervisor: Supervisor,
    pool: &ThreadPool,
) -> Result<Option<Solution>, Failure> {
    let draft = Draft::new(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, draft.file());
    let solution = Supervisor { needs_reader: false, ..supervisor }.run(pool, || solver.prove(&mut out))?;
    out.flush().map_err(|error| draft.failed(error))?;
    drop(out);
    if solution.is_none() {
        draft.keep()?;
    }
    Ok(solution)
}

/// The columns may be too many to hold, so even JSON is streamed.
fn print(
    columns: Option<impl Iterator<Item = u32>>,
    args: &SolveArgs,
    n: usize,
    clock: Instant,
) -> Result<(), Failure> {
    let (mut out, is_solvable) = (output::stdout(), columns.is_some());
    let object =
        output::versioned(json!({"n": n, "solvable": is_solvable, "seconds": clock.elapsed().as_secs_f64()}))
            .to_string();
    let written = match columns {
        Some(columns) if !args.json => {
            return Ok(args.notation.style(Format::Compact).write(columns, &mut out)?)
                .and_then(|()| out.flush().map_err(Failure::from_output));
        }
        None if !args.json => Ok(()),
        None => writeln!(out, "{{\"columns\":null,{}", &object[1..]),
        Some(columns) => {
            let mut columns = columns.map(|column| column + args.notation.base.unwrap_or(0)).enumerate();
            write!(out, "{{\"columns\":[")
                .and_then(|()| {
                    columns.try_for_each(|(row, column)| {
                        write!(out, "{}{column}", if row > 0 { "," } else { "" })
                    })
                })
                .and_then(|()| writeln!(out, "],{}", &object[1..]))
        }
    };
    let written = written.and_then(|()| out.flush()).map_err(Failure::from_output);
    if is_solvable {
        written
    } else {
        Err(written.err().filter(|failure| failure.code != 0).unwrap_or(Failure::no("no solution")))
    }
}
