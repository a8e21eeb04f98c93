//! The problem: a board, its given queens and blocked squares, and what solves it.

mod check;
mod forced;
mod remainder;
mod set;
mod solution;
mod symmetry;

use std::collections::BTreeSet;

pub use check::{Fault, verify};
pub(crate) use remainder::Remainder;
pub use set::SolutionSet;
pub use solution::Solution;
pub(crate) use symmetry::is_canonical;

use crate::base::bits::{attacked, below, members};
use crate::base::error::Error;
use crate::base::square::Square;

/// The largest board whose rows fit a mask.
pub(crate) const LARGEST_NARROW: usize = 64;

/// The largest board whose squares are each counted.
pub(crate) const LARGEST_BY_SQUARE: usize = 1000;

/// A board of up to 10,000 by 10,000 squares, perhaps with given queens and blocked squares.
///
/// A blocked square holds no queen, but does not shield one queen from another. Text parses as a
/// board file: a drawing, a FEN placement or a parameter file.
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
    size: usize,
    given: BTreeSet<Square>,
    blocked: BTreeSet<Square>,
    /// The excluded ones: rising by row + column, and falling by row - column + N - 1.
    diagonals: [BTreeSet<usize>; 2],
}

impl Board {
    /// The largest size. Later versions may raise it.
    pub const LARGEST: usize = 10_000;

    /// An empty board.
    ///
    /// # Errors
    ///
    /// If the size is past 10,000.
    pub fn new(size: usize) -> Result<Self, Error> {
        Error::check_size(size, Self::LARGEST, "a board to search")?;
        let (given, blocked, diagonals) = Default::default();
        Ok(Self { size, given, blocked, diagonals })
    }

    /// The number of rows, of columns, and of queens in a solution.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Requires a queen on `square`. One that clashes is allowed, and leaves no solution.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        self.given.insert(self.within(square)?);
        Ok(())
    }

    /// Forbids a queen on `square`.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn block(&mut self, square: Square) -> Result<(), Error> {
        self.blocked.insert(self.within(square)?);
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
    ///
    /// # Errors
    ///
    /// The first [`Fault`], if they are no solution of this board.
    pub fn verify(&self, columns: &[u32]) -> Result<(), Fault> {
        if columns.len() != self.size() {
            return Err(Fault::WrongSize { expected: self.size(), found: columns.len() });
        }
        verify(columns)?;
        let mut queens = columns.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize));
        match self.given().find(|given| columns[given.row] as usize != given.column) {
            Some(given) => Err(Fault::MissingQueen(given)),
            None => {
                queens.find(|&queen| !self.allows(queen)).map_or(Ok(()), |queen| Err(Fault::Blocked(queen)))
            }
        }
    }

    /// The given queens, by row and then column.
    pub fn given(&self) -> impl Iterator<Item = Square> + '_ {
        self.given.iter().copied()
    }

    /// The blocked squares, by row and then column, with those of any excluded diagonals.
    pub fn blocked(&self) -> impl Iterator<Item = Square> + '_ {
        let n = if self.excluded_diagonals().next().is_some() { self.size } else { 0 };
        let scanned =
            (0..n * n).map(move |at| Square::new(at / n, at % n)).filter(|&square| !self.allows(square));
        scanned.chain(self.singly_blocked().filter(move |_| n == 0))
    }

    /// Whether it has no given queen and no blocked square.
    pub fn is_empty(&self) -> bool {
        self.given.is_empty() && self.blocked.is_empty() && self.diagonals.iter().all(BTreeSet::is_empty)
    }

    /// A fault among the given queens themselves, which leaves the board no solution.
    pub fn conflict(&self) -> Option<Fault> {
        let (n, mut taken) = (self.size, vec![false; 6 * self.size]);
        self.given().find_map(|queen| {
            let Square { row, column } = queen;
            if !self.allows(queen) {
                return Some(Fault::Blocked(queen));
            }
            let lines = [row, n + column, 2 * n + row + column, 5 * n + row - column];
            let clashes = lines.map(|line| std::mem::replace(&mut taken[line], true)).contains(&true);
            clashes
                .then(|| self.given().find(|other| other.attacks(queen)))?
                .map(|other| Fault::Clash(other, queen))
        })
    }

    fn within(&self, square: Square) -> Result<Square, Error> {
        if square.row.max(square.column) < self.size {
            Ok(square)
        } else {
            Err(Error::OffBoard { square, size: self.size })
        }
    }

    /// Whether a square of the board is not blocked.
    pub(crate) fn allows(&self, square: Square) -> bool {
        let Square { row, column } = square;
        let [rising, falling] = &self.diagonals;
        !self.blocked.contains(&square)
            && !rising.contains(&(row + column))
            && !falling.contains(&(row + self.size - 1 - column))
    }

    /// The square whose count stands for that of `square`. On an empty board all its images have the same.
    pub(crate) fn representative(&self, square: Square) -> Square {
        let [a, b] = [square.row, square.column].map(|line| line.min(self.size - 1 - line));
        if self.is_empty() { Square::new(a.min(b), a.max(b)) } else { square }
    }

    pub(crate) fn is_given(&self, square: Square) -> bool {
        self.given.contains(&square)
    }

    pub(crate) fn singly_blocked(&self) -> impl Iterator<Item = Square> {
        self.blocked.iter().copied()
    }

    /// `number` must be below 2N - 1.
    pub(crate) fn exclude_diagonal(&mut self, is_rising: bool, number: usize) {
        self.diagonals[usize::from(!is_rising)].insert(number);
    }

    pub(crate) fn excluded_diagonals(&self) -> impl Iterator<Item = (bool, usize)> {
        [true, false]
            .into_iter()
            .zip(&self.diagonals)
            .flat_map(|(is_rising, numbers)| numbers.iter().map(move |&number| (is_rising, number)))
    }

    /// `None` if the given queens are in [conflict](Self::conflict).
    pub(crate) fn remainder(&self) -> Option<Remainder> {
        self.conflict().is_none().then_some(())?;
        let (n, mut has_queen) = (self.size, [(); 2].map(|()| vec![false; self.size]));
        self.given().for_each(|queen| (has_queen[0][queen.row], has_queen[1][queen.column]) = (true, true));
        let [rows, columns] = has_queen.map(|has_queen| (0..n).filter(|&line| !has_queen[line]).collect());
        let (given, closed, blocked, has_blocked) =
            (vec![0; n], vec![false; 4 * n], self.blocked.clone(), vec![false; n]);
        let mut remainder = Remainder { n, rows, columns, given, closed, blocked, has_blocked };
        for Square { row, column } in self.given() {
            remainder.given[row] = column as u32;
            remainder
                .diagonals(row, column)
                .into_iter()
                .for_each(|diagonal| remainder.closed[diagonal] = true);
        }
        self.singly_blocked().for_each(|square| remainder.has_blocked[square.row] = true);
        self.excluded_diagonals().for_each(|(is_rising, number)| {
            remainder.closed[if is_rising { number } else { 2 * n + number }] = true
        });
        Some(remainder)
    }

    /// For each row of a board of up to 64, the columns where its queen may stand. Checkpoints record these.
    pub(crate) fn open_rows(&self) -> Vec<u64> {
        assert!(self.size <= LARGEST_NARROW);
        let mut open = vec![below(self.size); self.size];
        self.blocked().for_each(|square| open[square.row] &= !(1 << square.column));
        for queen in self.given() {
            let column = 1 << queen.column;
            for (row, open) in open.iter_mut().enumerate() {
                *open &= if row == queen.row { column } else { !attacked(column, row.abs_diff(queen.row)) };
            }
        }
        open
    }

    pub(crate) fn from_open_rows(open_rows: &[u64]) -> Self {
        let (size, (given, diagonals)) = (open_rows.len(), Default::default());
        let closed = |(row, open): (usize, &u64)| {
            members(below(size) & !open).map(move |column| Square::new(row, column))
        };
        Self { size, given, blocked: open_rows.iter().enumerate().flat_map(closed).collect(), diagonals }
    }
}
