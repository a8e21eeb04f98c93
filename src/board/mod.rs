//! The problem: a board, its given queens and blocked squares, and what solves it.

mod check;
mod classic;
mod forced;
mod rectangle;
mod remainder;
mod rules;
mod set;
mod solution;
mod symmetry;
mod turn;

use std::collections::BTreeSet;

pub use check::{Fault, verify};
pub(crate) use classic::Classic;
pub use rectangle::Rectangle;
pub(crate) use remainder::Remainder;
pub use rules::Rules;
pub(crate) use rules::wrapped_diagonals;
pub use set::SolutionSet;
pub use solution::Solution;
pub(crate) use symmetry::is_canonical;
pub use turn::Turn;

use crate::base::bits::{below, members};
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
    rules: Rules,
    given: BTreeSet<Square>,
    blocked: BTreeSet<Square>,
    /// The excluded ones: rising by row + column, and falling by row - column + N - 1.
    diagonals: [BTreeSet<usize>; 2],
}

impl Board {
    /// The largest size. Later versions may raise it.
    pub const LARGEST: usize = 10_000;
    /// The same under other rules than the classic ones.
    pub const LARGEST_UNDER_OTHER_RULES: usize = LARGEST_NARROW;

    /// An empty board.
    ///
    /// # Errors
    ///
    /// If the size is past 10,000.
    pub fn new(size: usize) -> Result<Self, Error> {
        Error::check_size(size, Self::LARGEST, "a board to search")?;
        Ok(Self::empty(size))
    }

    pub(crate) fn empty(size: usize) -> Self {
        let none = BTreeSet::new;
        Self { size, rules: Rules::Classic, given: none(), blocked: none(), diagonals: Default::default() }
    }

    /// The same board under these rules. A new one has the classic rules.
    ///
    /// # Errors
    ///
    /// For other rules on a board past 64.
    pub fn with_rules(self, rules: Rules) -> Result<Self, Error> {
        match rules {
            Rules::Classic => {}
            Rules::Superqueens => Error::check_size(self.size, LARGEST_NARROW, "a search for superqueens")?,
            Rules::Toroidal => Error::check_size(self.size, LARGEST_NARROW, "a search on a torus")?,
        }
        Ok(Self { rules, ..self })
    }

    /// How its queens move.
    pub fn rules(&self) -> Rules {
        self.rules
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
        self.rules.verify(columns)?;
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

    /// Whether it has no given queen and no blocked square, whatever its rules.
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
            let shares_a_line = lines.map(|line| std::mem::replace(&mut taken[line], true)).contains(&true);
            // Other rules have few enough queens to try each pair.
            if !shares_a_line && self.rules == Rules::Classic {
                return None;
            }
            self.given()
                .take_while(|&other| other < queen)
                .find_map(|other| self.rules.fault(other, queen, n))
        })
    }

    /// Checks that it makes sense to take the rotations and reflections of a solution as one.
    ///
    /// # Errors
    ///
    /// If the board is not empty, or is a torus.
    pub fn check_for_classes(&self) -> Result<(), Error> {
        if self.rules == Rules::Toroidal {
            let cause = "unique solutions are not for a toroidal board, which has shifts and other symmetries besides the eight";
            return Err(Error::Unsupported(cause.into()));
        }
        if self.is_empty() { Ok(()) } else { Err(Error::NotSymmetric) }
    }

    fn within(&self, square: Square) -> Result<Square, Error> {
        if square.row.max(square.column) < self.size {
            Ok(square)
        } else {
            Err(Error::OffBoard { square, size: self.size, columns: self.size })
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

    /// For each row of a board of up to 64, the columns where its queen may stand. Checkpoints record these.
    pub(crate) fn open_rows(&self) -> Vec<u64> {
        assert!(self.size <= LARGEST_NARROW);
        let mut open = vec![below(self.size); self.size];
        self.blocked().for_each(|square| open[square.row] &= !(1 << square.column));
        for queen in self.given() {
            let column = 1 << queen.column;
            for (row, open) in open.iter_mut().enumerate() {
                *open &= if row == queen.row {
                    column
                } else {
                    !self.rules.attacked(column, row.abs_diff(queen.row), self.size)
                };
            }
        }
        open
    }

    pub(crate) fn from_open_rows(open_rows: &[u64], rules: Rules) -> Self {
        let size = open_rows.len();
        let closed = |(row, open): (usize, &u64)| {
            members(below(size) & !open).map(move |column| Square::new(row, column))
        };
        Self { rules, blocked: open_rows.iter().enumerate().flat_map(closed).collect(), ..Self::empty(size) }
    }
}
