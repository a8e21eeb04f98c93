//! Which options go together, and up to what size.

use super::counter::{Counter, Subject};
use crate::base::algorithm::Algorithm;
use crate::base::error::Error;
use crate::board::{Board, Classic, LARGEST_NARROW, Rules};
use crate::job::{LATEST_VERSION, PARTS_VERSION, Recount};
use crate::search::backtrack::permutation;
use crate::search::bitmask::LARGEST_QUARTER_TURN;
use crate::split::numbering::{LARGEST_SPLIT, Version, v3};

pub(super) fn refuse<T>(cause: &str) -> Result<T, Error> {
    Err(Error::Unsupported(cause.into()))
}

impl Counter {
    /// Finds what is wrong with the options, without doing any work.
    ///
    /// # Errors
    ///
    /// If the board is too large for the algorithm, the options do not go together, or this CPU lacks the kernel.
    pub fn check(&self) -> Result<(), Error> {
        if self.recount != Recount::default() && self.checkpoint.is_none() {
            return refuse("only a checkpoint has pieces to count again");
        }
        let is_plain = !(self.unique || self.turn.is_some() || self.is_in_units());
        if self.most.is_some() && !(is_plain && self.may_backtrack()) {
            return refuse(
                "a limit is for a plain count: without classes, symmetry, a checkpoint or a method of its own",
            );
        }
        if self.unique {
            self.board_for("a count of unique solutions")?.check_for_classes()?;
        }
        if self.turn.is_some() {
            if !self.classic_for("a count of symmetric solutions")?.is_empty() {
                return Err(Error::NotSymmetric);
            }
            if self.unique || matches!(self.algorithm, Algorithm::Classic | Algorithm::Permutation) {
                return refuse("symmetric solutions have searches of their own, and no classes");
            }
        }
        match self.splittable() {
            Some(board) => self.check_splittable(board)?,
            None => self.check_for_backtracker()?,
        }
        self.kernel.backend().map(drop)
    }

    fn may_backtrack(&self) -> bool {
        matches!(self.algorithm, Algorithm::Auto | Algorithm::Bitmask)
    }

    fn check_for_backtracker(&self) -> Result<(), Error> {
        if !self.may_backtrack() {
            self.classic_for(&format!("the {} algorithm", self.algorithm))?;
            return refuse("the quarter turn has no split");
        }
        self.check_version(|number| number == PARTS_VERSION)?;
        match &self.subject {
            Subject::Board(board) if board.rules() == Rules::Toroidal && self.is_in_units() => refuse(
                "a toroidal count takes no checkpoint or shard yet, since its parts are still to change",
            ),
            Subject::Board(board) => {
                Error::check_size(board.size(), LARGEST_QUARTER_TURN, "the quarter turn")
            }
            Subject::Rectangle(_) => Ok(()),
        }
    }

    fn check_splittable(&self, board: Classic) -> Result<(), Error> {
        let n = board.size();
        if self.is_in_units() && !matches!(self.algorithm, Algorithm::Auto | Algorithm::Split) {
            let algorithm = self.algorithm;
            return refuse(&format!(
                "checkpoints and shards of this count use the split, not the {algorithm} algorithm"
            ));
        }
        let (limit, task) = match (self.turn, self.algorithm) {
            (Some(_), Algorithm::Bitmask) => (LARGEST_SPLIT, "the half turn by the bitmask algorithm"),
            (Some(_), _) => (v3::LARGEST, "the half turn"),
            (None, Algorithm::Permutation) if n > permutation::LARGEST => {
                return Err(Error::TooManyPermutations(n));
            }
            _ if self.most.is_some() => (Board::LARGEST, "a count with a limit"),
            _ if self.is_in_units() => (LARGEST_SPLIT, "checkpoints and shards"),
            _ if board.is_empty() => (LARGEST_SPLIT, "counting an empty board"),
            (None, Algorithm::Split) => (LARGEST_SPLIT, "the colour split"),
            (None, Algorithm::Classic) => (LARGEST_NARROW, "the classic algorithm"),
            _ => (Board::LARGEST, "a constrained board"),
        };
        Error::check_size(n, limit, task)?;
        let takes = |version: Version| version.takes(&self.problem(board));
        self.check_version(|number| Version::from_number(number.into()).is_some_and(takes))
    }

    fn check_version(&self, is_for_this_count: impl Fn(u32) -> bool) -> Result<(), Error> {
        const KINDS: &str = "1 is for any classic total, 2 for empty boards from N = 1, 3 for half turns, \
            and 4 for quarter turns, superqueens, rectangles and other numbers of queens";
        match self.format_version {
            Some(number) if !(1..=LATEST_VERSION).contains(&number) => {
                refuse(&format!("the format versions are 1 to {LATEST_VERSION}"))
            }
            Some(number) if !is_for_this_count(number) => {
                refuse(&format!("format version {number} is not for this count: {KINDS}"))
            }
            _ => Ok(()),
        }
    }
}
