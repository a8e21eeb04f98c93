//! The runs of one configuration, and what can be said from them.

/// A run shorter than this mostly measures set-up.
pub(super) const TRUSTED_SECONDS: f64 = 0.2;
/// With more spread than this, the machine was busy with something else.
pub(super) const TRUSTED_SPREAD: f64 = 0.1;

/// Seconds, in the order that they were run. There is at least one.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Times(pub Vec<f64>);

/// How many times as fast something is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ratio {
    pub value: f64,
    /// One standard error. A single run gives none.
    pub error: Option<f64>,
}

impl Times {
    pub(super) fn least(&self) -> f64 {
        self.0.iter().copied().fold(f64::MAX, f64::min)
    }

    pub(super) fn most(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }

    pub(super) fn median(&self) -> f64 {
        let mut runs = self.0.clone();
        runs.sort_by(f64::total_cmp);
        f64::midpoint(runs[(runs.len() - 1) / 2], runs[runs.len() / 2])
    }

    pub(super) fn spread(&self) -> f64 {
        (self.most() - self.least()) / self.median()
    }

    pub(super) fn is_too_short(&self) -> bool {
        self.median() < TRUSTED_SECONDS
    }

    pub(super) fn is_too_noisy(&self) -> bool {
        !self.is_too_short() && self.spread() > TRUSTED_SPREAD
    }

    /// The standard error of the median, over the median. For normal noise it is √(π/2) times the mean's.
    fn relative_error(&self) -> Option<f64> {
        let len = Some(self.0.len() as f64).filter(|&len| len > 1.0)?;
        let mean = self.0.iter().sum::<f64>() / len;
        let variance = self.0.iter().map(|run| (run - mean).powi(2)).sum::<f64>() / (len - 1.0);
        Some((std::f64::consts::FRAC_PI_2 * variance / len).sqrt() / self.median())
    }

    pub(super) fn speed_over(&self, reference: &Self) -> Ratio {
        let value = reference.median() / self.median();
        let errors = self.relative_error().zip(reference.relative_error());
        Ratio { value, error: errors.map(|(own, other)| value * own.hypot(other)) }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ratio, Times};

    #[test]
    fn a_ratio_of_medians_has_the_errors_of_both() {
        let slow = Times(vec![4.4, 3.6, 4.0]);
        let fast = Times(vec![1.0, 1.1, 0.9, 1.0]);
        // The standard deviations are 0.4 and 0.0816, so the medians are good to 7.24% and 5.12%.
        let Ratio { value, error } = fast.speed_over(&slow);
        assert!(value == 4.0 && (error.unwrap() - 0.3545).abs() < 1e-4, "{error:?}");
        assert_eq!(Times(vec![8.0]).speed_over(&slow), Ratio { value: 0.5, error: None });
        assert!(
            slow.is_too_noisy()
                && !Times(vec![1.0, 1.05]).is_too_noisy()
                && !Times(vec![0.1, 0.2]).is_too_noisy()
        );
    }
}
