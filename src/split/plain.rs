//! The split by shared cores, written plainly: the step between `formula` and the fast code.
//!
//! It works from a unit's [`Terms`] alone, so it serves every version, and it shares no code with the
//! fast fillers. It has no vectors, no translation and no narrow counters.

use std::collections::BTreeMap;

use super::worker::{Stopped, UnitWorker};
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::split::numbering::Numbering;
use crate::split::numbering::terms::Terms;

pub(crate) struct Plain<'a>(pub &'a Numbering);

/// The diagonals that some queens of one colour hold. One such placement is a *lane*.
type Lane = u64;
/// Lanes by the partner's columns that they use.
type Cells = BTreeMap<u64, Vec<Lane>>;

/// The even lines, and the odd ones.
const PARITY: [u64; 2] = [0x5555_5555, 0xaaaa_aaaa];

impl UnitWorker for Plain<'_> {
    fn subtotal(&mut self, unit: u64, stopped: Stopped) -> Result<u128, Error> {
        self.0.terms(unit).iter().map(|terms| self.sum(terms, stopped)).sum()
    }

    fn rehearse(&mut self, _unit: u64) {}
}

impl Plain<'_> {
    fn sum(&self, terms: &Terms, stopped: Stopped) -> Result<u128, Error> {
        let all = below(self.0.problem.n());
        let spaced =
            |parity: usize| move |&set: &u16| members(set).map(|i| 1 << (2 * i + parity)).sum::<u64>();
        let columns =
            [0, 1].map(|parity| terms.columns[parity].iter().map(spaced(parity)).collect::<Vec<_>>());
        // Each set of the shorter list anchors one table of each colour, over the longer.
        let short = usize::from(columns[1].len() < columns[0].len());
        let other_rows: Vec<_> = terms.rows.iter().map(|rows| rows ^ all).collect();
        let mut sum = 0;
        for (anchor_at, &anchor) in columns[short].iter().enumerate() {
            let first = self.table(&terms.rows, (terms.colour + short) % 2, anchor, 1 - short, stopped)?;
            let other_anchor = anchor ^ (all & PARITY[short]);
            let second =
                self.table(&other_rows, (terms.colour + short + 1) % 2, other_anchor, 1 - short, stopped)?;
            for (partner_at, &partner) in columns[1 - short].iter().enumerate() {
                let at = if short == 0 { [anchor_at, partner_at] } else { [partner_at, anchor_at] };
                let [own, other] = [partner, partner ^ (all & PARITY[1 - short])].map(packed);
                for index in 0..terms.rows.len() {
                    sum += u128::from((terms.weight)(index, at))
                        * u128::from(first[index][own])
                        * u128::from(second[index][other]);
                }
            }
        }
        Ok(sum)
    }

    /// For each of `rows`, the placements by the partner's columns, which have parity `parity`. The anchor
    /// is the rows of parity `anchor_parity`, on exactly `anchor_columns`.
    fn table(
        &self,
        rows: &[u64],
        anchor_parity: usize,
        anchor_columns: u64,
        parity: usize,
        stopped: Stopped,
    ) -> Result<Vec<Vec<u64>>, Error> {
        let n = self.0.problem.n();
        let (mut table, columns) = (vec![vec![0; 1 << n.div_ceil(2)]; rows.len()], below(n) & PARITY[parity]);
        let mut waiting: Vec<usize> = (0..rows.len()).collect();
        while let Some(&first) = waiting.first() {
            if stopped() {
                return Err(Error::Cancelled);
            }
            // All but two of a partner's rows are a core. Take the one that most of those waiting share.
            let (anchor, partner) =
                (rows[first] & PARITY[anchor_parity], rows[first] & !PARITY[anchor_parity]);
            let has = |shared: u64| move |index: &usize| rows[*index] & shared == shared;
            let cores = members(partner)
                .flat_map(|a| members(partner & below(a)).map(move |b| partner ^ 1 << a ^ 1 << b));
            let core = cores
                .max_by_key(|core| waiting.iter().copied().filter(has(anchor | core)).count())
                .unwrap_or(partner);
            let family: Vec<usize>;
            (family, waiting) = waiting.into_iter().partition(has(anchor | core));

            let anchors =
                self.grow(vec![0], anchor, anchor_columns).remove(&anchor_columns).unwrap_or_default();
            for (used, lanes) in self.grow(anchors, core, columns) {
                let spared = self.spared(
                    &lanes,
                    family.iter().fold(0, |all, &index| all | rows[index]) ^ anchor ^ core,
                    columns ^ used,
                );
                for &index in &family {
                    let last: Vec<_> = members(rows[index] ^ anchor ^ core).collect();
                    let [upper, lower] = last[..] else {
                        table[index][packed(used)] += lanes.len() as u64;
                        continue;
                    };
                    for (c, first) in &spared[upper] {
                        for (d, second) in spared[lower]
                            .iter()
                            .filter(|(d, _)| ![0, lower - upper].contains(&c.abs_diff(*d)))
                        {
                            let both = first.iter().zip(second).map(|(a, b)| u64::from((a & b).count_ones()));
                            table[index][packed(used | 1 << c | 1 << d)] += both.sum::<u64>();
                        }
                    }
                }
            }
        }
        Ok(table)
    }

    /// Adds to `lanes` a queen in each of `rows`, in every way within `columns`.
    fn grow(&self, lanes: Vec<Lane>, rows: u64, columns: u64) -> Cells {
        members(rows).fold(Cells::from([(0, lanes)]), |cells, row| {
            let mut next = Cells::new();
            for (used, lanes) in cells {
                for column in members(columns & !used & self.0.problem.open_rows[row]) {
                    let (queen, cell) =
                        (self.diagonals(row, column), next.entry(used | 1 << column).or_default());
                    cell.extend(lanes.iter().filter(|&lane| lane & queen == 0).map(|lane| lane | queen));
                }
            }
            next
        })
    }

    /// By row, each open column and a bit for each lane that leaves that square free.
    fn spared(&self, lanes: &[Lane], rows: u64, columns: u64) -> Vec<Vec<(usize, Vec<u64>)>> {
        let mut holders = vec![[0u64; 64]; lanes.len().div_ceil(64)];
        for (index, &lane) in lanes.iter().enumerate() {
            members(lane).for_each(|diagonal| holders[index / 64][diagonal] |= 1 << (index % 64));
        }
        let square = |row, column| {
            let held = |holders: &[u64; 64]| {
                members(self.diagonals(row, column)).fold(0, |held, diagonal| held | holders[diagonal])
            };
            (
                column,
                holders
                    .iter()
                    .zip(lanes.chunks(64))
                    .map(|(holders, lanes)| below(lanes.len()) & !held(holders))
                    .collect(),
            )
        };
        let in_row = |(row, &open): (usize, &u64)| {
            members(if rows >> row & 1 == 1 { open & columns } else { 0 })
                .map(|column| square(row, column))
                .collect()
        };
        self.0.problem.open_rows.iter().enumerate().map(in_row).collect()
    }

    fn diagonals(&self, row: usize, column: usize) -> Lane {
        1 << ((row + column) / 2) | 1 << (32 + (row + self.0.problem.n() - 1 - column) / 2)
    }
}

/// Columns of one parity, as a small index.
fn packed(columns: u64) -> usize {
    members(columns).map(|column| 1 << (column / 2)).sum()
}
