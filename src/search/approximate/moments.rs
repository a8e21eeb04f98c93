//! The mean of the probes' weights, and whether its error can be trusted.

use std::fmt;

use super::weight::{Weight, power_of_two};

/// An error bar needs as much evidence as this many probes of equal weight would give.
const LEAST_EFFECTIVE: f64 = 30.0;
/// And no probe may have more than this share of the squares, which the error is made from.
const HEAVIEST_SHARE: f64 = 1.0 / 3.0;

/// An estimated number. It displays as `2.349e17`, with the digits that its error supports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximate {
    /// Its logarithm to base 10, since it may pass the range of a float. Minus infinity if no solution was met.
    pub log10: f64,
    /// Its standard error over its value. It is infinite if the probes cannot tell: where a few of them carry most of
    /// the weight, or none met a solution.
    pub relative_error: f64,
}

impl Approximate {
    /// How many standard errors it lies above `exact`.
    pub fn errors_from(self, exact: f64) -> f64 {
        // Even an exact result has been rounded.
        (1.0 - 10f64.powf(exact.log10() - self.log10)) / self.relative_error.max(1e-9)
    }
}

impl fmt::Display for Approximate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.log10.is_finite() {
            return f.pad("0");
        }
        // The last digit is the first or the second of the error.
        let value = 10f64.powf(self.log10.rem_euclid(1.0));
        let decimals = (1.3 - (value * self.relative_error).log10()).clamp(0.0, 9.0) as usize;
        // Written once, so that a mantissa that rounds up to ten carries.
        let small = format!("{value:.decimals$e}");
        let (mut mantissa, carry) = small.split_once('e').ok_or(fmt::Error)?;
        if self.relative_error == 0.0 {
            mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
        }
        f.pad(&format!("{mantissa}e{}", self.log10.floor() as i64 + i64::from(carry == "1")))
    }
}

/// Sums over the probes, in multiples of 2 to the `exponent` or of its square.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub exponent: i64,
    pub sum: f64,
    pub squares: f64,
    heaviest: f64,
}

impl Moments {
    /// Adds a probe that found this many solutions.
    pub(super) fn add(&mut self, weight: Weight, solutions: u64) {
        if solutions > 0 && weight.exponent > self.exponent {
            let factor = power_of_two(self.exponent - weight.exponent);
            self.exponent = weight.exponent;
            self.sum *= factor;
            self.squares *= factor * factor;
            self.heaviest *= factor;
        }
        let value = self.value(weight, solutions);
        self.sum += value;
        self.squares += value * value;
        self.heaviest = self.heaviest.max(value);
    }

    /// On the scale of the sums, for a probe that has been added.
    pub(super) fn value(&self, weight: Weight, solutions: u64) -> f64 {
        weight.mantissa * solutions as f64 * power_of_two((weight.exponent - self.exponent).min(0))
    }

    pub(super) fn is_trusted(&self) -> bool {
        let is_spread = self.heaviest * self.heaviest <= HEAVIEST_SHARE * self.squares;
        self.sum > 0.0 && self.sum * self.sum >= LEAST_EFFECTIVE * self.squares && is_spread
    }

    /// `is_exact` says that the probes had no choices to make.
    pub(super) fn mean(&self, probes: u64, is_exact: bool) -> Approximate {
        let probes = probes as f64;
        let variance = (self.squares * probes / (self.sum * self.sum) - 1.0) / (probes - 1.0);
        let relative_error = match () {
            () if is_exact => 0.0,
            // However alike the probes were, the next might have been a dead end.
            () if self.is_trusted() => variance.max(0.0).sqrt().max(1.0 / probes),
            () => f64::INFINITY,
        };
        let log10 = (self.sum / probes).log10() + self.exponent as f64 * std::f64::consts::LOG10_2;
        Approximate { log10, relative_error }
    }
}
