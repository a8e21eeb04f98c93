//! Version 2, for empty boards. A bundle is a *block*: in one slice, a family of the first colour's odd
//! rows and one of the second colour's even rows. Its steps walk the rows, and each unit walks the columns.

mod anneal;
mod cover;
mod slice;
mod walk;

pub(crate) use cover::{Family, MEMBERS};
pub(crate) use slice::Slice;
use walk::Alike;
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
    /// By colour and member, the set of steps at which it counts.
    steps: [Vec<u64>; 2],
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
        let firsts: Vec<_> = first.members.iter().copied().filter(is_new).collect();
        let run = |set, parity| {
            walk.run(set, parity, Alike { mirror: parity == slice.layer.mirrored, complement: false })
        };
        // The rotations of the first family have a bundle each, and share out the views of one run.
        let first_steps = |&set: &LineSet| {
            let (views, turned): (Vec<_>, _) =
                (run(set, 1).map(|step| walk.view(set, 1, step)).collect(), walk.turned(set, 1, turns));
            (0..walk.steps())
                .filter(|&step| views.contains(&walk.view(turned, 1, step)))
                .map(|step| 1 << step)
                .sum()
        };
        let second_steps = |&set: &LineSet| run(set, 0).map(|step| 1 << (step % walk.steps())).sum();
        let members = firsts.iter().map(|&set| walk.turned(set, 1, turns)).collect();
        Block {
            walk,
            slice,
            families: [Family { core: walk.turned(first.core, 1, turns), members }, second.clone()],
            steps: [
                firsts.iter().map(first_steps).collect(),
                second.members.iter().map(second_steps).collect(),
            ],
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
        if (self.steps[0][first] & self.steps[1][second]) >> step & 1 == 0 {
            return [0; 2];
        }
        let rows = [self.even_rows(second), self.families[0].members[first]];
        let ties = 1 + u32::from(self.slice.ties_with(rows[0], 0));
        if self.walk.n % 2 == 1 {
            let mirrored = self.slice.layer.mirrored;
            return [(24 / ties) >> u32::from(self.walk.is_own_mirror(rows[mirrored], mirrored, step)); 2];
        }
        let ties = ties + u32::from(self.slice.ties_with(rows[1], 1));
        [24 / ties, 24 / (ties + 1)]
    }

    /// A step of the columns stands for its mirror image too, unless that is itself.
    pub(crate) fn column_weight(&self, step: usize) -> u32 {
        2 >> u32::from(self.walk.is_own_mirror(self.slice.columns, 0, step))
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
            let mut columns =
                [vec![of_parity(walk.view(slice.columns, 0, column_step), parity)], slice.odd_columns()];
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
