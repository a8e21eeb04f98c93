//! The true counts that `verify` holds a listing to.

use std::collections::HashMap;
use std::fmt;

use nq_fast::{Board, Counter, Error, Rules, published_count};

use crate::cli::args::Common;
use crate::cli::machine;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::supervise::{Stake, Supervisor};

/// Past this size, a listing of an empty board is checked against the published count, which takes no time.
const LARGEST_COUNTED: usize = 18;

/// The largest empty board whose count is published and confirmed, or can be made in about a minute.
pub(super) fn largest(rules: Rules) -> usize {
    match rules {
        Rules::Classic => Counter::LARGEST_CHECKED,
        Rules::Superqueens => 20,
        _ => 24,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Truth {
    Exactly(u128),
    MoreThan(u128),
}

impl fmt::Display for Truth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) => write!(f, "{count}"),
            Self::MoreThan(count) => write!(f, "more than {count}"),
        }
    }
}

pub(super) struct TrueCounts<'a> {
    common: &'a Common,
    rules: Rules,
    /// Without one, boards are empty.
    board: Option<&'a Board>,
    /// By size, and whether they are of classes.
    known: HashMap<(usize, bool), u128>,
}

impl<'a> TrueCounts<'a> {
    pub(super) fn new(common: &'a Common, rules: Rules, board: Option<&'a Board>) -> Self {
        Self { common, rules, board, known: HashMap::new() }
    }

    pub(super) fn board(&self, n: usize) -> Result<Board, Error> {
        self.board.cloned().map_or_else(|| Board::new(n)?.with_rules(self.rules), Ok)
    }

    fn is_empty(&self) -> bool {
        self.board.is_none_or(Board::is_empty)
    }

    fn is_published(&self, n: usize) -> bool {
        self.is_empty() && self.rules == Rules::Classic && n > LARGEST_COUNTED
    }

    pub(super) fn of(&mut self, n: usize, unique: bool) -> Result<u128, Failure> {
        if self.is_published(n) {
            let confirmed = published_count(n, unique).filter(|_| n <= Counter::LARGEST_CHECKED);
            let too_many = || Failure::usage(format!("N = {n} has too many solutions for --complete"));
            return confirmed.ok_or_else(too_many);
        }
        if self.is_empty() && n > largest(self.rules) {
            let (rules, largest) = (self.rules, largest(self.rules));
            return Err(Failure::usage(format!(
                "with --{rules}, a count is checked only up to N = {largest}"
            )));
        }
        if let Some(&count) = self.known.get(&(n, unique)) {
            return Ok(count);
        }
        let count = self.run(n, Counter::new(self.board(n)?).unique(unique))?;
        self.known.insert((n, unique), count);
        Ok(count)
    }

    /// The count, or as much of it as shows that it passes `beyond`.
    pub(super) fn truth(&mut self, n: usize, unique: bool, beyond: u128) -> Result<Truth, Failure> {
        if self.is_published(n) && n > Counter::LARGEST_CHECKED {
            // From there on even the classes are more than 2^61.
            return Ok(published_count(n, unique).map_or(Truth::MoreThan(1 << 61), Truth::Exactly));
        }
        if self.is_empty() || n <= LARGEST_COUNTED {
            return self.of(n, unique).map(Truth::Exactly);
        }
        let count = self.run(n, Counter::new(self.board(n)?).limit(beyond.saturating_add(1)))?;
        Ok(if count > beyond { Truth::MoreThan(beyond) } else { Truth::Exactly(count) })
    }

    pub(super) fn has_classes(&self) -> bool {
        self.is_empty() && self.rules != Rules::Toroidal
    }

    fn run(&self, n: usize, counter: Counter) -> Result<u128, Failure> {
        let counter = counter.kernel(self.common.kernel()).memory_limit(machine::memory_allowed());
        let supervisor =
            Supervisor { stake: Stake::Verdict, ..self.common.supervisor(format!("counting N = {n}")) };
        supervisor.run(|monitor| counter.monitor(monitor).run())
    }
}
