//! The split as a job sees it: its units' costs, its tunings and its workers.

use super::numbering::{Kind, Numbering, Problem, Scheme, Version, Work};
use super::plain::Plain;
use super::worker::UnitWorker;
use super::{cores, half_turn, tails};
use crate::base::error::Error;
use crate::base::machine::{PROGRAM_BYTES, cache_share};
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::units::{Done, Fit, Limits, Method, Numbered, Piece, Pieces, SIXTHS, Span, Worker};
use crate::search::backtrack::SymmetricSearch;

/// Smaller boards fit any cache, and are done too soon to ask the CPU about it.
const CACHE_MATTERS_FROM: usize = 20;

impl Numbered for Numbering {
    fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    fn costs(&self) -> Vec<f64> {
        let mut costs: Vec<_> = self.pieces.iter().map(|piece| 1.0 + cost(self, piece)).collect();
        let split_pieces = self.pieces.partition_point(|piece| piece.layer.is_some());
        let (split, symmetric) = costs.split_at_mut(split_pieces);
        // Measured: the search for symmetric solutions is about a fiftieth of the split's time.
        symmetric.fill(1.0 + split.iter().sum::<f64>() / 50.0 / symmetric.len() as f64);
        costs
    }

    fn fit(&self, threads: usize, limits: Limits) -> Result<Fit, Error> {
        fit(self, threads, limits)
    }

    fn worker(&self, method: Method, fit: Fit) -> Box<dyn Worker + '_> {
        let split = match method {
            Method::Fast(backend) => worker(self, backend, fit),
            Method::Plain => plain_worker(self),
        };
        Box::new(OneByOne { numbering: self, split })
    }

    fn total(&self, sixths: u128) -> Result<u128, Error> {
        Numbering::total(self, sixths)
    }

    fn layer_of(&self, unit: u64) -> Option<usize> {
        Numbering::layer_of(self, unit).filter(|_| self.problem.kind != Kind::HalfTurn)
    }

    fn test_weights(&self, seed: u64, monitor: &Monitor) -> Result<bool, Error> {
        let go_on = |share| {
            monitor.advance(share);
            monitor.check().ok()
        };
        self.has_right_weights(seed, go_on).ok_or(Error::Cancelled)
    }
}

/// Takes one unit at a time, of the split or of the search for symmetric solutions.
struct OneByOne<'a> {
    numbering: &'a Numbering,
    split: Box<dyn UnitWorker + 'a>,
}

impl Worker for OneByOne<'_> {
    fn advance(&mut self, span: &Span, monitor: &Monitor) -> Result<Done, Error> {
        let sixths = match self.numbering.work(span.start) {
            Work::Split => self.split.subtotal(span.start, &|| monitor.is_cancelled())?,
            Work::Symmetric(start) => {
                SIXTHS * SymmetricSearch { n: self.numbering.problem.n() }.subtotal(&start, monitor)?
            }
        };
        Ok(Done { end: span.start + 1, sixths })
    }

    fn rehearse(&mut self, unit: u64) {
        if matches!(self.numbering.work(unit), Work::Split) {
            self.split.rehearse(unit);
        }
    }
}

/// Less than any count of this size needs. The largest numberings take much memory just to be made.
pub(crate) fn least_memory(problem: &Problem) -> u64 {
    PROGRAM_BYTES + if problem.n() > 28 && problem.kind != Kind::HalfTurn { 64 << 20 } else { 0 }
}

pub(super) fn fit(numbering: &Numbering, threads: usize, limits: Limits) -> Result<Fit, Error> {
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

pub(super) fn worker(numbering: &Numbering, backend: Backend, fit: Fit) -> Box<dyn UnitWorker + '_> {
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

fn plain_worker(numbering: &Numbering) -> Box<dyn UnitWorker + '_> {
    match numbering.scheme {
        Scheme::Three(plan) => Box::new(half_turn::Plain(plan)),
        _ => Box::new(Plain(numbering)),
    }
}

/// A guess at a piece's time. It is 0 for symmetric solutions.
fn cost(numbering: &Numbering, piece: &Piece) -> f64 {
    if numbering.version() == Version::Three {
        return piece.size as f64;
    }
    let n = numbering.problem.n();
    let dark = piece.layer.map_or(0, |layer| 2 * layer - n % 2);
    // Measured: each queen that the fuller colour gains makes an entry this much dearer.
    piece.size as f64 * 1.55f64.powi((dark.max(n - dark) - n / 2) as i32)
}
