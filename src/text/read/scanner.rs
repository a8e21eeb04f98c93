//! Cuts a stream into phrases, in bounded memory.

use std::collections::VecDeque;
use std::io::BufRead;

use super::at_line;
use super::phrase::Phrase;
use super::row::is_mostly_cells;
use super::token::{Kind, Token, is_separator, small_number, subscript};
use crate::base::error::Error;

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
    /// How many brackets are open.
    pub depth: usize,
    lowest_depth: usize,
    caption: String,
    functor: String,
    /// The line of the latest text that a bracket followed, or that was in brackets.
    begun_line: u64,
    ready: VecDeque<Phrase>,
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'[' | b']' | b'(' | b')' | b'{' | b'}')
}

/// Whether the text begins with a queen that brackets make stand out, as in `. (Q) .`, and not with a row of boxes.
fn is_wide_mark(text: &[u8]) -> bool {
    let ([b'(', mark, b')', rest @ ..] | [b'[', mark, b']', rest @ ..]) = text else { return false };
    b"Qq@*XxOo#".contains(mark) && !rest.starts_with(b"[") && !rest.starts_with(b" [")
}

fn closes(byte: u8) -> bool {
    matches!(byte, b']' | b')' | b'}')
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(source: R, longest_list: usize) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            at: 0,
            after_carriage_return: false,
            in_escape: false,
            longest_list,
            line: 1,
            depth: 0,
            lowest_depth: 0,
            caption: String::new(),
            functor: String::new(),
            begun_line: 0,
            ready: VecDeque::new(),
        }
    }

    /// The next phrase. An empty line gives one too, so that no input is skipped without end.
    pub(super) fn next(&mut self) -> Result<Option<Phrase>, Error> {
        while self.ready.is_empty() {
            let (len, end) = self.find(0, |byte| byte == b'\n' || is_bracket(byte))?;
            match end {
                None if len > LONGEST_TEXT => self.stream_list(false, is_separator)?,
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

    /// The next line as it stands, without tokens. One that is too long for that must be a list in
    /// `compact` or `jsonl`.
    pub(super) fn next_line(&mut self) -> Result<Option<Phrase>, Error> {
        let (len, end) = self.find(0, |byte| byte == b'\n')?;
        if end.is_none() && len > LONGEST_TEXT {
            let is_json = self.buffer[self.at] == b'[';
            self.at += usize::from(is_json);
            self.stream_list(false, if is_json { |c| c == ',' } else { |c| c == ' ' })?;
            let is_closed = self.buffer.get(self.at) == Some(&b']');
            self.at += usize::from(is_json && is_closed);
            let list = self.ready.pop_front();
            return Ok(list.map(|list| Phrase { bracketed: is_json, is_cut: is_json && !is_closed, ..list }));
        }
        let text = String::from_utf8_lossy(&self.buffer[self.at..self.at + len]).into_owned();
        let phrase = Phrase { line: self.line, text, is_cut: end.is_none(), ..Phrase::default() };
        self.at += len + usize::from(end.is_some());
        self.line += 1;
        Ok(Some(phrase).filter(|_| len > 0 || end.is_some()))
    }

    /// The next line's number and values, if it is at hand and is that many numbers between spaces.
    /// It needs no tokens.
    pub(super) fn bare_list(&mut self, expected_len: usize) -> Option<(u64, Vec<u32>)> {
        let rest = self.ready.is_empty().then(|| &self.buffer[self.at..])?;
        let (mut list, mut len) = (Vec::with_capacity(expected_len.min(64)), 0);
        while *rest.get(len)? != b'\n' {
            let (number, digits) = small_number(&rest[len..])?;
            list.push(number);
            len += digits + usize::from(rest[len + digits] == b' ');
        }
        // A row of a matrix needs a closer look.
        (list.len() == expected_len && list.iter().skip(1).any(|&number| number > 1)).then_some(())?;
        self.at += len + 1;
        self.line += 1;
        self.lowest_depth = self.depth;
        self.caption.clear();
        Some((self.line - 1, list))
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
            let ahead = &mut self.buffer[self.at + found..];
            if is_wide_mark(ahead) {
                (ahead[0], ahead[2]) = (b' ', b' ');
                from = found;
                continue;
            }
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
        self.emit(Phrase { is_cut: !has_end, ..self.peek(0, len) });
        self.at += len + usize::from(has_end);
        self.line += 1;
        self.caption.clear();
    }

    fn take_text(&mut self, len: usize) {
        let phrase = self.peek(0, len);
        if !phrase.is_blank() {
            self.caption = phrase.outline(phrase.tokens.len());
            self.begun_line = self.line;
        }
        if self.buffer[self.at + len] == b'(' {
            let name = phrase.text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
            self.functor = name.unwrap_or_default().to_lowercase();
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
        let functor = std::mem::take(&mut self.functor);
        if (len == 2 && self.take_boxes()?) || (end == Some(b']') && self.mend_index(len)?) {
            return Ok(());
        }
        self.begun_line = self.line;
        self.depth += 1;
        let is_long = end.is_none() && len > LONGEST_TEXT;
        let inside = (is_long || end.is_some_and(closes)).then(|| self.peek(1, len)).filter(is_one_phrase);
        self.at += 1;
        match inside {
            Some(_) if is_long => self.stream_list(true, is_separator)?,
            Some(inside) => {
                let lines = inside.tokens.iter().filter(|token| token.kind == Kind::LineEnd).count();
                self.emit(Phrase { bracketed: true, caption: self.caption.clone(), functor, ..inside });
                (self.at, self.line) = (self.at + len, self.line + lines as u64);
                self.close();
            }
            // An endless run of brackets must come to the reader's notice.
            None => self.emit(Phrase::new(self.line, String::new())),
        }
        Ok(())
    }

    /// R prints `[,2]` above a column, and `[2,]` or `[2]` before a row. The first is dropped, and the
    /// others become the label `2:`.
    fn mend_index(&mut self, len: usize) -> Result<bool, Error> {
        while self.buffer.len() < self.at + len + 12 && self.refill()? {}
        let begins_line = self.depth == 0 && self.begun_line != self.line;
        let (index, rest) = self.buffer[self.at..].split_at_mut(len + 1);
        let is_number = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
        let spaces = rest.iter().take_while(|byte| b" \t".contains(byte)).count();
        let has_values =
            spaces > 0 && rest.get(spaces).is_some_and(|&byte| byte.is_ascii_digit() || byte == b'"');
        match index {
            [b'[', b',', number @ .., _] if is_number(number) => index.fill(b' '),
            [open @ b'[', number @ .., b',', close] | [open @ b'[', number @ .., close]
                if is_number(number) && begins_line && has_values =>
            {
                *open = b' ';
                *close = b':';
                index.iter_mut().filter(|byte| **byte == b',').for_each(|comma| *comma = b' ');
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes a line such as `[ ][Q][ ]`, whose brackets are the borders of cells.
    fn take_boxes(&mut self) -> Result<bool, Error> {
        let is_box = |text: &[u8]| matches!(text, [b'[', _, b']']);
        let ahead = &self.buffer[self.at..];
        let rest = ahead.get(3..).unwrap_or_default();
        if !rest.strip_prefix(b" ").unwrap_or(rest).first_chunk::<3>().is_some_and(|text| is_box(text)) {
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
        if let Some(strings) = strings(&phrase).or_else(|| bare_strings(&phrase)) {
            let inside = |string| Phrase { depth, lowest_depth, caption: phrase.caption.clone(), ..string };
            self.ready.extend(strings.into_iter().map(inside));
        } else if let Some(rows) = rows(&phrase) {
            // As if each were in brackets of its own.
            let inside = |(row, index)| Phrase {
                bracketed: true,
                depth: depth + 1,
                lowest_depth: if index == 0 { lowest_depth } else { depth },
                caption: phrase.caption.clone(),
                ..row
            };
            self.ready.extend(rows.into_iter().zip(0..).map(inside));
        } else {
            self.ready.push_back(Phrase { depth, lowest_depth, ..phrase });
        }
    }

    /// Reads numbers up to a bracket or, unless `bracketed`, a line end.
    fn stream_list(&mut self, bracketed: bool, is_separator: fn(char) -> bool) -> Result<(), Error> {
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
    if inside.text.contains(";\n") && rows(inside).is_some() {
        return true;
    }
    let is_whole = |line: &&&[Token]| {
        let len = fields(line);
        len >= 4 && line.iter().filter_map(|token| token.number()).all(|number| number as usize <= len)
    };
    let values = inside.fields(0).filter(|token| token.kind != Kind::Word).count();
    2 * lines.iter().filter(is_whole).count() <= lines.len() && 2 * values >= fields(&inside.tokens)
}

/// The rows of a matrix of numbers that has semicolons between them: `[2 4 1 3; 3 1 4 2]`.
fn rows(phrase: &Phrase) -> Option<Vec<Phrase>> {
    (phrase.text.contains(';') && phrase.fields(0).nth(3).is_some()).then_some(())?;
    let (mut line, mut rows) = (phrase.line, Vec::new());
    for text in phrase.text.split(';') {
        let start = text.len() - text.trim_start().len();
        let row = Phrase::new(line + text[..start].matches('\n').count() as u64, text[start..].into());
        line += text.matches('\n').count() as u64;
        match row.fields(row.label_len()).filter_map(Token::number).count() {
            _ if row.is_blank() => {}
            // With a decimal comma, each value looks like two.
            ..2 => return None,
            2 if text.trim().ends_with(",0") && !phrase.bracketed => return None,
            _ => rows.push(row),
        }
    }
    Some(rows).filter(|rows| rows.len() > 1)
}

/// The phrases of an array of strings that are each a row or a board, and not a cell or a number.
fn strings(phrase: &Phrase) -> Option<Vec<Phrase>> {
    if !phrase.text.bytes().any(|byte| matches!(byte, b'"' | b'\'')) {
        return None;
    }
    let parts = || phrase.text.split(['"', '\'']);
    if parts().any(|part| part.matches("\\n").count() > 2) && !phrase.text.contains('\n') {
        let lines = parts().flat_map(|part| part.split("\\n"));
        return Some(lines.map(|text| Phrase::new(phrase.line, text.into())).collect());
    }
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

/// The same for strings without quotes, as Java and Go print them: `[.Q.., ...Q, Q..., ..Q.]`.
fn bare_strings(phrase: &Phrase) -> Option<Vec<Phrase>> {
    (phrase.bracketed && is_mostly_cells(&phrase.text)).then_some(())?;
    let separator = if phrase.text.contains(',') { &[','][..] } else { &[' ', '\t'] };
    let rows = phrase.text.split(separator).map(str::trim);
    let is_row = |row: &&str| row.chars().filter(|c| !c.is_whitespace()).count() > 3;
    let are_rows = 2 * rows.clone().filter(is_row).count() > rows.clone().count().max(2);
    are_rows.then(|| rows.map(|row| Phrase::new(phrase.line, row.into())).collect())
}
