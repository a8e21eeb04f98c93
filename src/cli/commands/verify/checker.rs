//! Checks one listing.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use nq_fast::{Board, Claim, Entry, Error, Fault, Reader, Reading, Rules, Solution, SolutionSet};
use serde_json::json;

use super::claims::{Finding, Judge};
use super::digest::Digest;
use super::tally::Tally;
use super::totals::{self, TrueCounts};
use crate::cli::args::{Common, VerifyArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, Stdout, note, plural};

/// After this many lines of faults, the rest are only counted.
const MOST_FAULT_LINES: u64 = 100;

pub(super) struct Checker<'a> {
    args: &'a VerifyArgs,
    common: &'a Common,
    /// One listing among several gets only its summary.
    pub is_alone: bool,
    /// The size that every board must have, once known.
    size: Option<usize>,
    board: Option<Board>,
    pub rules: Rules,
    seen: SolutionSet,
    pub tally: Tally,
    digest: Digest,
    pub out: Stdout,
}

fn describe(reading: &Reading) {
    let base = reading.base.map_or(String::new(), |base| format!(", counted from {base}"));
    let skipped = plural(reading.skipped_lines, "line");
    // Without a whole board the size is not known.
    let size = if reading.size == 0 { String::new() } else { format!(" of size {}", reading.size) };
    note(format!("read as {}{size}{base}; skipped {skipped}", reading.form));
}

/// A closed pipe must not turn a fault that is already known into success.
pub(super) fn with_verdict(error: io::Error, all_good: bool) -> Failure {
    let failure = Failure::from_output(error);
    if failure.code == 0 && !all_good { Failure::silent(1) } else { failure }
}

impl<'a> Checker<'a> {
    pub(super) fn new(args: &'a VerifyArgs, common: &'a Common) -> Result<Self, Failure> {
        let mut checker = Self {
            args,
            common,
            is_alone: args.files.len() < 2,
            size: None,
            board: None,
            rules: args.constraints.rules(),
            seen: if args.unique { SolutionSet::up_to_symmetry() } else { SolutionSet::new() },
            tally: Tally::default(),
            digest: Digest::default(),
            out: output::stdout(),
        };
        if args.unique {
            Board::new(0)?.with_rules(checker.rules)?.check_for_classes()?;
        }
        if args.size.is_some() || args.constraints.board.is_some() {
            checker.fix_size(args.size.as_deref())?;
        }
        Ok(checker)
    }

    /// Fills the tally. An error with exit code 2 is a refusal of this listing.
    pub(super) fn read(&mut self, path: &Path) -> Result<(), Failure> {
        let args = self.args;
        if let Some(size) =
            path.to_str().filter(|name| name.parse::<u32>().is_ok() && args.size.is_none() && !path.exists())
        {
            return Err(Failure::usage(format!(
                "there is no file {size}; for boards of that size, give --size {size}"
            )));
        }
        let (source, name) = input::open(path)?;
        if input::is_stdin(path) && io::stdin().is_terminal() {
            note("waiting for solutions on stdin, such as 1 3 0 2; end them with Ctrl-D, or name a file");
        }
        let mut reader =
            Reader::new(source).map_err(|error| Failure::in_file(&name, error))?.strict(args.strict);
        if let Some(size) = self.size {
            reader = reader.size(size);
        }
        if let Some(format) = args.notation.format {
            reader = reader.format(format);
        }
        if let Some(base) = args.notation.base {
            reader = reader.base(base);
        }
        if !args.ignore.is_empty() {
            reader = reader.ignore(|line| args.ignore.iter().any(|pattern| pattern.is_match(line)));
        }
        let mut refusal = None;
        for entry in reader.by_ref() {
            match entry {
                Ok(entry) => self.check(entry)?,
                Err(error) => refusal = Some(error),
            }
        }
        self.out.flush().map_err(|error| with_verdict(error, false))?;
        if let Some(claims) = reader.claims().filter(|_| refusal.is_none() || self.tally.boards > 0) {
            self.tally.sure_faults = self.tally.faults;
            let reading = reader.reading();
            if self.is_alone {
                reading.iter().for_each(describe);
                self.digest.print(reading.as_ref(), self.tally.duplicates);
            }
            let doubt = self.conclude(claims, reading.and_then(|reading| reading.base), &name)?;
            refusal = refusal.or(doubt.map(Error::Unaccounted));
        }
        refusal.map_or(Ok(()), |error| Err(Failure::in_file(&name, error)))
    }

    /// From now on every board must have this size, or that of the board file.
    fn fix_size(&mut self, size: Option<&str>) -> Result<(), Failure> {
        if self.args.constraints.are_given() {
            let board = self.args.constraints.build(size)?;
            if self.args.unique {
                board.check_for_classes()?;
            }
            self.rules = board.rules();
            (self.size, self.board) = (Some(board.size()), Some(board));
        } else if let Some(size) = size {
            self.size = Some(match self.args.complete {
                true => input::size(size, totals::largest(self.rules), "for --complete")?,
                false => input::size(size, Solution::LARGEST, "for verifying")?,
            });
        }
        Ok(())
    }

    /// The checks that follow need a size. Where no flag gave one, the first that the text has will do.
    fn adopt_size(&mut self, size: usize) -> Result<(), Failure> {
        let is_needed = self.size.is_none() && (self.args.complete || self.args.constraints.are_given());
        if is_needed { self.fix_size(Some(&size.to_string())) } else { Ok(()) }
    }

    fn check(&mut self, Entry { line, columns, .. }: Entry) -> Result<(), Failure> {
        self.tally.boards += 1;
        if let Ok(columns) = &columns {
            self.adopt_size(columns.len())?;
        }
        let check = |columns: Vec<u32>| {
            let verdict = self
                .board
                .as_ref()
                .map_or_else(|| self.rules.verify(&columns), |board| board.verify(&columns));
            verdict.map(|()| columns)
        };
        match columns.and_then(check) {
            Err(fault) => {
                self.tally.faults += 1;
                let may_be_misread = matches!(fault, Fault::Malformed { .. } | Fault::Empty | Fault::Cut);
                self.tally.sure_faults += u64::from(!may_be_misread);
                self.digest.add(fault.code());
                let message = self.board.as_ref().map_or_else(
                    || fault.to_string(),
                    |board| self.args.constraints.describe(&fault, |name| board.square(name)),
                );
                self.report("fault", fault.code(), line, message)
            }
            Ok(columns) => {
                self.seen.make_room()?;
                let Some(earlier) = self.seen.insert(&columns, line) else { return Ok(()) };
                self.tally.duplicates += 1;
                let or_image = if self.args.unique { ", up to rotation and reflection" } else { "" };
                self.report(
                    "duplicate",
                    "duplicate",
                    line,
                    format_args!("duplicate of the solution on line {earlier}{or_image}"),
                )
            }
        }
    }

    /// Prints a fault that has been tallied.
    fn report(
        &mut self,
        kind: &str,
        code: &str,
        line: u64,
        message: impl std::fmt::Display,
    ) -> Result<(), Failure> {
        let Tally { faults, duplicates, wrong_totals, .. } = self.tally;
        let written = match (faults + duplicates + wrong_totals - 1).cmp(&MOST_FAULT_LINES) {
            _ if !self.is_alone => Ok(()),
            _ if self.args.json => {
                let object =
                    json!({"kind": kind, "code": code, "line": line, "message": message.to_string()});
                writeln!(self.out, "{}", output::versioned(object))
            }
            std::cmp::Ordering::Less => writeln!(self.out, "line {line}: {message}"),
            std::cmp::Ordering::Equal => {
                note("further faults are only counted; --json prints them all");
                Ok(())
            }
            std::cmp::Ordering::Greater => Ok(()),
        };
        written.map_err(|error| with_verdict(error, false))
    }

    /// Checks the listing as a whole. Returns the first claim that is in doubt.
    fn conclude(
        &mut self,
        claims: &[Claim],
        base: Option<u32>,
        name: &str,
    ) -> Result<Option<String>, Failure> {
        if let Some(size) = claims.iter().find_map(|claim| claim.size) {
            self.adopt_size(size)?;
        }
        let board = self.board.clone();
        let counts = TrueCounts::new(self.common, self.rules, board.as_ref());
        let mut judge =
            Judge { counts, size: self.size, unique: self.args.unique, boards: self.tally.boards.into() };
        let mut doubt = None;
        for (claim, finding) in claims.iter().zip(judge.all(claims)?) {
            match finding {
                Finding::Right(total) => self.tally.right_total = Some(total),
                Finding::Free => {}
                Finding::Wrong(cause) => {
                    self.tally.wrong_totals += 1;
                    self.report("fault", "total", claim.line, cause)?;
                }
                Finding::Doubtful(cause) => doubt = doubt.or(Some(format!("line {}: {cause}", claim.line))),
            }
        }

        let is_empty =
            self.tally.boards == 0 && self.tally.right_total.is_none() && self.tally.wrong_totals == 0;
        if is_empty && doubt.is_some() {
            return Ok(doubt);
        }
        // Where solutions plainly exist, there is no need to count them to refuse empty input.
        let must_count = |&n: &usize| {
            self.args.complete && !(is_empty && n > 3 && board.is_none() && self.rules == Rules::Classic)
        };
        let expected =
            self.size.filter(must_count).map(|n| judge.counts.of(n, self.args.unique)).transpose()?;
        if is_empty && expected != Some(0) {
            return Err(Failure::usage(format!("{name} holds no solution to check")));
        }
        self.tally.expected = expected;
        if let Some((n, expected)) = self.size.zip(expected).filter(|_| self.args.show_missing) {
            self.show_missing(
                &judge.counts.board(n)?,
                expected,
                base.or(self.args.notation.base).unwrap_or(0),
            )?;
        }
        Ok(doubt)
    }

    fn show_missing(&mut self, board: &Board, expected: u128, base: u32) -> Result<(), Failure> {
        let missing = board.solutions().filter(|solution| {
            (!self.args.unique || solution.is_canonical()) && !self.seen.contains(solution.columns())
        });
        for (_, solution) in (self.tally.valid().into()..expected).zip(missing) {
            let columns: Vec<_> = solution.columns().iter().map(|column| column + base).collect();
            let line = match self.args.json {
                true => output::versioned(json!({"kind": "missing", "columns": columns})).to_string(),
                false => columns.iter().fold("missing:".into(), |text, column| format!("{text} {column}")),
            };
            writeln!(self.out, "{line}").map_err(|error| with_verdict(error, false))?;
        }
        Ok(())
    }
}
