//! Solutions with equal chances, from probes.
//!
//! A probe's weight is one over the chance of the solution that it picks. So if it is kept with a chance in proportion to
//! its weight, all solutions are equally likely. The weight at which it is always kept is the [ceiling](super::ceiling).

use super::ceiling::{LEAST_LIVE, Tail};
use super::moments::Moments;
use super::probe::{Detail, Outcome};
use super::prober::Prober;
use super::weight::power_of_two;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;
use crate::board::Classic;

/// The probes of a block share a ceiling, which comes from them and all before them.
const BLOCK: u64 = 1024;
/// A probe is kept if its weight passes a random one of so many steps up to the ceiling.
const STEPS: u64 = 1 << 53;

/// So many blocks in a row without a ceiling end a draw.
const MOST_DOUBTS: u32 = 256;

/// What the first probes say of a board.
pub(crate) enum Prospect {
    /// It may have few enough solutions to list them all.
    Few,
    /// It has about so many, and they can be drawn.
    Many { draw: Box<Draw>, solutions: f64 },
    /// It has too many to list, and its probes are too uneven.
    Uneven,
}

pub(crate) struct Draw {
    prober: Prober,
    /// The column of each given queen, by row.
    given: Vec<u32>,
    monitor: Monitor,
    random: Random,
    tail: Tail,
    /// Weights are held as multiples of 2 to this power, which is that of the first probe to meet a solution.
    scale: Option<i64>,
    /// The latest block, until its solutions are taken.
    block: Vec<Outcome>,
    distance: f64,
    /// The latest blocks that had no ceiling.
    doubts: u32,
}

impl Draw {
    pub(crate) const LARGEST: usize = 1000;

    /// About the memory that it takes.
    pub(crate) fn bytes(n: usize) -> u64 {
        BLOCK * (256 + 40 * n as u64) + (n * n) as u64
    }

    /// Probes until it can tell whether the board has more than `few` solutions, and if so until it can vouch for a ceiling.
    pub(crate) fn prospect(
        board: Classic,
        few: u64,
        seed: u64,
        backend: Backend,
        monitor: &Monitor,
    ) -> Result<Prospect, Error> {
        let Some(mut draw) = Self::new(board, seed, backend, monitor)? else { return Ok(Prospect::Few) };
        // A probe's time grows with the squares.
        let squares = (board.size().pow(2) as u64).max(1);
        let least_probes = ((1 << 23) / squares).min(8 * BLOCK);
        let most_probes = ((1 << 29) / squares).clamp(8 * BLOCK, 128 * BLOCK);
        let mut moments = Moments::default();
        loop {
            draw.probe_block()?;
            draw.block.iter().for_each(|outcome| moments.add(outcome.weight, outcome.solutions()));
            let Tail { probes, live, .. } = draw.tail;
            let solutions = moments.sum / probes as f64 * power_of_two(moments.exponent.min(1000));
            if moments.is_trusted() && solutions <= few as f64 {
                return Ok(Prospect::Few);
            }
            if moments.is_trusted() && probes >= least_probes && draw.tail.ceiling().is_some() {
                return Ok(Prospect::Many { draw: Box::new(draw), solutions });
            }
            // At that rate too few would meet a solution to vouch for a ceiling.
            let is_hopeless = probes >= 2 * BLOCK && 2 * live * most_probes < LEAST_LIVE * probes;
            if probes >= most_probes || is_hopeless {
                // An unbiased guess is seldom this much too high.
                return Ok(if solutions > 100.0 * few as f64 { Prospect::Uneven } else { Prospect::Few });
            }
        }
    }

    /// `None` if the board plainly has no solution.
    fn new(board: Classic, seed: u64, backend: Backend, monitor: &Monitor) -> Result<Option<Self>, Error> {
        let Some(remainder) = board.viable_remainder() else { return Ok(None) };
        Ok(Some(Self {
            prober: Prober::new(board, &remainder, seed, backend, monitor)?,
            given: remainder.given,
            monitor: monitor.clone(),
            random: Random::new(seed),
            tail: Tail::default(),
            scale: None,
            block: Vec::new(),
            distance: 0.0,
            doubts: 0,
        }))
    }

    /// The columns of the next solutions. There may be none, and they may repeat.
    pub(crate) fn next_solutions(&mut self) -> Result<Vec<Vec<u32>>, Error> {
        if self.block.is_empty() {
            self.probe_block()?;
        }
        let block = std::mem::take(&mut self.block);
        // After a probe that is far heavier than the rest, it takes more of them to vouch for a ceiling again.
        let Some(ceiling) = self.tail.ceiling() else {
            self.doubts += 1;
            return if self.doubts < MOST_DOUBTS { Ok(Vec::new()) } else { Err(Self::too_uneven()) };
        };
        self.doubts = 0;
        self.distance = self.distance.max(ceiling.excess);
        let mut solutions = Vec::new();
        for outcome in &block {
            let bar = ceiling.weight * (self.random.up_to(STEPS) as f64 / STEPS as f64);
            if self.weight(outcome) > bar {
                solutions.push(self.columns(outcome));
            }
        }
        Ok(solutions)
    }

    /// The estimated distance from uniform, in total variation, of any solution so far.
    pub(crate) fn distance(&self) -> f64 {
        self.distance
    }

    pub(crate) fn too_uneven() -> Error {
        let cause =
            "this board has too many solutions to shuffle, and is too tight to draw them with equal chances";
        Error::Unsupported(cause.into())
    }

    fn probe_block(&mut self) -> Result<(), Error> {
        let first = self.tail.probes;
        self.block = self.prober.run(first..first + BLOCK, Detail::Solution, &self.monitor)?;
        let first_live = self.block.iter().find(|outcome| outcome.solutions() > 0);
        self.scale = self.scale.or(first_live.map(|outcome| outcome.weight.exponent));
        for outcome in &self.block {
            self.tail.add(self.weight(outcome));
        }
        Ok(())
    }

    fn weight(&self, outcome: &Outcome) -> f64 {
        let exponent = outcome.weight.exponent - self.scale.unwrap_or(0);
        outcome.solutions() as f64 * outcome.weight.mantissa * power_of_two(exponent.min(1000))
    }

    fn columns(&self, outcome: &Outcome) -> Vec<u32> {
        let mut columns = self.given.clone();
        for &([row, column], _) in &outcome.squares {
            columns[usize::from(row)] = column.into();
        }
        columns
    }
}

#[cfg(test)]
mod tests;
