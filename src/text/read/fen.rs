//! FEN placements: rows from the top, split by `/`, with runs of empty squares as numbers.

use super::LARGEST_DRAWING;
use super::marks::Content;
use super::phrase::{ends_label, is_padding};

/// The placement field of a text that looks like FEN, after any label.
pub(super) fn placement(text: &str) -> Option<&str> {
    let before_slash = &text[..text.find('/')?];
    let label_len = before_slash.trim_end_matches(|c| !ends_label(c) && !is_padding(c) && c != '[').len();
    let field = text[label_len..].split(|c| is_padding(c) || c == ']').next()?.trim_end_matches(',');
    let rows = || field.split('/');
    // A date has slashes too, but it has three parts, and no three-row board has a number above 3.
    let is_date = rows().count() == 3 && rows().any(|row| row.parse::<u32>().is_ok_and(|number| number > 3));
    let letters = field.chars().filter(|&c| c.is_alphabetic() && Content::from_char(c).is_none()).count();
    let is_prose = 2 * letters >= rows().count() && !(letters == 1 && rows().count() > 2);
    (!is_date && !is_prose && field.contains(|c: char| c.is_ascii_digit() || c == '.')).then_some(field)
}

/// What follows a placement, less the five fields that chess adds.
pub(super) fn remark(rest: &str) -> &str {
    match rest.split_whitespace().collect::<Vec<_>>()[..] {
        ["w" | "b" | "W" | "B", _, _] | ["w" | "b" | "W" | "B", _, _, _, _] => &rest[rest.len()..],
        _ => rest,
    }
}

/// The rows of a placement.
pub(super) fn rows(placement: &str) -> Result<Vec<Vec<Content>>, String> {
    let row = |(text, number): (&str, usize)| {
        let (mut cells, mut rest) = (Vec::new(), text);
        while let Some(c) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let unknown = || format!("unknown character {c:?} in row {number} of the FEN");
            let (cell, count) = match digits {
                0 => (Content::from_char(c).ok_or_else(unknown)?, 1),
                _ => (Content::Free, rest[..digits].parse().unwrap_or(usize::MAX)),
            };
            if count > LARGEST_DRAWING - cells.len() || number > LARGEST_DRAWING {
                return Err(format!(
                    "row {number} of the FEN is past the limit of {LARGEST_DRAWING} by {LARGEST_DRAWING}"
                ));
            }
            cells.resize(cells.len() + count, cell);
            rest = &rest[digits.max(c.len_utf8())..];
        }
        Ok(cells)
    };
    placement.split('/').zip(1..).map(row).collect()
}
