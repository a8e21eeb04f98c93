//! A complete search of each choice of diagonals. With those fixed, every open line needs exactly one queen, and the
//! bound is far stronger than where a diagonal may stay empty.
//!
//! `choices` lists them, `supply` hands them out, and each `worker` refutes most by its `cuts` and searches the rest.

mod choices;
mod cuts;
mod side;
mod sizes;
mod supply;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use choices::Choices;
pub(super) use choices::LARGEST;
use rayon::prelude::*;
pub(super) use sizes::Sizes;
use supply::Supply;
use worker::{Pause, Task, Work, Worker};

use super::complete::{Basket, Complete, Ending, Progress};
use crate::base::simd::{Backend, Single, with_simd};
use crate::board::Remainder;
use crate::search::lines::{Bound, Kind, crossings};

/// The looks of the bound before any choice is listed. On a board that only just has a fractional solution, it goes on
/// pruning long after it has stopped gaining.
const THOROUGH: i32 = 400;
/// A board with more choices than this is roomy.
const CHOICES_WITHIN_REACH: f64 = 3e7;

pub(super) struct Exact<'a> {
    task: Task<'a>,
    backend: Backend,
    sizes: Sizes,
    workers: Vec<Box<dyn Work>>,
}

impl<'a> Exact<'a> {
    /// `None` if the sets to hold are too many.
    pub(super) fn new(remainder: &'a Remainder, backend: Backend, seed: u64, sizes: Sizes) -> Option<Self> {
        let (mut squares, lines) = crossings(remainder);
        let mut bound = Bound::new(Single, lines, &[]);
        let mut scales = vec![1.0; lines];
        let kept = bound.prune(&mut squares, &mut scales, THOROUGH..=THOROUGH);
        squares.truncate(kept);
        let choices = Choices::new(remainder, &squares, |line| bound.needs_queen(line), sizes.entries)?;
        let supply = Supply::new(choices, sizes, seed);
        let task = Task { remainder, squares, scales, is_open: Vec::new(), supply, nanoseconds: 0.into() };
        let mut exact = Self { task, backend, sizes, workers: Vec::new() };
        exact.begin_stage();
        Some(exact)
    }

    fn begin_stage(&mut self) {
        let Task { squares, scales, is_open, supply, .. } = &mut self.task;
        let held = [supply.choices.held_kind()];
        let exact = if supply.is_sifting { &held[..] } else { &Kind::DIAGONALS };
        *is_open = vec![true; scales.len()];
        for &square in squares.iter() {
            for kind in exact {
                is_open[usize::from(kind.of(square))] = false;
            }
        }
        for line in supply.choices.first() {
            is_open[usize::from(line)] = true;
        }
        self.workers.clear();
        for thread in 0..self.sizes.workers {
            let worker = with_simd!(self.backend, simd => Worker::boxed(simd, &self.task, exact, self.sizes.banks, thread));
            self.workers.push(worker);
        }
    }
}

impl Complete for Exact<'_> {
    fn round(&mut self, nanoseconds: u64, basket: &Basket) -> ControlFlow<Ending> {
        let until = self.task.nanoseconds.load(Relaxed) + nanoseconds * self.workers.len() as u64;
        let pauses =
            self.workers.par_iter_mut().with_max_len(1).map(|worker| worker.run(&self.task, until, basket));
        let of_both = |a, b| ControlFlow::Continue(if a == Pause::Idle { b } else { a });
        let are_all_idle = pauses.try_reduce(|| Pause::Idle, of_both)? == Pause::Idle;
        if self.task.supply.has_failed() {
            return ControlFlow::Break(Ending::GivenUp);
        }
        if are_all_idle && self.task.supply.is_spent() {
            return ControlFlow::Break(Ending::Exhausted);
        }
        if are_all_idle && self.task.supply.is_sifting {
            self.task.supply.end_sifting();
            self.begin_stage();
        }
        ControlFlow::Continue(())
    }

    fn progress(&self) -> Progress {
        Progress {
            nanoseconds: self.task.nanoseconds.load(Relaxed),
            done: self.task.supply.done(),
            is_within_reach: self.task.supply.expected_choices() <= CHOICES_WITHIN_REACH,
        }
    }
}
