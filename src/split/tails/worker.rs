//! Turns a unit into its subtotal: fills the tables that it needs and multiplies them.

use super::colour::{Colour, Target};
use super::filler::Filler;
use super::product::dot;
use super::reflection::Reflection;
use super::table::Table;
use super::tuning::Tuning;
use crate::base::error::Error;
use crate::base::simd::{Backend, Simd, with_simd};
use crate::split::geometry::SubBoard;
use crate::split::numbering::Bundles;
use crate::split::numbering::v1::{Axis, Layer, Plan, Rows, Symmetry, Term};
use crate::split::worker::{Purpose, Stopped, UnitWorker};

pub(in crate::split) fn worker<'a>(
    plan: &'a Plan,
    open_rows: &[u64],
    backend: Backend,
    tuning: Tuning,
) -> Box<dyn UnitWorker + 'a> {
    with_simd!(backend, simd => {
        let slot = |_| Slot { table: Table::new(tuning.wide), holds: None };
        let slots = [(); 2].map(|()| (0..tuning.partners).map(slot).collect());
        let (boards, filler) = (Boards::new(open_rows), Filler::new(simd, tuning));
        Box::new(VectorWorker { plan, boards, simd, filler, bundle: None, slots })
    })
}

pub(super) struct Boards {
    n: usize,
    /// By row parity, then column parity.
    sub_boards: [[SubBoard; 2]; 2],
}

impl Boards {
    pub(super) fn new(open_rows: &[u64]) -> Self {
        let sub_boards = [0, 1].map(|rows| [0, 1].map(|columns| SubBoard::new(open_rows, rows, columns)));
        Self { n: open_rows.len(), sub_boards }
    }

    /// The rows of the first colour and of the second.
    fn both(&self, rows: Rows) -> [Rows; 2] {
        [rows, rows.complement(self.n)]
    }

    pub(super) fn colours<'a>(
        &'a self,
        rows: Rows,
        axes: [Axis<'a>; 2],
        reflections: Option<&'a [Reflection; 2]>,
    ) -> [Colour<'a>; 2] {
        let [anchors, partners] = [0, 1].map(|i| &self.sub_boards[rows.anchor_parity ^ i]);
        [0, 1].map(|which| {
            let rows = self.both(rows)[which];
            // Measured: from about this share of the queens, few lanes reach the last four rows.
            let crowded = 100 * rows.set.count_ones() as usize >= 65 * self.n;
            Colour {
                boards: [&anchors[which], &partners[1 - which]],
                anchor: rows.anchor(),
                axes: colour_axes(axes, which),
                crowded,
                reflection: reflections.map(|reflections| &reflections[which]),
            }
        })
    }

    /// False if a row has no open square of the colour that `rows` gives it.
    fn has_room(&self, rows: Rows) -> bool {
        self.both(rows).into_iter().enumerate().all(|(which, rows)| {
            let [anchors, partners] = [0, 1].map(|i| &self.sub_boards[rows.anchor_parity ^ i]);
            anchors[which].has_room(rows.anchor()) && partners[1 - which].has_room(rows.partner())
        })
    }
}

/// A table, and what it holds: the bundle, and one colour's rows.
struct Slot<S: Simd> {
    table: Table<S>,
    holds: Option<(u64, Rows)>,
}

/// A bundle's terms, by partner and step.
struct Bundle<'a> {
    number: u64,
    layer: &'a Layer,
    terms: Vec<Vec<Option<Term>>>,
    axes: [Axis<'a>; 2],
    /// For each colour.
    reflections: Option<[Reflection; 2]>,
}

impl<'a> Bundle<'a> {
    fn new(plan: &'a Plan, n: usize, number: u64) -> Self {
        let (layer, index) = plan.locate(number);
        let terms = layer.terms(index);
        let axes = layer.axes(terms.iter().flatten().flatten());
        let reflections = matches!(layer.symmetry, Symmetry::Even | Symmetry::EvenMiddle)
            .then(|| [0, 1].map(|which| Reflection::new(colour_axes(axes, which), which, n / 2)));
        Self { number, layer, terms, axes, reflections }
    }
}

/// The first colour has its anchor on the even columns, and the second on the odd ones.
fn colour_axes([even, odd]: [Axis; 2], which: usize) -> [Axis; 2] {
    if which == 0 { [even, odd] } else { [odd.complement(), even.complement()] }
}

struct VectorWorker<'a, S: Simd> {
    plan: &'a Plan,
    boards: Boards,
    simd: S,
    filler: Filler<S>,
    /// The one last worked on.
    bundle: Option<Bundle<'a>>,
    /// By colour, then partner.
    slots: [Vec<Slot<S>>; 2],
}

impl<S: Simd> UnitWorker for VectorWorker<'_, S> {
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error> {
        self.evaluate(unit, Purpose::Count(stopped)).ok_or(Error::Cancelled)
    }

    fn rehearse(&mut self, unit: u64) {
        self.slots.iter_mut().flatten().for_each(|slot| slot.holds = None);
        if !unit.is_multiple_of(self.plan.steps()) {
            self.evaluate(unit - 1, Purpose::Rehearsal);
        }
    }
}

impl<S: Simd> VectorWorker<'_, S> {
    /// `None` if it was stopped.
    fn evaluate(&mut self, unit: u64, purpose: Purpose) -> Option<u128> {
        let (number, step) = (unit / self.plan.steps(), (unit % self.plan.steps()) as usize);
        self.bundle.take_if(|bundle| bundle.number != number);
        let boards = &self.boards;
        let bundle = &*self.bundle.get_or_insert_with(|| Bundle::new(self.plan, boards.n, number));
        let at_step = bundle.terms.iter().map(|steps| steps.get(step)?.as_ref());
        let terms: Vec<_> = at_step.map(|term| term.filter(|term| boards.has_room(term.rows))).collect();

        let mut subtotal = 0;
        for terms in terms.chunks(self.slots[0].len()) {
            let Some(any) = terms.iter().flatten().next() else { continue };
            let colours = boards.colours(any.rows, bundle.axes, bundle.reflections.as_ref());
            let round = Round { simd: self.simd, boards, bundle, terms, colours };
            for (which, slots) in self.slots.iter_mut().enumerate() {
                round.fill(which, slots, &mut self.filler, purpose)?;
            }
            if let Purpose::Count(stopped) = purpose {
                subtotal += round.multiply(&self.slots, stopped)?;
            }
        }
        Some(subtotal)
    }
}

/// As many of a unit's terms as have their tables in memory at once. They have their anchor in common.
struct Round<'a, S: Simd> {
    simd: S,
    boards: &'a Boards,
    bundle: &'a Bundle<'a>,
    /// By slot.
    terms: &'a [Option<&'a Term>],
    colours: [Colour<'a>; 2],
}

impl<S: Simd> Round<'_, S> {
    /// Fills one colour's tables. A step moves one row from the bottom to the top, so the colour that lacks that row
    /// has only shifted, and its tables still hold.
    fn fill(
        &self,
        which: usize,
        slots: &mut [Slot<S>],
        filler: &mut Filler<S>,
        purpose: Purpose,
    ) -> Option<()> {
        let colour = &self.colours[which];
        let may_shift = self.bundle.layer.symmetry != Symmetry::None;
        let (mut targets, mut labels) = (Vec::new(), Vec::new());
        for (slot, term) in slots.iter_mut().zip(self.terms) {
            let Some(term) = term else { continue };
            let rows = self.boards.both(term.rows)[which];
            let label = Some((self.bundle.number, if may_shift { rows.shape() } else { rows }));
            if slot.holds != label {
                slot.holds = None;
                slot.table.reset(colour.axes[0].len, colour.axes[1].len);
                targets.push(Target { partner: rows.partner(), table: &mut slot.table });
                labels.push((&mut slot.holds, label));
            }
        }
        if let Purpose::Count(stopped) = purpose {
            filler.fill(colour, &mut targets, stopped)?;
            if which == 1 {
                targets.iter_mut().for_each(|target| target.table.transpose_blocks(self.simd));
            }
        }
        labels.into_iter().for_each(|(holds, label)| *holds = label);
        Some(())
    }

    fn multiply(&self, slots: &[Vec<Slot<S>>; 2], stopped: Stopped) -> Option<u128> {
        let mut sum = 0;
        for (slot, term) in self.terms.iter().enumerate() {
            let Some(term) = term else { continue };
            let [first, second] = self.boards.both(term.rows).map(Rows::partner);
            let exact = |even: usize, odd: usize| {
                // A recount can be slow. Once stopped, the subtotal is thrown away.
                if stopped() {
                    return 0;
                }
                let entries =
                    [self.colours[0].entry(first, even, odd), self.colours[1].entry(second, odd, even)];
                u128::from(entries[0]) * u128::from(entries[1])
            };
            let weight = |cell, tie| self.bundle.layer.weight(term, cell, tie);
            let tables = [&slots[0][slot].table, &slots[1][slot].table];
            sum += dot(self.simd, tables, &term.ties, &weight, &exact);
            if stopped() {
                return None;
            }
        }
        Some(sum)
    }
}
