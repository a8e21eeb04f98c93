//! Remembers solutions, to find those that come twice.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::symmetry::canonical;
use crate::base::error::Error;

/// A set of solutions, each with a number such as its line, in about 25 bytes a solution.
///
/// Up to N = 25 it keeps the solutions themselves. Past that it compares 127 bits of a keyed hash.
///
/// ```
/// let mut seen = nq_fast::SolutionSet::up_to_symmetry();
/// assert_eq!(seen.insert(&[1, 3, 0, 2], 1), None);
/// assert_eq!(seen.insert(&[2, 0, 3, 1], 2), Some(1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct SolutionSet {
    up_to_symmetry: bool,
    /// In increasing order, which is how most programs list. `numbers` runs beside it.
    keys: Vec<u128>,
    numbers: Vec<u64>,
    /// Those that came out of order, until there are enough to be worth a merge.
    strays: HashMap<u128, u64>,
    hashers: [RandomState; 2],
}

impl SolutionSet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty set in which the rotations and reflections of a solution are the same solution.
    pub fn up_to_symmetry() -> Self {
        Self { up_to_symmetry: true, ..Self::default() }
    }

    /// Adds a solution that has passed [`verify`](crate::verify). If it was there, returns its number.
    pub fn insert(&mut self, columns: &[u32], number: u64) -> Option<u64> {
        let key = self.key(columns);
        // Every stray is below the last key.
        if self.keys.last().is_none_or(|&last| last < key) {
            self.keys.push(key);
            self.numbers.push(number);
            return None;
        }
        let earlier = self.find(key);
        if earlier.is_none() {
            self.strays.insert(key, number);
        }
        if self.strays.len() > 1000 + self.keys.len() / 32 {
            self.merge_strays();
        }
        earlier
    }

    /// Makes sure that the next [`insert`](Self::insert) has the memory that it needs.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] if the system refuses it.
    pub fn make_room(&mut self) -> Result<(), Error> {
        let more = self.strays.len() + 1;
        let room =
            self.keys.try_reserve(more).and(self.numbers.try_reserve(more)).and(self.strays.try_reserve(1));
        room.map_err(|_| Error::OutOfMemory)
    }

    /// Whether the set has this solution.
    pub fn contains(&self, columns: &[u32]) -> bool {
        self.find(self.key(columns)).is_some()
    }

    fn find(&self, key: u128) -> Option<u64> {
        let in_order = self.keys.binary_search(&key).ok().map(|index| self.numbers[index]);
        in_order.or_else(|| self.strays.get(&key).copied())
    }

    fn key(&self, columns: &[u32]) -> u128 {
        let least = self.up_to_symmetry.then(|| canonical(columns));
        let columns = least.as_deref().unwrap_or(columns);
        if columns.len() <= 25 {
            columns.iter().fold(1, |key, &column| key << 5 | u128::from(column))
        } else {
            let [high, low] = self.hashers.each_ref().map(|hasher| u128::from(hasher.hash_one(columns)));
            1 << 127 | high << 64 | low
        }
    }

    /// In place and from the back, so that it needs no second copy.
    fn merge_strays(&mut self) {
        let mut strays: Vec<_> = self.strays.drain().collect();
        strays.sort_unstable();
        let mut end = self.keys.len();
        self.keys.resize(end + strays.len(), 0);
        self.numbers.resize(end + strays.len(), 0);
        for (before, (key, number)) in strays.into_iter().enumerate().rev() {
            let start = self.keys[..end].partition_point(|&other| other < key);
            self.keys.copy_within(start..end, start + before + 1);
            self.numbers.copy_within(start..end, start + before + 1);
            (self.keys[start + before], self.numbers[start + before], end) = (key, number, start);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn solutions_in_any_order_keep_their_first_number() {
        let mut solutions: Vec<_> = crate::solutions(12).unwrap().zip(0..).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut solutions);
        let mut set = super::SolutionSet::new();
        assert!(solutions.iter().all(|(solution, number)| set.insert(solution.columns(), *number).is_none()));
        assert!(
            solutions.iter().all(|(solution, number)| set.insert(solution.columns(), 0) == Some(*number))
        );
        assert!(!set.contains(&[1, 3, 0, 2]));
    }
}
