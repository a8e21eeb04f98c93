//! The products of the two colours' entries, for all 16 by 16 choices of rows at once.
//!
//! Bounds: a stretch of sets is added up in 32 bits only if its largest entries prove that it fits. Otherwise each
//! product is taken alone, in 128 bits, and an entry that has saturated is recounted.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{bytes_of, cast_slice};

use crate::base::simd::{Entries, Simd, vectorised};
use crate::split::numbering::sides::{ByColour, Colour};
use crate::split::numbering::v2::{Choice, MEMBERS};

/// The odd column sets whose products are added up in 32 bits.
const STRETCH: usize = 64;

/// By member of the second family, then of the first.
pub(super) type Grid<T> = [[T; MEMBERS]; MEMBERS];

/// One colour's entries at one column step.
pub(super) struct Factor<'a> {
    /// By anchor.
    pub tables: [&'a [Entries]; MEMBERS],
    /// By odd column set.
    pub tiers: &'a [u16],
}

impl Factor<'_> {
    /// This factor must be `colour`'s.
    pub(super) fn entry(&self, colour: Colour, choice: Choice, set: usize) -> u16 {
        let table = self.tables[choice[colour.other()]];
        table[usize::from(self.tiers[set])].0[choice[colour]]
    }
}

/// Gives the exact entry of a colour, for a choice and an odd column set.
type Recount<'a> = &'a dyn Fn(Colour, Choice, usize) -> u64;

/// The weighted sum over `sets`. An entry of `limit` or more is recounted.
pub(super) fn dot<S: Simd>(
    simd: S,
    factors: &ByColour<Factor>,
    sets: Range<usize>,
    weights: &Grid<u32>,
    limit: u16,
    recount: Recount,
) -> u128 {
    let exact = |colour: Colour, choice, set| match factors[colour].entry(colour, choice, set) {
        entry if entry < limit => entry.into(),
        _ if factors[colour.other()].entry(colour.other(), choice, set) == 0 => 0,
        _ => recount(colour, choice, set),
    };
    let mut total = 0;
    for start in sets.clone().step_by(STRETCH) {
        let stretch = start..sets.end.min(start + STRETCH);
        let (sum, largest) = vectorised!(simd, narrow_sum(simd, factors, stretch.clone(), weights));
        let is_exact = largest.iter().all(|&entry| entry < limit);
        let fits = u64::from(largest[0]) * u64::from(largest[1]) * (STRETCH as u64) < 1 << 32;
        total += if is_exact && fits { sum.into() } else { dot_one_by_one(stretch, weights, &exact) };
    }
    total
}

/// The same, one product at a time.
pub(super) fn dot_one_by_one(sets: Range<usize>, weights: &Grid<u32>, entry: Recount) -> u128 {
    let mut sum = 0;
    for (second, weights) in weights.iter().enumerate() {
        for (first, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0) {
            for set in sets.clone() {
                let [own, other] = Colour::BOTH.map(|colour| u128::from(entry(colour, [first, second], set)));
                sum += u128::from(weight) * own * other;
            }
        }
    }
    sum
}

/// The weighted sum, if nothing wrapped, and the largest entry of each colour.
///
/// The grid is four tiles of 8 by 8, and each 16-byte part of a vector works on one.
#[inline(always)]
fn narrow_sum<S: Simd>(
    simd: S,
    factors: &[Factor; 2],
    sets: Range<usize>,
    weights: &Grid<u32>,
) -> (u64, [u16; 2]) {
    let parts = S::BYTES / 16;
    let width = S::BYTES / size_of::<u16>();
    let mut largest = [[0u16; 32]; 2];
    // Of one length, so that one check of a tier serves all 16.
    let tables = factors.each_ref().map(|factor| factor.tables.map(|table| &table[..factor.tables[0].len()]));
    let mut grid: Grid<u32> = Grid::default();
    for first_tile in (0..4).step_by(parts) {
        let mut sums = [[0u32; 32]; 8];
        for set in sets.clone() {
            let tiers = [0, 1].map(|colour| usize::from(factors[colour].tiers[set]));
            let mut tiles = [[simd.zero(); 8]; 2];
            for (colour, tile) in tiles.iter_mut().enumerate() {
                for (row, vector) in tile.iter_mut().enumerate() {
                    *vector = simd.join(
                        #[inline(always)]
                        |part| {
                            let halves = [(first_tile + part) / 2, (first_tile + part) % 2];
                            bytes_of(&tables[colour][8 * halves[colour] + row][tiers[colour]]).as_chunks().0
                                [halves[1 - colour]]
                        },
                    );
                }
            }
            // Three perfect shuffles transpose the second colour's tiles.
            tiles[1] = riffle(simd, riffle(simd, riffle(simd, tiles[1])));
            let [own, other]: [&[u16]; 2] = from_fn(|colour| cast_slice(&tiles[colour]));
            for (row, sums) in sums.iter_mut().enumerate() {
                for at in 0..width {
                    let (a, b) = (own[row * width + at], other[row * width + at]);
                    sums[at] = sums[at].wrapping_add(u32::from(a) * u32::from(b));
                    (largest[0][at], largest[1][at]) = (largest[0][at].max(a), largest[1][at].max(b));
                }
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            for (tile, sums) in (first_tile..).zip(sums[..width].chunks_exact(8)) {
                grid[8 * (tile / 2) + row][8 * (tile % 2)..][..8].copy_from_slice(sums);
            }
        }
    }
    let weighted = grid.as_flattened().iter().zip(weights.as_flattened());
    let total = weighted.map(|(&sum, &weight)| u64::from(sum) * u64::from(weight)).sum();
    (total, largest.map(|entries| entries.into_iter().fold(0, u16::max)))
}

#[inline(always)]
fn riffle<S: Simd>(simd: S, rows: [S::Vector; 8]) -> [S::Vector; 8] {
    let mut out = rows;
    for i in 0..4 {
        [out[2 * i], out[2 * i + 1]] = simd.interleave16(rows[i], rows[i + 4]);
    }
    out
}
