//! Which search takes a board: all of them, for as long as each seems to be getting somewhere.

use std::ops::ControlFlow;

use super::bounded::{Bounded, Goal, bytes_per_stint};
use super::position::Position;
use super::tightest::Tightest;
use super::{repair, sums};
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;
use crate::board::{Board, LARGEST_NARROW, Remainder, Solution};

const MILLISECOND: u64 = 1_000_000;
/// The dives before the bound is tried, so that an easy board never pays for it, and after.
const DIVES: [usize; 2] = [20, 280];
/// A search that looks to end within this is left to itself.
const SOON: f64 = 1.5e9;
/// Otherwise the one that looks slower still gets one part in this many.
const MINORITY: u64 = 8;
/// The steps for the sums of diagonals, which grow with each try. A try cannot be cancelled, hence the limit.
const FIRST_STEPS: u64 = 5000;
const GROWTH: u64 = 8;
const MOST_STEPS: u64 = 1 << 25;
/// A try waits until the searches have had this long for each of its steps.
const NANOSECONDS_PER_STEP: u64 = 50;
/// The swaps of one local search.
const SWAPS: usize = 2_000_000;

/// Why a search ended early: with its answer, or cancelled.
type Verdict = Result<Option<Solution>, Error>;

/// Some solution, or `None` if there is none. On one thread, a seed always gives the same.
pub(crate) fn search(board: &Board, backend: Backend, seed: u64, monitor: &Monitor) -> Verdict {
    let Some(remainder) = board.viable_remainder() else {
        return Ok(None);
    };
    let ended = match board.size() {
        ..=LARGEST_NARROW => narrow(board, &remainder, backend, seed, monitor),
        _ => wide(&remainder, seed, monitor),
    };
    let verdict = ended.break_value().unwrap_or(Ok(None))?;
    assert!(
        verdict.as_ref().is_none_or(|solution| board.verify(solution.columns()).is_ok()),
        "a search went wrong"
    );
    Ok(verdict)
}

fn found(solution: Solution) -> Verdict {
    Ok(Some(solution))
}

fn heed(monitor: &Monitor) -> ControlFlow<Verdict> {
    monitor.check().map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
}

/// It goes on to the end only if there is no solution.
fn narrow(
    board: &Board,
    remainder: &Remainder,
    backend: Backend,
    seed: u64,
    monitor: &Monitor,
) -> ControlFlow<Verdict> {
    heed(monitor)?;
    let mut tightest = Tightest::for_solving(&board.open_rows(), backend, seed);
    tightest.dive(DIVES[0]).map_break(Ok)?;
    let (mut bounded, threads) = (Bounded::new(remainder), rayon::current_num_threads());
    bounded.round(1, MILLISECOND, Goal::First).map_break(found)?;
    if bounded.frontier.is_exhausted() {
        return ControlFlow::Continue(());
    }
    let start_anew_by_sums = |steps| match without_unusable(board, remainder, steps) {
        Some(narrowed) => ControlFlow::Break(search(&narrowed, backend, seed, monitor)),
        None => ControlFlow::Continue(()),
    };
    start_anew_by_sums(FIRST_STEPS)?;
    tightest.dive(DIVES[1]).map_break(Ok)?;
    let mut steps = GROWTH * FIRST_STEPS;
    while !tightest.frontier.is_exhausted() && !bounded.frontier.is_exhausted() {
        heed(monitor)?;
        let spent = [tightest.frontier.nanoseconds, bounded.frontier.nanoseconds];
        if steps <= MOST_STEPS && steps * NANOSECONDS_PER_STEP <= spent[0] + spent[1] {
            start_anew_by_sums(steps)?;
            steps *= GROWTH;
        }
        let left = [tightest.frontier.nanoseconds_left(), bounded.frontier.nanoseconds_left()];
        let is_bounded = match left[1] < left[0] {
            _ if spent[0] < 20 * MILLISECOND => false,
            true => spent[1] < MINORITY * spent[0] || left[1] < SOON,
            false => spent[0] > MINORITY * spent[1] && left[0] > SOON,
        };
        match is_bounded {
            true => drop(bounded.round(2 * threads, 10 * MILLISECOND, Goal::First).map_break(found)?),
            false => tightest.round(8 * threads, true).map_break(found)?,
        }
        monitor.set(tightest.frontier.done.max(bounded.frontier.done));
    }
    ControlFlow::Continue(())
}

/// The board less the squares that the sums of diagonals rule out, if there are any.
fn without_unusable(board: &Board, remainder: &Remainder, steps: u64) -> Option<Board> {
    let unusable = Some(sums::unusable_squares(remainder, steps)).filter(|squares| !squares.is_empty())?;
    let mut board = board.clone();
    unusable.into_iter().for_each(|square| board.block(square).expect("an open square is on the board"));
    Some(board)
}

fn wide(remainder: &Remainder, seed: u64, monitor: &Monitor) -> ControlFlow<Verdict> {
    let (mut random, len) = (Random::new(seed), remainder.rows.len());
    let mut repair = |swaps| {
        repair::complete(remainder, &mut random, swaps)
            .map_or(ControlFlow::Continue(()), |solution| ControlFlow::Break(found(solution)))
    };
    // Listing all the free squares takes longer than several local searches, on a large board.
    for _ in 0..=len / 500 {
        heed(monitor)?;
        repair((50 * len * len).min(SWAPS + 2000 * len))?;
    }
    let (mut bounded, mut repairs) = (Bounded::new(remainder), 0);
    while !bounded.frontier.is_exhausted() {
        heed(monitor)?;
        bounded.round(rayon::current_num_threads(), 20 * MILLISECOND, Goal::First).map_break(found)?;
        monitor.set(bounded.frontier.done);
        while repairs < bounded.frontier.nanoseconds / (200 * MILLISECOND) {
            repair(SWAPS)?;
            repairs += 1;
        }
    }
    ControlFlow::Continue(())
}

/// What `limit` leaves for a search whose stints take `each` bytes, if that is enough for one at a time.
fn room(limit: Option<u64>, each: u64) -> Result<u64, Error> {
    Error::check_memory(PROGRAM_BYTES + 2 * each, limit)?;
    Ok(limit.unwrap_or(u64::MAX) - PROGRAM_BYTES)
}

/// The number of solutions of a board of up to 64, by the search that takes the tightest line first.
pub(crate) fn count_narrow(
    open_rows: &[u64],
    backend: Backend,
    memory: Option<u64>,
    monitor: &Monitor,
) -> Result<u128, Error> {
    // A stint has a position for each queen, and leaves over at most one for each square.
    let squares: u32 = open_rows.iter().map(|row| row.count_ones()).sum();
    let each = (u64::from(squares) + 66) * size_of::<Position>() as u64;
    let room = room(memory, each)?;
    let mut tightest = Tightest::for_counting(open_rows, backend);
    while !tightest.frontier.is_exhausted() {
        monitor.check()?;
        let stints = tightest.frontier.affordable(64 * rayon::current_num_threads(), each, room);
        let _ = tightest.round(stints, false);
        monitor.set(tightest.frontier.done);
    }
    Ok(tightest.frontier.solutions)
}

/// The number of solutions of a board of any size, by the bounded search.
pub(crate) fn count_bounded(board: &Board, memory: Option<u64>, monitor: &Monitor) -> Result<u128, Error> {
    let Some(remainder) = board.viable_remainder() else { return Ok(0) };
    let each = bytes_per_stint(&remainder);
    let room = room(memory, each)?;
    let mut bounded = Bounded::new(&remainder);
    while !bounded.frontier.is_exhausted() {
        monitor.check()?;
        let stints = bounded.frontier.affordable(8 * rayon::current_num_threads(), each, room);
        let _ = bounded.round(stints, 5 * MILLISECOND, Goal::Count);
        monitor.set(bounded.frontier.done);
    }
    Ok(bounded.frontier.solutions)
}

/// All the solutions in order, by the search that counts them. `None` if they take longer than about this, or
/// much memory.
pub(crate) fn all_solutions(
    board: &Board,
    nanoseconds: u64,
    monitor: &Monitor,
) -> Result<Option<Vec<Solution>>, Error> {
    const MOST_BYTES: u64 = 32 << 20;
    let Some(remainder) = board.viable_remainder() else { return Ok(Some(Vec::new())) };
    if remainder.rows.len() > 1000 || bytes_per_stint(&remainder) > MOST_BYTES {
        return Ok(None);
    }
    let mut bounded = Bounded::new(&remainder);
    let mut all = Vec::new();
    while !bounded.frontier.is_exhausted() {
        monitor.check()?;
        if bounded.frontier.nanoseconds > nanoseconds || (4 * all.len() * board.size()) as u64 > MOST_BYTES {
            return Ok(None);
        }
        let found = bounded.round(2 * rayon::current_num_threads(), 5 * MILLISECOND, Goal::All);
        all.extend(found.continue_value().into_iter().flatten());
    }
    all.sort_unstable();
    Ok(Some(all))
}
