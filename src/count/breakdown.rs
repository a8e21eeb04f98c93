//! A count in parts: by column, by square, by symmetry or by depth.

use super::counter::Counter;
use crate::algorithm::Algorithm;
use crate::backtrack::{self, SymmetricSearch};
use crate::board::LARGEST_NARROW;
use crate::error::Error;
use crate::numbering::exact_quotient;
use crate::square::Square;

/// The largest board whose squares are each counted.
const LARGEST_BY_SQUARE: usize = 1000;

/// The solutions that have one kind of symmetry, and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymmetryCount {
    /// How many there are.
    pub solutions: u128,
    /// How many are left if rotations and reflections count once.
    pub classes: u128,
}

/// None of these takes a checkpoint, a shard or [`unique`](Self::unique).
impl Counter {
    /// The solutions by the column of the first row's queen (OEIS A059963). Their sum is checked.
    ///
    /// ```
    /// let counts = nq_fast::Counter::new(nq_fast::Board::new(8)?).by_column()?;
    /// assert_eq!(counts, [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn by_column(&self) -> Result<Vec<u128>, Error> {
        Ok(self.by_rows(self.board.size().min(1))?.pop().unwrap_or_default())
    }

    /// For each row and column, the solutions that use that square. The sum of each line is checked.
    pub fn by_square(&self) -> Result<Vec<Vec<u128>>, Error> {
        Error::check_size(self.board.size(), LARGEST_BY_SQUARE, "a count by square")?;
        self.by_rows(self.board.size())
    }

    /// The solutions with no symmetry, with only that of a half turn, and with that of a quarter turn. The
    /// board must be empty.
    pub fn by_symmetry(&self) -> Result<[SymmetryCount; 3], Error> {
        self.check_whole()?;
        if !self.board.is_empty() {
            return Err(Error::NotSymmetric);
        }
        let (n, total) = (self.board.size(), self.run()?);
        let [half, quarter] = SymmetricSearch { n }.all_turns(&self.monitor)?;
        // The one solution of the smallest boards is its own reflection too.
        let kind = |solutions, images| {
            Ok::<_, Error>(SymmetryCount {
                solutions,
                classes: exact_quotient(solutions, if n > 1 { images } else { 1 })?,
            })
        };
        Ok([kind(total - half, 8)?, kind(half - quarter, 4)?, kind(quarter, 2)?])
    }

    /// For K from 0 to N, the peaceful placements on the first K rows: the nodes of the textbook backtracker
    /// (OEIS A319284). The board may be up to 64 wide.
    pub fn by_depth(&self) -> Result<Vec<u128>, Error> {
        self.check_whole()?;
        Error::check_size(self.board.size(), LARGEST_NARROW, "a count by depth")?;
        if !matches!(self.algorithm, Algorithm::Auto | Algorithm::Bitmask) {
            return Err(Error::Unsupported(format!(
                "a count by depth uses the bitmask algorithm, not {}",
                self.algorithm
            )));
        }
        self.monitor.set(0.0);
        let counts =
            backtrack::count_by_depth(&self.board.open_rows(), self.kernel.backend()?, &self.monitor)?;
        crate::published::checked(&self.problem(), counts[self.board.size()]).map(|_| counts)
    }

    fn check_whole(&self) -> Result<(), Error> {
        if self.unique || self.is_in_units() {
            return Err(Error::Unsupported(
                "a breakdown is of all the solutions, and has no checkpoint or shard".into(),
            ));
        }
        self.check()
    }

    /// Counts with a queen given on each square of the first `rows` rows, or on one of its images.
    fn by_rows(&self, rows: usize) -> Result<Vec<Vec<u128>>, Error> {
        self.check_whole()?;
        let (n, counter) = (self.board.size(), self.clone().monitor(&self.monitor.without_progress()));
        let image = |Square { row, column }| {
            let [a, b] = [row, column].map(|line| line.min(n - 1 - line));
            if self.board.is_empty() { Square::new(a.min(b), a.max(b)) } else { Square::new(row, column) }
        };
        let remainder = self.board.remainder();
        let open = remainder
            .iter()
            .flat_map(|remainder| remainder.open_squares().take_while(|square| square.row < rows));
        let squares: Vec<_> = open.filter(|&square| image(square) == square).collect();
        self.monitor.set(0.0);
        let (total, mut counts) = (counter.run()?, vec![vec![0; n]; rows]);
        self.board
            .given()
            .filter(|queen| queen.row < rows)
            .for_each(|queen| counts[queen.row][queen.column] = total);
        for &square in squares.iter().filter(|_| total > 0) {
            let mut narrowed = counter.clone();
            narrowed.board.place(square)?;
            counts[square.row][square.column] = narrowed.run()?;
            self.monitor.advance(1.0 / squares.len() as f64);
        }
        let counts: Vec<Vec<_>> = (0..rows)
            .map(|row| {
                (0..n)
                    .map(|column| image(Square::new(row, column)))
                    .map(|square| counts[square.row][square.column])
                    .collect()
            })
            .collect();
        let row_sums = counts.iter().map(|row| row.iter().sum::<u128>());
        let column_sums =
            (0..n).filter(|_| rows == n).map(|column| counts.iter().map(|row| row[column]).sum());
        if row_sums.chain(column_sums).any(|sum| sum != total) {
            return Err(Error::CheckFailed("the counts along a line do not add up to the total".into()));
        }
        Ok(counts)
    }
}
