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

use bytemuck::Zeroable;

use super::crossing::{Crossing, Kind};
use crate::base::simd::{Lanes, Single, lane, set_lane};

/// The most looks that a search gives the bound.
pub(crate) const LOOKS_AT_THE_ROOT: i32 = 300;
pub(crate) const LOOKS_ELSEWHERE: i32 = 12;
/// The sweeps between two looks at the weights.
const SWEEPS: usize = 2;
/// The weight of a factor of two.
const OCTAVE: i64 = 512;
/// The weight of a closed line, far above that of any three open ones. With 32-bit lanes there may be 1,024 lines, whose
/// sums then cannot wrap.
const CLOSED: i64 = 1 << 24;

/// A line, and where its squares are in a list.
struct Span {
    line: usize,
    squares: Range<usize>,
}

/// A square as one of its lines has it.
#[derive(Clone, Copy)]
struct Other<F> {
    /// Its other three, in the order of their kinds from this one's on.
    lines: [u16; 3],
    /// The product of the scales that have been absorbed.
    share: F,
}

/// The lines of one kind that have a square, and those squares.
struct Parallels<F> {
    spans: Vec<Span>,
    squares: Vec<Other<F>>,
    may_stay_empty: bool,
}

impl<F> Parallels<F> {
    #[inline(always)]
    fn on(&self, span: &Span) -> &[Other<F>] {
        &self.squares[span.squares.clone()]
    }
}

pub(crate) struct Bound<S: Lanes> {
    simd: S,
    /// By [`Kind`].
    parallels: [Parallels<S::Float>; 4],
    /// By line, the weight of the scale that has been absorbed.
    absorbed: Vec<i64>,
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
    pub(crate) fn new(simd: S, lines: usize, exact: &[Kind]) -> Self {
        let zeros = vec![simd.int(0); lines.next_power_of_two()];
        Self {
            simd,
            parallels: Kind::ALL.map(|kind| Parallels {
                spans: Vec::new(),
                squares: Vec::new(),
                may_stay_empty: Kind::DIAGONALS.contains(&kind) && !exact.contains(&kind),
            }),
            absorbed: vec![0; lines],
            slack: zeros[0],
            ceiling: zeros[0],
            scales: zeros.clone(),
            earlier: zeros.clone(),
            weights: zeros,
            work: 0,
        }
    }

    #[inline(always)]
    fn of(&self, kind: Kind) -> &Parallels<S::Float> {
        &self.parallels[kind as usize]
    }

    /// How many factors of two a scale may be above 1.
    #[inline(always)]
    fn highest(&self, kind: Kind) -> i64 {
        if self.of(kind).may_stay_empty { 0 } else { Self::RANGE }
    }

    /// The lanes' scales will be relative to `absorbed`, if there are any, and so may be beyond their own range.
    pub(crate) fn set_squares(&mut self, squares: &[Crossing], absorbed: &[f64]) {
        let weight =
            |&scale: &f64| weight_of(Single, Single.float(scale))[0].clamp(-CLOSED / 128, CLOSED / 128);
        self.absorbed.iter_mut().zip(absorbed).for_each(|(own, scale)| *own = weight(scale));
        let share =
            |square: &Crossing| square.iter().filter_map(|&line| absorbed.get(usize::from(line))).product();
        let share = |square: &Crossing| lane(&self.simd.float(f64::max(share(square), 1e-12)), 0);
        // For each line: first how many squares it has, and then where its next one goes.
        let mut places = vec![0; self.scales.len()];
        for (kind, parallels) in Kind::ALL.into_iter().zip(&mut self.parallels) {
            parallels.spans.clear();
            for line in squares.iter().map(|&square| usize::from(kind.of(square))) {
                if places[line] == 0 {
                    parallels.spans.push(Span { line, squares: 0..0 });
                }
                places[line] += 1;
            }
            let mut start = 0;
            for span in &mut parallels.spans {
                span.squares = start..start + places[span.line];
                places[span.line] = start;
                start = span.squares.end;
            }
            parallels.squares.resize(squares.len(), Other { lines: [0; 3], share: Zeroable::zeroed() });
            for square in squares {
                let place = &mut places[usize::from(kind.of(*square))];
                let lines = from_fn(|step| square[(kind as usize + 1 + step) % 4]);
                parallels.squares[*place] = Other { lines, share: share(square) };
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
        closed
            .into_iter()
            .for_each(|line| set_lane(&mut self.scales[usize::from(line)], at, S::Float::zeroed()));
    }

    pub(crate) fn scales(&self, at: usize) -> Vec<S::Float> {
        self.scales.iter().map(|scale| lane(scale, at)).collect()
    }

    pub(crate) fn squares_on(&self, line: u16) -> impl Iterator<Item = Crossing> {
        Kind::ALL.into_iter().flat_map(move |kind| {
            let spans = self.of(kind).spans.iter().filter(move |span| span.line == usize::from(line));
            spans.flat_map(move |span| self.of(kind).on(span)).map(move |other| {
                let [a, b, c] = other.lines;
                from_fn(|place| [line, a, b, c][(place + 4 - kind as usize) % 4])
            })
        })
    }

    /// Improves the scales, and takes weights from them.
    #[inline(always)]
    pub(crate) fn look(&mut self) {
        let simd = self.simd;
        // Momentum: a proof lies along a steady drift, which this repeats but for one part in 32.
        for kind in Kind::ALL {
            for &Span { line, .. } in &self.parallels[kind as usize].spans {
                let now = self.scales[line];
                let before = std::mem::replace(&mut self.earlier[line], now);
                let drag =
                    simd.subtract(simd.shift_down(now, simd.int(5)), simd.shift_down(before, simd.int(5)));
                let ahead = simd.add(now, simd.subtract(simd.subtract(now, before), drag));
                self.scales[line] = self.within_range(kind, now, ahead);
            }
        }
        for _ in 0..SWEEPS {
            for kind in [Kind::Column, Kind::Rising, Kind::Falling, Kind::Row] {
                self.scale(kind);
            }
        }
        self.work += (4 * SWEEPS * self.of(Kind::Row).squares.len()) as u64;
        self.weigh();
    }

    /// A closed line stays so.
    #[inline(always)]
    fn within_range(&self, kind: Kind, old: S::Words, new: S::Words) -> S::Words {
        let simd = self.simd;
        let lowest = simd.int((S::BIAS - Self::RANGE) << S::MANTISSA);
        let highest = simd.int((S::BIAS + self.highest(kind)) << S::MANTISSA);
        simd.both(is_open(simd, old), simd.least(simd.most(new, lowest), highest))
    }

    #[inline(always)]
    fn scale(&mut self, kind: Kind) {
        let simd = self.simd;
        let parallels = &self.parallels[kind as usize];
        for span in &parallels.spans {
            let (mut sum, scales) = (simd.int(0), &self.scales[..]);
            assert!(!scales.is_empty());
            for &Other { lines, share } in parallels.on(span) {
                let [&a, &b, &c] = three(scales, lines);
                let with_share = simd.multiply_floats(c, simd.spread(share));
                sum = simd.add_floats(sum, simd.multiply_floats(simd.multiply_floats(a, b), with_share));
            }
            let balanced = simd.divide_floats(simd.float(1.0), sum);
            self.scales[span.line] = self.within_range(kind, scales[span.line], balanced);
        }
    }

    /// From here on all is in integers.
    #[inline(always)]
    fn weigh(&mut self) {
        let simd = self.simd;
        self.ceiling = simd.int(0);
        for parallels in &self.parallels {
            // The proof needs this of the whole weight, whatever the floats have been.
            let lightest = simd.int(if parallels.may_stay_empty { 0 } else { -CLOSED });
            let (low, high) = (simd.int(-Self::RANGE * OCTAVE), simd.int(Self::RANGE * OCTAVE));
            for &Span { line, .. } in &parallels.spans {
                let scale = self.scales[line];
                let own = simd.most(simd.least(weight_of(simd, scale), high), low);
                let weight = simd.most(simd.add(own, simd.int(self.absorbed[line])), lightest);
                let is_open = is_open(simd, scale);
                self.ceiling = simd.add(self.ceiling, simd.both(is_open, weight));
                let if_open = simd.both(is_open, simd.subtract(weight, simd.int(CLOSED)));
                self.weights[line] = simd.add(simd.int(CLOSED), if_open);
            }
        }
        self.slack = self.ceiling;
        let rows = &self.parallels[Kind::Row as usize];
        for span in &rows.spans {
            // A row with no free square may have any weight.
            let (mut least, weights) = (simd.int(CLOSED / 16), &self.weights[..]);
            assert!(!weights.is_empty());
            for other in rows.on(span) {
                let [&a, &b, &c] = three(weights, other.lines);
                least = simd.least(least, simd.add(simd.add(a, b), c));
            }
            let row = span.line;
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
        for parallels in [self.of(Kind::Falling), self.of(Kind::Rising)] {
            for span in &parallels.spans {
                if weights[span.line] == CLOSED {
                    let sum = |other: &Other<_>| three(&weights, other.lines).into_iter().sum::<i64>();
                    weights[span.line] = -parallels.on(span).iter().map(sum).fold(CLOSED / 16, i64::min);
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
        for span in &self.of(Kind::Row).spans {
            let row = span.line;
            let room = simd.subtract(simd.add(self.slack, simd.int(1)), self.weights[row]);
            for &Other { lines: square, share: absorbed } in self.of(Kind::Row).on(span) {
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
        for &Span { line, .. } in self.parallels.iter().flat_map(|parallels| &parallels.spans) {
            let key = simd.add(simd.both(breadths[line], simd.int(!1023)), simd.int(line as i64));
            let rank = simd.subtract(simd.int(i32::MAX.into()), key);
            best = simd.most(best, simd.both(is_open(simd, self.scales[line]), rank));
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
