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

    /// The rotations of `set`, and then if `mirror` those of its reversal.
    pub(super) fn images(self, set: LineSet, parity: usize, mirror: bool) -> impl Iterator<Item = LineSet> {
        let rotations =
            move |set| (0..lines(self.n, parity).max(1)).map(move |count| self.turned(set, parity, count));
        [set, self.reversed(set, parity)].into_iter().take(1 + usize::from(mirror)).flat_map(rotations)
    }

    /// Whether a set is its own mirror image at `step`, which only happens on an odd board.
    pub(super) fn is_own_mirror(self, set: LineSet, parity: usize, step: usize) -> bool {
        let view = self.view(set, parity, step);
        view == reversed(view, self.n)
    }

    /// The earliest run of steps that shows each kind of view of a set once. It may go on past the last step.
    pub(super) fn run(self, set: LineSet, parity: usize, alike: Alike) -> Range<usize> {
        let kind = |step| {
            let other = if alike.complement { self.complement(set, parity) } else { set };
            let views = [set, other].map(|set| self.view(set, parity, step));
            views
                .into_iter()
                .flat_map(|view| [view, if alike.mirror { reversed(view, self.n) } else { view }])
                .min()
        };
        let kinds: Vec<_> = (0..2 * self.steps()).map(kind).collect();
        let distinct =
            |kinds: &[Option<u64>]| (0..kinds.len()).filter(|&i| !kinds[..i].contains(&kinds[i])).count();
        let len = distinct(&kinds[..self.steps()]);
        let start = kinds.windows(len).position(|run| distinct(run) == len);
        start.map(|start| start..start + len).expect("a walk meets its mirror image going backwards")
    }
}

/// Which images of a view are of its kind.
#[derive(Clone, Copy)]
pub(super) struct Alike {
    pub mirror: bool,
    pub complement: bool,
}
