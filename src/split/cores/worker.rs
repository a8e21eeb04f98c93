//! Turns a unit into its subtotal: fills the tables that it needs and multiplies them.

use std::array::from_fn;
use std::hash::{BuildHasher, RandomState};

use bytemuck::Zeroable;

use super::filler::Filler;
use super::layout::Layout;
use super::pages::Anchored;
use super::product::{Factor, Grid, dot, dot_one_by_one};
use super::table::Table;
use super::tuning::Tuning;
use super::weighted::{Grids, Spot, Weighted};
use crate::base::error::Error;
use crate::base::random::Random;
use crate::base::simd::{Backend, Entries, Slots, with_simd};
use crate::split::numbering::Bundles;
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::sides::{ByColour, Colour, Parity};
use crate::split::numbering::v2::{MEMBERS, Plan, Slice, queens};
use crate::split::worker::{Purpose, Stopped, UnitWorker};

/// Tables from more row steps back than this are rarely still in use.
const REHEARSED_STEPS: u64 = 8;

pub(in crate::split) fn worker(plan: &Plan, backend: Backend, tuning: Tuning) -> Box<dyn UnitWorker + '_> {
    with_simd!(backend, simd => Box::new(VectorWorker::new(simd, plan, tuning)))
}

pub(super) struct VectorWorker<'a, S: Slots> {
    plan: &'a Plan,
    tuning: Tuning,
    filler: Filler<S>,
    /// The bundle last worked on, and what its slice needs. A slice has no layouts if a partner has under
    /// two queens, which only happens on small boards.
    weighted: Option<Weighted<'a>>,
    layouts: Option<ByColour<Layout>>,
    odd_columns: Vec<LineSet>,
    /// For each anchor.
    pub tables: ByColour<[Table; MEMBERS]>,
    /// In place of the table of an anchor that is not needed.
    zeros: Vec<Entries>,
    /// Chooses the entries to check. A rehearsal takes it away, since blank tables would fail.
    checker: Option<Random>,
}

impl<S: Slots> UnitWorker for VectorWorker<'_, S> {
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error> {
        let row_step = self.prepare(unit, Purpose::Count(stopped)).ok_or(Error::Cancelled)?;
        let subtotal = self.multiply(row_step, stopped);
        if stopped() {
            return Err(Error::Cancelled);
        }
        self.check(unit, row_step).map(|()| subtotal)
    }

    fn rehearse(&mut self, unit: u64) {
        self.checker = None;
        self.forget_tables();
        let first_of_bundle = unit - unit % self.plan.steps();
        self.enter_bundle(unit / self.plan.steps());
        for earlier in first_of_bundle.max(unit.saturating_sub(REHEARSED_STEPS))..unit {
            self.prepare(earlier, Purpose::Rehearsal);
        }
    }
}

impl<'a, S: Slots> VectorWorker<'a, S> {
    pub(super) fn new(simd: S, plan: &'a Plan, tuning: Tuning) -> Self {
        Self {
            plan,
            tuning,
            filler: Filler::new(simd, plan.walk.n, tuning),
            weighted: None,
            layouts: None,
            odd_columns: Vec::new(),
            tables: Default::default(),
            zeros: Vec::new(),
            checker: Some(Random::new(RandomState::new().hash_one(0))),
        }
    }

    fn weighted(&self) -> &Weighted<'a> {
        self.weighted.as_ref().expect("a bundle was entered")
    }

    fn forget_tables(&mut self) {
        self.tables.iter_mut().flatten().for_each(Table::forget);
    }

    fn enter_bundle(&mut self, number: u64) {
        if self.weighted.as_ref().is_some_and(|weighted| weighted.number == number) {
            return;
        }
        let weighted = Weighted::new(self.plan, number);
        if self.weighted.as_ref().is_none_or(|last| !std::ptr::eq(last.bundle.slice, weighted.bundle.slice)) {
            self.enter_slice(weighted.bundle.slice);
        }
        self.forget_tables();
        self.weighted = Some(weighted);
    }

    fn enter_slice(&mut self, slice: &Slice) {
        let has_pair = |colour| queens(self.plan.walk.n, slice.layer.number, colour)[Parity::Odd] >= 2;
        self.odd_columns = slice.odd_columns();
        // The old ones go first, so that there are never two sets.
        self.layouts = None;
        if Colour::BOTH.into_iter().all(has_pair) {
            let layouts = Colour::BOTH.map(|colour| Layout::new(slice, &self.odd_columns, colour));
            let sweeps = layouts.iter().flat_map(|layout| &layout.sweeps);
            self.zeros.resize(sweeps.map(|sweep| sweep.tiers.len()).max().unwrap_or(0), Entries::zeroed());
            self.layouts = Some(layouts);
        }
    }

    /// Sees to it that the unit's tables are there, and returns its row step. `None` if it was stopped.
    fn prepare(&mut self, unit: u64, purpose: Purpose) -> Option<usize> {
        self.enter_bundle(unit / self.plan.steps());
        let row_step = (unit % self.plan.steps()) as usize;
        let (Some(weighted), Some(layouts)) = (&self.weighted, &self.layouts) else { return Some(row_step) };
        for colour in Colour::BOTH {
            for (anchor, table) in self.tables[colour].iter_mut().enumerate() {
                let is_needed = |member, row_step| weighted.needs(colour, anchor, member, row_step);
                if !(0..MEMBERS).any(|member| is_needed(member, row_step)) {
                    continue;
                }
                if table.serves(row_step) {
                    table.advance(row_step);
                    continue;
                }
                let anchored = Anchored { bundle: &weighted.bundle, colour, anchor };
                let filling = anchored.look_ahead(row_step, self.tuning.pages, is_needed);
                table.fill(&mut self.filler, &anchored, &layouts[colour], (row_step, filling), purpose)?;
            }
        }
        Some(row_step)
    }

    fn factors(&self, row_step: usize, column_step: usize) -> Option<ByColour<Factor<'_>>> {
        let layouts = self.layouts.as_ref()?;
        let position = column_step - self.weighted().bundle.slice.column_steps.start;
        Some(Colour::BOTH.map(|colour| {
            let (sweep, tiers) = layouts[colour].tiers(position);
            let table = |anchor: usize| match self.tables[colour][anchor].at(row_step) {
                Some(table) => &table[sweep.tiers.clone()],
                None => &self.zeros[..sweep.tiers.len()],
            };
            Factor { tables: from_fn(table), tiers }
        }))
    }

    fn multiply(&self, row_step: usize, stopped: Stopped) -> u128 {
        let weighted = self.weighted();
        let slice = weighted.bundle.slice;
        let Grids { untied, tied } = &weighted.grids[row_step];
        let mut subtotal = 0;
        for column_step in slice.column_steps.clone() {
            // A recount can be slow. Once stopped, the subtotal is thrown away.
            let recount = |colour, choice, set| {
                let spot = Spot { colour, choice, row_step, column_step, set };
                if stopped() { 0 } else { weighted.enumerate(spot, &self.odd_columns) }
            };
            let factors = self.factors(row_step, column_step);
            for (sets, weights) in [(0..slice.ties.start, untied), (slice.ties.clone(), tied)] {
                let sum = match &factors {
                    _ if *weights == Grid::<u32>::default() => 0,
                    Some(factors) => {
                        dot(self.filler.simd, factors, sets, weights, self.tuning.limit, &recount)
                    }
                    None => dot_one_by_one(sets, weights, &recount),
                };
                subtotal += u128::from(slice.column_weight(column_step)) * sum;
            }
        }
        subtotal
    }

    /// Compares one random entry that the unit has used with plain enumeration.
    fn check(&mut self, unit: u64, row_step: usize) -> Result<(), Error> {
        let (Some(random), Some(weighted)) = (&mut self.checker, &self.weighted) else { return Ok(()) };
        let used: Vec<_> =
            weighted.bundle.choices().filter(|&choice| weighted.counts(choice, row_step)).collect();
        let Some(&choice) = used.get(random.below(used.len().max(1))) else { return Ok(()) };
        let slice = weighted.bundle.slice;
        let spot = Spot {
            colour: Colour::BOTH[random.below(2)],
            choice,
            row_step,
            column_step: random.between(slice.column_steps.start, slice.column_steps.end),
            set: random.below(slice.ties.end),
        };
        self.compare(unit, spot).map(drop)
    }

    /// The entry, if plain enumeration agrees with it.
    fn compare(&self, unit: u64, spot: Spot) -> Result<u16, Error> {
        let Some(factors) = self.factors(spot.row_step, spot.column_step) else { return Ok(0) };
        let found = factors[spot.colour].entry(spot.colour, spot.choice, spot.set);
        let exact = self.weighted().enumerate(spot, &self.odd_columns);
        if u64::from(found) == exact.min(u16::MAX.into()) {
            return Ok(found);
        }
        Err(Error::CheckFailed(format!(
            "in unit {unit}, an entry of a table is {found} where enumeration gives {exact}: the hardware or this program is at fault ({spot:?})"
        )))
    }
}

#[cfg(test)]
impl<S: Slots> VectorWorker<'_, S> {
    /// Compares some entries of both colours for one choice, and returns the largest.
    pub(super) fn check_sweep(
        &mut self,
        bundle: u64,
        row_step: usize,
        column_step: usize,
        sets: usize,
    ) -> u16 {
        self.enter_bundle(bundle);
        let weighted = self.weighted.as_mut().unwrap();
        let slice = weighted.bundle.slice;
        let choice @ [first, second] = weighted.bundle.choices().last().unwrap();
        weighted.grids.fill(Grids::default());
        weighted.grids[row_step].untied[second][first] = 1;
        let unit = bundle * self.plan.steps() + row_step as u64;
        self.prepare(unit, Purpose::Count(&|| false)).unwrap();
        let column_steps = slice.column_steps.clone().cycle().skip(column_step % 64).step_by(5);
        let places = column_steps.zip((0..slice.ties.end).cycle().step_by(7)).take(sets);
        let spots = places.flat_map(|(column_step, set)| {
            Colour::BOTH.map(|colour| Spot { colour, choice, row_step, column_step, set })
        });
        spots.map(|spot| self.compare(unit, spot).unwrap()).max().unwrap()
    }
}
