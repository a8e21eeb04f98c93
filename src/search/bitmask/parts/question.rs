//! What the backtracker can be asked to count, and which parts each question has.

use super::edges::ByEdges;
use super::matching::Matching;
use super::position::{Groups, Part, Position};
use super::rectangle::{self, Constrained, Empty, binomial};
use super::rows::Rows;
use super::torus::BySlope;
use crate::base::bits::{below, members};
use crate::base::square::Square;
use crate::board::{Board, Rectangle, Rules};

/// On a smaller classic board, listing the queens on the edges takes longer than they save.
const CLASSIC_EDGES_FROM: usize = 13;
/// A count has at most 2 to the power of this many pieces.
const MOST_PIECE_BITS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// The solutions of a square board or, if it is empty and no torus, their classes.
    Board {
        rules: Rules,
        open_rows: Vec<u64>,
        is_unique: bool,
    },
    /// It must be [normal](Rectangle::normal).
    Rectangle(Rectangle),
    QuarterTurns {
        n: usize,
    },
}

impl Question {
    /// For a board of up to 64.
    pub(crate) fn of_board(board: &Board, is_unique: bool) -> Self {
        Self::Board { rules: board.rules(), open_rows: board.open_rows(), is_unique }
    }

    pub(super) fn groups(&self) -> Box<dyn Groups> {
        match self {
            Self::Board { rules, open_rows, is_unique } => of_board(*rules, open_rows, *is_unique),
            Self::Rectangle(rectangle) => of_rectangle(rectangle),
            &Self::QuarterTurns { n } => Box::new(move || {
                let part = |matching| Part { position: Position::Matching(matching), weight: 1 << (n / 4) };
                Vec::from_iter(Matching::new(n).map(part))
            }),
        }
    }

    /// What the weighted sum is divided by.
    pub(in crate::search::bitmask) fn divisor(&self) -> u128 {
        match self {
            Self::Board { open_rows, is_unique: true, .. } if open_rows.len() > 1 => 8,
            _ => 1,
        }
    }

    /// The number of pieces. It grows with the work, so that a piece is worth the line that a checkpoint gives it.
    pub(in crate::search::bitmask) fn pieces(&self) -> u64 {
        let bits = match self {
            Self::Board { open_rows, .. } => {
                open_rows.iter().filter(|open| open.count_ones() > 1).count().saturating_sub(10)
            }
            Self::QuarterTurns { n } => (n / 4 * 2).saturating_sub(16),
            Self::Rectangle(rectangle) => {
                let [shorter, longer] = rectangle.sides();
                let queens = rectangle.queens().saturating_sub(rectangle.given().count()).min(shorter);
                let sets = u128::from(binomial(shorter, queens));
                let rooks = (longer - queens + 1..=longer)
                    .fold(sets, |ways, columns| ways.saturating_mul(columns as u128));
                (rooks.ilog2() as usize / 2).saturating_sub(13)
            }
        };
        1 << bits.min(MOST_PIECE_BITS)
    }
}

fn of_board(rules: Rules, open_rows: &[u64], is_unique: bool) -> Box<dyn Groups> {
    let n = open_rows.len();
    let mut rows = Rows::new(rules, n, below(n), |row| open_rows[row]);
    let is_empty = n > 1 && open_rows.iter().all(|&open| open == below(n));
    match rules {
        _ if rules.rules_out(n) => Box::new(Vec::new),
        Rules::Toroidal if is_empty => Box::new(BySlope::new(n)),
        Rules::Classic if is_empty && !is_unique && n < CLASSIC_EDGES_FROM => {
            Box::new(move || rectangle::mirrored(rows.clone(), 1))
        }
        _ if is_empty => Box::new(ByEdges { rules, n, has_turns: is_unique }),
        _ => {
            // The rows that have no choice are left out of the search.
            let only_square = |row: usize| Square::new(row, open_rows[row].trailing_zeros() as usize);
            let settled = members(below(n)).filter(|&row| open_rows[row].count_ones() == 1);
            let is_peaceful = rows.place(&settled.map(only_square).collect::<Vec<_>>());
            Box::new(move || Vec::from_iter(is_peaceful.then(|| Part::of_rows(rows.clone(), 1))))
        }
    }
}

fn of_rectangle(rectangle: &Rectangle) -> Box<dyn Groups> {
    let [rows, columns] = rectangle.sides();
    match rectangle.queens().checked_sub(rectangle.given().count()) {
        Some(queens @ 1..) if queens <= rows && rectangle.is_empty() => {
            Box::new(Empty::new(rows, columns, queens))
        }
        Some(queens) if queens <= rows => {
            Box::new(Constrained::new(&rectangle.open_rows(), rectangle.columns(), queens))
        }
        _ => Box::new(Vec::new),
    }
}
