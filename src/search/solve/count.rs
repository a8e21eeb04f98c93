//! Counting by the complete searches, which do not go row by row.

use std::convert::Infallible;

use super::complete::Want;
use super::means::Means;
use super::race::{self, Race, Verdict};
use super::schedule;
use super::solver::first;
use crate::base::bits::spread;
use crate::base::error::Error;
use crate::base::monitor::{ENDLESS_SECONDS, Event};
use crate::board::{Board, LARGEST_NARROW, Solution};

/// The queens that are first lifted from a solution, to look for others near it.
const FEWEST_LIFTED: usize = 16;
/// The core time after which the searches' own guess at the rest is worth anything.
const SETTLED_SECONDS: f64 = 2.0;

/// The lesser of `most` and the number of solutions.
pub(crate) fn count(board: &Board, most: u128, means: &Means) -> Result<u128, Error> {
    if most == 0 {
        return Ok(0);
    }
    // On a wide board a complete search may take very long to reach any solution, where local search takes a moment.
    if most == 1 || (most < u128::MAX && board.size() > LARGEST_NARROW) {
        let Some(solution) = first(board, &means.without_progress())? else { return Ok(0) };
        if most == 1 || has_enough_near(board, &solution, most, means)? {
            return Ok(most);
        }
    }
    count_completely(board, most, means)
}

/// Whether `most` solutions have all but some of this one's queens.
fn has_enough_near(board: &Board, solution: &Solution, most: u128, means: &Means) -> Result<bool, Error> {
    let placed: Vec<_> = solution.squares().filter(|&queen| !board.is_given(queen)).collect();
    let mut lifted = FEWEST_LIFTED;
    while 3 * lifted < 2 * placed.len() {
        let mut near = board.clone();
        for index in spread(placed.len()).skip(lifted) {
            near.place(placed[index])?;
        }
        if count_completely(&near, most, &means.without_progress())? == most {
            return Ok(true);
        }
        lifted += lifted / 3;
    }
    Ok(false)
}

fn count_completely(board: &Board, most: u128, means: &Means) -> Result<u128, Error> {
    let mut may_warn = most == u128::MAX;
    let never_give_up = |race: &Race| -> Option<Infallible> {
        if may_warn && seconds_spent(race) > SETTLED_SECONDS && seconds_left(race) > ENDLESS_SECONDS {
            means.monitor.tell(Event::OutOfReach);
            may_warn = false;
        }
        None
    };
    let want = Want { most, is_kept: false };
    match race::run(board, want, means, &mut 0, |race| schedule::every(race, never_give_up))? {
        Verdict::All(found) | Verdict::Enough(found) => Ok(found.count.min(most)),
    }
}

/// How a short try at a count went.
pub(crate) enum Trial {
    Counted(u128),
    /// There are solutions. This is the searches' own rough guess at the core time that they need.
    Unfinished {
        seconds_left: f64,
    },
}

/// Counts up to `most`, which is not 0, for about so many seconds of core time, or else until it meets a solution.
pub(crate) fn try_count(board: &Board, most: u128, seconds: f64, means: &Means) -> Result<Trial, Error> {
    let give_up =
        |race: &Race| (race.most_found() > 0 && seconds_spent(race) > seconds).then(|| seconds_left(race));
    let want = Want { most, is_kept: false };
    Ok(match race::run(board, want, means, &mut 0, |race| schedule::every(race, give_up))? {
        Verdict::All(found) | Verdict::Enough(found) => Trial::Counted(found.count.min(most)),
        Verdict::Undecided(seconds_left) => Trial::Unfinished { seconds_left },
    })
}

fn seconds_spent(race: &Race) -> f64 {
    race.nanoseconds() as f64 * 1e-9
}

fn seconds_left(race: &Race) -> f64 {
    race.favourite().nanoseconds_left * 1e-9
}
