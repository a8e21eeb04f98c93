//! The products of the two colours' entries, for all 16 by 16 choices of rows at once.
//!
//! Bounds: a batch is added up in 32 bits only if its largest entries prove that it fits. Otherwise each
//! product is taken alone, in 128 bits, and an entry that has saturated is recounted.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{bytes_of, cast_slice};

use crate::numbering::v2::MEMBERS;
use crate::simd::{Entry, Simd, vectorised};

/// The odd column sets whose products are added up in 32 bits.
const BATCH: usize = 64;

/// By member of the second family, then of the first.
pub(super) type Grid<T> = [[T; MEMBERS]; MEMBERS];

/// One colour's entries at one column step.
pub(super) struct Factor<'a> {
    /// By anchor.
    pub tables: [&'a [Entry]; MEMBERS],
    /// By odd column set.
    pub tiers: &'a [u16],
}

impl Factor<'_> {
    #[inline(always)]
    pub(super) fn entry(&self, anchor: usize, set: usize) -> &Entry {
        &self.tables[anchor][usize::from(self.tiers[set])]
    }
}

/// The weighted sum over `sets`. An entry of `limit` or more is replaced by `recount(colour, [first, second], set)`.
pub(super) fn dot<S: Simd>(
    simd: S,
    factors: &[Factor; 2],
    sets: Range<usize>,
    weights: &Grid<u32>,
    limit: u16,
    recount: &dyn Fn(usize, [usize; 2], usize) -> u64,
) -> u128 {
    let mut total = 0;
    for start in sets.clone().step_by(BATCH) {
        let batch = start..sets.end.min(start + BATCH);
        let (sum, largest) = vectorised!(simd, narrow_sum(simd, factors, batch.clone(), weights));
        if largest.iter().all(|&entry| entry < limit)
            && u64::from(largest[0]) * u64::from(largest[1]) * (BATCH as u64) < 1 << 32
        {
            total += u128::from(sum);
            continue;
        }
        for (set, (second, weights)) in
            batch.flat_map(|set| weights.iter().enumerate().map(move |row| (set, row)))
        {
            for (first, &weight) in weights.iter().enumerate() {
                let entries =
                    [factors[0].entry(second, set).0[first], factors[1].entry(first, set).0[second]];
                let exact = |colour: usize| match entries[colour] {
                    entry if entry < limit => u128::from(entry),
                    _ => recount(colour, [first, second], set).into(),
                };
                if weight > 0 && !entries.contains(&0) {
                    total += u128::from(weight) * exact(0) * exact(1);
                }
            }
        }
    }
    total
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
    let (parts, lanes) = (S::BYTES / 16, S::BYTES / 2);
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
                for lane in 0..lanes {
                    let (a, b) = (own[row * lanes + lane], other[row * lanes + lane]);
                    sums[lane] = sums[lane].wrapping_add(u32::from(a) * u32::from(b));
                    (largest[0][lane], largest[1][lane]) = (largest[0][lane].max(a), largest[1][lane].max(b));
                }
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            for (tile, sums) in (first_tile..).zip(sums[..lanes].chunks_exact(8)) {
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
