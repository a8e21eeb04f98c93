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

/// Two more columns for a cell of the last level, and the position of the wanted set that they make.
///
/// The inner loop relies on `left < right < WIDEST`, and on the tier being one of the lattice's.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Pair {
    eight_times: [u8; 2],
    tier: u16,
}

impl Pair {
    /// The left and the right column, times 8 so that an x86 address can do the rest of a multiplication.
    #[inline(always)]
    pub(super) fn eight_times_columns(&self) -> [usize; 2] {
        [self.eight_times[0].into(), self.eight_times[1].into()]
    }

    #[inline(always)]
    pub(super) fn tier(&self) -> usize {
        self.tier.into()
    }
}

/// What follows a cell of the last level.
pub(super) struct Ending<'a> {
    /// Those that are in its pairs.
    pub columns: u32,
    pairs: &'a [Pair],
    tiers: usize,
}

impl<'a> Ending<'a> {
    /// Its pairs, whose tiers are all below `len`.
    #[inline(always)]
    pub(super) fn pairs_within(&self, len: usize) -> &'a [Pair] {
        assert!(self.tiers <= len);
        self.pairs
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
    /// Zeros, and then for each cell of the last level the columns in its pairs and where in `pairs` they end.
    endings: Vec<(u32, u32)>,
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
        let (mut endings, mut pairs) = (vec![(0, 0)], Vec::new());
        for &set in sets[size - tail].iter().filter(|_| tail > 0) {
            let (free, mut used) = (below(width) & !u64::from(set), 0);
            for right in members(free) {
                for left in members(free & below(right)) {
                    let Some(tier) = position(set | 1 << left | 1 << right) else { continue };
                    pairs.push(Pair { eight_times: [8 * left as u8, 8 * right as u8], tier });
                    used |= 1 << left | 1 << right;
                }
            }
            endings.push((used, pairs.len() as u32));
        }
        Self { parents: (1..=size - tail).map(level).collect(), endings, pairs, wanted }
    }

    pub(super) fn wanted(&self) -> &[u32] {
        &self.wanted
    }

    pub(super) fn levels(&self) -> impl DoubleEndedIterator<Item = Level<'_>> + ExactSizeIterator {
        self.parents.iter().enumerate().map(|(index, parents)| {
            let before = if index == 0 { 1 } else { self.parents[index - 1].len() / index };
            Level { parents, each: index + 1, before }
        })
    }

    #[inline(always)]
    pub(super) fn ending(&self, cell: usize) -> Ending<'_> {
        let ((_, start), (columns, end)) = (self.endings[cell], self.endings[cell + 1]);
        Ending { columns, pairs: &self.pairs[start as usize..end as usize], tiers: self.wanted.len() }
    }
}
