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
//! | list | [`solutions`] |
//! | find one solution | [`construct`], [`random_solution`] or [`Board::solve`] |
//! | check one | [`verify`] |
//! | give queens or block squares | [`Board`] |
//!
//! The library prints nothing and runs on the current rayon pool. With `default-features = false`
//! it leaves out the command line and its dependencies.

#![warn(missing_docs)]
// Much of the machinery has the command line as its only caller.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod backtrack;
mod bits;
mod board;
#[cfg(feature = "cli")]
mod cli;
mod count;
mod error;
#[cfg(all(feature = "cli", fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod job;
mod monitor;
mod notation;
mod published;
mod simd;
mod solve;
mod split;

pub use backtrack::Solutions;
pub use board::{Board, Fault, Solution, SolutionSet, Square, verify};
/// The entry point of the `nq-fast` binary. It is not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __cli_main;
pub use count::{Algorithm, Counter};
pub use error::Error;
pub use monitor::Monitor;
pub use notation::{Entry, Format, Reader, Reading};
pub use simd::Kernel;
pub use solve::{construct, random_solution};

/// The number of solutions of the empty board of this size, from 0 to 32.
///
/// ```
/// assert_eq!(nq_fast::count(8)?, 92);
/// # Ok::<(), nq_fast::Error>(())
/// ```
pub fn count(size: usize) -> Result<u128, Error> {
    Error::check_size(size, split::LARGEST_SPLIT, "counting an empty board")?;
    Counter::new(Board::new(size)?).run()
}

/// The solutions of the empty board of this size, from 0 to 64, lazily and in lexicographic order.
///
/// ```
/// assert_eq!(nq_fast::solutions(6)?.count(), 4);
/// # Ok::<(), nq_fast::Error>(())
/// ```
pub fn solutions(size: usize) -> Result<Solutions, Error> {
    Ok(Board::new(size)?.solutions())
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
