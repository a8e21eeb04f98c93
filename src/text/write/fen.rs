//! The `fen` format: rows from the top, split by `/`, with runs of empty squares as numbers.

pub(super) fn write(columns: &[u32], out: &mut Vec<u8>) {
    let run = |len: usize| if len == 0 { String::new() } else { len.to_string() };
    let row =
        |&column: &u32| format!("{}Q{}", run(column as usize), run(columns.len() - 1 - column as usize));
    out.extend_from_slice(columns.iter().map(row).collect::<Vec<_>>().join("/").as_bytes());
    out.push(b'\n');
}
