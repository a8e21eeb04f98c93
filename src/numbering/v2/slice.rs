//! A slice: the terms of one layer whose even columns are of one class.

use std::ops::Range;
use std::sync::Arc;

use super::anneal::Items;
use super::cover::{Family, Stage, stages};
use super::walk::{Alike, Walk};
use crate::numbering::lines::{LineSet, lines, sets_of};

/// How much less a family of the second colour counts, on an even board where that has fewer queens.
const CHEAPNESS: u32 = 4;

/// What the slices of one layer share.
pub(crate) struct Layer {
    /// The first colour's queens on even rows.
    pub number: usize,
    /// The parity of the rows that stand for their mirror image too.
    pub(super) mirrored: usize,
    /// By parity and set, the place of its class in the order. No symmetry of an odd board exchanges even
    /// and odd lines, so there all the odd sets have place 0.
    places: [Vec<u16>; 2],
    /// The first colour's odd column sets, by place and then by value.
    odd_columns: Vec<LineSet>,
}

impl Layer {
    fn place(&self, set: LineSet, parity: usize) -> u16 {
        self.places[parity][usize::from(set)]
    }
}

pub(crate) struct Slice {
    pub layer: Arc<Layer>,
    /// The first colour's even columns at step 0. They are the least set of their class.
    pub columns: LineSet,
    pub column_steps: Range<usize>,
    /// The positions among its odd column sets of those that tie with `columns`.
    pub ties: Range<usize>,
    /// The first colour's odd rows and the second colour's even rows, up to rotation. Those that are
    /// [mirrored](Layer::mirrored) are up to reversal too.
    pub families: [Vec<Family>; 2],
}

impl Slice {
    /// The first colour's odd column sets: those that do not tie and then those that do, each part by value.
    pub(crate) fn odd_columns(&self) -> Vec<LineSet> {
        let mut sets = self.layer.odd_columns[..self.ties.end].to_vec();
        sets[..self.ties.start].sort_unstable();
        sets
    }

    /// Whether the first colour's rows of this parity are of the slice's class.
    pub(super) fn ties_with(&self, set: LineSet, parity: usize) -> bool {
        self.layer.place(set, parity) == self.layer.place(self.columns, 0)
    }
}

/// The first colour's sets of this parity, class by class. Both ascend.
fn classes(walk: Walk, queens: usize, parity: usize, swaps: bool) -> Vec<Vec<LineSet>> {
    let least = |set| {
        let other = if swaps { walk.complement(set, parity) } else { set };
        [set, other].into_iter().flat_map(|set| walk.images(set, parity, true)).min()
    };
    let mut sets: Vec<_> = sets_of(queens, lines(walk.n, parity)).map(|set| (least(set), set)).collect();
    sets.sort_unstable();
    sets.chunk_by(|a, b| a.0 == b.0).map(|class| class.iter().map(|&(_, set)| set).collect()).collect()
}

/// The partner rows of this parity, from the first colour's or back. The even ones are the second colour's.
fn partner(walk: Walk, set: LineSet, parity: usize) -> LineSet {
    if parity == 0 { walk.complement(set, 0) } else { set }
}

/// Orders `classes`, and covers the partner rows of each of these parities.
fn cover(walk: Walk, classes: &[Vec<LineSet>], mirrored: usize, parities: &[(usize, u32)]) -> Vec<Stage> {
    let kind = |&(parity, cheapness): &(usize, u32)| {
        let images = |set| walk.images(set, parity, parity == mirrored);
        let sets =
            classes.iter().enumerate().flat_map(|(class, sets)| sets.iter().map(move |&set| (class, set)));
        let least = sets.filter(|&(_, set)| images(set).all(|other| other >= set));
        let items = least.map(|(class, set)| (class, images(partner(walk, set, parity)).collect()));
        (Items::new(items.collect(), lines(walk.n, parity)), cheapness)
    };
    let sizes: Vec<_> = classes.iter().map(|sets| sets.len() as u32).collect();
    stages(&sizes, parities.iter().map(kind).collect())
}

/// The slices of a layer, in the order of their classes.
pub(super) fn slices(walk: Walk, number: usize) -> Vec<Slice> {
    let (n, queens) = (walk.n, [number, number - walk.n % 2]);
    // The two colours of the middle layer have as many queens, so they can be swapped.
    let swaps = 4 * number == n;
    // Halving a family leaves it emptier, so it is the fuller colour's anchors that are halved.
    let mirrored = usize::from(2 * (queens[0] + queens[1]) < n);
    let even = classes(walk, number, 0, swaps);
    let stages = if n % 2 == 0 {
        cover(walk, &even, mirrored, &[(1, 1), (0, if swaps { 1 } else { CHEAPNESS })])
    } else {
        // A set that soon repeats has few rotations, so a family of its own costs less than a seat.
        let (repeating, others): (Vec<_>, _) =
            classes(walk, queens[1], 1, false).into_iter().partition(|sets| 4 * sets.len() <= lines(n, 1));
        let whole = |classes: Vec<_>| cover(walk, &classes, mirrored, &[(1, 1)]).pop();
        let odd: Vec<_> = [others, repeating]
            .into_iter()
            .filter_map(whole)
            .flat_map(|stage| stage.families.concat())
            .collect();
        let mut stages = cover(walk, &even, mirrored, &[(0, 1)]);
        stages.iter_mut().for_each(|stage| stage.families.insert(0, odd.clone()));
        stages
    };
    let order: Vec<_> = stages
        .iter()
        .flat_map(|stage| stage.classes.iter().map(|&class| (&even[class], &stage.families)))
        .collect();

    let mut places = vec![0; 1 << lines(n, 0)];
    for (place, (sets, _)) in (0..).zip(&order) {
        sets.iter().for_each(|&set| places[usize::from(set)] = place);
    }
    let odd_places = if n % 2 == 0 { places.clone() } else { vec![0; places.len()] };
    let mut odd_columns: Vec<_> = sets_of(queens[1], lines(n, 1)).collect();
    odd_columns.sort_by_key(|&set| odd_places[usize::from(set)]);
    let layer = Arc::new(Layer { number, mirrored, places: [places, odd_places], odd_columns });

    let slice = |(place, (sets, families)): (u16, (&Vec<LineSet>, &Vec<Vec<Family>>))| {
        let families = [0, 1].map(|colour| {
            let (mut families, parity) = (families[colour].clone(), 1 - colour);
            let counts = |&set: &LineSet| layer.place(partner(walk, set, parity), parity) <= place;
            families.iter_mut().for_each(|family| family.members.retain(counts));
            families.retain(|family| !family.members.is_empty());
            families
        });
        let [start, end] = [place, place + 1]
            .map(|place| layer.odd_columns.partition_point(|&set| layer.place(set, 1) < place));
        Slice {
            layer: layer.clone(),
            columns: sets[0],
            column_steps: walk.run(sets[0], 0, Alike { mirror: true, complement: swaps }),
            ties: start..end,
            families,
        }
    };
    (0..).zip(order).map(slice).collect()
}

#[cfg(test)]
impl Slice {
    pub(in crate::numbering) fn assert_covered(&self, walk: Walk) {
        for (families, parity) in self.families.iter().zip([1, 0]) {
            let mut times = vec![0; 1 << lines(walk.n, parity)];
            for Family { core, members } in families {
                assert!(members.len() <= super::MEMBERS);
                for &member in members {
                    assert_eq!(
                        (member & core, (member ^ core).count_ones()),
                        (*core, member.count_ones().min(2))
                    );
                    let images =
                        walk.images(partner(walk, member, parity), parity, parity == self.layer.mirrored);
                    let mut images: Vec<_> = images.collect();
                    images.sort_unstable();
                    images.dedup();
                    images.into_iter().for_each(|image| times[usize::from(image)] += 1);
                }
            }
            for set in sets_of(self.layer.number - parity * (walk.n % 2), lines(walk.n, parity)) {
                let counts = self.layer.place(set, parity) <= self.layer.place(self.columns, 0);
                assert_eq!(times[usize::from(set)], u8::from(counts), "N = {}", walk.n);
            }
        }
    }
}
