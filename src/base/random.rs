//! Random numbers that a seed fixes for good, on every machine. Users' seeds depend on each step here.
//!
//! It is Wang Yi's wyrand, with Lemire's method for a range. Crates that have it promise no stream from one
//! version to the next, and draw a `usize` differently on 32 bits.

pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline]
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0x8bb8_4b93_962e_acc9);
        (product >> 64) as u64 ^ product as u64
    }

    /// An even draw below `len`, which is not 0, from the low `BITS` of each word. The low part of a product
    /// tells which few words would make some results likelier than others.
    #[inline]
    fn draw<const BITS: u32>(&mut self, len: u64) -> u64 {
        let all = u64::MAX >> (64 - BITS);
        loop {
            let product = u128::from(self.word() & all) * u128::from(len);
            let low = product as u64 & all;
            if low >= len || low >= (all - len + 1) % len {
                return (product >> BITS) as u64;
            }
        }
    }

    pub(crate) fn up_to(&mut self, len: u64) -> u64 {
        self.draw::<64>(len)
    }

    pub(crate) fn below(&mut self, len: usize) -> usize {
        self.up_to(len as u64) as usize
    }

    /// From `low` up to `high`, which is under 2³² and is left out.
    #[inline]
    pub(crate) fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.draw::<32>((high - low) as u64) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

/// A well-mixed function of `value`: the output step of SplitMix64. Numberings depend on it too.
pub(crate) fn scrambled(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
