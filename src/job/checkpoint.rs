//! The text of a checkpoint or shard file. docs/formats.md specifies it.

use std::fmt::Write;

use super::{Job, Ledger, Piece, Shard};
use crate::bits::below;
use crate::split::LARGEST_SPLIT;
use crate::{Error, published};

const MAGIC: &str = "nq-fast checkpoint";
const VERSION: u32 = 1;
/// Above 6 * 32!, so no true sum of subtotals comes near it, and sums of such sums cannot wrap.
const SIXTHS_BOUND: u128 = 1 << 121;

/// Which count a file belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub open_rows: Vec<u64>,
    pub unique: bool,
}

impl Problem {
    pub(crate) fn n(&self) -> usize {
        self.open_rows.len()
    }

    pub(crate) fn is_empty_board(&self) -> bool {
        self.open_rows.iter().all(|&row| row == below(self.n()))
    }

    pub(crate) fn job(&self) -> Job {
        Job::new(&self.open_rows, self.unique)
    }

    /// Passes on `count`, unless a published value contradicts it.
    pub(crate) fn checked(&self, count: u128) -> Result<u128, Error> {
        if self.is_empty_board() { published::check(self.n(), self.unique, count) } else { Ok(count) }
    }

    /// How this differs from the `wanted` one, in words.
    pub(crate) fn difference(&self, wanted: &Self) -> Option<String> {
        if self.n() != wanted.n() {
            Some(format!("it is for N = {}, not N = {}", self.n(), wanted.n()))
        } else if self.open_rows != wanted.open_rows {
            Some("it is for a board with other given queens or blocked squares".into())
        } else if self.unique != wanted.unique {
            Some(format!("it was made {} --unique", if self.unique { "with" } else { "without" }))
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checkpoint {
    pub problem: Problem,
    pub shard: Shard,
    /// The units of the whole count, as a guard on the numbering.
    pub units: u64,
    /// Wall time over all runs.
    pub seconds: f64,
    /// The kernels that did the work, so that a recheck can use another.
    pub kernels: Vec<String>,
    pub ledger: Ledger,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is not an nq-fast checkpoint")]
    Foreign,
    #[error("it has format version {0}, from a newer nq-fast; this one reads version {VERSION}")]
    Newer(u64),
    #[error("it is truncated: it does not end with a checksum")]
    Truncated,
    #[error("it was altered or damaged: its checksum does not match")]
    Altered,
    #[error("it is damaged: {0}")]
    Malformed(String),
}

impl Checkpoint {
    pub(crate) fn render(&self) -> String {
        let Self { problem, shard, units, seconds, kernels, ledger } = self;
        let draw = |&row: &u64| (0..problem.n()).map(|c| if row >> c & 1 == 1 { '.' } else { 'x' }).collect();
        let drawing: Vec<String> = problem.open_rows.iter().map(draw).collect();
        let board = if problem.is_empty_board() { "empty".into() } else { drawing.join("/") };
        let (n, unique) = (problem.n(), if problem.unique { "yes" } else { "no" });
        let kernels = if kernels.is_empty() { "none".into() } else { kernels.join("+") };
        let mut text = format!(
            "{MAGIC} {VERSION}\nsize {n}\nboard {board}\nunique {unique}\nshard {shard}\nunits {units}\n\
             seconds {seconds:.3}\nkernels {kernels}\n"
        );
        for (span, sixths) in ledger.entries() {
            writeln!(text, "done {} {} {sixths}", span.start, span.end).expect("a string takes any text");
        }
        let checksum = crc32fast::hash(text.as_bytes());
        text + &format!("crc32 {checksum:08x}\n")
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Refusal> {
        // An editor or a transfer may change the spacing, line ends or case without changing the meaning.
        let tidy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let lines: Vec<_> = text.split(['\n', '\r']).map(tidy).filter(|line| !line.is_empty()).collect();
        let first = lines.first().map_or("", String::as_str);
        match first.strip_prefix(MAGIC).map(|version| version.trim().parse::<u64>()) {
            None if !MAGIC.starts_with(first) => return Err(Refusal::Foreign),
            Some(Ok(version)) if version > VERSION.into() => return Err(Refusal::Newer(version)),
            _ => {}
        }
        let (last, body) = lines.split_last().ok_or(Refusal::Truncated)?;
        let checksum =
            last.strip_prefix("crc32 ").filter(|digits| digits.len() >= 8).ok_or(Refusal::Truncated)?;
        if checksum != format!("{:08x}", crc32fast::hash((body.join("\n") + "\n").as_bytes())) {
            return Err(Refusal::Altered);
        }
        Self::from_lines(body).map_err(Refusal::Malformed)
    }

    fn from_lines(lines: &[String]) -> Result<Self, String> {
        let lines = &mut lines.iter();
        field(lines, MAGIC, |version| (version == VERSION.to_string()).then_some(()))?;
        let n = field(lines, "size", |n| n.parse().ok().filter(|&n| n <= LARGEST_SPLIT))?;
        let open_rows = field(lines, "board", |board| parse_board(board, n))?;
        let unique = field(lines, "unique", |word| ["yes", "no"].contains(&word).then_some(word == "yes"))?;
        let problem = Problem { open_rows, unique };
        if unique && !problem.is_empty_board() {
            return Err("it asks for unique solutions of a board that is not empty".into());
        }
        let shard = field(lines, "shard", |shard| shard.parse().ok())?;
        let units = field(lines, "units", |units| units.parse().ok())?;
        let seconds =
            field(lines, "seconds", |time| time.parse().ok().filter(|time| (0.0..1e12).contains(time)))?;
        let names =
            |names: &str| Some(names.split('+').filter(|&name| name != "none").map(String::from).collect());
        let kernels = field(lines, "kernels", names)?;

        let (mut ledger, mut reached, mut sum) = (Ledger::default(), 0, 0u128);
        while lines.len() > 0 {
            let (span, sixths) = field(lines, "done", |numbers| {
                let [start, end, sixths] = numbers.split(' ').collect::<Vec<_>>().try_into().ok()?;
                let (span, sixths) = (start.parse().ok()?..end.parse().ok()?, sixths.parse().ok()?);
                sum = sum.checked_add(sixths).filter(|&sum| sum < SIXTHS_BOUND)?;
                (reached <= span.start && span.start < span.end && span.end <= units)
                    .then_some((span, sixths))
            })?;
            reached = span.end;
            ledger.insert(span, sixths);
        }
        Ok(Self { problem, shard, units, seconds, kernels, ledger })
    }

    /// Checks that all the recorded work lies within `pieces`, the shard's part of `job`.
    pub(crate) fn check_against(&self, job: &Job, pieces: &[&Piece]) -> Result<(), Refusal> {
        if self.units != job.units() {
            return Err(Refusal::Malformed(format!(
                "it has {} units where the count has {}",
                self.units,
                job.units()
            )));
        }
        let starts: std::collections::HashSet<_> = pieces.iter().map(|piece| piece.span.start).collect();
        for (span, _) in self.ledger.entries() {
            let piece = &job.piece_of(span.start).span;
            if span.end > piece.end || !starts.contains(&piece.start) {
                return Err(Refusal::Malformed(format!(
                    "units {span:?} are not in one piece of shard {}",
                    self.shard
                )));
            }
        }
        Ok(())
    }
}

/// The value on the next line, which must have this name.
fn field<'a, T>(
    lines: &mut impl Iterator<Item = &'a String>,
    name: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, String> {
    let line = lines.next().ok_or_else(|| format!("it has no `{name}` line"))?;
    let value = line.strip_prefix(name).and_then(|rest| rest.strip_prefix(' ')).and_then(parse);
    value.ok_or_else(|| {
        format!("{:?} is not a valid `{name}` line", line.chars().take(60).collect::<String>())
    })
}

fn parse_board(text: &str, n: usize) -> Option<Vec<u64>> {
    if text == "empty" {
        return Some(vec![below(n); n]);
    }
    let row = |cells: &str| {
        let valid = cells.len() == n && cells.bytes().all(|cell| b".x".contains(&cell));
        valid.then(|| cells.bytes().rfold(0, |open, cell| open << 1 | u64::from(cell == b'.')))
    };
    text.split('/').map(row).collect::<Option<Vec<_>>>().filter(|rows| rows.len() == n)
}
