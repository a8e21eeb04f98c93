//! A board as variables and lines, which is what every formula is written from.

use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Rules, wrapped_diagonals};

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

    /// Its square in this row or, if it is a row, in this column.
    fn square(self, along: usize, n: usize) -> Option<Square> {
        let square = match self {
            Self::Row(row) => Square::new(row, along),
            Self::Column(column) => Square::new(along, column),
            Self::Rising(number) => Square::new(along, number.wrapping_sub(along)),
            Self::Falling(number) => Square::new(along, (along + n - 1).wrapping_sub(number)),
        };
        (square.column < n).then_some(square)
    }
}

pub(crate) struct Formula<'a> {
    pub board: &'a Board,
    pub n: usize,
    /// By line, its given queens.
    given: Vec<Vec<Square>>,
    /// The rows that have none, and the columns.
    vacant: [Vec<usize>; 2],
    /// If the whole is too large, some lines that have no model by themselves.
    pub part: Option<Vec<Line>>,
}

impl<'a> Formula<'a> {
    pub(crate) fn new(board: &'a Board) -> Result<Self, Error> {
        let n = board.size();
        let mut given = vec![Vec::new(); 6 * n];
        for queen in board.given() {
            Line::through(queen, n).iter().for_each(|line| given[line.index(n)].push(queen));
        }
        let vacant = [Line::Row, Line::Column]
            .map(|line| (0..n).filter(|&at| given[line(at).index(n)].is_empty()).collect());
        let mut formula = Self { board, n, given, vacant, part: None };
        if (0..n).flat_map(|row| formula.open_squares(Line::Row(row))).nth(MOST_SQUARES).is_some() {
            formula.part = Some(formula.contradictory_part().ok_or_else(|| {
                Error::Unsupported(format!("a formula may have at most {MOST_SQUARES} open squares"))
            })?);
        }
        Ok(formula)
    }

    /// The lines that given and forced queens hold, up to where they go wrong.
    fn contradictory_part(&self) -> Option<Vec<Line>> {
        let dead_end = self.board.as_classic()?.dead_end()?;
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

    /// A given queen's own square, or one that is neither blocked nor on a line with a given queen.
    fn is_open(&self, square: Square) -> bool {
        match Line::through(square, self.n).iter().any(|line| !self.given[line.index(self.n)].is_empty()) {
            true => self.given[square.row].contains(&square),
            false => self.board.allows(square),
        }
    }

    pub(super) fn open_squares(&self, line: Line) -> impl Iterator<Item = Square> {
        let given = &self.given[line.index(self.n)];
        let crossing =
            if given.is_empty() { &self.vacant[usize::from(matches!(line, Line::Row(_)))][..] } else { &[] };
        let squares = crossing.iter().filter_map(move |&along| line.square(along, self.n));
        given.iter().copied().chain(squares.filter(|&square| self.is_open(square)))
    }

    /// What the rules add to the classic lines: sets of two or more open squares, of which at most one has a queen.
    pub(super) fn further_conflicts(&self) -> Vec<Vec<Square>> {
        let (n, rules) = (self.n, self.board.rules());
        let open = |row| self.open_squares(Line::Row(row));
        let mut sets = Vec::new();
        match rules {
            Rules::Classic => {}
            Rules::Superqueens => {
                for upper in (0..n).flat_map(open) {
                    let lower = (upper.row + 1..n.min(upper.row + 3)).flat_map(open);
                    let leaps = lower
                        .filter(|&lower| !upper.attacks(lower) && rules.fault(upper, lower, n).is_some());
                    sets.extend(leaps.map(|lower| vec![upper, lower]));
                }
            }
            Rules::Toroidal => {
                sets.resize(2 * n, Vec::new());
                for square in (0..n).flat_map(open) {
                    let [rising, falling] = wrapped_diagonals(square, n);
                    sets[rising].push(square);
                    sets[n + falling].push(square);
                }
                sets.retain(|squares| squares.len() > 1);
            }
        }
        sets
    }

    /// Those that hold no queen, for a formula that has a variable for every square. A queen may be given on one.
    pub(super) fn closed_squares(&self) -> impl Iterator<Item = Square> {
        let all = (0..self.n).flat_map(|row| (0..self.n).map(move |column| Square::new(row, column)));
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
        let pieces = match self.board.rules() {
            Rules::Classic => "queens",
            Rules::Superqueens => "superqueens",
            Rules::Toroidal => "queens on a torus",
        };
        format!("{} {pieces}, from nq-fast{part}", self.n)
    }
}
