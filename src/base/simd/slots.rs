//! The vector operations of the shared-cores filler, where a vector has a slot for each of 16 members.

use bytemuck::{Pod, Zeroable, bytes_of_mut, cast, cast_slice_mut};

use super::vector::{Group, Simd};

/// One tier of a table: an entry for each member. One that reaches [`u16::MAX`] stays there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Entries(pub [u16; 16]);

/// A plane for each diagonal: the rising ones from 0, and the falling from [`FALLING`]. Only the first 32
/// of each are ever written, so that any 16 in a row can be read, and diagonals past the board are free.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Planes<P>(pub [P; PLANES]);

pub(crate) const FALLING: usize = 64;
pub(crate) const PLANES: usize = 160;

/// The most calls of [`Slots::tally`] that one sum may take. Each adds at most 8 to a byte.
const MOST_TALLIES: usize = 31;

/// A loop of up to 12 turns, written out, so that the arrays which it indexes can stay in registers.
macro_rules! unrolled {
    ($index:ident < 8, $body:block) => {
        unrolled!($index < 8, $body, 0 1 2 3 4 5 6 7)
    };
    ($index:ident < $len:expr, $body:block) => {
        unrolled!($index < $len, $body, 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    ($index:ident < $len:expr, $body:block, $($turn:literal)*) => {
        const { assert!($len <= 12) };
        $(let $index = $turn; if const { $turn < $len } $body)*
    };
}
pub(crate) use unrolled;

/// How many lanes [`Slots::sift`] has written. They are known to lie within the blocks that it was given.
pub(crate) struct Sifted(usize);

impl Sifted {
    /// `None` unless `blocks` has room for that many.
    #[inline(always)]
    pub(super) fn within<B>(blocks: &[B], lanes: usize) -> Option<Self> {
        (lanes <= size_of_val(blocks) / size_of::<u64>()).then_some(Self(lanes))
    }

    #[inline(always)]
    pub(crate) fn lanes(&self) -> usize {
        self.0
    }
}

/// The operations of growing and of pairs.
///
/// A lane is the diagonals that a placement holds. Each cell begins a block, and fills up its last with dead
/// lanes, which hold every diagonal.
///
/// # Safety
/// Growing and pairs address memory without checks, and rely on this:
///
/// - A block is [`Self::BLOCK`] words exactly, and neither that constant nor [`Self::LANES`] is overridden.
/// - [`Self::sift`] makes its result from the very blocks that it was given to write to.
/// - [`Self::whole_address`] returns its argument.
/// - A vector's size is a multiple of 16 bytes.
pub(crate) unsafe trait Slots: Simd {
    /// Some lanes, of a word each, laid out as the instruction set likes.
    type Block: Pod + Send;
    /// A bit for each of some lanes.
    type Plane: Pod + Send;
    /// Up to 32 queens, each given as her two diagonals or as none; and a choice of a row for each member.
    /// Both are in the form that this instruction set applies fastest.
    type Queens: FromIterator<u64> + Send;
    type Picks: Copy;
    /// The lanes in a plane, and in a block. Both divide 64.
    const LANES: usize = 8 * size_of::<Self::Plane>();
    const BLOCK: usize = size_of::<Self::Block>() / 8;

    /// The most decks that a pass takes at once, from 2 to 12. Each depth is a copy of the inner loop.
    const DEEPEST: usize = 12;
    /// Whether slots are wide enough for [`Self::fold`] to pay.
    const FOLDS: bool = false;

    /// A block whose first lane holds no diagonal, and whose others are dead.
    const EMPTY_PLACEMENT: Self::Block;

    /// Writes a cell to the front of `to`: of each parent's blocks, the lanes that spare its one of the `queens`,
    /// with her added. `None` if there may not be room.
    fn sift<'a>(
        self,
        parents: impl Iterator<Item = (&'a [Self::Block], usize)>,
        queens: &Self::Queens,
        to: &mut [Self::Block],
    ) -> Option<Sifted>;
    /// For each diagonal, which lanes hold it of this deck of [`Self::LANES`].
    fn transpose(self, blocks: &[Self::Block], deck: usize, planes: &mut Planes<Self::Plane>);
    /// For each of 16 rows, the lanes that hold neither of a square's diagonals.
    fn spared(self, rising: &[Self::Plane; 16], falling: &[Self::Plane; 16]) -> Self::Vector;
    /// Each row must be below 16.
    fn prepare_picks(self, rows: [u8; 16]) -> Self::Picks;
    /// For each member, its row of `spared`.
    fn pick(self, spared: Self::Vector, picks: Self::Picks) -> Self::Vector;
    /// Picks that fill each slot with the first half of the lanes twice: from one row, and then from the other.
    fn fold(self, _picks: [Self::Picks; 2]) -> Self::Picks {
        unreachable!("this instruction set does not fold")
    }
    /// Adds to each member's sum, which starts as zero, the lanes that are in both `a` and `b`.
    fn tally(self, sums: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Tallies each upper row on the left with its lower row on the right, and the other way round.
    #[inline(always)]
    fn tally_crosswise<const DEPTH: usize>(
        self,
        left: &[[Self::Vector; 2]; DEPTH],
        right: &[[Self::Vector; 2]; DEPTH],
    ) -> Self::Vector {
        tally_one_by_one(self, left, right, DEPTH)
    }
    /// Some of the members, in the form that [`Self::add_sums`] takes.
    fn prepare_mask(self, members: [bool; 16]) -> Self::Vector {
        let mut mask = self.zero();
        let slots = bytes_of_mut(&mut mask).chunks_mut(Self::BYTES / 16);
        slots.zip(members).for_each(|(slot, is_in)| slot.fill(if is_in { !0 } else { 0 }));
        mask
    }
    /// Adds the sums of the members in `mask`.
    fn add_sums(self, entry: &mut Entries, sums: Self::Vector, mask: Self::Vector);
    /// `address`, kept in one register. Intel splits an instruction in two if it has to add up an address.
    #[inline(always)]
    fn whole_address<T>(self, address: *const T) -> *const T {
        address
    }
}

/// [`Slots::tally_crosswise`], as it is defined. Only the first `crossed` decks are tallied the other way
/// round too: in the others, the picks have put both ways into one tally.
#[inline(always)]
pub(crate) fn tally_one_by_one<S: Slots, const DEPTH: usize>(
    simd: S,
    left: &[[S::Vector; 2]; DEPTH],
    right: &[[S::Vector; 2]; DEPTH],
    crossed: usize,
) -> S::Vector {
    const { assert!(2 * DEPTH <= MOST_TALLIES) };
    let mut sums = simd.zero();
    unrolled!(depth < DEPTH, {
        sums = simd.tally(sums, left[depth][0], right[depth][1]);
        if depth < crossed {
            sums = simd.tally(sums, left[depth][1], right[depth][0]);
        }
    });
    sums
}

/// [`Slots::EMPTY_PLACEMENT`] for a lane in each word.
pub(super) const EMPTY_GROUP: Group = Group([0, !0, !0, !0, !0, !0, !0, !0]);

/// [`Slots::sift`] for a lane in each word, given what writes the survivors of `WIDTH` and counts them.
///
/// # Safety
/// `survivors` must return at most `WIDTH`.
#[inline(always)]
pub(super) unsafe fn sift_words<'a, Q: Copy, const WIDTH: usize>(
    parents: impl Iterator<Item = (&'a [Group], usize)>,
    queens: &[Q],
    to: &mut [Group],
    survivors: impl Fn(&[u64; WIDTH], Q, &mut [u64; WIDTH]) -> usize,
) -> Option<Sifted> {
    const { assert!(8 % WIDTH == 0) };
    let (to, mut len): (&mut [u64], _) = (cast_slice_mut(to), 0);
    for (groups, queen) in parents {
        let queen = queens[queen];
        (len + 8 * groups.len() <= to.len()).then_some(())?;
        for group in groups {
            for lanes in group.0.as_chunks().0 {
                // SAFETY: `len` grows by no more than the lanes read, and there is room for them all.
                len += survivors(lanes, queen, unsafe { &mut *to.as_mut_ptr().add(len).cast() });
            }
        }
    }
    to.get_mut(len..len + 8)?.fill(!0);
    Sifted::within(to, len)
}

/// [`Slots::sift`] in plain integers.
#[inline(always)]
pub(super) fn sift_one_by_one<'a>(
    parents: impl Iterator<Item = (&'a [Group], usize)>,
    queens: &[u64],
    to: &mut [Group],
) -> Option<Sifted> {
    let survivors = |&[lane]: &[u64; 1], queen: u64, to: &mut [u64; 1]| {
        *to = [lane | queen];
        usize::from(lane & queen == 0)
    };
    // SAFETY: it returns 0 or 1.
    unsafe { sift_words(parents, queens, to, survivors) }
}

/// [`Slots::transpose`] for planes of one byte, in plain integers.
#[inline(always)]
pub(super) fn transpose_words(group: &Group, planes: &mut Planes<u8>) {
    let mut words = group.0;
    // First bytes and then bits trade places across the diagonal of an 8 by 8 square.
    for (distance, low) in
        [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)]
    {
        for upper in (0..8).filter(|upper| upper & distance == 0) {
            let differences = (words[upper] >> (8 * distance) ^ words[upper + distance]) & low;
            words[upper + distance] ^= differences;
            words[upper] ^= differences << (8 * distance);
        }
    }
    for (distance, moved) in
        [(28, 0x0000_0000_f0f0_f0f0), (14, 0x0000_cccc_0000_cccc), (7, 0x00aa_00aa_00aa_00aa)]
    {
        for word in &mut words {
            let differences = (*word >> distance ^ *word) & moved;
            *word ^= differences ^ differences << distance;
        }
    }
    let [rising, falling]: [[u8; 32]; 2] = cast(words.map(u64::to_le));
    planes.0[..32].copy_from_slice(&rising);
    planes.0[FALLING..][..32].copy_from_slice(&falling);
}
