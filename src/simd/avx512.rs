//! AVX-512 with VBMI, VBMI2, BITALG, VPOPCNTDQ and GFNI: Intel from Ice Lake, AMD from Zen 4.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, cast_slice, cast_slice_mut};

use super::slots::{Entry, FALLING, Planes, Slots};
use super::vector::{Group, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let present = super::Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("gfni");
        present.then_some(Self(()))
    }
}

/// Hides where a vector came from. Otherwise the compiler moves a shuffle's mask onto the add and the
/// store after it, where a masked store stalls the next load, shuffles both inputs of an OR,
/// or shares a shuffle between two merges and so takes an instruction more for each.
#[target_feature(enable = "avx512f")]
#[inline]
fn opaque(mut a: __m512i) -> __m512i {
    // SAFETY: the template is a comment, so nothing runs.
    unsafe { std::arch::asm!("/* {0} */", inout(zmm_reg) a, options(pure, nomem, nostack, preserves_flags)) };
    a
}

impl Simd for Avx512 {
    type Vector = __m512i;
    type Shuffle = (__m512i, __mmask64);
    type Packing = __m512i;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512bitalg")]
        #[target_feature(enable = "avx512vbmi2,avx512vpopcntdq,gfni,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found each of these features.
        unsafe { enabled(work) }
    }

    operations! {
        fn splat32(value: u32) -> __m512i { _mm512_set1_epi32(value as i32) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn shift_left32(a: __m512i, bits: u32) -> __m512i { _mm512_sllv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn shift_right32(a: __m512i, bits: u32) -> __m512i { _mm512_srlv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn min32(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epu32(a, b) }
        fn lowest_bit32(a: __m512i) -> __m512i { _mm512_and_si512(a, _mm512_sub_epi32(_mm512_setzero_si512(), a)) }
        fn bit_index32(a: __m512i) -> __m512i {
            // A power of two converts exactly, to a float with that exponent.
            let exponent = _mm512_srli_epi32::<23>(cast(_mm512_cvtepi32_ps(a)));
            _mm512_and_si512(_mm512_sub_epi32(exponent, _mm512_set1_epi32(127)), _mm512_set1_epi32(31))
        }
        fn nonzero32(a: __m512i) -> u32 { _mm512_test_epi32_mask(a, a).into() }
        fn prepare_packing(lanes: u32) -> __m512i {
            let identity = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            _mm512_mask_compress_epi32(identity, lanes as u16, identity)
        }
        fn pack32(a: __m512i, packing: __m512i) -> __m512i { _mm512_permutexvar_epi32(packing, a) }
        fn nonzero_bytes(a: __m512i) -> u64 { _mm512_test_epi8_mask(a, a) }
        fn lanes_with(group: &Group, bits: u64) -> u8 {
            let bits = _mm512_set1_epi64(bits as i64);
            _mm512_cmpeq_epi64_mask(_mm512_and_si512(cast(*group), bits), bits)
        }
        fn clear_unless32(a: __m512i, bits: u32, test: __m512i, mask: u32) -> __m512i {
            let disjoint = _mm512_testn_epi32_mask(test, _mm512_set1_epi32(mask as i32));
            _mm512_mask_and_epi32(a, disjoint, a, _mm512_set1_epi32(!bits as i32))
        }
        fn prefetch(address: *const Self::Vector) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        fn count_ones(a: __m512i) -> __m512i { _mm512_popcnt_epi8(a) }
        fn saturating_add(a: __m512i, b: __m512i) -> __m512i { _mm512_adds_epu8(a, b) }
        fn any_full(a: __m512i) -> bool { _mm512_cmpeq_epi8_mask(a, _mm512_set1_epi8(-1)) != 0 }
        fn prepare_shuffle(indices: __m512i) -> Self::Shuffle { (indices, !_mm512_movepi8_mask(indices)) }
        fn shuffle(a: __m512i, shuffle: &Self::Shuffle) -> __m512i {
            opaque(_mm512_maskz_permutexvar_epi8(shuffle.1, shuffle.0, a))
        }
        fn interleave(a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
        fn interleave16(a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)]
        }
        fn join(part: impl Fn(usize) -> [u8; 16]) -> __m512i {
            let low = _mm256_set_m128i(cast(part(1)), cast(part(0)));
            let high = _mm256_set_m128i(cast(part(3)), cast(part(2)));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
        fn compress_group(group: &Group, keep: u8, to: &mut [u64; 8]) -> () {
            *to = cast(_mm512_maskz_compress_epi64(keep, cast(*group)))
        }
    }
}

/// The byte permutation whose byte `i` comes from `source`, an expression in `i`.
macro_rules! bytes_from {
    (|$i:ident| $source:expr) => {
        cast(
            const {
                let (mut indices, mut $i) = ([0u8; 64], 0);
                while $i < 64 {
                    indices[$i] = $source as u8;
                    $i += 1;
                }
                indices
            },
        )
    };
}

/// A queen's bits in each byte of a lane, four times over, and which two bytes have any.
#[derive(Clone, Copy)]
pub(crate) struct Queen {
    bytes: [u32; 8],
    own: [u8; 2],
}

/// Read from `64 - k`, it is the permutation that moves byte `i` to `i + k`.
static TURNS: [u8; 128] = {
    let (mut turns, mut i) = ([0; 128], 0);
    while i < 128 {
        turns[i] = i as u8 % 64;
        i += 1;
    }
    turns
};

impl Avx512 {
    operations! {
        // The permutation that gathers the lanes that spare the queen, then turned; and how many they are, as a number
        // and as that many low bits.
        fn survivors(block: &[__m512i; 8], queen: &Queen, turn: __m512i) -> (__m512i, usize, u64) {
            let [rising, falling] = [usize::from(queen.own[0]) % 8, usize::from(queen.own[1]) % 8];
            let clashes = _mm512_or_si512(
                _mm512_and_si512(block[rising], _mm512_set1_epi32(queen.bytes[rising] as i32)),
                _mm512_and_si512(block[falling], _mm512_set1_epi32(queen.bytes[falling] as i32)),
            );
            let keep = _mm512_testn_epi8_mask(clashes, clashes);
            // Merging into a register spares Zen 4 a false dependency.
            let order = _mm512_mask_compress_epi8(clashes, keep, bytes_from!(|i| i));
            (_mm512_permutexvar_epi8(turn, order), keep.count_ones() as usize, _bzhi_u64(!0, keep.count_ones()))
        }
        fn with_queen(block: &[__m512i; 8], queen: &Queen) -> [__m512i; 8] {
            let mut grown = *block;
            for (grown, &bits) in grown.iter_mut().zip(&queen.bytes) {
                *grown = opaque(_mm512_or_si512(*grown, _mm512_set1_epi32(bits as i32)));
            }
            grown
        }
        fn hide(a: __m512i) -> __m512i { opaque(a) }
        fn merge(into: __m512i, places: u64, order: __m512i, from: __m512i) -> __m512i {
            _mm512_mask_permutexvar_epi8(into, places, order, from)
        }
    }
}

/// A member's slot is 32 bits, for 32 lanes.
///
/// A block is 64 lanes, byte by byte: vector `b` has byte `b` of them all. So one test serves 64 lanes, and
/// eight permutations move the survivors into a block that stays in registers until it is full.
impl Slots for Avx512 {
    type Plane = u32;
    type Queen = Queen;
    type Picks = __m512i;
    const BLOCK: usize = 64;

    fn empty_placement(self) -> Vec<Group> {
        vec![Group([!0xff, !0, !0, !0, !0, !0, !0, !0]); 8]
    }

    fn prepare_queen(self, diagonals: u64) -> Queen {
        let own = [diagonals.trailing_zeros() % 64 / 8, (diagonals | 1).ilog2() / 8].map(|byte| byte as u8);
        Queen { bytes: diagonals.to_le_bytes().map(|byte| u32::from_ne_bytes([byte; 4])), own }
    }

    #[inline(always)]
    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Group], &'a Queen)>,
        to: &mut [Group],
    ) -> Option<usize> {
        let (mut full, dead) =
            (cast_slice_mut::<_, __m512i>(to).as_chunks_mut::<8>().0.iter_mut(), self.splat32(!0));
        let (mut block, mut len) = ([dead; 8], 0);
        for (groups, queen) in parents {
            for source in cast_slice::<_, __m512i>(groups).as_chunks::<8>().0 {
                let at = len % 64;
                let (order, count, places) = self.survivors(source, queen, self.load(&TURNS[64 - at..]));
                let grown = self.with_queen(source, queen);
                for (block, &grown) in block.iter_mut().zip(&grown) {
                    *block = self.merge(*block, places << at, order, grown);
                }
                if at + count >= 64 {
                    *full.next()? = block;
                    let order = self.hide(order);
                    for (block, &grown) in block.iter_mut().zip(&grown) {
                        *block = self.merge(dead, places.unbounded_shr(64 - at as u32), order, grown);
                    }
                }
                len += count;
            }
        }
        *full.next()? = block;
        Some(len)
    }

    operations! {
        fn transpose(blocks: &[Group], first: usize, planes: &mut Planes<u32>) -> () {
            let block: &[Group; 8] = blocks[first / 64 * 8..].first_chunk().expect("a cell is whole blocks");
            let half = |byte: usize| cast_ref::<_, [__m256i; 2]>(&block[byte])[first / 32 % 2];
            for (quarter, diagonal) in [0, 16, FALLING, FALLING + 16].into_iter().enumerate() {
                let bytes = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(half(2 * quarter)), half(2 * quarter + 1));
                // The affine map transposes the bits of each word: eight lanes by eight diagonals.
                let by_diagonal = _mm512_gf2p8affine_epi64_epi8::<0>(bytes_from!(|i| 1u8 << (i % 8)), bytes);
                let gathered = _mm512_permutexvar_epi8(bytes_from!(|i| i / 32 * 32 + i % 4 * 8 + i / 4 % 8), by_diagonal);
                planes.0[diagonal..][..16].copy_from_slice(&cast::<_, [u32; 16]>(gathered));
            }
        }
        fn spared(rising: &[u32; 16], falling: &[u32; 16]) -> __m512i {
            _mm512_xor_si512(_mm512_or_si512(cast(*rising), cast(*falling)), _mm512_set1_epi32(-1))
        }
        fn prepare_picks(rows: [u8; 16]) -> __m512i { _mm512_cvtepu8_epi32(cast(rows)) }
        fn pick(spared: __m512i, picks: __m512i) -> __m512i { _mm512_permutexvar_epi32(picks, spared) }
        fn tally(sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sums, _mm512_popcnt_epi32(_mm512_and_si512(a, b)))
        }
        fn add_sums(entry: &mut Entry, sums: __m512i, mask: &Entry) -> () {
            *entry = cast(_mm256_adds_epu16(cast(*entry), _mm256_and_si256(_mm512_cvtepi32_epi16(sums), cast(*mask))))
        }
    }
}
