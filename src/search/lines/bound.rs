//! A proof that a position has no solution, or that some squares are in none.
//!
//! Give each line a weight, and no diagonal that may stay empty a negative one. A solution has one queen on every
//! other line, so the weights of its squares' four lines add up to at most the weight W of all the lines. Choose
//! the rows' weights so that no square's sum is negative. Then W < 0 leaves no solution, and a square whose sum is
//! above W is in none. Such weights exist exactly when the linear relaxation is infeasible.
//!
//! They are found in floating point, by scaling each kind of line in turn towards one queen (Sinkhorn's method).
//! That converges to the most even fractional solution if there is one, and otherwise runs off along a proof. A
//! weight is about minus the logarithm of a scale. Any integers would do, so no verdict rests on a float.
//!
//! Each lane holds a position of its own on the same squares, with scale 0 for the lines that it has closed.

use std::array::from_fn;
use std::ops::{Range, RangeInclusive};

use super::crossing::Crossing;
use crate::base::simd::{Lanes, Single, lane, set_lane};

/// How many looks the bound may take at the root, and elsewhere.
pub(crate) const PATIENCE: [i32; 2] = [300, 12];
/// The sweeps between two looks at the weights.
const SWEEPS: usize = 2;
/// The weight of a factor of two.
const OCTAVE: i64 = 512;
/// The weight of a closed line, far above that of any three open ones. With 32-bit lanes there may be 1,024 lines, whose
/// sums then cannot wrap.
const CLOSED: i64 = 1 << 24;

/// A line, and where its squares are in a list.
type Span = (u16, Range<usize>);

/// A square as one of its lines has it: its other three, and the product of the scales that have been absorbed.
type Other<S> = ([u16; 3], <S as Lanes>::Float);

pub(crate) struct Bound<S: Lanes> {
    simd: S,
    /// By kind, each line that has a square, and the other three lines of those squares.
    lines: [Vec<Span>; 4],
    others: [Vec<Other<S>>; 4],
    /// By line, the weight of the scale that has been absorbed.
    absorbed: Vec<i64>,
    /// How many factors of two each kind of line may be above 1. It is 0 for lines that may stay empty.
    highest: [i64; 4],
    /// By line. Their number is a power of two, which spares the inner loops their bounds checks.
    scales: Vec<S::Words>,
    earlier: Vec<S::Words>,
    weights: Vec<S::Words>,
    /// W, and what it would be with the rows as they are scaled. Scaling steadily lowers that ceiling.
    slack: S::Words,
    ceiling: S::Words,
    /// The squares visited so far.
    pub work: u64,
}

/// All ones where a scale is not 0.
#[inline(always)]
fn is_open<S: Lanes>(simd: S, scale: S::Words) -> S::Words {
    simd.subtract(simd.int(0), simd.least(scale, simd.int(1)))
}

/// About minus the logarithm.
#[inline(always)]
fn weight_of<S: Lanes>(simd: S, scale: S::Words) -> S::Words {
    // The bits of a float are its logarithm, drawn straight between powers of two. A parabola adds the bend.
    let mantissa = simd.add(simd.both(scale, simd.int((1 << S::MANTISSA) - 1)), simd.float(1.0));
    let parabola = simd.multiply_floats(
        simd.add_floats(mantissa, simd.float(-1.0)),
        simd.add_floats(mantissa, simd.float(-2.0)),
    );
    let bend = simd.add_floats(simd.multiply_floats(parabola, simd.float(-0.346)), simd.float(1.0));
    let logarithm = simd.shift_down(simd.add(scale, bend), simd.int(S::MANTISSA - i64::from(OCTAVE.ilog2())));
    simd.subtract(simd.int(2 * S::BIAS * OCTAVE), logarithm)
}

/// The entries of a square's other three lines.
#[inline(always)]
fn three<T>(by_line: &[T], [a, b, c]: [u16; 3]) -> [&T; 3] {
    let mask = by_line.len() - 1;
    [&by_line[usize::from(a) & mask], &by_line[usize::from(b) & mask], &by_line[usize::from(c) & mask]]
}

impl<S: Lanes> Bound<S> {
    /// Scales stay within so many factors of two of 1, so that four of them multiply to a normal float.
    const RANGE: i64 = S::BIAS / 4;

    /// For squares with this many lines. `exact` are the kinds of diagonal whose open lines must all have a queen.
    pub(crate) fn new(simd: S, lines: usize, exact: &[usize]) -> Self {
        let zeros = vec![simd.int(0); lines.next_power_of_two()];
        Self {
            simd,
            lines: Default::default(),
            others: Default::default(),
            absorbed: vec![0; lines],
            highest: from_fn(|kind| if kind < 2 || exact.contains(&kind) { Self::RANGE } else { 0 }),
            slack: zeros[0],
            ceiling: zeros[0],
            scales: zeros.clone(),
            earlier: zeros.clone(),
            weights: zeros,
            work: 0,
        }
    }

    /// The lanes' scales will be relative to `absorbed`, if there are any, and so may be beyond their own range.
    pub(crate) fn set_squares(&mut self, squares: &[Crossing], absorbed: &[f64]) {
        let weight =
            |&scale: &f64| weight_of(Single, Single.float(scale))[0].clamp(-CLOSED / 128, CLOSED / 128);
        self.absorbed.iter_mut().zip(absorbed).for_each(|(own, scale)| *own = weight(scale));
        let share =
            |square: &Crossing| square.iter().filter_map(|&line| absorbed.get(usize::from(line))).product();
        let share = |square: &Crossing| lane(&self.simd.float(f64::max(share(square), 1e-12)), 0);
        let mut places = vec![0; self.scales.len()];
        self.lines.iter_mut().for_each(Vec::clear);
        for (kind, &line) in squares.iter().flat_map(|square| square.iter().enumerate()) {
            self.lines[kind].extend((places[usize::from(line)] == 0).then_some((line, 0..0)));
            places[usize::from(line)] += 1;
        }
        for (kind, (lines, others)) in self.lines.iter_mut().zip(&mut self.others).enumerate() {
            let mut len = 0;
            for (line, span) in lines {
                *span = len..len + std::mem::replace(&mut places[usize::from(*line)], len);
                len = span.end;
            }
            others.resize(squares.len(), ([0; 3], share(&[0; 4])));
            for square in squares {
                let place = &mut places[usize::from(square[kind])];
                others[*place] = (from_fn(|step| square[(kind + 1 + step) % 4]), share(square));
                *place += 1;
            }
        }
    }

    /// Puts a position in a lane, with some more lines closed.
    #[inline(always)]
    pub(crate) fn load(&mut self, at: usize, scales: &[S::Float], closed: impl IntoIterator<Item = u16>) {
        for ((own, earlier), &scale) in self.scales.iter_mut().zip(&mut self.earlier).zip(scales) {
            set_lane(own, at, scale);
            set_lane(earlier, at, scale);
        }
        closed.into_iter().for_each(|line| {
            set_lane(&mut self.scales[usize::from(line)], at, <S::Float as bytemuck::Zeroable>::zeroed())
        });
    }

    pub(crate) fn scales(&self, at: usize) -> Vec<S::Float> {
        self.scales.iter().map(|scale| lane(scale, at)).collect()
    }

    pub(crate) fn squares_on(&self, line: u16) -> impl Iterator<Item = Crossing> {
        (0..4).flat_map(move |kind| {
            let spans = self.lines[kind].iter().filter(move |(own, _)| *own == line);
            let others = spans.flat_map(move |(_, span)| &self.others[kind][span.clone()]);
            others.map(move |&([a, b, c], _)| from_fn(|place| [line, a, b, c][(place + 4 - kind) % 4]))
        })
    }

    /// Improves the scales, and takes weights from them.
    #[inline(always)]
    pub(crate) fn look(&mut self) {
        let simd = self.simd;
        // Momentum: a proof lies along a steady drift, which this repeats but for one part in 32.
        for kind in 0..4 {
            for (line, _) in &self.lines[kind] {
                let now = self.scales[usize::from(*line)];
                let before = std::mem::replace(&mut self.earlier[usize::from(*line)], now);
                let drag =
                    simd.subtract(simd.shift_down(now, simd.int(5)), simd.shift_down(before, simd.int(5)));
                let ahead = simd.add(now, simd.subtract(simd.subtract(now, before), drag));
                self.scales[usize::from(*line)] = self.within_range(kind, now, ahead);
            }
        }
        for pass in 1..=4 * SWEEPS {
            self.scale(pass % 4);
        }
        self.work += (4 * SWEEPS * self.others[0].len()) as u64;
        self.weigh();
    }

    /// A closed line stays so.
    #[inline(always)]
    fn within_range(&self, kind: usize, old: S::Words, new: S::Words) -> S::Words {
        let simd = self.simd;
        simd.both(
            is_open(simd, old),
            simd.least(
                simd.most(new, simd.int((S::BIAS - Self::RANGE) << S::MANTISSA)),
                simd.int((S::BIAS + self.highest[kind]) << S::MANTISSA),
            ),
        )
    }

    #[inline(always)]
    fn scale(&mut self, kind: usize) {
        let simd = self.simd;
        for (line, span) in &self.lines[kind] {
            let (mut sum, scales) = (simd.int(0), &self.scales[..]);
            assert!(!scales.is_empty());
            for &(square, share) in &self.others[kind][span.clone()] {
                let [&a, &b, &c] = three(scales, square);
                sum = simd.add_floats(
                    sum,
                    simd.multiply_floats(
                        simd.multiply_floats(a, b),
                        simd.multiply_floats(c, simd.spread(share)),
                    ),
                );
            }
            let line = usize::from(*line);
            self.scales[line] =
                self.within_range(kind, scales[line], simd.divide_floats(simd.float(1.0), sum));
        }
    }

    /// From here on all is in integers.
    #[inline(always)]
    fn weigh(&mut self) {
        let simd = self.simd;
        self.ceiling = simd.int(0);
        for kind in 0..4 {
            let lightest = simd.int(-self.highest[kind] * OCTAVE);
            for (line, _) in &self.lines[kind] {
                let scale = self.scales[usize::from(*line)];
                let own = simd.least(weight_of(simd, scale), simd.int(Self::RANGE * OCTAVE));
                let weight = simd.add(simd.most(own, lightest), simd.int(self.absorbed[usize::from(*line)]));
                let is_open = is_open(simd, scale);
                self.ceiling = simd.add(self.ceiling, simd.both(is_open, weight));
                let if_open = simd.both(is_open, simd.subtract(weight, simd.int(CLOSED)));
                self.weights[usize::from(*line)] = simd.add(simd.int(CLOSED), if_open);
            }
        }
        self.slack = self.ceiling;
        for (row, span) in &self.lines[0] {
            // A row with no free square may have any weight.
            let (mut least, weights) = (simd.int(CLOSED / 16), &self.weights[..]);
            assert!(!weights.is_empty());
            for &(square, _) in &self.others[0][span.clone()] {
                let [&a, &b, &c] = three(weights, square);
                least = simd.least(least, simd.add(simd.add(a, b), c));
            }
            let row = usize::from(*row);
            let excess = simd.both(is_open(simd, self.scales[row]), simd.add(weights[row], least));
            self.slack = simd.subtract(self.slack, excess);
            self.weights[row] = simd.subtract(weights[row], excess);
        }
    }

    /// A lane's W.
    #[inline(always)]
    pub(crate) fn slack(&self, at: usize) -> i64 {
        lane::<S::Int>(&self.slack, at).into()
    }

    /// A lane's weights, with ones for its closed diagonals too, under which no square's sum is negative. All its rows
    /// and columns must be open.
    pub(crate) fn all_weights(&self, at: usize) -> Vec<i64> {
        let mut weights: Vec<i64> =
            self.weights.iter().map(|weight| lane::<S::Int>(weight, at).into()).collect();
        for kind in [3, 2] {
            for (line, span) in &self.lines[kind] {
                let squares = self.others[kind][span.clone()].iter();
                if weights[usize::from(*line)] == CLOSED {
                    let sums = squares.map(|&(square, _)| three(&weights, square).into_iter().sum::<i64>());
                    weights[usize::from(*line)] = -sums.fold(CLOSED / 16, i64::min);
                }
            }
        }
        weights
    }

    /// Whether a lane's ceiling has moved enough since `before` for a proof to be within so many more looks.
    #[inline(always)]
    pub(crate) fn is_promising(&self, at: usize, before: &mut i64, looks: i32) -> bool {
        let ceiling = lane::<S::Int>(&self.ceiling, at).into();
        let gain = (std::mem::replace(before, ceiling) - ceiling).abs();
        (0..gain * i64::from(looks)).contains(&self.slack(at))
    }

    /// The sum of a square's weights, if it may be in a solution.
    #[inline(always)]
    pub(crate) fn cost(&self, at: usize, square: Crossing) -> Option<i64> {
        let cost =
            square.iter().map(|&line| lane::<S::Int>(&self.weights[usize::from(line)], at).into()).sum();
        (cost <= self.slack(at).min(CLOSED / 2)).then_some(cost)
    }

    /// In each lane, the open line that promises the smallest tree. There must be at most 1,024 lines.
    #[inline(always)]
    pub(crate) fn narrowest(&self) -> S::Words {
        let simd = self.simd;
        let mut breadths = vec![simd.int(0); self.scales.len()];
        let floor = simd.float(0.3);
        for (row, span) in &self.lines[0] {
            let row = usize::from(*row);
            let room = simd.subtract(simd.add(self.slack, simd.int(1)), self.weights[row]);
            for &(square, absorbed) in &self.others[0][span.clone()] {
                let ([&a, &b, &c], [&d, &e, &f]) =
                    (three(&self.weights, square), three(&self.scales, square));
                let left = simd.most(simd.subtract(simd.subtract(room, a), simd.add(b, c)), simd.int(0));
                let share = simd
                    .multiply_floats(simd.multiply_floats(d, e), simd.multiply_floats(f, self.scales[row]));
                let share = simd.multiply_floats(share, simd.spread(absorbed));
                // About the square root of its share.
                let root =
                    simd.add(simd.shift_down(share, simd.int(1)), simd.int(S::BIAS << (S::MANTISSA - 1)));
                let breadth = simd.both(is_open(simd, left), simd.add_floats(root, floor));
                for line in [row, square[0].into(), square[1].into(), square[2].into()] {
                    breadths[line] = simd.add_floats(breadths[line], breadth);
                }
            }
        }
        // The low bits of a breadth carry its line.
        let mut best = simd.int(0);
        for (line, _) in self.lines.iter().flatten() {
            let key =
                simd.add(simd.both(breadths[usize::from(*line)], simd.int(!1023)), simd.int((*line).into()));
            let rank = simd.subtract(simd.int(i32::MAX.into()), key);
            best = simd.most(best, simd.both(is_open(simd, self.scales[usize::from(*line)]), rank));
        }
        simd.both(simd.subtract(simd.int(i32::MAX.into()), best), simd.int(1023))
    }
}

impl Bound<Single> {
    /// Improves `scales` for so many `looks`: past the fewest, only while a proof looks to be within the rest. Then it moves
    /// the squares that may be in a solution to the front, and returns how many.
    pub(crate) fn prune(
        &mut self,
        squares: &mut [Crossing],
        scales: &mut [f64],
        looks: RangeInclusive<i32>,
    ) -> usize {
        self.set_squares(squares, &[]);
        self.weights.fill([0]);
        self.load(0, scales, []);
        let mut ceiling = i64::from(i32::MAX);
        for look in 1..=*looks.end() {
            self.look();
            let is_promising = self.is_promising(0, &mut ceiling, looks.end() - look);
            if self.slack(0) < 0 || (look >= *looks.start() && !is_promising) {
                break;
            }
        }
        scales.iter_mut().zip(&self.scales).for_each(|(scale, own)| *scale = lane(own, 0));
        let mut kept = 0;
        for index in 0..squares.len() {
            if self.weights(squares[index]).sum::<i64>() <= self.slack[0] {
                squares.swap(kept, index);
                kept += 1;
            }
        }
        kept
    }

    /// Whether the last pruning has shown that a line cannot stay empty, since its weight alone is above W.
    pub(crate) fn needs_queen(&self, line: u16) -> bool {
        self.weights[usize::from(line)] > self.slack
    }

    /// The weights that the last pruning went by.
    pub(crate) fn weights(&self, lines: impl IntoIterator<Item = u16>) -> impl Iterator<Item = i64> {
        lines.into_iter().map(|line| self.weights[usize::from(line)][0])
    }
}
