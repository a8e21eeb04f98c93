//! `verify`

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use nq_fast::{Board, Counter, Entry, Error, Format, Monitor, Reader, Reading, Solution, SolutionSet};
use serde_json::json;

use super::digest::{Digest, Flaw};
use crate::cli::args::{Common, VerifyArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::machine;
use crate::cli::runtime::output::{self, Stdout, note, plural};
use crate::cli::runtime::supervise::{Supervisor, thread_pool};

struct Checker<'a> {
    args: &'a VerifyArgs,
    /// The size that every board must have, once known.
    size: Option<usize>,
    board: Option<Board>,
    seen: SolutionSet,
    boards: u64,
    faults: u64,
    duplicates: u64,
    digest: Digest,
}

pub(crate) fn run(args: &VerifyArgs, common: &Common) -> Result<(), Failure> {
    let path = args.file.as_deref().unwrap_or(Path::new("-"));
    if args.notation.format == Some(Format::Svg) {
        return Err(Failure::usage("svg is for output only, and cannot be verified"));
    }
    if input::is_stdin(path) && args.constraints.board.as_deref().is_some_and(input::is_stdin) {
        return Err(Failure::usage("the board and the solutions cannot both come from stdin"));
    }
    let seen = if args.unique { SolutionSet::up_to_symmetry() } else { SolutionSet::new() };
    let mut checker = Checker {
        args,
        size: None,
        board: None,
        seen,
        boards: 0,
        faults: 0,
        duplicates: 0,
        digest: Digest::default(),
    };
    if args.size.is_some() || args.constraints.board.is_some() {
        checker.fix_size(args.size.as_deref())?;
    }

    let (source, name) = input::open(path)?;
    if input::is_stdin(path) && io::stdin().is_terminal() {
        note("waiting for solutions on stdin, such as 1 3 0 2; end them with Ctrl-D, or name a file");
    }
    let unreadable = |error: Error| Failure::in_file(&name, error);
    let mut reader = Reader::new(source).map_err(unreadable)?.strict(args.strict);
    if let Some(size) = checker.size {
        reader = reader.size(size);
    }
    if let Some(format) = args.notation.format {
        reader = reader.format(format);
    }
    if let Some(base) = args.notation.base {
        reader = reader.base(base);
    }
    let mut out = output::stdout();
    for entry in reader.by_ref() {
        let entry = entry.map_err(unreadable)?;
        let line = entry.line;
        if let Some((kind, message)) = checker.check(entry)? {
            let written = match args.json {
                true => writeln!(
                    out,
                    "{}",
                    output::versioned(json!({"kind": kind, "line": line, "message": message}))
                ),
                false => writeln!(out, "line {line}: {message}"),
            };
            written.map_err(|error| with_verdict(error, false))?;
        }
    }
    out.flush().map_err(|error| with_verdict(error, false))?;
    let reading = reader.reading();
    reading.iter().for_each(|reading| describe(reading, checker.boards));
    checker.digest.print(reading.as_ref(), checker.duplicates);

    let nothing = || Failure::usage(format!("{name} holds no solution to check"));
    let expected = match checker.size {
        // Where solutions plainly exist, there is no need to count them to refuse empty input.
        Some(4..) if checker.boards == 0 && checker.board.is_none() => return Err(nothing()),
        Some(n) if args.complete => Some(checker.expected(n, common)?),
        _ => None,
    };
    if checker.boards == 0 && expected != Some(0) {
        return Err(nothing());
    }
    if let Some(expected) = expected.filter(|_| args.show_missing) {
        let base = reading.and_then(|reading| reading.base).unwrap_or(0);
        checker.show_missing(expected, base, &mut out)?;
    }
    let (summary, all_good) = checker.summary(expected);
    writeln!(out, "{summary}").and_then(|()| out.flush()).map_err(|error| with_verdict(error, all_good))?;
    if all_good { Ok(()) } else { Err(Failure::silent(1)) }
}

fn describe(reading: &Reading, boards: u64) {
    let base = reading.base.map_or(String::new(), |base| format!(", counted from {base}"));
    let skipped = plural(reading.skipped_lines, "line");
    // Without a whole board the size is not known.
    let size = if reading.size == 0 { String::new() } else { format!(" of size {}", reading.size) };
    note(format!("read as {}{size}{base}; skipped {skipped}", reading.form));
    if let Some(total) = reading.other_total {
        note(format!("warning: the text gives a total of {total}, but holds {}", plural(boards, "board")));
    }
}

/// A closed pipe must not turn a fault that is already known into success.
fn with_verdict(error: io::Error, all_good: bool) -> Failure {
    let failure = Failure::from_output(error);
    if failure.code == 0 && !all_good { Failure::silent(1) } else { failure }
}

impl Checker<'_> {
    /// From now on every board must have this size, or that of the board file.
    fn fix_size(&mut self, size: Option<&str>) -> Result<(), Failure> {
        if self.args.constraints.are_given() {
            let board = self.args.constraints.build(size)?;
            if self.args.unique && !board.is_empty() {
                return Err(Error::NotSymmetric.into());
            }
            (self.size, self.board) = (Some(board.size()), Some(board));
        } else if let Some(size) = size {
            let limit = if self.args.complete {
                (Counter::LARGEST_EMPTY, "for --complete")
            } else {
                (Solution::LARGEST, "for verifying")
            };
            self.size = Some(input::size(size, limit.0, limit.1)?);
        }
        Ok(())
    }

    /// The kind of thing that is wrong with the entry, if anything is, and the details.
    fn check(
        &mut self,
        Entry { line, columns, .. }: Entry,
    ) -> Result<Option<(&'static str, String)>, Failure> {
        self.boards += 1;
        if let (Ok(columns), None) = (&columns, self.size)
            && (self.args.complete || self.args.constraints.are_given())
        {
            self.fix_size(Some(&columns.len().to_string()))?;
        }
        let check = |columns: &[u32]| match (&self.board, self.size) {
            (Some(board), _) => board.verify(columns).map_err(Flaw::Fault),
            (None, Some(n)) if n != columns.len() => Err(Flaw::Size { found: columns.len(), expected: n }),
            _ => nq_fast::verify(columns).map_err(Flaw::Fault),
        };
        match columns.map_err(Flaw::NotWhole).and_then(|columns| check(&columns).map(|()| columns)) {
            Err(flaw) => {
                self.faults += 1;
                self.digest.add(&flaw);
                Ok(Some(("fault", flaw.to_string())))
            }
            Ok(columns) => {
                self.digest.note_size(columns.len());
                let earlier = self.seen.insert(&columns, line);
                self.duplicates += u64::from(earlier.is_some());
                let or_image = if self.args.unique { ", up to rotation and reflection" } else { "" };
                Ok(earlier.map(|earlier| {
                    ("duplicate", format!("duplicate of the solution on line {earlier}{or_image}"))
                }))
            }
        }
    }

    fn board(&self) -> Result<Board, Error> {
        self.board.clone().map_or_else(|| Board::new(self.size.unwrap_or(0)), Ok)
    }

    fn valid(&self) -> u64 {
        self.boards - self.faults - self.duplicates
    }

    fn show_missing(&self, expected: u128, base: u32, out: &mut Stdout) -> Result<(), Failure> {
        let missing = self.board()?.solutions().filter(|solution| {
            (!self.args.unique || solution.is_canonical()) && !self.seen.contains(solution.columns())
        });
        for (_, solution) in (self.valid().into()..expected).zip(missing) {
            let columns: Vec<_> = solution.columns().iter().map(|column| column + base).collect();
            let line = match self.args.json {
                true => output::versioned(json!({"kind": "missing", "columns": columns})).to_string(),
                false => columns.iter().fold("missing:".into(), |text, column| format!("{text} {column}")),
            };
            writeln!(out, "{line}").map_err(|error| with_verdict(error, false))?;
        }
        Ok(())
    }

    fn expected(&self, n: usize, common: &Common) -> Result<u128, Failure> {
        let (monitor, board) = (Monitor::new(), self.board()?);
        let counter = Counter::new(board).unique(self.args.unique).kernel(common.kernel()).monitor(&monitor);
        let counter = counter.memory_limit(machine::memory_allowed());
        let supervisor = Supervisor::new(format!("counting N = {n}"), common.progress, &monitor);
        Supervisor { needs_reader: false, ..supervisor }
            .run(&thread_pool(common.useful_threads())?, || counter.run())
    }

    /// The last line of the output, and whether all is well.
    fn summary(&self, expected: Option<u128>) -> (String, bool) {
        let valid = self.valid();
        let missing = expected.map(|expected| expected.saturating_sub(valid.into()));
        let all_good = valid == self.boards && missing.unwrap_or(0) == 0;
        if self.args.json {
            let summary = json!({
                "kind": "summary",
                "ok": all_good,
                "boards": self.boards.to_string(),
                "valid": valid.to_string(),
                "faults": self.faults.to_string(),
                "duplicates": self.duplicates.to_string(),
                "missing": missing.map(|missing| missing.to_string()),
            });
            return (output::versioned(summary).to_string(), all_good);
        }
        let mut text = format!("{}: {valid} valid", plural(self.boards, "board"));
        if valid < self.boards {
            text += &format!(", {} faulty, {}", self.faults, plural(self.duplicates, "duplicate"));
        }
        match missing.zip(expected) {
            Some((0, _)) => text += ", none missing",
            Some((missing, expected)) => text += &format!(", {missing} missing of {expected}"),
            None => {}
        }
        (text, all_good)
    }
}
