//! Which search takes a board, and for how long. Each schedule runs until a step of the race stops it with `?`.

use std::convert::Infallible;

use super::complete::MILLISECOND;
use super::race::{Method, Race, Stop};

/// The turn of one search.
const TURN: u64 = 8 * MILLISECOND;
/// A search that looks to end within this is left to itself.
const SOON: f64 = 1.5e9;
/// Otherwise one that looks slower still gets one part in so many: while no solution has been met, and afterwards, when
/// the shares that are done say more.
const MINORITY: u64 = 8;
const MINORITY_AMONG_SOLUTIONS: u64 = 32;
/// The sets of diagonals that the exact search may hold: at its first try, and at its second.
const FEW_SETS: usize = 1 << 15;
const MANY_SETS: usize = 1 << 20;
/// A try waits until the other searches have had this long for each set.
const NANOSECONDS_PER_SET: u64 = 200;
/// The swaps of one local search, and the time that the complete searches get between two.
const SWAPS: u64 = 2_000_000;
const BETWEEN_REPAIRS: u64 = 200 * MILLISECOND;

/// One solution, however long that takes.
pub(super) fn first(race: &mut Race) -> Result<Infallible, Stop> {
    // An easy board never pays for the bound.
    race.dive(20)?;
    race.try_lattices()?;
    if race.is_wide() {
        search_locally(race)?;
    }
    race.enter_bounded()?;
    race.turn(Method::Bounded, MILLISECOND)?;
    // A few choices of diagonals, or none, are done with sooner than one turn of any other search.
    race.enter_exact(FEW_SETS);
    for _stage in 0..2 {
        race.turn(Method::Exact, 0)?;
    }
    race.dive(280)?;
    race.enter_tightest()?;
    let mut repairs = 0;
    loop {
        enter_exact_when_due(race, u64::MAX);
        race.turn(next_to_run(race), TURN)?;
        while race.is_wide() && repairs < race.general_nanoseconds() / BETWEEN_REPAIRS {
            race.repair(SWAPS)?;
            repairs += 1;
        }
    }
}

/// All the solutions that are wanted, unless `give_up` has a reason to stop between two turns.
pub(super) fn every<U>(race: &mut Race, mut give_up: impl FnMut(&Race) -> Option<U>) -> Result<U, Stop> {
    // A count that suits the sieve has been given to it before it came here.
    if race.keeps_solutions() && race.suits_rows() && race.enter_by_rows() {
        race.turn(Method::ByRows, MILLISECOND)?;
    } else {
        race.enter_tightest()?;
        race.turn(Method::Tightest, MILLISECOND)?;
    }
    race.enter_bounded()?;
    race.turn(Method::Bounded, MILLISECOND)?;
    loop {
        if let Some(reason) = give_up(race) {
            return Ok(reason);
        }
        enter_exact_when_due(race, u64::MAX);
        race.turn(next_to_run(race), TURN.min(race.nanoseconds() / 4))?;
    }
}

/// A prefix that is too roomy to decide, or has more solutions than are wanted.
pub(super) struct Roomy;

/// Up to `wanted` solutions of a prefix. The searches that suit any board get about `allowance`, and more only while they
/// are finding few enough.
pub(super) fn attempt(race: &mut Race, wanted: u64, allowance: u64) -> Result<Roomy, Stop> {
    let has_too_many = |race: &Race| race.expected_solutions() > 4.0 * wanted as f64;
    if wanted == 1 {
        race.dive(2)?;
        if race.is_very_wide() {
            search_locally(race)?;
        }
    }
    race.enter_tightest()?;
    if wanted > 1 {
        race.enter_by_rows();
        for method in [Method::ByRows, Method::Tightest] {
            race.turn(method, MILLISECOND)?;
            if has_too_many(race) {
                return Ok(Roomy);
            }
        }
    }
    race.enter_bounded()?;
    race.turn(Method::Bounded, MILLISECOND)?;
    while !has_too_many(race) {
        let patience = if race.most_found() > 0 { u64::MAX } else { allowance };
        enter_exact_when_due(race, patience);
        if race.general_nanoseconds() < patience {
            race.turn(next_to_run(race), TURN.min(allowance.max(race.nanoseconds()) / 4))?;
        } else if race.progress_of(Method::Exact).is_some_and(|exact| exact.is_within_reach) {
            race.turn(Method::Exact, TURN)?;
        } else {
            break;
        }
    }
    Ok(Roomy)
}

/// On a large board, listing all the free squares takes longer than several local searches.
fn search_locally(race: &mut Race) -> Result<(), Stop> {
    let queens = race.queens_left() as u64;
    for _ in 0..=queens / 500 {
        race.repair((50 * queens * queens).min(SWAPS + 2000 * queens))?;
    }
    Ok(())
}

/// Each try is due once the other searches have had time in proportion to it, or their `allowance`.
fn enter_exact_when_due(race: &mut Race, allowance: u64) {
    for sets in [FEW_SETS, MANY_SETS] {
        if race.general_nanoseconds() >= allowance.min(sets as u64 * NANOSECONDS_PER_SET) {
            race.enter_exact(sets);
        }
    }
}

/// The search that looks nearest its end, unless another has had too small a part.
fn next_to_run(race: &Race) -> Method {
    let favourite = race.favourite();
    if favourite.nanoseconds_left <= SOON {
        return favourite.method;
    }
    let minority = if race.most_found() > 0 { MINORITY_AMONG_SOLUTIONS } else { MINORITY };
    let starved = race.standings().find(|(_, other)| minority * other.nanoseconds < favourite.nanoseconds);
    starved.map_or(favourite.method, |(method, _)| method)
}
