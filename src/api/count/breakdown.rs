//! A count in parts: by column, by square, by symmetry or by depth.

use std::collections::HashMap;
use std::time::Duration;

use super::check::refuse;
use super::counter::{Counter, Subject};
use super::estimate::Estimate;
use super::parts::{Breakdown, Parts};
use crate::base::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Event;
use crate::base::square::Square;
use crate::base::units::exact_quotient;
use crate::board::{Board, Classic, LARGEST_BY_SQUARE, LARGEST_NARROW, Turn};
use crate::job::{Recount, ShardSet};
use crate::search::bitmask::{Depths, Vectors};

/// For each square: its place in the lists here, its count, and a caller's text of that.
const BYTES_PER_SQUARE: u64 = 160;
/// How many of a breakdown's squares an estimate times.
const SAMPLED_SQUARES: usize = 4;

/// The solutions that have one kind of symmetry, and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SymmetryCount {
    /// How many there are.
    pub solutions: u128,
    /// How many are left if rotations and reflections count once.
    pub classes: u128,
}

/// For these the [checkpoint](Self::checkpoint) is a folder, with a file for each of their [`Parts`].
/// None takes a shard or [`unique`](Self::unique).
impl Counter {
    /// The solutions by the column of the first row's queen (OEIS A059963). Their sum is checked.
    ///
    /// ```
    /// let counts = nq_fast::Counter::new(nq_fast::Board::new(8)?).by_column()?;
    /// assert_eq!(counts, [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`run`](Self::run), and for a folder that holds another count.
    pub fn by_column(&self) -> Result<Vec<u128>, Error> {
        Ok(self.by_rows(Breakdown::Column)?.pop().unwrap_or_default())
    }

    /// For each row and column, the solutions that use that square. The sum of each line is checked.
    ///
    /// # Errors
    ///
    /// Those of [`by_column`](Self::by_column), and for a board past 1,000.
    pub fn by_square(&self) -> Result<Vec<Vec<u128>>, Error> {
        self.by_rows(Breakdown::Square)
    }

    /// The solutions with no symmetry, with only that of a half turn, and with that of a quarter turn.
    ///
    /// # Errors
    ///
    /// Those of [`by_column`](Self::by_column), and for a board that is not empty.
    pub fn by_symmetry(&self) -> Result<[SymmetryCount; 3], Error> {
        self.prepare(Breakdown::Symmetry)?;
        let board = self.classic()?;
        let n = board.size();
        let whole = self.part(Breakdown::Symmetry, None, 0.0..0.98)?;
        let count = whole.run()?;
        let rest = self.monitor.part(0.98..1.0);
        let quarter = self.count_symmetric(board, Turn::Quarter, &rest.without_progress())?;
        let [total, half] = match &whole.checkpoint {
            // A unique count has the symmetric solutions among its units.
            Some(path) if n > 1 => {
                let turns = ShardSet::open([path])?.symmetric_subtotal()?;
                let half = turns.checked_sub(2 * quarter).filter(|&half| half >= quarter);
                let half =
                    half.ok_or_else(|| Error::CheckFailed("the symmetric solutions do not add up".into()))?;
                [8 * count - turns, half]
            }
            _ => [count, self.count_symmetric(board, Turn::Half, &rest)?],
        };
        self.monitor.set(1.0);
        // The one solution of the smallest boards is its own reflection too.
        let kind = |solutions, images| {
            let classes = exact_quotient(solutions, if n > 1 { images } else { 1 })?;
            Ok::<_, Error>(SymmetryCount { solutions, classes })
        };
        Ok([kind(total - half, 8)?, kind(half - quarter, 4)?, kind(quarter, 2)?])
    }

    /// For K from 0 to N, the peaceful placements on the first K rows: the nodes of the textbook backtracker
    /// (OEIS A319284).
    ///
    /// # Errors
    ///
    /// Those of [`run`](Self::run), and for a checkpoint or a board past 64.
    pub fn by_depth(&self) -> Result<Vec<u128>, Error> {
        self.prepare(Breakdown::Depth)?;
        let (board, counts) = (self.classic()?, self.depths()?.counts(&self.monitor)?);
        crate::job::published::checked(&self.problem(board), counts[board.size()]).map(|_| counts)
    }

    /// Predicts the time and memory of a breakdown, as [`estimate`](Self::estimate) does those of a count.
    ///
    /// # Errors
    ///
    /// Those of `estimate`, and for options that the breakdown does not take.
    pub fn estimate_by(&self, breakdown: Breakdown, budget: Option<Duration>) -> Result<Estimate, Error> {
        self.check_by(breakdown)?;
        self.check_for_estimate()?;
        if breakdown == Breakdown::Depth {
            return Estimate::of_timed_tree(&self.depths()?, budget, &self.monitor);
        }
        let squares = breakdown.squares(self.classic()?);
        let timed = squares.len().min(SAMPLED_SQUARES);
        let samples = 1 + timed;
        let share = |index: usize| index as f64 / samples as f64..(index + 1) as f64 / samples as f64;

        let mut estimate = self.part(breakdown, None, share(0))?.estimate_part(budget, samples as u32)?;
        for index in 0..timed {
            let square = squares[(2 * index + 1) * squares.len() / (2 * timed)];
            let part = self
                .part(breakdown, Some(square), share(index + 1))?
                .estimate_part(budget, samples as u32)?;
            estimate.add(&part, squares.len() as f64 / timed as f64);
        }
        if timed < squares.len() {
            // The parts differ among themselves.
            estimate.factor *= 1.15;
            estimate.extrapolated_from = Some(format!("{} of its {} counts", timed + 1, squares.len() + 1));
        }
        Ok(estimate)
    }

    /// As [`check`](Self::check), for a breakdown.
    ///
    /// # Errors
    ///
    /// Those of `check`, and for options that the breakdown does not take.
    pub fn check_by(&self, breakdown: Breakdown) -> Result<(), Error> {
        let n = self.classic()?.size();
        if self.unique
            || self.turn.is_some()
            || self.most.is_some()
            || self.shard.is_some()
            || self.recount != Recount::default()
        {
            return refuse(
                "a breakdown is of all the solutions, and has no limit, no shard and no pieces of its own",
            );
        }
        if breakdown != Breakdown::Depth {
            self.check()?;
        }
        match breakdown {
            Breakdown::Symmetry if !self.classic()?.is_empty() => Err(Error::NotSymmetric),
            Breakdown::Square => {
                Error::check_size(n, LARGEST_BY_SQUARE, "a count by square")?;
                Error::check_memory(PROGRAM_BYTES + BYTES_PER_SQUARE * (n * n) as u64, self.limits.memory)
            }
            Breakdown::Depth if self.is_in_units() => refuse("a count by depth has no checkpoint"),
            Breakdown::Depth if !matches!(self.algorithm, Algorithm::Auto | Algorithm::Bitmask) => {
                refuse(&format!("a count by depth uses the bitmask algorithm, not {}", self.algorithm))
            }
            Breakdown::Depth => Error::check_size(n, LARGEST_NARROW, "a count by depth"),
            _ => Ok(()),
        }
    }

    fn classic(&self) -> Result<Classic<'_>, Error> {
        self.classic_for("a breakdown")
    }

    fn depths(&self) -> Result<Depths, Error> {
        Ok(Depths::new(self.classic()?, Vectors::new(self.kernel.backend()?)))
    }

    /// Checks the options and any folder, and says how far that has come.
    fn prepare(&self, breakdown: Breakdown) -> Result<(), Error> {
        self.check_by(breakdown)?;
        self.monitor.set(0.0);
        let Some(folder) = &self.checkpoint else { return Ok(()) };
        breakdown.check_folder(folder, self.classic()?)?;
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::io(format_args!("cannot make {}", folder.display()), &error))?;

        let Some(parts) = Parts::find(folder)? else { return Ok(()) };
        let (fraction, seconds) = (parts.fraction(), parts.seconds());
        if fraction > 0.0 {
            self.monitor.set(fraction);
            self.monitor.tell(Event::Resumed { fraction, seconds });
        }
        Ok(())
    }

    /// The total, or the count with a queen on `square`. It has this share of the progress.
    fn part(
        &self,
        breakdown: Breakdown,
        square: Option<Square>,
        share: std::ops::Range<f64>,
    ) -> Result<Self, Error> {
        let mut part = self.clone().monitor(&self.monitor.part(share));
        part.checkpoint = self.checkpoint.as_ref().map(|folder| breakdown.path(folder, square));
        part.unique = breakdown == Breakdown::Symmetry && self.checkpoint.is_some();
        if let Some(square) = square {
            let mut board = Board::clone(&*self.classic()?);
            board.place(square)?;
            part.subject = Subject::Board(board);
            // Only the total has a choice.
            part.format_version = None;
        }
        Ok(part)
    }

    fn by_rows(&self, breakdown: Breakdown) -> Result<Vec<Vec<u128>>, Error> {
        self.prepare(breakdown)?;
        let n = self.classic()?.size();
        let squares = breakdown.squares(self.classic()?);
        let share = |index: usize| index as f64 / (squares.len() + 1) as f64;
        let total = self.part(breakdown, None, 0.0..share(1))?.run()?;
        let mut parts = HashMap::new();
        for (&square, index) in squares.iter().zip(1..).filter(|_| total > 0) {
            parts.insert(square, self.part(breakdown, Some(square), share(index)..share(index + 1))?.run()?);
        }
        self.monitor.set(1.0);

        let mut counts = vec![vec![0; n]; breakdown.rows(n)];
        for square in breakdown.choices(self.classic()?).into_iter().flatten() {
            counts[square.row][square.column] =
                *parts.get(&self.classic()?.representative(square)).unwrap_or(&total);
        }
        let row_sums = counts.iter().map(|row| row.iter().sum::<u128>());
        let column_sums =
            (0..n).filter(|_| counts.len() == n).map(|column| counts.iter().map(|row| row[column]).sum());
        if row_sums.chain(column_sums).any(|sum| sum != total) {
            return Err(Error::CheckFailed("the counts along a line do not add up to the total".into()));
        }
        Ok(counts)
    }
}
