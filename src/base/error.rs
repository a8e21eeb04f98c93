//! What can go wrong in the library.

use std::mem::discriminant;

use crate::base::simd::{Backend, Kernel};
use crate::base::square::Square;

/// Why a request was refused or did not finish.
///
/// ```
/// let error = nq_fast::count(33).unwrap_err();
/// assert!(matches!(error, nq_fast::Error::TooLarge { limit: 32, .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than this task takes.
    #[error("N = {size} is too large for {task}: the range is 0 to {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The size asked for.
        size: usize,
        /// The largest size that the task takes.
        limit: usize,
        /// The task, in words.
        task: &'static str,
    },
    /// A square is not on the board.
    #[error("{square} is off the {size} by {size} board")]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The size of the board.
        size: usize,
    },
    /// Text does not describe a square or a board. The message names the place.
    #[error("{0}")]
    Syntax(String),
    /// The permutation method would take too long.
    #[error(
        "the permutation method tries all N! orders, so its range is 0 to 13; use the bitmask algorithm for N = {0}"
    )]
    TooManyPermutations(usize),
    /// Unique or symmetric solutions were asked of a board with given queens or blocked squares.
    #[error(
        "unique and symmetric solutions need an empty board: given queens and blocked squares break its symmetry"
    )]
    NotSymmetric,
    /// This CPU cannot run the kernel.
    #[error("this CPU lacks the {0} kernel; it has {available}", available = Kernel::available_names())]
    KernelUnavailable(Kernel),
    /// The count cannot fit in the memory allowed, even on one thread.
    #[error("this count needs at least {} MiB of memory, and only {} MiB is allowed", needed.div_ceil(1 << 20), limit >> 20)]
    #[non_exhaustive]
    NotEnoughMemory {
        /// The least that would do, in bytes.
        needed: u64,
        /// What was allowed, in bytes.
        limit: u64,
    },
    /// The options do not go together. The message says why.
    #[error("{0}")]
    Unsupported(String),
    /// A checkpoint or shard file cannot be used, and has been left as it is.
    #[error("{0}")]
    Checkpoint(String),
    /// A total was asked of shards that are not all finished.
    #[error("there is no total until every shard is finished")]
    Unfinished,
    /// Reading or writing failed.
    #[error("{message}")]
    #[non_exhaustive]
    Io {
        /// The kind of failure.
        kind: std::io::ErrorKind,
        /// What was being done, and the system's message.
        message: String,
    },
    /// The result failed a check, which points to a bug or to faulty hardware.
    #[error("{0}")]
    CheckFailed(String),
    /// The work was cancelled through its [`Monitor`](crate::Monitor).
    #[error("cancelled")]
    Cancelled,
}

/// What an [`Error`] comes down to, more finely than its variants tell.
///
/// ```
/// use nq_fast::{Cause, ShardSet};
///
/// assert_eq!(ShardSet::open(["README.md"]).unwrap_err().cause(), Cause::NotACheckpoint);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The board is larger than the task takes.
    TooLarge,
    /// The board is too large for a format that draws it.
    TooLargeToDraw,
    /// There are too many solutions for one picture.
    TooManyToDraw,
    /// A square is not on the board.
    OffBoard,
    /// Text cannot be read, for a reason other than the next two.
    Syntax,
    /// A listing could be read in several ways, or in none for sure.
    Ambiguous,
    /// A listing has solutions in two forms.
    TwoForms,
    /// The options do not go together, or not with this board.
    Unsupported,
    /// This CPU cannot run the kernel.
    KernelUnavailable,
    /// The work cannot fit in the memory allowed.
    NotEnoughMemory,
    /// Another process holds a checkpoint's lock.
    Locked,
    /// A checkpoint cannot be locked at all.
    CannotLock,
    /// A file is not a checkpoint.
    NotACheckpoint,
    /// A checkpoint is cut short or altered.
    Damaged,
    /// A checkpoint has a format version that this build does not know.
    NewerFormat,
    /// A checkpoint is of another board, or another shard.
    OtherCount,
    /// A checkpoint is of this count, but in another format version.
    OtherFormatVersion,
    /// Checkpoints cannot be used, for a reason other than those above.
    UnusableFiles,
    /// Some shards are not finished.
    Unfinished,
    /// Reading or writing failed.
    Io,
    /// A result failed a check.
    CheckFailed,
    /// The work was cancelled.
    Cancelled,
}

type Variant = fn(String) -> Error;

/// The causes that share a variant with others. Those variants were released with nothing but a message, so
/// the cause is kept as the message's last clause, which no file name or input can come after.
const CLAUSES: [(Cause, Variant, &str); 11] = [
    (Cause::TooLargeToDraw, Error::Unsupported, "a list of columns has no such limit"),
    (Cause::TooManyToDraw, Error::Unsupported, "a picture needs a limit"),
    (Cause::Ambiguous, Error::Syntax, "a size or a format may settle it"),
    (Cause::TwoForms, Error::Syntax, "if each is printed twice, one format must be chosen"),
    (Cause::Locked, Error::Checkpoint, "only one process may write it"),
    (Cause::CannotLock, Error::Checkpoint, "nothing would stop two processes from writing it"),
    (Cause::NotACheckpoint, Error::Checkpoint, "it has been left alone"),
    (Cause::Damaged, Error::Checkpoint, "it must be restored, or counted again"),
    (Cause::NewerFormat, Error::Checkpoint, "it needs that one"),
    (Cause::OtherCount, Error::Checkpoint, "each count needs files of its own"),
    (Cause::OtherFormatVersion, Error::Checkpoint, "the shards of a count share one version"),
];

impl Cause {
    /// An error with this cause, which must have a clause.
    pub(crate) fn error(self, details: impl std::fmt::Display) -> Error {
        let (_, variant, clause) =
            CLAUSES.iter().find(|(cause, ..)| *cause == self).expect("it has a clause");
        variant(format!("{details}; {clause}"))
    }
}

impl Error {
    /// What it comes down to.
    pub fn cause(&self) -> Cause {
        let finer = |message: &str, otherwise| {
            let is_its = |(_, variant, clause): &&(Cause, Variant, &str)| {
                message.ends_with(clause) && discriminant(&variant(String::new())) == discriminant(self)
            };
            CLAUSES.iter().find(is_its).map_or(otherwise, |&(cause, ..)| cause)
        };
        match self {
            Self::Syntax(message) => finer(message, Cause::Syntax),
            Self::Unsupported(message) => finer(message, Cause::Unsupported),
            Self::Checkpoint(message) => finer(message, Cause::UnusableFiles),
            Self::TooLarge { .. } | Self::TooManyPermutations(_) => Cause::TooLarge,
            Self::OffBoard { .. } => Cause::OffBoard,
            Self::NotSymmetric => Cause::Unsupported,
            Self::KernelUnavailable(_) => Cause::KernelUnavailable,
            Self::NotEnoughMemory { .. } => Cause::NotEnoughMemory,
            Self::Unfinished => Cause::Unfinished,
            Self::Io { .. } => Cause::Io,
            Self::CheckFailed(_) => Cause::CheckFailed,
            Self::Cancelled => Cause::Cancelled,
        }
    }

    pub(crate) fn check_base(base: u32) -> Result<(), Self> {
        if base > 1 {
            Err(Self::Unsupported(format!("columns count from 0 or from 1, not from {base}")))
        } else {
            Ok(())
        }
    }

    pub(crate) fn io(doing: impl std::fmt::Display, error: &std::io::Error) -> Self {
        Self::Io { kind: error.kind(), message: format!("{doing}: {error}") }
    }

    pub(crate) fn writing(error: std::io::Error) -> Self {
        Self::io("cannot write the output", &error)
    }

    pub(crate) fn check_memory(needed: u64, limit: Option<u64>) -> Result<(), Self> {
        limit
            .filter(|&limit| limit < needed)
            .map_or(Ok(()), |limit| Err(Self::NotEnoughMemory { needed, limit }))
    }

    pub(crate) fn check_size(size: usize, limit: usize, task: &'static str) -> Result<(), Self> {
        if size > limit { Err(Self::TooLarge { size, limit, task }) } else { Ok(()) }
    }
}

impl Kernel {
    pub(crate) fn backend(self) -> Result<Backend, Error> {
        self.detect().ok_or(Error::KernelUnavailable(self))
    }
}
