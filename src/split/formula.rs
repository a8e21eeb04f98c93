//! The colour split as plainly as it can be written. It shares no code with the fast version.

use std::collections::HashMap;

/// The rows and the columns that some queens use.
type Lines = (u32, u32);

/// Counts by their lines the ways to add to `queens` others of one colour, from `row` on.
fn place(
    open_rows: &[u64],
    colour: usize,
    row: usize,
    queens: &mut Vec<(usize, usize)>,
    counts: &mut HashMap<Lines, u128>,
) {
    if row == open_rows.len() {
        let lines = queens.iter().fold((0, 0), |(rows, columns), (r, c)| (rows | 1 << r, columns | 1 << c));
        *counts.entry(lines).or_default() += 1;
        return;
    }
    place(open_rows, colour, row + 1, queens, counts);
    for column in 0..open_rows.len() {
        let open = open_rows[row] >> column & 1 == 1 && (row + column) % 2 == colour;
        if open && queens.iter().all(|&(r, c)| c != column && c.abs_diff(column) != row - r) {
            queens.push((row, column));
            place(open_rows, colour, row + 1, queens, counts);
            queens.pop();
        }
    }
}

/// The solutions of a small board, by the number of dark queens on even rows.
pub(super) fn count_by_layer(open_rows: &[u64]) -> Vec<u128> {
    let [dark, light] = [0, 1].map(|colour| {
        let mut counts = HashMap::new();
        place(open_rows, colour, 0, &mut Vec::new(), &mut counts);
        counts
    });
    let all = (1 << open_rows.len()) - 1;
    let mut layers = vec![0; open_rows.len().div_ceil(2) + 1];
    for ((rows, columns), count) in dark {
        let others = light.get(&(all ^ rows, all ^ columns)).unwrap_or(&0);
        layers[(rows & 0x5555_5555).count_ones() as usize] += count * others;
    }
    layers
}
