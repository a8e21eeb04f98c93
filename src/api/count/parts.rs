//! The counts that a breakdown is made of, and the folder that holds their checkpoints.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Classic};
use crate::job::{self, Count, ShardFile, ShardSet};
use crate::split::numbering::{Kind, Problem, Version};

/// A way to break a count down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Breakdown {
    /// The column of the first row's queen
    Column,
    /// The solutions that use each square
    Square,
    /// No symmetry, a half turn or a quarter turn
    Symmetry,
    /// The placements on the first K rows: the textbook backtracker's nodes
    Depth,
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Breakdown {
    /// The rows whose squares it counts.
    pub(super) fn rows(self, n: usize) -> usize {
        match self {
            Self::Column => n.min(1),
            Self::Square => n,
            Self::Symmetry | Self::Depth => 0,
        }
    }

    /// For each of its rows, the squares that the queen can have. A checkpoint's board gives the same.
    pub(super) fn choices(self, board: Classic) -> Vec<Vec<Square>> {
        let mut choices = vec![Vec::new(); self.rows(board.size())];
        let Some(remainder) = board.remainder() else { return choices };
        let rows = choices.len();
        let given = board.given().filter(|queen| queen.row < rows);
        for square in given.chain(remainder.open_squares().take_while(|square| square.row < rows)) {
            choices[square.row].push(square);
        }
        choices
    }

    /// The squares that need a count with a queen given there. The only square of a row has the total.
    pub(super) fn squares(self, board: Classic) -> Vec<Square> {
        let open = self.choices(board).into_iter().filter(|row| row.len() > 1).flatten();
        open.filter(|&square| board.representative(square) == square).collect()
    }

    /// The checkpoint of the total, or of the part with a queen on `square`.
    pub(super) fn path(self, folder: &Path, square: Option<Square>) -> PathBuf {
        match square {
            Some(square) => folder.join(format!("by-{self}.{square}.nq")),
            None => folder.join(format!("by-{self}{}", job::TOTAL_OF_BREAKDOWN)),
        }
    }

    /// The path and the count of each checkpoint, with the total first.
    fn checkpoints(self, folder: &Path, board: Classic) -> Vec<(PathBuf, Count)> {
        let count = |problem| Count::Split { problem, version: Version::One };
        let kind = if self == Self::Symmetry { Kind::Unique } else { Kind::All };
        let total = count(Problem::new(board, kind));
        let part = |square| {
            let mut board = Board::clone(&board);
            board.place(square).expect("an open square is on the board");
            let board = board.as_classic().expect("a queen changes no rule");
            (self.path(folder, Some(square)), count(Problem::new(board, Kind::All)))
        };
        [(self.path(folder, None), total)]
            .into_iter()
            .chain(self.squares(board).into_iter().map(part))
            .collect()
    }

    /// Refuses a folder with any checkpoint that is not one of this breakdown's.
    pub(super) fn check_folder(self, folder: &Path, board: Classic) -> Result<(), Error> {
        let expected = self.checkpoints(folder, board);
        for (path, count) in job::counts_in(folder)? {
            let difference = match expected.iter().find(|(own, _)| *own == path) {
                Some((_, own)) => count.other_question(own),
                None => Some(format!("it is no part of this breakdown by {self}")),
            };
            if let Some(difference) = difference {
                return Err(Error::OtherCount(format!("cannot use {}: {difference}", path.display())));
            }
        }
        Ok(())
    }
}

/// The folder of a breakdown's checkpoints. Each is an ordinary one, for a [`ShardSet`] of its own.
///
/// ```
/// use nq_fast::{Board, Breakdown, Counter, Parts};
///
/// # let folder = tempfile::tempdir().unwrap();
/// Counter::new(Board::new(8)?).checkpoint(folder.path()).by_column()?;
/// let parts = Parts::find(folder.path())?.unwrap();
/// assert_eq!((parts.breakdown, parts.paths.len()), (Breakdown::Column, 5));
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parts {
    /// Which breakdown it is.
    pub breakdown: Breakdown,
    /// The size of the board.
    pub size: usize,
    /// The checkpoints that it needs, with the total's first. Those that have not been begun do not exist.
    pub paths: Vec<PathBuf>,
    /// Those that have been begun.
    pub files: Vec<ShardFile>,
}

impl Parts {
    /// `None` if `folder` is not that of a breakdown.
    ///
    /// # Errors
    ///
    /// If a checkpoint in it cannot be read, or is of another count.
    pub fn find(folder: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let folder = folder.as_ref();
        let kinds = [Breakdown::Column, Breakdown::Square, Breakdown::Symmetry];
        let Some(breakdown) = kinds.into_iter().find(|kind| kind.path(folder, None).is_file()) else {
            return Ok(None);
        };
        let total = ShardSet::open([breakdown.path(folder, None)])?;
        let board = total.board();
        let board = board.classic_for("a breakdown")?;
        breakdown.check_folder(folder, board)?;
        let mut paths: Vec<_> =
            breakdown.checkpoints(folder, board).into_iter().map(|(path, _)| path).collect();
        // Without any solution there is nothing to break down.
        if total.total() == Ok(0) {
            paths.truncate(1);
        }
        let mut files = Vec::new();
        for path in paths.iter().filter(|path| path.exists()) {
            files.extend(ShardSet::open([path])?.files().cloned());
        }
        Ok(Some(Self { breakdown, size: board.size(), paths, files }))
    }

    /// How much is done, from 0 to 1. Each part counts alike.
    pub fn fraction(&self) -> f64 {
        self.files.iter().map(|file| file.fraction).sum::<f64>() / self.paths.len() as f64
    }

    /// The wall time of all the parts together.
    pub fn seconds(&self) -> f64 {
        self.files.iter().map(|file| file.seconds).sum()
    }
}
