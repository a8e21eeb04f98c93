//! Pseudo-Boolean constraints. A proof refers to them by number, so their order matters.

use std::io::{self, Write};

use super::formula::{Formula, Line};

impl Formula<'_> {
    /// The variable that says whether a diagonal has a queen.
    pub(crate) fn diagonal_variable(&self, diagonal: Line) -> usize {
        self.n * self.n + 1 + diagonal.index(self.n) - 2 * self.n
    }

    /// In a whole formula, the numbers of the two halves of a line's equation: that its queens are at least, and
    /// at most, 1 or the diagonal's variable.
    pub(crate) fn halves(&self, line: Line) -> [u64; 2] {
        let first = 2 * line.index(self.n) as u64 + 1;
        [first, first + 1]
    }

    /// How many constraints a checker loads. It takes an equation as two.
    pub(crate) fn constraints(&self) -> u64 {
        let inequalities = self.further_conflicts().len() + self.board.given().count();
        (2 * self.lines().len() + inequalities + usize::from(!self.zeros().is_empty())) as u64
    }

    pub(super) fn write_opb(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = self.lines();
        let variables = self.n * self.n + (4 * self.n).saturating_sub(2);
        // Later competitions add `#equal=` and `intsize=`, which clasp refuses.
        writeln!(out, "* #variable= {variables} #constraint= {}", self.constraints() - lines.len() as u64)?;
        writeln!(out, "* {}", self.description())?;
        for line in lines {
            let mut has_square = false;
            for square in self.open_squares(line) {
                write!(out, "+1 x{} ", self.variable(square))?;
                has_square = true;
            }
            match (line.needs_queen(), has_square) {
                (true, true) => writeln!(out, "= 1 ;")?,
                // The format has no empty sum, so this stands for 0 = 1.
                (true, false) => writeln!(out, "+1 x1 = 2 ;")?,
                (false, _) => writeln!(out, "-1 x{} = 0 ;", self.diagonal_variable(line))?,
            }
        }
        for squares in self.further_conflicts() {
            squares.iter().try_for_each(|&square| write!(out, "-1 x{} ", self.variable(square)))?;
            writeln!(out, ">= -1 ;")?;
        }
        self.board.given().try_for_each(|queen| writeln!(out, "+1 x{} >= 1 ;", self.variable(queen)))?;
        let zeros = self.zeros();
        zeros.iter().try_for_each(|&square| write!(out, "-1 x{} ", self.variable(square)))?;
        if zeros.is_empty() { Ok(()) } else { writeln!(out, ">= 0 ;") }
    }
}
