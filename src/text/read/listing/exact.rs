//! Holds a listing to one of our own formats, by writing each board again. Only letter case, empty lines and the
//! amount of white space are free.

use std::collections::VecDeque;

use super::record::Entry;
use crate::base::error::Error;
use crate::text::read::excerpt;
use crate::text::read::phrase::Phrase;
use crate::text::write::{Format, Style};

/// No line can begin two of them, except `Q`, which means the same in both.
const FORMATS: [Format; 6] =
    [Format::Compact, Format::Jsonl, Format::Grid, Format::Board, Format::Fen, Format::Chess];

const LONG: &str = "...";

#[derive(Default)]
pub(super) struct Exact {
    /// The first board settles it.
    format: Option<Format>,
    /// The lines that are not yet matched, as they were read and as we write them.
    read: VecDeque<Phrase>,
    written: VecDeque<String>,
    /// A board that cannot be written is a fault already, so nothing more is compared.
    has_failed: bool,
    /// Whether the latest phrase is a list that is too long to keep as text. [`LONG`] stands for its numbers.
    is_long: bool,
    /// That of the latest grid.
    number: Option<u64>,
}

fn plain(line: &str) -> String {
    let words = line.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    // A grid's number is checked apart.
    let is_heading = words.starts_with("solution");
    words
        .chars()
        .filter(|&c| !((is_heading && c.is_ascii_digit()) || (words.starts_with('[') && c == ' ')))
        .collect()
}

impl Exact {
    pub(super) fn new(format: Option<Format>) -> Self {
        Self { format, ..Self::default() }
    }

    pub(super) fn read(&mut self, phrase: &Phrase) {
        self.is_long = !phrase.long_list.is_empty();
        let numbers = if self.is_long { LONG } else { "" };
        let bracket = if self.is_long && phrase.inside.is_some() { "]" } else { "" };
        if !phrase.is_blank() && !self.has_failed {
            let text = format!("{}{numbers}{bracket}", phrase.text);
            self.read.push_back(Phrase {
                line: phrase.line,
                text,
                begins_line: phrase.begins_line,
                ..Phrase::default()
            });
        }
    }

    pub(super) fn write(&mut self, entry: &Entry, base: u32) {
        let Some(columns) = entry.columns.as_ref().ok().filter(|_| !self.has_failed) else {
            return *self = Self { has_failed: true, ..Self::default() };
        };
        let lines = |format| {
            if self.is_long {
                return vec![if format == Format::Jsonl { format!("[{LONG}]") } else { LONG.into() }];
            }
            let mut text = Vec::new();
            // A board too large to draw has no lines.
            let _ = Style::new(format).base(base).write(columns.iter().copied(), &mut text);
            String::from_utf8_lossy(&text)
                .lines()
                .filter(|line| !line.is_empty())
                .map(plain)
                .collect::<Vec<_>>()
        };
        let is_begun = |&format: &Format| {
            self.read.front().is_some_and(|first| lines(format).first() == Some(&plain(&first.text)))
        };
        let format = self.format.or_else(|| FORMATS.into_iter().find(is_begun)).unwrap_or(Format::Compact);
        self.written.extend(lines(*self.format.insert(format)));
    }

    /// Compares what has come of both. At the end, it returns whether the last board lacks some lines.
    pub(super) fn compare(&mut self, is_end: bool) -> Result<bool, Error> {
        while let Some(phrase) = self.read.front().filter(|_| is_end || !self.written.is_empty()) {
            let lower = phrase.text.trim().to_lowercase();
            let number = lower
                .strip_prefix("solution")
                .and_then(|rest| rest.trim_matches([' ', '\t', ':']).parse::<u64>().ok());
            // Listings that have been joined each count from 1.
            let has_gap =
                number.zip(self.number).is_some_and(|(own, last)| own != 1 && own.wrapping_sub(1) != last);
            self.number = number.or(self.number);
            if has_gap
                || self.written.front() != Some(&plain(&phrase.text))
                || !phrase.begins_line
                || phrase.text.contains('\n')
            {
                let format = format!("{:?}", self.format.unwrap_or(Format::Compact)).to_lowercase();
                let cause = format!(
                    "line {}: {} is not what the {format} format has here",
                    phrase.line,
                    excerpt(&phrase.text)
                );
                let is_lone = phrase.text.trim().parse::<u64>().is_ok();
                return Err(if is_lone { Error::Ambiguous(cause) } else { Error::Unaccounted(cause) });
            }
            self.read.pop_front();
            self.written.pop_front();
        }
        Ok(!self.written.is_empty())
    }
}
