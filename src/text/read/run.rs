//! The run of values that one phrase holds.

use std::ops::Range;

use super::excerpt;
use super::phrase::Phrase;
use super::token::{Border, Kind, Token};

/// The tokens of the phrase's longest run of values, if only a label and a remark stand around it.
pub(super) fn run(phrase: &Phrase) -> Option<Range<usize>> {
    let count = |tokens: &[Token]| tokens.iter().filter(|token| token.is_field()).count();
    let has_number_label = phrase.label_len() == 1 && phrase.tokens[0].is_field();
    let mut start = usize::from(has_number_label);
    let runs =
        phrase.tokens[start..].split(|token| matches!(token.kind, Kind::Word | Kind::Colon)).map(|run| {
            start += run.len() + 1;
            start - run.len() - 1..start - 1
        });
    let run = runs.max_by_key(|run| count(&phrase.tokens[run.clone()]))?;
    let is_prose = |tokens: &[Token]| {
        2 * tokens.iter().filter(|token| token.kind == Kind::Word).count() >= count(tokens)
            && tokens.split(|token| token.kind == Kind::Word).all(|values| count(values) < 3)
    };
    let (label, remark) = (&phrase.tokens[..run.start], &phrase.tokens[run.end..]);
    let is_name = |&token: &Token| {
        !phrase.spelling(token).starts_with(char::is_numeric) || phrase.spelling(token).len() > 7
    };
    let is_label = match label {
        [] | [_, Token { kind: Kind::Colon, .. }] => true,
        [.., last] if last.kind == Kind::Colon => is_prose(label),
        [first, .., last] | [first @ last] => {
            has_number_label
                || (!phrase.bracketed && first.kind == Kind::Word && is_name(last) && is_prose(label))
        }
    };
    // One word after the values could be a damaged value.
    let has_word = |&token: &Token| phrase.spelling(token).chars().filter(|c| c.is_alphabetic()).count() > 2;
    let is_remark = count(remark) == 0
        || (remark.iter().filter(|token| !token.is_between_values()).count() > 1
            && remark.iter().any(has_word)
            && is_prose(remark));
    (is_label && is_remark && count(&phrase.tokens[run.clone()]) > 0).then_some(run)
}

/// The numbers of some tokens, or the first thing wrong with them.
pub(super) fn numbers(phrase: &Phrase, tokens: Range<usize>, has_spacer: bool) -> Result<Vec<u32>, String> {
    let (mut numbers, mut commas) = (Vec::with_capacity(tokens.len()), 0);
    for &token in &phrase.tokens[tokens] {
        let row = numbers.len() + 1;
        match token.kind {
            Kind::Number(_) if commas > 1 && row > 1 && !has_spacer => {
                return Err(format!("row {row} has no queen"));
            }
            Kind::Number(number) => numbers.push(number),
            Kind::Border(_) | Kind::LineEnd => {}
            _ => return Err(format!("{} in row {row} is not a column", excerpt(phrase.spelling(token)))),
        }
        commas = if token.is_field() {
            0
        } else {
            commas + usize::from(token.kind == Kind::Border(Border::Comma))
        };
    }
    Ok(numbers)
}
