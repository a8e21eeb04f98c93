//! Counting by the colour split.
//!
//! Queens on squares of different colour share no diagonal, so
//!
//! ```text
//! Q(N) = sum over row sets R and column sets C of dark(R, C) * light(not R, not C)
//! ```
//!
//! where `dark(R, C)` counts the placements on dark squares that use exactly those lines.
//! `formula` is that and no more. A numbering cuts the sum into units, and a [`Worker`] fills and
//! multiplies a unit's tables.

mod cores;
#[cfg(test)]
mod formula;
mod geometry;
mod half_turn;
pub(crate) mod numbering;
mod plain;
mod tails;
#[cfg(test)]
mod tests;
mod worker;

use plain::Plain;
pub(crate) use worker::Worker;

use crate::base::error::Error;
use crate::base::machine::{PROGRAM_BYTES, cache_share};
use crate::base::simd::Backend;
use crate::split::numbering::{Kind, Numbering, Piece, Problem, Scheme, Version};

/// Smaller boards fit any cache, and are done too soon to ask the CPU about it.
const CACHE_MATTERS_FROM: usize = 20;

/// What a count may use, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// For the whole process.
    pub memory: Option<u64>,
    /// For each thread. By default it comes from the CPU.
    pub cache: Option<u64>,
}

/// The threads and tuning that a count will run with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    pub threads: usize,
    /// For the whole process. It errs on the high side.
    pub peak_bytes: u64,
    /// The position in the filler's list of tunings.
    rung: usize,
    cache: u64,
}

/// Less than any count of this size needs. The largest numberings take much memory just to be made.
pub(crate) fn least_memory(problem: &Problem) -> u64 {
    PROGRAM_BYTES + if problem.n() > 28 && problem.kind != Kind::HalfTurn { 64 << 20 } else { 0 }
}

/// The fastest way to run on up to `threads` threads.
pub(crate) fn fit(numbering: &Numbering, threads: usize, limits: Limits) -> Result<Fit, Error> {
    let n = numbering.problem.n();
    let from_cpu = || if n < CACHE_MATTERS_FROM { u64::MAX } else { cache_share(threads) };
    let cache = limits.cache.unwrap_or_else(from_cpu);
    // The program itself, and the records of the pieces.
    let shared = PROGRAM_BYTES + 400 * numbering.pieces.len() as u64;
    let ladder: Vec<_> = match &numbering.scheme {
        Scheme::One(plan) => {
            tails::ladder(n, cache).map(|(tuning, speed)| (tuning.bytes(plan, n), speed)).collect()
        }
        Scheme::Two(plan) => {
            cores::ladder(cache).map(|(tuning, speed)| (tuning.bytes(plan), speed)).collect()
        }
        Scheme::Three(plan) => half_turn::ladder(*plan).map(|(_, bytes, speed)| (bytes, speed)).collect(),
    };
    let limit = limits.memory.unwrap_or(u64::MAX);
    let (mut best, mut best_speed, mut needed) = (None, 0.0, 0);
    for (rung, (each, speed)) in ladder.into_iter().enumerate() {
        let threads = (limit.saturating_sub(shared) / each).min(threads as u64);
        needed = shared + each;
        if threads as f64 * speed > best_speed {
            best_speed = threads as f64 * speed;
            best = Some(Fit { threads: threads as usize, peak_bytes: shared + threads * each, rung, cache });
        }
    }
    best.ok_or(Error::NotEnoughMemory { needed, limit })
}

pub(crate) fn worker(numbering: &Numbering, backend: Backend, fit: Fit) -> Box<dyn Worker + '_> {
    let (open_rows, n) = (&numbering.problem.open_rows, numbering.problem.n());
    let missing = "the fit was made for this numbering";
    match &numbering.scheme {
        Scheme::Three(plan) => {
            let (most_lanes, ..) = half_turn::ladder(*plan).nth(fit.rung).expect(missing);
            Box::new(half_turn::HalfTurnWorker::new(*plan, backend, most_lanes))
        }
        Scheme::Two(plan) => {
            cores::worker(plan, backend, cores::ladder(fit.cache).nth(fit.rung).expect(missing).0)
        }
        Scheme::One(plan) => tails::worker(
            plan,
            open_rows,
            backend,
            tails::ladder(n, fit.cache).nth(fit.rung).expect(missing).0,
        ),
    }
}

/// A worker that shares no code with the fast ones, and is far slower.
pub(crate) fn plain_worker(numbering: &Numbering) -> Box<dyn Worker + '_> {
    match numbering.scheme {
        Scheme::Three(plan) => Box::new(half_turn::Plain(plan)),
        _ => Box::new(Plain(numbering)),
    }
}

/// A guess at a piece's time, for scheduling and progress only. It is 0 for symmetric solutions.
pub(crate) fn cost(numbering: &Numbering, piece: &Piece) -> f64 {
    if numbering.version() == Version::Three {
        return piece.size as f64;
    }
    let n = numbering.problem.n();
    let dark = piece.layer.map_or(0, |layer| 2 * layer - n % 2);
    // Measured: each queen that the fuller colour gains makes an entry this much dearer.
    piece.size as f64 * 1.55f64.powi((dark.max(n - dark) - n / 2) as i32)
}
