//! Cuts a row of a drawn board into cells, in a board file or a listing.

use super::phrase::{Phrase, is_boolean, is_padding};

pub(super) const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];

/// What stands between the cells of a row. Weakest first: beside a stronger border, a weaker one is padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Border {
    /// Any run of spaces and borders. No cell is blank.
    Space,
    Tab,
    Comma,
    /// Also the brackets of `[ ][Q][ ]`.
    Bar,
}

impl Border {
    pub(super) fn of(row: &str) -> Self {
        match () {
            () if row.contains(BARS) || row.contains("[ ") => Self::Bar,
            () if row.contains([',', ';']) => Self::Comma,
            () if row.contains('\t') => Self::Tab,
            () => Self::Space,
        }
    }

    /// What lies between the borders, and before the first and after the last.
    pub(super) fn split(self, row: &str) -> Vec<&str> {
        let borders: &[char] = match self {
            Self::Space => return row.split(is_border).filter(|cell| !cell.is_empty()).collect(),
            Self::Tab => &['\t'],
            Self::Comma => &[',', ';'],
            Self::Bar if row.contains(BARS) => &BARS,
            Self::Bar => &['['],
        };
        let mut cells: Vec<_> = row.split(borders).map(|cell| cell.trim_matches(is_border)).collect();
        cells.extend((borders == ['[']).then_some(""));
        cells
    }
}

pub(super) fn is_border(c: char) -> bool {
    is_padding(c) || BARS.contains(&c) || ",;[](){}".contains(c)
}

/// The rows in a bracket: each of its strings, as in `[".Q..", "...Q"]`, or else all that it holds.
pub(super) fn rows_inside(phrase: &Phrase) -> Option<Vec<&str>> {
    let inside = &phrase.text[phrase.inside.clone()?];
    let separator = [';', ','].into_iter().find(|&c| inside.contains(c));
    let items = inside
        .split(|c: char| separator.map_or(c.is_whitespace(), |separator| c == separator))
        .map(|item| item.trim_matches(is_padding));
    let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
    let is_cell = |item: &&str| item.chars().count() < 4 || is_boolean(item) || item.contains(['e', '(']);
    Some(if items.iter().all(is_cell) { vec![inside] } else { items })
}

/// Whether the text is only decoration, such as `=====` or `+---+---+`. It may also read as a row.
pub(super) fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| "-=+*#_~`:/\\<>—".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    text.chars().all(|c| is_border(c) || is_stroke(c))
}

/// A line's label as a stem and a place in its order, which is 3 for `3`, for `c` and for `q3`.
pub(super) fn ordinal(label: &str) -> Option<(&str, u32)> {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_file = (1..=2).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    let file = || ("", label.bytes().fold(0, |file, letter| 26 * file + u32::from(letter % 32)));
    label[stem.len()..].parse().ok().map(|number| (stem, number)).or_else(|| is_file.then(file))
}

/// Whether the text names some columns in order, as `a b c d`, `0 1 2 3` and `q1,q2,q3` do. The corner of a
/// table may have a name of its own.
pub(super) fn names_columns(text: &str) -> bool {
    let names = Border::Space.split(text);
    let counts_up = |names: &[&str]| match names.first().and_then(|first| ordinal(first)) {
        Some((stem, first @ (0 | 1))) => {
            (first..).zip(names).all(|(at, name)| ordinal(name) == Some((stem, at)))
        }
        _ => false,
    };
    let has_corner = names.len() > 4 && !names[0].contains(|c: char| c.is_numeric() || c == ':');
    (names.len() > 1 || text.trim() == "a") && counts_up(&names) || (has_corner && counts_up(&names[1..]))
}
