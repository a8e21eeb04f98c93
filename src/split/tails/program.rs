//! One partner's tails after one prefix, sorted for the inner loop.

use bytemuck::{cast_slice, cast_slice_mut};

use super::catalogue::{ALL_ORDERS, Catalogue, GIVING, TAIL};
use super::colour::Colour;
use crate::base::simd::Simd;
use crate::split::geometry::Placement;
use crate::split::numbering::lines::LineSet;

/// A run and its placements.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Run {
    pub orders: u32,
    /// Its index in the catalogue.
    pub id: u16,
    pub tier: u16,
}

/// Runs by their number of placements, so that the loop over a run's placements is predictable.
#[derive(Default)]
pub(super) struct Program {
    /// Those with `i` placements lie from `starts[i]` to `ends[i]`.
    runs: Vec<Run>,
    starts: [u32; 32],
    ends: [u32; 32],
    /// The numbers of placements, other than zero, that some run has.
    pub lengths: u32,
}

impl Program {
    #[inline(always)]
    pub(super) fn of_length(&self, length: usize) -> &[Run] {
        &self.runs[self.starts[length] as usize..self.ends[length] as usize]
    }
}

/// The runs that can follow one prefix.
pub(super) struct OpenRuns<S: Simd> {
    runs: Vec<Run>,
    len: usize,
    /// The catalogue's `column_bits`, a `u32` lane for each run.
    columns: [Vec<S::Vector>; 2],
    orders: Vec<S::Vector>,
}

impl<S: Simd> OpenRuns<S> {
    pub(super) fn new() -> Self {
        Self { runs: Vec::new(), len: 0, columns: Default::default(), orders: Vec::new() }
    }

    /// Finds the runs that avoid the columns of `prefix` and, with them, make a tier of the table.
    #[inline(always)]
    pub(super) fn find(&mut self, simd: S, catalogue: &Catalogue, colour: &Colour, prefix: Placement) {
        let (axis, all) = (colour.axes[1], catalogue.sets.len());
        if self.runs.len() < all {
            self.runs.resize(all, Run::default());
            for lanes in self.columns.iter_mut().chain([&mut self.orders]) {
                lanes.resize(all.div_ceil(S::BYTES / 4), simd.zero());
            }
        }
        // Each is written first and kept or not afterwards, since a branch would be a coin toss.
        let (runs, mut found) = (&mut self.runs[..], 0);
        for (id, &set) in catalogue.sets.iter().enumerate() {
            runs[found].id = id as u16;
            found += usize::from(set & prefix.columns == 0);
        }
        let [low, high] = self.columns.each_mut().map(|lanes| cast_slice_mut::<_, u32>(lanes));
        let mut len = 0;
        for i in 0..found {
            let id = runs[i].id;
            let tier = axis.position(catalogue.sets[usize::from(id)] | prefix.columns);
            runs[len] = Run { orders: 0, id, tier: tier as u16 };
            [low[len], high[len]] = catalogue.column_bits[usize::from(id)];
            len += usize::from(tier < axis.len);
        }
        self.len = len;
    }

    /// Writes out the open runs' placements on rows with these `free` columns.
    #[inline(always)]
    pub(super) fn write(&mut self, simd: S, peaceful: &[u32], free: [LineSet; TAIL], program: &mut Program) {
        let vectors = self.len.div_ceil(S::BYTES / 4);
        for (out, (&low, &high)) in
            self.orders[..vectors].iter_mut().zip(self.columns[0].iter().zip(&self.columns[1]))
        {
            let mut orders = simd.splat32(ALL_ORDERS);
            for (giving, free) in GIVING.iter().zip(free) {
                for (k, columns) in [low, low, high, high].into_iter().enumerate() {
                    orders = simd.clear_unless32(orders, giving[k], columns, u32::from(free) << (k % 2 * 16));
                }
            }
            *out = orders;
        }

        if program.starts[1] as usize <= self.len {
            // Odd, so that the lists do not all start in one cache set.
            let capacity = (self.len + 9) | 1;
            program.runs.resize(25 * capacity, Run::default());
            program.starts = std::array::from_fn(|length| (length * capacity) as u32);
        }
        let (sorted, ends) = (&mut program.runs[..], &mut program.ends);
        *ends = program.starts;
        for (&run, orders) in self.runs[..self.len].iter().zip(cast_slice::<_, u32>(&self.orders)) {
            let orders = orders & peaceful[usize::from(run.id)];
            let end = &mut ends[orders.count_ones() as usize % 32];
            let slot = &mut sorted[*end as usize];
            *end += 1;
            *slot = run;
            slot.orders = orders;
        }
        let mut lengths = 0;
        let [starts, ends] = [&program.starts, &program.ends].map(|bounds| cast_slice(bounds));
        for at in (0..size_of_val(&program.ends)).step_by(S::BYTES) {
            let differences = simd.xor(simd.load(&starts[at..]), simd.load(&ends[at..]));
            lengths |= simd.nonzero32(differences) << (at / 4);
        }
        program.lengths = lengths & !1;
    }
}
