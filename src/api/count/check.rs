//! Which options go together, and up to what size.

use super::counter::Counter;
use super::symmetric::Turn;
use crate::api::algorithm::Algorithm;
use crate::base::error::Error;
use crate::board::{Board, LARGEST_NARROW};
use crate::job::Recount;
use crate::search::backtrack::permutation;
use crate::split::numbering::{LARGEST_SPLIT, Version, v3};

impl Counter {
    /// Finds what is wrong with the options, without doing any work.
    ///
    /// # Errors
    ///
    /// If the board is too large for the algorithm, the options do not go together, or this CPU lacks the kernel.
    pub fn check(&self) -> Result<(), Error> {
        let n = self.board.classic_for("a count")?.size();
        let refuse = |cause: &str| Err(Error::Unsupported(cause.into()));
        let is_textbook = matches!(self.algorithm, Algorithm::Classic | Algorithm::Permutation);
        if self.recount != Recount::default() && self.checkpoint.is_none() {
            return refuse("only a checkpoint has pieces to count again");
        }
        if self.is_in_units() && self.method() != Algorithm::Split {
            return refuse(&format!(
                "checkpoints and shards use the split, not the {} algorithm",
                self.algorithm
            ));
        }
        let is_plain = !(self.unique || self.turn.is_some() || self.is_in_units());
        if self.most.is_some()
            && !(is_plain && matches!(self.algorithm, Algorithm::Auto | Algorithm::Bitmask))
        {
            return refuse(
                "a limit is for a plain count: without classes, symmetry, a checkpoint or a method of its own",
            );
        }
        if (self.unique || self.turn.is_some()) && !self.board.is_empty() {
            return Err(Error::NotSymmetric);
        }
        let (limit, task) = match (self.turn, self.method()) {
            (Some(_), _) if self.unique || is_textbook => {
                return refuse("symmetric solutions have searches of their own, and no classes");
            }
            (Some(Turn::Quarter), Algorithm::Split) => {
                return refuse("the quarter turn has no split, checkpoint or shard");
            }
            (Some(Turn::Quarter), _) => (LARGEST_NARROW, "the quarter turn"),
            (Some(Turn::Half), Algorithm::Bitmask) => {
                (LARGEST_SPLIT, "the half turn by the bitmask algorithm")
            }
            (Some(Turn::Half), _) => (v3::LARGEST, "the half turn"),
            (None, Algorithm::Permutation) if n > permutation::LARGEST => {
                return Err(Error::TooManyPermutations(n));
            }
            _ if self.most.is_some() => (Board::LARGEST, "a count with a limit"),
            _ if self.is_in_units() => (LARGEST_SPLIT, "checkpoints and shards"),
            _ if self.board.is_empty() => (LARGEST_SPLIT, "counting an empty board"),
            (None, Algorithm::Split) => (LARGEST_SPLIT, "the colour split"),
            (None, Algorithm::Classic) => (LARGEST_NARROW, "the classic algorithm"),
            _ => (Board::LARGEST, "a constrained board"),
        };
        Error::check_size(n, limit, task)?;
        self.asked_version().and(self.kernel.backend()).map(drop)
    }

    pub(super) fn asked_version(&self) -> Result<Option<Version>, Error> {
        let Some(number) = self.format_version else { return Ok(None) };
        match Version::from_number(number.into()) {
            None => Err(Error::Unsupported(format!("the format versions are 1 to {}", Version::ALL.len()))),
            Some(version) if !version.takes(&self.problem()?) => {
                let kinds = "1 is for any total, 2 for empty boards from N = 1, and 3 for half turns";
                Err(Error::Unsupported(format!("format version {number} is not for this count: {kinds}")))
            }
            version => Ok(version),
        }
    }
}
