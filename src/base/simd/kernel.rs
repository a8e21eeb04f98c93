//! Choosing an instruction set.

use super::name::Kernel;

impl Kernel {
    /// Fastest first.
    pub(crate) const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// Whether this CPU can run the kernel.
    pub fn is_available(self) -> bool {
        self.detect().is_some()
    }

    pub(crate) fn available_names() -> String {
        Backend::available().map(|backend| backend.kernel().to_string()).collect::<Vec<_>>().join(", ")
    }

    /// The kernel that this one stands for on this CPU, which for `Auto` is the fastest. `None` if the CPU
    /// lacks it.
    pub fn resolve(self) -> Option<Self> {
        self.detect().map(Backend::kernel)
    }

    pub(crate) fn detect(self) -> Option<Backend> {
        match self {
            Self::Auto => Backend::available().next(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => super::Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => super::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => super::neon::Neon::detect().map(Backend::Neon),
            Self::Portable => Some(Backend::Portable(super::portable::Portable)),
            _ => None,
        }
    }
}

/// A kernel that this CPU is known to have.
#[derive(Clone, Copy)]
pub(crate) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(super::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(super::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(super::neon::Neon),
    Portable(super::portable::Portable),
}

impl Backend {
    /// Fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        Kernel::ALL.into_iter().filter_map(Kernel::detect)
    }

    pub(crate) fn kernel(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Kernel::Neon,
            Self::Portable(_) => Kernel::Portable,
        }
    }

    /// The backends that a test can run here. It reports those that it cannot.
    #[cfg(test)]
    pub(crate) fn under_test() -> Vec<Self> {
        use std::io::Write;
        static REPORT: std::sync::Once = std::sync::Once::new();
        REPORT.call_once(|| {
            for kernel in Kernel::ALL.into_iter().filter(|kernel| !kernel.is_available()) {
                // Not `eprintln!`, which the harness hides when a test passes.
                let _ = writeln!(std::io::stderr(), "skipping the {kernel} kernel: this CPU lacks it");
            }
        });
        Self::available().collect()
    }
}

/// Evaluates `$body` with `$simd` bound to the backend's [`Simd`](super::Simd) value.
macro_rules! with_simd {
    ($backend:expr, $simd:ident => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::base::simd::Backend::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::base::simd::Backend::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::base::simd::Backend::Neon($simd) => $body,
            $crate::base::simd::Backend::Portable($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
