//! Tests that a numbering's weights stand for every term of the split once. It counts no queens.
//!
//! Name a term by its dark rows R and columns C. The weights are right if, over the images of any term under
//! the board's 8 symmetries, they add up to 6 sixths for each image. Take random u(R) and v(C), and in place
//! of a term's count put its *stand-in*
//!
//! ```text
//! f(R, C) = the sum of u(R') v(C') over its 8 images (R', C')
//! ```
//!
//! Images have equal stand-ins, as they have equal counts. So right weights make the units add up to
//! 6 * 8 * (the sum of all u) * (the sum of all v), layer by layer. Here u and v are each a product of one
//! random number for the even lines and one for the odd. With any wrong weight the two sides differ as
//! polynomials of degree 4, and agree with a chance of at most 4 in `PRIME`.

use std::array::from_fn;
use std::iter::Sum;
use std::ops::{Add, Mul};

use rayon::prelude::*;

use super::arithmetic::{reversed, scrambled};
use super::lines::{LineSet, of_parity, sets_of};
use super::moment::MomentBound;
use super::sides::{ByParity, Colour, Parity};
use super::v2::{Weights, queens};
use super::{Bundles, Numbering, Scheme, v1, v2};
use crate::base::units::SIXTHS;

const PRIME: u64 = (1 << 32) - 5;

/// A number modulo the prime.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Residue(u32);

impl Residue {
    fn of(number: impl Into<u64>) -> Self {
        Self((number.into() % PRIME) as u32)
    }
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::of(u64::from(self.0) + u64::from(other.0))
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::of(u64::from(self.0) * u64::from(other.0))
    }
}

impl Sum for Residue {
    fn sum<I: Iterator<Item = Self>>(residues: I) -> Self {
        residues.fold(Self(0), Add::add)
    }
}

/// One of the 8 values that some lines can contribute to a stand-in.
#[derive(Clone, Copy)]
struct Aspect {
    /// Whether the image has them as columns, and so takes v and not u.
    as_columns: bool,
    is_reversed: bool,
    is_complement: bool,
}

impl Aspect {
    fn at(index: usize) -> Self {
        Self { as_columns: index & 1 != 0, is_reversed: index & 2 != 0, is_complement: index & 4 != 0 }
    }

    fn index(self) -> usize {
        usize::from(self.as_columns) + 2 * usize::from(self.is_reversed) + 4 * usize::from(self.is_complement)
    }
}

/// By [`Aspect`]. Those of even and of odd lines multiply, and those of different sets add up.
#[derive(Clone, Copy, Default)]
struct Values([Residue; 8]);

impl Values {
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|aspect| self.0[aspect] + other.0[aspect]))
    }

    fn times(self, other: Self) -> Self {
        Self(from_fn(|aspect| self.0[aspect] * other.0[aspect]))
    }

    fn scaled(self, factor: u32) -> Self {
        Self(self.0.map(|value| value * Residue::of(factor)))
    }

    fn dot(self, other: Self) -> Residue {
        Residue::of(self.times(other).0.iter().map(|value| u64::from(value.0)).sum::<u64>())
    }
}

/// A weighted sum of up to 2²⁶ [`Values`] with weights below 64, which needs no reducing until the end.
#[derive(Default)]
struct WeightedSum([u64; 8]);

impl WeightedSum {
    fn add(&mut self, weight: u32, values: &Values) {
        (0..8).for_each(|aspect| self.0[aspect] += u64::from(weight) * u64::from(values.0[aspect].0));
    }

    fn values(&self) -> Values {
        Values(self.0.map(Residue::of))
    }
}

/// The random numbers of one test.
struct StandIns {
    n: usize,
    /// By parity and set.
    values: ByParity<Vec<Values>>,
}

impl StandIns {
    fn new(n: usize, seed: u64) -> Self {
        let value = |parity: Parity, set: LineSet, aspect: Aspect| {
            let all = (1u32 << parity.lines(n)) - 1;
            let set = if aspect.is_complement { set ^ all as LineSet } else { set };
            // Reversing an even board exchanges its even and its odd lines.
            let image_parity = if aspect.is_reversed { parity.after(n + 1) } else { parity };
            let image = if aspect.is_reversed { reversed(set.into(), parity.lines(n)) } else { set.into() };
            let name = image << 2 | (image_parity as u64) << 1 | u64::from(aspect.as_columns);
            Residue::of(scrambled(scrambled(seed).wrapping_add(name)))
        };
        let of_parity = |parity: Parity| {
            let values =
                |set: u32| Values(from_fn(|aspect| value(parity, set as LineSet, Aspect::at(aspect))));
            (0..1 << parity.lines(n)).map(values).collect()
        };
        Self { n, values: Parity::BOTH.map(of_parity) }
    }

    fn of_set(&self, set: LineSet, parity: Parity) -> Values {
        self.values[parity][usize::from(set)]
    }

    /// Of the lines of one parity, among some of the whole board.
    fn of_view(&self, view: u64, parity: Parity) -> Values {
        self.of_set(of_parity(view, parity as usize), parity)
    }

    fn of_sets(&self, sets: impl Iterator<Item = LineSet>, parity: Parity) -> Values {
        sets.fold(Values::default(), |sum, set| sum.plus(self.of_set(set, parity)))
    }

    /// What the values of rows are to be dotted with, to give their stand-in with these columns. The lines
    /// are those of the squares whose row and column add up to `squares`.
    fn partners(&self, columns: Values, squares: Parity) -> Values {
        let mut partners = Values::default();
        for image in 0..8 {
            let [is_transposed, flips_rows, flips_columns] = [1, 2, 4].map(|bit| image & bit != 0);
            let flips = usize::from(flips_rows) + usize::from(flips_columns);
            // Where these queens end up on light squares, the dark ones have all the other lines.
            let is_complement = squares.after(flips * (self.n + 1)) == Parity::Odd;
            let of_rows = Aspect { as_columns: is_transposed, is_reversed: flips_rows, is_complement };
            let of_columns = Aspect { as_columns: !is_transposed, is_reversed: flips_columns, is_complement };
            partners.0[of_rows.index()] = partners.0[of_rows.index()] + columns.0[of_columns.index()];
        }
        partners
    }

    /// What all the units should add up to. The moment bound proves the layers that it leaves out empty.
    fn expected(&self) -> Residue {
        let n = self.n;
        let has_room = |&number: &usize| {
            let sizes = Colour::BOTH.map(|colour| queens(n, number, colour));
            sizes.into_iter().all(|queens| MomentBound::new(n, queens).allows_some(n, queens))
        };
        let layer = |number| {
            let dark = queens(n, number, Colour::First);
            let [even, odd] =
                Parity::BOTH.map(|parity| self.of_sets(sets_of(dark[parity], parity.lines(n)), parity));
            let [u, v, ..] = even.times(odd).0;
            u * v * Residue::of(8 * SIXTHS as u64)
        };
        (n % 2..=Parity::Even.lines(n)).filter(has_room).map(layer).sum()
    }

    /// The weighted stand-ins of each unit of a bundle, with the row sets that the moment bound skips.
    fn units_of_version_1(&self, plan: &v1::Plan, bundle: u64) -> Vec<Residue> {
        let (layer, index) = plan.locate(bundle);
        let mut units = vec![Residue(0); plan.steps() as usize];
        for steps in layer.terms_where(index, |_| true) {
            // A partner's steps differ only in their rows.
            let Some(Some(first)) = steps.first() else { continue };
            let [even, odd] = layer.axes([first].into_iter());
            let ties = &first.ties[Parity::Odd];
            let mut columns = Values::default();
            for (positions, is_tied) in [(0..ties.start, false), (ties.clone(), true)] {
                let mut evens = WeightedSum::default();
                (0..even.len).for_each(|at| {
                    evens.add(layer.weight(first, at, is_tied), &self.of_set(even.set(at), Parity::Even))
                });
                let odds = self.of_sets(positions.map(|at| odd.set(at)), Parity::Odd);
                columns = columns.plus(evens.values().times(odds));
            }
            for (unit, term) in units.iter_mut().zip(steps.iter().flatten()) {
                let [even, odd] = Parity::BOTH.map(|parity| self.of_view(term.rows.set, parity));
                *unit = *unit
                    + even.times(odd).dot(self.partners(columns, Parity::BOTH[term.rows.anchor_parity]));
            }
        }
        units
    }

    /// By the parity of the anchor's rows: the partners of a slice's columns, first those that do not tie.
    fn slice_columns(&self, slice: &v2::Slice) -> ByParity<[Values; 2]> {
        let sets = slice.odd_columns();
        let parts = [&sets[..slice.ties.start], &sets[slice.ties.start..]];
        let mut partners: ByParity<[Values; 2]> = Default::default();
        for column_step in slice.column_steps.clone() {
            let parity = slice.layer.walk.parity(Parity::Even, column_step);
            let anchor = self
                .of_view(slice.anchor_columns(column_step), parity)
                .scaled(slice.column_weight(column_step));
            for (part, sets) in parts.into_iter().enumerate() {
                let columns = anchor.times(self.of_sets(sets.iter().copied(), parity.other()));
                for rows in Parity::BOTH {
                    let sum = &mut partners[rows][part];
                    *sum = sum.plus(self.partners(columns, parity.after(rows as usize)));
                }
            }
        }
        partners
    }

    fn units_of_version_2(&self, bundle: &v2::Bundle, columns: &ByParity<[Values; 2]>) -> Vec<Residue> {
        let walk = bundle.walk();
        let unit = |row_step| {
            let anchor_parity = walk.parity(Parity::Even, row_step);
            let rows = |colour: Colour, parity| {
                let members = 0..bundle.families[colour].members.len();
                members
                    .map(move |member| self.of_view(bundle.rows_of_member(colour, member, row_step), parity))
            };
            let partners: Vec<_> = rows(Colour::First, anchor_parity.other()).collect();
            let mut total = Residue(0);
            for (second, anchor) in rows(Colour::Second, anchor_parity).enumerate() {
                let mut sums: [WeightedSum; 2] = Default::default();
                for (first, partner) in partners.iter().enumerate() {
                    let Weights { untied, tied } = bundle.weights([first, second], row_step);
                    sums[0].add(untied, partner);
                    sums[1].add(tied, partner);
                }
                let parts = sums.iter().zip(columns[anchor_parity]);
                total = total + parts.map(|(sum, columns)| sum.values().times(anchor).dot(columns)).sum();
            }
            total
        };
        (0..walk.steps()).map(unit).collect()
    }

    /// For each bundle, the weighted stand-ins of its units.
    fn of_bundles<'a>(&'a self, numbering: &'a Numbering) -> Box<dyn Fn(u64) -> Vec<Residue> + Sync + 'a> {
        match &numbering.scheme {
            Scheme::One(plan) => Box::new(|bundle| self.units_of_version_1(plan, bundle)),
            Scheme::Three(_) => unreachable!("its weights are tested one by one"),
            Scheme::Two(plan) => {
                let columns: Vec<_> = plan.slices.par_iter().map(|slice| self.slice_columns(slice)).collect();
                Box::new(move |bundle| {
                    self.units_of_version_2(&plan.bundle(bundle), &columns[plan.slice_of(bundle)])
                })
            }
        }
    }
}

impl Numbering {
    /// Whether the weights of all the pieces are right. `go_on` is told each piece's share of the work, and
    /// may stop it with `None`.
    pub(crate) fn has_right_weights(
        &self,
        seed: u64,
        go_on: impl Fn(f64) -> Option<()> + Sync,
    ) -> Option<bool> {
        if let Scheme::Three(plan) = self.scheme {
            return Some(plan.has_right_weights());
        }
        let stand_ins = StandIns::new(self.problem.n(), seed);
        let (of_bundle, steps) = (stand_ins.of_bundles(self), self.scheme.bundles().steps());
        let pieces: Vec<_> = self.pieces.iter().filter(|piece| piece.layer.is_some()).collect();
        let sums = pieces.par_iter().map(|piece| {
            go_on(1.0 / pieces.len() as f64)?;
            let bundles = piece.span.start / steps..piece.span.end / steps;
            Some(bundles.flat_map(&of_bundle).sum::<Residue>())
        });
        Some(sums.sum::<Option<Residue>>()? == stand_ins.expected())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::split::numbering::v2::spaced;
    use crate::split::numbering::{Kind, Problem, Version};

    /// The stand-in and the weight of each term of a unit, one by one.
    fn terms(stand_ins: &StandIns, numbering: &Numbering, unit: u64) -> Vec<(Residue, u32)> {
        let mut all = Vec::new();
        for terms in numbering.terms(unit) {
            for (index, &rows) in terms.rows.iter().enumerate() {
                let rows = stand_ins.of_view(rows, Parity::Even).times(stand_ins.of_view(rows, Parity::Odd));
                for (even_at, &even) in terms.columns[Parity::Even].iter().enumerate() {
                    for (odd_at, &odd) in terms.columns[Parity::Odd].iter().enumerate() {
                        let view = spaced(even, Parity::Even) | spaced(odd, Parity::Odd);
                        let columns =
                            stand_ins.of_view(view, Parity::Even).times(stand_ins.of_view(view, Parity::Odd));
                        let stand_in = rows.dot(stand_ins.partners(columns, Parity::BOTH[terms.colour]));
                        all.push((stand_in, (terms.weight)(index, [even_at, odd_at])));
                    }
                }
            }
        }
        all
    }

    #[test]
    fn the_weights_of_both_versions_are_right() {
        for (n, version) in (1..=22).flat_map(|n| [Version::One, Version::Two].map(|version| (n, version))) {
            let numbering =
                Numbering::new(Problem::empty(n, if n % 3 == 0 { Kind::Unique } else { Kind::All }), version);
            assert_eq!(
                numbering.has_right_weights(n as u64, |_| Some(())),
                Some(true),
                "N = {n}, {version:?}"
            );
        }
        let blocked = Problem { open_rows: vec![0b1011_1111_1111; 12], kind: Kind::All };
        assert_eq!(Numbering::new(blocked, Version::One).has_right_weights(1, |_| Some(())), Some(true));
    }

    #[test]
    fn a_raised_weight_a_dropped_unit_and_a_doubled_one_are_caught() {
        for n in [12, 13] {
            let (numbering, stand_ins) =
                (Numbering::new(Problem::empty(n, Kind::All), Version::Two), StandIns::new(n, 1));
            let of_bundle = stand_ins.of_bundles(&numbering);
            let units: Vec<_> = (0..numbering.scheme.bundles().bundles()).flat_map(of_bundle).collect();
            let total: Residue = units.iter().copied().sum();
            assert_eq!(total, stand_ins.expected());
            for (unit, &sum) in (0..).zip(&units) {
                // The quick sums are those of the terms that the plain version counts.
                let terms = terms(&stand_ins, &numbering, unit);
                assert_eq!(
                    terms.iter().map(|&(stand_in, weight)| stand_in * Residue::of(weight)).sum::<Residue>(),
                    sum
                );
                assert!(terms.iter().all(|&(stand_in, _)| total + stand_in != stand_ins.expected()));
                assert!(terms.is_empty() || total + sum != stand_ins.expected());
            }
            for tamper in [
                |pieces: &mut Vec<_>| _ = pieces.remove(0),
                |pieces: &mut Vec<crate::base::units::Piece>| pieces.push(pieces[0].clone()),
            ] {
                let mut numbering = Numbering::new(Problem::empty(n, Kind::All), Version::Two);
                tamper(&mut numbering.pieces.0);
                assert_eq!(numbering.has_right_weights(1, |_| Some(())), Some(false));
            }
        }
    }
}
