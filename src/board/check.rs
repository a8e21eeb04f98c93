//! Whether a placement is a solution, and if not, why.

use fixedbitset::FixedBitSet;

use crate::base::square::Square;

/// Why some queens are not a solution.
///
/// ```
/// let fault = nq_fast::verify(&[0, 1, 2, 3]).unwrap_err();
/// assert_eq!(fault.to_string(), "the queens on r1c1 and r2c2 share a diagonal");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The queens on these squares attack each other.
    #[error("the queens on {0} and {1} share a {line}", line = shared_line(*.0, *.1))]
    Clash(Square, Square),
    /// These superqueens attack each other as knights.
    #[error("the queens on {0} and {1} are a knight's move apart")]
    KnightsMove(Square, Square),
    /// On a torus, these queens have one row + column, modulo N.
    #[error("the queens on {0} and {1} share a diagonal that wraps round the board")]
    WrappedRising(Square, Square),
    /// On a torus, these queens have one row - column, modulo N.
    #[error("the queens on {0} and {1} share a diagonal that wraps round the board")]
    WrappedFalling(Square, Square),
    /// A queen stands past the last column.
    #[error("the queen on {0} is off the board")]
    OffBoard(Square),
    /// A queen stands on a blocked square.
    #[error("the queen on {0} stands on a blocked square")]
    Blocked(Square),
    /// A given queen is not among the queens.
    #[error("the given queen on {0} is missing")]
    MissingQueen(Square),
    /// There are more or fewer rows than the board has.
    #[error("the board has size {found}, not {expected}")]
    #[non_exhaustive]
    WrongSize {
        /// The size of the board.
        expected: usize,
        /// The number of rows given.
        found: usize,
    },
    /// A board of a listing has no queen at all.
    #[error("the solution has no queens")]
    Empty,
    /// A listing ends inside it.
    #[error("the input ends inside a board")]
    Cut,
    /// It is written so that it does not have one queen on the board in each row.
    #[error("{cause}")]
    #[non_exhaustive]
    Malformed {
        /// As [`Fault::code`] gives it.
        code: &'static str,
        /// What is wrong, in words.
        cause: String,
    },
}

impl Fault {
    /// Its kind, as `verify --json` names it, such as `column` or `short`.
    pub fn code(&self) -> &'static str {
        match *self {
            Self::Clash(a, b) if a.row + a.column == b.row + b.column => "rising-diagonal",
            Self::Clash(a, b) if a.row != b.row && a.column != b.column => "falling-diagonal",
            Self::Clash(a, b) => shared_line(a, b),
            Self::KnightsMove(..) => "knight",
            Self::WrappedRising(..) => "wrapped-rising-diagonal",
            Self::WrappedFalling(..) => "wrapped-falling-diagonal",
            Self::OffBoard(_) => "off-board",
            Self::Blocked(_) => "blocked",
            Self::MissingQueen(_) => "missing-queen",
            Self::WrongSize { expected, found } if found < expected => "short",
            Self::WrongSize { .. } => "long",
            Self::Empty => "empty",
            Self::Cut => "cut",
            Self::Malformed { code, .. } => code,
        }
    }
}

fn shared_line(a: Square, b: Square) -> &'static str {
    match (a.row == b.row, a.column == b.column) {
        (true, _) => "row",
        (_, true) => "column",
        _ => "diagonal",
    }
}

/// Checks, in linear time, that queens in these columns solve the empty board of their size.
///
/// ```
/// use nq_fast::{Fault, Square, verify};
///
/// assert_eq!(verify(&[1, 3, 0, 2]), Ok(()));
/// assert_eq!(verify(&[1, 3, 0, 1]), Err(Fault::Clash(Square::new(0, 1), Square::new(3, 1))));
/// ```
///
/// # Errors
///
/// The first [`Fault`], if they are no solution.
pub fn verify(columns: &[u32]) -> Result<(), Fault> {
    if is_small_solution(columns) { Ok(()) } else { find_fault(columns) }
}

/// A quick yes for the boards that listings are made of: each kind of line fits one word.
fn is_small_solution(columns: &[u32]) -> bool {
    let n @ ..=32 = columns.len() else { return false };
    let mut taken = [0u64; 3];
    for (row, &column) in columns.iter().enumerate() {
        if column as usize >= n {
            return false;
        }
        let queen = 1 << column;
        taken = [taken[0] | queen, taken[1] << 1 | queen, taken[2] | queen << row];
    }
    taken.iter().all(|lines| lines.count_ones() as usize == n)
}

fn find_fault(columns: &[u32]) -> Result<(), Fault> {
    let n = columns.len();
    let queens = || columns.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize));
    // The columns, then the rising diagonals, then the falling ones.
    let mut taken = FixedBitSet::with_capacity(5 * n);
    for queen in queens() {
        let Square { row, column } = queen;
        if column >= n {
            return Err(Fault::OffBoard(queen));
        }
        if taken.put(column) | taken.put(n + row + column) | taken.put(4 * n + row - column) {
            let attacker = queens().find(|earlier| earlier.attacks(queen)).expect("one took the line");
            return Err(Fault::Clash(attacker, queen));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_check_agrees_with_the_thorough_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for n in (4..=32).cycle().take(5000) {
            let mut columns = crate::Board::new(n).unwrap().solve().unwrap().columns().to_vec();
            match rng.u8(..3) {
                0 => columns.swap(rng.usize(..n), rng.usize(..n)),
                1 => columns[rng.usize(..n)] = rng.u32(..=n as u32),
                _ => {}
            }
            assert_eq!(
                super::is_small_solution(&columns),
                super::find_fault(&columns).is_ok(),
                "{columns:?}"
            );
        }
    }
}
