//! Plain Rust on 16-byte arrays, for any CPU. The compiler vectorises what it can.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};

use super::slots::{EMPTY_GROUP, Entries, Planes, Sifted, Slots, sift_one_by_one, transpose_words};
use super::vector::{Group, NOTHING, Simd, packings};

static PACKINGS: [[i8; 4]; 16] = packings(1);

#[derive(Clone, Copy)]
pub(crate) struct Portable;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Bytes([u8; 16]);

#[inline(always)]
fn bytewise(a: Bytes, b: Bytes, operation: impl Fn(u8, u8) -> u8) -> Bytes {
    Bytes(from_fn(|i| operation(a.0[i], b.0[i])))
}

#[inline(always)]
fn lanewise(a: Bytes, operation: impl Fn(u32) -> u32) -> Bytes {
    let lanes: [u32; 4] = cast(a);
    cast::<[u32; 4], _>(from_fn(|i| operation(lanes[i])))
}

#[inline(always)]
fn pairwise<T: Pod, const LANES: usize>(a: Bytes, b: Bytes, operation: impl Fn(T, T) -> T) -> Bytes
where
    [T; LANES]: Pod,
{
    let (a, b): ([T; LANES], [T; LANES]) = (cast(a), cast(b));
    cast::<[T; LANES], _>(from_fn(|i| operation(a[i], b[i])))
}

impl Simd for Portable {
    type Vector = Bytes;
    type Shuffle = Bytes;
    type Packing = [i8; 4];

    #[inline(always)]
    fn splat32(self, value: u32) -> Bytes {
        cast([value; 4])
    }

    #[inline(always)]
    fn and(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn and32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn and_not32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn shift_left32(self, a: Bytes, bits: u32) -> Bytes {
        lanewise(a, |lane| lane.unbounded_shl(bits))
    }

    #[inline(always)]
    fn shift_right32(self, a: Bytes, bits: u32) -> Bytes {
        lanewise(a, |lane| lane.unbounded_shr(bits))
    }

    #[inline(always)]
    fn and_not(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn min32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, u32::min)
    }

    #[inline(always)]
    fn shift_each_left32(self, a: Bytes, bits: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, bits, u32::unbounded_shl)
    }

    #[inline(always)]
    fn shift_each_right32(self, a: Bytes, bits: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, bits, u32::unbounded_shr)
    }

    #[inline(always)]
    fn shift_each_left64(self, a: Bytes, bits: Bytes) -> Bytes {
        pairwise::<u64, 2>(a, bits, |a, bits| a.unbounded_shl(bits as u32))
    }

    #[inline(always)]
    fn shift_each_right64(self, a: Bytes, bits: Bytes) -> Bytes {
        pairwise::<u64, 2>(a, bits, |a, bits| a.unbounded_shr(bits as u32))
    }

    #[inline(always)]
    fn add32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, u32::wrapping_add)
    }

    #[inline(always)]
    fn subtract32(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u32, 4>(a, b, u32::wrapping_sub)
    }

    #[inline(always)]
    fn subtract64(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u64, 2>(a, b, u64::wrapping_sub)
    }

    #[inline(always)]
    fn multiply16(self, a: Bytes, b: Bytes) -> Bytes {
        pairwise::<u16, 8>(a, b, u16::wrapping_mul)
    }

    #[inline(always)]
    fn count_ones32(self, a: Bytes) -> Bytes {
        lanewise(a, u32::count_ones)
    }

    #[inline(always)]
    fn bit_index32(self, a: Bytes) -> Bytes {
        lanewise(a, u32::trailing_zeros)
    }

    #[inline(always)]
    fn nonzero32(self, a: Bytes) -> u32 {
        cast::<_, [u32; 4]>(a).iter().rfold(0, |set, &lane| set << 1 | u32::from(lane != 0))
    }

    #[inline(always)]
    fn prepare_packing(self, lanes: u32) -> [i8; 4] {
        PACKINGS[lanes as usize % 16]
    }

    #[inline(always)]
    fn pack32(self, a: Bytes, packing: [i8; 4]) -> Bytes {
        let lanes: [u32; 4] = cast(a);
        cast::<[u32; 4], _>(from_fn(|i| lanes[packing[i] as usize % 4]))
    }

    #[inline(always)]
    fn nonzero_bytes(self, a: Bytes) -> u64 {
        a.0.iter().rfold(0, |set, &byte| set << 1 | u64::from(byte != 0))
    }

    #[inline(always)]
    fn clear_unless32(self, a: Bytes, bits: u32, test: Bytes, mask: u32) -> Bytes {
        self.and(a, lanewise(test, |lane| if lane & mask == 0 { !bits } else { !0 }))
    }

    #[inline(always)]
    fn count_ones(self, a: Bytes) -> Bytes {
        Bytes(from_fn(|i| a.0[i].count_ones() as u8))
    }

    #[inline(always)]
    fn saturating_add(self, a: Bytes, b: Bytes) -> Bytes {
        bytewise(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn any_full(self, a: Bytes) -> bool {
        a.0.iter().fold(false, |any, &byte| any | (byte == u8::MAX))
    }

    #[inline(always)]
    fn prepare_shuffle(self, indices: Bytes) -> Bytes {
        indices
    }

    #[inline(always)]
    fn shuffle(self, a: Bytes, indices: &Bytes) -> Bytes {
        let picked = Bytes(from_fn(|i| a.0[usize::from(indices.0[i] % 16)]));
        bytewise(picked, *indices, |byte, index| if index >= NOTHING { 0 } else { byte })
    }

    #[inline(always)]
    fn interleave(self, a: Bytes, b: Bytes) -> [Bytes; 2] {
        let from = |first: usize| Bytes(from_fn(|i| if i % 2 == 0 { a.0 } else { b.0 }[first + i / 2]));
        [from(0), from(8)]
    }

    #[inline(always)]
    fn interleave16(self, a: Bytes, b: Bytes) -> [Bytes; 2] {
        let [a, b]: [[u16; 8]; 2] = cast([a, b]);
        cast::<[u16; 16], _>(from_fn(|i| if i % 2 == 0 { a } else { b }[i / 2]))
    }

    #[inline(always)]
    fn join(self, part: impl Fn(usize) -> [u8; 16]) -> Bytes {
        Bytes(part(0))
    }
}

/// A member's slot is a byte, for eight lanes.
// SAFETY: a block is whole words, `sift` measures `to`, and `whole_address` changes no bit.
unsafe impl Slots for Portable {
    type Block = Group;
    type Plane = u8;
    type Queens = Vec<u64>;
    type Picks = [u8; 16];
    // Deeper passes in plain integers would be much of the build's time.
    const DEEPEST: usize = 3;
    const EMPTY_PLACEMENT: Group = EMPTY_GROUP;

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
    fn spared(self, rising: &[u8; 16], falling: &[u8; 16]) -> Bytes {
        bytewise(Bytes(*rising), Bytes(*falling), |a, b| !(a | b))
    }

    #[inline(always)]
    fn prepare_picks(self, rows: [u8; 16]) -> [u8; 16] {
        rows
    }

    #[inline(always)]
    fn pick(self, spared: Bytes, rows: [u8; 16]) -> Bytes {
        Bytes(from_fn(|member| spared.0[usize::from(rows[member] % 16)]))
    }

    #[inline(always)]
    fn tally(self, sums: Bytes, a: Bytes, b: Bytes) -> Bytes {
        bytewise(sums, self.count_ones(self.and(a, b)), u8::wrapping_add)
    }

    #[inline(always)]
    fn add_sums(self, entry: &mut Entries, sums: Bytes, mask: Bytes) {
        let sums = self.and(sums, mask);
        entry.0 = from_fn(|member| entry.0[member].saturating_add(sums.0[member].into()));
    }
}
