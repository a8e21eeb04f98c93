//! A bundle: in one slice, a family of each colour. Each of its row steps is a unit.

use super::cover::Family;
use super::slice::{Slice, as_first_colour};
use super::walk::{Alike, View, Walk};
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::sides::{ByColour, Colour, Parity, Role};

/// In sixths: the four symmetries that keep the colours, before ties divide it.
const WHOLE_WEIGHT: u32 = 24;

/// A member of each family, by its position there. Together they give the rows of both colours.
pub(crate) type Choice = ByColour<usize>;

/// A choice's weight in sixths, with odd columns that do not tie and with those that do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weights {
    pub untied: u32,
    pub tied: u32,
}

/// A set of row steps.
#[derive(Clone, Copy)]
struct Steps(u64);

impl Steps {
    fn contains(self, step: usize) -> bool {
        self.0 >> step & 1 == 1
    }
}

impl FromIterator<usize> for Steps {
    fn from_iter<I: IntoIterator<Item = usize>>(steps: I) -> Self {
        Self(steps.into_iter().map(|step| 1 << step).sum())
    }
}

/// What one member has to do with the weights.
struct Share {
    /// When it counts at all, and when it stands for itself alone though its colour is mirrored.
    counts: Steps,
    is_own_mirror: Steps,
    ties: bool,
}

pub(crate) struct Bundle<'a> {
    pub slice: &'a Slice,
    /// Each colour's partner rows at step 0. What a member leaves over is an anchor of the other colour.
    pub families: ByColour<Family>,
    shares: ByColour<Vec<Share>>,
}

impl<'a> Bundle<'a> {
    /// The first colour's family is rotated by `rotation` rows.
    pub(super) fn new(slice: &'a Slice, [first, second]: ByColour<&Family>, rotation: usize) -> Self {
        let walk = slice.layer.walk;
        let rotated = |set| walk.rotated(set, Parity::Odd, rotation);
        let run = |member, colour: Colour| {
            let alike = Alike { mirror: colour == slice.layer.mirrored, complement: false };
            walk.run(member, colour.rows(Role::Partner), alike)
        };
        let share = |member: LineSet, colour: Colour, counts: Steps| {
            let is_own_mirror = |&step: &usize| {
                colour == slice.layer.mirrored && walk.is_own_mirror(member, colour.rows(Role::Partner), step)
            };
            let is_own_mirror = (0..walk.steps()).filter(is_own_mirror).collect();
            Share { counts, is_own_mirror, ties: slice.ties_with(member, colour) }
        };

        // A set that repeats has fewer rotations than the others.
        let is_new =
            |&set: &LineSet| (1..=rotation).all(|count| walk.rotated(set, Parity::Odd, count) != set);
        let firsts: Vec<_> = first.members.iter().copied().filter(is_new).collect();
        // The rotations of the first family have a bundle each, and share out the views of one run.
        let first_share = |&member: &LineSet| {
            let views: Vec<_> =
                run(member, Colour::First).map(|step| walk.view(member, Parity::Odd, step)).collect();
            let is_in_run = |&step: &usize| views.contains(&walk.view(rotated(member), Parity::Odd, step));
            share(rotated(member), Colour::First, (0..walk.steps()).filter(is_in_run).collect())
        };
        let second_share = |&member: &LineSet| {
            let counts = run(member, Colour::Second).map(|step| step % walk.steps()).collect();
            share(member, Colour::Second, counts)
        };
        let first =
            Family { core: rotated(first.core), members: firsts.iter().copied().map(rotated).collect() };
        Self {
            slice,
            shares: [
                firsts.iter().map(first_share).collect(),
                second.members.iter().map(second_share).collect(),
            ],
            families: [first, second.clone()],
        }
    }

    pub(crate) fn walk(&self) -> Walk {
        self.slice.layer.walk
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = Choice> + use<> {
        let [firsts, seconds] = self.families.each_ref().map(|family| family.members.len());
        (0..seconds).flat_map(move |second| (0..firsts).map(move |first| [first, second]))
    }

    /// The first colour's rows that go with one member of `colour`'s family.
    pub(crate) fn rows_of_member(&self, colour: Colour, member: usize, row_step: usize) -> View {
        let rows = as_first_colour(self.walk(), self.families[colour].members[member], colour);
        self.walk().view(rows, colour.rows(Role::Partner), row_step)
    }

    /// All the first colour's rows.
    pub(crate) fn rows(&self, choice: Choice, row_step: usize) -> View {
        Colour::BOTH.into_iter().map(|colour| self.rows_of_member(colour, choice[colour], row_step)).sum()
    }

    /// The weights of those rows. [`Slice::column_weight`] multiplies them.
    #[inline]
    pub(crate) fn weights(&self, choice: Choice, row_step: usize) -> Weights {
        let [odd_rows, even_rows] = Colour::BOTH.map(|colour| &self.shares[colour][choice[colour]]);
        if !odd_rows.counts.contains(row_step) || !even_rows.counts.contains(row_step) {
            return Weights::default();
        }
        // The slice's own columns are one of those that tie.
        let ties = 1 + u32::from(even_rows.ties);
        if self.walk().is_on_odd_board() {
            let is_own_mirror =
                odd_rows.is_own_mirror.contains(row_step) || even_rows.is_own_mirror.contains(row_step);
            let weight = WHOLE_WEIGHT / ties / if is_own_mirror { 2 } else { 1 };
            return Weights { untied: weight, tied: weight };
        }
        let ties = ties + u32::from(odd_rows.ties);
        Weights { untied: WHOLE_WEIGHT / ties, tied: WHOLE_WEIGHT / (ties + 1) }
    }
}
