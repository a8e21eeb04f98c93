//! The eight rotations and reflections of a solution.

/// The images of `columns`, a permutation, starting with itself. `rows` is working memory.
fn images<'a>(
    columns: &'a [u32],
    rows: &'a mut Vec<u32>,
) -> impl Iterator<Item = impl Iterator<Item = u32> + Clone + 'a> {
    let n = columns.len();
    rows.resize(n, 0);
    for (row, &column) in columns.iter().enumerate() {
        rows[column as usize] = row as u32;
    }
    let rows = &rows[..];
    (0..8).map(move |image| {
        let (source, upside_down, mirrored) = ([columns, rows][image / 4], image & 2 != 0, image & 1 != 0);
        (0..n).map(move |row| {
            let column = source[if upside_down { n - 1 - row } else { row }];
            if mirrored { n as u32 - 1 - column } else { column }
        })
    })
}

/// Whether no image of the solution comes before it.
pub(crate) fn is_canonical(columns: &[u32], scratch: &mut Vec<u32>) -> bool {
    images(columns, scratch).skip(1).all(|image| image.ge(columns.iter().copied()))
}

/// The least image of the solution.
pub(crate) fn canonical(columns: &[u32]) -> Vec<u32> {
    images(columns, &mut Vec::new()).min_by(|a, b| a.clone().cmp(b.clone())).into_iter().flatten().collect()
}
