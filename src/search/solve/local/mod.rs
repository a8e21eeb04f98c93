//! Local search. It finds solutions of large boards fast, and proves nothing.

pub(super) mod random;
pub(super) mod repair;
