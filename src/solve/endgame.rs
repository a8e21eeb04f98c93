//! The last few queens of any board, once its free squares fit one word.

use std::ops::ControlFlow;

use crate::bits::{below, members};

/// A free square as the numbers of its row, its column and its two diagonals. No two lines share a number.
pub(crate) type Crossing = [u16; 4];

pub(crate) const MOST_SQUARES: usize = 64;

/// Working memory.
pub(crate) struct Endgame {
    /// By line, its squares. All zero between searches.
    squares_on: Vec<u64>,
    /// For each square, those that a queen there takes.
    takes: [u64; MOST_SQUARES],
    /// For each depth of the search, the rows and columns that have no queen yet.
    unfilled: Vec<u64>,
}

impl Endgame {
    pub(crate) fn new(lines: usize) -> Self {
        Self { squares_on: vec![0; lines], takes: [0; MOST_SQUARES], unfilled: Vec::new() }
    }

    /// Visits each set of `queens` peaceful squares, as positions in `squares`. They must lie within that many
    /// rows and columns.
    pub(crate) fn search<B>(
        &mut self,
        squares: &[Crossing],
        queens: usize,
        visit: &mut impl FnMut(u64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for (index, lines) in squares.iter().enumerate() {
            lines.iter().for_each(|&line| self.squares_on[usize::from(line)] |= 1 << index);
        }
        for (takes, lines) in self.takes.iter_mut().zip(squares) {
            *takes = lines.iter().fold(0, |takes, &line| takes | self.squares_on[usize::from(line)]);
        }
        self.unfilled.clear();
        for (which, &line) in squares.iter().flat_map(|lines| lines.iter().enumerate()) {
            let on_line = std::mem::take(&mut self.squares_on[usize::from(line)]);
            self.unfilled.extend(Some(on_line).filter(|&squares| which < 2 && squares != 0));
        }
        if self.unfilled.len() < 2 * queens {
            return ControlFlow::Continue(());
        }
        self.unfilled.resize((queens + 1) * (queens + 4), 0);
        descend(&self.takes, &mut self.unfilled, 2 * queens, below(squares.len()), 0, visit)
    }
}

/// The first `len` of `lines` are unfilled, or were until the latest queen.
fn descend<B>(
    takes: &[u64; MOST_SQUARES],
    lines: &mut [u64],
    len: usize,
    free: u64,
    chosen: u64,
    visit: &mut impl FnMut(u64) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (lines, next) = lines.split_at_mut(len);
    let (mut kept, mut fewest, mut tightest) = (0, u32::MAX, 0);
    for &line in lines.iter().filter(|&&line| line & chosen == 0) {
        // The number of its free squares, up to 4, without an instruction that not every CPU has.
        let one = line & free;
        let two = one & one.wrapping_sub(1);
        let three = two & two.wrapping_sub(1);
        let count =
            [one, two, three, three & three.wrapping_sub(1)].map(|left| u32::from(left != 0)).iter().sum();
        (fewest, tightest) = if count < fewest { (count, one) } else { (fewest, tightest) };
        next[kept] = line;
        kept += 1;
    }
    if kept == 0 {
        return visit(chosen);
    }
    members(tightest)
        .try_for_each(|square| descend(takes, next, kept, free & !takes[square], chosen | 1 << square, visit))
}
