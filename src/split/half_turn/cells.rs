//! The placements on some rows, as lanes that are kept together by the columns that they use.

use std::ops::Range;

use super::queens::{Lane, Row, column_of, options_in};
use crate::base::bits::members;
use crate::split::numbering::v3::Lines;

/// Some placements on the same rows. The lanes of a *cell* have the same columns.
#[derive(Default)]
pub(super) struct Cells {
    /// Those past the last cell's are left from earlier.
    lanes: Vec<Lane>,
    /// None is empty.
    cells: Vec<(Lines, Range<u32>)>,
}

/// Working memory for growing. Both lists are by set of columns, and blank between uses.
pub(super) struct Index {
    parents: Vec<[u32; 2]>,
    is_child: Vec<bool>,
    children: Vec<Lines>,
}

impl Index {
    pub(super) const BYTES_PER_SET: u64 = 9;

    pub(super) fn new(lines: usize) -> Self {
        Self { parents: vec![[0; 2]; 1 << lines], is_child: vec![false; 1 << lines], children: Vec::new() }
    }
}

impl Cells {
    /// A cell for each placement. No two may have the same columns, unless they are neighbours.
    pub(super) fn of(placements: &[(Lines, Lane)]) -> Self {
        let mut end = 0;
        let cell = |alike: &[(Lines, Lane)]| {
            end += alike.len() as u32;
            (alike[0].0, end - alike.len() as u32..end)
        };
        let cells = placements.chunk_by(|a, b| a.0 == b.0).map(cell).collect();
        Self { lanes: placements.iter().map(|&(_, lane)| lane).collect(), cells }
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Lines, &[Lane])> {
        self.cells
            .iter()
            .map(|(columns, span)| (*columns, &self.lanes[span.start as usize..span.end as usize]))
    }

    /// Becomes the placements of `parents` with a pair in `row`. `wanted` gives the columns that may follow some others.
    /// False if that might take more than `most_lanes`, which is below 2³².
    #[inline(always)]
    pub(super) fn grow(
        &mut self,
        parents: &Self,
        row: &Row,
        wanted: impl Fn(Lines) -> Lines,
        index: &mut Index,
        most_lanes: usize,
    ) -> bool {
        let open = (row.options | row.options >> 32) as Lines;
        index.children.clear();
        for (columns, span) in &parents.cells {
            index.parents[*columns as usize] = [span.start, span.end];
            for child in members(wanted(*columns) & open).map(|column| columns | 1 << column) {
                if !std::mem::replace(&mut index.is_child[child as usize], true) {
                    index.children.push(child);
                }
            }
        }
        let fits = self.fill(parents, row, index, most_lanes).is_some();
        parents.cells.iter().for_each(|(columns, _)| index.parents[*columns as usize] = [0; 2]);
        index.children.iter().for_each(|&child| index.is_child[child as usize] = false);
        fits
    }

    #[inline(always)]
    fn fill(&mut self, parents: &Self, row: &Row, index: &Index, most_lanes: usize) -> Option<()> {
        self.cells.clear();
        let mut end = 0;
        for &child in &index.children {
            let start = end;
            for option in members(row.options & options_in(child)) {
                let [first, last] = index.parents[(child ^ column_of(option)) as usize];
                let lanes = &parents.lanes[first as usize..last as usize];
                if self.lanes.len() < end + lanes.len() {
                    (end + lanes.len() <= most_lanes).then_some(())?;
                    self.lanes.resize((end + lanes.len() + 4096).min(most_lanes), 0);
                }
                let pair = row.lanes[option];
                for &lane in lanes {
                    // Without a branch, which would be a coin toss.
                    self.lanes[end] = lane | pair;
                    end += usize::from(lane & pair == 0);
                }
            }
            self.cells.extend((end > start).then_some((child, start as u32..end as u32)));
        }
        Some(())
    }
}
