//! Cuts a stream into phrases, in bounded memory.

use std::collections::VecDeque;
use std::io::BufRead;

use super::at_line;
use super::phrase::Phrase;
use super::token::{Kind, Token, is_separator, small_number, subscript};
use crate::error::Error;

/// A phrase longer than this can only be a list of columns, and is parsed as it streams by.
const LONGEST_TEXT: usize = 2 << 20;

pub(super) struct Scanner<R> {
    source: R,
    /// What has been read, with every line end as a line feed. The first `at` bytes are done with.
    buffer: Vec<u8>,
    at: usize,
    after_carriage_return: bool,
    /// Whether a terminal's colour code has begun, and not ended.
    in_escape: bool,
    /// The most numbers in a list that is too long to keep as text.
    pub longest_list: usize,
    pub line: u64,
    depth: usize,
    lowest_depth: usize,
    caption: String,
    ready: VecDeque<Phrase>,
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}')
}

fn closes(byte: u8) -> bool {
    matches!(byte, b']' | b')' | b'}')
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(source: R, longest_list: usize) -> Self {
        let (buffer, caption, ready) = Default::default();
        let (at, after_carriage_return, in_escape, depth, lowest_depth) = Default::default();
        Self {
            source,
            buffer,
            at,
            after_carriage_return,
            in_escape,
            longest_list,
            line: 1,
            depth,
            lowest_depth,
            caption,
            ready,
        }
    }

    /// The next phrase. An empty line gives one too, so that no input is skipped without end.
    pub(super) fn next(&mut self) -> Result<Option<Phrase>, Error> {
        while self.ready.is_empty() {
            let (len, end) = self.find(0, |byte| byte == b'\n' || is_bracket(byte))?;
            match end {
                None if len > LONGEST_TEXT => self.stream_list(false)?,
                None if len == 0 => return Ok(None),
                None | Some(b'\n') => self.take_line(len, end.is_some()),
                // With nothing to close, it ends a label: `3) 1 3 0 2`.
                Some(b')') if self.depth == 0 => self.buffer[self.at + len] = b':',
                Some(_) if len > 0 => self.take_text(len),
                Some(bracket) if closes(bracket) => {
                    self.at += 1;
                    self.close();
                }
                Some(_) => self.open()?,
            }
        }
        Ok(self.ready.pop_front())
    }

    /// The next line, if it is at hand and is two or more numbers between spaces. It needs no tokens.
    pub(super) fn bare_list(&mut self, expected_len: usize) -> Option<Phrase> {
        let rest = self.ready.is_empty().then(|| &self.buffer[self.at..])?;
        let (mut list, mut len) = (Vec::with_capacity(expected_len.min(64)), 0);
        while *rest.get(len)? != b'\n' {
            let (number, digits) = small_number(&rest[len..])?;
            list.push(number);
            len += digits + usize::from(rest[len + digits] == b' ');
        }
        (list.len() > 1).then_some(())?;
        let phrase = Phrase { line: self.line, long_list: list, ..Phrase::default() };
        (self.at, self.line, self.lowest_depth) = (self.at + len + 1, self.line + 1, self.depth);
        self.caption.clear();
        Some(phrase)
    }

    /// Reads more. False at the end of the input.
    fn refill(&mut self) -> Result<bool, Error> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let bytes = self.source.fill_buf().map_err(|error| Error::io("cannot read", &error))?;
        let bytes = &bytes[..bytes.len().min(1 << 16)];
        if bytes.contains(&0) {
            return Err(at_line(self.line, "the input is not text"));
        }
        if self.after_carriage_return || self.in_escape || bytes.contains(&b'\r') || bytes.contains(&0x1b) {
            for &byte in bytes {
                let is_code = byte == 0x1b
                    || (self.in_escape && (byte.is_ascii_alphanumeric() || b"[;?".contains(&byte)));
                self.in_escape = is_code && !byte.is_ascii_alphabetic();
                if is_code {
                    continue;
                }
                let is_second_half = byte == b'\n' && self.after_carriage_return;
                self.after_carriage_return = byte == b'\r';
                self.buffer.extend((!is_second_half).then_some(if byte == b'\r' { b'\n' } else { byte }));
            }
        } else {
            self.buffer.extend_from_slice(bytes);
        }
        let len = bytes.len();
        self.source.consume(len);
        Ok(len > 0)
    }

    /// How far ahead the next `wanted` byte from `from` is, and which. Without one, how far it looked.
    fn find(&mut self, mut from: usize, wanted: impl Fn(u8) -> bool) -> Result<(usize, Option<u8>), Error> {
        loop {
            let rest = &self.buffer[self.at..];
            let Some(skipped) = rest[from..].iter().position(|&byte| wanted(byte)) else {
                from = rest.len();
                if from > LONGEST_TEXT || !self.refill()? {
                    return Ok((from, None));
                }
                continue;
            };
            let (found, byte) = (from + skipped, rest[from + skipped]);
            // A subscript may straddle two reads.
            while is_bracket(byte) && self.buffer.len() < self.at + found + 12 && self.refill()? {}
            match subscript(&self.buffer[self.at..], found) {
                Some(len) => from = found + len,
                None => return Ok((found, Some(byte))),
            }
        }
    }

    fn peek(&self, start: usize, end: usize) -> Phrase {
        let bytes = &self.buffer[self.at + start..self.at + end];
        // A title in some legacy encoding does no harm.
        let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), String::from);
        Phrase::new(self.line, text)
    }

    fn take_line(&mut self, len: usize, has_end: bool) {
        self.emit(self.peek(0, len));
        self.at += len + usize::from(has_end);
        self.line += 1;
        self.caption.clear();
    }

    fn take_text(&mut self, len: usize) {
        let phrase = self.peek(0, len);
        if !phrase.is_blank() {
            self.caption = phrase.outline(phrase.tokens.len());
        }
        self.emit(Phrase { leads_on: true, ..phrase });
        self.at += len;
    }

    fn close(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        self.lowest_depth = self.lowest_depth.min(self.depth);
    }

    /// Takes an opening bracket, and with it all that it holds if that is one phrase.
    fn open(&mut self) -> Result<(), Error> {
        let (len, end) = self.find(1, is_bracket)?;
        if len == 2 && self.take_boxes()? {
            return Ok(());
        }
        self.depth += 1;
        let is_long = end.is_none() && len > LONGEST_TEXT;
        let inside = (is_long || end.is_some_and(closes)).then(|| self.peek(1, len)).filter(is_one_phrase);
        self.at += 1;
        match inside {
            Some(_) if is_long => self.stream_list(true)?,
            Some(inside) => {
                let lines = inside.tokens.iter().filter(|token| token.kind == Kind::LineEnd).count();
                self.emit(Phrase { bracketed: true, caption: self.caption.clone(), ..inside });
                (self.at, self.line) = (self.at + len, self.line + lines as u64);
                self.close();
            }
            // An endless run of brackets must come to the reader's notice.
            None => self.emit(Phrase::new(self.line, String::new())),
        }
        Ok(())
    }

    /// Takes a line such as `[ ][Q][ ]`, whose brackets are the borders of cells.
    fn take_boxes(&mut self) -> Result<bool, Error> {
        let is_box = |text: &[u8]| matches!(text, [b'[', _, b']']);
        let ahead = &self.buffer[self.at..];
        if !ahead
            .get(3..)
            .and_then(|rest| rest.trim_ascii_start().first_chunk::<3>())
            .is_some_and(|b| is_box(b))
        {
            return Ok(false);
        }
        let (len, _) = self.find(0, |byte| byte == b'\n')?;
        let text = self.peek(0, len).text.replace("] [", "|").replace("][", "|").replace(['[', ']'], "|");
        self.emit(Phrase::new(self.line, text));
        self.at += len;
        Ok(true)
    }

    fn emit(&mut self, phrase: Phrase) {
        let (depth, lowest_depth) = (self.depth, self.lowest_depth);
        if !phrase.is_blank() {
            self.lowest_depth = depth;
        }
        match strings(&phrase) {
            None => self.ready.push_back(Phrase { depth, lowest_depth, ..phrase }),
            Some(strings) => self.ready.extend(strings.into_iter().map(|string| Phrase {
                depth,
                lowest_depth,
                caption: phrase.caption.clone(),
                ..string
            })),
        }
    }

    /// Reads numbers up to a bracket or, unless `bracketed`, a line end.
    fn stream_list(&mut self, bracketed: bool) -> Result<(), Error> {
        let (line, mut list, mut number, mut idle) = (self.line, Vec::new(), None::<u32>, 0);
        let mut has_ended = false;
        while !has_ended {
            let byte =
                if self.at < self.buffer.len() || self.refill()? { self.buffer[self.at] } else { b']' };
            has_ended = is_bracket(byte) || (byte == b'\n' && !bracketed);
            self.at += usize::from(!has_ended);
            self.line += u64::from(byte == b'\n' && !has_ended);
            idle += 1;
            if idle > LONGEST_TEXT {
                return Err(at_line(line, "the line is too long to be a solution"));
            } else if byte.is_ascii_digit() {
                number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0').into()));
            } else if !has_ended && !is_separator(byte.into()) {
                return Err(at_line(line, "a line of over 2 MiB must be a list of column numbers"));
            } else if let Some(number) = number.take() {
                if list.len() == self.longest_list {
                    return Err(at_line(
                        line,
                        format!("the list is past the limit of {} columns", list.len()),
                    ));
                }
                if list.try_reserve(1).is_err() {
                    return Err(at_line(line, format!("no memory is left after {} columns", list.len())));
                }
                list.push(number);
                idle = 0;
            }
        }
        self.emit(Phrase { line, long_list: list, bracketed, ..Phrase::default() });
        Ok(())
    }
}

/// Whether the inside of a bracket is one phrase: one line, or values that run over several. Lines that
/// are each a whole list, as in a matrix, stay apart.
fn is_one_phrase(inside: &Phrase) -> bool {
    let fields = |tokens: &[Token]| tokens.iter().filter(|token| token.is_field()).count();
    let lines: Vec<_> =
        inside.tokens.split(|token| token.kind == Kind::LineEnd).filter(|line| fields(line) > 0).collect();
    if lines.len() <= 1 {
        return true;
    }
    let is_whole = |line: &&&[Token]| {
        let len = fields(line);
        len >= 4 && line.iter().filter_map(|token| token.number()).all(|number| number as usize <= len)
    };
    let values = inside.fields(0).filter(|token| token.kind != Kind::Word).count();
    2 * lines.iter().filter(is_whole).count() <= lines.len() && 2 * values >= fields(&inside.tokens)
}

/// The phrases of an array of strings that are each a row or a board, and not a cell or a number.
fn strings(phrase: &Phrase) -> Option<Vec<Phrase>> {
    if !phrase.text.bytes().any(|byte| matches!(byte, b'"' | b'\'')) {
        return None;
    }
    let parts = || phrase.text.split(['"', '\'']);
    let is_whole = |string: &str| {
        let is_value =
            string.chars().all(char::is_alphanumeric) && string.ends_with(|c: char| c.is_ascii_digit());
        let digits = string.bytes().filter(u8::is_ascii_digit).count();
        if is_value { digits > 3 && !string.starts_with(['r', 'R']) } else { string.chars().count() > 1 }
    };
    let strings = || parts().skip(1).step_by(2);
    let only_strings = parts().step_by(2).all(|between| between.chars().all(is_separator));
    if !only_strings || 2 * strings().filter(|string| is_whole(string)).count() < strings().count().max(1) {
        return None;
    }
    let (mut line, mut phrases) = (phrase.line, Vec::new());
    for (index, part) in parts().enumerate() {
        if index % 2 == 1 {
            phrases.extend(part.split("\\n").map(|text| Phrase::new(line, text.into())));
        }
        line += part.matches('\n').count() as u64;
    }
    Some(phrases)
}
