//! Each operation of each instruction set against the portable one.

use bytemuck::{bytes_of, cast_slice};
use fastrand::Rng;

use super::kernel::{Backend, with_simd};
use super::portable::Portable;
use super::slots::{Entries, FALLING, PLANES, Planes, Slots, tally_one_by_one};
use super::vector::{Group, NOTHING, Simd};

/// Applies the same expression to whole vectors and, with [`Portable`], to each 16-byte part of them.
macro_rules! same_by_parts {
    ($simd:ident, $inputs:expr, |$s:ident, $a:ident, $b:ident| $($operation:expr),*) => {$(
        let ($s, [$a, $b]) = ($simd, $inputs.map(|bytes| $simd.load(bytes)));
        let whole = $operation;
        for (part, found) in bytes_of(&whole).chunks(16).enumerate() {
            let ($s, [$a, $b]) = (Portable, $inputs.map(|bytes| Portable.load(&bytes[16 * part..])));
            assert_eq!(found, bytes_of(&$operation), "{}", stringify!($operation));
        }
    )*};
}

/// Bytes that are often 0 or 255, in runs.
fn awkward_bytes(random: &mut Rng) -> [u8; 64] {
    let words: [u32; 16] =
        std::array::from_fn(|_| [0, !0, 1 << random.u32(..32), random.u32(..), 255][random.usize(..5)]);
    bytemuck::cast(words)
}

#[allow(unused_variables, reason = "some operations take one vector")]
fn check_operations<S: Simd>(simd: S, random: &mut Rng) {
    let (first, second, bits, word) =
        (awkward_bytes(random), awkward_bytes(random), random.u32(..32), random.u32(..));
    same_by_parts!(
        simd,
        [&first[..], &second[..]],
        |s, a, b| s.splat32(word),
        s.and(a, b),
        s.or(a, b),
        s.xor(a, b),
        s.and_not(a, b),
        s.and32(a, b),
        s.or32(a, b),
        s.xor32(a, b),
        s.and_not32(a, b),
        s.min32(a, b),
        s.shift_left32(a, bits),
        s.shift_right32(a, bits),
        s.shift_left32(a, 32 + bits),
        s.shift_right32(a, 32 + bits),
        s.shift_each_left32(a, s.and(b, s.splat32(word % 128))),
        s.shift_each_right32(a, s.and(b, s.splat32(word % 128))),
        s.shift_each_left64(a, s.shift_each_right64(b, s.load(cast_slice(&[57u64; 8])))),
        s.shift_each_right64(a, s.shift_each_right64(b, s.load(cast_slice(&[57u64; 8])))),
        s.add32(a, b),
        s.subtract32(a, b),
        s.subtract64(a, b),
        s.multiply16(a, b),
        s.count_ones32(a),
        s.lowest_bit32(a),
        s.bit_index32(s.lowest_bit32(s.or(a, s.splat32(1 << 31)))),
        s.clear_unless32(a, word, b, 1 << bits),
        s.count_ones(a),
        s.saturating_add(a, b),
        s.interleave(a, b)[0],
        s.interleave(a, b)[1],
        s.interleave16(a, b)[0],
        s.interleave16(a, b)[1]
    );

    let (a, bytes) = (simd.load(&first), &first[..S::BYTES]);
    let parts = || bytes.chunks(16).map(|part| Portable.load(part)).rev();
    assert_eq!(simd.nonzero32(a), parts().fold(0, |set, part| set << 4 | Portable.nonzero32(part)));
    assert_eq!(simd.nonzero_bytes(a), parts().fold(0, |set, part| set << 16 | Portable.nonzero_bytes(part)));
    let mut nearly_full = [254; 64];
    nearly_full[random.usize(..64)] = 255;
    assert_eq!(simd.any_full(simd.load(&nearly_full)), nearly_full[..S::BYTES].contains(&255));
    assert_eq!(bytes_of(&simd.join(|part| first.as_chunks().0[part])), bytes);

    // These cross the parts, so they are checked against their definitions.
    let indices = [(); 64].map(|()| if random.bool() { NOTHING } else { random.u8(..S::BYTES as u8) });
    let picked = indices.map(|index| bytes.get(usize::from(index)).copied().unwrap_or(0));
    assert_eq!(bytes_of(&simd.shuffle(a, &simd.prepare_shuffle(simd.load(&indices)))), &picked[..S::BYTES]);
    let lanes = word % (1 << (S::BYTES / 4));
    let kept: Vec<u8> =
        crate::base::bits::members(lanes).flat_map(|lane| &bytes[4 * lane..][..4]).copied().collect();
    assert_eq!(bytes_of(&simd.pack32(a, simd.prepare_packing(lanes)))[..kept.len()], kept);

    let (group, mut found, mut expected) = (Group(bytemuck::cast(first)), [0; 8], [0; 8]);
    simd.compress_group(&group, word as u8, &mut found);
    Portable.compress_group(&group, word as u8, &mut expected);
    assert_eq!(cast_slice::<_, u8>(&found), cast_slice::<_, u8>(&expected));
    assert_eq!(
        simd.lanes_with(&group, 1 << bits | 1 << 40),
        Portable.lanes_with(&group, 1 << bits | 1 << 40)
    );
}

/// Grows lanes from nothing by these queens, and counts pairs on them. Lanes are laid out and ordered as each
/// instruction set likes, so the operations on them are compared by what they add up to.
fn grow_and_count<S: Slots>(simd: S, seed: u64) -> Vec<[u16; 16]> {
    let (random, mut blocks, mut len) = (&mut Rng::with_seed(seed), vec![S::EMPTY_PLACEMENT], 1);
    for _ in 0..4 {
        let queens = (0..5).map(|_| 1 << random.u32(..32) | 1 << random.u32(32..64)).collect();
        let parents = || (0..5).map(|queen| (&blocks[..], queen));
        let mut grown = vec![S::EMPTY_PLACEMENT; 1024 / S::BLOCK];
        assert!(simd.sift(parents(), &queens, &mut []).is_none());
        len = simd.sift(parents(), &queens, &mut grown).unwrap().lanes();
        grown.truncate(len.div_ceil(S::BLOCK));
        blocks = grown;
    }
    let mut count = || {
        let (rows, starts) =
            ([(); 2].map(|()| [(); 16].map(|()| random.u8(..16))), [(); 2].map(|()| random.usize(..16)));
        let mut entry = Entries([(); 16].map(|()| [0, 255, u16::MAX - 100][random.usize(..3)]));
        let (mask, mut planes) = (
            simd.prepare_mask([(); 16].map(|()| random.bool())),
            Planes([bytemuck::Zeroable::zeroed(); PLANES]),
        );
        for set in 0..len.div_ceil(S::LANES) {
            simd.transpose(&blocks, set, &mut planes);
            let [rising, falling] =
                [starts[0], FALLING + starts[1]].map(|start| planes.0[start..].first_chunk().unwrap());
            let [upper, lower] =
                rows.map(|rows| simd.pick(simd.spared(rising, falling), simd.prepare_picks(rows)));
            let ([a, b], c) = ([[upper, lower], [lower, upper]], [upper, upper]);
            simd.add_sums(&mut entry, simd.tally_crosswise(&[a], &[c]), mask);
            simd.add_sums(&mut entry, simd.tally_crosswise(&[a, b, c, a, b], &[a, c, a, b, b]), mask);

            // A fold holds just the first half of the lanes, so it serves only if the others are dead.
            let (spared, picks) = (simd.spared(rising, falling), rows.map(|rows| simd.prepare_picks(rows)));
            let folds = S::FOLDS && len <= set * S::LANES + S::LANES / 2;
            let picks = if folds { [simd.fold(picks), simd.fold([picks[1], picks[0]])] } else { picks };
            let other = simd.spared(planes.0.first_chunk().unwrap(), falling);
            let [left, right] = [spared, other].map(|spared| picks.map(|picks| simd.pick(spared, picks)));
            simd.add_sums(&mut entry, tally_one_by_one(simd, &[left], &[right], usize::from(!folds)), mask);
        }
        entry.0
    };
    vec![count(), count()]
}

#[test]
fn every_operation_equals_the_portable_one() {
    let mut random = Rng::with_seed(1);
    for backend in Backend::under_test() {
        (0..2000).for_each(|_| with_simd!(backend, simd => check_operations(simd, &mut random)));
        (0..300).for_each(|seed| {
            assert_eq!(
                with_simd!(backend, simd => grow_and_count(simd, seed)),
                grow_and_count(Portable, seed)
            )
        });
    }
}
