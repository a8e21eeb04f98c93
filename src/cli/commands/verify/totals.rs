//! The true counts that `verify` holds a listing to.

use std::collections::HashMap;

use nq_fast::{Board, Counter, Error, Rules, StatedTotal, published_count};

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
        let counter = Counter::new(self.board(n)?).unique(unique).kernel(self.common.kernel());
        let counter = counter.memory_limit(machine::memory_allowed());
        let supervisor =
            Supervisor { stake: Stake::Verdict, ..self.common.supervisor(format!("counting N = {n}")) };
        let count = supervisor.run(|monitor| counter.monitor(monitor).run())?;
        self.known.insert((n, unique), count);
        Ok(count)
    }

    /// What is wrong with a total that is not the number of boards shown, if anything is.
    pub(super) fn fault_in(
        &mut self,
        stated: &StatedTotal,
        n: usize,
        unique: bool,
    ) -> Result<Option<String>, Failure> {
        let StatedTotal { line, total, .. } = *stated;
        let is_empty = self.is_empty();
        let fault = |truth: &str| {
            Some(format!("the total of {total} is neither the number of boards shown nor {truth}"))
        };
        if self.is_published(n) && n > Counter::LARGEST_CHECKED {
            // From there on even the classes are more than 2^61.
            return match total {
                _ if [false, true].iter().any(|&unique| published_count(n, unique) == Some(total)) => {
                    Ok(None)
                }
                _ if total < 1 << 61 => Ok(fault("the count, which is far larger")),
                _ => Err(Failure::usage(format!(
                    "line {line}: a total for N = {n} cannot be checked: no count is confirmed"
                ))),
            };
        }
        let name = if self.is_published(n) { "the published count" } else { "the count" };
        let all = self.of(n, false)?;
        let is_of_classes = is_empty
            && self.rules != Rules::Toroidal
            && (unique || stated.may_be_classes)
            && self.of(n, true)? == total;
        Ok(fault(&format!("{name}, {all}")).filter(|_| total != all && !is_of_classes))
    }
}
