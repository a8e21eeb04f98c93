//! A scalar model with the widths of AVX-512, so that any CPU can test how shared cores use them.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use super::portable::{Bytes, Portable};
use super::slots::{Entries, FALLING, Planes, Sifted, Slots};
use super::vector::Simd;

#[derive(Clone, Copy)]
pub(crate) struct Wide;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Words([u32; 16]);

macro_rules! not_modelled {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $name(self, $(_: $argument),*) -> $result {
            unreachable!("shared cores do not use it")
        }
    )*};
}

impl Simd for Wide {
    type Vector = Words;
    type Shuffle = ();
    type Packing = ();

    fn interleave16(self, a: Words, b: Words) -> [Words; 2] {
        let [a, b]: [[Bytes; 4]; 2] = cast([a, b]);
        [0, 1]
            .map(|half| cast::<[Bytes; 4], _>(from_fn(|part| Portable.interleave16(a[part], b[part])[half])))
    }

    fn join(self, part: impl Fn(usize) -> [u8; 16]) -> Words {
        cast::<[[u8; 16]; 4], _>(from_fn(part))
    }

    not_modelled! {
        splat32(u32) -> Words;
        and(Words, Words) -> Words;
        or(Words, Words) -> Words;
        xor(Words, Words) -> Words;
        shift_left32(Words, u32) -> Words;
        shift_right32(Words, u32) -> Words;
        and_not(Words, Words) -> Words;
        min32(Words, Words) -> Words;
        shift_each_left32(Words, Words) -> Words;
        shift_each_right32(Words, Words) -> Words;
        shift_each_left64(Words, Words) -> Words;
        shift_each_right64(Words, Words) -> Words;
        add32(Words, Words) -> Words;
        subtract32(Words, Words) -> Words;
        subtract64(Words, Words) -> Words;
        multiply16(Words, Words) -> Words;
        count_ones32(Words) -> Words;
        bit_index32(Words) -> Words;
        nonzero32(Words) -> u32;
        prepare_packing(u32) -> ();
        pack32(Words, ()) -> Words;
        clear_unless32(Words, u32, Words, u32) -> Words;
        count_ones(Words) -> Words;
        saturating_add(Words, Words) -> Words;
        nonzero_bytes(Words) -> u64;
        any_full(Words) -> bool;
        prepare_shuffle(Words) -> ();
        shuffle(Words, &()) -> Words;
        interleave(Words, Words) -> [Words; 2];
    }
}

// SAFETY: a block is whole words, `sift` measures `to`, and `whole_address` changes no bit.
unsafe impl Slots for Wide {
    type Block = [u64; 64];
    type Plane = u32;
    type Queens = Vec<u64>;
    /// For each half of each slot, the half of a row that it takes.
    type Picks = [[u8; 2]; 16];
    const FOLDS: bool = true;
    const EMPTY_PLACEMENT: Self::Block = {
        let mut block = [!0; 64];
        block[0] = 0;
        block
    };

    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Self::Block], usize)>,
        queens: &Vec<u64>,
        to: &mut [Self::Block],
    ) -> Option<Sifted> {
        let words: &mut [u64] = cast_slice_mut(to);
        let mut len = 0;
        for (blocks, queen) in parents {
            for lane in blocks.as_flattened().iter().filter(|&lane| lane & queens[queen] == 0) {
                *words.get_mut(len)? = lane | queens[queen];
                len += 1;
            }
        }
        words.get_mut(len..(len + 1).next_multiple_of(Self::BLOCK))?.fill(!0);
        Sifted::within(to, len)
    }

    fn transpose(self, blocks: &[Self::Block], deck: usize, planes: &mut Planes<u32>) {
        let lanes = &blocks.as_flattened()[deck * Self::LANES..][..Self::LANES];
        let plane = |bit: usize| lanes.iter().rfold(0, |plane, lane| plane << 1 | (lane >> bit & 1) as u32);
        for diagonal in 0..32 {
            planes.0[diagonal] = plane(diagonal);
            planes.0[FALLING + diagonal] = plane(32 + diagonal);
        }
    }

    #[inline(never)]
    fn spared(self, rising: &[u32; 16], falling: &[u32; 16]) -> Words {
        Words(from_fn(|row| !(rising[row] | falling[row])))
    }

    fn prepare_picks(self, rows: [u8; 16]) -> Self::Picks {
        rows.map(|row| [2 * row, 2 * row + 1])
    }

    fn fold(self, picks: [Self::Picks; 2]) -> Self::Picks {
        from_fn(|member| picks.map(|picks| picks[member][0]))
    }

    #[inline(never)]
    fn pick(self, spared: Words, picks: Self::Picks) -> Words {
        let halves: &[u16] = cast_slice(&spared.0);
        cast(picks.map(|slot| slot.map(|half| halves[usize::from(half)])))
    }

    #[inline(never)]
    fn tally(self, sums: Words, a: Words, b: Words) -> Words {
        Words(from_fn(|member| sums.0[member] + (a.0[member] & b.0[member]).count_ones()))
    }

    #[inline(never)]
    fn add_sums(self, entry: &mut Entries, sums: Words, mask: Words) {
        entry.0 = from_fn(|member| entry.0[member].saturating_add((sums.0[member] & mask.0[member]) as u16));
    }
}
