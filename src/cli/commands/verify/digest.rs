//! What `verify` says on stderr about a listing as a whole.

use std::collections::BTreeMap;
use std::fmt;

use nq_fast::{Fault, Reading};

use crate::cli::runtime::output::note;

/// Fewer faults than this can be taken in at a glance.
const MANY: u64 = 5;

/// What is wrong with one board.
pub(super) enum Flaw {
    /// It does not have one queen in each row, for this reason.
    NotWhole(String),
    Size {
        found: usize,
        expected: usize,
    },
    Fault(Fault),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWhole(cause) => f.write_str(cause),
            Self::Size { found, expected } => write!(f, "the board has size {found}, not {expected}"),
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    NotWhole,
    Size,
    Column,
    RisingDiagonal,
    FallingDiagonal,
    Constraint,
    Duplicate,
}

impl Kind {
    fn of(flaw: &Flaw) -> Self {
        match flaw {
            Flaw::Size { .. } | Flaw::Fault(Fault::WrongSize { .. }) => Self::Size,
            Flaw::Fault(Fault::Clash(upper, lower)) => match lower.column.cmp(&upper.column) {
                std::cmp::Ordering::Equal => Self::Column,
                std::cmp::Ordering::Less => Self::RisingDiagonal,
                std::cmp::Ordering::Greater => Self::FallingDiagonal,
            },
            Flaw::Fault(Fault::Blocked(_) | Fault::MissingQueen(_)) => Self::Constraint,
            _ => Self::NotWhole,
        }
    }

    /// What to call such boards, and the likely cause if all are of this kind.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NotWhole => {
                ("without one queen in each row", "if the text was misread, give --format or --size")
            }
            Self::Size => ("of another size", "the program may have been run with another N"),
            Self::Column => ("with two queens in a column", "the program may not check the columns"),
            Self::RisingDiagonal => {
                ("with two queens on a rising diagonal", "the program may not check row + column")
            }
            Self::FallingDiagonal => {
                ("with two queens on a falling diagonal", "the program may not check row - column")
            }
            Self::Constraint => (
                "against the given queens or blocked squares",
                "the program may list each column's row, or count rows from the bottom",
            ),
            Self::Duplicate => {
                ("seen before", "the program may print a buffer that it has not updated, or list images")
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Digest {
    kinds: BTreeMap<Kind, u64>,
}

impl Digest {
    pub(super) fn add(&mut self, flaw: &Flaw) {
        *self.kinds.entry(Kind::of(flaw)).or_default() += 1;
    }

    pub(super) fn print(&self, reading: Option<&Reading>, duplicates: u64) {
        let mut kinds = self.kinds.clone();
        kinds.extend((duplicates > 0).then_some((Kind::Duplicate, duplicates)));
        let total: u64 = kinds.values().sum();
        if total < MANY {
            return;
        }
        note(format!("{total} boards failed:"));
        kinds.iter().for_each(|(kind, count)| note(format!("  {count} {}", kind.words().0)));
        let base = reading.filter(|reading| reading.fit_other_base == total).and_then(|reading| reading.base);
        match (base, kinds.first_key_value()) {
            (Some(base), _) => note(format!("hint: all would be on the board with --base {}", 1 - base)),
            (None, Some((kind, _))) if kinds.len() == 1 => note(format!("hint: {}", kind.words().1)),
            _ => {}
        }
    }
}
