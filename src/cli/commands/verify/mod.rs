//! `verify`

mod checker;
mod claims;
mod digest;
mod tally;
mod totals;

use std::io::Write;
use std::path::Path;

use checker::{Checker, with_verdict};
use nq_fast::Format;

use crate::cli::args::{Common, VerifyArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, note};

pub(crate) fn run(args: &VerifyArgs, common: &Common) -> Result<(), Failure> {
    let mut paths: Vec<_> = args.files.iter().map(AsRef::as_ref).collect();
    if paths.is_empty() {
        paths.push(Path::new("-"));
    }
    if args.notation.format == Some(Format::Svg) {
        return Err(Failure::usage("svg is for output only, and cannot be verified"));
    }
    if args.constraints.board.as_deref().is_some_and(input::is_stdin)
        && (paths.len() > 1 || input::is_stdin(paths[0]))
    {
        return Err(Failure::usage(
            "the board and the solutions cannot both come from stdin, and a board from there serves one file",
        ));
    }
    if args.show_missing && paths.len() > 1 {
        return Err(Failure::usage("--show-missing takes one file"));
    }
    let mut worst = 0;
    for path in paths {
        worst = worst.max(verify(path, args, common)?);
    }
    if worst == 0 { Ok(()) } else { Err(Failure::silent(worst)) }
}

/// Checks one listing, prints its summary, and returns its exit code.
fn verify(path: &Path, args: &VerifyArgs, common: &Common) -> Result<u8, Failure> {
    let mut checker = Checker::new(args, common)?;
    match checker.read(path) {
        Err(Failure { code: 2, message: Some(refusal) }) => checker.tally.refusal = Some(refusal),
        outcome => outcome?,
    }
    let Checker { tally, rules, is_alone, mut out, .. } = checker;
    let code = tally.exit_code();
    let name = path.display().to_string();
    let summary = match &tally.refusal {
        _ if args.json => {
            let mut summary = tally.json(rules);
            summary["file"] = name.into();
            format!("{}\n", output::versioned(summary))
        }
        Some(_) if code == 2 && is_alone => String::new(),
        Some(refusal) if code == 2 => {
            format!("{name}: refused: {}\n", refusal.strip_prefix(&format!("{name}: ")).unwrap_or(refusal))
        }
        _ if is_alone => format!("{}\n", tally.text()),
        _ => format!("{name}: {}\n", tally.text()),
    };
    let written = out.write_all(summary.as_bytes()).and_then(|()| out.flush());
    // Among several, the files that follow are not known to be good.
    written.map_err(|error| with_verdict(error, code == 0 && is_alone))?;
    match tally.refusal.filter(|_| is_alone) {
        Some(refusal) if code == 2 => return Err(Failure::usage(refusal)),
        Some(refusal) => note(format!("also: {refusal}")),
        None => {}
    }
    Ok(code)
}
