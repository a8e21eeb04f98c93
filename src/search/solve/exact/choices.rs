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

use super::side::{Diagonal, Half, Key, NEVER, Quota, Side};
use crate::base::square::Square;
use crate::board::Remainder;
use crate::search::lines::{Crossing, Kind, square};

/// The largest board, whose diagonals of one kind fit the two masks of a set.
pub(in crate::search::solve) const LARGEST: usize = 128;

/// One thing for each side.
#[derive(Clone, Copy, Default)]
struct Both<T> {
    low: T,
    high: T,
}

/// A whole set of diagonals of one kind.
struct Set {
    key: Key,
    changes: Both<u128>,
}

/// The sets whose halves meet these quotas.
#[derive(Clone, Copy)]
struct Split {
    quotas: Both<Quota>,
    /// The least excess of each half.
    least: Both<i32>,
}

impl Split {
    fn least(&self) -> i32 {
        self.least.low + self.least.high
    }
}

/// The open diagonals of one kind, with what it costs to leave or take each.
struct Prices {
    kind: Kind,
    open: Vec<Diagonal>,
    /// What the queens' diagonals must meet.
    quota: Quota,
    /// The excess of any squares that fill the rows and columns.
    spare: i32,
}

impl Prices {
    fn new(remainder: &Remainder, squares: &[Crossing], kind: Kind, is_needed: impl Fn(u16) -> bool) -> Self {
        let number = |Square { row, column }| if kind == Kind::Rising { row + column } else { LARGEST + row - column } as i32;
        let mut open: Vec<_> =
            squares.iter().map(|&lines| (number(square(remainder, lines)), kind.of(lines))).collect();
        open.sort_unstable();
        open.dedup();
        let sample = remainder.rows.iter().zip(&remainder.columns);
        let sample: Vec<_> = sample.map(|(&row, &column)| number(Square::new(row, column))).collect();
        let quota = Quota { count: sample.len(), sum: sample.iter().sum() };

        // The squared distances of the first set from a middle, in order.
        let nearest = |middle: i32| {
            let mut squared: Vec<_> = open.iter().map(|(number, _)| (number - middle).pow(2)).collect();
            squared.sort_unstable();
            squared.truncate(quota.count);
            squared
        };
        let spare_about = |middle: i32| {
            let wanted: i32 = sample.iter().map(|number| (number - middle).pow(2)).sum();
            wanted - nearest(middle).iter().sum::<i32>()
        };
        // Any middle is right. The one with least to spare makes the smallest tables.
        let mean = quota.sum / quota.count.max(1) as i32;
        let middle = (mean - 20..=mean + 20).min_by_key(|&middle| spare_about(middle)).expect("there are 41");
        let edge = nearest(middle).pop().unwrap_or(0);
        let diagonal = |&(number, line): &(i32, u16)| {
            let beyond = (number - middle).pow(2) - edge;
            let if_left = if is_needed(line) { NEVER } else { (-beyond).max(0) };
            Diagonal { number, line, if_left, if_taken: beyond.max(0) }
        };
        Self { kind, open: open.iter().map(diagonal).collect(), quota, spare: spare_about(middle) }
    }
}

/// The diagonals of one kind, ready for their sets to be listed.
struct Diagonals {
    kind: Kind,
    sides: Both<Side>,
    splits: Vec<Split>,
}

impl Diagonals {
    /// For excesses up to `most`. `None` if a table would pass `room` entries.
    fn new(Prices { kind, open: mut low, quota, .. }: Prices, most: i32, room: usize) -> Option<Self> {
        let high = low.split_off(low.len() / 2);
        let sides = Both { low: Side::new(low, most, room)?, high: Side::new(high, most, room)? };
        let split = |low: Quota| {
            let high = Quota { count: quota.count - low.count, sum: quota.sum - low.sum };
            Split {
                quotas: Both { low, high },
                least: Both { low: sides.low.least(low), high: sides.high.least(high) },
            }
        };
        let splits = sides.low.quotas(quota.count).map(split).filter(|split| split.least() <= most).collect();
        Some(Self { kind, sides, splits })
    }

    fn least(&self) -> i32 {
        self.splits.iter().map(Split::least).min().unwrap_or(NEVER)
    }

    fn keep_splits(&mut self, most: i32) {
        self.splits.retain(|split| split.least() <= most);
    }

    fn halves(&self, Split { quotas, least }: Split, most: i32, room: usize) -> Option<Both<Vec<Half>>> {
        Some(Both {
            low: self.sides.low.halves(quotas.low, most - least.high, room)?,
            high: self.sides.high.halves(quotas.high, most - least.low, room)?,
        })
    }

    /// The sets whose excess is at most `most`, unless they pass `room`.
    fn sets(&self, most: i32, room: usize) -> Option<Vec<Set>> {
        let mut sets = Vec::new();
        for &split in self.splits.iter().filter(|split| split.least() <= most) {
            let halves = self.halves(split, most, room)?;
            for low in halves.low {
                let join = |high: &Half| Set {
                    key: low.key + high.key,
                    changes: Both { low: low.changes, high: high.changes },
                };
                for set in halves.high.iter().map(join).take_while(|set| set.key.excess <= most) {
                    if sets.len() == room {
                        return None;
                    }
                    sets.push(set);
                }
            }
        }
        Some(sets)
    }

    #[inline(always)]
    fn add_lines(&self, diagonals: Both<u128>, lines: &mut Vec<u16>) {
        self.sides.low.add_lines(diagonals.low, lines);
        self.sides.high.add_lines(diagonals.high, lines);
    }
}

/// Halves and held sets that go together in every way.
struct Block {
    /// How many choices of its group come before it.
    earlier: u64,
    halves: Both<Range<usize>>,
    sets: Range<usize>,
}

/// The choices of one split of the streamed kind.
#[derive(Default)]
pub(super) struct Group {
    halves: Both<Vec<Half>>,
    blocks: Vec<Block>,
    pub len: u64,
}

impl Group {
    /// The most that it takes for each of the halves that it is allowed, while its lists grow.
    pub(super) const BYTES_PER_HALF: u64 = (3 * size_of::<Half>() + 2 * size_of::<Block>()) as u64;

    pub(super) fn bytes(&self) -> u64 {
        let halves = self.halves.low.capacity() + self.halves.high.capacity();
        (halves * size_of::<Half>() + self.blocks.capacity() * size_of::<Block>()) as u64
    }
}

/// Neighbouring halves that have one key.
struct Run {
    key: Key,
    halves: Range<usize>,
}

fn runs(halves: &[Half]) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut start = 0;
    for alike in halves.chunk_by(|a, b| a.key == b.key) {
        runs.push(Run { key: alike[0].key, halves: start..start + alike.len() });
        start += alike.len();
    }
    runs
}

pub(super) struct Choices {
    /// The kind whose sets are held, and those sets by key.
    held: Diagonals,
    sets: Vec<Set>,
    streamed: Diagonals,
    /// What the two excesses add up to.
    spare: i32,
}

impl Choices {
    /// The most that it takes for each entry of its room: four tables of twice as many, and lists that double.
    pub(super) const BYTES_PER_ENTRY: u64 =
        (size_of::<[[i32; 2]; 4]>() + 2 * size_of::<Set>() + 3 * size_of::<Half>()) as u64;

    /// The choices for these squares of a remainder that leave no needed line empty. `None` if a list would pass `room`.
    pub(super) fn new(
        remainder: &Remainder,
        squares: &[Crossing],
        is_needed: impl Fn(u16) -> bool,
        room: usize,
    ) -> Option<Self> {
        let [rising, falling] = Kind::DIAGONALS.map(|kind| Prices::new(remainder, squares, kind, &is_needed));
        let spare = rising.spare + falling.spare;
        let mut falling = Diagonals::new(falling, spare, 2 * room)?;
        let rising = Diagonals::new(rising, spare - falling.least(), 2 * room)?;
        falling.keep_splits(spare - rising.least());
        let (held, streamed) =
            if falling.splits.len() < rising.splits.len() { (falling, rising) } else { (rising, falling) };
        let mut sets = held.sets(spare - streamed.least(), room)?;
        sets.sort_unstable_by_key(|set| set.key);
        Some(Self { held, sets, streamed, spare })
    }

    pub(super) fn held_kind(&self) -> Kind {
        self.held.kind
    }

    pub(super) fn held_sets(&self) -> u64 {
        self.sets.len() as u64
    }

    /// Adds the diagonals in which a held set differs from the first.
    #[inline(always)]
    pub(super) fn add_held_changes(&self, set: u64, lines: &mut Vec<u16>) {
        self.held.add_lines(self.sets[set as usize].changes, lines);
    }

    /// Keeps the held sets at whose positions this is true.
    pub(super) fn keep_held(&mut self, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        self.sets.retain(|_| is_kept.next() == Some(&true));
        self.streamed.keep_splits(self.most_streamed());
    }

    fn most_streamed(&self) -> i32 {
        self.sets.first().map_or(-1, |least| self.spare - least.key.excess)
    }

    pub(super) fn groups(&self) -> u64 {
        self.streamed.splits.len() as u64
    }

    /// `None` if one of its lists would pass `room`.
    pub(super) fn group(&self, number: u64, room: usize) -> Option<Group> {
        let most = self.most_streamed();
        let halves = self.streamed.halves(self.streamed.splits[number as usize], most, room)?;
        let high_runs = runs(&halves.high);
        let mut blocks = Vec::new();
        let mut len = 0;
        for low in runs(&halves.low) {
            for high in high_runs.iter().take_while(|high| low.key.excess + high.key.excess <= most) {
                let Key { excess, dark } = low.key + high.key;
                let place = |dark| {
                    self.sets.partition_point(|set| set.key < Key { excess: self.spare - excess, dark })
                };
                let sets = place(dark)..place(dark + 1);
                if sets.is_empty() {
                    continue;
                }
                if blocks.len() == room {
                    return None;
                }
                let choices = low.halves.len() as u64 * high.halves.len() as u64 * sets.len() as u64;
                blocks.push(Block {
                    earlier: len,
                    halves: Both { low: low.halves.clone(), high: high.halves.clone() },
                    sets,
                });
                len += choices;
            }
        }
        Some(Group { halves, blocks, len })
    }

    /// The diagonals of the first set.
    pub(super) fn first(&self) -> Vec<u16> {
        let mut lines = Vec::new();
        for diagonals in [&self.held, &self.streamed] {
            diagonals.add_lines(
                Both { low: diagonals.sides.low.first, high: diagonals.sides.high.first },
                &mut lines,
            );
        }
        lines
    }

    /// Adds those in which one choice of a group differs from it.
    #[inline(always)]
    pub(super) fn add_changes(&self, group: &Group, number: u64, lines: &mut Vec<u16>) {
        let Block { earlier, halves, sets } =
            &group.blocks[group.blocks.partition_point(|block| block.earlier <= number) - 1];
        // The digits of its number within the block, lowest first.
        let mut rest = number - earlier;
        let mut next_digit = |range: &Range<usize>| {
            let digit = rest % range.len() as u64;
            rest /= range.len() as u64;
            range.start + digit as usize
        };
        let high = group.halves.high[next_digit(&halves.high)].changes;
        let low = group.halves.low[next_digit(&halves.low)].changes;
        self.streamed.add_lines(Both { low, high }, lines);
        self.add_held_changes(sets.start as u64 + rest, lines);
    }
}
