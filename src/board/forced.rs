//! Forced moves: a row or column with one open square must have its queen there.

use super::classic::Classic;
use super::remainder::Remainder;
use crate::base::square::Square;

/// How forced moves show that a board has no solution.
#[derive(Default)]
pub(crate) struct DeadEnd {
    /// The moves, in order.
    pub forced: Vec<Square>,
    /// The line that they leave no square. There is none if the given queens clash.
    pub row: Option<usize>,
    pub column: Option<usize>,
}

/// A row or a column that has no queen yet.
struct Watch {
    is_row: bool,
    line: usize,
    /// Its first two open squares, as positions among the lines that cross it. Squares only ever close, so these
    /// only move on, and no square is looked at more than a few times.
    open: [usize; 2],
}

impl Classic<'_> {
    /// What is left to search, unless the given queens or forced moves already rule out every solution.
    pub(crate) fn viable_remainder(self) -> Option<Remainder> {
        self.remainder().filter(|remainder| dead_end(remainder.clone()).is_none())
    }

    pub(crate) fn dead_end(self) -> Option<DeadEnd> {
        self.remainder().map_or(Some(DeadEnd::default()), dead_end)
    }
}

fn dead_end(mut remainder: Remainder) -> Option<DeadEnd> {
    let watch = |is_row| move |&line: &usize| Watch { is_row, line, open: [0, 1] };
    let watches = remainder.rows.iter().map(watch(true)).chain(remainder.columns.iter().map(watch(false)));
    let mut watches: Vec<_> = watches.collect();
    let mut row_is_filled = vec![false; remainder.n];
    let mut column_is_filled = vec![false; remainder.n];
    let mut forced = Vec::new();
    loop {
        let before = forced.len();
        for Watch { is_row, line, open } in &mut watches {
            if (if *is_row { &row_is_filled } else { &column_is_filled })[*line] {
                continue;
            }
            let len = remainder.rows.len();
            let square = |at: usize| match is_row {
                true => Square::new(*line, remainder.columns[at]),
                false => Square::new(remainder.rows[at], *line),
            };
            let is_open = |&at: &usize| {
                let Square { row, column } = square(at);
                !row_is_filled[row] && !column_is_filled[column] && remainder.is_open(row, column)
            };
            let later = open[1]..len;
            let mut candidates = [open[0]].into_iter().chain(later).filter(is_open);
            match (candidates.next(), candidates.next()) {
                (Some(first), Some(second)) => *open = [first, second],
                (None, _) => {
                    return Some(DeadEnd {
                        forced,
                        row: is_row.then_some(*line),
                        column: (!*is_row).then_some(*line),
                    });
                }
                (Some(only), None) => {
                    let queen = square(only);
                    row_is_filled[queen.row] = true;
                    column_is_filled[queen.column] = true;
                    remainder
                        .diagonals(queen.row, queen.column)
                        .into_iter()
                        .for_each(|diagonal| remainder.closed[diagonal] = true);
                    forced.push(queen);
                }
            }
        }
        if forced.len() == before {
            return None;
        }
    }
}
