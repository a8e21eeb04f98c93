//! Which cells lead to some wanted column sets, and from which others. It serves every anchor and core.

use crate::base::bits::{below, members};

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

/// A column that a cell of the last level lacks, and how many pairs it closes as their right one.
#[derive(Clone, Copy)]
struct Right {
    column: u8,
    pairs: u8,
}

/// A left column, and the tier of the wanted set that a cell makes with it and the right one.
///
/// The inner loop is short of instruction slots. So both are kept as multiples that an address can scale
/// for free, to the size of one or two vectors and of a tier.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Pair {
    left_times_16: u16,
    tier_times_4: u16,
}

impl Pair {
    fn new(left: usize, tier: u16) -> Self {
        Self {
            left_times_16: 16 * left as u16,
            tier_times_4: tier.checked_mul(4).expect("no sweep has 16,384 sets"),
        }
    }

    /// Where the left column is, in bytes, in an array of `T`. It is below the right one.
    #[inline(always)]
    pub(super) fn left<T>(&self) -> usize {
        usize::from(self.left_times_16) * (size_of::<T>() / 16)
    }

    /// Likewise its tier.
    #[inline(always)]
    pub(super) fn tier<T>(&self) -> usize {
        usize::from(self.tier_times_4) * (size_of::<T>() / 4)
    }
}

/// What follows a cell of the last level. From left to right, it yields each column that is in a pair,
/// which is below [`WIDEST`], with the pairs that it closes.
#[derive(Clone)]
pub(super) struct Ending<'a> {
    rights: std::slice::Iter<'a, Right>,
    pairs: &'a [Pair],
}

impl<'a> Iterator for Ending<'a> {
    type Item = (usize, &'a [Pair]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let right = self.rights.next()?;
        let pairs;
        // SAFETY: `add_ending` lists as many pairs as it notes for each right column.
        (pairs, self.pairs) = unsafe { self.pairs.split_at_unchecked(right.pairs.into()) };
        Some((right.column.into(), pairs))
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

/// Every subset of some wanted set.
struct Subsets {
    /// Each in increasing order.
    by_size: Vec<Vec<u32>>,
    /// By set, its position among those of its size.
    positions: Vec<Option<u16>>,
    width: usize,
}

impl Subsets {
    /// `wanted` must ascend.
    fn of(wanted: &[u32]) -> Self {
        let width = 32 - wanted[wanted.len() - 1].leading_zeros() as usize;
        assert!(width <= WIDEST);
        let mut positions = vec![None; 1 << width];
        let mut by_size = vec![wanted.to_vec()];
        for _ in 0..wanted[0].count_ones() {
            let mut smaller = Vec::new();
            for &set in &by_size[by_size.len() - 1] {
                let subsets = members(set).map(|column| set ^ 1 << column);
                // Any position will do to mark those that have been met.
                smaller.extend(subsets.filter(|&subset| positions[subset as usize].replace(0).is_none()));
            }
            smaller.sort_unstable();
            by_size.push(smaller);
        }
        by_size.reverse();
        for (position, &set) in by_size.iter().flat_map(|sets| sets.iter().enumerate()) {
            positions[set as usize] = Some(position.try_into().expect("no level has more sets than that"));
        }
        Self { by_size, positions, width }
    }

    fn position(&self, set: u32) -> Option<u16> {
        self.positions[set as usize]
    }

    /// Those of each cell with this many columns.
    fn parents(&self, size: usize) -> Vec<Parent> {
        let parent = |set: u32, column: usize| Parent {
            cell: self.position(set ^ 1 << column).expect("it was listed"),
            column: column as u8,
        };
        self.by_size[size]
            .iter()
            .flat_map(|&set| members(set).map(move |column| parent(set, column)))
            .collect()
    }
}

pub(super) struct Lattice {
    /// By level, from one column up.
    parents: Vec<Vec<Parent>>,
    /// For each cell of the last level, where its rights and its pairs begin. Then where they end.
    endings: Vec<[u32; 2]>,
    rights: Vec<Right>,
    pairs: Vec<Pair>,
    /// In increasing order.
    wanted: Vec<u32>,
}

impl Lattice {
    /// The sets must be of one size, of at least `paired`, which is how many columns are left to pairs: 0 or 2.
    pub(super) fn new(mut wanted: Vec<u32>, paired: usize) -> Self {
        wanted.sort_unstable();
        wanted.dedup();
        let subsets = Subsets::of(&wanted);
        let last = wanted[0].count_ones() as usize - paired;
        let parents = (1..=last).map(|size| subsets.parents(size)).collect();
        let mut lattice =
            Self { parents, endings: vec![[0; 2]], rights: Vec::new(), pairs: Vec::new(), wanted };
        if paired > 0 {
            subsets.by_size[last].iter().for_each(|&cell| lattice.add_ending(cell, &subsets));
        }
        lattice
    }

    /// Lists the pairs that make a wanted set of the columns of a cell of the last level.
    fn add_ending(&mut self, cell: u32, subsets: &Subsets) {
        let lacking = members(below(subsets.width) & !u64::from(cell));
        let usable: Vec<_> =
            lacking.filter(|column| subsets.position(cell | 1 << column).is_some()).collect();
        for (index, &right) in usable.iter().enumerate() {
            let pair =
                |&left: &usize| Some(Pair::new(left, subsets.position(cell | 1 << left | 1 << right)?));
            let before = self.pairs.len();
            self.pairs.extend(usable[..index].iter().filter_map(pair));
            self.rights.push(Right { column: right as u8, pairs: (self.pairs.len() - before) as u8 });
        }
        self.endings.push([self.rights.len() as u32, self.pairs.len() as u32]);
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

    /// For each cell of the last level from this one.
    #[inline(always)]
    pub(super) fn endings(&self, first: usize) -> impl Iterator<Item = Ending<'_>> {
        let (rights, pairs) = (&self.rights[..], &self.pairs[..]);
        self.endings[first..].windows(2).map(move |ends| Ending {
            rights: rights[ends[0][0] as usize..ends[1][0] as usize].iter(),
            pairs: &pairs[ends[0][1] as usize..],
        })
    }
}
