//! Which cells lead to some wanted column sets, and from which others. It serves every anchor and core.

use crate::bits::{below, members};

/// The widest set of columns.
pub(super) const WIDEST: usize = 20;

/// A cell of the level before, and the column that it lacks.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    cell: u16,
    column: u8,
}

impl Parent {
    #[inline(always)]
    pub(super) fn cell(&self) -> usize {
        self.cell.into()
    }

    #[inline(always)]
    pub(super) fn column(&self) -> usize {
        self.column.into()
    }
}

/// A column that a cell of the last level may take, and how many pairs have it as their right one.
#[derive(Clone, Copy)]
pub(super) struct Right {
    column: u8,
    pairs: u8,
}

/// A column to the left of that, and the position of the wanted set that the cell makes with both.
///
/// The inner loop relies on the column and the distance being below [`WIDEST`], and on the tier being
/// one of the lattice's.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Pair {
    left: u8,
    distance: u8,
    tier: u16,
}

impl Pair {
    #[inline(always)]
    pub(super) fn left(&self) -> usize {
        self.left.into()
    }

    #[inline(always)]
    pub(super) fn distance(&self) -> usize {
        self.distance.into()
    }

    #[inline(always)]
    pub(super) fn tier(&self) -> usize {
        self.tier.into()
    }
}

/// What follows a cell of the last level.
pub(super) struct Ending<'a> {
    rights: &'a [Right],
    pairs: &'a [Pair],
    tiers: usize,
}

impl<'a> Ending<'a> {
    /// From left to right, each column that is in a pair, with the pairs that it closes. All tiers are below `len`.
    #[inline(always)]
    pub(super) fn columns_within(&self, len: usize) -> impl Iterator<Item = (usize, &'a [Pair])> {
        assert!(self.tiers <= len);
        let mut rest = self.pairs;
        self.rights.iter().map(move |right| {
            let own;
            (own, rest) = rest.split_at(right.pairs.into());
            (right.column.into(), own)
        })
    }
}

/// Cells with one number of columns, in increasing order, which keeps most parents in cache.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    parents: &'a [Parent],
    /// How many parents a cell has, and how many cells the level before has.
    each: usize,
    before: usize,
}

impl<'a> Level<'a> {
    /// With no queen to add, this level copies the first cell.
    pub(super) const COPY: Self = Self { parents: &[Parent { cell: 0, column: 0 }], each: 1, before: 1 };

    pub(super) fn len(self) -> usize {
        self.parents.len() / self.each
    }

    pub(super) fn skip(self, cells: usize) -> Self {
        Self { parents: &self.parents[cells * self.each..], ..self }
    }

    /// For each cell its parents, whose positions are all below `len`.
    #[inline(always)]
    pub(super) fn parents_within(self, len: usize) -> impl Iterator<Item = &'a [Parent]> {
        assert!(self.before <= len);
        self.parents.chunks_exact(self.each)
    }
}

pub(super) struct Lattice {
    /// By level, from one column up.
    parents: Vec<Vec<Parent>>,
    /// For each cell of the last level, where its part of the next two begins. Then where they end.
    endings: Vec<[u32; 2]>,
    rights: Vec<Right>,
    pairs: Vec<Pair>,
    /// In increasing order.
    wanted: Vec<u32>,
}

impl Lattice {
    /// The sets must be of one size, of at least `tail`, which is how many columns are left to pairs: 0 or 2.
    pub(super) fn new(mut wanted: Vec<u32>, tail: usize) -> Self {
        wanted.sort_unstable();
        wanted.dedup();
        let (size, width) =
            (wanted[0].count_ones() as usize, 32 - wanted[wanted.len() - 1].leading_zeros() as usize);
        assert!(width <= WIDEST);
        let mut positions = vec![None::<u16>; 1 << width];
        let mut sets = vec![wanted.clone()];
        for _ in 0..size {
            let mut smaller = Vec::new();
            for &set in &sets[sets.len() - 1] {
                let subsets = members(set).map(|column| set ^ 1 << column);
                smaller.extend(subsets.filter(|&subset| positions[subset as usize].replace(0).is_none()));
            }
            smaller.sort_unstable();
            sets.push(smaller);
        }
        sets.reverse();
        for (position, &set) in sets.iter().flat_map(|sets| sets.iter().enumerate()) {
            positions[set as usize] = Some(position.try_into().expect("no level has more sets than that"));
        }
        let position = |set: u32| positions[set as usize];

        let level = |columns: usize| {
            let parent = |set: u32, column: usize| Parent {
                cell: position(set ^ 1 << column).expect("it was listed"),
                column: column as u8,
            };
            let parents =
                sets[columns].iter().flat_map(|&set| members(set).map(move |column| parent(set, column)));
            parents.collect()
        };
        let (mut endings, mut rights, mut pairs) = (vec![[0, 0]], Vec::new(), Vec::new());
        for &set in sets[size - tail].iter().filter(|_| tail > 0) {
            let used: Vec<_> = members(below(width) & !u64::from(set))
                .filter(|column| position(set | 1 << column).is_some())
                .collect();
            for (index, &right) in used.iter().enumerate() {
                let pair = |&left: &usize| {
                    let tier = position(set | 1 << left | 1 << right)?;
                    Some(Pair { left: left as u8, distance: (right - left) as u8, tier })
                };
                let before = pairs.len();
                pairs.extend(used[..index].iter().filter_map(pair));
                rights.push(Right { column: right as u8, pairs: (pairs.len() - before) as u8 });
            }
            endings.push([rights.len() as u32, pairs.len() as u32]);
        }
        Self { parents: (1..=size - tail).map(level).collect(), endings, rights, pairs, wanted }
    }

    pub(super) fn wanted(&self) -> &[u32] {
        &self.wanted
    }

    pub(super) fn levels(&self) -> impl DoubleEndedIterator<Item = Level<'_>> + ExactSizeIterator {
        self.parents.iter().enumerate().map(|(index, parents)| {
            let before = self.parents[..index].last().map_or(1, |parents| parents.len() / index);
            Level { parents, each: index + 1, before }
        })
    }

    #[inline(always)]
    pub(super) fn ending(&self, cell: usize) -> Ending<'_> {
        let ([first_right, first_pair], [end, _]) = (self.endings[cell], self.endings[cell + 1]);
        let (rights, pairs) =
            (&self.rights[first_right as usize..end as usize], &self.pairs[first_pair as usize..]);
        Ending { rights, pairs, tiers: self.wanted.len() }
    }
}
