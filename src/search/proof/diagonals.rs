//! Refutes a board by the sums of its diagonals, whose equations `solve/exact/choices.rs` gives.
//!
//! Each equation is a sum of the lines' constraints in which the squares cancel. A search over the diagonals'
//! variables then needs only propagation on those equations. A choice of diagonals that meets them all is left
//! to the search over squares.

use std::collections::BTreeSet;

use super::log::{Assumption, Id, Log, Stop};
use super::squares::Squares;
use crate::base::square::Square;
use crate::board::Remainder;
use crate::text::export::{Formula, Line};

/// The diagonals that have a queen, times these coefficients, add up to `total`.
struct Equation {
    coefficients: Vec<i64>,
    total: i64,
}

/// By diagonal, whether it has a queen, if that is settled.
type Values = Vec<Option<bool>>;

pub(super) struct Diagonals<'a> {
    formula: &'a Formula<'a>,
    remainder: &'a Remainder,
    /// Those with an open square, in the order in which they are decided.
    lines: Vec<Line>,
    equations: Vec<Equation>,
    /// The equations' halves, and then the clauses of the failed branches that the current one relies on.
    hints: Vec<Id>,
}

fn number(line: Line) -> i64 {
    let (Line::Row(number) | Line::Column(number) | Line::Rising(number) | Line::Falling(number)) = line;
    number as i64
}

fn is_rising(line: Line) -> bool {
    matches!(line, Line::Rising(_))
}

/// How the diagonals of one kind enter the sum of squares.
#[derive(Clone, Copy)]
struct Measure {
    middle: i64,
    /// The squared distance from there of the furthest diagonal that the queens would need at the least.
    reach: i64,
}

impl Measure {
    /// The one that leaves the least to spare, which makes propagation strongest. `sample` are the diagonals of
    /// any squares that fill the rows and columns.
    fn best(open: &[i64], sample: &[i64]) -> Self {
        let around = |middle: i64| {
            let mut distances: Vec<_> = open.iter().map(|number| (number - middle).pow(2)).collect();
            distances.sort_unstable();
            distances.truncate(sample.len());
            let wanted: i64 = sample.iter().map(|number| (number - middle).pow(2)).sum();
            (
                wanted - distances.iter().sum::<i64>(),
                Self { middle, reach: distances.last().copied().unwrap_or(0) },
            )
        };
        let mean = sample.iter().sum::<i64>() / sample.len().max(1) as i64;
        (mean - 6..=mean + 6).map(around).min_by_key(|(spare, _)| *spare).expect("there are 13").1
    }

    fn excess(self, line: Line) -> i64 {
        (number(line) - self.middle).pow(2) - self.reach
    }
}

impl<'a> Diagonals<'a> {
    pub(super) fn refute(
        formula: &'a Formula,
        remainder: &'a Remainder,
        squares: &mut Squares,
        log: &mut Log,
    ) -> Result<Id, Stop> {
        let n = remainder.n;
        let diagonals = |square| Line::through(square, n).into_iter().filter(|line| !line.needs_queen());
        let open: BTreeSet<_> = remainder.open_squares().flat_map(diagonals).collect();
        let sample = || {
            remainder
                .rows
                .iter()
                .zip(&remainder.columns)
                .flat_map(|(&row, &column)| diagonals(Square::new(row, column)))
        };
        let [rising, falling] = [true, false].map(|kind| {
            let numbers = |lines: &mut dyn Iterator<Item = Line>| {
                lines.filter(|&line| is_rising(line) == kind).map(number).collect::<Vec<_>>()
            };
            Measure::best(&numbers(&mut open.iter().copied()), &numbers(&mut sample()))
        });
        let measure = |line| if is_rising(line) { rising } else { falling };
        // One kind is settled before the other, so that its own sum prunes before the choices multiply.
        let mut lines = Vec::from_iter(open);
        lines.sort_by_key(|&line| (is_rising(line), -measure(line).excess(line).abs()));

        let mut search = Self { formula, remainder, lines, equations: Vec::new(), hints: Vec::new() };
        let mark = log.mark();
        search.derive(|line| measure(line).excess(line), log)?;
        for kind in [true, false] {
            let of_kind = |line| i64::from(is_rising(line) == kind);
            search.derive(of_kind, log)?;
            search.derive(|line| of_kind(line) * (number(line) - measure(line).middle), log)?;
        }
        // As many rising diagonals as falling ones are dark.
        let darkness =
            |line| if is_rising(line) { number(line) % 2 } else { -((number(line) + n as i64 - 1) % 2) };
        search.derive(darkness, log)?;
        search.branch(vec![None; search.lines.len()], mark, squares, log)
    }

    /// Derives both halves of an equation. For any square, the coefficients of its two diagonals must add up to
    /// something of its row plus something of its column.
    fn derive(&mut self, coefficient: impl Fn(Line) -> i64, log: &mut Log) -> Result<(), Stop> {
        let of_square = |row, column| {
            Line::through(Square::new(row, column), self.remainder.n)[2..]
                .iter()
                .map(|&line| coefficient(line))
                .sum::<i64>()
        };
        let rows = self.remainder.rows.iter().map(|&row| (Line::Row(row), of_square(row, 0)));
        let columns = self
            .remainder
            .columns
            .iter()
            .map(|&column| (Line::Column(column), of_square(0, column) - of_square(0, 0)));
        let mut weights: Vec<_> = rows.chain(columns).collect();
        let total = weights.iter().map(|(_, weight)| weight).sum();
        weights.extend(self.lines.iter().map(|&line| (line, -coefficient(line))));
        for _ in 0..2 {
            self.hints.push(log.add_up(&weights)?);
            weights.iter_mut().for_each(|(_, weight)| *weight = -*weight);
        }
        self.equations.push(Equation {
            coefficients: self.lines.iter().map(|&line| coefficient(line)).collect(),
            total,
        });
        Ok(())
    }

    /// Settles what the equations force, as a checker does. False if one cannot hold.
    fn propagate(&self, values: &mut Values) -> bool {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Equation { coefficients, total } in &self.equations {
                // How far the sum may still rise from its least, and fall from its most.
                let (mut rise, mut fall) = (*total, -total);
                for (&coefficient, value) in coefficients.iter().zip(&*values) {
                    rise -= value.map_or(coefficient.min(0), |value| coefficient * i64::from(value));
                    fall += value.map_or(coefficient.max(0), |value| coefficient * i64::from(value));
                }
                if rise < 0 || fall < 0 {
                    return false;
                }
                for (&coefficient, value) in coefficients.iter().zip(values.iter_mut()) {
                    if value.is_none() && coefficient.abs() > rise.min(fall) {
                        *value = Some((coefficient < 0) == (coefficient.abs() > rise));
                        has_changed = true;
                    }
                }
            }
        }
        true
    }

    /// Derives that the log's assumptions fail. It goes no deeper than there are diagonals.
    fn branch(
        &mut self,
        mut values: Values,
        mark: Id,
        squares: &mut Squares,
        log: &mut Log,
    ) -> Result<Id, Stop> {
        let inherited = self.hints.len();
        while self.propagate(&mut values) {
            let Some(next) = values.iter().position(Option::is_none) else {
                let is_closed = |line| {
                    self.lines.iter().position(|&own| own == line).is_some_and(|at| values[at] == Some(false))
                };
                self.hints.push(squares.refute(log, is_closed)?);
                break;
            };
            // First the value that takes from the sum of squares, since that leaves the smaller tree.
            let value = self.equations[0].coefficients[next] > 0;
            values[next] = Some(value);
            log.assumptions
                .push(Assumption { variable: self.formula.diagonal_variable(self.lines[next]), value });
            let failed = self.branch(values.clone(), log.mark(), squares, log)?;
            log.assumptions.pop();
            self.hints.push(failed);
            values[next] = Some(!value);
        }
        log.spend((self.hints.len() * self.lines.len()) as u64)?;
        let clause = log.refute(&self.hints, mark);
        self.hints.truncate(inherited);
        clause
    }
}
