//! Half the diagonals of one kind, and the ways to take some of them. `choices` has the terms.

/// More than any board has to spare.
pub(super) const NEVER: i32 = 1 << 28;

pub(super) struct Diagonal {
    /// It is even if the diagonal is dark.
    pub number: i32,
    pub line: u16,
    /// What it adds to the excess.
    pub if_left: i32,
    pub if_taken: i32,
}

/// What two sets of diagonals must agree on, to be a choice.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub excess: i32,
    /// How many of them are dark.
    pub dark: i32,
}

impl std::ops::Add for Key {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { excess: self.excess + other.excess, dark: self.dark + other.dark }
    }
}

/// How many diagonals are taken, and the sum of their numbers.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub count: usize,
    pub sum: i32,
}

/// Some diagonals of one side.
#[derive(Clone, Copy)]
pub(super) struct Half {
    pub key: Key,
    /// A bit for each in which it differs from the first set.
    pub changes: u128,
}

/// The least excess of each sum from `first` on.
#[derive(Clone, Default)]
struct Sums {
    first: i32,
    least: Vec<i32>,
}

/// Some sums, with one more diagonal left or taken.
struct Moved<'a> {
    sums: &'a Sums,
    step: i32,
    price: i32,
}

impl Sums {
    fn at(&self, sum: i32) -> i32 {
        self.least.get((sum - self.first) as usize).copied().unwrap_or(NEVER)
    }

    /// The lesser of two rows. At its ends it drops what is past `most`.
    fn least_of(rows: [Moved; 2], most: i32) -> Self {
        let rows = || rows.iter().filter(|row| !row.sums.least.is_empty() && row.price <= most);
        let first = rows().map(|row| row.sums.first + row.step).min().unwrap_or(0);
        let mut least = Vec::new();
        for Moved { sums, step, price } in rows() {
            let start = (sums.first + step - first) as usize;
            least.resize(least.len().max(start + sums.least.len()), NEVER);
            for (own, old) in least[start..].iter_mut().zip(&sums.least) {
                *own = (old + price).min(*own);
            }
        }
        least.truncate(least.iter().rposition(|&excess| excess <= most).map_or(0, |last| last + 1));
        let skipped = least.iter().take_while(|&&excess| excess > most).count();
        Self { first: first + skipped as i32, least: least.split_off(skipped) }
    }
}

/// A half whose later diagonals are settled.
#[derive(Clone, Copy)]
struct Partial {
    key: Key,
    taken: u128,
    /// How many come before those, and what is still wanted of them.
    unsettled: usize,
    wanted: Quota,
}

pub(super) struct Side {
    /// The cheapest to change come first, so that sets which are alike are listed together.
    open: Vec<Diagonal>,
    /// For the first so many of them, and for each count of those.
    table: Vec<Vec<Sums>>,
    /// Those in the first set.
    pub first: u128,
}

impl Side {
    /// It is for excesses up to `most`, and `None` if its table would pass `room` entries.
    pub(super) fn new(mut open: Vec<Diagonal>, most: i32, mut room: usize) -> Option<Self> {
        open.sort_by_key(|diagonal| diagonal.if_left + diagonal.if_taken);
        let none = Sums::default();
        let mut table = vec![vec![Sums { first: 0, least: vec![0] }]];
        for (at, diagonal) in open.iter().enumerate() {
            let with_count = |count: usize| table[at].get(count).unwrap_or(&none);
            let row = |count: usize| {
                let left = Moved { sums: with_count(count), step: 0, price: diagonal.if_left };
                let fewer = with_count(count.wrapping_sub(1));
                Sums::least_of(
                    [left, Moved { sums: fewer, step: diagonal.number, price: diagonal.if_taken }],
                    most,
                )
            };
            let rows: Vec<_> = (0..=at + 1).map(row).collect();
            room = room.checked_sub(rows.iter().map(|row| row.least.len()).sum())?;
            table.push(rows);
        }
        let first = open.iter().rfold(0, |set, diagonal| set << 1 | u128::from(diagonal.if_left > 0));
        Some(Self { open, table, first })
    }

    /// Each that the table has, with up to so many diagonals.
    pub(super) fn quotas(&self, most_count: usize) -> impl Iterator<Item = Quota> {
        let rows = self.table[self.open.len()].iter().enumerate().take(most_count + 1);
        rows.flat_map(|(count, row)| (row.first..).take(row.least.len()).map(move |sum| Quota { count, sum }))
    }

    /// The least excess of a half that meets a quota.
    pub(super) fn least(&self, quota: Quota) -> i32 {
        self.least_among(self.open.len(), quota)
    }

    fn least_among(&self, first: usize, quota: Quota) -> i32 {
        self.table[first].get(quota.count).map_or(NEVER, |row| row.at(quota.sum))
    }

    /// The halves that meet a quota with an excess of at most `most`, by key, unless they pass `room`. There must be one.
    pub(super) fn halves(&self, quota: Quota, most: i32, room: usize) -> Option<Vec<Half>> {
        let can_end = |partial: Partial| {
            partial.key.excess + self.least_among(partial.unsettled, partial.wanted) <= most
        };
        let mut halves = Vec::new();
        let mut waiting =
            vec![Partial { key: Key::default(), taken: 0, unsettled: self.open.len(), wanted: quota }];
        while let Some(mut partial) = waiting.pop() {
            for (at, diagonal) in self.open[..partial.unsettled].iter().enumerate().rev() {
                let Partial { key, taken, wanted, .. } = partial;
                let without = Partial {
                    key: key + Key { excess: diagonal.if_left, dark: 0 },
                    unsettled: at,
                    ..partial
                };
                let with = Partial {
                    key: key + Key { excess: diagonal.if_taken, dark: 1 - diagonal.number % 2 },
                    taken: taken | 1 << at,
                    unsettled: at,
                    wanted: Quota { count: wanted.count.wrapping_sub(1), sum: wanted.sum - diagonal.number },
                };
                if !can_end(without) {
                    partial = with;
                    continue;
                }
                if can_end(with) {
                    waiting.push(with);
                }
                partial = without;
            }
            if halves.len() == room {
                return None;
            }
            halves.push(Half { key: partial.key, changes: partial.taken ^ self.first });
        }
        halves.sort_unstable_by_key(|half| half.key);
        Some(halves)
    }

    #[inline(always)]
    pub(super) fn add_lines(&self, mut diagonals: u128, lines: &mut Vec<u16>) {
        while diagonals != 0 {
            lines.push(self.open[diagonals.trailing_zeros() as usize].line);
            diagonals &= diagonals - 1;
        }
    }
}
