//! Lines that repeat along an endless board, seen through a window of N that moves step by step.
//!
//! An even board's window moves by one line, and an odd board's by two. A walk shows every rotation of a
//! set. On an even board its odd steps are the mirror images of the reversed rotations.

use std::ops::Range;

use crate::bits::{below, reversed, rotated};
use crate::numbering::lines::{LineSet, interleaved, lines};

#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub n: usize,
}

impl Walk {
    /// The lines that the window moves in a step.
    pub(crate) fn pace(self) -> usize {
        1 + self.n % 2
    }

    /// The steps until the even lines repeat.
    pub(crate) fn steps(self) -> usize {
        self.n.div_ceil(self.pace())
    }

    /// The parity in the window of the lines that had `parity` at step 0.
    pub(crate) fn parity(self, parity: usize, step: usize) -> usize {
        (parity + step * self.pace()) % 2
    }

    /// The lines of the window that `set`, of this parity at step 0, has at `step`.
    pub(crate) fn view(self, set: LineSet, parity: usize, step: usize) -> u64 {
        let set = self.turned(set, parity, (step * self.pace() + 1 - parity) / 2);
        interleaved([set, 0]) << self.parity(parity, step)
    }

    /// `set` once its first `count` lines have gone to the end.
    pub(super) fn turned(self, set: LineSet, parity: usize, count: usize) -> LineSet {
        let len = lines(self.n, parity).max(1);
        rotated(set.into(), len, len - count % len) as LineSet
    }

    pub(crate) fn complement(self, set: LineSet, parity: usize) -> LineSet {
        set ^ below(lines(self.n, parity)) as LineSet
    }

    pub(super) fn reversed(self, set: LineSet, parity: usize) -> LineSet {
        reversed(set.into(), lines(self.n, parity)) as LineSet
    }

    pub(super) fn rotations(self, set: LineSet, parity: usize) -> impl Iterator<Item = LineSet> {
        (0..lines(self.n, parity).max(1)).map(move |count| self.turned(set, parity, count))
    }

    /// The rotations of `set` and of its reversal.
    pub(super) fn images(self, set: LineSet, parity: usize) -> impl Iterator<Item = LineSet> {
        self.rotations(set, parity).chain(self.rotations(self.reversed(set, parity), parity))
    }

    /// Whether a set of even lines is its own mirror image at `step`, which only happens on an odd board.
    pub(super) fn is_own_mirror(self, set: LineSet, step: usize) -> bool {
        let view = self.view(set, 0, step);
        view == reversed(view, self.n)
    }

    /// The earliest run of steps that shows each view of a set of even lines once. Mirror images are the
    /// same view, and so are complements if `swaps`. The run may go on past the last step.
    pub(super) fn run(self, set: LineSet, swaps: bool) -> Range<usize> {
        let kind = |step| {
            let views =
                [set, if swaps { self.complement(set, 0) } else { set }].map(|set| self.view(set, 0, step));
            views.into_iter().flat_map(|view| [view, reversed(view, self.n)]).min()
        };
        let kinds: Vec<_> = (0..self.steps()).map(kind).collect::<Vec<_>>().repeat(2);
        let distinct =
            |kinds: &[Option<u64>]| (0..kinds.len()).filter(|&i| !kinds[..i].contains(&kinds[i])).count();
        let len = distinct(&kinds[..self.steps()]);
        let start = kinds.windows(len).position(|run| distinct(run) == len);
        start.map(|start| start..start + len).expect("a walk meets its mirror image going backwards")
    }
}
