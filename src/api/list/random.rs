//! Solutions in a random order: a shuffle of all of them where they are few, and otherwise draws from probes.
//!
//! Which it is depends only on the board and the seed. Memory and the limit can end a listing, but never change it.

use std::collections::HashSet;
use std::ops::ControlFlow;

use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::{Event, Monitor};
use crate::base::random::{Random, scrambled};
use crate::base::simd::Backend;
use crate::board::Board;
use crate::search::approximate::{Draw, Prospect};

/// A board that looks to have no more solutions than this, with no more queens in all, is shuffled.
const FEW_SOLUTIONS: u64 = 1 << 21;
const FEW_QUEENS: u64 = 1 << 26;
/// Past this size an empty board has far more than that, under any rules and even by classes, unless it has none.
const LARGEST_SHUFFLED_EMPTY: usize = 22;
/// A board that cannot be probed is not listed either, if it has more rows than this to fill.
const MOST_VACANT_ROWS: usize = 128;
/// Once one in so many of all solutions has been drawn, the rest are listed and shuffled. Draws alone could never end.
const DRAWN_ONE_IN: f64 = 16.0;
/// The memory to know a solution again, while the table of them grows.
const BYTES_TO_KNOW: u64 = 64;
/// The least memory for a listing, besides the program's.
pub(super) const LEAST_BYTES: u64 = 8 << 20;

/// Calls its second argument with each solution in order, until that breaks. It may use the memory that is its first.
pub(super) type InOrder<'a> =
    dyn Fn(Option<u64>, &mut dyn FnMut(&[u32]) -> ControlFlow<()>) -> Result<(), Error> + 'a;
/// Takes a solution, and whether another is sure to follow at once.
pub(super) type Emit<'a> = dyn FnMut(&[u32], bool) -> ControlFlow<()> + 'a;

pub(super) struct RandomOrder<'a> {
    pub board: &'a Board,
    pub unique: bool,
    pub limit: Option<u64>,
    pub seed: u64,
    pub backend: Backend,
    pub memory: Option<u64>,
    pub monitor: &'a Monitor,
    pub in_order: &'a InOrder<'a>,
}

impl RandomOrder<'_> {
    pub(super) fn run(&self, emit: &mut Emit) -> Result<(), Error> {
        let n = self.board.size();
        let few = FEW_SOLUTIONS.min(FEW_QUEENS / n.max(1) as u64);
        // The estimate that calls them few may be somewhat low.
        let most = 2 * few;
        let is_large =
            self.board.is_empty() && n > LARGEST_SHUFFLED_EMPTY && !self.board.rules().rules_out(n);
        let Some(board) = self.board.as_classic().filter(|_| !self.unique && n <= Draw::LARGEST) else {
            let cause = format!(
                "only the solutions of a classic board up to N = {} can be drawn at random, and not its classes",
                Draw::LARGEST
            );
            let too_many = Error::Unsupported(format!("there are too many solutions to shuffle; {cause}"));
            if is_large || n.saturating_sub(self.board.given().count()) > MOST_VACANT_ROWS {
                return Err(too_many);
            }
            return self.shuffle(&HashSet::new(), most, too_many, emit);
        };
        if is_large {
            self.needed_limit()?;
        }
        self.check_memory(Draw::bytes(n).max(LEAST_BYTES))?;
        match Draw::prospect(board, few, self.seed, self.backend, self.monitor)? {
            Prospect::Few => self.shuffle(&HashSet::new(), most, Draw::too_uneven(), emit),
            Prospect::Many { draw, solutions } => self.draw(*draw, solutions, emit),
            Prospect::Uneven => Err(Draw::too_uneven()),
        }
    }

    fn needed_limit(&self) -> Result<u64, Error> {
        let cause = "there are too many solutions to shuffle them all, so a random order needs a limit";
        self.limit.ok_or_else(|| Error::Unsupported(cause.into()))
    }

    fn draw(&self, mut draw: Draw, solutions: f64, emit: &mut Emit) -> Result<(), Error> {
        let limit = self.needed_limit()?;
        let most_drawn = (solutions / DRAWN_ONE_IN) as u64;
        let listed = if limit > most_drawn { solutions as u64 } else { 0 };
        let needed =
            limit.min(most_drawn).saturating_mul(BYTES_TO_KNOW).saturating_add(self.bytes_to_hold(listed));
        self.check_memory(needed.saturating_add(Draw::bytes(self.board.size())))?;

        let mut seen = HashSet::new();
        let mut flow = ControlFlow::Continue(());
        while flow.is_continue() && (seen.len() as u64) < most_drawn {
            let mut fresh = draw.next_solutions()?;
            fresh.retain(|columns| seen.insert(fingerprint(columns)));
            flow = fresh.iter().enumerate().try_for_each(|(place, columns)| {
                assert!(self.board.verify(columns).is_ok(), "a probe went wrong");
                emit(columns, place + 1 < fresh.len())
            });
            self.monitor.set(seen.len() as f64 / limit as f64);
        }
        if flow.is_continue() {
            self.shuffle(&seen, u64::MAX, Draw::too_uneven(), emit)?;
        }
        self.monitor.tell(Event::Drawn { distance: draw.distance() });
        Ok(())
    }

    /// Gives all the solutions but those that have been `seen`, unless they are more than `most`.
    fn shuffle(
        &self,
        seen: &HashSet<u128>,
        most: u64,
        too_many: Error,
        emit: &mut Emit,
    ) -> Result<(), Error> {
        let n = self.board.size();
        let mut held: Vec<u16> = Vec::new();
        let mut count = 0;
        let mut room = Ok(());
        (self.in_order)(self.memory.map(listing_bytes), &mut |columns| {
            if seen.is_empty() || !seen.contains(&fingerprint(columns)) {
                count += 1;
                let bytes = seen.len() as u64 * BYTES_TO_KNOW + self.bytes_to_hold(count);
                room = self
                    .check_memory(bytes)
                    .and_then(|()| held.try_reserve(n).map_err(|_| Error::OutOfMemory));
                if room.is_err() || count > most {
                    return ControlFlow::Break(());
                }
                held.extend(columns.iter().map(|&column| column as u16));
            }
            ControlFlow::Continue(())
        })?;
        if count > most {
            return Err(too_many);
        }
        room?;

        let count = count as usize;
        let mut random = Random::new(scrambled(self.seed));
        let mut columns = Vec::new();
        for left in (1..=count).rev() {
            self.monitor.check()?;
            let place = random.below(left) * n;
            columns.clear();
            columns.extend(held[place..][..n].iter().map(|&column| u32::from(column)));
            held.copy_within((left - 1) * n..left * n, place);
            if emit(&columns, left > 1).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn bytes_to_hold(&self, solutions: u64) -> u64 {
        solutions.saturating_mul((self.board.size() * size_of::<u16>()) as u64)
    }

    /// Refuses unless so many bytes can be held beside a listing.
    fn check_memory(&self, bytes: u64) -> Result<(), Error> {
        Error::check_memory(bytes.saturating_mul(2).saturating_add(PROGRAM_BYTES), self.memory)
    }
}

/// The listing gets half of the memory that the program leaves.
fn listing_bytes(memory: u64) -> u64 {
    memory / 2 + PROGRAM_BYTES / 2
}

/// Two solutions have the same one only by a chance that is too small ever to meet.
fn fingerprint(columns: &[u32]) -> u128 {
    let half = |start: u64| columns.iter().fold(start, |hash, &column| scrambled(hash ^ u64::from(column)));
    u128::from(half(1 << 32)) << 64 | u128::from(half(2 << 32))
}
