//! The one place that chooses what does a count.

use std::time::Duration;

use super::counter::{Counter, Subject};
use crate::base::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::simd::{Backend, Kernel};
use crate::board::{Board, Classic, LARGEST_NARROW, Rules};
use crate::job::{Count, Job, Shard};
use crate::search::bitmask::{self, Question};
use crate::search::solve::{self, Means, Trial};
use crate::split;
use crate::split::numbering::{LARGEST_SPLIT, Version};

/// Below this size, the backtracker is done before the split has set up.
const SPLIT_FROM: usize = 12;
/// From this size shared cores beats tails on any kernel. The shards of one count may run on different ones, and must
/// have one version, so they go by this alone.
const CORES_ANYWHERE_FROM: usize = 23;
/// On a constrained board, an engine expected to take less than this is not worth a second opinion.
const QUICK_SECONDS: f64 = 0.005;

/// Measured: on smaller boards a cell has too few lanes for shared cores to beat tails. Tails is mostly popcounts, so
/// it holds out longer where those are fast. AVX-512 and NEON have not been compared below 23.
fn cores_from(kernel: Kernel) -> usize {
    match kernel {
        Kernel::Portable => 19,
        Kernel::Avx2 => 21,
        _ => CORES_ANYWHERE_FROM,
    }
}

/// On a larger constrained board, the solver reaches a [`LOW_LIMIT`] before the engines could be weighed.
const LARGEST_QUICK_TO_WEIGH: usize = 24;
const LOW_LIMIT: u128 = 100_000;

/// Measured: the backtracker counts this many solutions in under half the time that the split takes for all.
fn visits_in_a_split(n: usize) -> u128 {
    1 << (2 * n).saturating_sub(13)
}

pub(super) enum Engine<'a> {
    Split {
        board: Classic<'a>,
        job: Job,
        version: Version,
    },
    /// The vector backtracker.
    Bitmask(Question),
    /// The complete searches, which take a board of any size. Where no guess at their time was made, it is 0.
    Solver {
        board: &'a Board,
        expected_seconds: f64,
    },
    /// Choosing an engine was enough to tell.
    Counted(u128),
    HalfTurns(Classic<'a>),
    Classic(Classic<'a>),
    Permutation(Classic<'a>),
}

impl Engine<'_> {
    pub(super) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Split { .. } => Algorithm::Split,
            Self::Classic(_) => Algorithm::Classic,
            Self::Permutation(_) => Algorithm::Permutation,
            _ => Algorithm::Bitmask,
        }
    }
}

impl Counter {
    /// The options must have been checked. For classic classes it is the engine of the total.
    pub(super) fn engine(&self) -> Result<Engine<'_>, Error> {
        let bitmask = || Engine::Bitmask(self.question());
        let board = match &self.subject {
            Subject::Board(board) if self.turn.is_none() || self.splittable().is_some() => board,
            _ => return Ok(bitmask()),
        };
        let (n, backend) = (board.size(), self.kernel.backend()?);
        if board.rules().rules_out(n) || self.most == Some(0) {
            return Ok(Engine::Counted(0));
        }
        if let Some(most) = self.most.filter(|&most| solve::count_lattices(board) >= most) {
            return Ok(Engine::Counted(most));
        }
        let is_for_solver = |most| {
            !board.is_empty() && (n > LARGEST_SPLIT || (n > LARGEST_QUICK_TO_WEIGH && most < LOW_LIMIT))
        };
        if n > LARGEST_NARROW || self.most.is_some_and(is_for_solver) {
            return Ok(Engine::Solver { board, expected_seconds: 0.0 });
        }
        let is_free_to_choose = self.algorithm == Algorithm::Auto && !self.is_in_units();
        if is_free_to_choose && n >= SPLIT_FROM && !board.is_empty() {
            return self.fastest_on_constrained(board, backend);
        }
        let Some(board) = board.as_classic() else { return Ok(bitmask()) };
        let backtracks =
            self.algorithm == Algorithm::Bitmask || (is_free_to_choose && !self.may_pay_to_split(n));
        Ok(match self.algorithm {
            Algorithm::Classic => Engine::Classic(board),
            Algorithm::Permutation => Engine::Permutation(board),
            _ if backtracks && self.turn.is_some() => Engine::HalfTurns(board),
            _ if backtracks => bitmask(),
            _ => {
                Error::check_memory(split::least_memory(&self.problem(board)), self.limits.memory)?;
                let version = self.version(board, backend);
                Engine::Split { board, job: self.split(board, version), version }
            }
        })
    }

    fn may_pay_to_split(&self, n: usize) -> bool {
        n >= SPLIT_FROM && self.most.is_none_or(|most| n <= LARGEST_SPLIT && most >= visits_in_a_split(n))
    }

    fn split(&self, board: Classic, version: Version) -> Job {
        Job::new(&Count::Split { problem: self.problem(board), version })
    }

    /// The format version, and with it the filler, of a new count by the split.
    pub(super) fn version(&self, board: Classic, backend: Backend) -> Version {
        let from = if self.shard.is_some() { CORES_ANYWHERE_FROM } else { cores_from(backend.kernel()) };
        let fastest = match self.turn {
            Some(_) => Version::Three,
            None if board.size() >= from && Version::Two.takes(&self.problem(board)) => Version::Two,
            None => Version::One,
        };
        self.format_version.and_then(|number| Version::from_number(number.into())).unwrap_or(fastest)
    }

    fn fastest_on_constrained<'a>(&self, board: &'a Board, backend: Backend) -> Result<Engine<'a>, Error> {
        let (n, monitor) = (board.size(), self.monitor.without_progress());
        let tightest = solve::expected_seconds(board);
        let solver = |expected_seconds| Engine::Solver { board, expected_seconds };
        // Samples miss the deep parts of a fixed-order tree, so its guess runs low on wide boards.
        if n > LARGEST_SPLIT {
            return Ok(solver(tightest));
        }
        let question = self.question();
        let in_order = bitmask::expected_seconds(&question);
        let (mut best, mut seconds) = if tightest < in_order {
            (solver(tightest), tightest)
        } else {
            (Engine::Bitmask(question), in_order)
        };
        // On a torus, one solution may be as hard to find as all.
        if seconds < QUICK_SECONDS || board.rules() == Rules::Toroidal {
            return Ok(best);
        }
        // Neither guess knows of the bound, which may leave next to nothing.
        let means = Means::new(backend, self.limits.memory, &monitor);
        match solve::try_count(board, self.most.unwrap_or(u128::MAX), (seconds / 50.0).min(0.5), &means) {
            Ok(Trial::Counted(count)) => return Ok(Engine::Counted(count)),
            Ok(Trial::Unfinished { seconds_left }) if 10.0 * seconds_left < seconds => {
                seconds = 10.0 * seconds_left;
                best = solver(seconds);
            }
            Ok(Trial::Unfinished { .. }) => {}
            Err(_) if monitor.is_overdue() => return Ok(best),
            Err(error) => return Err(error),
        }
        // No formula predicts the split on such a board, so it gets a trial, of a twentieth of the other's
        // time. That must be enough for a few of its units, which take about this long.
        let unit_seconds = 1e-3 * 2.8f64.powi(n as i32 - 20);
        let Some(board) =
            board.as_classic().filter(|_| self.may_pay_to_split(n) && seconds >= 40.0 * unit_seconds)
        else {
            return Ok(best);
        };
        let job = self.split(board, Version::One);
        let Ok(fit) = job.numbering.fit(rayon::current_num_threads(), self.limits) else {
            return Ok(best);
        };
        // A trial of a millisecond is too cold and too small, and can be four times too high.
        let ample = (20.0 * unit_seconds).clamp(0.005, 10.0);
        let budget = Duration::from_secs_f64((seconds / 20.0 / fit.threads as f64).min(ample));
        let estimate = job.time_sample(Shard::WHOLE, backend, fit, budget, &monitor)?;
        Ok(if estimate.core_seconds < seconds {
            Engine::Split { board, job, version: Version::One }
        } else {
            best
        })
    }
}
