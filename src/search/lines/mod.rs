//! What the solver, proofs and the sampler share: free squares as crossings of lines, the bound on them, and the endgame.

mod bound;
mod crossing;
mod endgame;

pub(crate) use bound::{Bound, LOOKS_AT_THE_ROOT, LOOKS_ELSEWHERE};
pub(crate) use crossing::{Crossing, Kind, crossings, solution, square};
pub(crate) use endgame::{Endgame, Squares};
