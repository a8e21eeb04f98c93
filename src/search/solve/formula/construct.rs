//! A solution of any size by formula: two staircases of knight's moves.

use crate::base::error::Error;
use crate::board::Solution;

/// The columns of one solution of the empty board, row by row, in constant memory.
///
/// `None` for sizes 2 and 3, which have no solution.
///
/// ```
/// let columns: Vec<u32> = nq_fast::construct(100_000)?.unwrap().collect();
/// assert_eq!(nq_fast::verify(&columns), Ok(()));
/// # Ok::<(), nq_fast::Error>(())
/// ```
///
/// # Errors
///
/// If the size is past 1,000,000,000.
pub fn construct(
    size: usize,
) -> Result<Option<impl ExactSizeIterator<Item = u32> + Clone + Send + use<>>, Error> {
    Error::check_size(size, Solution::LARGEST, "a constructed solution")?;
    let n = size as u32;
    Ok((!matches!(n, 2 | 3)).then(|| (0..n).map(move |row| column(n, row))))
}

/// The odd columns in order, then the even ones. The staircases share a diagonal when N is 2 or 3
/// modulo 6, and moving a few queens to the end of theirs avoids it.
fn column(n: u32, row: u32) -> u32 {
    let (odd, even) = (n / 2, n.div_ceil(2));
    match (n % 6, row.checked_sub(odd)) {
        (3, None) => 2 * ((row + 1) % odd) + 1,
        (3, Some(step)) => 2 * ((step + 2) % even),
        (_, None) => 2 * row + 1,
        (2, Some(0)) => 2,
        (2, Some(1)) => 0,
        (2, Some(step)) if step + 1 == even => 4,
        (2, Some(step)) => 2 * (step + 1),
        (_, Some(step)) => 2 * step,
    }
}
