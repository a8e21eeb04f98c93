//! The `fen` format: rows from the top, split by `/`, with runs of empty squares as numbers.

pub(super) fn write(columns: &[u32], out: &mut Vec<u8>) {
    for (row, &column) in columns.iter().enumerate() {
        out.extend((row > 0).then_some(b'/'));
        write_run(column as usize, out);
        out.push(b'Q');
        write_run(columns.len() - 1 - column as usize, out);
    }
    out.push(b'\n');
}

fn write_run(len: usize, out: &mut Vec<u8>) {
    match len {
        0 => {}
        1..10 => out.push(b'0' + len as u8),
        _ => out.extend_from_slice(itoa::Buffer::new().format(len).as_bytes()),
    }
}
