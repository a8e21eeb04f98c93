//! Listing on all threads.

use std::io::Write;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::random::{Emit, LEAST_BYTES, RandomOrder};
use crate::base::algorithm::Algorithm;
use crate::base::error::Error;
use crate::base::machine::PROGRAM_BYTES;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::board::{Board, Classic, LARGEST_NARROW, is_canonical};
use crate::search::approximate::Draw;
use crate::search::backtrack::{Chunk, Guided, Listing, classic, permutation};
use crate::search::solve::{Appetite, Means};
use crate::text::write::{Format, Style, svg};

/// The most boards in a picture: without a limit, and with it.
const MOST_PICTURES: [u64; 2] = [1000, 100_000];
/// About how much memory a round of solutions takes for each thread. Two rounds exist at a time.
const ROUND_BYTES: u64 = 3 << 20;
/// What each thread takes for its stack and its sieve. As much again must be left for its solutions.
const THREAD_BYTES: u64 = 3 << 19;

/// A listing to run: a board and options. It searches on the current rayon pool, in bounded memory.
///
/// Solutions come in lexicographic order, except that [`Algorithm::Permutation`] keeps its own, unless the order is
/// [random](Self::random).
///
/// ```
/// use nq_fast::{Board, Format, Lister, Style};
///
/// let mut text = Vec::new();
/// Lister::new(Board::new(6)?).unique(true).write(Style::new(Format::Compact), &mut text)?;
/// assert_eq!(text, b"1 3 5 0 2 4\n");
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lister {
    board: Board,
    algorithm: Algorithm,
    kernel: Kernel,
    unique: bool,
    limit: Option<u64>,
    seed: Option<u64>,
    memory: Option<u64>,
    monitor: Monitor,
}

impl Lister {
    /// The largest empty board.
    pub const LARGEST_EMPTY: usize = 128;
    /// The same for a random order.
    pub const LARGEST_RANDOM: usize = Draw::LARGEST;

    /// A listing of all the solutions of `board`.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            algorithm: Algorithm::Auto,
            kernel: Kernel::Auto,
            unique: false,
            limit: None,
            seed: None,
            memory: None,
            monitor: Monitor::new(),
        }
    }

    /// Chooses the method. [`Algorithm::Split`] cannot list.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Chooses the instruction set. The listing fails if this CPU lacks it.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Lists only the least solution of each class of rotations and reflections. The board must be empty.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Stops after this many solutions.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Lists in a random order, without repeats, and with every solution as likely as any other. A seed gives one order on any
    /// machine, and a higher limit only adds to it.
    ///
    /// Up to some two million solutions are shuffled. More are drawn one by one, which needs a [limit](Self::limit) and a
    /// classic board, and ends with [`Event::Drawn`](crate::Event::Drawn). The listing fails where neither is sure to be fair.
    pub fn random(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Caps the memory, in bytes, by holding fewer solutions and searching less at once. It must leave 3 MiB for each
    /// thread of the pool. There is no cap by default.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the listing.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Calls `visit` on this thread with the columns of each solution, until it breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut in_corner = 0;
    /// nq_fast::Lister::new(nq_fast::Board::new(10)?).for_each(|columns| {
    ///     in_corner += u32::from(columns[0] == 0);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(in_corner, 64);
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an empty board is more than 128 wide, the options do not go with the board, this CPU lacks the kernel,
    /// the memory is too little, or the monitor cancels it.
    pub fn for_each(&self, mut visit: impl FnMut(&[u32]) -> ControlFlow<()>) -> Result<(), Error> {
        self.one_by_one(|columns, _| visit(columns))
    }

    /// `visit` is also told whether another solution is sure to follow at once.
    fn one_by_one(&self, mut visit: impl FnMut(&[u32], bool) -> ControlFlow<()>) -> Result<(), Error> {
        self.check()?;
        let (mut left, mut scratch) = (self.most(), Vec::new());
        if left == 0 {
            return Ok(());
        }
        let mut emit = |columns: &[u32], has_more: bool| {
            if self.seed.is_none() {
                self.monitor.reach(columns);
            }
            left -= 1;
            visit(columns, has_more && left > 0)?;
            if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if let Some(seed) = self.seed {
            return self.in_random_order(seed, &mut emit);
        }
        let means = self.means()?;
        let search = match self.algorithm {
            Algorithm::Classic => classic::search,
            Algorithm::Permutation => permutation::search,
            _ if self.is_wide() => {
                let mut walk = Guided::new(&self.board, 0, self.unique, self.appetite());
                while let Some(solution) = walk.next_solution(&means)? {
                    if (!self.unique || solution.is_canonical())
                        && emit(solution.columns(), walk.has_ready() && !self.unique).is_break()
                    {
                        break;
                    }
                }
                return Ok(());
            }
            _ => {
                let mut listing = self.listing(0)?;
                let mut emit_all = |chunks: Vec<Chunk>| {
                    chunks.iter().try_for_each(|chunk| chunk.for_each(|columns| emit(columns, false)))
                };
                while listing.next_round(&means)?.is_some_and(|chunks| emit_all(chunks).is_continue()) {}
                return Ok(());
            }
        };
        if !self.board.open_rows().contains(&0) {
            let _ = search(self.textbook_board()?, &self.monitor, &mut |columns| match self.unique {
                true if !is_canonical(columns, &mut scratch) => ControlFlow::Continue(()),
                _ => emit(columns, false),
            });
        }
        self.monitor.check()
    }

    fn in_random_order(&self, seed: u64, emit: &mut Emit) -> Result<(), Error> {
        let in_order = |memory, visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>| {
            Self { seed: None, limit: None, memory, ..self.clone() }.for_each(visit)
        };
        let Self { board, unique, limit, memory, monitor, .. } = self;
        let backend = self.kernel.backend()?;
        let order = RandomOrder {
            board,
            unique: *unique,
            limit: *limit,
            seed,
            backend,
            memory: *memory,
            monitor,
            in_order: &in_order,
        };
        order.run(emit)
    }

    /// Writes the solutions, formatting them on all threads, and flushes `out` as they come.
    ///
    /// [`Format::Svg`] draws one sheet of up to 1,000 boards, or 100,000 with a [limit](Self::limit).
    ///
    /// # Errors
    ///
    /// As for [`for_each`](Self::for_each) and [`Style::check_size`], and if `out` fails or a sheet would be too
    /// large.
    pub fn write(&self, style: Style, out: &mut (impl Write + Send)) -> Result<(), Error> {
        self.check().and(style.check_size(self.board.size()))?;
        match self.algorithm {
            _ if style.format == Format::Svg => self.draw(out),
            Algorithm::Classic | Algorithm::Permutation => self.write_one_by_one(style, out),
            _ if self.is_wide() || self.seed.is_some() => self.write_one_by_one(style, out),
            _ => self.write_in_rounds(style, out),
        }
    }

    fn most(&self) -> u64 {
        self.limit.unwrap_or(u64::MAX)
    }

    fn textbook_board(&self) -> Result<Classic<'_>, Error> {
        self.board.classic_for(&format!("the {} algorithm", self.algorithm))
    }

    fn appetite(&self) -> Appetite {
        self.limit.map_or(Appetite::All, Appetite::UpTo)
    }

    /// What the two rounds of solutions may take, each.
    fn round_bytes(&self) -> u64 {
        let spare = self.memory.unwrap_or(u64::MAX).saturating_sub(PROGRAM_BYTES + thread_bytes());
        (ROUND_BYTES * rayon::current_num_threads() as u64).min(spare / 48)
    }

    /// The solver gets the memory that the rounds leave. Each of their buffers stays as large as it has ever been.
    fn means(&self) -> Result<Means, Error> {
        let memory = self.memory.map(|bytes| bytes - thread_bytes() - 12 * self.round_bytes());
        Ok(Means::new(self.kernel.backend()?, memory, &self.monitor))
    }

    fn is_wide(&self) -> bool {
        self.board.size() > LARGEST_NARROW
    }

    fn check(&self) -> Result<(), Error> {
        let n = self.board.size();
        if matches!(self.algorithm, Algorithm::Classic | Algorithm::Permutation) {
            self.textbook_board()?;
        }
        if self.unique {
            self.board.check_for_classes()?;
        }
        match self.algorithm {
            Algorithm::Split => {
                let cause =
                    "the split counts solutions without finding them; list with the bitmask algorithm";
                return Err(Error::Unsupported(cause.into()));
            }
            Algorithm::Classic | Algorithm::Permutation if self.seed.is_some() => {
                return Err(Error::Unsupported(format!(
                    "the {} algorithm has no random order",
                    self.algorithm
                )));
            }
            Algorithm::Permutation if n > permutation::LARGEST => return Err(Error::TooManyPermutations(n)),
            Algorithm::Classic => Error::check_size(n, LARGEST_NARROW, "the classic algorithm")?,
            _ if self.board.is_empty() && self.seed.is_some() => {
                Error::check_size(n, Self::LARGEST_RANDOM, "a random listing")?
            }
            _ if self.board.is_empty() => {
                Error::check_size(n, Self::LARGEST_EMPTY, "listing an empty board")?
            }
            _ => {}
        }
        Error::check_memory(PROGRAM_BYTES + LEAST_BYTES.max(2 * thread_bytes()), self.memory)?;
        self.monitor.set(0.0);
        self.kernel.backend().map(drop)
    }

    /// Each solution will take `bytes` more once it is found.
    fn listing(&self, bytes: usize) -> Result<Listing, Error> {
        // Solutions past the limit are never written, so a low one leaves room for longer rounds.
        let room = self.round_bytes() as usize;
        let bytes = if self.most() <= (room / bytes.max(1)) as u64 { 0 } else { bytes };
        let target = room / (bytes + Chunk::BYTES_PER_SOLUTION);
        Ok(Listing::new(&self.board, self.unique, self.appetite(), self.kernel.backend()?, target))
    }

    fn write_one_by_one(&self, style: Style, out: &mut impl Write) -> Result<(), Error> {
        let (mut text, mut number, mut written) = (Vec::new(), 0, Ok(()));
        self.one_by_one(|columns, has_more| {
            number += 1;
            text.clear();
            style.append(number, columns, &mut text);
            written = out.write_all(&text).and_then(|()| if has_more { Ok(()) } else { out.flush() });
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written.map_err(Error::writing)
    }

    /// The threads find and format each round while the one before it is being written.
    fn write_in_rounds(&self, style: Style, out: &mut (impl Write + Send)) -> Result<(), Error> {
        let (mut listing, mut listed) =
            (self.listing(style.format.bytes_per_solution(self.board.size()))?, 0);
        let means = self.means()?;
        // Two sets of buffers take turns. Fresh ones would cost more in page faults than the formatting.
        let (mut ready, mut next, mut has_more) = (Vec::<Vec<u8>>::new(), Vec::new(), true);
        while has_more {
            self.monitor.check()?;
            let write = || ready.iter().try_for_each(|text| out.write_all(text)).and_then(|()| out.flush());
            let find = || {
                let chunks = if listed < self.most() { listing.next_round(&means)? } else { None };
                Ok::<_, Error>(
                    chunks.map(|chunks| self.format_round(style, chunks, &mut listed, &mut next)).is_some(),
                )
            };
            let (written, found) = rayon::join(write, find);
            written.map_err(Error::writing)?;
            has_more = found?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(())
    }

    /// Replaces `texts` with the solutions that follow the first `listed`.
    fn format_round(&self, style: Style, chunks: Vec<Chunk>, listed: &mut u64, texts: &mut Vec<Vec<u8>>) {
        let earlier: Vec<_> =
            chunks.iter().map(|chunk| std::mem::replace(listed, *listed + chunk.len() as u64)).collect();
        texts.resize_with(chunks.len(), Vec::new);
        (texts, chunks, earlier).into_par_iter().with_max_len(1).for_each(|(buffer, chunk, earlier)| {
            // Taken out, since neighbouring buffers keep their lengths in one cache line.
            let (mut text, mut number) = (std::mem::take(buffer), earlier);
            text.clear();
            let _ = chunk.for_each(|columns| {
                if number == earlier {
                    self.monitor.reach(columns);
                }
                number += 1;
                if number > self.most() {
                    return ControlFlow::Break(());
                }
                style.append(number, columns, &mut text);
                ControlFlow::Continue(())
            });
            *buffer = text;
        });
    }

    fn draw(&self, out: &mut impl Write) -> Result<(), Error> {
        let (most, mut solutions) = (MOST_PICTURES[usize::from(self.limit.is_some())], Vec::new());
        self.clone().limit(self.most().min(most + 1)).for_each(|columns| {
            solutions.push(columns.to_vec());
            ControlFlow::Continue(())
        })?;
        match solutions.len() as u64 {
            0 => Ok(()),
            found if found > most => Err(Error::TooManyToDraw(format!(
                "there are more than {most} boards to draw; a picture needs a limit, of at most {}",
                MOST_PICTURES[1]
            ))),
            _ => svg::write(&solutions, Some(&self.board), out)
                .and_then(|()| out.flush())
                .map_err(Error::writing),
        }
    }
}

fn thread_bytes() -> u64 {
    THREAD_BYTES * rayon::current_num_threads() as u64
}
