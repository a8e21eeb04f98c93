//! The pairs of a row and a column that one phrase holds.

use super::phrase::Phrase;
use super::square::SquareName;
use super::token::{Kind, Token};

#[derive(Clone)]
pub(super) enum Pair {
    Numbers([u32; 2]),
    /// The row is part of a name, as in `q1 = 0`, and need not count as the columns do.
    Named([u32; 2]),
    Square(SquareName),
}

impl Pair {
    /// As written.
    pub(super) fn row(&self) -> u32 {
        match self {
            Self::Numbers([row, _]) | Self::Named([row, _]) => *row,
            Self::Square(name) => name.row,
        }
    }
}

/// The pairs that the phrase consists of.
pub(super) fn pairs(phrase: &Phrase) -> Option<Vec<Pair>> {
    let pairs = squares(phrase).or_else(|| keyed(phrase)).or_else(|| joined(phrase));
    pairs.or_else(|| Some(vec![Pair::Numbers(single(phrase)?)])).filter(|pairs| !pairs.is_empty())
}

/// `b4 d3` or `b4d3`
pub(super) fn squares(phrase: &Phrase) -> Option<Vec<Pair>> {
    let mut squares = Vec::new();
    let words = || phrase.fields(phrase.label_len()).map(|token| phrase.spelling(token));
    // Chess names the piece first: `Qb4`. No solution has all its queens on files that begin so.
    let without_piece = |word| {
        str::strip_prefix(word, ['Q', 'q', '♛', '♕']).filter(|rest| rest.starts_with(char::is_alphabetic))
    };
    let has_pieces = words().all(|word| without_piece(word).is_some());
    for text in words().filter_map(|word| if has_pieces { without_piece(word) } else { Some(word) }) {
        let parts = text.as_bytes().chunk_by(|a, b| !a.is_ascii_digit() || b.is_ascii_digit());
        match SquareName::parse(text) {
            Some(name) => squares.push(Pair::Square(name)),
            None => {
                for part in parts {
                    squares.push(Pair::Square(SquareName::parse(str::from_utf8(part).ok()?)?));
                }
            }
        }
    }
    Some(squares).filter(|squares| !squares.is_empty())
}

/// `0: 1, 1: 3` or `q1 = 2`
fn keyed(phrase: &Phrase) -> Option<Vec<Pair>> {
    let mut tokens: Vec<_> = phrase.tokens.iter().filter(|t| t.is_field() || t.kind == Kind::Colon).collect();
    tokens.dedup_by(|a, b| a.kind == Kind::Colon && b.kind == Kind::Colon);
    let pair = |tokens: &[&Token]| match *tokens {
        [key, colon, value] if colon.kind == Kind::Colon => Some(match key.number() {
            Some(row) => Pair::Numbers([row, value.number()?]),
            None => {
                let row =
                    phrase.spelling(*key).trim_matches(|c: char| c.is_alphabetic() || "_[]".contains(c));
                Pair::Named([row.parse().ok()?, value.number()?])
            }
        }),
        _ => None,
    };
    let after_label = || {
        let first = tokens.iter().position(|token| token.kind == Kind::Colon)? + 1;
        tokens[first..].chunks(3).map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() > 1)
    };
    tokens.chunks(3).map(pair).collect::<Option<_>>().or_else(after_label)
}

/// `[1/2, 2/4]` or `[1-2, 2-4]`
fn joined(phrase: &Phrase) -> Option<Vec<Pair>> {
    let pair = |token| {
        let (row, column) = phrase.spelling(token).split_once(['/', '-']).filter(|_| phrase.bracketed)?;
        Some(Pair::Numbers([row.parse().ok()?, column.parse().ok()?]))
    };
    phrase.fields(0).map(pair).collect()
}

/// `0 1`, or the last two numbers among words: `Queen 1 is in row 0, column 1`. The row comes first,
/// unless the second is marked `r`, `row` or `y`.
fn single(phrase: &Phrase) -> Option<[u32; 2]> {
    let fields: Vec<_> = phrase.fields(0).collect();
    let numbers: Vec<_> = (0..fields.len()).filter_map(|at| Some((at, fields[at].number()?))).collect();
    let has_words = fields.iter().any(|token| token.kind == Kind::Word);
    let (&[(_, first), (at, second)] | &[_, (_, first), (at, second)]) = &numbers[..] else { return None };
    let is_row =
        ["row", "r", "y"].iter().any(|name| phrase.spelling(fields[at - 1]).eq_ignore_ascii_case(name));
    (has_words || fields.len() == 2).then_some(if is_row { [second, first] } else { [first, second] })
}
