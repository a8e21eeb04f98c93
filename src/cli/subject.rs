//! What a count is of, and how the commands name that.

use nq_fast::{Board, Rectangle, Rules};
use serde_json::Value;

use crate::cli::runtime::output::plural;

pub(crate) enum Subject {
    Board(Board),
    Rectangle(Rectangle),
}

impl Subject {
    pub(crate) fn longer_side(&self) -> usize {
        match self {
            Self::Board(board) => board.size(),
            Self::Rectangle(rectangle) => rectangle.rows().max(rectangle.columns()),
        }
    }

    /// The board, if it is square and classic.
    pub(crate) fn classic(&self) -> Option<&Board> {
        match self {
            Self::Board(board) if board.rules() == Rules::Classic => Some(board),
            _ => None,
        }
    }

    /// As in `N = 8`, `N = 13, toroidal` and `5x8, 3 queens`.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Board(board) if board.rules() == Rules::Classic => format!("N = {}", board.size()),
            Self::Board(board) => format!("N = {}, {}", board.size(), board.rules()),
            Self::Rectangle(board) => {
                format!("{}x{}, {}", board.rows(), board.columns(), plural(board.queens(), "queen"))
            }
        }
    }

    /// `object` with the fields that name it.
    pub(crate) fn json(&self, mut object: Value) -> Value {
        match self {
            Self::Board(board) => {
                object["n"] = board.size().into();
                object["rules"] = board.rules().to_string().into();
            }
            Self::Rectangle(board) => {
                object["n"] = (board.rows() == board.columns()).then_some(board.rows()).into();
                object["rules"] = Rules::Classic.to_string().into();
                object["rows"] = board.rows().into();
                object["columns"] = board.columns().into();
                object["queens"] = board.queens().into();
            }
        }
        object
    }
}
