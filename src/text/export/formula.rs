//! A board as variables and lines, which is what every formula is written from.

use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::Board;

/// The most squares with a variable of their own.
const MOST_SQUARES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Line {
    Row(usize),
    Column(usize),
    /// By row + column.
    Rising(usize),
    /// By row - column + N - 1.
    Falling(usize),
}

impl Line {
    pub(crate) fn through(Square { row, column }: Square, n: usize) -> [Self; 4] {
        [
            Self::Row(row),
            Self::Column(column),
            Self::Rising(row + column),
            Self::Falling(row + n - 1 - column),
        ]
    }

    pub(super) fn all(n: usize) -> impl Iterator<Item = Self> {
        let diagonals = 0..(2 * n).saturating_sub(1);
        let straight = (0..n).map(Self::Row).chain((0..n).map(Self::Column));
        straight.chain(diagonals.clone().map(Self::Rising)).chain(diagonals.map(Self::Falling))
    }

    /// Its position among [all](Self::all) the lines.
    pub(crate) fn index(self, n: usize) -> usize {
        match self {
            Self::Row(row) => row,
            Self::Column(column) => n + column,
            Self::Rising(number) => 2 * n + number,
            Self::Falling(number) => 4 * n - 1 + number,
        }
    }

    pub(crate) fn needs_queen(self) -> bool {
        matches!(self, Self::Row(_) | Self::Column(_))
    }

    fn squares(self, n: usize) -> impl Iterator<Item = Square> {
        let square = move |along: usize| match self {
            Self::Row(row) => Square::new(row, along),
            Self::Column(column) => Square::new(along, column),
            Self::Rising(number) => Square::new(along, number.wrapping_sub(along)),
            Self::Falling(number) => Square::new(along, (along + n - 1).wrapping_sub(number)),
        };
        (0..n).map(square).filter(move |square| square.column < n)
    }
}

pub(crate) struct Formula<'a> {
    pub board: &'a Board,
    pub n: usize,
    /// By line, whether a given queen has it.
    is_taken: Vec<bool>,
    /// If the whole is too large, some lines that have no model by themselves.
    pub part: Option<Vec<Line>>,
}

impl<'a> Formula<'a> {
    pub(crate) fn new(board: &'a Board) -> Result<Self, Error> {
        let n = board.size();
        let mut is_taken = vec![false; 6 * n];
        board
            .given()
            .flat_map(|queen| Line::through(queen, n))
            .for_each(|line| is_taken[line.index(n)] = true);
        let mut formula = Self { board, n, is_taken, part: None };
        if (0..n).flat_map(|row| formula.open_squares(Line::Row(row))).nth(MOST_SQUARES).is_some() {
            formula.part = Some(formula.contradictory_part().ok_or_else(|| {
                Error::Unsupported(format!("a formula may have at most {MOST_SQUARES} open squares"))
            })?);
        }
        Ok(formula)
    }

    /// The lines that given and forced queens hold, up to where they go wrong.
    fn contradictory_part(&self) -> Option<Vec<Line>> {
        let dead_end = self.board.dead_end()?;
        let queens = self.board.given().chain(dead_end.forced);
        let mut lines: Vec<_> = queens.flat_map(|queen| Line::through(queen, self.n)).collect();
        lines.extend(dead_end.row.map(Line::Row).into_iter().chain(dead_end.column.map(Line::Column)));
        lines.sort_unstable();
        lines.dedup();
        let is_small = lines.iter().flat_map(|&line| self.open_squares(line)).nth(4 * MOST_SQUARES).is_none();
        is_small.then_some(lines)
    }

    pub(super) fn lines(&self) -> Vec<Line> {
        self.part.clone().unwrap_or_else(|| Line::all(self.n).collect())
    }

    /// A given queen's own square, or one that is neither blocked nor attacked by a given queen.
    fn is_open(&self, square: Square) -> bool {
        match Line::through(square, self.n).iter().any(|line| self.is_taken[line.index(self.n)]) {
            true => self.board.is_given(square),
            false => self.board.allows(square),
        }
    }

    pub(super) fn open_squares(&self, line: Line) -> impl Iterator<Item = Square> {
        line.squares(self.n).filter(|&square| self.is_open(square))
    }

    /// Those that hold no queen, for a formula that has a variable for every square. A queen may be given on one.
    pub(super) fn closed_squares(&self) -> impl Iterator<Item = Square> {
        let all = (0..self.n).flat_map(|row| Line::Row(row).squares(self.n));
        all.filter(|&square| !self.is_open(square) || !self.board.allows(square))
    }

    /// The same, but on a large board only those that have a variable anyway.
    pub(super) fn zeros(&self) -> Vec<Square> {
        match self.n * self.n <= MOST_SQUARES {
            true => self.closed_squares().collect(),
            false => self.board.given().filter(|&queen| !self.board.allows(queen)).collect(),
        }
    }

    /// The number of a square's variable.
    pub(crate) fn variable(&self, square: Square) -> usize {
        square.row * self.n + square.column + 1
    }

    /// What the formula is, for a comment.
    pub(super) fn description(&self) -> String {
        let part = if self.part.is_some() {
            "; only the lines that forced moves refute, since the whole is too large"
        } else {
            ""
        };
        format!("{} queens, from nq-fast{part}", self.n)
    }
}
