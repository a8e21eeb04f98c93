//! The vector operations that the kernels are written in.

use bytemuck::{Pod, Zeroable};

use super::name::Kernel;

/// Eight 64-bit lanes: the unit in which the colour split stores and filters placements.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Group(pub [u64; 8]);

/// A shuffle index that selects zero.
pub(crate) const NOTHING: u8 = 0x80;

/// An instruction set. Holding a value of the type proves that this CPU has it.
///
/// A vector is `BYTES` bytes, which the operations with `32` in their name read as `u32` lanes, and likewise
/// for `16` and `64`.
/// Operations only compile to single instructions inside [`vectorised`], so whatever calls them
/// must be `#[inline(always)]` all the way up to it.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type Vector: Pod + Send;
    /// A byte permutation, in the form that this instruction set applies fastest.
    type Shuffle: Copy + Send;
    /// A permutation of `u32` lanes that moves some of them to the front.
    type Packing: Copy;
    /// A multiple of 16, and at most 64.
    const BYTES: usize = size_of::<Self::Vector>();

    /// Which features [`vectorised`] enables. Only a type whose `detect` has found them may name AVX2 or AVX-512.
    const KERNEL: Kernel = Kernel::Portable;

    fn splat32(self, value: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Every shift is by under 128 bits, and one by a lane's width or more gives zero.
    fn shift_left32(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shift_right32(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// These shift each lane by the same lane of `bits`.
    fn shift_each_left32(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn shift_each_right32(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn shift_each_left64(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn shift_each_right64(self, a: Self::Vector, bits: Self::Vector) -> Self::Vector;
    /// Arithmetic wraps.
    fn add32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract64(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn multiply16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The number of set bits in each lane.
    fn count_ones32(self, a: Self::Vector) -> Self::Vector;
    /// The bits of `a` that `b` lacks.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The position of each lane's bit, for lanes with exactly one.
    fn bit_index32(self, a: Self::Vector) -> Self::Vector;
    /// The set of the lanes that are not zero.
    fn nonzero32(self, a: Self::Vector) -> u32;
    /// Prepares to move the set `lanes` to the front, in order. The other lanes may end up anything.
    fn prepare_packing(self, lanes: u32) -> Self::Packing;
    fn pack32(self, a: Self::Vector, packing: Self::Packing) -> Self::Vector;
    /// `a` with `bits` cleared in the lanes where `test` and `mask` have no bit in common.
    fn clear_unless32(self, a: Self::Vector, bits: u32, test: Self::Vector, mask: u32) -> Self::Vector;

    /// The number of set bits in each byte.
    fn count_ones(self, a: Self::Vector) -> Self::Vector;
    /// Adds bytes, stopping at 255.
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The set of the bytes that are not zero.
    fn nonzero_bytes(self, a: Self::Vector) -> u64;
    /// Whether any byte is 255.
    fn any_full(self, a: Self::Vector) -> bool;

    /// Prepares the shuffle whose byte `i` is byte `indices[i]` of its input, or zero for [`NOTHING`].
    fn prepare_shuffle(self, indices: Self::Vector) -> Self::Shuffle;
    fn shuffle(self, a: Self::Vector, shuffle: &Self::Shuffle) -> Self::Vector;
    /// Within each 16-byte part, alternates bytes of `a` and `b`: from the low halves, then the high.
    fn interleave(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The same for pairs of bytes.
    fn interleave16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The vector whose 16-byte part `i` is `part(i)`.
    fn join(self, part: impl Fn(usize) -> [u8; 16]) -> Self::Vector;

    /// Writes the lanes of `group` that `keep` names to the front of `to`. The rest of `to` is left
    /// alone or set to zero.
    #[inline(always)]
    fn compress_group(self, group: &Group, keep: u8, to: &mut [u64; 8]) {
        let mut kept = 0;
        for (i, lane) in group.0.iter().enumerate() {
            let wanted = u64::from(keep >> i & 1);
            to[kept % 8] = lane & wanted.wrapping_neg();
            kept += wanted as usize;
        }
    }

    /// The set of the lanes of `group` that have all of `bits`.
    #[inline(always)]
    fn lanes_with(self, group: &Group, bits: u64) -> u8 {
        group.0.iter().rfold(0, |set, lane| set << 1 | u8::from(lane & bits == bits))
    }

    /// Hints that `address` is about to be used. It need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const Self::Vector) {}

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        Zeroable::zeroed()
    }

    /// These four are for code that works in whole lanes. Measured: plain Rust is vectorised well only where it keeps to
    /// one width, and is two or three times as slow otherwise.
    #[inline(always)]
    fn and32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.and(a, b)
    }

    #[inline(always)]
    fn or32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.or(a, b)
    }

    #[inline(always)]
    fn xor32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.xor(a, b)
    }

    #[inline(always)]
    fn and_not32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        self.and_not(a, b)
    }

    /// The lowest set bit of each lane, or zero.
    #[inline(always)]
    fn lowest_bit32(self, a: Self::Vector) -> Self::Vector {
        self.and(a, self.subtract32(self.zero(), a))
    }

    /// The first `BYTES` bytes of `bytes`.
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Vector {
        bytemuck::pod_read_unaligned(&bytes[..Self::BYTES])
    }
}

/// For each set of lanes, the indices that move them to the front, and then -1. A lane is `width`
/// indices wide.
pub(super) const fn packings<const LEN: usize, const SETS: usize>(width: usize) -> [[i8; LEN]; SETS] {
    let (mut table, mut entry) = ([[-1; LEN]; SETS], 0);
    while entry < SETS * LEN {
        let (set, index) = (entry / LEN, entry % LEN);
        let lane = index / width;
        if set >> lane & 1 == 1 {
            let earlier = (set % (1 << lane)).count_ones() as usize;
            table[set][earlier * width + index % width] = index as i8;
        }
        entry += 1;
    }
    table
}

/// Evaluates `$work` in a function of its own that has the instruction set of `$simd` enabled. That function is declared
/// on the spot, so a profile names it after the one that it is in.
macro_rules! vectorised {
    ($simd:expr, $work:expr) => {{
        use $crate::base::simd::{Kernel, Simd};
        #[cfg_attr(
            target_arch = "x86_64",
            target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512bitalg")
        )]
        #[cfg_attr(
            target_arch = "x86_64",
            target_feature(enable = "avx512vbmi2,avx512vpopcntdq,gfni,bmi1,bmi2,popcnt")
        )]
        #[inline(never)]
        unsafe fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
        #[inline(never)]
        unsafe fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // Every 64-bit Arm target has NEON enabled.
        #[inline(never)]
        fn baseline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[inline(always)]
        fn run<S: Simd, R>(_: S, work: impl FnOnce() -> R) -> R {
            if const { matches!(S::KERNEL, Kernel::Avx512) } {
                // SAFETY: a value of `S` exists, so its `detect` found each of these features.
                unsafe { avx512(work) }
            } else if const { matches!(S::KERNEL, Kernel::Avx2) } {
                // SAFETY: likewise.
                unsafe { avx2(work) }
            } else {
                baseline(work)
            }
        }
        run(
            $simd,
            #[inline(always)]
            || $work,
        )
    }};
}
pub(crate) use vectorised;
