//! One layer of the sum: the terms with a given number of dark queens on even rows.

use std::cmp::{Ordering, Reverse};
use std::ops::Range;

use super::symmetry::{Rows, Symmetry, Weights};
use crate::base::bits::below;
use crate::split::numbering::lines::{LineSet, is_palindrome, lines, sets_of};
use crate::split::numbering::moment::MomentBound;

/// The column sets of one parity, in the order in which tables hold them.
struct ColumnOrder {
    sets: Vec<LineSet>,
    /// The inverse of `sets`, with `u16::MAX` for the sets that it lacks.
    positions: Vec<u16>,
}

impl ColumnOrder {
    fn new(sets: Vec<LineSet>, len: usize) -> Self {
        let mut positions = vec![u16::MAX; 1 << len];
        for (position, &set) in sets.iter().enumerate() {
            positions[usize::from(set)] = position as u16;
        }
        Self { sets, positions }
    }
}

/// One axis of a table: the first `len` column sets of one parity.
#[derive(Clone, Copy)]
pub(crate) struct Axis<'a> {
    order: &'a ColumnOrder,
    /// XORed onto every set, to give the second colour's columns in place of the first's.
    flip: LineSet,
    pub len: usize,
}

impl Axis<'_> {
    pub(crate) fn set(&self, position: usize) -> LineSet {
        self.order.sets[position] ^ self.flip
    }

    /// `len` or more for a set that is not on the axis.
    #[inline(always)]
    pub(crate) fn position(&self, set: LineSet) -> usize {
        self.order.positions[usize::from(set ^ self.flip)].into()
    }

    pub(crate) fn complement(self) -> Self {
        Self { flip: self.flip ^ (self.order.positions.len() - 1) as LineSet, ..self }
    }
}

/// One choice of rows, and the column sets that go with it.
pub(crate) struct Term {
    pub rows: Rows,
    /// For the even and the odd columns, the positions of the sets that tie with the rows. The sets
    /// before them count in full, and those after them not at all.
    pub ties: [Range<usize>; 2],
    weights: Weights,
}

pub(crate) struct Layer {
    n: usize,
    pub symmetry: Symmetry,
    /// The number of dark queens on even rows, which names the layer.
    pub number: usize,
    /// The first colour's queens.
    pub queens: usize,
    anchor_parity: usize,
    columns: [ColumnOrder; 2],
    /// For each even column set, the positions of its class.
    classes: Vec<Range<usize>>,
    /// For each even column set, whether the mirror that would double its weight leaves it as it is.
    own_images: Vec<bool>,
    anchors: Vec<LineSet>,
    /// Partners that differ in a few rows only, and so share most of the work.
    families: Vec<Vec<LineSet>>,
    bounds: [MomentBound; 2],
}

impl Layer {
    /// `None` if the layer is the mirror image of another, or provably holds no solution.
    pub(crate) fn new(n: usize, number: usize, symmetric: bool, varying: usize) -> Option<Self> {
        let symmetry = match (4 * number).cmp(&n) {
            _ if !symmetric => Symmetry::None,
            _ if n % 2 == 1 => Symmetry::Odd,
            Ordering::Greater => Symmetry::Even,
            Ordering::Equal => Symmetry::EvenMiddle,
            Ordering::Less => return None,
        };
        let len = [lines(n, 0), lines(n, 1)];
        let dark = [number, number - n % 2];
        let light = [len[0] - dark[0], len[1] - dark[1]];
        // Symmetry saves most on the first colour, so that is the fuller one.
        let light_first = symmetry == Symmetry::Odd && light[0] + light[1] > dark[0] + dark[1];
        let (anchor_parity, [queens, others]) =
            if light_first { (1, [light, dark]) } else { (0, [dark, light]) };
        let bounds = [MomentBound::new(n, queens), MomentBound::new(n, others)];
        if !bounds[0].allows_some(n, queens) || !bounds[1].allows_some(n, others) {
            return None;
        }

        let class = |set: LineSet| symmetry.class(set, len[0]);
        let mut even: Vec<_> = sets_of(queens[0], len[0]).collect();
        let mut odd: Vec<_> = sets_of(queens[1], len[1]).collect();
        match symmetry {
            Symmetry::None => {}
            Symmetry::Odd => {
                even.retain(|&set| class(set) == set);
                // A family's partners are then neighbours, and need much the same columns.
                even.sort_by_key(|&set| class(set & !varying_rows(varying, len[0], symmetry)));
            }
            Symmetry::Even | Symmetry::EvenMiddle => {
                even.sort_by_cached_key(|&set| class(set));
                odd.clone_from(&even);
            }
        }
        let mut classes = Vec::new();
        for members in even.iter().map(|&set| class(set)).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let range = classes.len()..classes.len() + members.len();
            classes.resize(range.end, range);
        }
        let own_images =
            even.iter().map(|&set| symmetry == Symmetry::Odd && is_palindrome(set, len[0])).collect();

        let mut anchors: Vec<_> = sets_of(queens[0], len[anchor_parity]).collect();
        anchors.retain(|&set| symmetry.class(set, len[anchor_parity]) == set);
        let families = families(varying, queens[1], len[1 - anchor_parity], symmetry);
        let columns = [ColumnOrder::new(even, len[0]), ColumnOrder::new(odd, len[1])];
        let queens = queens[0] + queens[1];
        Some(Self {
            n,
            symmetry,
            number,
            queens,
            anchor_parity,
            columns,
            classes,
            own_images,
            anchors,
            families,
            bounds,
        })
    }

    /// A bundle is an anchor and a family. They are numbered by anchor, then by family.
    pub(crate) fn bundles(&self) -> usize {
        self.anchors.len() * self.families.len()
    }

    fn bundle(&self, index: usize) -> impl Iterator<Item = Rows> {
        let anchor = self.anchors[index / self.families.len()];
        let family = &self.families[index % self.families.len()];
        family.iter().map(move |&partner| Rows::new(self.anchor_parity, anchor, partner))
    }

    fn ties(&self, rows: Rows) -> [Range<usize>; 2] {
        let untied = |parity: usize| self.columns[parity].sets.len()..self.columns[parity].sets.len();
        let class = self.symmetry.class(rows.of_parity(0), lines(self.n, 0));
        let tied = || self.classes[usize::from(self.columns[0].positions[usize::from(class)])].clone();
        match self.symmetry {
            Symmetry::None => [untied(0), untied(1)],
            Symmetry::Odd => [tied(), untied(1)],
            Symmetry::Even | Symmetry::EvenMiddle => [tied(), tied()],
        }
    }

    /// A measure of a bundle's work that is quick to find: roughly, its table entries.
    pub(crate) fn size(&self, bundle: usize) -> u64 {
        let anchor = self.anchors[bundle / self.families.len()];
        let family = &self.families[bundle % self.families.len()];
        let [even, odd] = [0, 1].map(|parity| self.columns[parity].sets.len());
        let class = |set: LineSet| &self.classes[usize::from(self.columns[0].positions[usize::from(set)])];
        let odd_cells = |set: LineSet| class(self.symmetry.class(set, lines(self.n, 0))).end * odd;
        let size = match self.symmetry {
            Symmetry::None => family.len() * even * odd,
            Symmetry::Odd if self.anchor_parity == 0 => family.len() * odd_cells(anchor),
            Symmetry::Odd => family.iter().map(|&partner| odd_cells(partner)).sum(),
            Symmetry::Even | Symmetry::EvenMiddle => {
                let own = class(anchor);
                let partners = family.iter().filter(|&&partner| class(partner).end <= own.end).count();
                let size = partners as u64 * (own.len() as u64 * (own.end * own.end) as u64);
                // Classes are twice as large in the middle layer, for the same work.
                return size >> u32::from(self.symmetry == Symmetry::EvenMiddle);
            }
        };
        size as u64
    }

    /// The most partners in a bundle, and the most even and odd column sets.
    pub(crate) fn extent(&self) -> (usize, [usize; 2]) {
        (self.families[0].len(), [0, 1].map(|parity| self.columns[parity].sets.len()))
    }

    /// For each partner of a bundle, its term at each step of the rotation.
    pub(crate) fn terms(&self, bundle: usize) -> Vec<Vec<Option<Term>>> {
        let possible = |rows: &Rows| {
            self.bounds[0].allows(rows.set) && self.bounds[1].allows(rows.complement(self.n).set)
        };
        self.terms_where(bundle, possible)
    }

    /// The same, for the rows that are `possible`.
    pub(crate) fn terms_where(
        &self,
        bundle: usize,
        possible: impl Fn(&Rows) -> bool + Copy,
    ) -> Vec<Vec<Option<Term>>> {
        let steps = |rows: Rows| {
            let (rotations, weights) = self.symmetry.rotations(self.n, rows)?;
            let ties = self.ties(rows);
            let term =
                |rows| Some(rows).filter(possible).map(|rows| Term { rows, ties: ties.clone(), weights });
            Some(rotations.into_iter().map(term).collect())
        };
        self.bundle(bundle).filter_map(steps).collect()
    }

    /// The even and the odd column sets that some of `terms` needs.
    pub(crate) fn axes<'a>(&self, terms: impl Iterator<Item = &'a Term> + Clone) -> [Axis<'_>; 2] {
        [0, 1].map(|parity| {
            let len = terms.clone().map(|term| term.ties[parity].end).max().unwrap_or(0);
            Axis { order: &self.columns[parity], flip: 0, len }
        })
    }

    /// In sixths, the weight of `term` with the even columns at `cell`.
    pub(crate) fn weight(&self, term: &Term, cell: usize, odd_columns_tie: bool) -> u32 {
        if cell >= term.ties[0].end {
            return 0;
        }
        let weight = term.weights[usize::from(cell >= term.ties[0].start)][usize::from(odd_columns_tie)];
        weight >> u32::from(self.own_images[cell])
    }
}

/// The filter works best on central rows, and can only use rows that a whole family shares. So the
/// outer rows vary; or, where rotation gives every row a turn in the middle, rows far apart.
fn varying_rows(count: usize, len: usize, symmetry: Symmetry) -> LineSet {
    let count = count.min(len);
    let rows = match symmetry {
        Symmetry::None | Symmetry::Odd => below(len) ^ below(len - count) << (count / 2),
        Symmetry::Even | Symmetry::EvenMiddle => (0..count).map(|i| 1 << (i * len / count)).sum(),
    };
    rows as LineSet
}

/// The sets of `size` out of `len` rows, by family. Largest families first, then by shared rows.
fn families(varying: usize, size: usize, len: usize, symmetry: Symmetry) -> Vec<Vec<LineSet>> {
    let varying = varying_rows(varying, len, symmetry);
    let shared = |set: &LineSet| set & !varying;
    let mut partners: Vec<_> = sets_of(size, len).collect();
    partners.sort_by_key(shared);
    let mut families: Vec<_> = partners.chunk_by(|a, b| shared(a) == shared(b)).map(<[_]>::to_vec).collect();
    families.sort_by_key(|family| Reverse(family.len()));
    families
}
