//! FEN placements: rows from the top, split by `/`, with runs of empty squares as numbers.

use super::LARGEST_DRAWING;
use super::marks::Content;
use super::phrase::Phrase;

/// The placement field of a phrase that looks like FEN, without its label or the fields after it.
pub(super) fn placement(phrase: &Phrase) -> Option<&str> {
    let fields = phrase.fields(phrase.label_len());
    let field = phrase.spelling(fields.clone().next()?);
    let rows = || field.split('/');
    let plausible = |row: &str| !row.is_empty() && row.chars().filter(char::is_ascii_alphabetic).count() <= 8;
    // A date has slashes too, but it has three parts, and no three-row board has a number above 3.
    let is_date = rows().count() == 3 && rows().any(|row| row.parse::<u32>().is_ok_and(|number| number > 3));
    // The later fields have two numbers. More make it a list of columns, with something like `#DIV/0!` in it.
    let is_list = fields.filter_map(|token| token.number()).count() > 2;
    let has_count = field.contains(|c: char| c.is_ascii_digit());
    (rows().count() > 1 && rows().all(plausible) && has_count && !is_date && !is_list).then_some(field)
}

/// The rows of a placement, none of which may be longer than `widest`.
pub(super) fn rows(placement: &str, widest: usize) -> Result<Vec<Vec<Content>>, String> {
    let row = |(index, text): (usize, &str)| {
        let (mut cells, mut rest) = (Vec::new(), text);
        while let Some(c) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (cell, count) = match digits {
                0 => (
                    Content::from_char(c)
                        .ok_or(format!("unknown character {c:?} in row {} of the FEN", index + 1))?,
                    1,
                ),
                _ => (Content::Free, rest[..digits].parse().unwrap_or(usize::MAX)),
            };
            if count > widest - cells.len() || index >= widest {
                return Err(format!(
                    "row {} of the FEN is past the limit of {widest} by {widest}",
                    index + 1
                ));
            }
            cells.resize(cells.len() + count, cell);
            rest = &rest[digits.max(c.len_utf8())..];
        }
        Ok(cells)
    };
    placement.split('/').enumerate().map(row).collect()
}

/// The columns of the queens in each row of a placement, which must be square.
pub(super) fn queens(placement: &str) -> Result<Vec<Vec<u32>>, String> {
    let rows = rows(placement, LARGEST_DRAWING)?;
    if let Some((cells, row)) = rows.iter().zip(1..).find(|(cells, _)| cells.len() != rows.len()) {
        return Err(format!("row {row} has {} squares, but the board has {} rows", cells.len(), rows.len()));
    }
    let queens = |cells: &Vec<Content>| {
        (0..).zip(cells).filter(|(_, cell)| **cell == Content::Queen).map(|(column, _)| column).collect()
    };
    Ok(rows.iter().map(queens).collect())
}
