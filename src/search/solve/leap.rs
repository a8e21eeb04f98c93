//! The next solutions in lexicographic order, found by asking about prefixes and not by walking up to them.
//!
//! It goes row by row, from the left. A prefix that is refuted is passed over, and one with few solutions gives them all.
//! Any other is entered: either it has solutions in plenty, or its children are tight enough to decide.

use super::complete::{MILLISECOND, Want};
use super::means::Means;
use super::race::{self, Race, Verdict};
use super::schedule::{self, Roomy};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Remainder, Solution};

/// The time that the general searches get for a prefix.
const ALLOWANCE: u64 = 2 * MILLISECOND;
/// They also get one part in so many of the leap's time so far. On a constrained board they may be the only way out of a
/// dead prefix.
const PARTS_ON_AN_EMPTY_BOARD: u64 = 256;
const PARTS_ON_A_CONSTRAINED_ONE: u64 = 4;
/// How long after its first solution a whole board is searched, for a caller who may want only a few.
const SHORT_WAIT: u64 = 200 * MILLISECOND;

/// How many solutions the caller is likely to take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Appetite {
    All,
    UpTo(u64),
    Unknown,
}

impl Appetite {
    /// A board with more solutions than this is quicker to leap through than to search whole.
    fn plenty(self) -> u64 {
        match self {
            Self::All => u64::MAX,
            Self::UpTo(most) => most.saturating_mul(16).max(1),
            Self::Unknown => 100_000,
        }
    }

    /// Whether it is sure to take a good part of so many.
    fn takes_much_of(self, solutions: f64) -> bool {
        match self {
            Self::All => true,
            Self::UpTo(most) => 4.0 * most as f64 >= solutions,
            Self::Unknown => false,
        }
    }
}

/// A place in the order of solutions.
pub(crate) struct Place {
    /// For the first so many of the rows that are filled.
    pub columns: Vec<u32>,
    /// Whether it is before all that begin with them, or after.
    pub is_before: bool,
}

pub(crate) struct Leap {
    /// All that it has passed, in order.
    pub solutions: Vec<Solution>,
    /// The columns that it has come to stand before, which are at peace. `None` at the end of the order.
    pub next: Option<Vec<u32>>,
    pub nanoseconds: u64,
}

pub(crate) struct Leaper<'a> {
    pub board: &'a Board,
    /// Those that a prefix fills, in order. Any row between them has a given queen.
    pub rows: &'a [usize],
    /// Whether the user has constrained it. A listing of classes blocks some squares of an empty board.
    pub is_constrained: bool,
    pub means: &'a Means,
}

impl Leaper<'_> {
    /// All the solutions after a place, if the whole board has few. They must come soon, unless many of them are wanted.
    pub(crate) fn to_the_end(
        &self,
        from: &Place,
        appetite: Appetite,
    ) -> Result<Option<Vec<Solution>>, Error> {
        let most = self.means.most_kept(self.board.size()).min(appetite.plenty());
        // An early guess can be far too high.
        let too_many = appetite.plenty().min(1000 * most) as f64;
        let mut first_found_at = None;
        let give_up = |race: &Race| {
            if race.most_found() == 0 {
                return None;
            }
            let waited = race.nanoseconds() - *first_found_at.get_or_insert(race.general_nanoseconds());
            let expected = race.expected_solutions();
            (expected > too_many || (waited > SHORT_WAIT && !appetite.takes_much_of(expected)))
                .then_some(Roomy)
        };
        let want = Want { most: most.into(), is_kept: true };
        let means = self.means.without_progress();
        let Verdict::All(mut found) =
            race::run(self.board, want, &means, &mut 0, |race| schedule::every(race, give_up))?
        else {
            return Ok(None);
        };
        found.solutions.retain(|solution| {
            let own = self.rows.iter().map(|&row| solution[row]).take(from.columns.len());
            let order = own.cmp(from.columns.iter().copied());
            order.is_gt() || (order.is_eq() && from.is_before)
        });
        found.solutions.sort_unstable();
        Ok(Some(found.solutions))
    }

    /// Goes on until it has passed some solutions, of which there are fewer than `wanted`, or until it stands before a
    /// prefix that fills all the rows and may lead to one.
    pub(crate) fn leap(&self, from: Place, wanted: u64) -> Result<Leap, Error> {
        let leap = self.search(from, wanted.min(self.means.most_kept(self.board.size())));
        self.means.monitor.set_row(None);
        leap
    }

    fn search(&self, from: Place, wanted: u64) -> Result<Leap, Error> {
        let mut leap = Leap { solutions: Vec::new(), next: None, nanoseconds: 0 };
        let relaxed = self.board.relaxed();
        let Some(remainder) = relaxed.classic_for("a leap")?.remainder() else { return Ok(leap) };
        let mut cursor = Cursor { leaper: self, remainder, prefix: from.columns };
        let mut is_somewhere = from.is_before || cursor.pass();
        // A solution answers for all of its own prefixes.
        let mut witness: Vec<u32> = Vec::new();
        while is_somewhere && leap.solutions.is_empty() {
            let verdict = match cursor.last_queen() {
                Some(queen) if !witness.starts_with(&cursor.prefix) && !self.board.is_given(queen) => {
                    self.means.monitor.set_row(Some(queen.row));
                    self.attempt(&cursor, wanted, &mut leap.nanoseconds)?
                }
                _ => Verdict::Undecided(Roomy),
            };
            match verdict {
                Verdict::All(found) => {
                    leap.solutions = found.solutions;
                    is_somewhere = cursor.pass();
                    continue;
                }
                Verdict::Enough(found) if wanted == 1 => {
                    witness = self.rows.iter().map(|&row| found.solutions[0][row]).collect();
                }
                Verdict::Enough(_) | Verdict::Undecided(Roomy) => {}
            }
            if cursor.prefix.len() == self.rows.len() {
                break;
            }
            is_somewhere = cursor.enter();
        }
        leap.solutions.sort_unstable();
        leap.next = is_somewhere.then_some(cursor.prefix);
        Ok(leap)
    }

    fn attempt(&self, cursor: &Cursor, wanted: u64, nanoseconds: &mut u64) -> Result<Verdict<Roomy>, Error> {
        let mut placed = self.board.clone();
        cursor.queens().try_for_each(|queen| placed.place(queen))?;
        let parts = if self.is_constrained { PARTS_ON_A_CONSTRAINED_ONE } else { PARTS_ON_AN_EMPTY_BOARD };
        let allowance = ALLOWANCE + *nanoseconds / parts;
        let want = Want { most: wanted.into(), is_kept: true };
        let means = self.means.without_progress();
        race::run(&placed, want, &means, nanoseconds, |race| schedule::attempt(race, wanted, allowance))
    }
}

/// Steps through the prefixes whose queens are at peace. Each step returns false at the end of the order.
struct Cursor<'a> {
    leaper: &'a Leaper<'a>,
    remainder: Remainder,
    prefix: Vec<u32>,
}

impl Cursor<'_> {
    fn queens(&self) -> impl Iterator<Item = Square> {
        self.leaper.rows.iter().zip(&self.prefix).map(|(&row, &column)| Square::new(row, column as usize))
    }

    fn last_queen(&self) -> Option<Square> {
        self.queens().last()
    }

    /// To its first child, or past it if it has none.
    fn enter(&mut self) -> bool {
        self.extend(0) || self.pass()
    }

    /// To the next that does not begin with it.
    fn pass(&mut self) -> bool {
        while let Some(last) = self.prefix.pop() {
            if self.extend(last as usize + 1) {
                return true;
            }
        }
        false
    }

    /// Adds the first free column of the next row from this one on, if there is one.
    fn extend(&mut self, from: usize) -> bool {
        let board = self.leaper.board;
        let row = self.leaper.rows[self.prefix.len()];
        let is_vacant = self.remainder.rows.binary_search(&row).is_ok();
        let is_free = |&column: &usize| {
            let square = Square::new(row, column);
            let is_open = is_vacant
                && self.remainder.is_open(row, column)
                && self.remainder.columns.binary_search(&column).is_ok();
            let spares = |queen| board.rules().fault(queen, square, board.size()).is_none();
            (is_open || board.is_given(square)) && self.queens().all(spares)
        };
        let column = (from..board.size()).find(is_free);
        self.prefix.extend(column.map(|column| column as u32));
        column.is_some()
    }
}
