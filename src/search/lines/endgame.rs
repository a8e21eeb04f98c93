//! The last queens of any board, once its free squares fit the bits of one integer.

use std::ops::{BitAnd, BitOr, ControlFlow, Not, Shl};

use super::crossing::Crossing;

/// A set of squares.
pub(crate) trait Squares:
    Copy
    + Eq
    + From<u8>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<usize, Output = Self>
{
    const MOST: usize = 8 * size_of::<Self>();

    fn first(self) -> usize;
    fn without_first(self) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == 0.into()
    }
}

macro_rules! squares {
    ($($integer:ty),*) => {$(
        impl Squares for $integer {
            #[inline(always)]
            fn first(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}
squares!(u64, u128);

/// Working memory.
pub(crate) struct Endgame<M> {
    /// By line, its squares. All empty between searches.
    squares_on: Vec<M>,
    /// For each square, those that a queen there takes.
    takes: Vec<M>,
    /// For each depth of the search, the rows and columns that have no queen yet.
    unfilled: Vec<M>,
    /// How many lines all its searches have looked at.
    pub work: u64,
}

impl<M: Squares> Endgame<M> {
    pub(crate) fn new(lines: usize) -> Self {
        Self { squares_on: vec![0.into(); lines], takes: Vec::new(), unfilled: Vec::new(), work: 0 }
    }

    /// Visits each set of `queens` peaceful squares, as positions in `squares`. They must lie within that many
    /// rows and columns.
    pub(crate) fn search<B>(
        &mut self,
        squares: &[Crossing],
        queens: usize,
        visit: &mut impl FnMut(M) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (none, mut all) = (M::from(0), M::from(0));
        for (index, lines) in squares.iter().enumerate() {
            let own = M::from(1) << index;
            all = all | own;
            lines.iter().for_each(|&line| {
                self.squares_on[usize::from(line)] = self.squares_on[usize::from(line)] | own
            });
        }
        self.takes.clear();
        self.takes.extend(
            squares.iter().map(|lines| {
                lines.iter().fold(none, |takes, &line| takes | self.squares_on[usize::from(line)])
            }),
        );
        self.unfilled.clear();
        for (which, &line) in squares.iter().flat_map(|lines| lines.iter().enumerate()) {
            let on_line = std::mem::replace(&mut self.squares_on[usize::from(line)], none);
            self.unfilled.extend(Some(on_line).filter(|squares| which < 2 && !squares.is_empty()));
        }
        if self.unfilled.len() < 2 * queens {
            return ControlFlow::Continue(());
        }
        self.unfilled.resize((queens + 1) * (queens + 4), none);
        self.descend(0..2 * queens, all, none, visit)
    }

    /// `lines` are the positions in `unfilled` of those that were so before the latest queen.
    fn descend<B>(
        &mut self,
        lines: std::ops::Range<usize>,
        free: M,
        chosen: M,
        visit: &mut impl FnMut(M) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (before, next) = self.unfilled[lines.start..].split_at_mut(lines.len());
        let (mut kept, mut fewest, mut tightest) = (0, u32::MAX, free);
        self.work += before.len() as u64;
        for &line in before.iter().filter(|&&line| (line & chosen).is_empty()) {
            let one = line & free;
            if one.is_empty() {
                return ControlFlow::Continue(());
            }
            // The number of its other free squares, up to 3, without an instruction that not every CPU has.
            let two = one.without_first();
            let count = [two, two.without_first(), two.without_first().without_first()]
                .map(|left| u32::from(!left.is_empty()))
                .iter()
                .sum();
            (fewest, tightest) =
                std::hint::select_unpredictable(count < fewest, (count, one), (fewest, tightest));
            next[kept] = line;
            kept += 1;
        }
        if kept == 0 {
            return visit(chosen);
        }
        while !tightest.is_empty() {
            let square = tightest.first();
            self.descend(
                lines.end..lines.end + kept,
                free & !self.takes[square],
                chosen | M::from(1) << square,
                visit,
            )?;
            tightest = tightest.without_first();
        }
        ControlFlow::Continue(())
    }
}
