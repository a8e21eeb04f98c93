//! A board of any shape, for any number of queens.

use super::check::Fault;
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, LARGEST_NARROW};

/// K classic queens to place on a board of up to 64 by 64, perhaps with given queens and blocked squares. Its
/// placements can be counted, but not listed.
///
/// ```
/// use nq_fast::{Counter, Rectangle};
///
/// assert_eq!(Counter::of_rectangle(Rectangle::new(5, 8)?).run()?, 568);
/// assert_eq!(Counter::of_rectangle(Rectangle::new(8, 8)?.with_queens(5)).run()?, 46_736);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rectangle {
    rows: usize,
    columns: usize,
    queens: usize,
    /// The least square that holds it, with its given queens and blocked squares.
    frame: Board,
}

impl Rectangle {
    /// The longest side.
    pub const LARGEST: usize = LARGEST_NARROW;

    /// An empty one, for as many queens as its shorter side has squares.
    ///
    /// # Errors
    ///
    /// If a side is past 64.
    pub fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        Error::check_size(rows.max(columns), Self::LARGEST, "a rectangle or another number of queens")?;
        Ok(Self { rows, columns, queens: rows.min(columns), frame: Board::new(rows.max(columns))? })
    }

    /// The same for this many queens, with any that are given.
    #[must_use]
    pub fn with_queens(self, queens: usize) -> Self {
        Self { queens, ..self }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of queens in a placement.
    pub fn queens(&self) -> usize {
        self.queens
    }

    /// As [`Board::place`].
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        self.frame.place(self.within(square)?)
    }

    /// As [`Board::block`].
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn block(&mut self, square: Square) -> Result<(), Error> {
        self.frame.block(self.within(square)?)
    }

    /// As [`Board::conflict`].
    pub fn conflict(&self) -> Option<Fault> {
        self.frame.conflict()
    }

    fn within(&self, square: Square) -> Result<Square, Error> {
        if square.row < self.rows && square.column < self.columns {
            Ok(square)
        } else {
            Err(Error::OffBoard { square, size: self.rows, columns: self.columns })
        }
    }

    /// The shorter, and the longer.
    pub(crate) fn sides(&self) -> [usize; 2] {
        [self.rows.min(self.columns), self.rows.max(self.columns)]
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = Square> {
        self.frame.given()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.frame.is_empty()
    }

    /// The board that it is, if it is square and has a queen in every row.
    pub(crate) fn as_board(&self) -> Option<&Board> {
        (self.sides() == [self.queens; 2]).then_some(&self.frame)
    }

    /// For each row, the columns where one more queen may stand.
    pub(crate) fn open_rows(&self) -> Vec<u64> {
        let mut open_rows = self.frame.open_rows();
        for queen in self.given() {
            open_rows[queen.row] = 0;
        }
        open_rows.into_iter().take(self.rows).map(|open| open & below(self.columns)).collect()
    }

    /// One with the same placements, that a drawing of its given queens and its open squares would give back. Any conflict
    /// is gone, or else there is no queen to place.
    pub(crate) fn normal(&self) -> Self {
        let mut frame = Board::empty(self.frame.size());
        let is_hopeless = self.conflict().is_some() && self.queens > 0;
        if !is_hopeless {
            frame.given = self.frame.given.clone();
        }
        for (row, open) in self.open_rows().into_iter().enumerate() {
            let closed = below(self.columns) & if is_hopeless { !0 } else { !open };
            let squares = members(closed).map(|column| Square::new(row, column));
            frame.blocked.extend(squares.filter(|square| !frame.given.contains(square)));
        }
        Self { frame, ..*self }
    }
}

/// Takes a classic board of up to 64, with its given queens and blocked squares.
impl TryFrom<Board> for Rectangle {
    type Error = Error;

    fn try_from(board: Board) -> Result<Self, Error> {
        let size = board.classic_for("another number of queens")?.size();
        Ok(Self { frame: board, ..Self::new(size, size)? })
    }
}
