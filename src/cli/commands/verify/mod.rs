//! `verify`

mod digest;
mod totals;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use digest::Digest;
use nq_fast::{Board, Entry, Error, Format, Reader, Reading, Rules, Solution, SolutionSet};
use serde_json::json;
use totals::TrueCounts;

use crate::cli::args::{Common, VerifyArgs};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, Stdout, note, plural};

/// After this many lines of faults, the rest are only counted.
const MOST_FAULT_LINES: u64 = 100;

struct Checker<'a> {
    args: &'a VerifyArgs,
    /// The size that every board must have, once known.
    size: Option<usize>,
    board: Option<Board>,
    rules: Rules,
    seen: SolutionSet,
    tally: Tally,
    digest: Digest,
    out: Stdout,
}

#[derive(Default)]
struct Tally {
    boards: u64,
    faults: u64,
    duplicates: u64,
    wrong_totals: u64,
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
    let (tally, digest) = (Tally::default(), Digest::default());
    let rules = args.constraints.rules();
    if args.unique {
        Board::new(0)?.with_rules(rules)?.check_for_classes()?;
    }
    let mut checker =
        Checker { args, size: None, board: None, rules, seen, tally, digest, out: output::stdout() };
    if args.size.is_some() || args.constraints.board.is_some() {
        checker.fix_size(args.size.as_deref())?;
    }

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
    if !args.ignore.is_empty() {
        reader = reader.ignore(|line| args.ignore.iter().any(|pattern| pattern.is_match(line)));
    }
    for entry in reader.by_ref() {
        checker.check(entry.map_err(unreadable)?)?;
    }
    checker.out.flush().map_err(|error| with_verdict(error, false))?;
    reader.reading().iter().for_each(describe);
    checker.digest.print(reader.reading().as_ref(), checker.tally.duplicates);
    checker.conclude(&reader, &name, common)
}

fn describe(reading: &Reading) {
    let base = reading.base.map_or(String::new(), |base| format!(", counted from {base}"));
    let skipped = plural(reading.skipped_lines, "line");
    // Without a whole board the size is not known.
    let size = if reading.size == 0 { String::new() } else { format!(" of size {}", reading.size) };
    note(format!("read as {}{size}{base}; skipped {skipped}", reading.form));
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

    /// Checks the listing as a whole, and prints the summary.
    fn conclude(mut self, reader: &Reader, name: &str, common: &Common) -> Result<(), Failure> {
        let totals = reader.other_totals();
        if let Some(size) = totals.iter().find_map(|stated| stated.size) {
            self.adopt_size(size)?;
        }
        let board = self.board.clone();
        let mut counts = TrueCounts::new(common, self.rules, board.as_ref());
        let mut right_total = None;
        for stated in totals {
            let Some(n) = self.size.or(stated.size) else {
                // A total says nothing of boards that are all faulty.
                if self.tally.boards > 0 {
                    continue;
                }
                return Err(Failure::usage(format!(
                    "{name}: line {}: {} may be a count, which takes --size N to check",
                    stated.line, stated.total
                )));
            };
            match (counts.fault_in(stated, n, self.args.unique)?, &stated.unlabelled) {
                (Some(fault), Some(text)) => {
                    let cause = format!("line {}: {text} has no known label, and {fault}", stated.line);
                    return Err(Failure::in_file(name, Error::Unaccounted(cause)));
                }
                (Some(fault), None) => {
                    self.tally.wrong_totals += 1;
                    self.report("fault", "total", stated.line, fault)?;
                }
                (None, _) => right_total = Some(stated.total),
            }
        }

        let is_empty = self.tally.boards == 0 && totals.is_empty();
        // Where solutions plainly exist, there is no need to count them to refuse empty input.
        let must_count = |&n: &usize| {
            self.args.complete && !(is_empty && n > 3 && board.is_none() && self.rules == Rules::Classic)
        };
        let expected = self.size.filter(must_count).map(|n| counts.of(n, self.args.unique)).transpose()?;
        if is_empty && expected != Some(0) {
            return Err(Failure::usage(format!("{name} holds no solution to check")));
        }
        if let Some((n, expected)) = self.size.zip(expected).filter(|_| self.args.show_missing) {
            let base = reader.reading().and_then(|reading| reading.base).or(self.args.notation.base);
            self.show_missing(&counts.board(n)?, expected, base.unwrap_or(0))?;
        }
        let (summary, all_good) =
            self.tally.summary(expected, right_total, self.args.json.then_some(self.rules));
        writeln!(self.out, "{summary}")
            .and_then(|()| self.out.flush())
            .map_err(|error| with_verdict(error, all_good))?;
        if all_good { Ok(()) } else { Err(Failure::silent(1)) }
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

impl Tally {
    fn valid(&self) -> u64 {
        self.boards - self.faults - self.duplicates
    }

    /// The last line of the output, and whether all is well. It is JSON if it is given the rules to name.
    fn summary(
        &self,
        expected: Option<u128>,
        right_total: Option<u128>,
        json: Option<Rules>,
    ) -> (String, bool) {
        let valid = self.valid();
        let missing = expected.map(|expected| expected.saturating_sub(valid.into()));
        let all_good = valid == self.boards && self.wrong_totals == 0 && missing.unwrap_or(0) == 0;
        if let Some(rules) = json {
            let summary = json!({
                "kind": "summary",
                "rules": rules.to_string(),
                "ok": all_good,
                "boards": self.boards.to_string(),
                "valid": valid.to_string(),
                "faults": self.faults.to_string(),
                "duplicates": self.duplicates.to_string(),
                "wrong_totals": self.wrong_totals.to_string(),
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
        match right_total {
            _ if self.wrong_totals > 0 => text += &format!(", {}", plural(self.wrong_totals, "faulty total")),
            Some(total) if self.boards == 0 => text += &format!(", and the total of {total} is right"),
            _ => {}
        }
        (text, all_good)
    }
}
