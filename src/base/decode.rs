//! Bytes as text, however they were saved.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;

/// `source` as UTF-8 without a byte order mark. UTF-16 is recognised with or without one.
pub(crate) fn decode<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    // Two bytes and no more, since a person at a terminal may type just a digit and Enter.
    let mut head = Vec::new();
    source.by_ref().take(2).read_to_end(&mut head)?;
    if head == b"\xef\xbb" {
        source.by_ref().take(1).read_to_end(&mut head)?;
        head.retain(|byte| !b"\xef\xbb\xbf".contains(byte));
    }
    let missing_mark: Option<&[u8]> = match head[..] {
        [0xff, 0xfe] | [0xfe, 0xff] => Some(b""),
        [1..=127, 0] => Some(b"\xff\xfe"),
        [0, 1..=127] => Some(b"\xfe\xff"),
        _ => None,
    };
    let bytes = Cursor::new(head).chain(source);
    let utf8: Box<dyn Read> = match missing_mark {
        Some(mark) => Box::new(DecodeReaderBytes::new(mark.chain(bytes))),
        None => Box::new(bytes),
    };
    Ok(Box::new(BufReader::with_capacity(1 << 16, utf8)))
}

/// All of `source`. More than `limit` bytes, or anything but text, is an `InvalidData` error.
pub(crate) fn read_text(source: impl Read, limit: u64) -> io::Result<String> {
    let (mut bytes, mut text) = (Vec::new(), Vec::new());
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it is larger than the limit of {} MiB", limit >> 20),
        ));
    }
    decode(&bytes[..])?.read_to_end(&mut text)?;
    if text.contains(&0) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not a text file"));
    }
    // A title in some legacy encoding does no harm.
    Ok(String::from_utf8_lossy(&text).into_owned())
}
