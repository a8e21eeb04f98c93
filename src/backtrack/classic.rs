//! Textbook backtracking: an array of columns, a safety test, and recursion.

use std::ops::ControlFlow;

use crate::monitor::Monitor;

/// Calls `emit` with each solution in lexicographic order, until it breaks or `monitor` is cancelled.
pub(crate) fn search(
    open_rows: &[u64],
    monitor: &Monitor,
    emit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    fill(&mut vec![0; open_rows.len()], 0, open_rows, monitor, emit)
}

/// Tries each column for row `k`, given the queens of the rows above it.
fn fill(
    columns: &mut [u32],
    k: usize,
    open_rows: &[u64],
    monitor: &Monitor,
    emit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if k == columns.len() {
        return emit(columns);
    }
    if monitor.is_cancelled() {
        return ControlFlow::Break(());
    }
    for column in 0..columns.len() as u32 {
        if open_rows[k] >> column & 1 == 1 && place(columns, k, column) {
            columns[k] = column;
            fill(columns, k + 1, open_rows, monitor, emit)?;
        }
    }
    ControlFlow::Continue(())
}

/// Whether no queen above row `k` shares `column`, or a diagonal through it.
fn place(columns: &[u32], k: usize, column: u32) -> bool {
    (0..k).all(|row| columns[row] != column && columns[row].abs_diff(column) as usize != k - row)
}
