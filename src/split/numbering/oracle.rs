//! Any unit by plain enumeration. It shares no code with the engines.

use super::lines::interleaved;
use super::{Numbering, Work};
use crate::base::bits::{below, members};
use crate::base::units::SIXTHS;

/// Visits the ways to add to `queens` one in each of `rows`, on `columns` and on squares that are `open`.
fn place(
    rows: u64,
    columns: u64,
    open: &impl Fn(usize, usize) -> bool,
    queens: &mut Vec<(usize, usize)>,
    visit: &mut impl FnMut(&[(usize, usize)]),
) {
    let Some(row) = members(rows).next() else { return visit(queens) };
    for column in members(columns) {
        if open(row, column) && queens.iter().all(|&(r, c)| c.abs_diff(column) != row - r) {
            queens.push((row, column));
            place(rows ^ 1 << row, columns ^ 1 << column, open, queens, visit);
            queens.pop();
        }
    }
}

/// The ways to put queens on exactly these lines, on squares whose row and column add up to `squares` modulo 2.
pub(super) fn placements(open_rows: &[u64], squares: usize, rows: u64, columns: u64) -> u128 {
    let open = |r: usize, c: usize| (r + c) % 2 == squares && open_rows[r] >> c & 1 == 1;
    let mut count = 0;
    place(rows, columns, &open, &mut Vec::new(), &mut |_| count += 1);
    count
}

/// The unit's subtotal, in sixths.
pub(crate) fn subtotal(numbering: &Numbering, unit: u64) -> u128 {
    let n = numbering.problem.n();
    let placements =
        |squares, rows, columns| placements(&numbering.problem.open_rows, squares, rows, columns);
    if let Work::Symmetric(start) = numbering.work(unit) {
        return SIXTHS * symmetric(n, &start);
    }
    let mut sum = 0;
    for terms in numbering.terms(unit) {
        for (index, &rows) in terms.rows.iter().enumerate() {
            for (even, &even_set) in terms.columns[0].iter().enumerate() {
                for (odd, &odd_set) in terms.columns[1].iter().enumerate() {
                    let columns = interleaved([even_set, odd_set]);
                    let first = u128::from((terms.weight)(index, [even, odd]))
                        * placements(terms.colour, rows, columns);
                    if first > 0 {
                        sum += first * placements(1 - terms.colour, rows ^ below(n), columns ^ below(n));
                    }
                }
            }
        }
    }
    sum
}

fn symmetric(n: usize, start: &[usize]) -> u128 {
    if n <= 1 {
        return 7;
    }
    let open = |row: usize, column: usize| {
        let given = (n / 2).checked_sub(row + 1).and_then(|height| start.get(height));
        given.is_none_or(|&given| given == column) && start[0] < n / 2
    };
    let mut sum = 0;
    place(below(n), below(n), &open, &mut Vec::new(), &mut |queens| {
        let half_turn = queens.iter().all(|&(r, c)| queens[n - 1 - r].1 == n - 1 - c);
        let quarter_turn = queens.iter().all(|&(r, c)| queens[c].1 == n - 1 - r);
        sum += 2 * u128::from(half_turn) + 4 * u128::from(quarter_turn);
    });
    sum
}
