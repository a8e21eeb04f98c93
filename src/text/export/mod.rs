//! A board as a file for people, or as a formula for other solvers.

mod dimacs;
mod formula;
mod lp;
mod opb;

use std::io::Write;

pub(crate) use formula::{Formula, Line};

use crate::base::error::Error;
use crate::board::Board;
use crate::text::write::board_file;
use crate::text::write::{LARGEST_DRAWING, chess, svg};

/// A way to write a board, with its given queens and blocked squares.
///
/// In a formula, the square in row r and column c, both from 0, is variable r·N + c + 1, and any further
/// variables come after N². Each solution has exactly one model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Export {
    /// A board file, which reads back as the same board
    #[default]
    Board,
    /// A chequered board with coordinates, for a terminal
    Chess,
    /// A picture
    Svg,
    /// Clauses, for a SAT solver
    Dimacs,
    /// An integer program, whose variables are q_ROW_COLUMN, from 1
    Lp,
    /// Pseudo-Boolean constraints, which proofs are checked against
    Opb,
}

impl Board {
    /// Writes the board itself. Formulas come in many small writes, so give it a buffer.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// nq_fast::Board::new(1)?.export(nq_fast::Export::Dimacs, &mut text)?;
    /// assert!(text.ends_with(b"p cnf 1 2\n1 0\n1 0\n"));
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if writing fails. Before anything is written, it refuses a picture past N = 1,000, clauses
    /// past N = 3,000, a formula of over a million open squares, and a board file of over 1 MiB.
    pub fn export(&self, format: Export, out: &mut impl Write) -> Result<(), Error> {
        match format {
            Export::Chess | Export::Svg => Error::check_size(self.size(), LARGEST_DRAWING, "a picture")?,
            Export::Dimacs => Error::check_size(self.size(), dimacs::LARGEST, "clauses")?,
            _ => {}
        }
        let written = match format {
            Export::Board => out.write_all(board_file::write(self)?.as_bytes()),
            Export::Chess => out.write_all(chess::of_board(self).as_bytes()),
            Export::Svg => svg::write_board(self, out),
            Export::Dimacs => Formula::new(self)?.write_dimacs(out),
            Export::Lp => Formula::new(self)?.write_lp(out),
            Export::Opb => Formula::new(self)?.write_opb(out),
        };
        written.map_err(Error::writing)
    }
}
