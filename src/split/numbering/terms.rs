//! What a unit means, in a form that is the same for every version.

use super::lines::LineSet;

/// Terms of the colour split: each of some row sets with each even and each odd column set.
///
/// A term is the placements of the first colour on exactly its lines, times those of the second colour
/// on the other lines, times its weight.
pub(crate) struct Terms<'a> {
    /// The first colour's squares are those whose row and column add up to this, modulo 2.
    pub colour: usize,
    /// Sets of rows of the whole board.
    pub rows: Vec<u64>,
    pub columns: [Vec<LineSet>; 2],
    /// In sixths, from positions in `rows` and in both `columns`.
    pub weight: Box<dyn Fn(usize, [usize; 2]) -> u32 + 'a>,
}
