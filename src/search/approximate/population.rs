//! One independent estimate, from probes that advance together.
//!
//! Each probe has a weight: one over the chance of its choices. When the weights, times how promising
//! the probes look, grow uneven, the probes are redrawn in proportion. A probe with few free squares is
//! finished exactly. Every step keeps the expected total, so the estimate is unbiased.

use std::ops::ControlFlow;

use super::probe::{Field, Probe};
use crate::base::bits;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::search::solve::endgame::{Endgame, Squares};

/// Solutions by layer, in multiples of `e^scale`, since they pass the range of a float.
pub(super) struct Tally {
    pub scale: f64,
    pub layers: Vec<f64>,
    /// Likewise by row * N + column, if the field asks for that.
    pub squares: Vec<f64>,
}

impl Tally {
    /// Raises the scale to at least this.
    pub(super) fn rescale(&mut self, scale: f64) {
        if scale > self.scale {
            let factor = (self.scale - scale).exp();
            self.layers.iter_mut().chain(&mut self.squares).for_each(|sum| *sum *= factor);
            self.scale = scale;
        }
    }
}

/// A probe, and the logarithms of its weight and of that times its promise.
#[derive(Default)]
struct Member {
    probe: Probe,
    weight: f64,
    merit: f64,
}

#[inline(always)]
pub(super) fn estimate(
    field: &Field,
    start: &Probe,
    size: usize,
    random: &mut Random,
    monitor: &Monitor,
) -> Result<Tally, Error> {
    let (n, weight) = (field.n, -(size as f64).ln());
    let squares = vec![0.0; if field.by_square { n * n } else { 0 }];
    let mut tally = Tally { scale: f64::MIN, layers: vec![0.0; n.div_ceil(2) + 1], squares };
    let [mut members, mut spare] =
        [(); 2].map(|()| (0..size).map(|_| Member { weight, ..Member::default() }).collect::<Vec<_>>());
    members.iter_mut().for_each(|member| member.probe.copy(start));
    let (mut endgame, mut choices, mut squares) = (Endgame::<u64>::new(6 * n), Vec::new(), Vec::new());
    let mut alive = if start.promise(field) > f64::MIN { size } else { 0 };
    while alive > 0 {
        monitor.check()?;
        for index in (0..alive).rev() {
            let Member { probe, weight, merit } = &mut members[index];
            // Even a small board is half sampled, so that this stays a check on the exact counts.
            if probe.free_squares as usize > u64::MOST || probe.queens_left() > n / 2 {
                *weight += probe.advance(field, random, &mut choices).ln();
                *merit = *weight + probe.promise(field);
            } else {
                probe.free_crossings(field, &mut squares);
                let is_even = |line: u16, first: usize| (usize::from(line) - first).is_multiple_of(2);
                let even = squares.iter().rfold(0u64, |set, lines| {
                    set << 1 | u64::from(is_even(lines[0], 0) && is_even(lines[1], n))
                });
                let _ = endgame.search(&squares, probe.queens_left(), &mut |chosen| {
                    tally.rescale(*weight);
                    let value = (*weight - tally.scale).exp();
                    tally.layers[probe.layer + (chosen & even).count_ones() as usize] += value;
                    if field.by_square {
                        let last = bits::members(chosen)
                            .map(|at| usize::from(squares[at][0]) * n + usize::from(squares[at][1]) - n);
                        let all = probe.queens.iter().map(|&queen| queen as usize).chain(last);
                        all.for_each(|queen| tally.squares[queen] += value);
                    }
                    ControlFlow::<()>::Continue(())
                });
                *merit = f64::NEG_INFINITY;
            }
            if *merit == f64::NEG_INFINITY {
                alive -= 1;
                members.swap(index, alive);
            }
        }
        if redraw(&members[..alive], &mut spare, random) {
            std::mem::swap(&mut members, &mut spare);
        }
    }
    Ok(tally)
}

/// If their merits are uneven, draws as many again into `to`, by systematic resampling.
#[inline(always)]
fn redraw(members: &[Member], to: &mut [Member], random: &mut Random) -> bool {
    let best = members.iter().map(|member| member.merit).fold(f64::MIN, f64::max);
    let shares: Vec<_> = members.iter().map(|member| (member.merit - best).exp()).collect();
    let (total, len) = (shares.iter().sum::<f64>(), members.len() as f64);
    if total * total >= 0.8 * len * shares.iter().map(|share| share * share).sum::<f64>() {
        return false;
    }
    let (spacing, offset) = (total / len, random.fraction());
    let (merit, mut from, mut reached) = (best + spacing.ln(), 0, shares[0]);
    for (index, to) in to[..members.len()].iter_mut().enumerate() {
        while reached <= (index as f64 + offset) * spacing && from + 1 < members.len() {
            from += 1;
            reached += shares[from];
        }
        to.probe.copy(&members[from].probe);
        to.weight = members[from].weight + merit - members[from].merit;
    }
    true
}
