//! What every other floor stands on: vectors, errors, progress, files and the machine.

mod access;
pub(crate) mod algorithm;
pub(crate) mod bits;
pub(crate) mod clock;
pub(crate) mod decode;
pub(crate) mod destination;
pub(crate) mod error;
pub(crate) mod machine;
pub(crate) mod monitor;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod square;
pub(crate) mod units;
