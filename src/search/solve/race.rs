//! Several searches of one board, side by side. The first to end decides it. `schedule` says who runs when.

use std::ops::ControlFlow;

use super::bounded::Bounded;
use super::by_rows::ByRows;
use super::complete::{Basket, Complete, Ending, Found, MILLISECOND, Progress, Want};
use super::exact::{self, Exact, Sizes};
use super::formula::lattice::lattices;
use super::frontier::Room;
use super::local::repair;
use super::means::{Means, Share};
use super::tightest::{self, Tightest};
use crate::base::error::Error;
use crate::base::random::Random;
use crate::board::{Board, LARGEST_NARROW, Remainder, Rules, Solution};
use crate::search::bitmask::{self, Question};

/// So many of the solutions of a race are checked against the board.
const CHECKED: usize = 16;
/// About the time to set a race up.
const SET_UP: u64 = MILLISECOND / 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    ByRows,
    Tightest,
    Bounded,
    Exact,
}

/// How a race ended. `U` is what its schedule gives if it leaves the board undecided. One that may not has `Infallible`.
pub(super) enum Verdict<U> {
    /// These are all the solutions. Only this can say that there is none.
    All(Found),
    /// As many as were wanted.
    Enough(Found),
    Undecided(U),
}

/// What ends a schedule before it returns. Only a race can make one.
pub(super) struct Stop(Cause);

enum Cause {
    All(Found),
    Enough(Found),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self(Cause::Failed(error))
    }
}

/// Runs a schedule, and adds the time that it took to `nanoseconds`.
pub(super) fn run<U>(
    board: &Board,
    want: Want,
    means: &Means,
    nanoseconds: &mut u64,
    schedule: impl FnOnce(&mut Race) -> Result<U, Stop>,
) -> Result<Verdict<U>, Error> {
    means.monitor.check()?;
    *nanoseconds += SET_UP;
    let Some(remainder) = &board.relaxed_remainder() else { return Ok(Verdict::All(Found::default())) };
    let random = Random::new(means.seed);
    let mut race =
        Race { board, remainder, want, means, random, diver: None, entrants: Vec::new(), exact_entries: 0 };
    let outcome = schedule(&mut race);
    *nanoseconds += race.nanoseconds();
    let checked = |found: Found| {
        assert!(
            found.solutions.iter().take(CHECKED).all(|solution| board.verify(solution.columns()).is_ok()),
            "a search went wrong"
        );
        found
    };
    match outcome {
        Ok(undecided) => Ok(Verdict::Undecided(undecided)),
        Err(Stop(Cause::All(found))) => Ok(Verdict::All(checked(found))),
        Err(Stop(Cause::Enough(found))) => Ok(Verdict::Enough(checked(found))),
        Err(Stop(Cause::Failed(error))) => Err(error),
    }
}

pub(super) struct Favourite {
    pub method: Method,
    pub nanoseconds: u64,
    pub nanoseconds_left: f64,
}

struct Entrant<'a> {
    method: Method,
    search: Box<dyn Complete + 'a>,
    basket: Basket<'a>,
}

/// A method that does not suit the board is never entered, and its turns do nothing.
pub(super) struct Race<'a> {
    board: &'a Board,
    /// By the classic rules.
    remainder: &'a Remainder,
    want: Want,
    means: &'a Means,
    random: Random,
    /// The tightest search, until it is entered.
    diver: Option<Tightest>,
    entrants: Vec<Entrant<'a>>,
    /// The most sets that the exact search has been offered room for.
    exact_entries: usize,
}

impl<'a> Race<'a> {
    pub(super) fn is_wide(&self) -> bool {
        self.board.size() > LARGEST_NARROW
    }

    /// Whether the bounded search is the only complete one.
    pub(super) fn is_very_wide(&self) -> bool {
        self.board.size() > exact::LARGEST
    }

    pub(super) fn queens_left(&self) -> usize {
        self.remainder.rows.len()
    }

    /// Most classic solutions are none of a torus, so the classic searches are no help there.
    fn is_torus(&self) -> bool {
        self.board.rules() == Rules::Toroidal
    }

    fn take_tightest(&mut self) -> Result<Option<Tightest>, Error> {
        if self.is_wide() || self.diver.is_some() {
            return Ok(self.diver.take());
        }
        let Means { backend, seed, .. } = *self.means;
        self.means.check_room(Share::Small, 2 * Tightest::bytes_per_stint(self.board.size()))?;
        Ok(Some(Tightest::new(
            self.board,
            self.want.most == 1,
            backend,
            seed,
            self.means.bytes(Share::Small),
        )))
    }

    /// Short random searches, for a race that wants one solution.
    pub(super) fn dive(&mut self, dives: usize) -> Result<(), Stop> {
        self.diver = self.take_tightest()?;
        let basket = Basket::new(self.want);
        match self.diver.as_mut().map(|diver| diver.dive(dives, &basket)) {
            Some(ControlFlow::Break(ending)) => stop_at(ending, &basket),
            _ => Ok(()),
        }
    }

    /// The regular solutions of a torus, for such a race.
    pub(super) fn try_lattices(&self) -> Result<(), Stop> {
        self.stop_with(lattices(self.board, self.means.seed).next())
    }

    /// Local search with so many swaps, for such a race on a classic board.
    pub(super) fn repair(&mut self, swaps: u64) -> Result<(), Stop> {
        self.means.monitor.check()?;
        let solution = repair::complete(self.remainder, &mut self.random, swaps);
        self.stop_with(solution)
    }

    fn stop_with(&self, solution: Option<Solution>) -> Result<(), Stop> {
        assert_eq!(self.want.most, 1);
        solution.map_or(Ok(()), |solution| {
            Err(Stop(Cause::Enough(Found { count: 1, solutions: vec![solution] })))
        })
    }

    pub(super) fn enter_tightest(&mut self) -> Result<(), Error> {
        if let Some(search) = self.take_tightest()? {
            self.entrants.push(Entrant {
                method: Method::Tightest,
                search: Box::new(search),
                basket: Basket::new(self.want),
            });
        }
        Ok(())
    }

    /// Returns whether it takes the board.
    pub(super) fn enter_by_rows(&mut self) -> bool {
        let bytes = self.means.bytes(Share::Small);
        let is_taken = self.board.size() <= ByRows::LARGEST && bytes >= 2 * ByRows::BYTES_PER_STINT;
        if is_taken {
            let search = Box::new(ByRows::new(self.board, self.means.backend, bytes));
            self.entrants.push(Entrant { method: Method::ByRows, search, basket: Basket::new(self.want) });
        }
        is_taken
    }

    /// Whether random paths through the two trees say that going row by row would be quicker than tightest first.
    pub(super) fn suits_rows(&self) -> bool {
        let by_rows = || bitmask::expected_seconds(&Question::of_board(self.board, false));
        self.board.size() <= ByRows::LARGEST && by_rows() < tightest::expected_seconds(self.board)
    }

    pub(super) fn keeps_solutions(&self) -> bool {
        self.want.is_kept
    }

    /// Without the memory for it, a board that the tightest search takes goes on without it.
    pub(super) fn enter_bounded(&mut self) -> Result<(), Error> {
        let share = if self.is_very_wide() { Share::Alone } else { Share::Bounded };
        let room =
            Room { in_all: self.means.bytes(share), for_a_stint: Bounded::bytes_per_stint(self.remainder) };
        match self.means.check_room(share, 2 * room.for_a_stint) {
            Err(error) if self.is_wide() => return Err(error),
            Ok(()) if !self.is_torus() => {
                self.enter(Method::Bounded, Bounded::new(self.remainder, self.means.seed, room))
            }
            _ => {}
        }
        Ok(())
    }

    /// With room for so many sets, unless it is running, or has been tried with as many. It stays out if they are too few.
    pub(super) fn enter_exact(&mut self, entries: usize) {
        if self.is_very_wide() || self.is_torus() || self.progress_of(Method::Exact).is_some() {
            return;
        }
        let sizes = Sizes::within(self.means.bytes(Share::Exact), entries);
        let Some(sizes) = sizes.filter(|sizes| sizes.entries > self.exact_entries) else { return };
        self.exact_entries = sizes.entries;
        if let Some(search) = Exact::new(self.remainder, self.means.backend, self.means.seed, sizes) {
            self.enter(Method::Exact, search);
        }
    }

    fn enter(&mut self, method: Method, search: impl Complete + 'a) {
        let basket = Basket::for_classic_search(self.want, self.board);
        self.entrants.push(Entrant { method, search: Box::new(search), basket });
    }

    /// Gives one method about so long on each thread.
    pub(super) fn turn(&mut self, method: Method, nanoseconds: u64) -> Result<(), Stop> {
        self.means.monitor.check()?;
        let Some(place) = self.entrants.iter().position(|entrant| entrant.method == method) else {
            return Ok(());
        };
        let Entrant { search, basket, .. } = &mut self.entrants[place];
        match search.round(nanoseconds, basket) {
            ControlFlow::Break(Ending::GivenUp) => drop(self.entrants.remove(place)),
            ControlFlow::Break(ending) => stop_at(ending, basket)?,
            // Each thread may have stopped short of it.
            ControlFlow::Continue(()) if basket.count() >= self.want.most => stop_at(Ending::Full, basket)?,
            ControlFlow::Continue(()) => {}
        }
        let done = self.standings().map(|(_, progress)| progress.done).fold(0.0, f64::max);
        self.means.monitor.set(done.max(self.most_found() as f64 / self.want.most as f64));
        Ok(())
    }

    pub(super) fn standings(&self) -> impl Iterator<Item = (Method, Progress)> {
        self.entrants.iter().map(|entrant| (entrant.method, entrant.search.progress()))
    }

    pub(super) fn progress_of(&self, method: Method) -> Option<Progress> {
        self.standings().find_map(|(own, progress)| (own == method).then_some(progress))
    }

    /// The one that looks nearest its end, or nearest to having as many as are wanted. There must be one.
    pub(super) fn favourite(&self) -> Favourite {
        let outlook = |entrant: &Entrant| {
            let progress = entrant.search.progress();
            let found = entrant.basket.count() as f64;
            let to_fill = progress.nanoseconds as f64 * (self.want.most as f64 - found) / found;
            let nanoseconds_left = if found > 0.0 {
                to_fill.min(progress.nanoseconds_left())
            } else {
                progress.nanoseconds_left()
            };
            Favourite { method: entrant.method, nanoseconds: progress.nanoseconds, nanoseconds_left }
        };
        let nearest = self
            .entrants
            .iter()
            .map(outlook)
            .min_by(|a, b| a.nanoseconds_left.total_cmp(&b.nanoseconds_left));
        nearest.expect("a search has been entered")
    }

    /// The time that all have had.
    pub(super) fn nanoseconds(&self) -> u64 {
        self.standings().map(|(_, progress)| progress.nanoseconds).sum()
    }

    /// The same for those that suit any board.
    pub(super) fn general_nanoseconds(&self) -> u64 {
        self.nanoseconds() - self.progress_of(Method::Exact).map_or(0, |exact| exact.nanoseconds)
    }

    /// By any one search.
    pub(super) fn most_found(&self) -> u128 {
        self.entrants.iter().map(|entrant| entrant.basket.count()).max().unwrap_or(0)
    }

    /// The least that any search which has found a solution expects in all. It is 0 if none has.
    pub(super) fn expected_solutions(&self) -> f64 {
        let expected =
            |entrant: &Entrant| entrant.basket.count() as f64 / entrant.search.progress().done.max(1e-300);
        let hopeful = self.entrants.iter().filter(|entrant| entrant.basket.count() > 0);
        hopeful.map(expected).reduce(f64::min).unwrap_or(0.0)
    }
}

/// A search that has given up has decided nothing.
fn stop_at(ending: Ending, basket: &Basket) -> Result<(), Stop> {
    match ending {
        Ending::Exhausted => Err(Stop(Cause::All(basket.take()))),
        Ending::Full => Err(Stop(Cause::Enough(basket.take()))),
        Ending::GivenUp => Ok(()),
    }
}
