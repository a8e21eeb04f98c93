//! Solutions that take no search.

pub(super) mod construct;
pub(super) mod lattice;
