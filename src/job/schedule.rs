//! In what order the threads do the work.

use super::Job;
use crate::base::bits::spread;
use crate::base::units::{Piece, Span};

impl Job {
    /// The share of the cost of `pieces` that is not `pending`.
    pub(super) fn fraction_done(&self, pieces: &[&Piece], pending: &[Span]) -> f64 {
        let total: f64 = pieces.iter().map(|piece| self.cost(&piece.span)).sum();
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
    pub(crate) fn tasks(&self, pending: &[Span], workers: usize) -> Vec<Span> {
        let share = pending.iter().map(|span| self.cost(span)).sum::<f64>() / workers as f64;
        let mut tasks = Vec::new();
        // Neighbours mostly share an anchor, whose set-up a worker can then keep.
        let neighbours: Vec<_> = pending.chunks((pending.len() / 100).clamp(1, 16)).collect();
        for span in spread(neighbours.len()).flat_map(|i| neighbours[i]) {
            // A cut costs one extra table, so only a span that could hold up the end is cut.
            let parts = (self.cost(span) / (0.4 * share)).ceil().max(1.0) as u64;
            let len = (span.end - span.start).div_ceil(parts);
            // `step_by` would take a `usize`, which may be too short.
            let starts = (0..).map(|part| span.start + part * len).take_while(|&start| start < span.end);
            tasks.extend(starts.map(|start| start..span.end.min(start + len)));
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
