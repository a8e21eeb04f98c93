//! The names of the instruction sets.

use std::fmt;

/// The instruction set that counting and listing run on. No result depends on it.
///
/// ```
/// use nq_fast::Kernel;
///
/// assert!(Kernel::Portable.is_available());
/// assert_eq!(Kernel::Avx2.to_string(), "avx2");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest one that this CPU has
    #[default]
    Auto,
    /// AVX-512 with VBMI and BITALG (Ice Lake, Zen 4 and later)
    Avx512,
    /// AVX2 with BMI2 (Haswell and later)
    Avx2,
    /// NEON (64-bit Arm)
    Neon,
    /// Plain Rust, for any CPU
    Portable,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
