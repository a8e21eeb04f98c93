//! The next solution in lexicographic order, found by asking about prefixes and not by walking up to it.
//!
//! It goes row by row, from the left. A prefix that is refuted is passed over. One that is too roomy to decide is
//! entered all the same: either it has solutions in plenty, or its children are tight enough to decide.

use super::schedule::{Answer, Search};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::Board;

/// The time that the general searches get for a prefix, in nanoseconds.
const ALLOWANCE: u64 = 2_000_000;
/// They also get one part in so many of the time so far: on an empty board, and on a constrained one, where they may
/// be the only way out of a dead prefix.
const PARTS: [u64; 2] = [256, 4];

/// The least columns for `rows` that come after all that begin with `after`, and that may lead to a solution.
/// With `inclusive`, those that begin with it count too.
pub(crate) fn successor(
    board: &Board,
    rows: &[usize],
    (after, inclusive): (&[u32], bool),
    search: &mut Search,
) -> Result<Option<Vec<u32>>, Error> {
    // A listing of classes blocks part of the first row.
    let is_constrained = board.given().count() + board.excluded_diagonals().count() > 0
        || board.singly_blocked().any(|square| square.row > 0);
    let (n, parts) = (board.size() as u32, PARTS[usize::from(is_constrained)]);
    let mut prefix = after.to_vec();
    // The first column to try in the row below the prefix.
    let mut from = prefix.pop().map_or(if inclusive { 0 } else { n }, |last| last + u32::from(!inclusive));
    // A solution answers for all of its own prefixes.
    let mut witness: Vec<u32> = Vec::new();
    let relaxed = board.relaxed();
    let Some(remainder) = relaxed.classic_for("a leap")?.remainder() else { return Ok(None) };
    while prefix.len() < rows.len() {
        let row = rows[prefix.len()];
        let is_free = |&column: &u32| {
            let square = Square::new(row, column as usize);
            let is_open = remainder.is_open(row, square.column)
                && remainder.columns.binary_search(&square.column).is_ok();
            let is_spared = |(&row, &column): (&usize, &u32)| {
                board.rules().fault(Square::new(row, column as usize), square, board.size()).is_none()
            };
            (is_open || board.is_given(square)) && rows.iter().zip(&prefix).all(is_spared)
        };
        let Some(column) = (from..n).find(is_free) else {
            let Some(last) = prefix.pop() else { return Ok(None) };
            from = last + 1;
            continue;
        };
        prefix.push(column);
        from = 0;
        if witness.starts_with(&prefix) {
            continue;
        }
        let mut placed = board.clone();
        rows.iter()
            .zip(&prefix)
            .try_for_each(|(&row, &column)| placed.place(Square::new(row, column as usize)))?;
        let allowance = ALLOWANCE + search.nanoseconds / parts;
        search.monitor.set_row(Some(row));
        match search.run(&placed, allowance)? {
            Answer::Solved(solution) => witness = rows.iter().map(|&row| solution[row]).collect(),
            Answer::Undecided => {}
            Answer::Refuted => from = prefix.pop().map_or(n, |last| last + 1),
        }
    }
    search.monitor.set_row(None);
    Ok(Some(prefix).filter(|_| inclusive || !rows.is_empty()))
}
