//! An integer program in CPLEX's LP format.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::formula::{Formula, Line};
use crate::base::square::Square;

/// Some readers limit the length of a line.
const TERMS_IN_LINE: usize = 12;

fn name(square: Square) -> String {
    format!("q_{}_{}", square.row + 1, square.column + 1)
}

fn write_joined(squares: &[Square], between: &str, out: &mut dyn Write) -> io::Result<()> {
    let line =
        |squares: &[Square]| squares.iter().map(|&square| name(square)).collect::<Vec<_>>().join(between);
    write!(
        out,
        " {}",
        squares.chunks(TERMS_IN_LINE).map(line).collect::<Vec<_>>().join(&format!("\n {between}"))
    )
}

impl Formula<'_> {
    pub(super) fn write_lp(&self, out: &mut dyn Write) -> io::Result<()> {
        // The format has no empty sum, so `zero` stands for one.
        writeln!(out, "\\ {}\nMinimize\n nothing: zero\nSubject To\n is_zero: zero = 0", self.description())?;
        let mut used = BTreeSet::new();
        let mut constraint = |name: String, squares: &[Square], relation: &str| {
            used.extend(squares.iter().copied());
            write!(out, " {name}:{}", if squares.is_empty() { " zero" } else { "" })?;
            write_joined(squares, " + ", out)?;
            writeln!(out, " {relation}")
        };
        for line in self.lines() {
            let squares: Vec<_> = self.open_squares(line).collect();
            match line {
                Line::Row(row) => constraint(format!("row_{}", row + 1), &squares, "= 1")?,
                Line::Column(column) => constraint(format!("column_{}", column + 1), &squares, "= 1")?,
                _ if squares.len() < 2 => {}
                Line::Rising(number) => constraint(format!("rising_{number}"), &squares, "<= 1")?,
                Line::Falling(number) => constraint(format!("falling_{number}"), &squares, "<= 1")?,
            }
        }
        for (squares, number) in self.further_conflicts().iter().zip(1..) {
            constraint(format!("{}_{number}", self.board.rules()), squares, "<= 1")?;
        }
        self.board.given().try_for_each(|queen| constraint(format!("given_{queen}"), &[queen], "= 1"))?;
        constraint("closed".into(), &self.zeros(), "= 0")?;
        writeln!(out, "Binary\n zero")?;
        write_joined(&Vec::from_iter(used), " ", out)?;
        writeln!(out, "\nEnd")
    }
}
