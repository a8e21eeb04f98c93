//! Listing in order, across threads, in rounds of bounded size.
//!
//! One walker fills the upper rows. Each round takes its next *prefixes* and has the threads
//! complete them, so the solutions of a round come out as chunks that are already in order.

use rayon::prelude::*;

use super::scalar::{Attacks, Walker};
use super::vector::{self, Path};
use crate::bits::below;
use crate::board::is_canonical;
use crate::simd::Backend;

/// Consecutive solutions, end to end.
pub(crate) struct Chunk {
    n: usize,
    len: usize,
    columns: Vec<u32>,
}

impl Chunk {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn solutions(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len).map(|i| &self.columns[i * self.n..][..self.n])
    }
}

pub(crate) struct Listing {
    prefixes: Walker,
    completer: Completer,
    /// The prefixes in the next round.
    round: usize,
    /// About how many solutions a round should have.
    target: usize,
}

/// What the threads share.
struct Completer {
    n: usize,
    lower_rows: Vec<u64>,
    backend: Backend,
    unique: bool,
}

impl Listing {
    /// Rounds start small, so that the first solution comes soon, and grow to about `target` solutions.
    pub(crate) fn new(open_rows: &[u64], unique: bool, backend: Backend, target: usize) -> Self {
        let (n, mut open_rows) = (open_rows.len(), open_rows.to_vec());
        if open_rows.contains(&0) {
            open_rows[0] = 0;
        } else if unique && n > 0 {
            // A solution that starts on the right comes after its mirror image.
            open_rows[0] &= below(n.div_ceil(2));
        }
        let (upper, lower) = open_rows.split_at(n.saturating_sub(Path::MOST_ROWS));
        let completer = Completer { n, lower_rows: lower.to_vec(), backend, unique };
        Self { prefixes: Walker::new(upper), completer, round: 1, target }
    }

    /// The next solutions, which may be none. `None` once the search is over.
    pub(crate) fn next_round(&mut self) -> Option<Vec<Chunk>> {
        let (mut columns, mut starts) = (Vec::new(), Vec::new());
        while starts.len() < self.round
            && let Some((prefix, attacks)) = self.prefixes.advance()
        {
            columns.extend_from_slice(prefix);
            starts.push(attacks);
        }
        if starts.is_empty() {
            return None;
        }
        let (depth, threads) = (columns.len() / starts.len(), rayon::current_num_threads());
        let per_chunk = starts.len().div_ceil(8 * threads).clamp(8, Path::MOST_STARTS);
        let complete = |(i, starts)| self.completer.complete(&columns[i * per_chunk * depth..], starts);
        let chunks: Vec<_> = starts.par_chunks(per_chunk).enumerate().with_max_len(1).map(complete).collect();

        let found: usize = chunks.iter().map(Chunk::len).sum();
        // The cap keeps a round small even if a barren stretch is followed by a rich one.
        let most = (2 * self.round).min(self.target.div_ceil(4));
        self.round =
            (self.round as f64 * self.target as f64 / (found + 1) as f64).clamp(1.0, most as f64) as usize;
        Some(chunks)
    }
}

impl Completer {
    /// `prefixes` begins with the columns of each of `starts`.
    fn complete(&self, prefixes: &[u32], starts: &[Attacks]) -> Chunk {
        let (n, rows) = (self.n, &self.lower_rows[..]);
        let (depth, mut scratch) = (n - rows.len(), Vec::new());
        let mut chunk = Chunk { n, len: 0, columns: Vec::new() };
        let mut add = |start: usize, lower: &[u32]| {
            chunk.columns.extend_from_slice(&prefixes[start * depth..][..depth]);
            chunk.columns.extend_from_slice(lower);
            if self.unique && !is_canonical(&chunk.columns[chunk.len * n..], &mut scratch) {
                chunk.columns.truncate(chunk.len * n);
            } else {
                chunk.len += 1;
            }
        };
        if vector::applies(n, self.backend) {
            for path in vector::list(self.backend, rows, starts) {
                let lower: [u32; Path::MOST_ROWS] =
                    std::array::from_fn(|i| path.column(Path::MOST_ROWS - 1 - i));
                add(path.start(), &lower[Path::MOST_ROWS - rows.len()..]);
            }
        } else {
            let mut walker = Walker::new(rows);
            for (start, &attacks) in starts.iter().enumerate() {
                walker.restart(attacks);
                while let Some((lower, _)) = walker.advance() {
                    add(start, lower);
                }
            }
        }
        chunk
    }
}
