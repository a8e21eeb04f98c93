//! One anchor's table, as a bundle's row steps go by.

use std::ops::Range;

use bytemuck::Zeroable;

use super::filler::{Filler, Stem, diagonals};
use super::layout::Layout;
use super::pages::{Anchored, Filling, Move, Page};
use super::pairs::{HALF_PAGE, LastRows, Target};
use crate::base::simd::{Entries, Slots};
use crate::split::numbering::sides::Role;
use crate::split::numbering::v2::MEMBERS;
use crate::split::worker::Purpose;

#[derive(Default)]
pub(super) struct Table {
    /// From the row step that it is right for, to the last that its moves can make it right for.
    row_steps: Range<usize>,
    /// By page, then tier.
    pages: Vec<Vec<Entries>>,
    moves: Vec<Move>,
}

/// Adds up the two orders that a half page has counted apart.
fn join_halves(entries: &mut Entries) {
    let (own, exchanged) = entries.0.split_at_mut(HALF_PAGE);
    for (own, exchanged) in own.iter_mut().zip(exchanged) {
        *own = own.saturating_add(std::mem::take(exchanged));
    }
}

impl Table {
    pub(super) fn forget(&mut self) {
        self.row_steps = 0..0;
    }

    pub(super) fn serves(&self, row_step: usize) -> bool {
        self.row_steps.contains(&row_step)
    }

    /// The members' entries by tier, if it is right for this row step.
    pub(super) fn at(&self, row_step: usize) -> Option<&[Entries]> {
        (self.serves(row_step) && self.row_steps.start == row_step).then(|| &self.pages[0][..])
    }

    /// Makes it right for `row_step`. `None` if it was stopped.
    pub(super) fn fill<S: Slots>(
        &mut self,
        filler: &mut Filler<S>,
        anchored: &Anchored,
        layout: &Layout,
        (row_step, filling): (usize, Filling),
        purpose: Purpose,
    ) -> Option<()> {
        self.forget();
        self.pages.resize(self.pages.len().max(filling.pages.len()), Vec::new());
        let pages = &mut self.pages[..filling.pages.len()];
        for page in pages.iter_mut() {
            page.reserve_exact(layout.len.saturating_sub(page.len()));
            page.resize(layout.len, Entries::zeroed());
        }

        let walk = anchored.bundle.walk();
        let partner_parity = walk.parity(anchored.colour.rows(Role::Partner), row_step);
        let last_rows = |page: &Page| {
            let top = page.top();
            let rows: Vec<_> =
                page.0.iter().map(|rows| [rows.upper, rows.lower].map(|row| (row - top) as u8)).collect();
            let origin = diagonals(walk.n, 2 * top + partner_parity as usize, 1);
            LastRows::new(filler.simd, &rows, origin)
        };
        let last_rows: Vec<_> = filling.pages.iter().map(last_rows).collect();
        let (anchor_rows, core) = (anchored.anchor_rows(row_step), anchored.core(row_step));
        for sweep in &layout.sweeps {
            let mut targets = Vec::new();
            for (last_rows, page) in last_rows.iter().zip(pages.iter_mut()) {
                // Cleared only now, so that they are still in cache when they are added to.
                let tiers = &mut page[sweep.tiers.clone()];
                tiers.fill(Entries::zeroed());
                targets.push(Target { last_rows, tiers });
            }
            if let Purpose::Count(stopped) = purpose {
                let stem = Stem { anchor_rows, anchor_columns: sweep.anchor_columns, core };
                filler.fill(&stem, layout.lattice(sweep), &mut targets, stopped)?;
                for target in targets.iter_mut().filter(|target| target.last_rows.is_half) {
                    target.tiers.iter_mut().for_each(join_halves);
                }
            }
        }
        self.row_steps = row_step..filling.end;
        self.moves = filling.moves;
        Some(())
    }

    /// Makes it right for a later row step that it [serves](Self::serves).
    pub(super) fn advance(&mut self, row_step: usize) {
        /// This many tiers stay in the first cache for all the moves.
        const STRETCH: usize = 64;
        let due = self.moves.partition_point(|next| next.row_step <= row_step);
        let (own, spare) = self.pages.split_first_mut().expect("a table that serves has a page");
        for (stretch, tiers) in own.chunks_mut(STRETCH).enumerate() {
            for &Move { member, page, slot, .. } in &self.moves[..due] {
                // That spares the loops their checks.
                let (member, slot) = (member % MEMBERS, slot % MEMBERS);
                match page.checked_sub(1) {
                    None => tiers.iter_mut().for_each(|entries| entries.0[member] = entries.0[slot]),
                    Some(page) => {
                        let sources = &spare[page][stretch * STRETCH..];
                        tiers
                            .iter_mut()
                            .zip(sources)
                            .for_each(|(entries, source)| entries.0[member] = source.0[slot]);
                    }
                }
            }
        }
        self.moves.drain(..due);
        self.row_steps.start = row_step;
    }

    #[cfg(test)]
    pub(super) fn corrupt(&mut self) {
        self.pages.iter_mut().flatten().flat_map(|entries| &mut entries.0).for_each(|entry| *entry += 1);
    }
}
