//! Cuts a stream into segments, each short enough to hold or else a plain list of numbers.
//!
//! A segment ends at a line end or a bracket, so nested JSON arrays fall apart into their rows. The
//! exception is an array printed with one element on each line, which stays whole.

use std::io::BufRead;

use super::drawing::is_separator;
use super::reader::ReadError;
use crate::solve::LARGEST_CONSTRUCTION;

/// A segment longer than this can only be a list of columns, and is parsed as it streams by.
const LONGEST_TEXT: usize = 2 << 20;

pub(super) enum Segment {
    Text(String),
    Numbers(Vec<u32>),
}

pub(super) struct Scanner<R> {
    source: R,
    /// The line of the next byte, from 1.
    line: u64,
    after_carriage_return: bool,
    /// Whether the last segment ended at an opening square bracket.
    after_bracket: bool,
}

fn ends_segment(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b'[' | b']' | b'(' | b')' | b'{' | b'}' | 0)
}

/// Whether a line is one element of an array of numbers.
fn is_one_number(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.strip_suffix(b",").unwrap_or(line).iter().all(u8::is_ascii_digit)
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, line: 1, after_carriage_return: false, after_bracket: false }
    }

    /// The next segment and its line.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Segment)>, ReadError> {
        let (line, mut text, mut numbers) = (self.line, Vec::new(), None::<Numbers>);
        let mut spread_out = false;
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() && text.is_empty() && numbers.is_none() {
                return Ok(None);
            }
            let end = buffer.iter().position(|&byte| ends_segment(byte));
            let (bytes, terminator) = (&buffer[..end.unwrap_or(buffer.len())], end.map(|end| buffer[end]));
            let goes_on = self.after_bracket
                && matches!(terminator, Some(b'\n' | b'\r'))
                && (bytes.trim_ascii().is_empty() || (spread_out && is_one_number(bytes)));
            spread_out |= goes_on;
            let at_end = (terminator.is_some() && !goes_on) || buffer.is_empty();
            text.extend_from_slice(bytes);
            text.extend(goes_on.then_some(b' '));
            if numbers.is_some() || text.len() > LONGEST_TEXT {
                numbers
                    .get_or_insert_default()
                    .feed(&text)
                    .map_err(|cause| ReadError::Unreadable(line, cause))?;
                text.clear();
            }

            let last_line = self.line;
            let (is_empty, consumed) = (bytes.is_empty(), bytes.len() + usize::from(terminator.is_some()));
            match terminator {
                Some(0) => return Err(ReadError::Unreadable(line, "the input is not text".into())),
                Some(b'\n') if is_empty && self.after_carriage_return => {}
                Some(b'\n' | b'\r') => self.line += 1,
                _ => {}
            }
            self.after_carriage_return = terminator == Some(b'\r');
            self.source.consume(consumed);
            if at_end {
                self.after_bracket = terminator == Some(b'[');
                // After a bracket alone on its line, other text belongs to the line that it is on.
                let line = if spread_out && !text.trim_ascii_start().first().is_some_and(u8::is_ascii_digit) {
                    last_line
                } else {
                    line
                };
                let Some(mut numbers) = numbers else {
                    return Ok(Some((line, Segment::Text(String::from_utf8_lossy(&text).into_owned()))));
                };
                numbers.feed(b" ").map_err(|cause| ReadError::Unreadable(line, cause))?;
                return Ok(Some((line, Segment::Numbers(numbers.complete))));
            }
        }
    }
}

#[derive(Default)]
struct Numbers {
    complete: Vec<u32>,
    current: Option<u32>,
    /// The bytes since the last number ended, so that an endless run of anything is refused.
    idle: usize,
}

impl Numbers {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        for &byte in bytes {
            self.idle += 1;
            if byte.is_ascii_digit() {
                self.current =
                    Some(self.current.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
            } else if !is_separator(byte.into()) {
                return Err("a line this long must be a list of column numbers".into());
            } else if let Some(number) = self.current.take() {
                self.complete.push(number);
                self.idle = 0;
            }
        }
        if self.idle > LONGEST_TEXT {
            return Err("the line is too long to be a solution".into());
        }
        if self.complete.len() > LARGEST_CONSTRUCTION {
            return Err(format!("the board is larger than the limit of {LARGEST_CONSTRUCTION}"));
        }
        Ok(())
    }
}
