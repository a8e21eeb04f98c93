//! Cuts a stream into phrases, in bounded memory. It drops a terminal's colour codes.

use std::io::BufRead;
use std::ops::Range;

use super::at_line;
use super::phrase::{Phrase, has_word, is_boolean};
use crate::base::error::Error;

/// A phrase longer than this can only be a list of columns, and is parsed as it streams by.
const LONGEST_TEXT: usize = 2 << 20;
/// The most bytes in a bracket that [is no list](is_plain), with what follows it.
const LONGEST_PLAIN: usize = 32;

pub(super) type LineTest<'a> = Box<dyn Fn(&str) -> bool + 'a>;

pub(super) struct Scanner<'a> {
    source: Box<dyn BufRead + 'a>,
    /// What has been read, with every line end as a line feed. The first `at` bytes are done with.
    buffer: Vec<u8>,
    at: usize,
    after_carriage_return: bool,
    in_colour_code: bool,
    begins_line: bool,
    pub ignores: Option<LineTest<'a>>,
    /// The most numbers in a list that is too long to keep as text.
    pub longest_list: usize,
    pub line: u64,
    /// How many square and curly brackets are open. Prose does not always close its round ones.
    pub depth: usize,
    pub has_seen_colour: bool,
}

fn is_bracket(byte: u8) -> bool {
    b"[](){}".contains(&byte)
}

/// The length of a bracket at `start` that is part of the text around it: a cell as in `[ ][Q]`, an index as in
/// `q[2]` or `int64(2)`, or a remark as in `Time (ms)`.
fn is_plain(text: &[u8], start: usize) -> Option<usize> {
    let ahead = &text[start + 1..text.len().min(start + LONGEST_PLAIN)];
    let len = ahead.iter().position(|&byte| is_bracket(byte) || byte == b'\n')?;
    let inside = str::from_utf8(&ahead[..len]).ok().filter(|_| len > 0 && b"])}".contains(&ahead[len]))?;
    let is_attached = text[..start].last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b']');
    let is_word = |word: &str| has_word(word) && word.chars().all(char::is_alphabetic) && !is_boolean(word);
    let is_plain = match inside.parse::<u32>() {
        Ok(_) => {
            is_attached || matches!(ahead[len + 1..], [b'[', ..] | [b' ' | b'\t', b'[' | b'0'..=b'9', ..])
        }
        Err(_) => inside.trim().chars().count() <= 1 || inside.split(' ').all(is_word),
    };
    is_plain.then_some(len + 2)
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: Box<dyn BufRead + 'a>, longest_list: usize) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            at: 0,
            after_carriage_return: false,
            in_colour_code: false,
            begins_line: true,
            ignores: None,
            longest_list,
            line: 1,
            depth: 0,
            has_seen_colour: false,
        }
    }

    /// The next phrase. An empty line gives one too, so that no input is skipped without end.
    pub(super) fn next(&mut self) -> Result<Option<Phrase>, Error> {
        self.skip_ignored()?;
        // The innermost open bracket, the first line end in it, and the end of the last outer one.
        let (mut open, mut line_end, mut label_start) = (None::<usize>, None, 0);
        let mut from = 0;
        let (len, inside) = loop {
            let (found, byte) = self.find(from, |byte| byte == b'\n' || is_bracket(byte))?;
            from = found + 1;
            let is_list = line_end.is_none() || open.is_some_and(|open| self.rest()[open] == b'[');
            match (byte, open) {
                (None, _) if found == 0 => return Ok(None),
                (None, _) if found > LONGEST_TEXT && is_list => return self.long_list(open).map(Some),
                (None, Some(open)) if is_list => break (found, Some(open + 1..found)),
                (None, _) | (Some(b'\n'), None) => break (line_end.unwrap_or(found), None),
                (Some(b'\n'), _) => line_end = line_end.or(Some(found)),
                _ if self.begins_line && self.rest().starts_with(b"c ") => {}
                (Some(b'[' | b'(' | b'{'), _) => {
                    while self.rest().len() < found + LONGEST_PLAIN && self.refill()? {}
                    if let Some(len) = is_plain(self.rest(), found) {
                        from = found + len;
                    } else if let Some(end) = line_end {
                        break (end, None);
                    } else if let Some(outer) = open.replace(found) {
                        self.depth += usize::from(self.rest()[outer] != b'(');
                        label_start = outer + 1;
                    }
                }
                (Some(_), Some(open)) => break (from, Some(open + 1..found)),
                (Some(closer), None) => {
                    self.depth = self.depth.saturating_sub(usize::from(closer != b')'));
                    label_start = from;
                }
            }
        };
        let is_closed = inside.as_ref().is_some_and(|inside| inside.end < len);
        self.depth += usize::from(!is_closed && open.is_some_and(|open| self.rest()[open] != b'('));
        self.take(len, inside, label_start).map(Some)
    }

    /// Makes a phrase of `len` bytes, and passes the line end after them, if that comes next.
    fn take(
        &mut self,
        len: usize,
        inside: Option<Range<usize>>,
        label_start: usize,
    ) -> Result<Phrase, Error> {
        let (end, next) = self.find(len, |byte| byte != b' ' && byte != b'\t')?;
        let bytes = &self.rest()[..len];
        // A title in some legacy encoding does no harm. Its bytes keep their places.
        let as_ascii =
            |_| bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '~' }).collect();
        let phrase = Phrase {
            line: self.line,
            text: str::from_utf8(bytes).map_or_else(as_ascii, String::from),
            is_cut: next.is_none() && inside.as_ref().is_none_or(|inside| inside.end == len),
            inside,
            label_start,
            begins_line: self.begins_line,
            long_list: Vec::new(),
        };
        self.begins_line = next == Some(b'\n');
        self.line += (phrase.text.matches('\n').count() + usize::from(self.begins_line)) as u64;
        self.at += end + usize::from(self.begins_line);
        Ok(phrase)
    }

    fn skip_ignored(&mut self) -> Result<(), Error> {
        while self.begins_line && self.ignores.is_some() {
            let (len, end) = self.find(0, |byte| byte == b'\n')?;
            let is_whole = end.is_some() || (1..=LONGEST_TEXT).contains(&len);
            let text = String::from_utf8_lossy(&self.rest()[..len]);
            if !(is_whole && self.ignores.as_ref().is_some_and(|ignores| ignores(&text))) {
                break;
            }
            self.at += len + usize::from(end.is_some());
            self.line += 1;
        }
        Ok(())
    }

    /// The next line's number and values, if it is at hand and is `len` small numbers between single spaces.
    /// Long listings are read by this alone.
    pub(super) fn bare_list(&mut self, len: usize) -> Option<(u64, Vec<u32>)> {
        if !self.begins_line || self.ignores.is_some() || len > 100 {
            return None;
        }
        let (mut list, mut rest) = (Vec::with_capacity(len), self.rest());
        while list.len() < len {
            let &[first @ b'0'..=b'9', second, third, ..] = rest else { return None };
            let has_two = second.is_ascii_digit();
            let (number, end) = match has_two {
                true => (10 * (first - b'0') + (second - b'0'), third),
                false => (first - b'0', second),
            };
            list.push(number.into());
            if end != if list.len() < len { b' ' } else { b'\n' } {
                return None;
            }
            rest = &rest[2 + usize::from(has_two)..];
        }
        self.at = self.buffer.len() - rest.len();
        self.line += 1;
        Some((self.line - 1, list))
    }

    fn rest(&self) -> &[u8] {
        &self.buffer[self.at..]
    }

    /// Reads more. False at the end of the input.
    fn refill(&mut self) -> Result<bool, Error> {
        const ESCAPE: u8 = 0x1b;
        self.buffer.drain(..std::mem::take(&mut self.at));
        let bytes = self.source.fill_buf().map_err(|error| Error::io("cannot read", &error))?;
        let bytes = &bytes[..bytes.len().min(1 << 16)];
        if bytes.contains(&0) {
            return Err(at_line(self.line, "the input is not text"));
        }
        let is_clean = !self.after_carriage_return && !self.in_colour_code;
        if is_clean && !bytes.contains(&b'\r') && !bytes.contains(&ESCAPE) {
            self.buffer.extend_from_slice(bytes);
        } else {
            for &byte in bytes {
                let is_code = byte == ESCAPE || (self.in_colour_code && byte.is_ascii_graphic());
                self.in_colour_code = is_code && !byte.is_ascii_alphabetic();
                self.has_seen_colour |= is_code;
                if !is_code && (byte != b'\n' || !self.after_carriage_return) {
                    self.buffer.push(if byte == b'\r' { b'\n' } else { byte });
                }
                self.after_carriage_return = byte == b'\r';
            }
        }
        let len = bytes.len();
        self.source.consume(len);
        Ok(len > 0)
    }

    /// How far ahead the next `wanted` byte from `from` is, and which. Without one, how far it looked.
    fn find(&mut self, mut from: usize, wanted: impl Fn(u8) -> bool) -> Result<(usize, Option<u8>), Error> {
        while from <= LONGEST_TEXT {
            let rest = self.rest();
            if let Some(skipped) = rest[from..].iter().position(|&byte| wanted(byte)) {
                return Ok((from + skipped, Some(rest[from + skipped])));
            }
            from = rest.len();
            if !self.refill()? {
                break;
            }
        }
        Ok((from, None))
    }

    /// Reads a label, and numbers up to the end of the bracket at `open`, or else of the line.
    fn long_list(&mut self, open: Option<usize>) -> Result<Phrase, Error> {
        let label_end = open.or_else(|| self.rest()[..200].iter().rposition(|&byte| byte == b':'));
        let label_len = label_end.map_or(0, |end| end + 1);
        let mut phrase = self.take(label_len, open.map(|_| label_len..label_len), 0)?;
        let refuse = |cause: String| Err(at_line(phrase.line, cause));
        let (mut number, mut idle) = (None::<u32>, 0);
        loop {
            let byte = if !self.rest().is_empty() || self.refill()? { Some(self.rest()[0]) } else { None };
            self.at += usize::from(byte.is_some());
            self.line += u64::from(byte == Some(b'\n'));
            let has_ended =
                byte.is_none_or(|byte| if open.is_some() { b"])}".contains(&byte) } else { byte == b'\n' });
            idle += 1;
            if idle > LONGEST_TEXT {
                return refuse("the line is too long to be a solution".into());
            } else if let Some(digit @ b'0'..=b'9') = byte {
                number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add((digit - b'0').into()));
            } else if !has_ended && byte.is_some_and(|byte| !b" \t\n,;\"".contains(&byte)) {
                return refuse("a line of over 2 MiB must be a list of column numbers".into());
            } else if let Some(number) = number.take() {
                let len = phrase.long_list.len();
                if len == self.longest_list {
                    return refuse(format!("the list is past the limit of {len} columns"));
                }
                if phrase.long_list.try_reserve(1).is_err() {
                    return refuse(format!("no memory is left after {len} columns"));
                }
                phrase.long_list.push(number);
                idle = 0;
            }
            if has_ended {
                phrase.is_cut = byte.is_none();
                self.depth += usize::from(phrase.is_cut && open.is_some());
                self.begins_line = open.is_none();
                return Ok(phrase);
            }
        }
    }
}
