//! A slice: the terms of one layer whose even columns are of one class.

use std::ops::Range;
use std::sync::Arc;

use super::cover::{Covering, Family, coverings};
use super::walk::{Alike, Walk};
use crate::numbering::lines::{LineSet, lines, sets_of};

/// What the slices of one layer share.
pub(crate) struct Layer {
    /// The first colour's queens on even rows.
    pub number: usize,
    /// The parity of the rows that stand for their mirror image too.
    pub(super) mirrored: usize,
    /// By parity and set, the least set of its class.
    classes: [Vec<LineSet>; 2],
    /// The first colour's odd column sets, by class and then by value.
    odd_columns: Vec<LineSet>,
}

pub(crate) struct Slice {
    pub layer: Arc<Layer>,
    /// The first colour's even columns at step 0. They are the least set of their class.
    pub columns: LineSet,
    pub column_steps: Range<usize>,
    /// The positions in the layer's odd column sets of those that tie with `columns`. No later one counts.
    pub ties: Range<usize>,
    /// The first colour's odd rows and the second colour's even rows, up to rotation. Those that are
    /// [mirrored](Layer::mirrored) are up to reversal too.
    pub families: [Vec<Family>; 2],
}

impl Slice {
    pub(crate) fn odd_columns(&self) -> &[LineSet] {
        &self.layer.odd_columns[..self.ties.end]
    }

    /// Whether the first colour's rows of this parity are of the slice's class.
    pub(super) fn ties_with(&self, set: LineSet, parity: usize) -> bool {
        self.layer.classes[parity][usize::from(set)] == self.columns
    }
}

/// The slices of a layer, by class.
pub(super) fn slices(walk: Walk, number: usize) -> Vec<Slice> {
    let (n, queens) = (walk.n, [number, number - walk.n % 2]);
    // The two colours of the middle layer have as many queens, so they can be swapped.
    let swaps = 4 * number == n;
    let sets = |parity: usize| sets_of(queens[parity], lines(n, parity));
    let least_image = |set, parity| walk.images(set, parity, true).fold(set, LineSet::min);
    let classes = [0, 1].map(|parity| {
        let mut classes = vec![0; 1 << lines(n, parity)];
        // On an odd board no symmetry exchanges even and odd lines, so all odd sets count, as class 0.
        for set in sets(parity).filter(|_| parity == 0 || n % 2 == 0) {
            let other = if swaps { walk.complement(set, parity) } else { set };
            classes[usize::from(set)] = least_image(set, parity).min(least_image(other, parity));
        }
        classes
    });
    let by_class = |parity: usize, keep: &dyn Fn(LineSet) -> bool| {
        let mut kept: Vec<_> = sets(parity).filter(|&set| keep(set)).collect();
        kept.sort_by_key(|&set| classes[parity][usize::from(set)]);
        kept
    };
    let odd_columns = by_class(1, &|_| true);
    // Halving a family leaves it emptier, so it is the fuller colour's anchors that are halved.
    let mirrored = usize::from(2 * (queens[0] + queens[1]) < n);
    let images = |set, parity| walk.images(set, parity, parity == mirrored);
    let [even_rows, odd_rows] =
        [0, 1].map(|parity| by_class(parity, &|set| images(set, parity).all(|other| other >= set)));
    let others: Vec<_> = even_rows.iter().map(|&set| walk.complement(set, 0)).collect();
    let coverings = [(&odd_rows, 1), (&others, 0)]
        .map(|(items, parity)| coverings(items, lines(n, parity), |set| images(set, parity)));

    let layer = Arc::new(Layer { number, mirrored, classes, odd_columns });
    let class = |set: LineSet, parity: usize| layer.classes[parity][usize::from(set)];
    let slice = |columns: LineSet| {
        let families = |coverings: &[Covering], items: &[LineSet], parity: usize| {
            let wanted = items.partition_point(|&set| class(set, parity) <= columns);
            let mut families = coverings
                .iter()
                .find(|covering| covering.items >= wanted)
                .expect("the last has all")
                .families
                .clone();
            let first_colour = |set| if parity == 0 { walk.complement(set, 0) } else { set };
            families
                .iter_mut()
                .for_each(|family| family.members.retain(|&set| class(first_colour(set), parity) <= columns));
            families.retain(|family| !family.members.is_empty());
            families
        };
        let [start, end] = [0, 1].map(|ties| {
            layer.odd_columns.partition_point(|&set| u32::from(class(set, 1)) < u32::from(columns) + ties)
        });
        Slice {
            layer: layer.clone(),
            columns,
            column_steps: walk.run(columns, 0, Alike { mirror: true, complement: swaps }),
            ties: start..end,
            families: [families(&coverings[0], &odd_rows, 1), families(&coverings[1], &even_rows, 0)],
        }
    };
    sets(0).filter(|&set| class(set, 0) == set).map(slice).collect()
}
