//! What can go wrong in the library.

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
    #[error("{square} is off the {size} by {columns} board")]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The size of the board, or the rows of a rectangle.
        size: usize,
        /// Its columns.
        columns: usize,
    },
    /// Text does not describe a square or a board. The message names the place.
    #[error("{0}")]
    Syntax(String),
    /// A listing could be read in several ways, or in none for sure.
    #[error("{0}; a size or a format may settle it")]
    Ambiguous(String),
    /// A line of a listing is neither part of a board nor text that can be accounted for.
    #[error("{0}")]
    Unaccounted(String),
    /// A listing may be a [stream](crate::Format::Stream) of columns.
    #[error("{0}; nothing marks where a board ends")]
    Unmarked(String),
    /// A listing has solutions in two forms.
    #[error("{0}; if each is printed twice, one format must be chosen")]
    TwoForms(String),
    /// A drawing may use its marks in another sense than the usual one.
    #[error("{cause}")]
    #[non_exhaustive]
    OtherMarks {
        /// Why it seems so.
        cause: String,
        /// The likely [`Marks`](crate::Marks).
        likely: String,
    },
    /// The board is too large for a format that draws it.
    #[error("{0}; a list of columns has no such limit")]
    TooLargeToDraw(String),
    /// There are too many solutions for one picture.
    #[error("{0}")]
    TooManyToDraw(String),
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
    /// The system refused more memory.
    #[error("out of memory: the system refused more; raise the limit, or use a smaller input")]
    OutOfMemory,
    /// The options do not go together. The message says why.
    #[error("{0}")]
    Unsupported(String),
    /// Another process holds a checkpoint's lock.
    #[error("{0}; only one process may write it")]
    Locked(String),
    /// A checkpoint cannot be locked at all.
    #[error("{0}; nothing would stop two processes from writing it")]
    CannotLock(String),
    /// A file is not a checkpoint.
    #[error("{0}; it has been left alone")]
    NotACheckpoint(String),
    /// A checkpoint is cut short or altered.
    #[error("{0}; it must be restored, or counted again")]
    Damaged(String),
    /// A checkpoint has a format version that this build does not know.
    #[error("{0}; it needs that one")]
    NewerFormat(String),
    /// A checkpoint is of another board, or another shard.
    #[error("{0}; each count needs files of its own")]
    OtherCount(String),
    /// A checkpoint is of this count, but in another format version.
    #[error("{0}; the shards of a count share one version")]
    OtherFormatVersion(String),
    /// A checkpoint cannot be used for some other reason, and has been left as it is.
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

/// A variant that holds only its message.
pub(crate) type Variant = fn(String) -> Error;

impl Error {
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

    /// Whether this much can be allocated now. A plain allocation that fails would end the process.
    pub(crate) fn check_allocation(bytes: usize) -> Result<(), Self> {
        Vec::<u8>::new().try_reserve_exact(bytes).map_err(|_| Self::OutOfMemory)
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
