//! A slice: the terms of one layer whose even columns are of one class.

use std::ops::Range;
use std::sync::Arc;

use super::anneal::Items;
use super::cover::{Demand, Family, Stage, stages};
use super::walk::{Alike, View, Walk};
use crate::split::numbering::lines::{LineSet, sets_of};
use crate::split::numbering::sides::{ByColour, ByParity, Colour, Parity, Role};

/// How much less a family of the second colour counts, on an even board where that has fewer queens.
const CHEAPNESS: u32 = 4;

/// The sets that symmetry makes equal, in increasing order.
type Class = Vec<LineSet>;
/// A class, and for each colour the families that have it and all the earlier ones.
type Covered = (Class, Vec<Vec<Family>>);
/// The position of a class in a layer's order.
type Rank = u16;

/// What the slices of one layer share.
pub(crate) struct Layer {
    pub walk: Walk,
    /// The first colour's queens on even rows.
    pub number: usize,
    /// The colour whose partners stand for their mirror images too.
    pub(super) mirrored: Colour,
    /// By parity and set. No symmetry of an odd board exchanges even and odd lines, so there all the odd
    /// sets have rank 0.
    ranks: ByParity<Vec<Rank>>,
    /// The first colour's odd column sets, by rank and then by value.
    odd_columns: Vec<LineSet>,
}

pub(crate) struct Slice {
    pub layer: Arc<Layer>,
    /// The first colour's even columns at step 0. They are the least set of their class.
    pub columns: LineSet,
    pub column_steps: Range<usize>,
    /// The positions among its odd column sets of those that tie with `columns`.
    pub ties: Range<usize>,
    /// Each colour's partner rows, up to rotation. Those that are [mirrored](Layer::mirrored) are up to
    /// reversal too.
    pub families: ByColour<Vec<Family>>,
}

/// A colour's queens on the rows of each parity, in the layer with this number. The columns have the same.
pub(crate) fn queens(n: usize, number: usize, colour: Colour) -> ByParity<usize> {
    let first = [number, number - n % 2];
    match colour {
        Colour::First => first,
        Colour::Second => Parity::BOTH.map(|parity| parity.lines(n) - first[parity]),
    }
}

/// The first colour's rows, from `colour`'s partner rows of that parity; or the other way round.
pub(super) fn as_first_colour(walk: Walk, set: LineSet, colour: Colour) -> LineSet {
    match colour {
        Colour::First => set,
        Colour::Second => walk.complement(set, colour.rows(Role::Partner)),
    }
}

impl Layer {
    /// Returns also its classes, in order.
    fn new(walk: Walk, number: usize) -> (Self, Vec<Covered>) {
        let n = walk.n;
        let queens = queens(n, number, Colour::First);
        // Halving a family leaves it emptier, so it is the fuller colour's anchors that are halved.
        let is_first_fuller = 2 * queens.iter().sum::<usize>() >= n;
        let mirrored = if is_first_fuller { Colour::Second } else { Colour::First };
        let mut layer = Self { walk, number, mirrored, ranks: Default::default(), odd_columns: Vec::new() };

        let classes = layer.classes(Parity::Even);
        let mut order = Vec::new();
        for stage in layer.stages(&classes) {
            order.extend(stage.classes.iter().map(|&class| (classes[class].clone(), stage.families.clone())));
        }
        let mut ranks = vec![0; 1 << Parity::Even.lines(n)];
        for (rank, (class, _)) in (0..).zip(&order) {
            class.iter().for_each(|&set| ranks[usize::from(set)] = rank);
        }
        let odd_ranks = if walk.is_on_odd_board() { vec![0; ranks.len()] } else { ranks.clone() };
        layer.odd_columns = sets_of(queens[Parity::Odd], Parity::Odd.lines(n)).collect();
        layer.odd_columns.sort_by_key(|&set| odd_ranks[usize::from(set)]);
        layer.ranks = [ranks, odd_ranks];
        (layer, order)
    }

    /// The two colours of the middle layer have as many queens, so they can be swapped.
    fn is_middle(&self) -> bool {
        4 * self.number == self.walk.n
    }

    fn rank(&self, set: LineSet, parity: Parity) -> Rank {
        self.ranks[parity][usize::from(set)]
    }

    /// The classes of the first colour's sets of this parity, by their least set.
    fn classes(&self, parity: Parity) -> Vec<Class> {
        let walk = self.walk;
        let least = |set| {
            let other = if self.is_middle() { walk.complement(set, parity) } else { set };
            [set, other].into_iter().flat_map(|set| walk.images(set, parity, true)).min()
        };
        let size = queens(walk.n, self.number, Colour::First)[parity];
        let mut sets: Vec<_> = sets_of(size, parity.lines(walk.n)).map(|set| (least(set), set)).collect();
        sets.sort_unstable();
        sets.chunk_by(|a, b| a.0 == b.0).map(|class| class.iter().map(|&(_, set)| set).collect()).collect()
    }

    /// The stages of the even classes, each with the families of both colours.
    fn stages(&self, classes: &[Class]) -> Vec<Stage> {
        if !self.walk.is_on_odd_board() {
            let cheapness = if self.is_middle() { 1 } else { CHEAPNESS };
            return self.cover(classes, &[(Colour::First, 1), (Colour::Second, cheapness)]);
        }
        // Every slice needs all the odd rows. A set that soon repeats has few rotations, so a family of its
        // own costs less than a seat.
        let repeats = |class: &Class| 4 * class.len() <= Parity::Odd.lines(self.walk.n);
        let (repeating, others): (Vec<_>, _) = self.classes(Parity::Odd).into_iter().partition(repeats);
        let last_stage = |classes: Vec<Class>| self.cover(&classes, &[(Colour::First, 1)]).pop();
        let odd_stages = [others, repeating].into_iter().filter_map(last_stage);
        let odd_families: Vec<_> = odd_stages.flat_map(|stage| stage.families.concat()).collect();
        let mut stages = self.cover(classes, &[(Colour::Second, 1)]);
        stages.iter_mut().for_each(|stage| stage.families.insert(0, odd_families.clone()));
        stages
    }

    /// Orders `classes`, and covers the partner rows of each of these colours, which comes with its cheapness.
    fn cover(&self, classes: &[Class], colours: &[(Colour, u32)]) -> Vec<Stage> {
        let walk = self.walk;
        let demand = |&(colour, cheapness): &(Colour, u32)| {
            let parity = colour.rows(Role::Partner);
            let images = |set| walk.images(set, parity, colour == self.mirrored);
            let mut items = Vec::new();
            for (index, class) in classes.iter().enumerate() {
                let least = class.iter().filter(|&&set| images(set).all(|image| image >= set));
                items.extend(least.map(|&set| (index, images(as_first_colour(walk, set, colour)).collect())));
            }
            Demand { items: Items::new(items, parity.lines(walk.n)), cheapness }
        };
        let sizes: Vec<_> = classes.iter().map(|class| class.len() as u32).collect();
        stages(&sizes, colours.iter().map(demand).collect())
    }

    /// The rank of the first colour's rows that go with one of `colour`'s partners.
    fn rank_of_member(&self, member: LineSet, colour: Colour) -> Rank {
        self.rank(as_first_colour(self.walk, member, colour), colour.rows(Role::Partner))
    }
}

impl Slice {
    /// The slices of a layer, in the order of their classes.
    pub(super) fn all(walk: Walk, number: usize) -> Vec<Self> {
        let (layer, order) = Layer::new(walk, number);
        let layer = Arc::new(layer);
        let slice = |(rank, (class, families)): (Rank, Covered)| {
            let mut families: ByColour<Vec<Family>> = families.try_into().expect("each colour has some");
            for colour in Colour::BOTH {
                for family in &mut families[colour] {
                    family.members.retain(|&member| layer.rank_of_member(member, colour) <= rank);
                }
                families[colour].retain(|family| !family.members.is_empty());
            }
            let sets_before =
                |rank| layer.odd_columns.partition_point(|&set| layer.rank(set, Parity::Odd) < rank);
            let alike = Alike { mirror: true, complement: layer.is_middle() };
            Self {
                layer: layer.clone(),
                columns: class[0],
                column_steps: walk.run(class[0], Parity::Even, alike),
                ties: sets_before(rank)..sets_before(rank + 1),
                families,
            }
        };
        (0..).zip(order).map(slice).collect()
    }

    /// The first colour's odd column sets: those that do not tie and then those that do, each part by value.
    pub(crate) fn odd_columns(&self) -> Vec<LineSet> {
        let mut sets = self.layer.odd_columns[..self.ties.end].to_vec();
        sets[..self.ties.start].sort_unstable();
        sets
    }

    /// The first colour's anchor columns at a column step.
    pub(crate) fn anchor_columns(&self, column_step: usize) -> View {
        self.layer.walk.view(self.columns, Parity::Even, column_step)
    }

    /// A column step stands for its mirror image too, unless that is itself.
    pub(crate) fn column_weight(&self, column_step: usize) -> u32 {
        if self.layer.walk.is_own_mirror(self.columns, Parity::Even, column_step) { 1 } else { 2 }
    }

    /// Whether the first colour's rows that go with one of `colour`'s partners are of the slice's class.
    pub(super) fn ties_with(&self, member: LineSet, colour: Colour) -> bool {
        self.layer.rank_of_member(member, colour) == self.layer.rank(self.columns, Parity::Even)
    }

    pub(super) fn bundles(&self) -> usize {
        self.families.iter().map(Vec::len).product::<usize>() * self.layer.walk.rotations(Parity::Odd)
    }
}

#[cfg(test)]
impl Slice {
    pub(in crate::split::numbering) fn assert_covered(&self) {
        let Layer { walk, number, mirrored, .. } = *self.layer;
        for colour in Colour::BOTH {
            let parity = colour.rows(Role::Partner);
            let mut times = vec![0; 1 << parity.lines(walk.n)];
            for Family { core, members } in &self.families[colour] {
                assert!(members.len() <= super::MEMBERS);
                for &member in members {
                    assert_eq!(member & core, *core);
                    assert_eq!((member ^ core).count_ones(), member.count_ones().min(2));
                    let rows = as_first_colour(walk, member, colour);
                    let mut images: Vec<_> = walk.images(rows, parity, colour == mirrored).collect();
                    images.sort_unstable();
                    images.dedup();
                    images.into_iter().for_each(|image| times[usize::from(image)] += 1);
                }
            }
            for set in sets_of(queens(walk.n, number, Colour::First)[parity], parity.lines(walk.n)) {
                let counts = self.layer.rank(set, parity) <= self.layer.rank(self.columns, Parity::Even);
                assert_eq!(times[usize::from(set)], u8::from(counts), "N = {}", walk.n);
            }
        }
    }
}
