//! The sets of diagonals that the queens can have, going only by what their numbers must add up to.
//!
//! The rows r and the columns c that the queens fill are known, and with them three sums over their diagonals:
//!
//! ```text
//! sum(r + c)        sum(r - c)        sum((r + c)²) + sum((r - c)²) = 2 sum(r²) + 2 sum(c²)
//! ```
//!
//! Also, as many rising diagonals as falling ones are dark. The third sum keeps the diagonals near the middle, so on
//! a tight board few *choices* meet them all.
//!
//! Of each kind, take as many as there are queens, nearest to some middle. Any other set has more squares about that
//! middle, by its *excess*, and the third sum says what the two kinds' excesses add up to. Each diagonal that is taken
//! or left against that first set adds a part to the excess that is never negative. So a table can hold the least
//! excess of each count and sum, and drop just those that are too high already. It leads to every set without a dead end.
//!
//! A set is a low and a high *half*. The sets of one kind are all held. Those of the other come in *groups*, one for each
//! count and sum of the low half, and a group is listed and joined only when a thread wants it.

use std::ops::Range;

use crate::base::square::Square;
use crate::board::Remainder;
use crate::search::lines::Crossing;
use crate::search::lines::square;

/// More than any board has to spare.
const NEVER: i32 = 1 << 28;

/// The most halves on one side of a group, which take 64 MiB.
const MOST_HALVES: usize = 1 << 21;

/// For the two halves of one kind, a bit for each diagonal in which a set differs from the first.
type Members = [u128; 2];

struct Diagonal {
    /// It is even if the diagonal is dark.
    number: i32,
    line: u16,
    /// What it adds to the excess if it is left, and if it is taken.
    prices: [i32; 2],
}

/// The least excess of each sum from `first` on.
#[derive(Clone, Default)]
struct Sums {
    first: i32,
    least: Vec<i32>,
}

impl Sums {
    fn at(&self, sum: i32) -> i32 {
        self.least.get((sum - self.first) as usize).copied().unwrap_or(NEVER)
    }

    /// The lesser of some rows, each moved to a higher sum and excess. At its ends it drops what is past `most`.
    fn least_of(rows: [(&Self, i32, i32); 2], most: i32) -> Self {
        let rows = || rows.iter().filter(|(row, _, price)| !row.least.is_empty() && *price <= most);
        let first = rows().map(|(row, step, _)| row.first + step).min().unwrap_or(0);
        let mut least = Vec::new();
        for (row, step, price) in rows() {
            let start = (row.first + step - first) as usize;
            least.resize(least.len().max(start + row.least.len()), NEVER);
            least[start..].iter_mut().zip(&row.least).for_each(|(own, old)| *own = (old + price).min(*own));
        }
        least.truncate(least.iter().rposition(|&excess| excess <= most).map_or(0, |last| last + 1));
        let skipped = least.iter().take_while(|&&excess| excess > most).count();
        Self { first: first + skipped as i32, least: least.split_off(skipped) }
    }
}

/// The excess of some diagonals, and how many of them are dark.
type Key = [i32; 2];

/// Half the diagonals of one kind. The cheapest to change come first, so that sets which are alike are listed together.
struct Side {
    open: Vec<Diagonal>,
    /// For the first so many of them, and for each count of those.
    table: Vec<Vec<Sums>>,
    /// Those in the first set.
    first: u128,
}

impl Side {
    /// It is for excesses up to `most`, and `None` if its table would pass `room` entries.
    fn new(mut open: Vec<Diagonal>, most: i32, mut room: usize) -> Option<Self> {
        open.sort_by_key(|diagonal| diagonal.prices[0] + diagonal.prices[1]);
        let (none, mut table) = (Sums::default(), vec![vec![Sums { first: 0, least: vec![0] }]]);
        for (at, &Diagonal { number, prices, .. }) in open.iter().enumerate() {
            let pairs = table[at].iter().chain([&none]).zip([&none].into_iter().chain(&table[at]));
            let row =
                |(left, taken)| Sums::least_of([(left, 0, prices[0]), (taken, number, prices[1])], most);
            let rows: Vec<_> = pairs.map(row).collect();
            room = room.checked_sub(rows.iter().map(|row| row.least.len()).sum())?;
            table.push(rows);
        }
        let first = open.iter().rfold(0, |set, diagonal| set << 1 | u128::from(diagonal.prices[0] > 0));
        Some(Self { open, table, first })
    }

    fn least(&self, among: usize, count: usize, sum: i32) -> i32 {
        self.table[among].get(count).map_or(NEVER, |row| row.at(sum))
    }

    /// The halves with this count and sum whose excess is at most `most`, by key, unless they pass `room`.
    fn halves(&self, count: usize, sum: i32, most: i32, room: usize) -> Option<Vec<(Key, u128)>> {
        // Some inner diagonals, with how many are before them, and the count and the sum that those must have.
        let (mut halves, mut waiting) = (Vec::new(), vec![([0, 0], 0, self.open.len(), count, sum)]);
        while let Some(([mut excess, mut dark], mut members, among, mut count, mut sum)) = waiting.pop() {
            for (at, &Diagonal { number, prices: [if_left, if_taken], .. }) in
                self.open[..among].iter().enumerate().rev()
            {
                let taken = (
                    [excess + if_taken, dark + 1 - number % 2],
                    members | 1 << at,
                    at,
                    count.wrapping_sub(1),
                    sum - number,
                );
                excess += if_left;
                if excess + self.least(at, count, sum) > most {
                    ([excess, dark], members, _, count, sum) = taken;
                } else if taken.0[0] + self.least(at, taken.3, taken.4) <= most {
                    waiting.push(taken);
                }
            }
            halves.push(([excess, dark], members ^ self.first));
            if halves.len() > room {
                return None;
            }
        }
        halves.sort_unstable_by_key(|&(key, _)| key);
        Some(halves)
    }
}

/// The diagonals of one kind.
struct Kind {
    /// Their place in a [`Crossing`].
    place: usize,
    sides: [Side; 2],
    /// For each group: the count, the sum and the least excess of its low halves, and of its high ones.
    groups: Vec<[(usize, i32, i32); 2]>,
}

impl Kind {
    fn new(place: usize, mut low: Vec<Diagonal>, sample: &[i32], most: i32, room: usize) -> Option<Self> {
        let high = low.split_off(low.len() / 2);
        let sides = [Side::new(low, most, room)?, Side::new(high, most, room)?];
        let (queens, total, mut groups) = (sample.len(), sample.iter().sum::<i32>(), Vec::new());
        for (count, row) in sides[0].table.last()?.iter().enumerate().take(queens + 1) {
            for (sum, &least) in (row.first..).zip(&row.least) {
                let high = (queens - count, total - sum);
                groups.push([
                    (count, sum, least),
                    (high.0, high.1, sides[1].least(sides[1].open.len(), high.0, high.1)),
                ]);
            }
        }
        let mut kind = Self { place, sides, groups };
        kind.keep_groups(most);
        Some(kind)
    }

    fn least(&self) -> i32 {
        self.groups.iter().map(|[low, high]| low.2 + high.2).min().unwrap_or(NEVER)
    }

    fn keep_groups(&mut self, most: i32) {
        self.groups.retain(|[low, high]| low.2 + high.2 <= most);
    }

    fn halves(&self, group: usize, most: i32, room: usize) -> Option<[Vec<(Key, u128)>; 2]> {
        let [low, high] = self.groups[group];
        Some([
            self.sides[0].halves(low.0, low.1, most - high.2, room)?,
            self.sides[1].halves(high.0, high.1, most - low.2, room)?,
        ])
    }

    /// The sets whose excess is at most `most`, unless they pass `room`.
    fn sets(&self, most: i32, room: usize) -> Option<Vec<(Key, Members)>> {
        let mut sets = Vec::new();
        for group in 0..self.groups.len() {
            let [lows, highs] = self.halves(group, most, room)?;
            for (low_key, low) in lows {
                let wholes = highs.iter().map(|&(key, high)| (joined(low_key, key), [low, high]));
                sets.extend(wholes.take_while(|&([excess, _], _)| excess <= most));
                if sets.len() > room {
                    return None;
                }
            }
        }
        Some(sets)
    }

    #[inline(always)]
    fn add_lines(&self, members: Members, lines: &mut Vec<u16>) {
        for (side, mut members) in self.sides.iter().zip(members) {
            while members != 0 {
                lines.push(side.open[members.trailing_zeros() as usize].line);
                members &= members - 1;
            }
        }
    }
}

fn joined(a: Key, b: Key) -> Key {
    [a[0] + b[0], a[1] + b[1]]
}

/// The open diagonals of the kind in this place of a [`Crossing`], those of any squares that fill the rows and columns,
/// and the excess of these.
fn priced(remainder: &Remainder, squares: &[Crossing], place: usize) -> (Vec<Diagonal>, Vec<i32>, i32) {
    let number = |Square { row, column }| [row + column, Choices::LARGEST + row - column][place - 2] as i32;
    let mut open: Vec<_> =
        squares.iter().map(|&lines| (number(square(remainder, lines)), lines[place])).collect();
    open.sort_unstable();
    open.dedup();
    let sample = remainder.rows.iter().zip(&remainder.columns);
    let sample: Vec<_> = sample.map(|(&row, &column)| number(Square::new(row, column))).collect();
    let around = |middle: i32| {
        let mut squares: Vec<_> = open.iter().map(|(number, _)| (number - middle).pow(2)).collect();
        squares.sort_unstable();
        squares.truncate(sample.len());
        let wanted: i32 = sample.iter().map(|number| (number - middle).pow(2)).sum();
        (wanted - squares.iter().sum::<i32>(), middle, squares.pop().unwrap_or(0))
    };
    // Any middle is right. The one with least to spare makes the smallest tables.
    let mean = sample.iter().sum::<i32>() / sample.len().max(1) as i32;
    let (spare, middle, edge) = (mean - 20..=mean + 20).map(around).min().expect("there are 41");
    let diagonal = |&(number, line): &(i32, u16)| {
        let beyond = (number - middle).pow(2) - edge;
        Diagonal { number, line, prices: [(-beyond).max(0), beyond.max(0)] }
    };
    (open.iter().map(diagonal).collect(), sample, spare)
}

pub(in crate::search::solve) struct Choices {
    /// The kind whose sets are held, and those sets by key.
    held: Kind,
    sets: Vec<(Key, Members)>,
    streamed: Kind,
    /// What the two excesses add up to.
    spare: i32,
}

/// Some choices.
#[derive(Default)]
pub(in crate::search::solve) struct Group {
    halves: [Vec<(Key, u128)>; 2],
    /// The low halves, high halves and held sets that go together in every way, after how many choices.
    blocks: Vec<(u64, [Range<usize>; 3])>,
    pub len: u64,
}

impl Choices {
    /// The largest board, whose diagonals of one kind fit [`Members`].
    pub(in crate::search::solve) const LARGEST: usize = 128;

    /// The choices for these squares of a remainder that leave no `needed` line empty. `None` if a list would pass `room`.
    pub(in crate::search::solve) fn new(
        remainder: &Remainder,
        squares: &[Crossing],
        is_needed: impl Fn(u16) -> bool,
        room: usize,
    ) -> Option<Self> {
        let [rising, falling] = [2, 3].map(|place| priced(remainder, squares, place));
        let spare = rising.2 + falling.2;
        let kind = |place, (mut open, sample, _): (Vec<Diagonal>, Vec<i32>, i32), most| {
            open.iter_mut()
                .filter(|diagonal| is_needed(diagonal.line))
                .for_each(|diagonal| diagonal.prices[0] = NEVER);
            Kind::new(place, open, &sample, most, 2 * room)
        };
        let falling = kind(3, falling, spare)?;
        let mut kinds = [kind(2, rising, spare - falling.least())?, falling];
        kinds[1].keep_groups(spare - kinds[0].least());
        kinds.sort_by_key(|kind| kind.groups.len());
        let [held, streamed] = kinds;
        let mut sets = held.sets(spare - streamed.least(), room)?;
        sets.sort_unstable_by_key(|&(key, _)| key);
        Some(Self { held, sets, streamed, spare })
    }

    /// The place in a [`Crossing`] of the kind whose sets are held, and how many they are.
    pub(in crate::search::solve) fn held(&self) -> (usize, u64) {
        (self.held.place, self.sets.len() as u64)
    }

    /// Adds the diagonals in which a held set differs from the first.
    #[inline(always)]
    pub(in crate::search::solve) fn add_held_changes(&self, set: u64, lines: &mut Vec<u16>) {
        self.held.add_lines(self.sets[set as usize].1, lines);
    }

    pub(in crate::search::solve) fn keep_held(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut sets = 0..;
        self.sets.retain(|_| sets.next().is_some_and(&is_kept));
        self.streamed.keep_groups(self.most_streamed());
    }

    fn most_streamed(&self) -> i32 {
        self.sets.first().map_or(-1, |([least, _], _)| self.spare - least)
    }

    pub(in crate::search::solve) fn groups(&self) -> usize {
        self.streamed.groups.len()
    }

    /// `None` if it has too many halves to hold.
    pub(in crate::search::solve) fn group(&self, number: usize) -> Option<Group> {
        let halves = self.streamed.halves(number, self.most_streamed(), MOST_HALVES)?;
        let [lows, highs] = halves.each_ref().map(|halves| {
            let mut end = 0;
            let runs = halves.chunk_by(|a, b| a.0 == b.0);
            runs.map(|run| {
                (
                    run[0].0,
                    end..{
                        end += run.len();
                        end
                    },
                )
            })
            .collect::<Vec<_>>()
        });
        let (mut blocks, mut len) = (Vec::new(), 0);
        for (low_key, low) in &lows {
            for (high_key, high) in
                highs.iter().take_while(|(key, _)| key[0] + low_key[0] <= self.most_streamed())
            {
                let [excess, dark] = joined(*low_key, *high_key);
                let place = |dark| self.sets.partition_point(|set| set.0 < [self.spare - excess, dark]);
                let block = [low.clone(), high.clone(), place(dark)..place(dark + 1)];
                let size: u64 = block.iter().map(|range| range.len() as u64).product();
                blocks.extend((size > 0).then_some((len, block)));
                len += size;
            }
        }
        Some(Group { halves, blocks, len })
    }

    /// The diagonals of the first set.
    pub(in crate::search::solve) fn first(&self) -> Vec<u16> {
        let mut lines = Vec::new();
        for kind in [&self.held, &self.streamed] {
            kind.add_lines(kind.sides.each_ref().map(|side| side.first), &mut lines);
        }
        lines
    }

    /// Adds those in which one choice of a group differs from it.
    #[inline(always)]
    pub(in crate::search::solve) fn add_changes(&self, group: &Group, number: u64, lines: &mut Vec<u16>) {
        let (earlier, [lows, highs, sets]) =
            &group.blocks[group.blocks.partition_point(|block| block.0 <= number) - 1];
        let (rest, high) = ((number - earlier) / highs.len() as u64, (number - earlier) % highs.len() as u64);
        let (set, low) = (rest / lows.len() as u64, rest % lows.len() as u64);
        let halves =
            [group.halves[0][lows.start + low as usize].1, group.halves[1][highs.start + high as usize].1];
        self.streamed.add_lines(halves, lines);
        self.add_held_changes(sets.start as u64 + set, lines);
    }
}
