//! The methods that visit placements one by one.

pub(crate) mod approximate;
pub(crate) mod backtrack;
pub(crate) mod bitmask;
mod lines;
mod proof;
pub(crate) mod solve;
pub(crate) mod tree;
