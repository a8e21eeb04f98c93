//! The ways to place a partner's last four queens.
//!
//! A *run* is a set of four columns. Its 24 orders give each of the four rows one column, and a
//! 24-bit mask says which orders are placements. A run adds to a single row of the table.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Colour;
use crate::bits::members;
use crate::simd::Simd;
use crate::split::geometry::{LineSet, Placement, sets_of};

/// The queens that are placed by ANDing planes. The filter places the others.
pub(super) const TAIL: usize = 4;

const ALL_ORDERS: u32 = (1 << 24) - 1;

/// `ORDERS[o][i]` is which of a run's columns order `o` gives to row `i`.
const ORDERS: [[usize; TAIL]; 24] = {
    let (mut orders, mut found, mut digits) = ([[0; TAIL]; 24], 0, 0);
    while digits < 256 {
        let order = [digits >> 6, digits >> 4 & 3, digits >> 2 & 3, digits & 3];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 15 {
            orders[found] = order;
            found += 1;
        }
        digits += 1;
    }
    orders
};

/// `GIVING[i][k]` is the mask of the orders that give row `i` the run's column `k`.
const GIVING: [[u32; TAIL]; TAIL] = {
    let (mut giving, mut entry) = ([[0; TAIL]; TAIL], 0);
    while entry < 24 * TAIL {
        let (order, row) = (entry / TAIL, entry % TAIL);
        giving[row][ORDERS[order][row]] |= 1 << order;
        entry += 1;
    }
    giving
};

/// The slots in a table of planes for two rows: 16 columns each.
pub(super) const PAIRS: usize = 256;

pub(super) const SLOT_SCALE: u16 = 16;

/// For each order of a run, its slots in the pair tables of rows 0 and 1 and of rows 2 and 3. A slot
/// is stored times [`SLOT_SCALE`], so that an x86 address can do the rest of the multiplication.
pub(super) type Tests = [[u16; 2]; 24];

/// Every run of one size on a sub-board of one width.
///
/// A tail of under four queens is made up with spare rows, each tied to a spare column 0.
pub(super) struct Catalogue {
    pub width: usize,
    pub queens: usize,
    sets: Vec<LineSet>,
    columns: [Vec<u32>; TAIL],
    column_bits: Vec<[u32; 2]>,
    pub tests: Vec<Tests>,
}

impl Catalogue {
    pub(super) fn new(width: usize, queens: usize) -> Self {
        let sets: Vec<_> = sets_of(queens, width).collect();
        let columns: [Vec<u32>; TAIL] = std::array::from_fn(|k| {
            sets.iter().map(|&set| members(set).nth(k).unwrap_or(0) as u32).collect()
        });
        let tests = |run: usize| {
            ORDERS.map(|order| {
                let [a, b, c, d] = order.map(|k| columns[k][run] as u16);
                [16 * a + b, PAIRS as u16 + 16 * c + d].map(|slot| slot * SLOT_SCALE)
            })
        };
        let tests = (0..sets.len()).map(tests).collect();
        let bits = |run: usize| [0, 2].map(|k| 1 << columns[k][run] | 1 << (16 + columns[k + 1][run]));
        let column_bits = (0..sets.len()).map(bits).collect();
        Self { width, queens, sets, columns, column_bits, tests }
    }

    /// For each run, the orders in which queens on `rows` do not attack one another.
    #[inline(always)]
    pub(super) fn peaceful_orders(&self, rows: LineSet, orders: &mut Vec<u32>) {
        orders.clear();
        orders.resize(self.sets.len(), (self.queens..TAIL).fold(ALL_ORDERS, |all, i| all & GIVING[i][i]));
        for (j, lower) in members(rows).enumerate() {
            for (i, upper) in members(rows).take(j).enumerate() {
                for (k, l) in (0..self.queens).flat_map(|l| (0..l).map(move |k| (k, l))) {
                    let clashing = GIVING[i][k] & GIVING[j][l] | GIVING[i][l] & GIVING[j][k];
                    let gaps = self.columns[l].iter().zip(&self.columns[k]).map(|(l, k)| l.wrapping_sub(*k));
                    for (orders, gap) in orders.iter_mut().zip(gaps) {
                        *orders &= if gap == (lower - upper) as u32 { !clashing } else { !0 };
                    }
                }
            }
        }
    }
}

/// A run and its placements.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub(super) struct Run {
    pub orders: u32,
    /// Its index in the catalogue.
    pub id: u16,
    pub table_row: u16,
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
    /// Each run's columns as a `u32` lane: the first two as sets of one, side by side; then the others.
    columns: [Vec<S::Vector>; 2],
    orders: Vec<S::Vector>,
}

impl<S: Simd> OpenRuns<S> {
    pub(super) fn new() -> Self {
        Self { runs: Vec::new(), len: 0, columns: Default::default(), orders: Vec::new() }
    }

    /// Finds the runs that avoid the columns of `prefix` and, with them, make a row of the table.
    #[inline(always)]
    pub(super) fn find(&mut self, simd: S, catalogue: &Catalogue, colour: &Colour, prefix: Placement) {
        let (axis, all) = (colour.axes[1], catalogue.sets.len());
        if self.runs.len() < all {
            self.runs.resize(all, Run::default());
            for lanes in self.columns.iter_mut().chain([&mut self.orders]) {
                lanes.resize(all.div_ceil(S::BYTES / 4), simd.zero());
            }
        }
        let (runs, mut found) = (&mut self.runs[..], 0);
        for (id, &set) in catalogue.sets.iter().enumerate() {
            runs[found].id = id as u16;
            found += usize::from(set & prefix.columns == 0);
        }
        let [low, high] = self.columns.each_mut().map(|lanes| cast_slice_mut::<_, u32>(lanes));
        let mut len = 0;
        for i in 0..found {
            let id = runs[i].id;
            let table_row = axis.position(catalogue.sets[usize::from(id)] | prefix.columns);
            runs[len] = Run { orders: 0, id, table_row: table_row as u16 };
            [low[len], high[len]] = catalogue.column_bits[usize::from(id)];
            len += usize::from(table_row < axis.len);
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
