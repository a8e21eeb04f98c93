//! Fills tables: for one colour and given rows, the number of placements on each set of columns.
//!
//! A colour is two sub-boards that share only diagonals. Placements on the anchor's sub-board go
//! into vector lanes; placements on the partner's are tried against all the lanes at once.
//!
//! ```text
//! lanes    | a a a a a a a a | a a a . . . . . | b b b b b . . . | d d . . . . . . |   8 to a group
//! cell     |        0        |        0        |        1        |        3        |   column set
//! plane    | 1 0 0 1 1 0 1 0 | 0 1 1 0 0 0 0 0 | 1 0 0 0 1 0 0 0 | 0 1 0 0 0 0 0 0 |   1: spares a square
//! popcount |        4        |        2        |        2        |        1        |   a byte per group
//! fold     |   cell 0: 6     |   cell 1: 2     |   cell 2: 0     |   cell 3: 1     |   added to the table
//! ```
//!
//! 1. `lanes` lists the anchor's placements, cell by cell.
//! 2. `filter` places all but the last four partner queens, keeping the lanes that spare them.
//! 3. `planes` turns the lanes left into one bit plane per diagonal.
//! 4. `leaf` ANDs planes for each way to place the last four queens, which `catalogue` and `program` list.
//! 5. `fold` adds the popcounts of each cell to the `table`.
//!
//! A colour so crowded that few lanes survive goes from step 2 to `sparse` instead. Cells that
//! a reflection makes equal to others get no lanes, and are copied at the end.
//!
//! The partners of a family have their filtered rows in common, so steps 1 to 3 run once for all.

use super::catalogue::TAIL;
use super::colour::{Colour, Target};
use super::filter::{Branch, Filter, Survey};
use super::lanes::{LaneSource, Lanes};
use super::leaf::Leaf;
use super::reflection::copy_cells;
use super::sparse::Sparse;
use super::tuning::Tuning;
use crate::base::bits::members;
use crate::base::simd::{Simd, vectorised};
use crate::split::geometry::Placement;
use crate::split::numbering::lines::LineSet;

/// One thread's working memory for filling tables.
pub(super) struct Filler<S: Simd> {
    simd: S,
    tuning: Tuning,
    /// The one last used comes first. The other is likely the other colour's, and may serve again.
    sources: [LaneSource; 2],
    root: Lanes,
    /// One for each filtered row.
    filters: Vec<Filter<S>>,
    survey: Box<Survey<S>>,
    leaf: Leaf<S>,
    sparse: Sparse<S>,
}

impl<S: Simd> Filler<S> {
    pub(super) fn new(simd: S, tuning: Tuning) -> Self {
        let filters = (0..16 - TAIL).map(|_| Filter::new(simd)).collect();
        let (sources, root) = Default::default();
        Self {
            simd,
            tuning,
            sources,
            root,
            filters,
            survey: Survey::new(simd),
            leaf: Leaf::new(simd),
            sparse: Sparse::new(simd),
        }
    }

    /// Fills blank targets, whose partners must be of one size. `None` if it was stopped.
    pub(super) fn fill(
        &mut self,
        colour: &Colour,
        targets: &mut [Target<S>],
        stopped: &dyn Fn() -> bool,
    ) -> Option<()> {
        let Some(first) = targets.first() else { return Some(()) };
        let depth = (first.partner.count_ones() as usize).saturating_sub(TAIL);
        let shared = targets.iter().fold(!0, |shared, target| shared & target.partner);
        let mut filtered = colour.boards[1].central_first(shared);
        if filtered.len() < depth {
            // Too few rows in common: those with one more shared row go first, then the others.
            let differing = targets.iter().fold(0, |rows, target| rows | target.partner) & !shared;
            let row = colour.boards[1].central_first(differing)[0];
            targets.sort_by_key(|target| target.partner >> row & 1 == 0);
            let (with, without) =
                targets.split_at_mut(targets.partition_point(|t| t.partner >> row & 1 == 1));
            self.fill(colour, with, stopped)?;
            return self.fill(colour, without, stopped);
        }
        filtered.truncate(depth);

        let cells = colour.axes[0].len;
        if !self.sources[0].serves(colour) {
            self.sources.swap(0, 1);
        }
        self.sources[0].prepare(self.simd, colour);
        let crowded = colour.crowded && depth > 0;
        let partners: Vec<_> = targets.iter().map(|target| target.partner).collect();
        let filtered_rows: LineSet = filtered.iter().map(|row| 1 << row).sum();
        let tails: Vec<_> = partners.iter().map(|rows| rows ^ filtered_rows).collect();
        // Unless the colour is crowded, a lane with room in the shared rows nearly always suits a partner.
        let mut remaining = vec![if crowded { partners } else { vec![shared] }];
        for (depth, row) in filtered.iter().enumerate() {
            remaining.push(remaining[depth].iter().map(|rows| rows ^ 1 << row).collect());
        }
        let finish = if crowded {
            self.sparse.prepare(targets.len());
            Finish::Sparse(&mut self.sparse)
        } else {
            self.leaf.prepare(colour, &tails);
            Finish::Dense(&mut self.leaf)
        };
        let survey = &mut self.survey;
        let mut descent = Descent {
            colour,
            filtered: &filtered,
            remaining: &remaining[1..],
            targets,
            survey,
            finish,
            stopped,
        };
        let (tile, mut next) = (cells.div_ceil(cells.div_ceil(self.tuning.cells)), 0);
        while next < cells {
            let tile = next..cells.min(next + tile);
            next = self.sources[0].list(self.simd, colour, tile, self.tuning.lanes, &mut self.root);
            descent.descend(&self.root, Placement::default(), &mut self.filters)?;
        }
        if crowded {
            self.sparse.flush(colour, &tails, targets);
        }
        if let Some(reflection) = colour.reflection {
            let mut tables: Vec<_> = targets.iter_mut().map(|target| &mut *target.table).collect();
            vectorised!(self.simd, copy_cells(self.simd, reflection, &mut tables));
        }
        Some(())
    }
}

/// How the last four queens are placed.
enum Finish<'a, S: Simd> {
    Dense(&'a mut Leaf<S>),
    Sparse(&'a mut Sparse<S>),
}

/// The search over the partner's filtered rows.
struct Descent<'a, 'b, S: Simd> {
    colour: &'a Colour<'a>,
    filtered: &'a [usize],
    /// After each filtered row, the rows that need room: for each target, or once for them all.
    remaining: &'a [Vec<LineSet>],
    targets: &'a mut [Target<'b, S>],
    survey: &'a mut Survey<S>,
    finish: Finish<'a, S>,
    stopped: &'a dyn Fn() -> bool,
}

impl<S: Simd> Descent<'_, '_, S> {
    /// `lanes` are those that the queens of `prefix` leave alive.
    fn descend(&mut self, lanes: &Lanes, prefix: Placement, filters: &mut [Filter<S>]) -> Option<()> {
        if (self.stopped)() {
            return None;
        }
        let (board, depth) = (self.colour.boards[1], prefix.columns.count_ones() as usize);
        let branch =
            || Branch { board, prefix, row: self.filtered[depth], remaining: &self.remaining[depth] };
        match (&mut self.finish, self.filtered.len() - depth) {
            _ if lanes.len() == 0 => {}
            (Finish::Dense(leaf), 0) => leaf.count(lanes, self.colour, prefix, self.targets),
            (Finish::Sparse(sparse), 1) => {
                sparse.count(self.survey, lanes, branch(), self.colour, self.targets)
            }
            _ => {
                let (filter, deeper) = filters.split_first_mut().expect("there is a filter for each row");
                let row = self.filtered[depth];
                filter.prepare(self.survey, lanes, branch());
                for column in members(board.free(prefix, row)) {
                    self.descend(
                        filter.survivors(lanes, column),
                        board.with_queen(prefix, row, column),
                        deeper,
                    )?;
                }
            }
        }
        Some(())
    }
}
