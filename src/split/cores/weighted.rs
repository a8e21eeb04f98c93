//! A bundle with the weights of all its units, and its entries by plain enumeration.

use std::array::from_fn;

use super::product::Grid;
use crate::base::bits::below;
use crate::split::geometry::{Part, SubBoard, count_placements};
use crate::split::numbering::lines::{LineSet, of_parity};
use crate::split::numbering::moment::MomentBound;
use crate::split::numbering::sides::{Colour, Parity, Role};
use crate::split::numbering::v2::{Bundle, Choice, Plan, Weights, queens, spaced};

/// The weights of a unit's choices. They are zero for rows that have no placement.
#[derive(Clone, Copy, Default)]
pub(super) struct Grids {
    pub untied: Grid<u32>,
    pub tied: Grid<u32>,
}

/// Names one entry of a bundle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub colour: Colour,
    pub choice: Choice,
    pub row_step: usize,
    pub column_step: usize,
    /// A position among the slice's odd column sets.
    pub set: usize,
}

pub(super) struct Weighted<'a> {
    pub number: u64,
    pub bundle: Bundle<'a>,
    /// By row step.
    pub grids: Vec<Grids>,
    /// By the parity of the rows, then of the columns.
    sub_boards: [[SubBoard; 2]; 2],
}

impl<'a> Weighted<'a> {
    pub(super) fn new(plan: &'a Plan, number: u64) -> Self {
        let n = plan.walk.n;
        let bundle = plan.bundle(number);
        let bounds =
            Colour::BOTH.map(|colour| MomentBound::new(n, queens(n, bundle.slice.layer.number, colour)));
        let at_row_step = |row_step| {
            let mut grids = Grids::default();
            for choice @ [first, second] in bundle.choices() {
                let rows = bundle.rows(choice, row_step);
                if bounds[Colour::First].allows(rows) && bounds[Colour::Second].allows(rows ^ below(n)) {
                    let Weights { untied, tied } = bundle.weights(choice, row_step);
                    grids.untied[second][first] = untied;
                    grids.tied[second][first] = tied;
                }
            }
            grids
        };
        let grids = (0..plan.walk.steps()).map(at_row_step).collect();
        let open_rows = vec![below(n); n];
        let sub_boards = from_fn(|rows| from_fn(|columns| SubBoard::new(&open_rows, rows, columns)));
        Self { number, bundle, grids, sub_boards }
    }

    pub(super) fn counts(&self, [first, second]: Choice, row_step: usize) -> bool {
        self.grids[row_step].untied[second][first] > 0
    }

    /// Whether the unit uses a member's entries in the table of one of `colour`'s anchors.
    pub(super) fn needs(&self, colour: Colour, anchor: usize, member: usize, row_step: usize) -> bool {
        let mut choice = [anchor; 2];
        choice[colour] = member;
        self.counts(choice, row_step)
    }

    /// `odd_columns` are the slice's.
    pub(super) fn enumerate(&self, spot: Spot, odd_columns: &[LineSet]) -> u64 {
        let Spot { colour, choice, row_step, column_step, set } = spot;
        let walk = self.bundle.walk();
        let own = |lines: u64| if colour == Colour::First { lines } else { lines ^ below(walk.n) };
        let rows = own(self.bundle.rows(choice, row_step));
        let partner_columns = spaced(odd_columns[set], walk.parity(Parity::Odd, column_step));
        let columns = own(self.bundle.slice.anchor_columns(column_step) | partner_columns);
        count_placements(Role::BOTH.map(|role| {
            let row_parity = walk.parity(colour.rows(role), row_step);
            let column_parity = walk.parity(role.columns(), column_step);
            Part {
                board: &self.sub_boards[row_parity][column_parity],
                rows: of_parity(rows, row_parity as usize),
                columns: of_parity(columns, column_parity as usize),
            }
        }))
    }
}
