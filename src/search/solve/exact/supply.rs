//! Hands the choices of diagonals out to threads, in two stages. First come the held sets alone, to be *sifted* while the
//! other kind of diagonal may stay empty. Then come the choices that the survivors make.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::choices::{Choices, Group};
use super::sizes::Sizes;
use crate::base::bits::GOLDEN;

/// The groups that are handed out from at once. More threads than that share them.
const SHELVES: usize = 8;

/// A group, which gives its memory back when the last thread has done with it.
#[derive(Default)]
pub(super) struct Listed {
    group: Group,
    bytes_in_use: Arc<AtomicU64>,
}

impl Drop for Listed {
    fn drop(&mut self) {
        self.bytes_in_use.fetch_sub(self.group.bytes(), Relaxed);
    }
}

/// Some choices of a group or, without one, some held sets.
#[derive(Default)]
pub(super) struct Batch {
    pub listed: Option<Arc<Listed>>,
    pub numbers: Range<u64>,
}

pub(super) struct Supply {
    pub choices: Choices,
    pub is_sifting: bool,
    /// The held sets that were left when sifting was given up.
    #[cfg(test)]
    pub unsifted: u64,
    sizes: Sizes,
    seed: u64,
    survivors: Mutex<Vec<u64>>,
    /// What is left of some groups.
    shelves: [Mutex<Batch>; SHELVES],
    bytes_in_use: Arc<AtomicU64>,
    /// How many held sets or groups have been begun.
    begun: AtomicU64,
    /// How many choices those groups have, and how many of them have been handed out.
    listed: AtomicU64,
    handed_out: AtomicU64,
    /// Whether a group was too large to list.
    has_failed: AtomicBool,
}

/// No panic can leave what it guards half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Supply {
    pub(super) fn new(choices: Choices, sizes: Sizes, seed: u64) -> Self {
        Self {
            choices,
            is_sifting: true,
            #[cfg(test)]
            unsifted: 0,
            sizes,
            seed,
            survivors: Mutex::default(),
            shelves: Default::default(),
            bytes_in_use: Arc::default(),
            begun: 0.into(),
            listed: 0.into(),
            handed_out: 0.into(),
            has_failed: false.into(),
        }
    }

    /// How many held sets or groups this stage has.
    fn len(&self) -> u64 {
        if self.is_sifting { self.choices.held_sets() } else { self.choices.groups() }
    }

    /// Those in an even mix, since a prime step visits each once. The seed says where it starts.
    fn mixed(&self, at: u64) -> u64 {
        let start = u128::from(self.seed.wrapping_mul(GOLDEN));
        ((start + u128::from(at + 1) * 0x1fff_ffff_ffff_ffff) % u128::from(self.len())) as u64
    }

    /// The next `most` of them, if there are any.
    fn begin(&self, most: u64) -> Option<Range<u64>> {
        let len = self.len();
        let advance = |begun| (begun < len).then(|| len.min(begun + most));
        let start = self.begun.fetch_update(Relaxed, Relaxed, advance).ok()?;
        Some(start..len.min(start + most))
    }

    /// Up to `most`, by preference from this thread's own shelf. `None` if there are no more, or no memory for more yet.
    pub(super) fn next(&self, thread: usize, most: u64) -> Option<Batch> {
        if self.is_sifting {
            let numbers = if self.is_sifting_useless() { None } else { self.begin(most) };
            return numbers.map(|numbers| Batch { listed: None, numbers });
        }
        (0..SHELVES).find_map(|step| {
            let mut shelf = lock(&self.shelves[(thread + step) % SHELVES]);
            while shelf.numbers.is_empty() {
                shelf.listed = None;
                *shelf = self.list_next_group()?;
            }
            let numbers = shelf.numbers.start..shelf.numbers.end.min(shelf.numbers.start + most);
            shelf.numbers.start = numbers.end;
            self.handed_out.fetch_add(numbers.end - numbers.start, Relaxed);
            Some(Batch { listed: shelf.listed.clone(), numbers })
        })
    }

    fn is_sifting_useless(&self) -> bool {
        let survivors = lock(&self.survivors).len();
        survivors > self.sizes.survivors && 2 * survivors as u64 > self.begun.load(Relaxed)
    }

    fn list_next_group(&self) -> Option<Batch> {
        if self.has_failed() {
            return None;
        }
        let at_worst = self.sizes.halves as u64 * Group::BYTES_PER_HALF;
        let reserve =
            |in_use: u64| Some(in_use + at_worst).filter(|&bytes| bytes <= self.sizes.bytes_for_groups);
        self.bytes_in_use.fetch_update(Relaxed, Relaxed, reserve).ok()?;
        let group = self.begin(1).and_then(|numbers| {
            let group = self.choices.group(self.mixed(numbers.start), self.sizes.halves);
            self.has_failed.fetch_or(group.is_none(), Relaxed);
            group
        });
        self.bytes_in_use.fetch_add(group.as_ref().map_or(0, Group::bytes), Relaxed);
        self.bytes_in_use.fetch_sub(at_worst, Relaxed);

        let listed = Listed { group: group?, bytes_in_use: self.bytes_in_use.clone() };
        self.listed.fetch_add(listed.group.len, Relaxed);
        Some(Batch { numbers: 0..listed.group.len, listed: Some(Arc::new(listed)) })
    }

    /// The diagonals in which one of a batch differs from the first set.
    #[inline(always)]
    pub(super) fn changes(&self, listed: Option<&Listed>, number: u64, lines: &mut Vec<u16>) {
        lines.clear();
        match listed {
            Some(listed) => self.choices.add_changes(&listed.group, number, lines),
            None => self.choices.add_held_changes(self.mixed(number), lines),
        }
    }

    pub(super) fn note_survivor(&self, number: u64) {
        lock(&self.survivors).push(number);
    }

    /// No set may still be in a thread's hands. Those that were never handed out survive too.
    pub(super) fn end_sifting(&mut self) {
        let mut is_kept = vec![false; self.len() as usize];
        #[cfg(test)]
        {
            self.unsifted = self.len() - self.begun.load(Relaxed);
        }
        for number in lock(&self.survivors).drain(..).chain(self.begun.swap(0, Relaxed)..self.len()) {
            is_kept[self.mixed(number) as usize] = true;
        }
        self.choices.keep_held(&is_kept);
        self.is_sifting = false;
    }

    pub(super) fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    /// Whether every choice has been handed out.
    pub(super) fn is_spent(&self) -> bool {
        let is_all_listed = !self.is_sifting && !self.has_failed() && self.begun.load(Relaxed) == self.len();
        is_all_listed && self.handed_out.load(Relaxed) == self.listed.load(Relaxed)
    }

    fn share_begun(&self) -> f64 {
        self.begun.load(Relaxed) as f64 / (self.len() + 1) as f64
    }

    /// About the share that is done, of the stage that it is in.
    pub(super) fn done(&self) -> f64 {
        self.share_begun() * (1 + self.handed_out.load(Relaxed)) as f64
            / (1 + self.listed.load(Relaxed)) as f64
    }

    pub(super) fn expected_choices(&self) -> f64 {
        self.listed.load(Relaxed) as f64 / self.share_begun().max(f64::MIN_POSITIVE)
    }
}
