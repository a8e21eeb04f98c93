//! The options of a count.

use std::path::PathBuf;
use std::time::Duration;

use crate::base::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::base::units::Limits;
use crate::board::{Board, Classic, Rectangle, Turn};
use crate::job::{Recount, Shard, published};
use crate::search::bitmask::Question;
use crate::split::numbering::{Kind, LARGEST_SPLIT, Problem};

/// A count to run: a board and options. It runs on the current rayon pool.
///
/// ```
/// use nq_fast::{Board, Counter, Square};
///
/// let mut board = Board::new(10)?;
/// board.place(Square::new(0, 0))?;
/// assert_eq!(Counter::new(board).run()?, 64);
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Counter {
    pub(super) subject: Subject,
    pub(super) algorithm: Algorithm,
    pub(super) kernel: Kernel,
    pub(super) unique: bool,
    pub(super) turn: Option<Turn>,
    pub(super) most: Option<u128>,
    pub(super) limits: Limits,
    pub(super) recount: Recount,
    pub(super) monitor: Monitor,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) shard: Option<Shard>,
    pub(super) save_every: Duration,
    pub(super) locks: bool,
    pub(super) format_version: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) enum Subject {
    Board(Board),
    /// It is not square, or has not a queen for each row.
    Rectangle(Rectangle),
}

impl Counter {
    /// The largest empty board, and the largest for the split or a checkpoint.
    pub const LARGEST_EMPTY: usize = LARGEST_SPLIT;
    /// The largest empty board whose count is checked against a published one.
    pub const LARGEST_CHECKED: usize = published::LARGEST;

    /// A count of all the solutions of `board`, by the fastest means.
    pub fn new(board: Board) -> Self {
        Self::of(Subject::Board(board))
    }

    /// A count of all the placements of a rectangle's queens.
    pub fn of_rectangle(rectangle: Rectangle) -> Self {
        match rectangle.as_board() {
            Some(board) => Self::new(board.clone()),
            None => Self::of(Subject::Rectangle(rectangle)),
        }
    }

    fn of(subject: Subject) -> Self {
        Self {
            subject,
            algorithm: Algorithm::default(),
            kernel: Kernel::default(),
            unique: false,
            turn: None,
            most: None,
            limits: Limits::default(),
            recount: Recount::default(),
            monitor: Monitor::new(),
            checkpoint: None,
            shard: None,
            save_every: Duration::from_secs(10),
            locks: true,
            format_version: None,
        }
    }

    /// Chooses the method.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Chooses the instruction set. The count fails if this CPU lacks it.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Counts one solution for each class of rotations and reflections. The board must be empty, and no torus.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Counts only the solutions that this turn leaves as they are, without counting the others. The board
    /// must be empty and classic.
    pub fn symmetric(self, turn: Turn) -> Self {
        Self { turn: Some(turn), ..self }
    }

    /// Makes the result the lesser of the count and `most`, which is far quicker if that is far lower. An empty board may
    /// then be up to 10,000 wide. It is for a plain count, without classes, symmetry, checkpoint or breakdown.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter};
    /// assert_eq!(Counter::new(Board::new(40)?).limit(2).run()?, 2);
    /// assert_eq!(Counter::new(Board::new(6)?).limit(10).run()?, 4);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn limit(self, most: u128) -> Self {
        Self { most: Some(most), ..self }
    }

    /// Caps the memory, in bytes, by keeping fewer tables or using fewer threads. There is no cap by
    /// default. A count that cannot fit fails before it starts.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter, Error};
    /// let cramped = Counter::new(Board::new(28)?).memory_limit(1 << 20);
    /// assert!(matches!(cramped.run(), Err(Error::NotEnoughMemory { .. })));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { limits: Limits { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// Says how many bytes of cache each thread can count on, which sets the size of the blocks that it works
    /// in. By default that comes from the CPU and the number of threads. No result depends on it.
    pub fn cache(self, bytes: u64) -> Self {
        Self { limits: Limits { cache: Some(bytes), ..self.limits }, ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the count.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Saves the count to this file as it goes and when it is cancelled, and resumes from it if it exists.
    /// A classic total or half turn is then counted by the split. A torus takes none.
    ///
    /// ```
    /// # use nq_fast::{Board, Counter};
    /// # let folder = tempfile::tempdir().unwrap();
    /// let counter = Counter::new(Board::new(13)?).checkpoint(folder.path().join("q13.nq"));
    /// assert_eq!(counter.run()?, 73_712);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Self { checkpoint: Some(path.into()), ..self }
    }

    /// Forgets what the checkpoint has for these pieces, as an [`Auditor`](crate::Auditor) numbers them, so
    /// that they are counted again. A subtotal that changes is reported as a [warning](crate::Event::Warning).
    pub fn recount(self, pieces: impl IntoIterator<Item = usize>) -> Self {
        Self { recount: Recount::Pieces(pieces.into_iter().collect()), ..self }
    }

    /// The same for all that the checkpoint has.
    pub fn recount_all(self) -> Self {
        Self { recount: Recount::All, ..self }
    }

    /// The time between saves of the checkpoint. It is ten seconds by default.
    pub fn save_every(self, interval: Duration) -> Self {
        Self { save_every: interval.max(Duration::from_millis(1)), ..self }
    }

    /// Whether to lock the checkpoint against other processes, as it does by default.
    pub fn lock(self, locks: bool) -> Self {
        Self { locks, ..self }
    }

    /// Chooses the format version of a new checkpoint. By default it is that of the count's other shards
    /// in the same folder, or else the fastest: for shards, the one that is so on any machine.
    pub fn format_version(self, version: u32) -> Self {
        Self { format_version: Some(version), ..self }
    }

    /// Does only one part of the count, into its [checkpoint](Self::checkpoint). Run it with
    /// [`report`](Self::report), and add the parts up with a [`ShardSet`](crate::ShardSet).
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    pub(super) fn is_in_units(&self) -> bool {
        self.checkpoint.is_some() || self.shard.is_some() || self.format_version.is_some()
    }

    /// Refuses a rectangle. `task` is what needs a board, in words.
    pub(super) fn board_for(&self, task: &str) -> Result<&Board, Error> {
        match &self.subject {
            Subject::Board(board) => Ok(board),
            Subject::Rectangle(_) => {
                Err(Error::Unsupported(format!("{task} is only for N queens on a square board of size N")))
            }
        }
    }

    /// Refuses other rules too.
    pub(super) fn classic_for(&self, task: &str) -> Result<Classic<'_>, Error> {
        self.board_for(task)?.classic_for(task)
    }

    /// The board, unless only the backtracker can do this count.
    pub(super) fn splittable(&self) -> Option<Classic<'_>> {
        match &self.subject {
            Subject::Board(board) if self.turn != Some(Turn::Quarter) => board.as_classic(),
            _ => None,
        }
    }

    /// The count as the split has it. The board must be at most 64 wide.
    pub(super) fn problem(&self, board: Classic) -> Problem {
        let kind = match self.turn {
            Some(Turn::Half) => Kind::HalfTurn,
            _ if self.unique => Kind::Unique,
            _ => Kind::All,
        };
        Problem::new(board, kind)
    }

    /// The count as the backtracker has it. It must not be of half turns, nor of a board past 64.
    pub(super) fn question(&self) -> Question {
        match &self.subject {
            Subject::Rectangle(rectangle) => Question::Rectangle(rectangle.normal()),
            Subject::Board(board) if self.turn.is_some() => Question::QuarterTurns { n: board.size() },
            Subject::Board(board) => Question::of_board(board, self.unique),
        }
    }
}
