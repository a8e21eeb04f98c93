//! What the solver, proofs and the sampler share: free squares as crossings of lines, the bound on them, and the endgame.

mod bound;
mod crossing;
mod endgame;

pub(crate) use bound::{Bound, PATIENCE};
pub(crate) use crossing::{Crossing, crossings, solution, square};
pub(crate) use endgame::{Endgame, Squares};
