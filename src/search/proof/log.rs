//! The text of a VeriPB proof, and what it will cost to check.

use std::fmt::{self, Write as _};
use std::io::Write;

use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::text::export::{Formula, Line};

/// The number of a constraint.
pub(super) type Id = u64;

/// A variable, and the value that a branch gives it.
#[derive(Clone, Copy)]
pub(super) struct Assumption {
    pub variable: usize,
    pub value: bool,
}

/// Why a refutation was given up.
pub(super) enum Stop {
    TooCostly,
    Failed(Error),
}

pub(super) struct Log<'a> {
    formula: &'a Formula<'a>,
    monitor: &'a Monitor,
    /// `None` in a trial, which only adds up the cost.
    out: Option<&'a mut dyn Write>,
    /// In about the terms that a checker visits.
    allowance: u64,
    last: Id,
    /// The derived constraints that have not been deleted.
    live: Vec<Id>,
    /// What the branch that is being refuted assumes.
    pub assumptions: Vec<Assumption>,
    line: String,
}

impl<'a> Log<'a> {
    pub(super) fn new(
        formula: &'a Formula,
        monitor: &'a Monitor,
        out: Option<&'a mut dyn Write>,
        allowance: u64,
    ) -> Self {
        Self {
            formula,
            monitor,
            out,
            allowance,
            last: formula.constraints(),
            live: Vec::new(),
            assumptions: Vec::new(),
            line: String::new(),
        }
    }

    pub(super) fn spend(&mut self, cost: u64) -> Result<(), Stop> {
        self.monitor.check().map_err(Stop::Failed)?;
        self.allowance = self.allowance.checked_sub(cost).ok_or(Stop::TooCostly)?;
        Ok(())
    }

    pub(super) fn write(&mut self, text: impl FnOnce(&mut String) -> fmt::Result) -> Result<(), Stop> {
        let Some(out) = &mut self.out else { return Ok(()) };
        self.line.clear();
        text(&mut self.line).expect("a string takes any text");
        out.write_all(self.line.as_bytes())
            .map_err(|error| Stop::Failed(Error::io("cannot write the proof", &error)))
    }

    /// The number that the next constraint will get.
    pub(super) fn mark(&self) -> Id {
        self.last + 1
    }

    /// Derives that the lines' queens, times these weights, add up to at most what the lines allow. A
    /// diagonal allows its variable, and a row or a column 1.
    pub(super) fn add_up(&mut self, weights: &[(Line, i64)]) -> Result<Id, Stop> {
        let formula = self.formula;
        self.write(|text| {
            // A sum cannot be empty, so it starts from the two halves of one equation, which cancel.
            text.push_str("pol 1 2 +");
            for &(line, weight) in weights.iter().filter(|&&(_, weight)| weight != 0) {
                let [at_least, at_most] = formula.halves(line);
                write!(text, " {} {} * +", if weight > 0 { at_most } else { at_least }, weight.abs())?;
            }
            writeln!(text, " ;")
        })?;
        self.last += 1;
        self.live.push(self.last);
        Ok(self.last)
    }

    /// Derives that the assumptions cannot all hold, which propagation must show: on `hints`, if there are any.
    /// What has been derived from `mark` on has then done its job, and is deleted.
    pub(super) fn refute(&mut self, hints: &[Id], mark: Id) -> Result<Id, Stop> {
        let assumptions = std::mem::take(&mut self.assumptions);
        self.last += 1;
        let own = self.last;
        self.write(|text| {
            text.push_str("rup");
            for Assumption { variable, value } in &assumptions {
                write!(text, " 1 {}x{variable}", if *value { "~" } else { "" })?;
            }
            text.push_str(if hints.is_empty() { " >= 1" } else { " >= 1 :" });
            hints.iter().try_for_each(|hint| write!(text, " {hint}"))?;
            writeln!(text, " ;")
        })?;
        self.assumptions = assumptions;
        let kept = self.live.partition_point(|&id| id < mark);
        let spent = self.live.split_off(kept);
        if !spent.is_empty() {
            self.write(|text| {
                text.push_str("deld");
                spent.iter().try_for_each(|id| write!(text, " {id}"))?;
                writeln!(text, " ;")
            })?;
        }
        self.live.push(own);
        Ok(own)
    }
}
