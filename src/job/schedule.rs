//! Who does which piece, and in what order.

use std::cmp::Reverse;
use std::fmt;

use super::{Job, Ledger, Piece, Span};

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };
    pub(crate) const MOST: u32 = 100_000;
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        let shard =
            shard.filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= Self::MOST);
        shard.ok_or_else(|| {
            format!("a shard is I/K, such as 3/16, with I from 1 to K and K at most {}", Self::MOST)
        })
    }
}

/// Each of `0..len` once, in an order of which every stretch is an even sample of the whole.
pub(crate) fn spread(len: usize) -> impl Iterator<Item = usize> {
    let mut order: Vec<_> = (0..len).collect();
    // Multiples of the golden ratio, modulo 1.
    order.sort_unstable_by_key(|&i| (i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    order.into_iter()
}

impl Job {
    /// The pieces of each of `count` shards. The checkpoint format depends on this.
    pub(crate) fn deal(&self, count: u32) -> Vec<Vec<&Piece>> {
        let mut ranked: Vec<_> = self.pieces.iter().collect();
        ranked.sort_by_key(|piece| (piece.rank.0, Reverse(piece.rank.1)));
        let count = count as usize;
        let mut shards = vec![Vec::new(); count];
        for (i, piece) in ranked.into_iter().enumerate() {
            // Back and forth, so that no shard always gets the largest of a round.
            let turn = i % (2 * count);
            shards[turn.min(2 * count - 1 - turn)].push(piece);
        }
        shards
    }

    pub(crate) fn pieces_of(&self, shard: Shard) -> Vec<&Piece> {
        self.deal(shard.count).swap_remove(shard.index as usize - 1)
    }

    /// What `ledger` lacks of `pieces`.
    pub(crate) fn pending(pieces: &[&Piece], ledger: &Ledger) -> Vec<Span> {
        pieces.iter().flat_map(|piece| ledger.gaps(&piece.span)).collect()
    }

    /// The share of the cost of `pieces` that is not `pending`.
    pub(crate) fn fraction_done(&self, pieces: &[&Piece], pending: &[Span]) -> f64 {
        let total: f64 = pieces.iter().map(|piece| piece.cost).sum();
        if pending.is_empty() {
            1.0
        } else {
            (1.0 - pending.iter().map(|span| self.cost(span)).sum::<f64>() / total).max(0.0)
        }
    }

    /// `pending` as a queue for `workers` threads.
    ///
    /// It starts as an even sample, which keeps the estimate of the time left steady. It ends with the
    /// largest first, so that the threads finish together.
    pub(super) fn tasks(&self, pending: &[Span], workers: usize) -> Vec<Span> {
        let share = pending.iter().map(|span| self.cost(span)).sum::<f64>() / workers as f64;
        let mut tasks = Vec::new();
        // Neighbours mostly share an anchor, whose set-up a worker can then keep.
        let neighbours: Vec<_> = pending.chunks((pending.len() / 100).clamp(1, 16)).collect();
        for span in spread(neighbours.len()).flat_map(|i| neighbours[i]) {
            // A cut costs one extra table, so only a span that could hold up the end is cut.
            let parts = (self.cost(span) / (0.4 * share)).ceil().max(1.0) as u64;
            let len = (span.end - span.start).div_ceil(parts);
            tasks.extend(span.clone().step_by(len as usize).map(|start| start..span.end.min(start + len)));
        }
        let largest = tasks.iter().map(|span| self.cost(span)).fold(0.0, f64::max);
        let mut reserve = 3.0 * largest * workers as f64;
        let last_in_head = tasks.iter().rposition(|span| {
            reserve -= self.cost(span);
            reserve < 0.0
        });
        tasks[last_in_head.unwrap_or(0)..].sort_by(|a, b| self.cost(b).total_cmp(&self.cost(a)));
        tasks
    }
}
