//! Entry points for the fuzz targets in tests/fuzz. Each must hold for any bytes at all.

use crate::job::checkpoint::Checkpoint;
use crate::notation::{Reader, SquareName, read_text};
use crate::{Board, verify};

pub fn square(bytes: &[u8]) {
    if let Ok(square) = String::from_utf8_lossy(bytes).parse::<SquareName>().and_then(|name| name.on(40)) {
        assert!(square.row < 40 && square.column < 40);
        assert_eq!(square.to_string().parse::<SquareName>().and_then(|name| name.on(40)), Ok(square));
    }
}

pub fn board(bytes: &[u8]) {
    if let Ok(Ok(board)) = read_text(bytes, 1 << 20).map(|text| text.parse::<Board>()) {
        assert_eq!(board.open_rows().len(), board.size());
        assert!(board.conflict().is_none() || board.open_rows().contains(&0));
    }
}

pub fn solutions(bytes: &[u8]) {
    for entry in Reader::new(bytes).expect("a slice can be read").flatten() {
        if let Ok(columns) = entry.columns {
            assert!(columns.iter().all(|&column| (column as usize) < columns.len()));
            let _ = verify(&columns);
        }
    }
}

pub fn checkpoint(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    // A fuzzer cannot guess a checksum, so it also gets the text with a right one.
    let signed = format!("{text}crc32 {:08x}\n", crc32fast::hash(text.as_bytes()));
    for checkpoint in [&*text, &signed].into_iter().flat_map(Checkpoint::parse) {
        let again = Checkpoint::parse(&checkpoint.render()).expect("what is written can be read");
        assert_eq!((&again.problem, &again.ledger), (&checkpoint.problem, &checkpoint.ledger));
        if checkpoint.problem.n() <= 12 && checkpoint.shard.count <= 100 {
            let _ = crate::job::merge::ShardSet::gather(vec![("file".into(), checkpoint)]);
        }
    }
}
