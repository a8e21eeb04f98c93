//! How much the exact search holds at once.

use super::choices::{Choices, Group};

/// Measured, and rounded up: a worker's bound and stack, and one bank of its cuts, on the largest board.
const BYTES_PER_WORKER: u64 = 2 << 20;
const BYTES_PER_BANK: u64 = 50_000;
/// Measured: fewer let more choices through, and more take longer to try than a choice takes to refute.
const MOST_BANKS: u64 = 128;
const MOST_HALVES: u64 = 1 << 21;

#[derive(Clone, Copy)]
pub(in crate::search::solve) struct Sizes {
    /// The most held sets.
    pub entries: usize,
    pub(super) workers: usize,
    /// The banks of cuts that each keeps.
    pub(super) banks: usize,
    /// The most halves on one side of a group, and the memory of all groups together.
    pub(super) halves: usize,
    pub(super) bytes_for_groups: u64,
    /// Sifting is given up once more sets than this have survived, and they are most of those tried.
    pub(super) survivors: usize,
}

impl Sizes {
    /// For up to so many held sets, within `bytes`. `None` if not even one worker fits.
    pub fn within(bytes: u64, entries: usize) -> Option<Self> {
        let quarter = bytes / 4;
        let full_worker = BYTES_PER_WORKER + MOST_BANKS * BYTES_PER_BANK;
        let workers = (quarter / full_worker).clamp(1, rayon::current_num_threads() as u64);
        let banks = (quarter / workers).checked_sub(BYTES_PER_WORKER + BYTES_PER_BANK)? / BYTES_PER_BANK + 1;
        Some(Self {
            entries: (quarter / Choices::BYTES_PER_ENTRY).min(entries as u64) as usize,
            workers: workers as usize,
            banks: banks.min(MOST_BANKS) as usize,
            halves: (quarter / Group::BYTES_PER_HALF).min(MOST_HALVES) as usize,
            bytes_for_groups: 2 * quarter,
            survivors: 256,
        })
    }
}
