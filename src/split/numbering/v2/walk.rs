//! Lines that repeat along an endless board, seen through a window of N that moves step by step.
//!
//! An even board's window moves by one line, and an odd board's by two. A walk shows every rotation of a
//! set. On an even board its odd steps are the mirror images of the reversed rotations.

use std::ops::Range;

use crate::base::bits::below;
use crate::split::numbering::arithmetic::{reversed, rotated};
use crate::split::numbering::lines::{LineSet, interleaved};
use crate::split::numbering::sides::Parity;

/// Some lines of the whole board, as the window shows them: bit `i` is line `i`.
pub(crate) type View = u64;

#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub n: usize,
}

/// Which images of a view count as the same view.
#[derive(Clone, Copy)]
pub(super) struct Alike {
    pub mirror: bool,
    pub complement: bool,
}

/// A set's lines on the whole board, if they have this parity.
pub(crate) fn spaced(set: LineSet, parity: Parity) -> View {
    interleaved([set, 0]) << parity as usize
}

impl Walk {
    pub(crate) fn is_on_odd_board(self) -> bool {
        self.n % 2 == 1
    }

    /// The lines that the window moves in a step.
    pub(crate) fn pace(self) -> usize {
        1 + self.n % 2
    }

    /// The steps until the even lines repeat.
    pub(crate) fn steps(self) -> usize {
        self.n.div_ceil(self.pace())
    }

    /// How many rotations a set of this parity has, counting those that repeat.
    pub(crate) fn rotations(self, parity: Parity) -> usize {
        parity.lines(self.n).max(1)
    }

    /// The parity in the window of the lines that had `parity` at step 0.
    pub(crate) fn parity(self, parity: Parity, step: usize) -> Parity {
        parity.after(step * self.pace())
    }

    /// The lines of the window that `set`, of this parity at step 0, has at `step`.
    pub(crate) fn view(self, set: LineSet, parity: Parity, step: usize) -> View {
        let moved = step * self.pace();
        // Of the lines that have left the window, those of the set's parity.
        let gone = (moved + 1 - parity as usize) / 2;
        spaced(self.rotated(set, parity, gone), self.parity(parity, step))
    }

    /// `set` once its first `count` lines have gone to the end.
    pub(super) fn rotated(self, set: LineSet, parity: Parity, count: usize) -> LineSet {
        let len = self.rotations(parity);
        rotated(set.into(), len, len - count % len) as LineSet
    }

    pub(crate) fn complement(self, set: LineSet, parity: Parity) -> LineSet {
        set ^ below(parity.lines(self.n)) as LineSet
    }

    /// The rotations of `set`, and then if `mirror` those of its reversal.
    pub(super) fn images(self, set: LineSet, parity: Parity, mirror: bool) -> impl Iterator<Item = LineSet> {
        let reversal = reversed(set.into(), parity.lines(self.n)) as LineSet;
        let rotations =
            move |set| (0..self.rotations(parity)).map(move |count| self.rotated(set, parity, count));
        [set].into_iter().chain(mirror.then_some(reversal)).flat_map(rotations)
    }

    /// Whether a set is its own mirror image at `step`, which only happens on an odd board.
    pub(super) fn is_own_mirror(self, set: LineSet, parity: Parity, step: usize) -> bool {
        let view = self.view(set, parity, step);
        view == reversed(view, self.n)
    }

    /// The earliest run of steps that shows each view of a set once. It may go on past the last step.
    pub(super) fn run(self, set: LineSet, parity: Parity, alike: Alike) -> Range<usize> {
        let other = if alike.complement { self.complement(set, parity) } else { set };
        let least_image = |view: View| if alike.mirror { view.min(reversed(view, self.n)) } else { view };
        let least_view = |step| {
            let [own, other] = [set, other].map(|set| least_image(self.view(set, parity, step)));
            own.min(other)
        };
        let views: Vec<_> = (0..2 * self.steps()).map(least_view).collect();
        let distinct = |views: &[View]| (0..views.len()).filter(|&i| !views[..i].contains(&views[i])).count();
        let len = distinct(&views[..self.steps()]);
        let start = views.windows(len).position(|run| distinct(run) == len);
        start.map(|start| start..start + len).expect("a walk meets its mirror image going backwards")
    }
}
