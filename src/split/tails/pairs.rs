//! The planes of pairs of queens, and tests that cannot point outside them.

/// The most vectors that one pass over a program serves. They share its index loads and branches.
pub(super) const WIDEST: usize = 5;

/// The slots in a table of planes for two rows: 16 columns each.
pub(super) const PAIRS: usize = 256;

/// For rows 0 and 1 of a tail, then rows 2 and 3: the lanes that spare a queen in each.
pub(super) type Pairs<V> = [[V; WIDEST]; 2 * PAIRS];

/// A slot is stored times this, so that an x86 address can do the rest of the multiplication.
const SCALE: usize = 8 * WIDEST;

/// One placement of a tail, as its two slots in the halves of a word.
#[derive(Clone, Copy)]
pub(super) struct Test(u32);

impl Test {
    pub(super) fn new(columns: [usize; 4]) -> Self {
        let [a, b, c, d] = columns.map(|column| column % 16);
        let [upper, lower] = [16 * a + b, PAIRS + 16 * c + d].map(|slot| (slot * SCALE) as u32);
        Self(upper | lower << 16)
    }

    #[inline(always)]
    pub(super) fn slots<V>(self, pairs: &Pairs<V>) -> [&[V; WIDEST]; 2] {
        const { assert!(2 * PAIRS * SCALE <= 1 << 16 && size_of::<[V; WIDEST]>().is_multiple_of(SCALE)) };
        let scale = size_of::<[V; WIDEST]>() / SCALE;
        // SAFETY: only `new` makes a test. Each half is a slot of `pairs` times `SCALE`, and by the
        // assertion neither spills into the other and `scale` is exact.
        let slot = |scaled: u16| unsafe { &*pairs.as_ptr().byte_add(usize::from(scaled) * scale) };
        [slot(self.0 as u16), slot((self.0 >> 16) as u16)]
    }
}
