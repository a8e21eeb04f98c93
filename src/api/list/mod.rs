//! Listing solutions in order: lazily on one thread, or at full speed on all.

mod lazy;
mod lister;

pub use lazy::Solutions;
pub use lister::Lister;
