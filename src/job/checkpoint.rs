//! The text of a checkpoint or shard file. docs/formats.md specifies it.

use std::fmt::Write;

use super::count::{Count, LATEST_VERSION};
use super::header::{self, field};
use super::ledger::Ledger;
use super::shard::Shard;
use crate::base::error::{Error, Variant};
use crate::base::machine::{build_name, cpu_name};
use crate::base::simd::Kernel;
use crate::base::units::{Piece, Pieces};

const MAGIC: &str = "nq-fast checkpoint";
/// Above 6 * 32!, 6 * 2²⁴ * 24!, and all that a search could ever visit. So no true sum of subtotals comes near it, and
/// sums of such sums cannot wrap.
const SIXTHS_BOUND: u128 = 1 << 121;

/// A build of the program on one kernel and one model of CPU, and how much of a count it did.
///
/// Format version 1 records only the kernel, and leaves the rest empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contributor {
    /// The version, and the CRC-32 of the executable.
    pub build: String,
    /// The instruction set.
    pub kernel: String,
    /// The model of CPU.
    pub cpu: String,
    /// How many units it did, with any that were later counted again.
    pub units: u64,
}

impl Contributor {
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (&self.build, &self.kernel, &self.cpu) == (&other.build, &other.kernel, &other.cpu)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checkpoint {
    pub count: Count,
    pub shard: Shard,
    /// The units of the whole count, as a guard on the numbering.
    pub units: u64,
    /// Wall time over all runs.
    pub seconds: f64,
    pub contributors: Vec<Contributor>,
    pub ledger: Ledger,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is not an nq-fast checkpoint")]
    Foreign,
    #[error("it has format version {0}, while this nq-fast reads up to version {last}, so it is from a newer one", last = LATEST_VERSION)]
    Newer(u64),
    #[error("it is truncated: it does not end with a checksum")]
    Truncated,
    #[error("it is truncated: it ends within its first line")]
    NoHeader,
    #[error("it was altered or damaged: its checksum does not match")]
    Altered,
    #[error("it is damaged: {0}")]
    Malformed(String),
}

impl Refusal {
    pub(super) fn variant(&self) -> Variant {
        match self {
            Self::Foreign => Error::NotACheckpoint,
            Self::Newer(_) => Error::NewerFormat,
            Self::Truncated | Self::NoHeader | Self::Altered | Self::Malformed(_) => Error::Damaged,
        }
    }
}

impl Checkpoint {
    pub(super) fn new(count: Count, units: u64, shard: Shard) -> Self {
        Self { count, shard, units, seconds: 0.0, contributors: Vec::new(), ledger: Ledger::default() }
    }

    /// Format version 1 has only the kernels.
    fn names_builds(&self) -> bool {
        self.count.format_version() > 1
    }

    /// The position of this process among the contributors, to which it is added if it is new.
    pub(super) fn enlist(&mut self, kernel: Kernel) -> usize {
        let mut own = Contributor { kernel: kernel.to_string(), ..Contributor::default() };
        if self.names_builds() {
            (own.build, own.cpu) = (build_name(), tidied(&cpu_name()));
        }
        self.contributors.iter().position(|known| known.is_same_as(&own)).unwrap_or_else(|| {
            self.contributors.push(own);
            self.contributors.len() - 1
        })
    }

    /// Whether the two cannot have any work in common. A file that was copied part-way names its first
    /// contributor in both copies.
    pub(super) fn is_independent_of(&self, other: &Self) -> bool {
        let workers = |file: &Self| {
            let has_worked = |contributor: &&Contributor| contributor.units > 0 || !file.names_builds();
            file.contributors.iter().filter(has_worked).cloned().collect::<Vec<_>>()
        };
        let [own, others] = [self, other].map(workers);
        let is_shared = |contributor: &Contributor| others.iter().any(|other| other.is_same_as(contributor));
        !own.is_empty() && !others.is_empty() && !own.iter().any(is_shared)
    }

    pub(crate) fn render(&self) -> String {
        let Self { count, shard, units, seconds, contributors, ledger } = self;
        let mut text = format!("{MAGIC} {}\n{}", count.format_version(), header::render(count));
        text += &format!("shard {shard}\nunits {units}\nseconds {seconds:.3}\n");
        if !self.names_builds() {
            let kernels: Vec<_> = contributors.iter().map(|contributor| &*contributor.kernel).collect();
            text +=
                &format!("kernels {}\n", if kernels.is_empty() { "none".into() } else { kernels.join("+") });
        }
        for Contributor { build, kernel, cpu, units } in contributors.iter().filter(|_| self.names_builds()) {
            writeln!(text, "by {units} {build} {kernel} {cpu}").expect("a string takes any text");
        }
        for (span, sixths) in ledger.entries() {
            writeln!(text, "done {} {} {sixths}", span.start, span.end).expect("a string takes any text");
        }
        let checksum = crc32fast::hash(text.as_bytes());
        text + &format!("crc32 {checksum:08x}\n")
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Refusal> {
        let lines: Vec<_> = text.split(['\n', '\r']).map(tidied).filter(|line| !line.is_empty()).collect();
        let first = lines.first().map_or("", String::as_str);
        match first.strip_prefix(MAGIC).map(|version| version.trim().parse::<u64>()) {
            _ if MAGIC.starts_with(first) => return Err(Refusal::NoHeader),
            None | Some(Err(_)) => return Err(Refusal::Foreign),
            Some(Ok(version)) if version > LATEST_VERSION.into() => return Err(Refusal::Newer(version)),
            Some(Ok(_)) => {}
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
        let version = field(lines, MAGIC, |version| version.parse().ok().filter(|&version| version > 0))?;
        let count = header::parse(version, lines)?;
        let shard = field(lines, "shard", |shard| shard.parse().ok())?;
        let units = field(lines, "units", |units| units.parse().ok())?;
        let seconds =
            field(lines, "seconds", |time| time.parse().ok().filter(|time| (0.0..1e12).contains(time)))?;
        let on_kernel = |name: &str| Contributor { kernel: name.into(), ..Contributor::default() };
        let names =
            |names: &str| Some(names.split('+').filter(|&name| name != "none").map(on_kernel).collect());
        let mut contributors = if version == 1 { field(lines, "kernels", names)? } else { Vec::new() };
        while version > 1 && lines.as_slice().first().is_some_and(|line| line.starts_with("by ")) {
            contributors.push(field(lines, "by", |words| {
                let [done, build, kernel, cpu] = words.splitn(4, ' ').collect::<Vec<_>>().try_into().ok()?;
                let units = done.parse().ok()?;
                Some(Contributor { build: build.into(), kernel: kernel.into(), cpu: cpu.into(), units })
            })?);
        }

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
        Ok(Self { count, shard, units, seconds, contributors, ledger })
    }

    /// Checks that all the recorded work lies within `pieces`, the shard's part of `all`.
    pub(crate) fn check_against(&self, all: &Pieces, pieces: &[&Piece]) -> Result<(), Refusal> {
        if self.units != all.units() {
            return Err(Refusal::Malformed(format!(
                "it has {} units where the count has {}",
                self.units,
                all.units()
            )));
        }
        let starts: std::collections::HashSet<_> = pieces.iter().map(|piece| piece.span.start).collect();
        for (span, _) in self.ledger.entries() {
            let piece = &all[all.position_of(span.start)].span;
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

/// An editor or a transfer may change the spacing or the case without changing the meaning.
fn tidied(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}
