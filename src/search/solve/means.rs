//! What the searches of a board run with, and how they share its memory.

use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::board::Solution;

/// The most solutions that are held to be sorted, and the most memory for those that any one search holds.
const MOST_KEPT: u64 = 1 << 17;
const MOST_KEPT_BYTES: u64 = 128 << 20;

/// A share of the memory, in eighths.
#[derive(Clone, Copy)]
pub(super) enum Share {
    /// That of the search by rows, of the tightest, and of kept solutions.
    Small = 1,
    Bounded = 2,
    Exact = 3,
    /// That of the bounded search where there is no other.
    Alone = 7,
}

#[derive(Clone)]
pub(crate) struct Means {
    pub backend: Backend,
    pub seed: u64,
    /// For the whole process, in bytes.
    pub memory: Option<u64>,
    pub monitor: Monitor,
}

impl Means {
    pub(crate) fn new(backend: Backend, memory: Option<u64>, monitor: &Monitor) -> Self {
        Self { backend, seed: 0, memory, monitor: monitor.clone() }
    }

    /// For work whose progress is not that of the whole.
    pub(crate) fn without_progress(&self) -> Self {
        Self { monitor: self.monitor.without_progress(), ..*self }
    }

    pub(super) fn bytes(&self, share: Share) -> u64 {
        self.memory.unwrap_or(u64::MAX).saturating_sub(PROGRAM_BYTES) / 8 * share as u64
    }

    /// Refuses a search whose share is less than it needs.
    pub(super) fn check_room(&self, share: Share, needed: u64) -> Result<(), Error> {
        Error::check_memory(PROGRAM_BYTES + needed.div_ceil(share as u64) * 8, self.memory)
    }

    /// How many solutions of a board of this size each of the four searches may hold.
    pub(crate) fn most_kept(&self, n: usize) -> u64 {
        // Their list doubles as it grows, and the allocator takes some bytes of its own.
        let each = (n * size_of::<u32>() + 2 * size_of::<Solution>() + 16) as u64;
        ((self.bytes(Share::Small) / 4).min(MOST_KEPT_BYTES) / each).clamp(1, MOST_KEPT)
    }
}
