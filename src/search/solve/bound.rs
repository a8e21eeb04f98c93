//! A proof that a position has no solution, or that some squares are in none.
//!
//! Give each line a weight, and no diagonal a negative one. A solution has a queen on every row and column
//! and at most one on a diagonal, so the weights of its squares' four lines add up to at most the weight W
//! of all the lines. Choose the rows' weights so that no square's sum is negative. Then W < 0 leaves no
//! solution, and a square whose sum is above W is in none. Such weights exist exactly when the linear
//! relaxation is infeasible.
//!
//! The weights are found in floating point, by scaling each kind of line in turn towards one queen. That
//! converges to the most even fractional solution if there is one, and otherwise runs off along a proof.
//! Nothing is trusted until [`Relaxation::prune`] has checked it in integers.

use super::endgame::Crossing;

/// The sweeps between two looks at the slack.
const SWEEPS: usize = 2;
/// Measured: how much of the last look's drift to repeat.
const MOMENTUM: f64 = 0.9;
/// Weights are rounded to this many parts. They stay below 2^40, so no sum over 60,000 lines can wrap.
const PARTS: f64 = 65536.0;

/// Working memory. Rows are numbered from 0, columns from `queens`, and diagonals from twice that.
pub(crate) struct Relaxation {
    queens: usize,
    /// For each square, its share of a queen: the product of its lines' scales.
    pub shares: Vec<f64>,
    sums: Vec<f64>,
    factors: Vec<f64>,
    /// The scales at the look before.
    earlier: Vec<f64>,
    /// By kind, the lines that have a free square.
    lines: [Vec<u16>; 4],
    /// The squares visited so far.
    pub work: u64,
}

impl Relaxation {
    pub(crate) fn new(queens: usize, lines: usize) -> Self {
        Self {
            queens,
            shares: Vec::new(),
            earlier: Vec::new(),
            sums: vec![0.0; lines],
            factors: vec![1.0; lines],
            lines: Default::default(),
            work: 0,
        }
    }

    /// Improves `scales` for as long as a proof looks to be within `patience` more looks. Returns about W.
    pub(crate) fn tighten(&mut self, squares: &[Crossing], scales: &mut [f64], patience: usize) -> f64 {
        self.lines.iter_mut().for_each(Vec::clear);
        for (kind, &line) in squares.iter().flat_map(|lines| lines.iter().enumerate()) {
            if std::mem::replace(&mut self.sums[usize::from(line)], 1.0) == 0.0 {
                self.lines[kind].push(line);
            }
        }
        self.lines
            .iter()
            .flatten()
            .for_each(|&line| (self.sums[usize::from(line)], self.factors[usize::from(line)]) = (0.0, 1.0));
        self.earlier.clear();
        self.earlier.extend_from_slice(scales);
        let (mut slack, mut ceiling) = (f64::INFINITY, f64::INFINITY);
        for looks_left in (1..=patience).rev() {
            // Momentum: a proof lies along a steady drift, which this speeds up.
            for line in self.lines.iter().flatten().map(|&line| usize::from(line)) {
                let drift = scales[line] / std::mem::replace(&mut self.earlier[line], scales[line]);
                scales[line] = within_range(line < 2 * self.queens, scales[line] * drift.powf(MOMENTUM));
            }
            self.shares.clear();
            self.shares.extend(
                squares
                    .iter()
                    .map(|lines| lines.iter().map(|&line| scales[usize::from(line)]).product::<f64>()),
            );
            (0..4 * SWEEPS).for_each(|pass| self.scale(squares, scales, [1, 2, 3, 0][pass % 4]));
            let before = ceiling;
            (slack, ceiling) = self.slack(squares, scales);
            if !(0.0..(before - ceiling).abs() * looks_left as f64).contains(&slack) {
                break;
            }
        }
        slack
    }

    /// Brings the shares up to date with the kind before, and then scales the lines of this kind.
    fn scale(&mut self, squares: &[Crossing], scales: &mut [f64], kind: usize) {
        let (sums, factors) = (&mut self.sums[..], &mut self.factors[..]);
        for (share, lines) in self.shares.iter_mut().zip(squares) {
            *share *= factors[usize::from(lines[(kind + 3) % 4])];
            sums[usize::from(lines[kind % 4])] += *share;
        }
        for line in self.lines[kind].iter().map(|&line| usize::from(line)) {
            let factor = 1.0 / std::mem::take(&mut sums[line]).max(1e-200);
            let scale = within_range(kind < 2, scales[line] * factor);
            (factors[line], scales[line]) = (scale / scales[line], scale);
        }
        self.work += squares.len() as u64;
    }

    /// About W, and what W would be with the rows as they are scaled, which scaling steadily lowers.
    fn slack(&mut self, squares: &[Crossing], scales: &[f64]) -> (f64, f64) {
        for (share, lines) in self.shares.iter_mut().zip(squares) {
            let row = usize::from(lines[0]);
            *share *= self.factors[row];
            self.sums[row] = self.sums[row].max(*share);
        }
        let mut slack = 0.0;
        for row in self.lines[0].iter().map(|&row| usize::from(row)) {
            self.factors[row] = 1.0;
            slack += std::mem::take(&mut self.sums[row]).ln();
        }
        let product = |lines: &[u16]| lines.iter().map(|&line| scales[usize::from(line)]).product::<f64>();
        let ceiling = -self
            .lines
            .iter()
            .flat_map(|lines| lines.chunks(4))
            .map(|lines| product(lines).ln())
            .sum::<f64>();
        (slack + ceiling, ceiling)
    }

    /// By line, weights under which no square's sum is negative. That holds whatever the scales are.
    pub(crate) fn weights(&self, squares: &[Crossing], scales: &[f64]) -> Vec<i64> {
        let mut weights = vec![0; scales.len()];
        for line in self.lines[1..].iter().flatten().map(|&line| usize::from(line)) {
            let weight = (-scales[line].ln() * PARTS).clamp(-1e11, 1e11) as i64;
            weights[line] = if line < 2 * self.queens { weight } else { weight.max(0) };
        }
        let mut least = vec![None; self.queens];
        for lines in squares {
            let others: i64 = lines[1..].iter().map(|&line| weights[usize::from(line)]).sum();
            let least = &mut least[usize::from(lines[0])];
            *least = Some(others.min(least.unwrap_or(i64::MAX)));
        }
        for (weight, least) in weights.iter_mut().zip(least) {
            *weight = -least.unwrap_or(0);
        }
        weights
    }

    /// Moves the squares that may be in a solution to the front, with their shares, and returns how many.
    pub(crate) fn prune(&mut self, squares: &mut [Crossing], scales: &[f64]) -> usize {
        let weights = self.weights(squares, scales);
        let total: i64 = weights.iter().sum();
        let mut kept = 0;
        for index in 0..squares.len() {
            if squares[index].iter().map(|&line| weights[usize::from(line)]).sum::<i64>() <= total {
                squares.swap(kept, index);
                self.shares.swap(kept, index);
                kept += 1;
            }
        }
        kept
    }
}

/// A diagonal may be left without a queen, so it is never scaled up.
fn within_range(is_row_or_column: bool, scale: f64) -> f64 {
    scale.clamp(1e-60, if is_row_or_column { 1e60 } else { 1.0 })
}
