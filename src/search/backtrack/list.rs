//! Listing in order, across threads, in rounds of bounded size.
//!
//! One walker fills the upper rows. Each round takes its next *prefixes* and has the threads
//! complete them, so the solutions of a round come out as chunks that are already in order.

use std::array::from_fn;
use std::ops::ControlFlow;

use rayon::prelude::*;

use super::guided::Guided;
use super::scalar::{Pause, Walker};
use crate::base::error::Error;
use crate::base::simd::Backend;
use crate::board::{Board, Rules, Solution, is_canonical};
use crate::search::bitmask::{self, Attacks, Path};
use crate::search::solve::{Appetite, Means};

/// For each thread in a round. More would only search further past the first solution.
const MOST_PREFIXES: usize = 4096;
/// About the time to find a prefix and show that it has no completion.
const NANOSECONDS_PER_PREFIX: u64 = 200;

/// The lower rows of a solution, and which of its chunk's prefixes they complete.
struct Completion {
    prefix: u16,
    /// Bottom-aligned, on a board with fewer rows.
    columns: [u8; Path::MOST_ROWS],
}

impl Completion {
    fn new(prefix: u16, lower: &[u32]) -> Self {
        let gap = Path::MOST_ROWS - lower.len();
        Self { prefix, columns: from_fn(|i| i.checked_sub(gap).map_or(0, |row| lower[row] as u8)) }
    }
}

/// Consecutive solutions.
pub(crate) struct Chunk {
    n: usize,
    /// End to end.
    prefixes: Vec<u32>,
    completions: Vec<Completion>,
}

impl Chunk {
    pub(crate) const BYTES_PER_SOLUTION: usize = size_of::<Completion>();

    /// Each is its own prefix. They must be at least one, and at most [`Path::MOST_STARTS`].
    fn of(solutions: &[Solution]) -> Self {
        let n = solutions[0].columns().len();
        let depth = n.saturating_sub(Path::MOST_ROWS);
        let mut chunk = Self { n, prefixes: Vec::new(), completions: Vec::new() };
        for (solution, prefix) in solutions.iter().zip(0..) {
            let (upper, lower) = solution.columns().split_at(depth);
            chunk.prefixes.extend_from_slice(upper);
            chunk.completions.push(Completion::new(prefix, lower));
        }
        chunk
    }

    pub(crate) fn len(&self) -> usize {
        self.completions.len()
    }

    /// Calls `visit` with the columns of each solution, until it breaks.
    #[inline]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&[u32]) -> ControlFlow<()>) -> ControlFlow<()> {
        let depth = self.n.saturating_sub(Path::MOST_ROWS);
        let mut columns = vec![0; depth + Path::MOST_ROWS];
        for same_prefix in self.completions.chunk_by(|a, b| a.prefix == b.prefix) {
            columns[..depth]
                .copy_from_slice(&self.prefixes[usize::from(same_prefix[0].prefix) * depth..][..depth]);
            for completion in same_prefix {
                columns[depth..].iter_mut().zip(completion.columns).for_each(|(to, from)| *to = from.into());
                visit(&columns[columns.len() - self.n..])?;
            }
        }
        ControlFlow::Continue(())
    }

    fn keep_canonical(&mut self) {
        let (mut keep, mut scratch) = (Vec::new(), Vec::new());
        let _ = self.for_each(|columns| {
            keep.push(is_canonical(columns, &mut scratch));
            ControlFlow::Continue(())
        });
        let mut keep = keep.into_iter();
        self.completions.retain(|_| keep.next() == Some(true));
    }
}

pub(crate) struct Listing {
    prefixes: Guided,
    completer: Completer,
    /// The prefixes in the next round.
    round: usize,
    /// About how many solutions a round should have.
    target: usize,
}

/// What the threads share.
struct Completer {
    n: usize,
    rules: Rules,
    lower_rows: Vec<u64>,
    backend: Backend,
    unique: bool,
}

impl Listing {
    /// Rounds start small, so that the first solution comes soon, and grow to about `target` solutions.
    /// The board must be at most 64 wide.
    pub(crate) fn new(
        board: &Board,
        unique: bool,
        appetite: Appetite,
        backend: Backend,
        target: usize,
    ) -> Self {
        let n = board.size();
        let depth = n.saturating_sub(Path::MOST_ROWS);
        let lower_rows = board.open_rows()[depth..].to_vec();
        let completer = Completer { n, rules: board.rules(), lower_rows, backend, unique };
        Self {
            prefixes: Guided::new(board, depth, unique && depth > 0, appetite),
            completer,
            round: 1,
            target,
        }
    }

    #[cfg(test)]
    pub(crate) fn impatient(self) -> Self {
        Self { prefixes: self.prefixes.impatient(false), ..self }
    }

    /// The next solutions, which may be none. `None` once the search is over.
    pub(crate) fn next_round(&mut self, means: &Means) -> Result<Option<Vec<Chunk>>, Error> {
        means.monitor.check()?;
        self.prefixes.leap(means)?;
        let ready = self.prefixes.take_ready(self.target.max(1));
        if !ready.is_empty() {
            let chunks = ready.chunks(Path::MOST_STARTS / 4).map(Chunk::of);
            return Ok(Some(chunks.map(|chunk| self.completer.wanted_of(chunk)).collect()));
        }
        let depth = self.completer.n - self.completer.lower_rows.len();
        let (mut columns, mut starts) =
            (Vec::with_capacity(self.round * depth), Vec::with_capacity(self.round));
        while starts.len() < self.round
            && let Some((prefix, attacks)) = self.prefixes.advance()
        {
            columns.extend_from_slice(prefix);
            starts.push(attacks);
        }
        if starts.is_empty() {
            return Ok((!self.prefixes.has_ended()).then(Vec::new));
        }
        let per_chunk = starts.len().div_ceil(6 * rayon::current_num_threads()).clamp(32, Path::MOST_STARTS);
        let complete = |(i, starts)| self.completer.complete(&columns[i * per_chunk * depth..], starts);
        let chunks: Vec<_> = starts.par_chunks(per_chunk).enumerate().with_max_len(1).map(complete).collect();

        let found: usize = chunks.iter().map(Chunk::len).sum();
        self.prefixes.report(starts.len() as u64 * NANOSECONDS_PER_PREFIX, found as u64);
        // The cap keeps a round small even if a barren stretch is followed by a rich one.
        let most =
            (2 * self.round).min(self.target.div_ceil(4)).min(MOST_PREFIXES * rayon::current_num_threads());
        self.round =
            (self.round as f64 * self.target as f64 / (found + 1) as f64).clamp(1.0, most as f64) as usize;
        Ok(Some(chunks))
    }
}

impl Completer {
    /// `prefixes` begins with the columns of each of `starts`.
    fn complete(&self, prefixes: &[u32], starts: &[Attacks]) -> Chunk {
        let (n, rows) = (self.n, &self.lower_rows[..]);
        let mut completions = Vec::new();
        if n <= Path::MOST_COLUMNS {
            completions.extend(bitmask::list(self.backend, self.rules, n, rows, starts).into_iter().map(
                |path| Completion {
                    prefix: path.start() as u16,
                    columns: from_fn(|i| path.column(Path::MOST_ROWS - 1 - i) as u8),
                },
            ));
        } else {
            let mut walker = Walker::new(self.rules, n, rows, rows.len());
            for (&attacks, prefix) in starts.iter().zip(0..) {
                walker.restart(attacks);
                while walker.advance(&mut { u32::MAX }) == Pause::Found {
                    let (lower, _) = walker.found();
                    completions.push(Completion::new(prefix, lower));
                }
            }
        }
        let used = completions.last().map_or(0, |last| usize::from(last.prefix) + 1);
        self.wanted_of(Chunk { n, prefixes: prefixes[..used * (n - rows.len())].to_vec(), completions })
    }

    fn wanted_of(&self, mut chunk: Chunk) -> Chunk {
        if self.unique {
            chunk.keep_canonical();
        }
        chunk
    }
}
