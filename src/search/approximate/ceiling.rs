//! How high a ceiling on the probes' weights must be, for only a small share of all weight to lie above it.
//!
//! That share, the *excess*, bounds the distance from uniform of the solutions that are drawn under the ceiling. The probes
//! that make it up are too rare to be counted, so it is projected from the heaviest that have been met, as if their tail
//! fell off only by a power. Real tails fall faster.
//!
//! Only correctly rounded operations are used, so a seed gives the same ceiling on any machine.

/// Half of the distance that is promised.
const MOST_EXCESS: f64 = 0.0005;
/// The probes that the tail is judged by, and the fewest that must have met a solution.
const HEAVIEST: usize = 64;
pub(super) const LEAST_LIVE: u64 = 512;
/// The most that the heaviest may weigh on average over the next one, less 1. From 1 on, the weights have no variance.
const WIDEST_SPREAD: f64 = 0.8;
/// The most probes that one solution may cost.
const MOST_PROBES_EACH: f64 = 20_000.0;

#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    pub weight: f64,
    pub excess: f64,
}

#[derive(Default)]
pub(super) struct Tail {
    pub probes: u64,
    /// Those that met a solution.
    pub live: u64,
    pub sum: f64,
    /// From the heaviest down, with one more than make the tail.
    heaviest: Vec<f64>,
}

impl Tail {
    pub(super) fn add(&mut self, weight: f64) {
        self.probes += 1;
        self.live += u64::from(weight > 0.0);
        self.sum += weight;
        let place = self.heaviest.partition_point(|&other| other >= weight);
        self.heaviest.insert(place, weight);
        self.heaviest.truncate(HEAVIEST + 1);
    }

    /// `None` if the weights are too few or too uneven to vouch for any.
    pub(super) fn ceiling(&self) -> Option<Ceiling> {
        if self.live < LEAST_LIVE || !self.sum.is_finite() {
            return None;
        }
        let mut weight = self.heaviest[HEAVIEST];
        let mut projected = self.weight_above(weight) / self.sum;
        let spread = self.weight_above(weight) / (HEAVIEST as f64 * weight);
        if spread > WIDEST_SPREAD {
            return None;
        }
        loop {
            let excess = projected.max(self.weight_above(weight) / self.sum);
            if excess <= MOST_EXCESS {
                let probes_each = weight * self.probes as f64 / self.sum;
                return (probes_each <= MOST_PROBES_EACH).then_some(Ceiling { weight, excess });
            }
            // Such a tail's excess is proportional to the ceiling to the power of -1 / spread.
            weight *= 1.0 + spread / 4.0;
            projected *= 0.8;
        }
    }

    fn weight_above(&self, ceiling: f64) -> f64 {
        self.heaviest.iter().map(|weight| (weight - ceiling).max(0.0)).sum()
    }
}
