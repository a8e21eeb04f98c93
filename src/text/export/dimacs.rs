//! Clauses, for a SAT solver.

use std::io::{self, Write};

use super::formula::Formula;

/// Every square has a variable, so that a closed one takes a clause.
pub(super) const LARGEST: usize = 3000;
/// A line with more squares than this takes fewer clauses with further variables than in pairs.
const MOST_IN_PAIRS: usize = 6;

type Add<'a> = dyn FnMut(&[i64]) -> io::Result<()> + 'a;

/// Any further variables that it needs follow the first `variables`, and are added to those.
fn at_most_one(squares: &[i64], variables: &mut i64, add: &mut Add) -> io::Result<()> {
    if squares.len() <= MOST_IN_PAIRS {
        for (index, &square) in squares.iter().enumerate() {
            squares[..index].iter().try_for_each(|&earlier| add(&[-earlier, -square]))?;
        }
        return Ok(());
    }
    // `before` says whether an earlier square has a queen. It is defined both ways, so that a solution
    // has only one model.
    let mut before = squares[0];
    for &square in &squares[1..squares.len() - 1] {
        *variables += 1;
        let after = *variables;
        for clause in
            [&[-before, -square][..], &[-before, after], &[-square, after], &[before, square, -after]]
        {
            add(clause)?;
        }
        before = after;
    }
    add(&[-before, -squares[squares.len() - 1]])
}

impl Formula<'_> {
    /// Calls `add` with each clause, and returns the number of variables.
    fn clauses(&self, add: &mut Add) -> io::Result<i64> {
        let variable = |square| self.variable(square) as i64;
        let mut variables = (self.n * self.n) as i64;
        self.board.given().try_for_each(|queen| add(&[variable(queen)]))?;
        self.closed_squares().try_for_each(|square| add(&[-variable(square)]))?;
        for line in self.lines() {
            let squares: Vec<_> = self.open_squares(line).map(variable).collect();
            if line.needs_queen() {
                add(&squares)?;
            }
            at_most_one(&squares, &mut variables, add)?;
        }
        for squares in self.further_conflicts() {
            at_most_one(&squares.into_iter().map(variable).collect::<Vec<_>>(), &mut variables, add)?;
        }
        Ok(variables)
    }

    pub(super) fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        // The header counts them, so they are made twice rather than held.
        let mut clauses = 0u64;
        let variables = self.clauses(&mut |_| {
            clauses += 1;
            Ok(())
        })?;
        writeln!(out, "c {}\np cnf {variables} {clauses}", self.description())?;
        let mut write = |clause: &[i64]| {
            clause.iter().try_for_each(|literal| write!(out, "{literal} "))?;
            writeln!(out, "0")
        };
        self.clauses(&mut write).map(drop)
    }
}
