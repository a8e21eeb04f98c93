//! The vector layer: two traits, one file per instruction set, and the choice among them at run time.

/// Implements [`Simd`] and [`Slots`] methods whose bodies are intrinsics of the implementing instruction set.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operations {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: the bodies dereference no pointer, so all they need is the instruction set,
            // and `self` only exists where `detect` found it.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
mod kernel;
mod lanes;
mod masks;
mod name;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod slots;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(test)]
mod wide;

#[cfg(target_arch = "x86_64")]
use {avx2::Avx2, avx512::Avx512};

pub(crate) use batch::Batch;
pub(crate) use kernel::{Backend, with_simd};
pub(crate) use lanes::{Lanes, Single, lane, set_lane};
pub(crate) use masks::Masks;
pub use name::Kernel;
pub(crate) use slots::{Entries, FALLING, PLANES, Planes, Slots, tally_one_by_one, unrolled};
pub(crate) use vector::{Group, NOTHING, Simd, vectorised};
#[cfg(test)]
pub(crate) use wide::Wide;
