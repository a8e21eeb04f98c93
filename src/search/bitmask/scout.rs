//! Whether a count reaches its limit, from small samples all over its tree.
//!
//! A search in order may go for hours without a solution, even where there are plenty. A sample is a block of units, and
//! none is taken twice. So however much of each is left out, what they find is a lower bound of the count.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::numbered::{fit_threads, units_per_stride};
use super::parts::{Parts, Position, Question, Stop, UNITS};
use super::sieve::{Sieve, Vectors};
use super::size::guess_seconds;
use crate::base::bits::{GOLDEN, members};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::base::simd::Backend;

/// One block in so many is tried, which is the most that a limit adds to the time of a count.
const SPARSENESS: u64 = 8;
const FEWEST_BLOCKS: u64 = 256;
/// A subtree with more moves left than this is cut down to one random branch. Measured: a torus finds few solutions
/// in smaller ones, and a wide board stalls in larger ones.
const MOST_MOVES: usize = 20;
/// A sample ends once the sieve has asked so often whether to stop, which takes some tens of milliseconds.
const MOST_LOOKS: u32 = 256;

/// Whether samples show that a count of solutions, and not of classes, is at least `limit`. A no proves nothing.
pub(crate) fn is_seen_to_reach(
    question: &Question,
    limit: u128,
    backend: Backend,
    memory: Option<u64>,
    monitor: &Monitor,
) -> Result<bool, Error> {
    assert_eq!(question.divisor(), 1);
    let Some(scout) = Scout::new(question) else { return Ok(false) };
    let threads = fit_threads(rayon::current_num_threads(), 0, memory)?.threads;
    let next = AtomicU64::new(0);
    let found = Mutex::new(0u128);
    let add = |more| {
        let mut found = found.lock().expect("no thread panics");
        *found = found.saturating_add(more);
        *found
    };
    (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| {
        let mut sieve = Sieve::new(Vectors::new(backend));
        let mut seen = add(0);
        while seen < limit {
            monitor.check()?;
            let index = next.fetch_add(1, Relaxed);
            if index >= scout.blocks / SPARSENESS {
                break;
            }
            seen = add(scout.sample(index, limit - seen, &mut sieve, monitor));
            monitor.set(seen as f64 / limit as f64);
        }
        Ok::<_, Error>(())
    })?;
    Ok(add(0) >= limit)
}

struct Scout {
    parts: Parts,
    /// A power of two.
    blocks: u64,
}

impl Scout {
    /// A count of one piece is too short to be worth sampling.
    fn new(question: &Question) -> Option<Self> {
        let pieces = Some(question.pieces()).filter(|&pieces| pieces > 1)?;
        let parts = Parts::new(question);
        let blocks = UNITS / units_per_stride(guess_seconds(&parts, pieces), FEWEST_BLOCKS);
        Some(Self { parts, blocks })
    }

    /// Some of the solutions of one block. It may stop at `wanted`, or if `monitor` is cancelled.
    fn sample(&self, index: u64, wanted: u128, sieve: &mut Sieve, monitor: &Monitor) -> u128 {
        // An odd factor gives each index a block of its own. The first block is the most barren, and comes last.
        let factor = (GOLDEN >> (64 - self.blocks.ilog2())) | 1;
        let block = (index + 1).wrapping_mul(factor) % self.blocks;
        let len = UNITS / self.blocks;
        let random = &mut Random::new(index);
        let looks = Cell::new(0);
        let mut sum = 0;
        self.parts.cover(&(block * len..(block + 1) * len), &mut |position, moves, weight| {
            let is_over = |found| looks.get() >= MOST_LOOKS || sum + found * u128::from(weight) >= wanted;
            let stop = |found| {
                looks.set(looks.get() + 1);
                is_over(found)
            };
            let found = count_a_branch(position, moves, random, sieve, &stop);
            // A block may have millions of parts that are each too small for a look.
            let goes_on = !is_over(found) && !monitor.is_cancelled();
            sum += found * u128::from(weight);
            goes_on
        });
        sum
    }
}

/// Some of the solutions that begin with one of these moves.
fn count_a_branch(
    position: &Position,
    moves: u64,
    random: &mut Random,
    sieve: &mut Sieve,
    stop: Stop,
) -> u128 {
    if position.moves_left() <= MOST_MOVES || moves == 0 {
        return sieve.count(position, moves, stop);
    }
    let skipped = random.below(moves.count_ones() as usize);
    let child = position.after(members(moves).nth(skipped).expect("there are more"));
    count_a_branch(&child, child.moves(), random, sieve, stop)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::square::Square;
    use crate::board::{Board, Rectangle, Rules};

    /// What the samples of all the blocks come to.
    fn in_all_blocks(question: &Question, backend: Backend) -> u128 {
        let scout = Scout::new(question).unwrap();
        let mut sieve = Sieve::new(Vectors::new(backend));
        (0..scout.blocks).map(|index| scout.sample(index, u128::MAX, &mut sieve, &Monitor::new())).sum()
    }

    #[test]
    fn no_solution_is_seen_twice() {
        let board = |n, rules| Question::of_board(&Board::new(n).unwrap().with_rules(rules).unwrap(), false);
        let eight_queens = Question::Rectangle(Rectangle::new(11, 11).unwrap().with_queens(8));
        for backend in Backend::under_test() {
            assert_eq!(in_all_blocks(&board(13, Rules::Classic), backend), 73_712);
            assert_eq!(in_all_blocks(&board(15, Rules::Superqueens), backend), 32_516);
            assert_eq!(in_all_blocks(&board(17, Rules::Toroidal), backend), 140_692);
            assert_eq!(in_all_blocks(&eight_queens, backend), 14_803_480);
        }
    }

    #[test]
    fn the_branches_of_a_deep_tree_have_some_of_its_solutions() {
        let n = MOST_MOVES + 3;
        let planted = [1, 2, 3, 4, 5].map(|seed| crate::random_solution(n, seed).unwrap().unwrap());
        let mut board = Board::new(n).unwrap();
        for square in (0..n * n).map(|at| Square::new(at / n, at % n)) {
            if planted.iter().all(|solution| solution[square.row] as usize != square.column) {
                board.block(square).unwrap();
            }
        }
        let root = Parts::new(&Question::of_board(&board, false)).positions(0).next().unwrap();
        let mut sieve = Sieve::new(Vectors::new(Backend::under_test()[0]));
        let branch =
            |seed| count_a_branch(&root, root.moves(), &mut Random::new(seed), &mut sieve, &|_| false);
        let most = (0..500).map(branch).max().unwrap();
        assert!((1..root.count(root.moves(), &|_| false)).contains(&most), "{most}");
    }
}
