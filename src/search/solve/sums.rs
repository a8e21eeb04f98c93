//! Which diagonals can have a queen, going only by what their numbers must add up to.
//!
//! The rows r and the columns c that the queens fill are known, and with them three sums over their diagonals:
//!
//! ```text
//! sum(r + c)        sum(r - c)        sum((r + c)²) + sum((r - c)²) = 2 sum(r²) + 2 sum(c²)
//! ```
//!
//! Also, as many rising diagonals as falling ones are dark. Fractions of queens can meet these equations
//! where whole ones cannot, so this sees what `bound` does not. The third keeps the diagonals near the middle.
//! Where few are open there, all the ways to choose them can be tried.

use std::collections::HashMap;

use crate::base::square::Square;
use crate::board::{LARGEST_NARROW, Remainder};

/// The longest list that is held, which is 6 MiB.
const MOST_CHOICES: usize = 1 << 17;

/// The open squares of a board of up to 64 that have a diagonal which is in no choice with the right sums.
/// It finds none if that takes more than `steps`.
pub(super) fn unusable_squares(remainder: &Remainder, mut steps: u64) -> Vec<Square> {
    let mut open: Vec<_> = remainder.open_squares().collect();
    // Any squares that fill these rows and columns have the same sums.
    let sample: Vec<_> = remainder
        .rows
        .iter()
        .zip(&remainder.columns)
        .map(|(&row, &column)| Square::new(row, column))
        .collect();
    let [Some(rising), Some(falling)] = [0, 1].map(|kind| Diagonals::new(kind, &open, &sample)) else {
        return open;
    };
    let squares = rising.wanted.squares + falling.wanted.squares;
    let Some(risings) = rising.choices(squares - falling.least, &mut steps) else { return Vec::new() };
    let least = risings.keys().map(|&[squares, _]| squares).min().unwrap_or(squares + 1);
    let Some(fallings) = falling.choices(squares - least, &mut steps) else { return Vec::new() };

    let mut usable = [0; 2];
    for (&[own, dark], rising) in &risings {
        if let Some(falling) = fallings.get(&[squares - own, dark]) {
            usable = [usable[0] | rising, usable[1] | falling];
        }
    }
    open.retain(|&square| (0..2).any(|kind| usable[kind] >> diagonal(kind, square) & 1 == 0));
    open
}

/// The number of a square's rising diagonal, or of its falling one. An even one is dark.
fn diagonal(kind: usize, Square { row, column }: Square) -> i64 {
    (if kind == 0 { row + column } else { LARGEST_NARROW + row - column }) as i64
}

/// Some diagonals of one kind, measured from some middle.
#[derive(Clone, Copy, Default)]
struct Choice {
    sum: i64,
    squares: i64,
    dark: i64,
    /// A bit for each, by its number.
    set: u128,
}

impl Choice {
    fn one(number: i64, middle: i64) -> Self {
        Self {
            sum: number - middle,
            squares: (number - middle).pow(2),
            dark: 1 - number % 2,
            set: 1 << number,
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            dark: self.dark + other.dark,
            set: self.set | other.set,
        }
    }
}

/// The open diagonals of one kind.
struct Diagonals {
    /// Those below the middle, and the rest.
    sides: [Side; 2],
    /// How many the queens take, and what the sample's add up to.
    queens: usize,
    wanted: Choice,
    /// The least squares that so many can have.
    least: i64,
}

impl Diagonals {
    /// `None` if there are fewer than queens.
    fn new(kind: usize, open: &[Square], sample: &[Square]) -> Option<Self> {
        let open = open.iter().fold(0u128, |set, &square| set | 1 << diagonal(kind, square));
        let around = |middle: i64| {
            let singles = || {
                (0..128).filter(|number| open >> number & 1 == 1).map(|number| Choice::one(number, middle))
            };
            let sides = [
                Side::new(singles().rev().filter(|one| one.sum < 0)),
                Side::new(singles().filter(|one| one.sum >= 0)),
            ];
            let wanted = sample
                .iter()
                .map(|&square| Choice::one(diagonal(kind, square), middle))
                .fold(Choice::default(), Choice::with);
            let least = (0..=sample.len())
                .filter_map(|below| Some(sides[0].least(below)? + sides[1].least(sample.len() - below)?))
                .min()?;
            Some(Self { sides, queens: sample.len(), wanted, least })
        };
        // Any middle is right. The one with least to spare leaves the fewest choices to try.
        let mean =
            sample.iter().map(|&square| diagonal(kind, square)).sum::<i64>() / sample.len().max(1) as i64;
        (mean - 6..=mean + 6)
            .filter_map(around)
            .min_by_key(|diagonals| diagonals.wanted.squares - diagonals.least)
    }

    /// By their squares, up to `most`, and by how many are dark: all the diagonals of the choices with the right sum.
    fn choices(&self, most: i64, steps: &mut u64) -> Option<HashMap<[i64; 2], u128>> {
        let mut found = HashMap::new();
        for below in 0..=self.queens {
            let counts = [below, self.queens - below];
            let [Some(least_below), Some(least_above)] =
                [0, 1].map(|side| self.sides[side].least(counts[side]))
            else {
                continue;
            };
            let mut lows = self.sides[0].choices(counts[0], most - least_above, steps)?;
            lows.sort_unstable_by_key(|low| (low.sum, low.squares));
            for high in self.sides[1].choices(counts[1], most - least_below, steps)? {
                let first = lows.partition_point(|low| low.sum + high.sum < self.wanted.sum);
                let wholes = lows[first..].iter().map(|low| low.with(high));
                for whole in wholes.take_while(|whole| whole.sum == self.wanted.sum && whole.squares <= most)
                {
                    *steps = steps.checked_sub(1)?;
                    *found.entry([whole.squares, whole.dark]).or_default() |= whole.set;
                }
            }
        }
        Some(found)
    }
}

struct Side {
    /// From the middle outwards; and for each number, that many of the first together.
    singles: Vec<Choice>,
    innermost: Vec<Choice>,
}

impl Side {
    fn new(singles: impl Iterator<Item = Choice>) -> Self {
        let (singles, mut innermost): (Vec<_>, _) = (singles.collect(), vec![Choice::default()]);
        singles.iter().for_each(|&single| innermost.push(innermost[innermost.len() - 1].with(single)));
        Self { singles, innermost }
    }

    fn least(&self, count: usize) -> Option<i64> {
        self.innermost.get(count).map(|choice| choice.squares)
    }

    /// Each choice of `count` whose squares are at most `most`. There must be that many.
    fn choices(&self, count: usize, most: i64, steps: &mut u64) -> Option<Vec<Choice>> {
        // Some outer ones, with how many are left to choose among how many of the first.
        let (mut choices, mut waiting) = (Vec::new(), vec![(Choice::default(), count, self.singles.len())]);
        while let Some((outer, left, within)) =
            waiting.pop().filter(|_| self.innermost[count].squares <= most)
        {
            *steps = steps.checked_sub(1).filter(|_| choices.len() < MOST_CHOICES)?;
            choices.push(outer.with(self.innermost[left]));
            let next = (left..within)
                .take_while(|_| left > 0)
                .map(|next| (outer.with(self.singles[next]), left - 1, next));
            waiting.extend(
                next.take_while(|&(outer, left, _)| outer.squares + self.innermost[left].squares <= most),
            );
        }
        Some(choices)
    }
}
