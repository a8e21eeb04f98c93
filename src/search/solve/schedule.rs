//! Which search takes a board: all of them, for as long as each seems to be getting somewhere.
//!
//! Time is reckoned from the work done. No clock is read, so a search on one thread repeats.

use std::ops::ControlFlow;

use super::bounded::{Bounded, Goal};
use super::exact::Choices;
use super::exact::Exact;
use super::formula::lattice::lattices;
use super::local::repair;
use super::tightest::Tightest;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;
use crate::board::{Board, LARGEST_NARROW, Remainder, Solution};

pub(super) const MILLISECOND: u64 = 1_000_000;
/// The dives before the bound is tried, so that an easy board never pays for it, and after.
const DIVES: [usize; 2] = [20, 280];
/// A search that looks to end within this is left to itself.
const SOON: f64 = 1.5e9;
/// Otherwise one that looks slower still gets one part in this many.
const MINORITY: u64 = 8;
/// The room for listing the choices of diagonals, which grows with each try.
const ROOMS: [usize; 2] = [1 << 15, 1 << 20];
/// A board with more choices than this is roomy, and is left undecided if it may be.
const MOST_CHOICES: f64 = 3e7;
/// A try waits until the searches have had this long for each entry, except the first on a board that must be decided.
const NANOSECONDS_PER_ENTRY: u64 = 200;
/// The swaps of one local search.
const SWAPS: usize = 2_000_000;

pub(crate) enum Answer {
    Solved(Solution),
    Refuted,
    Undecided,
}

/// Why a search ended early: with its answer, or cancelled.
type Ending = Result<Answer, Error>;

pub(crate) struct Search {
    backend: Backend,
    seed: u64,
    pub monitor: Monitor,
    /// About the time that all its runs have taken.
    pub nanoseconds: u64,
}

/// Some solution, or `None` if there is none. On one thread, a seed always gives the same.
pub(crate) fn search(
    board: &Board,
    backend: Backend,
    seed: u64,
    monitor: &Monitor,
) -> Result<Option<Solution>, Error> {
    let answer = Search::new(backend, seed, monitor).run(board, u64::MAX)?;
    Ok(if let Answer::Solved(solution) = answer { Some(solution) } else { None })
}

fn found(solution: Solution) -> Ending {
    Ok(Answer::Solved(solution))
}

/// The searches of one board.
#[derive(Default)]
struct Rivals<'a> {
    tightest: Option<Tightest>,
    bounded: Option<Bounded<'a>>,
    exact: Option<Exact<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Tightest,
    Bounded,
    Exact,
}

impl Rivals<'_> {
    /// Each, with the time that it has taken and the share that it has done.
    fn progress(&self) -> impl Iterator<Item = (Rival, u64, f64)> {
        let tightest =
            self.tightest.iter().map(|own| (Rival::Tightest, own.frontier.nanoseconds, own.frontier.done));
        let bounded =
            self.bounded.iter().map(|own| (Rival::Bounded, own.frontier.nanoseconds, own.frontier.done));
        tightest
            .chain(bounded)
            .chain(self.exact.iter().map(|own| (Rival::Exact, own.nanoseconds(), own.supply().done())))
    }

    fn is_exhausted(&self) -> bool {
        self.tightest.as_ref().is_some_and(|search| search.frontier.is_exhausted())
            || self.bounded.as_ref().is_some_and(|search| search.frontier.is_exhausted())
            || self.exact.as_ref().is_some_and(|search| search.is_exhausted)
    }

    /// The one that looks nearest its end, unless another has had too small a part.
    fn next(&self) -> Option<Rival> {
        let left = |&(_, spent, done): &(Rival, u64, f64)| spent as f64 * (1.0 - done) / done.max(1e-300);
        let best = self.progress().min_by(|a, b| left(a).total_cmp(&left(b)))?;
        let starved = self.progress().find(|&(_, spent, _)| MINORITY * spent < best.1 && left(&best) > SOON);
        Some(starved.unwrap_or(best).0)
    }
}

impl Search {
    pub(crate) fn new(backend: Backend, seed: u64, monitor: &Monitor) -> Self {
        Self { backend, seed, monitor: monitor.clone(), nanoseconds: 0 }
    }

    /// The searches that suit any board get about `allowance` nanoseconds. If they have not ended by then, and the
    /// choices of diagonals are too many, the board is left undecided.
    pub(crate) fn run(&mut self, board: &Board, allowance: u64) -> Ending {
        let Some(classic) = board.as_classic() else { return self.under_other_rules(board, allowance) };
        let Some(remainder) = classic.viable_remainder() else { return Ok(Answer::Refuted) };
        let mut rivals = Rivals::default();
        let answer = self
            .race(board, &remainder, &mut rivals, allowance)
            .break_value()
            .unwrap_or(Ok(Answer::Refuted))?;
        self.nanoseconds += MILLISECOND / 8 + rivals.progress().map(|(_, spent, _)| spent).sum::<u64>();
        if let Answer::Solved(solution) = &answer {
            assert!(board.verify(solution.columns()).is_ok(), "a search went wrong");
        }
        Ok(answer)
    }

    fn under_other_rules(&mut self, board: &Board, allowance: u64) -> Ending {
        if board.rules().rules_out(board.size()) || board.conflict().is_some() {
            return Ok(Answer::Refuted);
        }
        let mut tightest = Tightest::for_solving(board, self.backend, self.seed);
        if let ControlFlow::Break(end) = tightest.dive(DIVES[0]) {
            return end.map_or(Ok(Answer::Refuted), found);
        }
        if let Some(solution) = lattices(board, self.seed).next() {
            return found(solution);
        }
        if let Answer::Refuted = self.run(&board.relaxed(), allowance.min(100 * MILLISECOND))? {
            return Ok(Answer::Refuted);
        }
        while !tightest.frontier.is_exhausted() && tightest.frontier.nanoseconds < allowance {
            self.monitor.check()?;
            if let ControlFlow::Break(solution) = tightest.round(rayon::current_num_threads(), true) {
                return found(solution);
            }
        }
        self.nanoseconds += tightest.frontier.nanoseconds;
        Ok(if tightest.frontier.is_exhausted() { Answer::Refuted } else { Answer::Undecided })
    }

    fn heed(&self) -> ControlFlow<Ending> {
        self.monitor.check().map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
    }

    /// It goes on to the end only if there is no solution.
    fn race<'a>(
        &self,
        board: &Board,
        remainder: &'a Remainder,
        rivals: &mut Rivals<'a>,
        allowance: u64,
    ) -> ControlFlow<Ending> {
        let (threads, queens, is_limited) =
            (rayon::current_num_threads(), remainder.rows.len(), allowance < u64::MAX);
        let (mut random, mut repairs) = (Random::new(self.seed), 0);
        let mut repair = |swaps| {
            repair::complete(remainder, &mut random, swaps)
                .map_or(ControlFlow::Continue(()), |solution| ControlFlow::Break(found(solution)))
        };
        let dive = |tightest: &mut Tightest, dives| {
            tightest.dive(dives).map_break(|end| end.map_or(Ok(Answer::Refuted), found))
        };
        self.heed()?;
        if board.size() <= LARGEST_NARROW {
            let tightest = Tightest::for_solving(board, self.backend, self.seed);
            dive(rivals.tightest.insert(tightest), if is_limited { 2 } else { DIVES[0] })?;
        } else if !is_limited || board.size() > Choices::LARGEST {
            // Listing all the free squares takes longer than several local searches, on a large board.
            for _ in 0..=queens / 500 {
                self.heed()?;
                repair((50 * queens * queens).min(SWAPS + 2000 * queens))?;
            }
        }
        rivals
            .bounded
            .insert(Bounded::new(remainder, self.seed))
            .round(1, MILLISECOND, Goal::First)
            .map_break(found)?;

        let mut rooms = ROOMS.iter().filter(|_| board.size() <= Choices::LARGEST).peekable();
        let mut has_dived = is_limited;
        while !rivals.is_exhausted() {
            self.heed()?;
            let spent: u64 =
                rivals.progress().filter(|own| own.0 != Rival::Exact).map(|(_, spent, _)| spent).sum();
            let wait =
                |room| if room == ROOMS[0] && !is_limited { 0 } else { room as u64 * NANOSECONDS_PER_ENTRY };
            let is_due = |&&room: &&usize| spent >= allowance.min(wait(room));
            rivals.exact.take_if(|exact| exact.supply().has_failed());
            if rivals.exact.is_none()
                && let Some(&room) = rooms.next_if(is_due)
            {
                rivals.exact = Exact::new(remainder, self.backend, room);
                continue;
            }
            // A few choices, or none, are done with sooner than one turn of any other search.
            if let Some(exact) = rivals.exact.as_mut().filter(|exact| !is_limited && exact.nanoseconds() == 0)
            {
                exact.round(0).map_break(found)?;
                continue;
            }
            if let Some(tightest) =
                rivals.tightest.as_mut().filter(|_| !std::mem::replace(&mut has_dived, true))
            {
                dive(tightest, DIVES[1])?;
            }
            let is_small = |exact: &Exact| exact.supply().expected_choices() <= MOST_CHOICES;
            match (if spent < allowance { rivals.next() } else { None }, &mut *rivals) {
                (Some(Rival::Tightest), Rivals { tightest: Some(search), .. }) => {
                    search.round(if is_limited { threads } else { 8 * threads }, true)
                }
                (Some(Rival::Bounded), Rivals { bounded: Some(search), .. }) => {
                    search.round(2 * threads, (allowance / 4).min(10 * MILLISECOND), Goal::First)
                }
                (_, Rivals { exact: Some(search), .. }) if spent < allowance || is_small(search) => {
                    search.round(5 * MILLISECOND)
                }
                _ => return ControlFlow::Break(Ok(Answer::Undecided)),
            }
            .map_break(found)?;
            if !is_limited {
                self.monitor.set(rivals.progress().map(|(.., done)| done).fold(0.0, f64::max));
            }
            while rivals.tightest.is_none() && repairs < spent / (200 * MILLISECOND) {
                repair(SWAPS)?;
                repairs += 1;
            }
        }
        ControlFlow::Continue(())
    }
}
