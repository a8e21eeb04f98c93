//! One row of a drawn board, in a board file or a listing.

use super::marks::{BLANK, Content};
use super::phrase::Phrase;
use super::token::{Border, Kind, Token, is_separator};

/// The mark of a cell that holds a number other than 0 or 1.
pub(super) const NUMBER: char = '9';

/// What the space between two borders means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blanks {
    /// Nothing: every cell has a mark.
    Padding,
    /// A cell, and so does the space at each end of the line: `,Q,,`
    Cells,
    /// A cell, and a border ends each: `,Q,,,`
    Ended,
    /// A cell, and the line begins and ends with a border: `| |Q| | |`
    Framed,
}

/// What a cell shows, and where in the phrase's text.
pub(super) type Mark = (char, usize);

pub(super) fn strongest_border(phrase: &Phrase) -> Option<Border> {
    let border = |token: &Token| if let Kind::Border(border) = token.kind { Some(border) } else { None };
    phrase.tokens.iter().filter_map(border).max()
}

/// The marks of a row's cells, without the row's label at either side.
pub(super) fn marks(phrase: &Phrase, blanks: Blanks) -> Vec<Mark> {
    let label = &phrase.tokens[..phrase.label_len()];
    let is_name = |&token: &Token| {
        phrase.spelling(token).contains(|c: char| c.is_alphanumeric() && Content::from_char(c).is_none())
    };
    let tokens = &phrase.tokens[if label.iter().any(is_name) { label.len() } else { 0 }..];
    match strongest_border(phrase) {
        Some(border) if blanks != Blanks::Padding => between_borders(phrase, tokens, border, blanks),
        _ => side_by_side(phrase, tokens),
    }
}

fn side_by_side(phrase: &Phrase, tokens: &[Token]) -> Vec<Mark> {
    let is_boxed = tokens.iter().filter(|token| token.kind == Kind::Border(Border::Bar)).count() >= 4;
    let is_content = |token: &Token| !matches!(token.kind, Kind::Border(_) | Kind::LineEnd);
    let content: Vec<_> = tokens.iter().copied().filter(is_content).collect();
    let mut content = &content[..];
    // Numbers at the sides of other marks are labels. A queen among zeros is not.
    let is_label = |token: &Token| token.number().is_some();
    if let [first, rest @ ..] = content
        && rest.split_last().is_some_and(|(_, inner)| !inner.iter().any(is_label))
        && !rest.iter().all(is_label)
        && (rest.len() > 2 || !rest.iter().any(is_label))
    {
        let has_last = rest.last().is_some_and(is_label);
        content = &content[usize::from(is_label(first))..content.len() - usize::from(has_last)];
    }
    let mut marks = Vec::new();
    for &token in content {
        let (text, start) = (phrase.spelling(token), token.start as usize);
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        match one_mark(phrase, token, is_boxed).filter(|_| !is_digits) {
            Some(mark) => marks.push((mark, start)),
            None => marks.extend(text.char_indices().map(|(at, c)| (c, start + at))),
        }
    }
    // Selects how an emoji looks.
    marks.retain(|&(c, _)| c != '\u{fe0f}');
    marks
}

fn between_borders(phrase: &Phrase, tokens: &[Token], border: Border, blanks: Blanks) -> Vec<Mark> {
    let mark = |cell: &[Token]| {
        let mut content = cell.iter().filter(|token| !matches!(token.kind, Kind::Border(_)));
        match (content.next(), content.next()) {
            (None, _) => (BLANK, 0),
            (Some(&only), None) => (one_mark(phrase, only, true).unwrap_or('?'), only.start as usize),
            (_, Some(second)) => ('?', second.start as usize),
        }
    };
    let mut marks: Vec<_> = tokens.split(|token| token.kind == Kind::Border(border)).map(mark).collect();
    let is_outside = |&(c, _): &Mark| c.is_ascii_digit() || (c == BLANK && blanks == Blanks::Framed);
    marks.pop_if(|mark| match blanks {
        Blanks::Framed => is_outside(mark),
        _ => blanks == Blanks::Ended && mark.0 == BLANK,
    });
    marks.drain(..usize::from(marks.first().is_some_and(is_outside)));
    marks
}

/// The mark of a token that is one cell however long it is: `0.0`, `True`, or in a box `_Q_`.
fn one_mark(phrase: &Phrase, token: Token, is_boxed: bool) -> Option<char> {
    let text = phrase.spelling(token);
    let mut core = if is_boxed { text.trim_matches('_') } else { text }.chars();
    match (token.number(), core.next(), core.next()) {
        (Some(number @ (0 | 1)), ..) => char::from_digit(number, 2),
        (Some(_), ..) => Some(NUMBER),
        (_, only, None) => only.or(Some('_')),
        _ if text.eq_ignore_ascii_case("true") => Some('1'),
        _ if text.eq_ignore_ascii_case("false") => Some('0'),
        _ => None,
    }
}

/// Whether the text is only decoration, such as `=====` or `+---+---+`. It may also read as a row.
pub(super) fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| "-=+*#_~`:/\\<>".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c);
    text.chars().all(|c| is_separator(c) || is_stroke(c))
}

/// Tells a row with a slip in it from a title.
pub(super) fn is_mostly_cells(text: &str) -> bool {
    let marks = || text.chars().filter(|&c| !is_separator(c));
    let has_word = text
        .split(|c: char| !c.is_alphabetic() || Content::from_char(c).is_some())
        .any(|word| word.len() > 2);
    !has_word && 2 * marks().filter(|&c| Content::from_char(c).is_some()).count() > marks().count()
}
