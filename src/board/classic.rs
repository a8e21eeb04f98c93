//! The one gate to the methods that hold only under the classic rules.

use std::ops::Deref;

use super::remainder::Remainder;
use super::rules::Rules;
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::Board;

/// A board that is known to have the classic rules. The split, the bounds, the sampler and proofs take only this, or
/// what it gives.
#[derive(Clone, Copy)]
pub(crate) struct Classic<'a>(&'a Board);

impl Deref for Classic<'_> {
    type Target = Board;

    fn deref(&self) -> &Board {
        self.0
    }
}

impl Board {
    pub(crate) fn as_classic(&self) -> Option<Classic<'_>> {
        (self.rules == Rules::Classic).then_some(Classic(self))
    }

    /// Refuses any other rules. `task` is what needs the classic ones, in words.
    pub(crate) fn classic_for(&self, task: &str) -> Result<Classic<'_>, Error> {
        let other = match self.rules {
            Rules::Classic => return Ok(Classic(self)),
            Rules::Superqueens => "superqueens",
            Rules::Toroidal => "a toroidal board",
        };
        Err(Error::Unsupported(format!("{task} is only for the classic rules, and not for {other}")))
    }

    /// A classic board that has all the solutions of this one, and perhaps more.
    pub(crate) fn relaxed(&self) -> Self {
        let mut relaxed = Self { rules: Rules::Classic, ..self.clone() };
        if self.rules == Rules::Classic {
            return relaxed;
        }
        for (row, (own, classic)) in self.open_rows().into_iter().zip(relaxed.open_rows()).enumerate() {
            let lost = below(self.size) & classic & !own;
            relaxed.blocked.extend(members(lost).map(|column| Square::new(row, column)));
        }
        relaxed
    }

    /// What is left of [that board](Self::relaxed), unless it is plain that this one has no solution.
    pub(crate) fn relaxed_remainder(&self) -> Option<Remainder> {
        match self.as_classic() {
            Some(board) => board.viable_remainder(),
            None if self.rules.rules_out(self.size) => None,
            None => Classic(&self.relaxed()).viable_remainder(),
        }
    }
}

impl Classic<'_> {
    /// `None` if the given queens are in [conflict](Board::conflict).
    pub(crate) fn remainder(self) -> Option<Remainder> {
        if self.conflict().is_some() {
            return None;
        }
        let n = self.size;
        let mut row_has_queen = vec![false; n];
        let mut column_has_queen = vec![false; n];
        for queen in self.given() {
            row_has_queen[queen.row] = true;
            column_has_queen[queen.column] = true;
        }
        let mut remainder = Remainder {
            n,
            rows: (0..n).filter(|&row| !row_has_queen[row]).collect(),
            columns: (0..n).filter(|&column| !column_has_queen[column]).collect(),
            given: vec![0; n],
            closed: vec![false; 4 * n],
            blocked: self.blocked.clone(),
            has_blocked: vec![false; n],
        };
        for Square { row, column } in self.given() {
            remainder.given[row] = column as u32;
            for diagonal in remainder.diagonals(row, column) {
                remainder.closed[diagonal] = true;
            }
        }
        for square in self.singly_blocked() {
            remainder.has_blocked[square.row] = true;
        }
        for (is_rising, number) in self.excluded_diagonals() {
            remainder.closed[if is_rising { number } else { 2 * n + number }] = true;
        }
        Some(remainder)
    }
}
