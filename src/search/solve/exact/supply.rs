//! Hands the choices of diagonals out to threads, in two stages. First come the held sets alone, to be *sifted* while the
//! other kind of diagonal may stay empty. Then come the choices that the survivors make.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::choices::{Choices, Group};

/// The groups that are held at once. More threads than that share them.
const SHELVES: usize = 8;
/// Sifting is given up once more sets than this have survived, and they are most of those tried.
const MOST_SURVIVORS: usize = 256;

/// Some choices of a group or, without one, some held sets.
pub(in crate::search::solve) type Batch = (Option<Arc<Group>>, Range<u64>);

pub(in crate::search::solve) struct Supply {
    pub choices: Choices,
    pub is_sifting: bool,
    survivors: Mutex<Vec<u64>>,
    /// Groups, each with how many of its choices have been handed out.
    shelves: [Mutex<(Arc<Group>, u64)>; SHELVES],
    /// How many held sets or groups have been begun, and how many choices those groups have.
    begun: AtomicU64,
    listed: AtomicU64,
    /// Whether a group was too large to list.
    has_failed: AtomicBool,
}

/// The numbers below `len` in an even mix, since a prime step visits each once.
fn mixed(at: u64, len: u64) -> u64 {
    (u128::from(at + 1) * 0x1fff_ffff_ffff_ffff % u128::from(len)) as u64
}

/// No panic can leave what it guards half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Supply {
    pub(in crate::search::solve) fn new(choices: Choices) -> Self {
        let (survivors, shelves, begun, listed, has_failed) = Default::default();
        Self { choices, is_sifting: true, survivors, shelves, begun, listed, has_failed }
    }

    /// The next `most` numbers below `len`, if there are any.
    fn begin(&self, most: u64, len: u64) -> Option<Range<u64>> {
        let start = self
            .begun
            .fetch_update(Relaxed, Relaxed, |begun| (begun < len).then(|| len.min(begun + most)))
            .ok()?;
        Some(start..len.min(start + most))
    }

    /// Up to `most`, by preference from this thread's own shelf.
    pub(in crate::search::solve) fn next(&self, thread: usize, most: u64) -> Option<Batch> {
        if self.is_sifting {
            let survivors = lock(&self.survivors).len();
            let is_useless = survivors > MOST_SURVIVORS && 2 * survivors as u64 > self.begun.load(Relaxed);
            return if is_useless { None } else { Some((None, self.begin(most, self.choices.held().1)?)) };
        }
        (0..SHELVES).find_map(|step| {
            let (group, taken) = &mut *lock(&self.shelves[(thread + step) % SHELVES]);
            while *taken == group.len {
                let groups = self.choices.groups() as u64;
                let number = self.begin(1, groups).filter(|_| !self.has_failed())?.start;
                let listed = self.choices.group(mixed(number, groups) as usize);
                self.has_failed.fetch_or(listed.is_none(), Relaxed);
                (*group, *taken) = (Arc::new(listed?), 0);
                self.listed.fetch_add(group.len, Relaxed);
            }
            let numbers = *taken..group.len.min(*taken + most);
            *taken = numbers.end;
            Some((Some(group.clone()), numbers))
        })
    }

    /// The diagonals in which one of a batch differs from the first set.
    #[inline(always)]
    pub(in crate::search::solve) fn changes(&self, group: Option<&Group>, number: u64, lines: &mut Vec<u16>) {
        lines.clear();
        match group {
            Some(group) => self.choices.add_changes(group, number, lines),
            None => self.choices.add_held_changes(mixed(number, self.choices.held().1), lines),
        }
    }

    pub(in crate::search::solve) fn note_survivor(&self, number: u64) {
        lock(&self.survivors).push(number);
    }

    /// No set may still be in a thread's hands. Those that were never handed out survive too.
    pub(in crate::search::solve) fn end_sifting(&mut self) {
        let len = self.choices.held().1;
        let mut is_kept = vec![false; len as usize];
        for number in lock(&self.survivors).drain(..).chain(self.begun.swap(0, Relaxed)..len) {
            is_kept[mixed(number, len) as usize] = true;
        }
        self.choices.keep_held(|set| is_kept[set]);
        self.is_sifting = false;
    }

    pub(in crate::search::solve) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// About the share that is done, of the stage that it is in.
    pub(in crate::search::solve) fn done(&self) -> f64 {
        let len = if self.is_sifting { self.choices.held().1 } else { self.choices.groups() as u64 };
        self.begun.load(Relaxed) as f64 / (len + 1) as f64
    }

    pub(in crate::search::solve) fn expected_choices(&self) -> f64 {
        self.listed.load(Relaxed) as f64 / self.done().max(f64::MIN_POSITIVE)
    }
}
