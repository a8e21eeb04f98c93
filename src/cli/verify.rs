//! `verify`

use std::collections::hash_map::{self, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;

use super::args::{Common, VerifyArgs};
use super::output::{self, plural};
use super::supervise::{Supervisor, thread_pool};
use super::{Failure, input, machine};
use crate::board::canonical;
use crate::notation::{Entry, Format, Hints, ReadError, Reader, decode};
use crate::solve::LARGEST_CONSTRUCTION;
use crate::split::LARGEST_SPLIT;
use crate::{Board, Counter, Error, Fault, Monitor};

/// The valid solutions so far, each with its first line.
#[derive(Default)]
struct Seen {
    lines: HashMap<u128, u64>,
    hashers: [RandomState; 2],
}

impl Seen {
    /// The line of an earlier copy, if there is one.
    fn insert(&mut self, columns: &[u32], line: u64) -> Option<u64> {
        // Up to N = 25 the key is the solution itself. Past that it is 127 bits of a keyed hash.
        let key = if columns.len() <= 25 {
            columns.iter().fold(1, |key, &column| key << 5 | u128::from(column))
        } else {
            let [high, low] = self.hashers.each_ref().map(|hasher| u128::from(hasher.hash_one(columns)));
            1 << 127 | high << 64 | low
        };
        match self.lines.entry(key) {
            hash_map::Entry::Occupied(earlier) => Some(*earlier.get()),
            hash_map::Entry::Vacant(slot) => {
                slot.insert(line);
                None
            }
        }
    }
}

struct Checker<'a> {
    args: &'a VerifyArgs,
    /// The size that every board must have, once known.
    size: Option<usize>,
    board: Option<Board>,
    seen: Seen,
    boards: u64,
    faults: u64,
    duplicates: u64,
}

pub(super) fn run(args: &VerifyArgs, common: &Common) -> Result<(), Failure> {
    let path = args.file.as_deref().unwrap_or(Path::new("-"));
    if args.notation.format == Some(Format::Svg) {
        return Err(Failure::usage("svg is for output only, and cannot be verified"));
    }
    if input::is_stdin(path) && args.constraints.board.as_deref().is_some_and(input::is_stdin) {
        return Err(Failure::usage("the board and the solutions cannot both come from stdin"));
    }
    let mut checker =
        Checker { args, size: None, board: None, seen: Seen::default(), boards: 0, faults: 0, duplicates: 0 };
    if args.size.is_some() || args.constraints.board.is_some() {
        checker.fix_size(args.size.as_deref())?;
    }

    let (source, name) = input::open(path)?;
    let unreadable = |error: ReadError| Failure::usage(format!("{name}: {error}"));
    let hints = Hints { format: args.notation.format, base: args.notation.base };
    let mut reader = Reader::new(decode(source).map_err(|error| unreadable(error.into()))?, hints);
    let mut out = output::stdout();
    while let Some(entry) = reader.next().map_err(unreadable)? {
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
    let (summary, all_good) = checker.summary(expected);
    writeln!(out, "{summary}").and_then(|()| out.flush()).map_err(|error| with_verdict(error, all_good))?;
    if all_good { Ok(()) } else { Err(Failure::silent(1)) }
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
                (LARGEST_SPLIT, "for --complete")
            } else {
                (LARGEST_CONSTRUCTION, "for verifying")
            };
            self.size = Some(input::size(size, limit.0, limit.1)?);
        }
        Ok(())
    }

    /// The kind of thing that is wrong with the entry, if anything is, and the details.
    fn check(&mut self, Entry { line, columns }: Entry) -> Result<Option<(&'static str, String)>, Failure> {
        self.boards += 1;
        if let (Ok(columns), None) = (&columns, self.size)
            && (self.args.complete || self.args.constraints.are_given())
        {
            self.fix_size(Some(&columns.len().to_string()))?;
        }
        let check = |columns: &[u32]| match (&self.board, self.size) {
            (Some(board), _) => board.verify(columns),
            (None, Some(expected)) if expected != columns.len() => {
                Err(Fault::WrongSize { expected, found: columns.len() })
            }
            _ => crate::verify(columns),
        };
        match columns.and_then(|columns| check(&columns).map(|()| columns).map_err(|fault| fault.to_string()))
        {
            Err(message) => {
                self.faults += 1;
                Ok(Some(("fault", message)))
            }
            Ok(columns) => {
                let earlier =
                    self.seen.insert(&if self.args.unique { canonical(&columns) } else { columns }, line);
                self.duplicates += u64::from(earlier.is_some());
                let or_image = if self.args.unique { ", up to rotation and reflection" } else { "" };
                Ok(earlier.map(|earlier| {
                    ("duplicate", format!("duplicate of the solution on line {earlier}{or_image}"))
                }))
            }
        }
    }

    fn expected(&self, n: usize, common: &Common) -> Result<u128, Failure> {
        let (monitor, board) = (Monitor::new(), self.board.clone().map_or_else(|| Board::new(n), Ok)?);
        let counter = Counter::new(board).unique(self.args.unique).kernel(common.kernel).monitor(&monitor);
        let counter = counter.memory_limit(machine::memory_allowed().unwrap_or(u64::MAX));
        let supervisor = Supervisor::new(format!("counting N = {n}"), common.progress, &monitor);
        Supervisor { needs_reader: false, ..supervisor }
            .run(&thread_pool(common.threads())?, || counter.run())
    }

    /// The last line of the output, and whether all is well.
    fn summary(&self, expected: Option<u128>) -> (String, bool) {
        let valid = self.boards - self.faults - self.duplicates;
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
