//! The problem: a board, its given queens and blocked squares, and what solves it.

mod check;
mod set;
mod solution;
mod symmetry;

pub use check::{Fault, verify};
pub use set::SolutionSet;
pub use solution::Solution;
pub(crate) use symmetry::is_canonical;

use crate::bits::{attacked, below, members};
use crate::error::Error;
use crate::square::Square;

/// The largest board whose rows fit a mask.
pub(crate) const LARGEST_BOARD: usize = 64;

/// A board of up to 64 by 64 squares, perhaps with given queens and blocked squares.
///
/// A blocked square holds no queen, but does not shield one queen from another. Text parses as a
/// board file: a drawing, a FEN placement or a CSPLib parameter file.
///
/// ```
/// let board: nq_fast::Board = "
///     . x . .
///     . . . .
///     . . . .
///     . . . .".parse()?;
/// assert_eq!(board.solve().unwrap().columns(), [2, 0, 3, 1]);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// For each row, a set of columns.
    given: Vec<u64>,
    blocked: Vec<u64>,
}

impl Board {
    /// The largest size. Later versions may raise it.
    pub const LARGEST: usize = LARGEST_BOARD;

    /// An empty board. Sizes past 64 are refused.
    ///
    /// ```
    /// assert!(nq_fast::Board::new(64).is_ok() && nq_fast::Board::new(65).is_err());
    /// ```
    pub fn new(size: usize) -> Result<Self, Error> {
        Error::check_size(size, LARGEST_BOARD, "a board to search")?;
        Ok(Self { given: vec![0; size], blocked: vec![0; size] })
    }

    /// The number of rows, of columns, and of queens in a solution.
    ///
    /// ```
    /// assert_eq!(nq_fast::Board::new(8)?.size(), 8);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn size(&self) -> usize {
        self.given.len()
    }

    /// Requires a queen on `square`. One that clashes is allowed, and leaves no solution.
    ///
    /// ```
    /// let mut board = nq_fast::Board::new(8)?;
    /// board.place(nq_fast::Square::new(0, 0))?;
    /// assert_eq!(board.solutions().count(), 4);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        let column = self.column_of(square)?;
        self.given[square.row] |= column;
        Ok(())
    }

    /// Forbids a queen on `square`.
    ///
    /// ```
    /// let mut board = nq_fast::Board::new(8)?;
    /// board.block(nq_fast::Square::new(0, 0))?;
    /// assert_eq!(board.solutions().count(), 88);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn block(&mut self, square: Square) -> Result<(), Error> {
        let column = self.column_of(square)?;
        self.blocked[square.row] |= column;
        Ok(())
    }

    /// Checks that queens in these columns, one for each row, solve this board.
    ///
    /// ```
    /// use nq_fast::{Board, Fault, Square};
    ///
    /// let mut board = Board::new(4)?;
    /// board.block(Square::new(0, 1))?;
    /// assert_eq!(board.verify(&[1, 3, 0, 2]), Err(Fault::Blocked(Square::new(0, 1))));
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn verify(&self, columns: &[u32]) -> Result<(), Fault> {
        if columns.len() != self.size() {
            return Err(Fault::WrongSize { expected: self.size(), found: columns.len() });
        }
        verify(columns)?;
        let is_taken = |square: &Square| columns[square.row] as usize == square.column;
        match (squares(&self.given).find(|square| !is_taken(square)), squares(&self.blocked).find(is_taken)) {
            (Some(given), _) => Err(Fault::MissingQueen(given)),
            (_, Some(blocked)) => Err(Fault::Blocked(blocked)),
            _ => Ok(()),
        }
    }

    fn column_of(&self, square: Square) -> Result<u64, Error> {
        let size = self.size();
        if square.row.max(square.column) < size {
            Ok(1 << square.column)
        } else {
            Err(Error::OffBoard { square, size })
        }
    }

    /// The given queens, by row and then column.
    pub fn given(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.given)
    }

    /// The blocked squares, by row and then column.
    pub fn blocked(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.blocked)
    }

    /// Whether it has no given queen and no blocked square.
    pub fn is_empty(&self) -> bool {
        self.given.iter().chain(&self.blocked).all(|&row| row == 0)
    }

    /// A fault among the given queens themselves, which leaves the board no solution.
    pub fn conflict(&self) -> Option<Fault> {
        squares(&self.given).find_map(|queen| {
            if self.blocked[queen.row] >> queen.column & 1 == 1 {
                return Some(Fault::Blocked(queen));
            }
            let mut earlier = squares(&self.given).take_while(|&other| other < queen);
            earlier.find(|other| other.attacks(queen)).map(|other| Fault::Clash(other, queen))
        })
    }

    /// For each row, the columns where its queen may stand. This is all that the engines see.
    pub(crate) fn open_rows(&self) -> Vec<u64> {
        let mut open: Vec<_> = self.blocked.iter().map(|blocked| below(self.size()) & !blocked).collect();
        for queen in squares(&self.given) {
            let column = 1 << queen.column;
            for (row, open) in open.iter_mut().enumerate() {
                *open &= if row == queen.row { column } else { !attacked(column, row.abs_diff(queen.row)) };
            }
        }
        open
    }
}

fn squares(rows: &[u64]) -> impl Iterator<Item = Square> {
    rows.iter()
        .enumerate()
        .flat_map(|(row, &columns)| members(columns).map(move |column| Square::new(row, column)))
}
