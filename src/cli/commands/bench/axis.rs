//! An axis of a plot, with round ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

pub(super) struct Axis {
    range: Range<f64>,
    /// It takes values to their places along the axis.
    scale: fn(f64) -> f64,
    ticks: Vec<f64>,
}

fn extent(values: &[f64]) -> Range<f64> {
    values.iter().fold(f64::MAX..f64::MIN, |range, &value| range.start.min(value)..range.end.max(value))
}

impl Axis {
    /// A logarithmic one from tick to tick. They are round multiples of the powers of ten, and fewer over a long range.
    pub(super) fn round(values: &[f64]) -> Self {
        let Range { start: low, end: high } = extent(values);
        let steps: &[f64] = match high / low {
            2000.0.. => &[1.0],
            6.0.. => &[1.0, 2.0, 5.0],
            _ => &[1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0],
        };
        let all: Vec<_> =
            (-20..24).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power))).collect();
        let first = all.partition_point(|&tick| tick < low).saturating_sub(1);
        let last = all.partition_point(|&tick| tick <= high).min(all.len() - 1);
        Self { range: all[first]..all[last], scale: f64::ln, ticks: all[first..=last].to_vec() }
    }

    /// A logarithmic one, with a tick at each count that has room for its figure.
    pub(super) fn of_threads(counts: &[f64]) -> Self {
        let Range { start, end } = extent(counts);
        Self { range: start / 1.15..end * 1.15, scale: f64::ln, ticks: Vec::new() }.ticked_at(counts)
    }

    pub(super) fn of_sizes(sizes: &[f64]) -> Self {
        let Range { start, end } = extent(sizes);
        Self { range: start - 0.3..end + 0.3, scale: std::convert::identity, ticks: Vec::new() }
            .ticked_at(sizes)
    }

    fn ticked_at(self, values: &[f64]) -> Self {
        let mut ticks = values.to_vec();
        ticks.sort_by(|a, b| b.total_cmp(a));
        ticks.dedup_by(|lower, higher| self.share(*higher) - self.share(*lower) < 0.08);
        Self { ticks, ..self }
    }

    fn share(&self, value: f64) -> f64 {
        let [start, end, value] = [self.range.start, self.range.end, value].map(self.scale);
        (value - start) / (end - start)
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (first, last): (i32, i32)) -> i32 {
        first + (self.share(value) * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

/// A tick's value, without the noise of its last bits.
pub(super) fn figure(value: f64) -> String {
    (value as f32).to_string()
}

pub(super) fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds > 0.99 * size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", figure(seconds / size))
}
