//! Generate and test: every order of the columns, kept if no two queens share a diagonal.

use std::ops::ControlFlow;

use crate::base::monitor::Monitor;
use crate::board::Classic;

/// 13! orders take minutes, and 14! would take most of an hour.
pub(crate) const LARGEST: usize = 13;

/// Calls `emit` with each solution in swap order, until it breaks or `monitor` is cancelled.
pub(crate) fn search(
    board: Classic,
    monitor: &Monitor,
    emit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let open_rows = &board.open_rows();
    let mut columns: Vec<u32> = (0..open_rows.len() as u32).collect();
    permute(&mut columns, 0, &mut |columns| {
        if monitor.is_cancelled() {
            ControlFlow::Break(())
        } else if diagonals_are_clear(columns)
            && columns.iter().zip(open_rows).all(|(c, open)| open >> c & 1 == 1)
        {
            emit(columns)
        } else {
            ControlFlow::Continue(())
        }
    })
}

/// Visits every order of the columns from position `k` on.
fn permute(
    columns: &mut [u32],
    k: usize,
    visit: &mut impl FnMut(&[u32]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if k == columns.len() {
        return visit(columns);
    }
    for later in k..columns.len() {
        columns.swap(k, later);
        permute(columns, k + 1, visit)?;
        columns.swap(k, later);
    }
    ControlFlow::Continue(())
}

fn diagonals_are_clear(columns: &[u32]) -> bool {
    (0..columns.len()).all(|b| (0..b).all(|a| columns[a].abs_diff(columns[b]) as usize != b - a))
}
