//! Numbers that pass the range of a float. Only exact operations and correctly rounded ones are used.

/// `mantissa` times 2 to the `exponent`.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub mantissa: f64,
    pub exponent: i64,
}

/// 2 to this power, which is at most 1023. It is 0 if that is too small to matter.
pub(super) fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023).max(0) as u64) << 52)
}

impl Weight {
    pub(super) const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    /// `factor` must be at least 1.
    #[inline(always)]
    pub(super) fn times(self, factor: f64) -> Self {
        let product = self.mantissa * factor;
        let carried = (product.to_bits() >> 52) as i64 - 1023;
        Self { mantissa: product * power_of_two(-carried), exponent: self.exponent + carried }
    }
}
