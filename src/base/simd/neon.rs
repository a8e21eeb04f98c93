//! NEON, on 64-bit Arm.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::slots::{EMPTY_GROUP, Entries, Planes, Sifted, Slots, sift_one_by_one, transpose_words};
use super::vector::{Group, Simd, packings};

/// For each set of 32-bit lanes, the indices of their bytes.
static PACKINGS: [[i8; 16]; 16] = packings(4);

#[derive(Clone, Copy)]
pub(crate) struct Neon(());

impl Neon {
    pub(crate) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    type Vector = uint8x16_t;
    type Shuffle = uint8x16_t;
    type Packing = uint8x16_t;

    operations! {
        fn splat32(value: u32) -> uint8x16_t { cast(vdupq_n_u32(value)) }
        fn and(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vandq_u8(a, b) }
        fn or(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vorrq_u8(a, b) }
        fn xor(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { veorq_u8(a, b) }
        fn shift_left32(a: uint8x16_t, bits: u32) -> uint8x16_t { cast(vshlq_u32(cast(a), vdupq_n_s32(bits as i32))) }
        fn shift_right32(a: uint8x16_t, bits: u32) -> uint8x16_t { cast(vshlq_u32(cast(a), vdupq_n_s32(-(bits as i32)))) }
        fn shift_each_left32(a: uint8x16_t, bits: uint8x16_t) -> uint8x16_t { cast(vshlq_u32(cast(a), cast(bits))) }
        fn shift_each_right32(a: uint8x16_t, bits: uint8x16_t) -> uint8x16_t { cast(vshlq_u32(cast(a), vnegq_s32(cast(bits)))) }
        fn shift_each_left64(a: uint8x16_t, bits: uint8x16_t) -> uint8x16_t { cast(vshlq_u64(cast(a), cast(bits))) }
        fn shift_each_right64(a: uint8x16_t, bits: uint8x16_t) -> uint8x16_t { cast(vshlq_u64(cast(a), vnegq_s64(cast(bits)))) }
        fn add32(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vaddq_u32(cast(a), cast(b))) }
        fn subtract32(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vsubq_u32(cast(a), cast(b))) }
        fn subtract64(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vsubq_u64(cast(a), cast(b))) }
        fn multiply16(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vmulq_u16(cast(a), cast(b))) }
        fn count_ones32(a: uint8x16_t) -> uint8x16_t { cast(vpaddlq_u16(vpaddlq_u8(vcntq_u8(a)))) }
        fn and_not(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vbicq_u8(a, b) }
        fn min32(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { cast(vminq_u32(cast(a), cast(b))) }
        fn bit_index32(a: uint8x16_t) -> uint8x16_t { cast(veorq_u32(vclzq_u32(cast(a)), vdupq_n_u32(31))) }
        fn nonzero32(a: uint8x16_t) -> u32 { vaddvq_u32(vandq_u32(vtstq_u32(cast(a), cast(a)), cast([1u32, 2, 4, 8]))) }
        fn pack32(a: uint8x16_t, packing: uint8x16_t) -> uint8x16_t { vqtbl1q_u8(a, packing) }
        fn nonzero_bytes(a: uint8x16_t) -> u64 {
            let bits = vandq_u8(vtstq_u8(a, a), cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]));
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
        fn clear_unless32(a: uint8x16_t, bits: u32, test: uint8x16_t, mask: u32) -> uint8x16_t {
            vandq_u8(a, cast(vorrq_u32(vtstq_u32(cast(test), vdupq_n_u32(mask)), vdupq_n_u32(!bits))))
        }
        fn count_ones(a: uint8x16_t) -> uint8x16_t { vcntq_u8(a) }
        fn saturating_add(a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vqaddq_u8(a, b) }
        fn any_full(a: uint8x16_t) -> bool { vmaxvq_u8(a) == u8::MAX }
        fn shuffle(a: uint8x16_t, shuffle: &uint8x16_t) -> uint8x16_t { vqtbl1q_u8(a, *shuffle) }
        fn interleave(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] { [vzip1q_u8(a, b), vzip2q_u8(a, b)] }
        fn interleave16(a: uint8x16_t, b: uint8x16_t) -> [uint8x16_t; 2] {
            cast([vzip1q_u16(cast(a), cast(b)), vzip2q_u16(cast(a), cast(b))])
        }
    }

    #[inline(always)]
    fn prepare_shuffle(self, indices: uint8x16_t) -> uint8x16_t {
        indices
    }

    #[inline(always)]
    fn prepare_packing(self, lanes: u32) -> uint8x16_t {
        cast(PACKINGS[lanes as usize % 16])
    }

    #[inline(always)]
    fn join(self, part: impl Fn(usize) -> [u8; 16]) -> uint8x16_t {
        cast(part(0))
    }
}

/// A member's slot is a byte, for eight lanes.
// SAFETY: a block is whole words, `sift` measures `to`, and `whole_address` changes no bit.
unsafe impl Slots for Neon {
    type Block = Group;
    type Plane = u8;
    type Queens = Vec<u64>;
    type Picks = uint8x16_t;
    const EMPTY_PLACEMENT: Group = EMPTY_GROUP;

    operations! {
        fn spared(rising: &[u8; 16], falling: &[u8; 16]) -> uint8x16_t { vmvnq_u8(vorrq_u8(cast(*rising), cast(*falling))) }
        fn pick(spared: uint8x16_t, picks: uint8x16_t) -> uint8x16_t { vqtbl1q_u8(spared, picks) }
        fn tally(sums: uint8x16_t, a: uint8x16_t, b: uint8x16_t) -> uint8x16_t { vaddq_u8(sums, vcntq_u8(vandq_u8(a, b))) }
        fn add_sums(entry: &mut Entries, sums: uint8x16_t, mask: uint8x16_t) -> () {
            let ([low, high], sums): ([uint16x8_t; 2], _) = (cast(*entry), vandq_u8(sums, mask));
            *entry = cast([vqaddq_u16(low, vmovl_u8(vget_low_u8(sums))), vqaddq_u16(high, vmovl_high_u8(sums))])
        }
    }

    #[inline(always)]
    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Group], usize)>,
        queens: &Vec<u64>,
        to: &mut [Group],
    ) -> Option<Sifted> {
        sift_one_by_one(parents, queens, to)
    }

    #[inline(always)]
    fn transpose(self, blocks: &[Group], deck: usize, planes: &mut Planes<u8>) {
        transpose_words(&blocks[deck], planes);
    }

    #[inline(always)]
    fn prepare_picks(self, rows: [u8; 16]) -> uint8x16_t {
        cast(rows)
    }
}
