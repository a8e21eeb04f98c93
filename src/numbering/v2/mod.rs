//! Version 2, for empty boards. A bundle is a *block*: in one slice, a family of the first colour's odd
//! rows and one of the second colour's even rows. Its steps walk the rows, and each unit walks the columns.

mod cover;
mod slice;
mod walk;

use std::ops::Range;

pub(crate) use cover::{Family, MEMBERS};
pub(crate) use slice::Slice;
pub(crate) use walk::Walk;

use super::Bundles;
use super::lines::{LineSet, lines, of_parity};
use super::moment::MomentBound;
use super::terms::Terms;

pub(crate) struct Plan {
    pub walk: Walk,
    pub slices: Vec<Slice>,
    /// For each slice, the bundles up to and with its own.
    ends: Vec<u64>,
}

pub(crate) struct Block<'a> {
    walk: Walk,
    pub slice: &'a Slice,
    /// By colour, its partner rows at step 0: odd ones for the first, and even ones for the second. What a
    /// member leaves over is an anchor of the other colour.
    pub families: [Family; 2],
    /// For each member of the second family, the steps at which it counts.
    runs: Vec<Range<usize>>,
}

impl Plan {
    pub(crate) fn new(n: usize) -> Self {
        let is_needed = |&number: &usize| {
            let first = [number, number - n % 2];
            let second = [0, 1].map(|parity| lines(n, parity) - first[parity]);
            let has_room = |queens| MomentBound::new(n, queens).allows_some(n, queens);
            // A mirror swaps the colours of an even board.
            (n % 2 == 1 || 4 * number >= n) && has_room(first) && has_room(second)
        };
        let walk = Walk { n };
        let slices: Vec<_> =
            (n % 2..=lines(n, 0)).filter(is_needed).flat_map(|number| slice::slices(walk, number)).collect();
        let add = |end: &mut u64, slice: &Slice| {
            *end += (slice.families[0].len() * slice.families[1].len() * lines(n, 1).max(1)) as u64;
            Some(*end)
        };
        Self { walk, ends: slices.iter().scan(0, add).collect(), slices }
    }

    /// A bundle's slice, its family of each colour, and how far the first is rotated.
    fn locate(&self, bundle: u64) -> (&Slice, [&Family; 2], usize) {
        let at = self.ends.partition_point(|&end| end <= bundle);
        let (slice, index) =
            (&self.slices[at], (bundle - at.checked_sub(1).map_or(0, |before| self.ends[before])) as usize);
        let ([first, second], turns) = (&slice.families, lines(self.walk.n, 1).max(1));
        (slice, [&first[index / turns % first.len()], &second[index / turns / first.len()]], index % turns)
    }

    pub(crate) fn block(&self, bundle: u64) -> Block<'_> {
        let (walk, (slice, [first, second], turns)) = (self.walk, self.locate(bundle));
        // A set that repeats has fewer rotations than the others.
        let is_new = |&set: &LineSet| (1..=turns).all(|count| walk.turned(set, 1, count) != set);
        let members =
            first.members.iter().copied().filter(is_new).map(|set| walk.turned(set, 1, turns)).collect();
        let runs = second.members.iter().map(|&set| walk.run(set, false)).collect();
        Block {
            walk,
            slice,
            families: [Family { core: walk.turned(first.core, 1, turns), members }, second.clone()],
            runs,
        }
    }
}

impl Block<'_> {
    /// Each choice of a member of the first family and one of the second.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [firsts, seconds] = [0, 1].map(|colour| self.families[colour].members.len());
        (0..seconds).flat_map(move |second| (0..firsts).map(move |first| [first, second]))
    }

    /// The first colour's even rows at step 0, by member of the second family.
    fn even_rows(&self, member: usize) -> LineSet {
        self.walk.complement(self.families[1].members[member], 0)
    }

    /// The first colour's rows at `step`, for a member of each family.
    pub(crate) fn rows(&self, [first, second]: [usize; 2], step: usize) -> u64 {
        self.walk.view(self.families[0].members[first], 1, step)
            | self.walk.view(self.even_rows(second), 0, step)
    }

    /// In sixths, the weight of those rows, by whether the odd columns tie. [`Self::column_weight`] multiplies it.
    pub(crate) fn weights(&self, [first, second]: [usize; 2], step: usize) -> [u32; 2] {
        let (run, even) = (&self.runs[second], self.even_rows(second));
        if !run.contains(&step) && !run.contains(&(step + self.walk.steps())) {
            return [0; 2];
        }
        let ties = 1 + u32::from(self.slice.ties_with(even, 0));
        if self.walk.n % 2 == 1 {
            return [(24 / ties) >> u32::from(self.walk.is_own_mirror(even, step)); 2];
        }
        let ties = ties + u32::from(self.slice.ties_with(self.families[0].members[first], 1));
        [24 / ties, 24 / (ties + 1)]
    }

    /// A step of the columns stands for its mirror image too, unless that is itself.
    pub(crate) fn column_weight(&self, step: usize) -> u32 {
        2 >> u32::from(self.walk.is_own_mirror(self.slice.columns, step))
    }
}

impl Bundles for Plan {
    fn bundles(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    fn steps(&self) -> u64 {
        self.walk.steps() as u64
    }

    fn layer_and_size(&self, bundle: u64) -> (usize, u64) {
        let (slice, [first, second], _) = self.locate(bundle);
        let size = slice.ties.end * slice.column_steps.len() * (first.members.len() + second.members.len());
        (slice.layer.number, size as u64)
    }

    fn terms(&self, bundle: u64, step: usize) -> Vec<Terms<'_>> {
        let (walk, block) = (self.walk, self.block(bundle));
        let pairs: Vec<_> = block.pairs().filter(|&pair| block.weights(pair, step)[0] > 0).collect();
        let at_column_step = |column_step: usize| {
            let (slice, parity) = (block.slice, walk.parity(0, column_step));
            let mut columns = [
                vec![of_parity(walk.view(slice.columns, 0, column_step), parity)],
                slice.odd_columns().to_vec(),
            ];
            columns.rotate_left(parity);
            let weights: Vec<_> = pairs.iter().map(|&pair| block.weights(pair, step)).collect();
            let factor = block.column_weight(column_step);
            Terms {
                colour: walk.parity(parity, step),
                rows: pairs.iter().map(|&pair| block.rows(pair, step)).collect(),
                columns,
                weight: Box::new(move |index, at| {
                    factor * weights[index][usize::from(at[1 - parity] >= slice.ties.start)]
                }),
            }
        };
        block.slice.column_steps.clone().map(at_column_step).collect()
    }
}
