//! The next solution in lexicographic order, found by asking the solver and not by walking up to it.

use std::ops::Range;

use super::search::search;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::square::Square;
use crate::board::{Board, Solution};

/// The least columns for `rows` that come after all that begin with `after`, and that lead to a solution.
/// With `inclusive`, those that begin with it count too.
pub(crate) fn successor(
    board: &Board,
    rows: &[usize],
    (after, inclusive): (&[u32], bool),
    backend: Backend,
    monitor: &Monitor,
) -> Result<Option<Vec<u32>>, Error> {
    let n = board.size() as u32;
    let quiet = monitor.without_progress();
    let ask = |prefix: &[u32], next: Range<u32>| -> Result<Option<Vec<u32>>, Error> {
        let mut board = board.clone();
        rows.iter()
            .zip(prefix)
            .try_for_each(|(&row, &column)| board.place(Square::new(row, column as usize)))?;
        if let Some(&row) = rows.get(prefix.len()) {
            (0..next.start)
                .chain(next.end..n)
                .try_for_each(|column| board.block(Square::new(row, column as usize)))?;
        }
        let of_rows = |solution: Solution| rows.iter().map(|&row| solution.columns()[row]).collect();
        Ok(search(&board, backend, 0, &quiet)?.map(of_rows))
    };

    // Back up to the deepest row whose queen can move right.
    let (mut depth, mut least) = (after.len(), 0);
    let mut witness = if inclusive { ask(after, 0..n)? } else { None };
    while witness.is_none() && depth > 0 {
        (depth, least) = (depth - 1, after[depth - 1] + 1);
        witness = ask(&after[..depth], least..n)?;
    }
    let Some(mut witness) = witness else { return Ok(None) };
    // Then push each queen from there on as far left as she goes. The leftmost that fits often does.
    for depth in depth..rows.len() {
        for column in std::mem::take(&mut least)..witness[depth] {
            let is_attacked = |(&row, &own): (&usize, &u32)| {
                [0, rows[depth] - row].contains(&(own.abs_diff(column) as usize))
            };
            if !rows.iter().zip(&witness[..depth]).any(is_attacked)
                && board.allows(Square::new(rows[depth], column as usize))
                && let Some(better) = ask(&witness[..depth], column..column + 1)?
            {
                witness = better;
                break;
            }
        }
    }
    Ok(Some(witness))
}
