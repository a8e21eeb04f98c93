//! The axes of a plot, with round ticks that keep their distance.

pub(super) struct Axis {
    pub title: &'static str,
    pub ticks: Vec<f64>,
    low: f64,
    high: f64,
    is_logarithmic: bool,
}

/// 1, 2, 5, 10, 20 and so on, from a billionth.
fn round_numbers() -> impl Iterator<Item = f64> + Clone {
    (-9..12)
        .flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse().expect("it is a number")))
}

fn extent(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)))
}

impl Axis {
    /// Where a value lies, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low))
    }

    pub(super) fn seconds(values: &[f64]) -> Self {
        let (least, most) = extent(values);
        let low = round_numbers().take_while(|&round| round <= least).last().unwrap_or(least);
        let high = round_numbers().find(|&round| round >= most && round > low).unwrap_or(most);
        let stride = if high / low > 2000.0 { 3 } else { 1 };
        let ticks = round_numbers().step_by(stride).filter(|tick| (low..=high).contains(tick)).collect();
        Self { title: "seconds", ticks, low, high, is_logarithmic: true }
    }

    pub(super) fn sizes(values: &[f64]) -> Self {
        let (least, most) = extent(values);
        let stride = (most - least) as usize / 14 + 1;
        let ticks = (least as usize..=most as usize).filter(|n| n % stride == 0).map(|n| n as f64).collect();
        Self { title: "N", ticks, low: least - 0.3, high: most + 0.3, is_logarithmic: false }
    }

    /// Powers of two and the largest of `threads`, on a range that has `values` too.
    pub(super) fn doubling(title: &'static str, threads: &[f64], values: &[f64]) -> Self {
        /// Of the axis, between two labels of up to four digits.
        const GAP: f64 = 0.085;
        let (least, most) = extent(&[threads, values].concat());
        let mut axis =
            Self { title, ticks: Vec::new(), low: least / 1.15, high: most * 1.15, is_logarithmic: true };
        let powers = (-8..24).rev().map(|power| 2f64.powi(power));
        for tick in [extent(threads).1].into_iter().chain(powers) {
            let share = axis.share(tick);
            if (0.0..=1.0).contains(&share)
                && axis.ticks.iter().all(|&other| (axis.share(other) - share).abs() > GAP)
            {
                axis.ticks.push(tick);
            }
        }
        axis
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn ticks_are_round_and_apart() {
        assert_eq!(Axis::seconds(&[0.31, 4.2]).ticks, [0.2, 0.5, 1.0, 2.0, 5.0]);
        assert_eq!(Axis::seconds(&[0.004, 70.0]).ticks, [0.01, 0.1, 1.0, 10.0, 100.0]);
        assert_eq!(
            Axis::doubling("", &[1.0, 192.0], &[]).ticks,
            [192.0, 64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0]
        );
    }
}
