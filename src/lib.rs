//! Counts, lists, solves and checks N-Queens boards.
//!
//! ```
//! assert_eq!(nq_fast::count(12)?, 14_200);
//!
//! let first = nq_fast::solutions(8)?.next().unwrap();
//! assert_eq!(first.columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
//! assert_eq!(nq_fast::verify(first.columns()), Ok(()));
//! # Ok::<(), nq_fast::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | count | [`count`], or [`Counter`] for options and [`Monitor`] for progress and cancelling |
//! | count on a rectangle, or with fewer queens | [`Rectangle`] |
//! | stop and resume, or count on many machines | [`Counter::checkpoint`], [`Shard`], [`ShardSet`] and [`Auditor`] |
//! | look inside a count | [`Counter::by_square`] and its kin, and [`Board::trace`] |
//! | estimate a count that is out of reach | [`Sampler`] |
//! | list | [`solutions`], or [`Lister`] for all threads |
//! | list in a random order, with equal chances | [`Lister::random`] |
//! | find one solution | [`construct`], [`random_solution`] or [`Board::solve`], or [`Solver`] for options |
//! | prove that there is none, or ask another solver | [`Solver::prove`] and [`Board::export`] |
//! | check one | [`verify`] |
//! | read and write solutions | [`Reader`] and [`Style`] |
//! | give queens, block squares or change the rules | [`Board`] and [`Rules`] |
//!
//! The library prints nothing and runs on the current rayon pool. With `default-features = false`
//! it leaves out the command line and its dependencies.

#![warn(missing_docs)]

mod api;
mod base;
mod board;
mod job;
mod search;
mod split;
mod text;

pub use api::count::{Breakdown, Counter, Estimate, Parts, Report, SymmetryCount};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use api::fuzzing;
pub use api::list::{Lister, Solutions};
#[cfg(feature = "replay")]
#[doc(hidden)]
pub use api::tasks;
pub use base::algorithm::Algorithm;
#[doc(hidden)]
pub use base::destination::Destination;
pub use base::error::Error;
pub use base::machine::{cache_sizes, cpu_name};
pub use base::monitor::{Event, Monitor};
pub use base::simd::Kernel;
pub use base::square::Square;
pub use board::{Board, Fault, Rectangle, Rules, Solution, SolutionSet, Turn, verify};
pub use job::published::published_count;
pub use job::{Audit, Auditor, CheckedPiece, Comparison, Contributor, LayerSum, Shard, ShardFile, ShardSet};
pub use search::approximate::{Approximate, Approximation, Sampler, Share};
pub use search::backtrack::classic::Step;
pub use search::solve::{Solver, construct, random_solution};
pub use text::export::Export;
pub use text::read::{BoardFile, Claim, Entry, Marks, Reader, Reading, Stated};
pub use text::write::{Format, Style, write_heat_map, write_share_map};

/// The number of solutions of the empty board of this size, from 0 to 32.
///
/// ```
/// assert_eq!(nq_fast::count(8)?, 92);
/// # Ok::<(), nq_fast::Error>(())
/// ```
///
/// # Errors
///
/// If the size is past 32, or the count fails as [`Counter::run`] can.
pub fn count(size: usize) -> Result<u128, Error> {
    Error::check_size(size, Counter::LARGEST_EMPTY, "counting an empty board")?;
    Counter::new(Board::new(size)?).run()
}

/// The solutions of the empty board of this size, from 0 to 128, lazily and in lexicographic order.
///
/// ```
/// assert_eq!(nq_fast::solutions(6)?.count(), 4);
/// # Ok::<(), nq_fast::Error>(())
/// ```
///
/// # Errors
///
/// If the size is past 128.
pub fn solutions(size: usize) -> Result<Solutions, Error> {
    Error::check_size(size, Lister::LARGEST_EMPTY, "listing an empty board")?;
    Ok(Board::new(size)?.solutions())
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
