//! What a program calls to count and to list, and the choice of engine.

pub(crate) mod count;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
pub(crate) mod list;
#[cfg(feature = "replay")]
#[doc(hidden)]
pub mod tasks;
