//! The numbered probes of one board. Each has random numbers of its own, so none depends on the threads.

use std::ops::Range;

use rayon::prelude::*;

use super::field::{Field, Lines};
use super::probe::{Detail, Outcome, Probe};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::{Random, scrambled};
use crate::base::simd::{Backend, vectorised, with_simd};
use crate::board::{Classic, Remainder};
use crate::search::lines::Squares;

/// The sweeps that balance the starting board.
const FIRST_SWEEPS: usize = 30;

pub(super) struct Prober {
    field: Field,
    /// The board that every probe starts from.
    start: Lines,
    seed: u64,
    backend: Backend,
    /// With so many free squares left, a probe meets all its endings.
    pub endgame_squares: usize,
}

impl Prober {
    pub(super) fn new(
        board: Classic,
        remainder: &Remainder,
        seed: u64,
        backend: Backend,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let field = Field::new(board);
        let mut start = Lines::new(&field, remainder);
        for _ in 0..FIRST_SWEEPS {
            monitor.check()?;
            with_simd!(backend, simd => vectorised!(simd, start.balance(&field)));
        }
        Ok(Self { field, start, seed, backend, endgame_squares: u64::MOST })
    }

    /// Their outcomes, in order.
    pub(super) fn run(
        &self,
        numbers: Range<u64>,
        detail: Detail,
        monitor: &Monitor,
    ) -> Result<Vec<Outcome>, Error> {
        let run = |probe: &mut Probe, number: u64| {
            let mut random = Random::new(scrambled(scrambled(self.seed).wrapping_add(number)));
            with_simd!(self.backend, simd => vectorised!(simd, probe.run(&self.start, &mut random, monitor)))
        };
        numbers
            .into_par_iter()
            .map_init(|| Probe::new(&self.field, detail, self.endgame_squares), run)
            .collect()
    }
}
