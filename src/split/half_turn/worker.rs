//! Turns a unit into its subtotal: fills both colours' tables and multiplies them.

use std::array::from_fn;

use super::cells::{Cells, Index};
use super::queens::{Lane, Row, Wanted, column_of, options_in};
use super::table::{FreeRows, Table};
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::simd::{Backend, vectorised, with_simd};
use crate::base::units::SIXTHS;
use crate::split::numbering::v3::{FREE_ROWS, Lines, Plan};
use crate::split::worker::{Stopped, UnitWorker};

/// The choices of the most lanes in a level, fastest first, each with a thread's bytes and a rough relative speed.
pub(in crate::split) fn ladder(plan: Plan) -> impl Iterator<Item = (usize, u64, f64)> {
    let sets = 1u64 << plan.lines();
    // No level has more than a fifth of the sets as cells, which take 12 bytes in each of two and 4 in the index.
    let fixed = (1 << 16) + sets * (2 * Table::BYTES_PER_SET + Index::BYTES_PER_SET + 12);
    // Measured: a level has fewer lanes than this, so that it is grown whole.
    let ample = (sets << (plan.lines() / 2).saturating_sub(2)).clamp(1 << 12, 1 << 27);
    // A list that doubles may hold twice what it needs, and there are two.
    [(ample, 1.0), (ample / 16, 0.6)]
        .into_iter()
        .map(move |(lanes, speed)| (lanes as usize, fixed + 32 * lanes, speed))
}

pub(in crate::split) struct HalfTurnWorker {
    plan: Plan,
    backend: Backend,
    most_lanes: usize,
    tables: [Table; 2],
    levels: [Cells; 2],
    index: Index,
}

/// What one colour's table is filled for.
struct Order<'a> {
    colour: usize,
    wanted: Wanted,
    /// By set of free rows.
    needed: [bool; 8],
    stopped: Stopped<'a>,
}

impl UnitWorker for HalfTurnWorker {
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error> {
        let plan = self.plan;
        let settled = plan.rows(unit);
        let all_free = below(plan.free_rows()) as FreeRows;
        let choices: Vec<_> =
            (0..=all_free).filter(|&free| is_balanced(plan, settled[0] | free as Lines)).collect();
        if choices.is_empty() {
            return Ok(0);
        }
        let mut mirror_images = 0;
        for colour in 0..2 {
            let (other_rows, other_columns) = if colour == 0 { (0, 0) } else { (all_free, plan.all()) };
            let wanted = Wanted::new(plan, |columns| plan.weight(settled[0], columns ^ other_columns) > 0);
            let needed = from_fn(|free| choices.contains(&(free ^ other_rows)));
            let mut rows: Vec<_> = members(settled[colour]).map(|row| Row::new(plan, colour, row)).collect();
            // The central rows clash most, so they go first.
            rows.reverse();
            // On an odd board a colour can be mirrored on its own, so its first pair is taken one way only.
            if let Some(first) = rows.first_mut().filter(|_| plan.n % 2 == 1) {
                first.options &= below(32);
                mirror_images += 1;
            }
            self.tables[colour].clear();
            self.fill(&[(0, 0)], &rows, &Order { colour, wanted, needed, stopped })
                .ok_or(Error::Cancelled)?;
        }
        let sum = with_simd!(self.backend, simd => vectorised!(simd, self.multiply(settled[0], &choices)));
        Ok((SIXTHS * sum) << mirror_images)
    }

    fn rehearse(&mut self, _unit: u64) {}
}

/// On an odd board the first colour matches lines of one parity, and the second lines of different parities. So the first
/// must leave as many even rows as odd ones.
fn is_balanced(plan: Plan, rows: Lines) -> bool {
    let left = rows ^ plan.all();
    plan.n.is_multiple_of(2) || 2 * (left & 0x5555_5555).count_ones() == left.count_ones()
}

impl HalfTurnWorker {
    pub(in crate::split) fn new(plan: Plan, backend: Backend, most_lanes: usize) -> Self {
        let tables = from_fn(|colour| Table::new(plan, colour));
        Self {
            plan,
            backend,
            most_lanes,
            tables,
            levels: Default::default(),
            index: Index::new(plan.lines()),
        }
    }

    /// Adds to the table all that follows from `starts`, with a pair in each of `rows`. Where that takes too much
    /// memory at once, it takes half of them at a time. `None` if it was stopped.
    fn fill(&mut self, starts: &[(Lines, Lane)], rows: &[Row], order: &Order) -> Option<()> {
        if with_simd!(self.backend, simd => vectorised!(simd, self.fill_at_once(starts, rows, order)))? {
            return Some(());
        }
        if let [(used, lane)] = *starts {
            let options = members(rows[0].options & !options_in(used))
                .filter(|&option| rows[0].lanes[option] & lane == 0);
            let mut children: Vec<_> =
                options.map(|option| (used | column_of(option), lane | rows[0].lanes[option])).collect();
            children.sort_unstable();
            return self.fill(&children, &rows[1..], order);
        }
        starts.chunks(starts.len().div_ceil(2)).try_for_each(|half| self.fill(half, rows, order))
    }

    /// False, with the table as it was, if a level is too large.
    #[inline(always)]
    fn fill_at_once(&mut self, starts: &[(Lines, Lane)], rows: &[Row], order: &Order) -> Option<bool> {
        let start = Cells::of(starts);
        let [mut latest, mut next] = self.levels.each_mut();
        for (depth, row) in rows.iter().enumerate() {
            (!(order.stopped)()).then_some(())?;
            let wanted = |used| order.wanted.after(used, rows.len() - 1 - depth + FREE_ROWS);
            if !next.grow(
                if depth == 0 { &start } else { latest },
                row,
                wanted,
                &mut self.index,
                self.most_lanes,
            ) {
                return Some(false);
            }
            std::mem::swap(&mut latest, &mut next);
        }
        for (number, (columns, lanes)) in if rows.is_empty() { &start } else { &*latest }.iter().enumerate() {
            (number % 256 > 0 || !(order.stopped)()).then_some(())?;
            self.tables[order.colour].add(columns, lanes, &order.wanted, order.needed);
        }
        self.tables[order.colour].flush(&order.wanted, order.needed);
        Some(true)
    }

    /// The weighted sum of the terms in which the first colour has these rows, and one of these sets of free rows.
    #[inline(always)]
    fn multiply(&self, settled: Lines, choices: &[FreeRows]) -> u128 {
        let (plan, [first, second]) = (self.plan, &self.tables);
        let all_free = below(plan.free_rows()) as FreeRows;
        let mut by_size: [Vec<FreeRows>; FREE_ROWS + 1] = Default::default();
        choices.iter().for_each(|&free| by_size[free.count_ones() as usize].push(free));
        let mut sum = 0;
        // The sets that agree in the compared columns have one weight.
        let alike = 1 << plan.first_compared();
        for least in (0..=plan.all()).step_by(alike as usize).filter(|&least| plan.weight(settled, least) > 0)
        {
            let mut products = 0;
            for columns in least..least + alike {
                let size = columns.count_ones().wrapping_sub(settled.count_ones());
                for &free in by_size.get(size as usize).into_iter().flatten() {
                    let other = second.entry(free ^ all_free, columns ^ plan.all());
                    products += u128::from(first.entry(free, columns)) * u128::from(other);
                }
            }
            sum += u128::from(plan.weight(settled, least)) * products;
        }
        sum
    }
}
