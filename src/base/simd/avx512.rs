//! AVX-512 with VBMI, VBMI2, BITALG, VPOPCNTDQ and GFNI: Intel from Ice Lake, AMD from Zen 4.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::{cast, cast_ref, must_cast};

use super::avx2::in_register;
use super::name::Kernel;
use super::slots::{Entries, FALLING, Planes, Sifted, Slots, tally_one_by_one, unrolled};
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

    const KERNEL: Kernel = Kernel::Avx512;

    operations! {
        fn splat32(value: u32) -> __m512i { _mm512_set1_epi32(value as i32) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn shift_left32(a: __m512i, bits: u32) -> __m512i { _mm512_sllv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn shift_right32(a: __m512i, bits: u32) -> __m512i { _mm512_srlv_epi32(a, _mm512_set1_epi32(bits as i32)) }
        fn shift_each_left32(a: __m512i, bits: __m512i) -> __m512i { _mm512_sllv_epi32(a, bits) }
        fn shift_each_right32(a: __m512i, bits: __m512i) -> __m512i { _mm512_srlv_epi32(a, bits) }
        fn shift_each_left64(a: __m512i, bits: __m512i) -> __m512i { _mm512_sllv_epi64(a, bits) }
        fn shift_each_right64(a: __m512i, bits: __m512i) -> __m512i { _mm512_srlv_epi64(a, bits) }
        fn add32(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn subtract32(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn subtract64(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi64(a, b) }
        fn multiply16(a: __m512i, b: __m512i) -> __m512i { _mm512_mullo_epi16(a, b) }
        fn count_ones32(a: __m512i) -> __m512i { _mm512_popcnt_epi32(a) }
        fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn min32(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epu32(a, b) }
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

/// The queen of a lane that only fills up a block. She holds every diagonal.
const DEAD: u8 = 63;

/// Lists by a queen's number. A byte is in a word four times, since words broadcast for free.
pub(crate) struct Queens {
    /// For each of her two diagonals: the word of a block where its vector begins, and its bit there.
    starts: [[u8; 32]; 2],
    bits: [[u32; 32]; 2],
    numbers: [u32; 32],
    /// For each byte of a lane, every queen's part of it.
    bytes: [__m512i; 8],
}

impl FromIterator<u64> for Queens {
    fn from_iter<I: IntoIterator<Item = u64>>(queens: I) -> Self {
        let (mut starts, mut bits, mut bytes) = ([[0; 32]; 2], [[0; 32]; 2], [[0xffu8; 64]; 8]);
        for (number, diagonals) in (0..32).zip(queens) {
            let own = [diagonals.trailing_zeros() % 64 / 8, (diagonals | 1).ilog2() / 8];
            let parts = diagonals.to_le_bytes();
            for (kind, byte) in own.into_iter().enumerate() {
                (starts[kind][number], bits[kind][number]) =
                    (8 * byte as u8, four_times(parts[byte as usize]));
            }
            bytes.iter_mut().zip(parts).for_each(|(bytes, part)| bytes[number] = part);
        }
        Self { starts, bits, numbers: from_fn(|number| four_times(number as u8)), bytes: cast(bytes) }
    }
}

fn four_times(byte: u8) -> u32 {
    u32::from_ne_bytes([byte; 4])
}

/// For each place in a block, the permutation that turns byte 0 to it. Its signs mark the places from there on.
static TURNS: [__m512i; 64] = {
    let (mut turns, mut i) = ([[0u8; 64]; 64], 0);
    while i < 64 * 64 {
        turns[i / 64][i % 64] = (128 + i % 64 - i / 64) as u8;
        i += 1;
    }
    must_cast(turns)
};

/// `items.iter()`, with each address [in a register](in_register).
#[inline(always)]
fn whole_addresses<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let mut next = items.as_ptr();
    // SAFETY: `next` steps once through the items.
    (0..items.len()).map(move |_| unsafe {
        let item = in_register(next);
        next = item.add(1);
        &*item
    })
}

impl Avx512 {
    operations! {
        // The lanes without an attack, and the permutation that gathers and then turns them.
        fn gathering(attacks: __m512i, turn: __m512i) -> (u64, __m512i) {
            let lanes = _mm512_testn_epi8_mask(attacks, attacks);
            // Merging into a register spares Zen 4 a false dependency.
            (lanes, _mm512_permutexvar_epi8(turn, _mm512_mask_compress_epi8(attacks, lanes, bytes_from!(|i| i))))
        }
        // `bits ^ (a & b)`, and the carry from two such toggles in a row.
        fn toggle(bits: __m512i, a: __m512i, b: __m512i) -> __m512i { _mm512_ternarylogic_epi32::<0x6c>(a, bits, b) }
        fn carry(before: __m512i, between: __m512i, after: __m512i) -> __m512i {
            _mm512_ternarylogic_epi32::<0x74>(before, between, after)
        }
        fn signs(a: __m512i) -> u64 { _mm512_movepi8_mask(a) }
        fn hide(a: __m512i) -> __m512i { opaque(a) }
        fn merge(into: __m512i, places: u64, order: __m512i, from: __m512i) -> __m512i {
            _mm512_mask_permutexvar_epi8(into, places, order, from)
        }
        fn blend(into: __m512i, places: u64, from: __m512i) -> __m512i { _mm512_mask_mov_epi8(into, places, from) }
        fn with_queens(block: [__m512i; 8], numbers: __m512i, queens: &Queens) -> [__m512i; 8] {
            let mut grown = block;
            for (grown, &bytes) in grown.iter_mut().zip(&queens.bytes) {
                *grown = _mm512_or_si512(*grown, _mm512_permutexvar_epi8(numbers, bytes));
            }
            grown
        }
    }
}

/// A member's slot is 32 bits, for 32 lanes.
///
/// A block is 64 lanes, byte by byte: vector `b` has byte `b` of them all. So one test serves 64 lanes, and
/// eight permutations move the survivors into a block that stays in registers until it is full. Most lanes
/// do not survive, so until then each only notes the number of its queen.
// SAFETY: a block is whole words, `sift` measures `to`, and `whole_address` changes no bit.
unsafe impl Slots for Avx512 {
    type Block = [__m512i; 8];
    type Plane = u32;
    type Queens = Queens;
    type Picks = __m512i;
    const FOLDS: bool = true;
    const EMPTY_PLACEMENT: Self::Block = must_cast([[!0xffu64, !0, !0, !0, !0, !0, !0, !0]; 8]);

    #[inline(always)]
    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Self::Block], usize)>,
        queens: &Queens,
        to: &mut [Self::Block],
    ) -> Option<Sifted> {
        let (mut block, mut numbers, mut at) = ([self.zero(); 8], self.zero(), 0);
        let (len, mut room) = (to.len(), to.iter_mut());
        for (sources, queen) in parents {
            let starts = [0, 1].map(|kind| usize::from(queens.starts[kind][queen % 32]));
            let bits = [0, 1].map(|kind| self.splat32(queens.bits[kind][queen % 32]));
            let number = self.splat32(queens.numbers[queen % 32]);
            for source in whole_addresses(sources) {
                // All the places from `at` are written. Those past the survivors will be written again.
                let turn = TURNS[at % 64];
                let places = self.signs(turn);
                // SAFETY: `from_iter` makes each start that of one of a block's eight vectors.
                let [rising, falling] = starts.map(|start| unsafe { *source.as_ptr().byte_add(8 * start) });
                let (lanes, order) =
                    self.gathering(self.or(self.and(rising, bits[0]), self.and(falling, bits[1])), turn);
                for (block, &source) in block.iter_mut().zip(source) {
                    *block = self.merge(*block, places, order, source);
                }
                numbers = self.blend(numbers, places, number);
                at += lanes.count_ones() as usize;
                if at >= 64 {
                    *room.next()? = self.with_queens(block, numbers, queens);
                    let order = self.hide(order);
                    for (block, &source) in block.iter_mut().zip(source) {
                        *block = self.merge(*block, !0, order, source);
                    }
                    (numbers, at) = (number, at - 64);
                }
            }
        }
        numbers = self.blend(numbers, self.signs(TURNS[at % 64]), self.splat32(four_times(DEAD)));
        let full = len - room.len();
        *room.next()? = self.with_queens(block, numbers, queens);
        Sifted::within(to, 64 * full + at)
    }

    fn prepare_picks(self, rows: [u8; 16]) -> __m512i {
        cast(rows.map(|row| [0, 1, 2, 3].map(|byte| 4 * row + byte)))
    }

    /// A permutation that takes the low half of a member's sum, or else the high half, which is zero.
    fn prepare_mask(self, members: [bool; 16]) -> __m512i {
        let half = |member: usize| 4 * member + if members[member] { 0 } else { 2 };
        cast::<[u8; 64], _>(from_fn(|byte| (half(byte / 2 % 16) + byte % 2) as u8))
    }

    #[inline(always)]
    fn whole_address<T>(self, address: *const T) -> *const T {
        in_register(address)
    }

    /// Two tests at a time go through a full adder, so that only their carry needs a popcount.
    #[inline(always)]
    fn tally_crosswise<const DEPTH: usize>(
        self,
        left: &[[__m512i; 2]; DEPTH],
        right: &[[__m512i; 2]; DEPTH],
    ) -> __m512i {
        if DEPTH < 3 {
            return tally_one_by_one(self, left, right, DEPTH);
        }
        let ([left_upper, left_lower], [right_upper, right_lower]) = (left[DEPTH - 1], right[DEPTH - 1]);
        let (mut ones, mut twos) = (self.and(left_upper, right_lower), self.zero());
        unrolled!(depth < DEPTH - 1, {
            let between = self.toggle(ones, left[depth][0], right[depth][1]);
            let after = self.toggle(between, left[depth][1], right[depth][0]);
            let carry = self.carry(ones, between, after);
            (ones, twos) = (after, self.tally(twos, carry, carry));
        });
        self.tally(self.tally(self.add32(twos, twos), ones, ones), left_lower, right_upper)
    }

    operations! {
        fn transpose(blocks: &[Self::Block], deck: usize, planes: &mut Planes<u32>) -> () {
            let block = &blocks[deck / 2];
            let half = |byte: usize| cast_ref::<_, [__m256i; 2]>(&block[byte])[deck % 2];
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
        fn fold(picks: [__m512i; 2]) -> __m512i {
            _mm512_mask_blend_epi16(0xaaaa_aaaa, picks[0], _mm512_slli_epi32::<16>(picks[1]))
        }
        fn pick(spared: __m512i, picks: __m512i) -> __m512i { _mm512_permutexvar_epi8(picks, spared) }
        fn tally(sums: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_add_epi32(sums, _mm512_popcnt_epi32(_mm512_and_si512(a, b)))
        }
        fn add_sums(entry: &mut Entries, sums: __m512i, mask: __m512i) -> () {
            let narrow = _mm512_permutexvar_epi8(mask, sums);
            *entry = cast(_mm256_adds_epu16(cast(*entry), _mm512_castsi512_si256(narrow)))
        }
    }
}
