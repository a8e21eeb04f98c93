//! Weights that have refuted one choice of diagonals, kept to refute others.
//!
//! If no square's sum is negative, whichever diagonals are open, then W is just a sum over the lines that a choice
//! takes. Choices differ from the first set in few diagonals, so that sum is short. One cut often refutes thousands.

use crate::base::simd::{Lanes, lane, set_lane};

/// The cuts in a bank, one in each lane.
const LANES: usize = 16;

pub(super) struct Cuts<S: Lanes> {
    simd: S,
    /// For each line, what W gains if a choice differs there; and last, W for the first set.
    banks: Vec<Vec<S::Words>>,
    most_banks: usize,
    added: usize,
    /// The bank that last refuted a choice, and is likeliest to refute the next.
    likeliest: usize,
}

impl<S: Lanes> Cuts<S> {
    pub(super) fn new(simd: S, most_banks: usize) -> Self {
        Self { simd, banks: Vec::new(), most_banks, added: 0, likeliest: 0 }
    }

    #[cfg(test)]
    pub(super) fn has_evicted(&self) -> bool {
        self.added > LANES * self.most_banks
    }

    /// Adds one, in place of the oldest if need be. `is_taken` says which lines the first set has.
    pub(super) fn add(&mut self, weights: &[i64], is_taken: &[bool]) {
        let (bank, at) = (self.added / LANES % self.most_banks, self.added % LANES);
        if bank == self.banks.len() {
            self.banks.push(vec![self.simd.int(0); is_taken.len() + 1]);
        }
        let mut first = 0;
        for ((gain, weight), &is_taken) in
            self.banks[bank].iter_mut().zip(weights.iter().map(|&weight| weight as i32)).zip(is_taken)
        {
            first += if is_taken { weight } else { 0 };
            set_lane(gain, at, if is_taken { -weight } else { weight });
        }
        set_lane(&mut self.banks[bank][is_taken.len()], at, first);
        self.added += 1;
    }

    /// Whether one refutes the choice that differs from the first set in these lines.
    #[inline(always)]
    pub(super) fn refute(&mut self, changes: &[u16]) -> bool {
        for bank in (self.likeliest..self.banks.len()).chain(0..self.likeliest) {
            let gains = &self.banks[bank];
            let mut slack = gains[gains.len() - 1];
            for &line in changes {
                slack = self.simd.add(slack, gains[usize::from(line)]);
            }
            if (0..LANES).fold(0, |signs, at| signs | lane::<i32>(&slack, at)) < 0 {
                self.likeliest = bank;
                return true;
            }
        }
        false
    }
}
