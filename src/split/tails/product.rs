//! The weighted dot product of the two colours' tables.
//!
//! Bounds: a known entry is below 2^15, so a product is below 2^30 and the at most 12,870 products
//! of a cell add up to less than 2^44. With weights below 2^7, the 64 cells of a window stay below
//! 2^57. Everything past that is a `u128`, which 6 * 32! fits.

use std::ops::Range;

use bytemuck::bytes_of;

use super::table::{Table, UNKNOWN};
use crate::base::simd::{Simd, vectorised};

/// The second table must have had its blocks transposed. `exact(cell, tier)` gives the product of
/// two entries, for where one overflowed.
pub(super) fn dot<S: Simd>(
    simd: S,
    tables: [&Table<S>; 2],
    [cells, tiers]: &[Range<usize>; 2],
    weight: &impl Fn(usize, bool) -> u32,
    exact: &dyn Fn(usize, usize) -> u128,
) -> u128 {
    let mut total = 0;
    for first_cell in (0..cells.end).step_by(S::BYTES) {
        for (tied, tiers) in [(false, 0..tiers.start), (true, tiers.clone())] {
            if tiers.is_empty() {
                continue;
            }
            let mut unknown =
                |cell: usize, tier: usize| total += u128::from(weight(cell, tied)) * exact(cell, tier);
            let sums = vectorised!(simd, sum_by_cell(tables, first_cell, tiers, &mut unknown));
            let weighted = (first_cell..cells.end)
                .zip(&sums[..S::BYTES])
                .map(|(cell, sum)| u64::from(weight(cell, tied)) * sum);
            total += u128::from(weighted.sum::<u64>());
        }
    }
    total
}

/// For each cell of one window, the products over `tiers`, less those that it reports as `unknown`.
#[inline(always)]
fn sum_by_cell<S: Simd>(
    tables: [&Table<S>; 2],
    first_cell: usize,
    tiers: Range<usize>,
    unknown: &mut dyn FnMut(usize, usize),
) -> [u64; 64] {
    // Products of `low` bytes alone are below 2^16, so 32 bits hold their sums.
    let (mut sums32, mut sums64) = ([0u32; 64], [0u64; 64]);
    for first_tier in (tiers.start / S::BYTES * S::BYTES..tiers.end).step_by(S::BYTES) {
        let (low_a, high_a) = tables[0].block(first_cell / S::BYTES, first_tier);
        let (low_b, high_b) = tables[1].block(first_tier / S::BYTES, first_cell);
        let within = tiers.start.saturating_sub(first_tier)..S::BYTES.min(tiers.end - first_tier);
        if high_a.is_none() && high_b.is_none() {
            let (mut sums, mut largest) = (sums32, [0; 64]);
            for (a, b) in low_a[within.clone()].iter().zip(&low_b[within.clone()]) {
                for (i, (&a, &b)) in bytes_of(a).iter().zip(bytes_of(b)).enumerate() {
                    sums[i] += u32::from(u16::from(a) * u16::from(b));
                    largest[i] = a.max(b).max(largest[i]);
                }
            }
            if largest.into_iter().fold(0, u8::max) != UNKNOWN {
                sums32 = sums;
                continue;
            }
        }
        let zero: S::Vector = bytemuck::Zeroable::zeroed();
        for tier in within {
            let low = [bytes_of(&low_a[tier]), bytes_of(&low_b[tier])];
            let high = [high_a, high_b].map(|high| bytes_of(high.map_or(&zero, |high| &high[tier])));
            let entry =
                |colour: usize, i: usize| u32::from(low[colour][i]) + 128 * u32::from(high[colour][i]);
            let is_unknown = |i: usize| low[0][i].max(low[1][i]).max(high[0][i].max(high[1][i])) == UNKNOWN;
            let mut any_unknown = false;
            for (i, sum) in sums64[..S::BYTES].iter_mut().enumerate() {
                *sum += u64::from(if is_unknown(i) { 0 } else { entry(0, i) * entry(1, i) });
                any_unknown |= is_unknown(i);
            }
            if any_unknown {
                // Large entries often meet a zero, and then need no recount.
                (0..S::BYTES)
                    .filter(|&i| is_unknown(i) && entry(0, i) != 0 && entry(1, i) != 0)
                    .for_each(|i| unknown(first_cell + i, first_tier + tier));
            }
        }
    }
    std::array::from_fn(|i| sums64[i] + u64::from(sums32[i]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::{Backend, with_simd};

    const CELL: usize = 70;
    const TIER: usize = 3;

    /// Multiplies an entry that `fill` makes by one of 300. A recount says a million.
    fn product<S: Simd>(simd: S, wide: bool, fill: impl Fn(&mut Table<S>)) -> u128 {
        let [mut first, mut second] = [Table::new(wide), Table::new(true)];
        first.reset(100, 10);
        second.reset(10, 100);
        fill(&mut first);
        (0..300).for_each(|_| second.increment(simd, TIER, CELL));
        second.transpose_blocks(simd);
        let recount = |cell, tier| {
            if (cell, tier) == (CELL, TIER) { 1_000_000 } else { panic!("{cell} {tier} is known") }
        };
        dot(simd, [&first, &second], &[100..100, 10..10], &|_, _| 1, &recount)
    }

    fn check_escapes<S: Simd>(simd: S) {
        let counted_to = |wide, value| {
            product(simd, wide, |table| (0..value).for_each(|_| table.increment(simd, CELL, TIER)))
        };
        for (wide, limit) in [(false, 254), (true, 255 * 128 + 126)] {
            for value in [0, 254, 255, 256, limit, limit + 1, 70_000] {
                assert_eq!(counted_to(wide, value), if value <= limit { value * 300 } else { 1_000_000 });
            }
        }

        let raised_at_once_to = |amount: u16| {
            let mut amounts = [0; 64];
            amounts[CELL % S::BYTES] = amount;
            product(simd, true, |table| table.carry(simd, CELL / S::BYTES, TIER, &amounts))
        };
        assert_eq!(raised_at_once_to(255 * 128 - 1), (255 * 128 - 1) * 300);
        assert_eq!(raised_at_once_to(255 * 128), 1_000_000);
    }

    #[test]
    fn an_entry_is_exact_up_to_its_limit_and_recounted_from_there() {
        for backend in Backend::under_test() {
            with_simd!(backend, simd => check_escapes(simd));
        }
    }
}
