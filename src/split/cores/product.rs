//! The products of the two colours' entries, for all 16 by 16 choices of rows at once.
//!
//! Bounds: a stretch of sets is added up in 32 bits only if its largest entries prove that it fits. Otherwise each
//! product is taken alone, in 128 bits, and an entry that has saturated is recounted.

use std::ops::Range;

use bytemuck::{Pod, cast, cast_slice};

use crate::base::simd::{Entries, Simd, unrolled, vectorised};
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
    let mut largest = [[0u16; 32]; 2];
    // Of one length, so that one check of a tier serves all 16.
    let tables = factors.each_ref().map(|factor| factor.tables.map(|table| &table[..factor.tables[0].len()]));
    let mut grid: Grid<u32> = Grid::default();
    // The loops are written out because, without LTO, the compiler leaves them rolled.
    unrolled!(pass < 64 / S::BYTES, {
        let first_tile = pass * S::BYTES / 16;
        let mut sums = [[0u32; 32]; 8];
        for set in sets.clone() {
            let own = tiles(simd, &tables[0], factors[0].tiers[set], first_tile, 0);
            let other = tiles(simd, &tables[1], factors[1].tiers[set], first_tile, 1);
            // Three perfect shuffles transpose the second colour's tiles.
            let other = riffle(simd, riffle(simd, riffle(simd, other)));
            unrolled!(row < 8, { add_products([own[row], other[row]], &mut sums[row], &mut largest) });
        }
        for (row, sums) in sums.iter().enumerate() {
            for (tile, sums) in (first_tile..).zip(sums[..S::BYTES / 2].chunks_exact(8)) {
                grid[8 * (tile / 2) + row][8 * (tile % 2)..][..8].copy_from_slice(sums);
            }
        }
    });
    let weighted = grid.as_flattened().iter().zip(weights.as_flattened());
    let total = weighted.map(|(&sum, &weight)| u64::from(sum) * u64::from(weight)).sum();
    (total, largest.map(|entries| entries.into_iter().fold(0, u16::max)))
}

/// The rows of a vector's worth of one colour's tiles.
#[inline(always)]
fn tiles<S: Simd>(
    simd: S,
    tables: &[&[Entries]; MEMBERS],
    tier: u16,
    first_tile: usize,
    colour: usize,
) -> [S::Vector; 8] {
    let mut rows = [simd.zero(); 8];
    unrolled!(row < 8, {
        rows[row] = simd.join(
            #[inline(always)]
            |part| {
                let halves = [(first_tile + part) / 2, (first_tile + part) % 2];
                let entries = tables[8 * halves[colour] + row][usize::from(tier)];
                cast::<_, [[u8; 16]; 2]>(entries)[halves[1 - colour]]
            },
        )
    });
    rows
}

#[inline(always)]
fn add_products<V: Pod>(entries: [V; 2], sums: &mut [u32; 32], largest: &mut [[u16; 32]; 2]) {
    let (own, other) = cast_slice::<V, u16>(&entries).split_at(size_of::<V>() / 2);
    for (at, (&own, &other)) in own.iter().zip(other).enumerate() {
        sums[at] = sums[at].wrapping_add(u32::from(own) * u32::from(other));
        largest[0][at] = largest[0][at].max(own);
        largest[1][at] = largest[1][at].max(other);
    }
}

#[inline(always)]
fn riffle<S: Simd>(simd: S, rows: [S::Vector; 8]) -> [S::Vector; 8] {
    let mut out = rows;
    for i in 0..4 {
        [out[2 * i], out[2 * i + 1]] = simd.interleave16(rows[i], rows[i + 4]);
    }
    out
}
