//! What one segment of a listing looks like, judged without its neighbours.

use super::drawing::{self, Cell, is_number, is_rule, is_separator, tokens};
use super::{SquareName, excerpt, fen};

#[derive(Debug)]
pub(super) enum Item {
    /// Two or more numbers: columns, a grid's column labels, or a row of zeros and a one.
    Numbers(Vec<u32>),
    /// One number: a size, a total, or columns run together.
    Digits(String),
    Squares(Vec<SquareName>),
    Fen(String),
    /// A row of a drawing. It may instead be a rule, if `rule_like`.
    Row {
        width: usize,
        queens: Vec<u32>,
        rule_like: bool,
    },
    /// A title, prompt or other prose.
    Heading,
    /// None of these, with an excerpt.
    Unknown(String),
}

/// Adds the items of `text` to `items`: none for a blank or a rule, and several for several strings.
pub(super) fn classify(text: &str, add: &mut impl FnMut(Item)) {
    if tokens(text).next().is_none() {
        return;
    }
    // In a JSON array each string is a row or a board, unless the strings are single cells or numbers.
    let strings = || text.split(['"', '\'']).skip(1).step_by(2);
    let only_strings = text.split(['"', '\'']).step_by(2).all(|between| between.chars().all(is_separator));
    let is_whole = |string: &str| {
        string.chars().count() > if is_number(string) { 3 } else { 1 } && SquareName::parse(string).is_none()
    };
    if only_strings && strings().any(is_whole) {
        return strings().flat_map(|string| string.split("\\n")).for_each(|line| classify(line, add));
    }
    match data(text) {
        Some(item) => add(item),
        None if is_rule(text) => {}
        None => add(labelled(text).unwrap_or_else(|| {
            if is_prose(text) { Item::Heading } else { Item::Unknown(excerpt(text.trim())) }
        })),
    }
}

/// Digits, or a whole number as a spreadsheet or NumPy writes it: `3.0` or `3.00e+00`. One too large
/// for any board comes out as the largest.
fn whole_number(token: &str) -> Option<u32> {
    let looks_numeric = [token.bytes().next()?, token.bytes().next_back()?].iter().all(u8::is_ascii_digit);
    let as_float =
        || token.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as u32);
    looks_numeric.then(|| token.parse().ok().or_else(as_float))?
}

fn data(text: &str) -> Option<Item> {
    if let Some(numbers) = tokens(text).map(whole_number).collect::<Option<Vec<_>>>() {
        return if numbers.len() > 1 {
            Some(Item::Numbers(numbers))
        } else {
            Some(
                tokens(text)
                    .next()
                    .filter(|token| is_number(token))
                    .map_or(Item::Heading, |digits| Item::Digits(digits.into())),
            )
        };
    }
    if let Ok(cells) = drawing::cells(text) {
        return Some(Item::Row {
            width: cells.len(),
            queens: drawing::queens(cells),
            rule_like: is_rule(text),
        });
    }
    if let Some(placement) = fen::placement(text) {
        return Some(Item::Fen(placement.into()));
    }
    tokens(text).map(SquareName::parse).collect::<Option<_>>().map(Item::Squares)
}

/// What follows a label or a prompt, as in `Solution 3: 1 3 0 2` or `3. 1 3 0 2`, if it is not just
/// the label's own value, as in `Total: 92`.
fn labelled(text: &str) -> Option<Item> {
    let numbered = || text.split_once(". ").filter(|(label, _)| is_number(label.trim()));
    match data(text.rsplit_once([':', '=', '>']).or_else(numbered)?.1) {
        Some(Item::Digits(digits)) if is_permutation(&digits) => Some(Item::Digits(digits)),
        None | Some(Item::Digits(_) | Item::Row { rule_like: true, .. }) => {
            Some(Item::Heading).filter(|_| is_prose(text) || text.trim_end().ends_with(':'))
        }
        item => item,
    }
}

/// Whether the digits could be a whole solution run together.
pub(super) fn is_permutation(digits: &str) -> bool {
    let seen = digits.bytes().fold(0u32, |seen, digit| seen | 1 << (digit - b'0'));
    (4..=10).contains(&digits.len()) && [0, 1].iter().any(|base| seen == ((1 << digits.len()) - 1) << base)
}

/// A damaged solution must not pass for a heading and go unchecked, so a heading has a real word,
/// and not many more numbers or cells than words.
fn is_prose(text: &str) -> bool {
    let is_word = |part: &&str| part.chars().filter(|&c| Cell::from_char(c).is_none()).count() >= 2;
    let words = text.split(|c: char| !c.is_alphabetic()).filter(is_word).count();
    let values = tokens(text).filter(|token| is_number(token) || SquareName::parse(token).is_some()).count();
    let is_setting = text.contains(['=', '#', '×']) && values <= 2 && !text.contains(['Q', 'q']);
    is_setting || (words > 0 && values <= words + 1)
}
