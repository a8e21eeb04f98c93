//! A vector as one mask for each of several boards, of 32 bits or of 64.

use bytemuck::{cast_slice, cast_slice_mut};

use super::vector::Simd;

/// Operations on lanes of 32 bits, or of 64 if `WIDE`. A wide lane is two narrow ones, so a [`Batch`](super::Batch) and
/// a set of lanes serve both.
#[derive(Clone, Copy)]
pub(crate) struct Masks<S, const WIDE: bool>(pub S);

impl<S: Simd, const WIDE: bool> Masks<S, WIDE> {
    pub(crate) const BITS: u32 = if WIDE { 64 } else { 32 };
    /// The words of a batch that a lane takes.
    pub(crate) const WORDS: usize = Self::BITS as usize / 32;

    /// Writes one lane of a field of a batch.
    pub(crate) fn write(self, field: &mut [u32], lane: usize, mask: u64) {
        if WIDE {
            cast_slice_mut(&mut field[2 * lane..][..2]).copy_from_slice(&mask.to_ne_bytes());
        } else {
            field[lane] = mask as u32;
        }
    }

    #[inline(always)]
    pub(crate) fn splat(self, mask: u64) -> S::Vector {
        if WIDE { self.0.load(cast_slice(&[mask; 8])) } else { self.0.splat32(mask as u32) }
    }

    #[inline(always)]
    pub(crate) fn and(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.and32(a, b)
    }

    #[inline(always)]
    pub(crate) fn or(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.or32(a, b)
    }

    #[inline(always)]
    pub(crate) fn xor(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.xor32(a, b)
    }

    #[inline(always)]
    pub(crate) fn and_not(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.and_not32(a, b)
    }

    /// Every shift is by under 128 bits, and one by a lane's width or more gives zero.
    #[inline(always)]
    pub(crate) fn up(self, a: S::Vector, bits: u32) -> S::Vector {
        if WIDE { self.up_each(a, self.splat(bits.into())) } else { self.0.shift_left32(a, bits) }
    }

    #[inline(always)]
    pub(crate) fn down(self, a: S::Vector, bits: u32) -> S::Vector {
        if WIDE { self.down_each(a, self.splat(bits.into())) } else { self.0.shift_right32(a, bits) }
    }

    #[inline(always)]
    pub(crate) fn up_each(self, a: S::Vector, bits: S::Vector) -> S::Vector {
        if WIDE { self.0.shift_each_left64(a, bits) } else { self.0.shift_each_left32(a, bits) }
    }

    #[inline(always)]
    pub(crate) fn down_each(self, a: S::Vector, bits: S::Vector) -> S::Vector {
        if WIDE { self.0.shift_each_right64(a, bits) } else { self.0.shift_each_right32(a, bits) }
    }

    /// It must not pass 32 bits.
    #[inline(always)]
    pub(crate) fn add(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.add32(a, b)
    }

    #[inline(always)]
    pub(crate) fn subtract(self, a: S::Vector, b: S::Vector) -> S::Vector {
        if WIDE { self.0.subtract64(a, b) } else { self.0.subtract32(a, b) }
    }

    /// It must not pass 16 bits.
    #[inline(always)]
    pub(crate) fn multiply(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.multiply16(a, b)
    }

    #[inline(always)]
    pub(crate) fn count_ones(self, a: S::Vector) -> S::Vector {
        let halves = self.0.count_ones32(a);
        if WIDE { self.down(self.add(halves, self.up(halves, 32)), 32) } else { halves }
    }

    /// The lowest set bit of each lane, or zero.
    #[inline(always)]
    pub(crate) fn lowest_bit(self, a: S::Vector) -> S::Vector {
        self.and(a, self.subtract(self.0.zero(), a))
    }

    /// The position of each lane's bit, for lanes with exactly one. For others it is at most 64.
    #[inline(always)]
    pub(crate) fn bit_index(self, a: S::Vector) -> S::Vector {
        if WIDE { self.count_ones(self.subtract(a, self.splat(1))) } else { self.0.bit_index32(a) }
    }

    /// Zero in the lanes where either is, and nowhere else.
    #[inline(always)]
    pub(crate) fn both_nonzero(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.min32(self.folded(a), self.folded(b))
    }

    /// A wide lane with both its halves in the upper one.
    #[inline(always)]
    fn folded(self, a: S::Vector) -> S::Vector {
        if WIDE { self.or(a, self.up(a, 32)) } else { a }
    }

    /// The set of the lanes that are not zero.
    #[inline(always)]
    pub(crate) fn nonzero(self, a: S::Vector) -> u32 {
        let words = self.0.nonzero32(a);
        if WIDE { ((words | words >> 1) & 0x5555) * 3 } else { words }
    }

    /// `a` in a set of lanes, and zero in the others.
    #[inline(always)]
    pub(crate) fn only(self, a: S::Vector, lanes: u32) -> S::Vector {
        const OWN_BITS: [u32; 16] =
            [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768];
        self.0.clear_unless32(a, !0, self.0.load(cast_slice(&OWN_BITS)), lanes)
    }

    /// The sum of lanes that are each within 32 bits.
    #[inline(always)]
    pub(crate) fn sum(self, a: S::Vector) -> u64 {
        cast_slice::<_, u32>(&[a]).iter().map(|&word| u64::from(word)).sum()
    }
}
