//! Entry points for the fuzz targets in tests/fuzz. Each must hold for any bytes at all.

use crate::board::{Board, verify};
use crate::job::{Checkpoint, ShardSet};
use crate::text::read::{BoardFile, Reader};

pub fn square(bytes: &[u8]) {
    if let Ok(square) = Board::new(40).and_then(|board| board.square(&String::from_utf8_lossy(bytes))) {
        assert!(square.row < 40 && square.column < 40);
        assert_eq!(square.to_string().parse(), Ok(square));
    }
}

pub fn board(bytes: &[u8]) {
    if let Ok(BoardFile { board, .. }) = BoardFile::read(bytes, None) {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
}

pub fn solutions(bytes: &[u8]) {
    let read = |is_strict| Reader::new(bytes).expect("a slice can be read").strict(is_strict).flatten();
    for entry in read(false).chain(read(true)) {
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
        assert_eq!((&again.count, &again.ledger), (&checkpoint.count, &checkpoint.ledger));
        if checkpoint.units <= 10_000 && checkpoint.shard.count() <= 100 {
            let _ = ShardSet::gather(vec![("file".into(), checkpoint)]);
        }
    }
}
