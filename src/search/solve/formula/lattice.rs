//! The regular solutions of a torus, in which each row's queen is the same number of columns on from the last.
//!
//! That *slope* will do if it and both its neighbours are prime to N, since the columns and each kind of diagonal then
//! run through every number modulo N. Search finds any other solution of a large torus only very slowly.

use crate::base::random::Random;
use crate::board::{Board, Rules, Solution};

/// It is right for any size that has a solution at all.
pub(in crate::search::solve) const LEAST_SLOPE: usize = 2;

pub(in crate::search::solve) fn lattice(n: usize, slope: usize, first: usize) -> Solution {
    let columns = std::iter::successors(Some(first), |column| Some((column + slope) % n.max(1)));
    Solution(columns.take(n).map(|column| column as u32).collect())
}

/// Those that solve a board, in an order that the seed decides. Only a torus has any.
pub(in crate::search::solve) fn lattices(board: &Board, seed: u64) -> impl Iterator<Item = Solution> {
    let n = if board.rules() == Rules::Toroidal { board.size() } else { 0 };
    let mut numbers: Vec<_> = (0..n * n).collect();
    Random::new(seed).shuffle(&mut numbers);
    let all = numbers.into_iter().map(move |number| lattice(n, number / n, number % n));
    all.filter(|solution| board.verify(solution.columns()).is_ok())
}

pub(crate) fn count_lattices(board: &Board) -> u128 {
    lattices(board, 0).count() as u128
}
