//! Proofs that a board has no solution, for VeriPB to check against the board's OPB formula.
//!
//! The solver logs nothing. Once it has said no, a refutation is found here, on one thread, by searches of its own that a
//! checker can follow. Each way is tried on a growing allowance, and the first that fits is run again and written.

mod diagonals;
mod log;
mod squares;

use std::fmt::Write as _;
use std::io::Write;

use diagonals::Diagonals;
use log::{Log, Stop};
use squares::{Squares, Weighing};

use crate::base::error::Error;
use crate::board::{LARGEST_NARROW, Remainder, Solution};
use crate::search::solve::Solver;
use crate::text::export::Formula;

const FIRST_ALLOWANCE: u64 = 1 << 20;

#[derive(Clone, Copy)]
enum Way {
    Squares(Weighing),
    Diagonals,
}

impl Solver {
    /// Like [`run`](Self::run). If there is no solution, it also writes a proof of that, which VeriPB checks
    /// against the board as [`Export::Opb`](crate::Export::Opb). Otherwise it writes nothing.
    ///
    /// ```
    /// let mut proof = Vec::new();
    /// assert_eq!(nq_fast::Solver::new(nq_fast::Board::new(3)?).prove(&mut proof)?, None);
    /// assert!(proof.starts_with(b"pseudo-Boolean proof"));
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of `run`, and of [exporting](crate::Board::export) the board, and for other rules than the classic
    /// ones. Part of a proof may then have been written.
    pub fn prove(&self, out: &mut impl Write) -> Result<Option<Solution>, Error> {
        let board = self.board.classic_for("a proof")?;
        if let Some(solution) = self.run()? {
            return Ok(Some(solution));
        }
        let formula = Formula::new(&self.board)?;
        let remainder = board.viable_remainder();
        let way = remainder.as_ref().map(|remainder| self.cheapest_way(&formula, remainder)).transpose()?;
        let mut log = Log::new(&formula, &self.monitor, Some(out), u64::MAX);
        let mut write = || {
            log.write(|text| {
                writeln!(text, "pseudo-Boolean proof version 3.0\nf {} ;", formula.constraints())
            })?;
            let contradiction = match way.zip(remainder.as_ref()) {
                Some((way, remainder)) => refute(way, &formula, remainder, &mut log)?,
                // Clashing queens and forced moves are nothing but propagation.
                None => log.refute(&[], log.mark())?,
            };
            log.write(|text| {
                writeln!(
                    text,
                    "output NONE ;\nconclusion UNSAT : {contradiction} ;\nend pseudo-Boolean proof ;"
                )
            })
        };
        match write() {
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::TooCostly) => unreachable!("no run spends 2^64"),
            Ok(()) => Ok(None),
        }
    }

    fn cheapest_way(&self, formula: &Formula, remainder: &Remainder) -> Result<Way, Error> {
        let sums = (remainder.n <= LARGEST_NARROW).then_some(Way::Diagonals);
        let ways =
            [Way::Squares(Weighing::AtTheRoot), Way::Squares(Weighing::Everywhere)].into_iter().chain(sums);
        let mut allowance = FIRST_ALLOWANCE;
        loop {
            for way in ways.clone() {
                match refute(way, formula, remainder, &mut Log::new(formula, &self.monitor, None, allowance))
                {
                    Ok(_) => return Ok(way),
                    Err(Stop::Failed(error)) => return Err(error),
                    Err(Stop::TooCostly) => {}
                }
            }
            allowance = allowance.saturating_mul(3);
        }
    }
}

fn refute(way: Way, formula: &Formula, remainder: &Remainder, log: &mut Log) -> Result<log::Id, Stop> {
    match way {
        Way::Squares(weighing) => Squares::new(formula, remainder, weighing).refute(log, |_| false),
        Way::Diagonals => Diagonals::refute(
            formula,
            remainder,
            &mut Squares::new(formula, remainder, Weighing::Everywhere),
            log,
        ),
    }
}
