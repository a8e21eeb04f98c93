//! The backtracker as a job sees it. Its units are tiny, so a worker takes as many at once as last a moment.

use std::sync::OnceLock;
use std::time::Duration;

use super::parts::{Parts, Position, Question, UNITS};
use super::sieve::{Sieve, Vectors};
use super::size::guess_seconds;
use crate::base::clock::Stopwatch;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::units::{
    Done, Fit, Limits, Method, Numbered, Piece, Pieces, SIXTHS, Span, Worker, exact_quotient,
};

/// Measured, and rounded up: a thread's stack, batches and parts.
const BYTES_PER_THREAD: u64 = 2 << 20;
/// The records of a piece.
const BYTES_PER_PIECE: u64 = 400;
/// About the time of the units that a worker takes at once, and an estimate as one sample.
const STRIDE_SECONDS: f64 = 0.008;
/// A stride that lasts this long is given up for a shorter one, so that work is saved often however uneven it is.
const TOO_SLOW: Duration = Duration::from_secs(2);

pub(crate) struct Backtracker {
    parts: Parts,
    divisor: u128,
    pieces: Pieces,
    expected_seconds: OnceLock<f64>,
}

/// As many of these threads as the memory allows, beside so many bytes of records.
pub(super) fn fit_threads(threads: usize, records: u64, memory: Option<u64>) -> Result<Fit, Error> {
    let shared = PROGRAM_BYTES + records;
    Error::check_memory(shared + BYTES_PER_THREAD, memory)?;
    let affordable = memory.map_or(u64::MAX, |memory| (memory - shared) / BYTES_PER_THREAD);
    let threads = affordable.min(threads as u64);
    Ok(Fit { threads: threads as usize, peak_bytes: shared + threads * BYTES_PER_THREAD, ..Fit::default() })
}

/// The units that last a moment in a count of this time: a power of two, and no more than one of so many pieces.
pub(super) fn units_per_stride(expected_seconds: f64, pieces: u64) -> u64 {
    let units = (UNITS as f64 * STRIDE_SECONDS / expected_seconds) as u64;
    1 << units.clamp(1, UNITS / pieces).ilog2()
}

/// `len` must be a power of two.
fn even_pieces(len: u64) -> Pieces {
    let units = UNITS / len;
    let piece = |index| Piece { span: index * units..(index + 1) * units, layer: None, size: 0 };
    Pieces((0..len).map(piece).collect())
}

impl Backtracker {
    /// As a checkpoint has it.
    pub(crate) fn new(question: &Question) -> Self {
        Self::in_pieces(question, question.pieces())
    }

    /// For a count that is not saved. It has enough pieces for all the threads.
    pub(crate) fn unsaved(question: &Question) -> Self {
        let pieces = question.pieces();
        let for_threads = (128 * rayon::current_num_threads() as u64).next_power_of_two().min(pieces.pow(3));
        let coarse = Self::in_pieces(question, for_threads);
        // A wide board has thousands, whose records would take longer than a small tree does.
        let worthwhile = (coarse.expected_seconds() / STRIDE_SECONDS).min(pieces as f64) as u64;
        Self { pieces: even_pieces(worthwhile.next_power_of_two().max(for_threads)), ..coarse }
    }

    fn in_pieces(question: &Question, len: u64) -> Self {
        Self {
            parts: Parts::new(question),
            divisor: question.divisor(),
            pieces: even_pieces(len),
            expected_seconds: OnceLock::new(),
        }
    }

    /// A quick guess at its core time.
    pub(crate) fn expected_seconds(&self) -> f64 {
        *self.expected_seconds.get_or_init(|| guess_seconds(&self.parts, self.pieces.len() as u64))
    }

    /// Whether even single units are short enough.
    pub(crate) fn can_be_timed(&self) -> bool {
        self.expected_seconds() / UNITS as f64 <= STRIDE_SECONDS
    }
}

impl Numbered for Backtracker {
    fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    fn costs(&self) -> Vec<f64> {
        vec![1.0; self.pieces.len()]
    }

    fn fit(&self, threads: usize, limits: Limits) -> Result<Fit, Error> {
        // A count of one piece is over before another thread wakes, and before its batches fill.
        if self.pieces.len() == 1 {
            Error::check_memory(PROGRAM_BYTES, limits.memory)?;
            return Ok(Fit { threads: 1, peak_bytes: PROGRAM_BYTES, ..Fit::default() });
        }
        fit_threads(threads, BYTES_PER_PIECE * self.pieces.len() as u64, limits.memory)
    }

    fn worker(&self, method: Method, _: Fit) -> Box<dyn Worker + '_> {
        let sieve = match method {
            Method::Fast(backend) => Some(Sieve::new(Vectors::new(backend))),
            Method::Plain => None,
        };
        Box::new(Strider {
            parts: &self.parts,
            sieve,
            stride: self.units_per_sample(),
            pace: Pace::default(),
        })
    }

    fn total(&self, sixths: u128) -> Result<u128, Error> {
        exact_quotient(sixths, SIXTHS * self.divisor)
    }

    fn units_per_sample(&self) -> u64 {
        units_per_stride(self.expected_seconds(), self.pieces.len() as u64)
    }
}

struct Strider<'a> {
    parts: &'a Parts,
    /// Without one it is the plain search.
    sieve: Option<Sieve>,
    /// How many units it takes at once.
    stride: u64,
    pace: Pace,
}

/// The strides so far that had anything to search. Empty units come in long runs, which say nothing of the next.
#[derive(Default)]
struct Pace {
    units: f64,
    seconds: f64,
}

impl Strider<'_> {
    /// The solutions of some units, or `None` if `monitor` is cancelled.
    fn solutions(&mut self, units: &Span, monitor: &Monitor) -> Option<u128> {
        let Self { parts, sieve, pace, stride } = self;
        let clock = Stopwatch::start();
        let stop = |_| monitor.is_cancelled();
        let mut sum = 0;
        let mut visits = 0u64;
        parts.cover(units, &mut |position: &Position, moves, weight| {
            let found = match sieve {
                Some(sieve) => sieve.count(position, moves, &stop),
                None => position.count(moves, &stop),
            };
            sum += found * u128::from(weight);
            // A part may take less time than a look at the clock.
            visits += 1;
            !(visits.is_multiple_of(16) && monitor.is_cancelled())
        });
        if monitor.is_cancelled() {
            return None;
        }
        if visits > 0 {
            pace.units += (units.end - units.start) as f64;
            pace.seconds += clock.elapsed().as_secs_f64();
            *stride = ((STRIDE_SECONDS * pace.units / pace.seconds) as u64).max(1);
        }
        Some(sum)
    }
}

impl Worker for Strider<'_> {
    fn advance(&mut self, span: &Span, monitor: &Monitor) -> Result<Done, Error> {
        loop {
            let len = self.stride.min(span.end - span.start);
            let units = span.start..span.start + len;
            let patience = monitor.without_progress().within((len > 1).then_some(TOO_SLOW));
            if let Some(solutions) = self.solutions(&units, &patience) {
                return Ok(Done { end: units.end, sixths: SIXTHS * solutions });
            }
            monitor.check()?;
            self.stride = len.div_ceil(256);
            self.pace = Pace::default();
        }
    }
}
