//! A partly filled board, seen by rows and by columns at once.

use crate::base::bits::{below, members};
use crate::board::{Board, Rules, Solution};

/// A row (0 to 63) or a column (64 to 127).
pub(super) type Line = usize;

/// How much each line has mattered: it grows each time the line is left with no free square.
pub(super) type Weights = [f32; 128];

/// For a queen on line `i`, the lines `j` are `DISTANCES[64 - i + j]` away.
static DISTANCES: [u64; 128] = {
    let (mut distances, mut i) = ([0; 128], 0);
    while i < 128 {
        distances[i] = (i as u64).abs_diff(64) % 64;
        i += 1;
    }
    distances
};

#[derive(Clone)]
pub(super) struct Position {
    /// Each row's free columns, then each column's free rows.
    free: [[u64; 64]; 2],
    /// The rows, then the columns, that have no queen yet.
    unfilled: [u64; 2],
    columns: [u8; 64],
    n: usize,
    rules: Rules,
}

pub(super) enum Outlook {
    Solved,
    /// This line has no free square.
    Stuck(Line),
    Branch(Line),
}

impl Position {
    pub(super) fn new(board: &Board) -> Self {
        let (n, mut free) = (board.size(), [[0; 64]; 2]);
        for (row, open) in board.open_rows().into_iter().enumerate() {
            free[0][row] = open;
            members(open).for_each(|column| free[1][column] |= 1 << row);
        }
        Self { free, unfilled: [below(n); 2], columns: [0; 64], n, rules: board.rules() }
    }

    /// The free squares of a line.
    #[inline(always)]
    pub(super) fn choices(&self, line: Line) -> u64 {
        self.free.as_flattened()[line]
    }

    /// Becomes `parent` with a queen on square `choice` of `line`.
    #[inline(always)]
    pub(super) fn descend(&mut self, parent: &Self, line: Line, choice: usize) {
        if parent.n <= 32 {
            self.descend_within::<32>(parent, line, choice)
        } else {
            self.descend_within::<64>(parent, line, choice)
        }
    }

    /// The same on a board of at most so many rows. Its loops have a fixed length, and so become vector code.
    #[inline(always)]
    fn descend_within<const ROWS: usize>(&mut self, parent: &Self, line: Line, choice: usize) {
        let at = if line < 64 { [line, choice] } else { [choice, line - 64] };
        (self.columns, self.n, self.rules) = (parent.columns, parent.n, parent.rules);
        self.columns[at[0]] = at[1] as u8;
        for axis in 0..2 {
            let (own, queen) = (at[axis], 1u64 << at[1 - axis]);
            self.unfilled[axis] = parent.unfilled[axis] & !(1 << own);
            let lines = self.free[axis][..ROWS].iter_mut().zip(&parent.free[axis]);
            for ((free, before), distance) in lines.zip(&DISTANCES[64 - own..][..64]) {
                *free = before & !(queen | queen << (distance % 64) | queen >> (distance % 64));
            }
            if self.rules != Rules::Classic {
                for line in members(self.unfilled[axis]) {
                    self.free[axis][line] &= !self.rules.attacked(queen, line.abs_diff(own), self.n);
                }
            }
        }
    }

    /// Picks the line with the fewest free squares for its weight, given one over each. One with a single square
    /// goes first.
    #[inline(always)]
    pub(super) fn outlook(&self, inverses: &Weights) -> Outlook {
        if self.n <= 32 { self.outlook_within::<32>(inverses) } else { self.outlook_within::<64>(inverses) }
    }

    #[inline(always)]
    fn outlook_within<const ROWS: usize>(&self, inverses: &Weights) -> Outlook {
        if self.unfilled[0] == 0 {
            return Outlook::Solved;
        }
        // The bits of a float that is not negative order as it does. The lowest seven carry the line.
        let mut best = u32::MAX;
        for axis in 0..2 {
            let lines = self.free[axis][..ROWS].iter().zip(&inverses[64 * axis..][..64]);
            for (i, (free, inverse)) in lines.enumerate() {
                let choices = free.count_ones();
                let score = if choices <= 1 { choices << 7 } else { (choices as f32 * inverse).to_bits() };
                let filled = (self.unfilled[axis] >> i & 1 == 0) as u32;
                best = best.min((score & !127 | (64 * axis + i) as u32) | filled.wrapping_neg());
            }
        }
        if best < 128 { Outlook::Stuck(best as Line) } else { Outlook::Branch(best as Line % 128) }
    }

    pub(super) fn solution(&self) -> Solution {
        Solution(self.columns[..self.n].iter().map(|&column| column.into()).collect())
    }

    pub(super) fn size(&self) -> usize {
        self.n
    }

    /// With a queen on square `choice` of `line`.
    pub(super) fn child(&self, line: Line, choice: usize) -> Self {
        let mut child = self.clone();
        child.descend(self, line, choice);
        child
    }
}
