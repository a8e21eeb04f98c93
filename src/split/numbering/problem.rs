//! Which count is being numbered.

use crate::base::bits::below;
use crate::board::Classic;

/// The largest board that has a numbering. Its diagonals of one colour fill a `u64`.
pub(crate) const LARGEST_SPLIT: usize = 32;

/// It is always under the classic rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    /// For each row, the columns where a queen may stand.
    pub open_rows: Vec<u64>,
    pub kind: Kind,
}

/// Which solutions are counted. Only an empty board has any but all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    All,
    Unique,
    HalfTurn,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Unique => "only unique",
            Self::HalfTurn => "only half-turn",
        }
    }
}

impl Problem {
    pub(crate) fn new(board: Classic, kind: Kind) -> Self {
        Self { open_rows: board.open_rows(), kind }
    }

    pub(crate) fn empty(n: usize, kind: Kind) -> Self {
        Self { open_rows: vec![below(n); n], kind }
    }

    pub(crate) fn n(&self) -> usize {
        self.open_rows.len()
    }

    pub(crate) fn is_empty_board(&self) -> bool {
        self.open_rows.iter().all(|&row| row == below(self.n()))
    }

    /// How this differs from the `wanted` one, in words.
    pub(crate) fn difference(&self, wanted: &Self) -> Option<String> {
        if self.n() != wanted.n() {
            Some(format!("it is for N = {}, not N = {}", self.n(), wanted.n()))
        } else if self.open_rows != wanted.open_rows {
            Some("it is for a board with other given queens or blocked squares".into())
        } else if self.kind != wanted.kind {
            Some(format!("it counts {} solutions, not {}", self.kind.name(), wanted.kind.name()))
        } else {
            None
        }
    }
}
