//! Listing solutions in order, lazily on one thread or at full speed on all, or in a random order.

mod lazy;
mod lister;
mod random;

pub use lazy::Solutions;
pub use lister::Lister;
