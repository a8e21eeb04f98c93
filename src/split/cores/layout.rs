//! Translation of the columns: how one colour's table serves all the column steps of a slice.
//!
//! While a colour's anchor columns only shift from step to step, its entries differ only in which
//! partner columns are wanted. So one *sweep* over a slightly wider board serves all those steps.

use std::ops::Range;

use super::filler::last_column;
use super::lattice::{Lattice, WIDEST};
use crate::base::bits::below;
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::sides::{Colour, Parity};
use crate::split::numbering::v2::{Slice, View, Walk};

/// Longer sweeps are rare, and each length needs a lattice of its own.
const MOST_SHIFT: usize = 5;

/// The partner's column sets, at each shift up to some most.
struct Shifts {
    lattice: Lattice,
    /// By shift, then by the slice's odd column set: its tier.
    tiers: Vec<Vec<u16>>,
}

pub(super) struct Sweep {
    pub anchor_columns: View,
    most_shift: usize,
    /// Where its tiers are in the table.
    pub tiers: Range<usize>,
}

/// Where a column step is served.
#[derive(Clone, Copy)]
struct Served {
    sweep: usize,
    shift: usize,
}

pub(super) struct Layout {
    pub sweeps: Vec<Sweep>,
    /// By the most shift, if some sweep has that.
    shifts: Vec<Option<Shifts>>,
    column_steps: Vec<Served>,
    /// The tiers in a table.
    pub len: usize,
}

impl Shifts {
    fn new(sets: &[LineSet], most: usize) -> Self {
        let shifted = |shift: usize| sets.iter().map(move |&set| u32::from(set) << shift);
        let lattice = Lattice::new((0..=most).flat_map(shifted).collect(), 2);
        let tier = |set| lattice.wanted().partition_point(|&other| other < set) as u16;
        let tiers = (0..=most).map(|shift| shifted(shift).map(tier).collect()).collect();
        Self { lattice, tiers }
    }
}

/// Cuts a run of column steps into sweeps. `columns` are the anchor's at step 0.
fn sweeps(walk: Walk, columns: LineSet, run: Range<usize>) -> (Vec<Sweep>, Vec<Served>) {
    let view = |step| walk.view(columns, Parity::Even, step);
    // A run that comes full circle begins where a sweep must end anyway: as an anchor column leaves.
    let is_circle = view(run.start) == view(run.end);
    let leaves = |&step: &usize| is_circle && view(step) & below(walk.pace()) != 0;
    let first = run.clone().find(leaves).map_or(run.start, |step| step + 1);

    let mut sweeps: Vec<Sweep> = Vec::new();
    let mut served = Vec::new();
    // Where the latest sweep's board begins. It is an even column, so that the partner's stay odd.
    let mut origin = 0;
    for step in first..first + run.len() {
        let window = step * walk.pace();
        let moved = window - origin;
        let has_diagonals = moved + walk.n - 1 <= last_column(walk.n);
        let fits =
            has_diagonals && moved / 2 + Parity::Odd.lines(walk.n) <= WIDEST && moved / 2 <= MOST_SHIFT;
        let goes_on = fits && sweeps.last().is_some_and(|sweep| sweep.anchor_columns == view(step) << moved);
        if !goes_on {
            origin = window - window % 2;
            sweeps.push(Sweep { anchor_columns: view(step) << (window % 2), most_shift: 0, tiers: 0..0 });
        }
        let sweep = sweeps.len() - 1;
        let shift = (window - origin) / 2;
        sweeps[sweep].most_shift = shift;
        served.push(Served { sweep, shift });
    }
    served.rotate_right(first - run.start);
    (sweeps, served)
}

impl Layout {
    /// The partner must have at least two queens.
    pub(super) fn new(slice: &Slice, odd_columns: &[LineSet], colour: Colour) -> Self {
        let walk = slice.layer.walk;
        let own = |set, parity| if colour == Colour::First { set } else { walk.complement(set, parity) };
        let partner_columns: Vec<_> = odd_columns.iter().map(|&set| own(set, Parity::Odd)).collect();
        let (mut sweeps, column_steps) =
            sweeps(walk, own(slice.columns, Parity::Even), slice.column_steps.clone());

        let mut shifts: Vec<_> = (0..=MOST_SHIFT).map(|_| None).collect();
        let mut len = 0;
        for sweep in &mut sweeps {
            let shifts = shifts[sweep.most_shift]
                .get_or_insert_with(|| Shifts::new(&partner_columns, sweep.most_shift));
            sweep.tiers = len..len + shifts.lattice.wanted().len();
            len = sweep.tiers.end;
        }
        Self { sweeps, shifts, column_steps, len }
    }

    fn shifts(&self, sweep: &Sweep) -> &Shifts {
        self.shifts[sweep.most_shift].as_ref().expect("each sweep's were made")
    }

    pub(super) fn lattice(&self, sweep: &Sweep) -> &Lattice {
        &self.shifts(sweep).lattice
    }

    /// For the column step at this position in the run: its sweep, and there the tier of each odd column set.
    pub(super) fn tiers(&self, position: usize) -> (&Sweep, &[u16]) {
        let Served { sweep, shift } = self.column_steps[position];
        let sweep = &self.sweeps[sweep];
        (sweep, &self.shifts(sweep).tiers[shift])
    }
}
