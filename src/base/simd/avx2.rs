//! AVX2 with BMI2: Intel from Haswell, AMD from Excavator.

use std::arch::x86_64::*;

use bytemuck::{cast, must_cast};

use super::name::Kernel;
use super::slots::{EMPTY_GROUP, Entries, FALLING, Planes, Sifted, Slots, sift_words};
use super::vector::{Group, Simd, packings};

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// [`Slots::whole_address`] for x86.
#[inline(always)]
pub(super) fn in_register<T>(address: *const T) -> *const T {
    let mut number = address.expose_provenance();
    // SAFETY: the template is a comment, so nothing runs.
    unsafe {
        std::arch::asm!("/* {0} */", inout(reg) number, options(pure, nomem, nostack, preserves_flags))
    };
    std::ptr::with_exposed_provenance(number)
}

/// For each set of 32-bit lanes, their indices, and then -1.
static PACKINGS: [[i8; 8]; 256] = packings(1);
/// The same indices for each set of 64-bit lanes. These are few enough to keep as whole vectors.
static WIDE_PACKINGS: [__m256i; 16] = {
    let narrow: [i8; 16 * 8] = must_cast(packings::<8, 16>(2));
    let (mut wide, mut i) = ([0i32; 16 * 8], 0);
    while i < narrow.len() {
        wide[i] = narrow[i] as i32;
        i += 1;
    }
    must_cast(wide)
};

const ONES_IN: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

impl Simd for Avx2 {
    type Vector = __m256i;
    /// A byte shuffle cannot cross the middle, so these index the same half and the other half.
    type Shuffle = [__m256i; 2];
    type Packing = __m256i;

    const KERNEL: Kernel = Kernel::Avx2;

    operations! {
        fn splat32(value: u32) -> __m256i { _mm256_set1_epi32(value as i32) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn shift_left32(a: __m256i, bits: u32) -> __m256i { _mm256_sllv_epi32(a, _mm256_set1_epi32(bits as i32)) }
        fn shift_right32(a: __m256i, bits: u32) -> __m256i { _mm256_srlv_epi32(a, _mm256_set1_epi32(bits as i32)) }
        fn shift_each_left32(a: __m256i, bits: __m256i) -> __m256i { _mm256_sllv_epi32(a, bits) }
        fn shift_each_right32(a: __m256i, bits: __m256i) -> __m256i { _mm256_srlv_epi32(a, bits) }
        fn shift_each_left64(a: __m256i, bits: __m256i) -> __m256i { _mm256_sllv_epi64(a, bits) }
        fn shift_each_right64(a: __m256i, bits: __m256i) -> __m256i { _mm256_srlv_epi64(a, bits) }
        fn add32(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn subtract32(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn subtract64(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi64(a, b) }
        fn multiply16(a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi16(a, b) }
        fn count_ones32(a: __m256i) -> __m256i {
            let pairs = _mm256_maddubs_epi16(Avx2(()).count_ones(a), _mm256_set1_epi8(1));
            _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))
        }
        fn and_not(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn min32(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epu32(a, b) }
        fn bit_index32(a: __m256i) -> __m256i {
            // A power of two converts exactly, to a float with that exponent.
            let exponent = _mm256_srli_epi32::<23>(cast(_mm256_cvtepi32_ps(a)));
            _mm256_and_si256(_mm256_sub_epi32(exponent, _mm256_set1_epi32(127)), _mm256_set1_epi32(31))
        }
        fn nonzero32(a: __m256i) -> u32 {
            let zero = _mm256_cmpeq_epi32(a, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u32 ^ 0xff
        }
        fn prepare_packing(lanes: u32) -> __m256i {
            _mm256_cvtepi8_epi32(_mm_cvtsi64_si128(cast(PACKINGS[lanes as usize % 256])))
        }
        fn pack32(a: __m256i, packing: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(a, packing) }
        fn nonzero_bytes(a: __m256i) -> u64 {
            (!_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256())) as u32).into()
        }
        fn clear_unless32(a: __m256i, bits: u32, test: __m256i, mask: u32) -> __m256i {
            let common = _mm256_and_si256(test, _mm256_set1_epi32(mask as i32));
            let disjoint = _mm256_cmpeq_epi32(common, _mm256_setzero_si256());
            _mm256_andnot_si256(_mm256_and_si256(disjoint, _mm256_set1_epi32(bits as i32)), a)
        }
        fn prefetch(address: *const Self::Vector) -> () { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        fn count_ones(a: __m256i) -> __m256i {
            let ones_in = cast([ONES_IN; 2]);
            let nibble = _mm256_set1_epi8(15);
            let (low, high) = (_mm256_and_si256(a, nibble), _mm256_and_si256(_mm256_srli_epi16::<4>(a), nibble));
            _mm256_add_epi8(_mm256_shuffle_epi8(ones_in, low), _mm256_shuffle_epi8(ones_in, high))
        }
        fn saturating_add(a: __m256i, b: __m256i) -> __m256i { _mm256_adds_epu8(a, b) }
        fn any_full(a: __m256i) -> bool { _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_set1_epi8(-1))) != 0 }
        fn prepare_shuffle(indices: __m256i) -> Self::Shuffle {
            let own_half = _mm256_set_m128i(_mm_set1_epi8(16), _mm_setzero_si128());
            let same = _mm256_cmpeq_epi8(_mm256_and_si256(indices, _mm256_set1_epi8(16)), own_half);
            let other = _mm256_xor_si256(same, _mm256_set1_epi8(-1));
            [_mm256_or_si256(indices, other), _mm256_or_si256(indices, same)]
        }
        fn shuffle(a: __m256i, shuffle: &Self::Shuffle) -> __m256i {
            let swapped = _mm256_permute4x64_epi64::<0b01_00_11_10>(a);
            _mm256_or_si256(_mm256_shuffle_epi8(a, shuffle[0]), _mm256_shuffle_epi8(swapped, shuffle[1]))
        }
        fn interleave(a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
        fn interleave16(a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)]
        }
        fn join(part: impl Fn(usize) -> [u8; 16]) -> __m256i { _mm256_set_m128i(cast(part(1)), cast(part(0))) }
        fn compress_group(group: &Group, keep: u8, to: &mut [u64; 8]) -> () {
            let halves: [__m256i; 2] = cast(*group);
            let second_at = (keep & 15).count_ones() as usize;
            for (half, keep, at) in [(halves[0], keep & 15, 0), (halves[1], keep >> 4, second_at)] {
                let order = WIDE_PACKINGS[keep as usize];
                let packed = _mm256_permutevar8x32_epi32(half, order);
                let lanes: [u64; 4] = cast(_mm256_andnot_si256(_mm256_srai_epi32::<31>(order), packed));
                to[at..at + 4].copy_from_slice(&lanes);
            }
        }
    }
}

impl Avx2 {
    operations! {
        fn sift_four(lanes: [u64; 4], queen: u64, to: &mut [u64; 4]) -> usize {
            let (lanes, queen) = (cast(lanes), _mm256_set1_epi64x(queen as i64));
            let spared = _mm256_cmpeq_epi64(_mm256_and_si256(lanes, queen), _mm256_setzero_si256());
            let kept = _mm256_movemask_pd(cast(spared)) as usize % 16;
            *to = cast(_mm256_permutevar8x32_epi32(_mm256_or_si256(lanes, queen), WIDE_PACKINGS[kept]));
            kept.count_ones() as usize
        }
        // Swaps the `moved` bits of each byte of the second with those `distance` higher in the first.
        fn trade(pair: [__m256i; 2], distance: i32, moved: i8) -> [__m256i; 2] {
            let ([first, second], distance) = (pair, _mm_cvtsi32_si128(distance));
            let differences = _mm256_xor_si256(_mm256_srl_epi64(first, distance), second);
            let differences = _mm256_and_si256(differences, _mm256_set1_epi8(moved));
            [_mm256_xor_si256(first, _mm256_sll_epi64(differences, distance)), _mm256_xor_si256(second, differences)]
        }
        fn trade_halves(pair: [__m256i; 2]) -> [__m256i; 2] {
            [_mm256_permute2x128_si256::<0x20>(pair[0], pair[1]), _mm256_permute2x128_si256::<0x31>(pair[0], pair[1])]
        }
    }
}

/// A member's slot is the low four bits of a byte in each half, so that one shuffle counts them.
// SAFETY: a block is whole words, `sift` measures `to`, and `whole_address` changes no bit.
unsafe impl Slots for Avx2 {
    type Block = Group;
    type Plane = u8;
    type Queens = Vec<u64>;
    type Picks = __m256i;
    const EMPTY_PLACEMENT: Group = EMPTY_GROUP;

    #[inline(always)]
    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Group], usize)>,
        queens: &Vec<u64>,
        to: &mut [Group],
    ) -> Option<Sifted> {
        // SAFETY: `sift_four` counts the bits of a number below 16.
        unsafe {
            sift_words(
                parents,
                queens,
                to,
                #[inline(always)]
                |lanes, queen, to| self.sift_four(*lanes, queen, to),
            )
        }
    }

    #[inline(always)]
    fn whole_address<T>(self, address: *const T) -> *const T {
        in_register(address)
    }

    /// Before each round the two vectors differ in one bit of a lane's number. The round trades that for a bit
    /// of a diagonal's place in its byte, and interleaving makes the latter a bit of the byte's own place.
    #[inline(always)]
    fn transpose(self, blocks: &[Group], deck: usize, planes: &mut Planes<u8>) {
        let [a, b] = self.trade(cast(blocks[deck]), 4, 0x0f);
        let [a, b] = self.trade(self.interleave(a, b), 2, 0x33);
        let [a, b] = self.trade(self.trade_halves(self.interleave(a, b)), 1, 0x55);
        let [rising, falling]: [[u8; 32]; 2] = cast(self.trade_halves(self.interleave(a, b)));
        planes.0[..32].copy_from_slice(&rising);
        planes.0[FALLING..][..32].copy_from_slice(&falling);
    }

    operations! {
        fn spared(rising: &[u8; 16], falling: &[u8; 16]) -> __m256i {
            let held = _mm256_or_si256(_mm256_broadcastsi128_si256(cast(*rising)), _mm256_broadcastsi128_si256(cast(*falling)));
            _mm256_andnot_si256(_mm256_srlv_epi32(held, cast([0u32, 0, 0, 0, 4, 4, 4, 4])), _mm256_set1_epi8(15))
        }
        fn prepare_picks(rows: [u8; 16]) -> __m256i { _mm256_broadcastsi128_si256(cast(rows)) }
        fn pick(spared: __m256i, picks: __m256i) -> __m256i { _mm256_shuffle_epi8(spared, picks) }
        fn tally(sums: __m256i, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi8(sums, _mm256_shuffle_epi8(cast([ONES_IN; 2]), _mm256_and_si256(a, b)))
        }
        fn add_sums(entry: &mut Entries, sums: __m256i, mask: __m256i) -> () {
            let sums = _mm256_cvtepu8_epi16(_mm_add_epi8(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums)));
            *entry = cast(_mm256_adds_epu16(cast(*entry), _mm256_and_si256(sums, mask)))
        }
    }
}
