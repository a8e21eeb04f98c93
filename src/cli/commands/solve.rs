//! `solve`

use std::io::{BufWriter, Write};
use std::time::Instant;

use nq_fast::{Board, Format, Rules, Solution, Solver, Style, construct};
use serde::Serializer;
use serde_json::json;

use crate::cli::args::{Common, SolveArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::file::{Kind, OutputFile, head};
use crate::cli::runtime::output;
use crate::cli::runtime::supervise::{Stake, Supervisor};

const PROOF: Kind = Kind {
    name: "a proof",
    is_in: |path| head(path).starts_with("pseudo-Boolean proof version"),
    is_appended: false,
};

pub(crate) fn run(args: &SolveArgs, common: &Common) -> Result<(), Failure> {
    let board =
        args.constraints.are_given().then(|| args.constraints.build(args.size.as_deref())).transpose()?;
    let rules = board.as_ref().map_or(args.constraints.rules(), Board::rules);
    let n = match &board {
        Some(board) => board.size(),
        None if rules != Rules::Classic => input::given_or_asked(
            args.size.as_deref(),
            Rules::LARGEST_SOLVED,
            &format!("for solving with --{rules}"),
        )?,
        None => input::given_or_asked(args.size.as_deref(), Solution::LARGEST, "for solving")?,
    };
    let style = args.notation.style(Format::Compact, output::is_coloured());
    style.check_size(n)?;
    if args.proof.is_some() && rules != Rules::Classic {
        return Err(Failure::usage(format!("a proof is only for the classic rules, and these are {rules}")));
    }
    let inputs = args.constraints.board.as_slice();
    let proof = args.proof.as_ref().map(|path| OutputFile::claim(path, &PROOF, inputs)).transpose()?;

    let mut supervisor = common.supervisor(format!("N = {n}"));
    supervisor.threads = supervisor.threads.min(args.memory.most_threads());
    let seed = args.random.then(|| args.seed.unwrap_or_else(|| fastrand::u64(..)));
    let answer = Answer { args, style, n, rules, seed, clock: Instant::now() };
    let board = match board.filter(|board| !board.is_empty()) {
        None if proof.is_some() && construct(n)?.is_none() => Some(Board::new(n)?),
        board => board,
    };
    let solution = match (&board, seed) {
        (Some(board), _) => {
            let mut solver =
                Solver::new(board.clone()).kernel(common.kernel()).memory_limit(args.memory.bytes());
            if let Some(seed) = seed {
                solver = solver.seed(seed);
            }
            match &proof {
                Some(file) => solve_or_prove(solver, file, supervisor)?,
                None => supervisor.run(|monitor| solver.monitor(monitor).run())?,
            }
        }
        (None, None) if rules == Rules::Classic => return answer.print(construct(n)?),
        (None, _) => Supervisor { threads: 1, ..supervisor }.run(|_| rules.solve(n, seed))?,
    };
    match (&board, &solution) {
        (Some(board), Some(solution)) if !args.json => {
            output::write_with(|out| style.write_on(board, solution, out))
        }
        _ => answer.print(solution.as_ref().map(|solution| solution.columns().iter().copied())),
    }
}

/// The file is replaced only by a whole proof.
fn solve_or_prove(
    solver: Solver,
    file: &OutputFile,
    supervisor: Supervisor,
) -> Result<Option<Solution>, Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, file.spool()?);
    let supervisor = Supervisor { stake: Stake::Verdict, ..supervisor };
    let solution = supervisor.run(|monitor| solver.monitor(monitor).prove(&mut out))?;
    let spool = out.into_inner().map_err(|error| file.failed(error.into_error()))?;
    if solution.is_none() {
        file.keep(spool)?;
    }
    Ok(solution)
}

struct Answer<'a> {
    args: &'a SolveArgs,
    style: Style,
    n: usize,
    rules: Rules,
    seed: Option<u64>,
    clock: Instant,
}

impl Answer<'_> {
    fn print(&self, columns: Option<impl Iterator<Item = u32>>) -> Result<(), Failure> {
        let Some(columns) = columns else {
            let printed = if self.args.json { self.json(None::<std::iter::Empty<u32>>) } else { Ok(()) };
            return Err(printed
                .err()
                .filter(|failure| failure.code != 0)
                .unwrap_or(Failure::no("no solution")));
        };
        if self.args.json {
            self.json(Some(columns))
        } else {
            output::write_with(|out| self.style.write(columns, out))
        }
    }

    /// The columns may be too many to hold, so they are streamed.
    fn json(&self, columns: Option<impl Iterator<Item = u32>>) -> Result<(), Failure> {
        let mut rest = json!({
            "n": self.n,
            "rules": self.rules.to_string(),
            "solvable": columns.is_some(),
            "seconds": self.clock.elapsed().as_secs_f64(),
        });
        if let Some(seed) = self.seed {
            rest["seed"] = seed.to_string().into();
        }
        let base = self.args.notation.base.unwrap_or(0);
        output::write(|out| {
            write!(out, "{{\"columns\":")?;
            match columns {
                Some(columns) => {
                    serde_json::Serializer::new(&mut *out).collect_seq(columns.map(|column| column + base))?
                }
                None => write!(out, "null")?,
            }
            writeln!(out, ",{}", &output::versioned(rest).to_string()[1..])
        })
    }
}
