//! Translation of the rows: how long one filling can serve, and what it counts in which slot.
//!
//! A row step takes rows from the top to the bottom. If the colour has none of them, it has only shifted and
//! its table still holds. If only some members do, the stem has only shifted, so what those members will
//! become is counted ahead, in spare slots, and moves into place at that step.

use crate::base::bits::members;
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::sides::{Colour, Role};
use crate::split::numbering::v2::{Bundle, MEMBERS, View};

/// How many rows past the board a later step may reach. A dead lane must hold one diagonal of each
/// square, which it does up to 16.
const FURTHEST: usize = 12;
/// A vector picks among this many rows, so those of a page must lie within them.
const ROWS_IN_VECTOR: usize = 16;

/// A member's two rows beside the core, as numbers among the rows of their parity.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TwoRows {
    pub upper: usize,
    pub lower: usize,
}

/// At `row_step`, a member takes over the entries in a spare slot.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub row_step: usize,
    pub member: usize,
    pub page: usize,
    pub slot: usize,
}

/// What each slot of a page counts.
#[derive(Clone, Default)]
pub(super) struct Page(pub Vec<TwoRows>);

impl Page {
    pub(super) fn top(&self) -> usize {
        self.0.iter().map(|rows| rows.upper).min().unwrap_or(0)
    }

    fn has_slot_for(&self, rows: TwoRows) -> bool {
        let top = self.top().min(rows.upper);
        let bottom = self.0.iter().fold(rows.lower, |bottom, rows| bottom.max(rows.lower));
        self.0.len() < MEMBERS && bottom - top < ROWS_IN_VECTOR
    }
}

/// What one filling counts. The first page has the members in their own slots, and any other is all spare.
#[derive(Clone)]
pub(super) struct Filling {
    pub pages: Vec<Page>,
    pub moves: Vec<Move>,
    /// The first row step that it does not serve.
    pub end: usize,
}

/// One anchor of a colour, with that colour's family.
pub(super) struct Anchored<'a> {
    pub bundle: &'a Bundle<'a>,
    pub colour: Colour,
    /// The member of the other colour's family that leaves these rows over.
    pub anchor: usize,
}

impl Anchored<'_> {
    fn view(&self, set: LineSet, role: Role, row_step: usize) -> View {
        self.bundle.walk().view(set, self.colour.rows(role), row_step)
    }

    pub(super) fn anchor_rows(&self, row_step: usize) -> View {
        let taken = self.bundle.families[self.colour.other()].members[self.anchor];
        let left_over = self.bundle.walk().complement(taken, self.colour.rows(Role::Anchor));
        self.view(left_over, Role::Anchor, row_step)
    }

    pub(super) fn core(&self, row_step: usize) -> View {
        self.view(self.bundle.families[self.colour].core, Role::Partner, row_step)
    }

    /// Plans a filling at `row_step` that serves as many later ones as `most_pages` allow. `is_needed` takes
    /// a member and a row step.
    pub(super) fn look_ahead(
        &self,
        row_step: usize,
        most_pages: usize,
        is_needed: impl Fn(usize, usize) -> bool,
    ) -> Filling {
        let walk = self.bundle.walk();
        let family = &self.bundle.families[self.colour];
        // Later windows lie further down the board of this one.
        let distance = |later: usize| (later - row_step) * walk.pace();
        let stem_rows = |later| (self.anchor_rows(later) | self.core(later)) << distance(later);
        let two_rows = |member: LineSet, later: usize| {
            let mut rows = members(self.view(member ^ family.core, Role::Partner, later) << distance(later));
            let mut next = || rows.next().expect("a member has two rows beside its core") / 2;
            TwoRows { upper: next(), lower: next() }
        };

        let mut counted: Vec<_> = family.members.iter().map(|&member| two_rows(member, row_step)).collect();
        let mut filling =
            Filling { pages: vec![Page(counted.clone())], moves: Vec::new(), end: row_step + 1 };
        for later in row_step + 1..walk.steps() {
            if distance(later) > FURTHEST || stem_rows(later) != stem_rows(row_step) {
                break;
            }
            let mut longer = Filling { end: later + 1, ..filling.clone() };
            for member in (0..counted.len()).filter(|&member| is_needed(member, later)) {
                let rows = two_rows(family.members[member], later);
                if counted[member] != rows {
                    counted[member] = rows;
                    longer.count_ahead(rows, later, member);
                }
            }
            if longer.pages.len() > most_pages {
                break;
            }
            filling = longer;
        }
        filling
    }
}

impl Filling {
    fn count_ahead(&mut self, rows: TwoRows, row_step: usize, member: usize) {
        let page = self.pages.iter().position(|page| page.has_slot_for(rows)).unwrap_or(self.pages.len());
        if page == self.pages.len() {
            self.pages.push(Page::default());
        }
        self.moves.push(Move { row_step, member, page, slot: self.pages[page].0.len() });
        self.pages[page].0.push(rows);
    }
}
