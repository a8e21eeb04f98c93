//! AVX-512 with VBMI and BITALG: Intel from Ice Lake, AMD from Zen 4.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Group, Simd};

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
            && is_x86_feature_detected!("avx512bitalg");
        present.then_some(Self(()))
    }
}

/// Hides where a vector came from. Otherwise the compiler moves a shuffle's mask onto the add and the
/// store after it, and a masked store stalls the next load of the same bytes.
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
        #[target_feature(enable = "bmi1,bmi2,popcnt")]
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
