//! What can go wrong in the library.

use crate::simd::{Backend, Kernel};
use crate::square::Square;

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
    /// Unique solutions were asked of a board with given queens or blocked squares.
    #[error("unique solutions need an empty board: given queens and blocked squares break its symmetry")]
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

impl Error {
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
