//! Arithmetic on lanes, as integers or as floats. Every instruction set gives the same bits.

use bytemuck::{Pod, cast};

use super::portable::Portable;

/// A [`Simd`](super::Simd) has sixteen lanes of 32 bits, however many registers they take.
pub(crate) trait Lanes: Copy + Send + Sync {
    type Words: Pod + Send + Sync;
    /// What one lane holds.
    type Int: Pod + Into<i64>;
    type Float: Pod + Send + Sync;
    /// The bits below a float's exponent, and the exponent of 1.
    const MANTISSA: i64;
    const BIAS: i64;

    /// The same in every lane.
    fn int(self, value: i64) -> Self::Words;
    fn float(self, value: f64) -> Self::Words;
    fn spread(self, value: Self::Float) -> Self::Words;

    /// Integers wrap.
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn subtract(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Floats that are not negative order as their bits do.
    fn least(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn most(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn both(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// It shifts zeros in.
    fn shift_down(self, a: Self::Words, bits: Self::Words) -> Self::Words;
    fn add_floats(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn multiply_floats(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn divide_floats(self, a: Self::Words, b: Self::Words) -> Self::Words;
}

/// One lane of 64 bits, in plain Rust.
#[derive(Clone, Copy)]
pub(crate) struct Single;

/// Implements [`Lanes`] by one operation on each of some registers.
macro_rules! lanes {
    ($simd:ty, $int:ty, $float:ty, [$register:ty; $len:expr], $($name:ident: $operation:expr,)*) => {
        impl Lanes for $simd {
            type Words = [$register; $len];
            type Int = $int;
            type Float = $float;
            const MANTISSA: i64 = <$float>::MANTISSA_DIGITS as i64 - 1;
            const BIAS: i64 = <$float>::MAX_EXP as i64 - 1;

            #[inline(always)]
            fn int(self, value: i64) -> Self::Words {
                cast([value as $int; $len * size_of::<$register>() / size_of::<$int>()])
            }

            #[inline(always)]
            fn float(self, value: f64) -> Self::Words {
                self.spread(value as $float)
            }

            #[inline(always)]
            fn spread(self, value: $float) -> Self::Words {
                cast([value; $len * size_of::<$register>() / size_of::<$int>()])
            }
            $(
                #[inline(always)]
                #[allow(unused_unsafe, clippy::redundant_closure_call)]
                fn $name(self, mut a: Self::Words, b: Self::Words) -> Self::Words {
                    for at in 0..$len {
                        // SAFETY: an operation needs only the instruction set, which `self` proves.
                        a[at] = cast(unsafe { $operation(cast(a[at]), cast(b[at])) });
                    }
                    a
                }
            )*
        }
    };
    ($simd:ty, $int:ty, $unsigned:ty, $float:ty, $len:literal) => {
        lanes! {
            $simd, $int, $float, [$int; $len],
            add: <$int>::wrapping_add,
            subtract: <$int>::wrapping_sub,
            least: <$int as Ord>::min,
            most: <$int as Ord>::max,
            both: <$int as std::ops::BitAnd>::bitand,
            shift_down: |a: $unsigned, bits: $unsigned| a >> bits,
            add_floats: <$float as std::ops::Add>::add,
            multiply_floats: <$float as std::ops::Mul>::mul,
            divide_floats: <$float as std::ops::Div>::div,
        }
    };
}

lanes!(Single, i64, u64, f64, 1);
lanes!(Portable, i32, u32, f32, 16);

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
lanes! {
    super::Avx2, i32, f32, [__m256i; 2],
    add: _mm256_add_epi32,
    subtract: _mm256_sub_epi32,
    least: _mm256_min_epi32,
    most: _mm256_max_epi32,
    both: _mm256_and_si256,
    shift_down: _mm256_srlv_epi32,
    add_floats: _mm256_add_ps,
    multiply_floats: _mm256_mul_ps,
    divide_floats: _mm256_div_ps,
}

#[cfg(target_arch = "x86_64")]
lanes! {
    super::Avx512, i32, f32, [__m512i; 1],
    add: _mm512_add_epi32,
    subtract: _mm512_sub_epi32,
    least: _mm512_min_epi32,
    most: _mm512_max_epi32,
    both: _mm512_and_si512,
    shift_down: _mm512_srlv_epi32,
    add_floats: _mm512_add_ps,
    multiply_floats: _mm512_mul_ps,
    divide_floats: _mm512_div_ps,
}

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;

#[cfg(target_arch = "aarch64")]
lanes! {
    super::neon::Neon, i32, f32, [int32x4_t; 4],
    add: vaddq_s32,
    subtract: vsubq_s32,
    least: vminq_s32,
    most: vmaxq_s32,
    both: vandq_s32,
    shift_down: |a, bits| vshlq_u32(a, vnegq_s32(bits)),
    add_floats: vaddq_f32,
    multiply_floats: vmulq_f32,
    divide_floats: vdivq_f32,
}

/// One lane's integer or float.
#[inline(always)]
pub(crate) fn lane<T: Pod>(words: &impl Pod, lane: usize) -> T {
    bytemuck::cast_slice(std::slice::from_ref(words))[lane]
}

#[inline(always)]
pub(crate) fn set_lane<T: Pod>(words: &mut impl Pod, lane: usize, value: T) {
    bytemuck::cast_slice_mut(std::slice::from_mut(words))[lane] = value;
}
