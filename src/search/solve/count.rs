//! Counting by the searches that do not go row by row.

use super::bounded::{Bounded, Goal, bytes_per_stint};
use super::formula::lattice::lattices;
use super::schedule::{MILLISECOND, search};
use super::tightest::Position;
use super::tightest::Tightest;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::{ENDLESS_SECONDS, Event, Monitor};
use crate::base::simd::Backend;
use crate::board::{Board, Classic, LARGEST_NARROW, SolutionSet};

/// Up to these limits, solutions are first sought one by one: on a board of up to 64, and on a larger one, where a
/// complete search may take very long to reach any.
const MOST_SOUGHT: [u128; 2] = [1000, 10_000_000];

/// What `limit` leaves for a search whose stints take `each` bytes, if that is enough for one at a time.
fn room(limit: Option<u64>, each: u64) -> Result<u64, Error> {
    Error::check_memory(PROGRAM_BYTES + 2 * each, limit)?;
    Ok(limit.unwrap_or(u64::MAX) - PROGRAM_BYTES)
}

/// The lesser of `most` and the number of solutions.
pub(crate) fn count(
    board: &Board,
    most: u128,
    backend: Backend,
    memory: Option<u64>,
    monitor: &Monitor,
) -> Result<u128, Error> {
    if lattices(board, 0).count() as u128 >= most {
        return Ok(most);
    }
    // Each seed finds a solution of a roomy board at once, and seldom one that another has found.
    let mut found = SolutionSet::new();
    let is_wide = board.size() > LARGEST_NARROW;
    for seed in (0..most).take_while(|_| most <= MOST_SOUGHT[usize::from(is_wide)]) {
        monitor.set(seed as f64 / most as f64);
        let Some(solution) = search(board, backend, seed as u64, &monitor.without_progress())? else {
            return Ok(0);
        };
        if found.insert(solution.columns(), 0).is_some() || (seed > 8 && !is_wide) {
            break;
        } else if seed + 1 == most {
            return Ok(most);
        }
    }
    let count = if is_wide {
        count_bounded(board.classic_for("a board past 64")?, most, memory, monitor)
    } else {
        count_narrow(board, most, backend, memory, monitor)
    };
    count.map(|count| count.min(most))
}

/// The number of solutions of a board of up to 64, or any number from `most` up to that. The search takes the tightest
/// line first.
pub(crate) fn count_narrow(
    board: &Board,
    most: u128,
    backend: Backend,
    memory: Option<u64>,
    monitor: &Monitor,
) -> Result<u128, Error> {
    // A stint has a position for each queen, and leaves over at most one for each square.
    let squares: u32 = board.open_rows().iter().map(|row| row.count_ones()).sum();
    let each = (u64::from(squares) + 66) * size_of::<Position>() as u64;
    let room = room(memory, each)?;
    let mut tightest = Tightest::for_counting(board, backend);
    while !tightest.frontier.is_exhausted() && tightest.frontier.solutions < most {
        monitor.check()?;
        let stints = tightest.frontier.affordable(64 * rayon::current_num_threads(), each, room);
        let _ = tightest.round(stints, false);
        monitor.set(tightest.frontier.done.max(tightest.frontier.solutions as f64 / most as f64));
    }
    Ok(tightest.frontier.solutions)
}

/// The same for a board of any size, by the bounded search.
pub(super) fn count_bounded(
    board: Classic,
    most: u128,
    memory: Option<u64>,
    monitor: &Monitor,
) -> Result<u128, Error> {
    let Some(remainder) = board.viable_remainder() else { return Ok(0) };
    let each = bytes_per_stint(&remainder);
    let room = room(memory, each)?;
    let mut bounded = Bounded::new(&remainder, 0);
    let mut may_warn = most == u128::MAX;
    while !bounded.frontier.is_exhausted() && bounded.frontier.solutions < most {
        let seconds = bounded.frontier.nanoseconds as f64 * 1e-9;
        if may_warn && seconds > 2.0 && seconds > bounded.frontier.done * ENDLESS_SECONDS {
            monitor.tell(Event::OutOfReach);
            may_warn = false;
        }
        monitor.check()?;
        let stints = bounded.frontier.affordable(8 * rayon::current_num_threads(), each, room);
        let _ = bounded.round(stints, 5 * MILLISECOND, Goal::Count);
        monitor.set(bounded.frontier.done.max(bounded.frontier.solutions as f64 / most as f64));
    }
    Ok(bounded.frontier.solutions)
}
