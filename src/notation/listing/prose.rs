//! Text that is plainly not a solution, and what it says about those that are.

use super::shape::Boards;
use crate::notation::phrase::Phrase;
use crate::notation::row::{Cell, is_mostly_cells};
use crate::notation::square::SquareName;
use crate::notation::token::{Kind, Token};

/// Words that talk about a listing, and so never stand for a damaged value.
const TOPICS: [&str; 9] = ["solution", "queen", "board", "size", "total", "found", "time", "count", "model"];

fn mentions(phrase: &Phrase, token: Token, words: &[&str]) -> bool {
    token.kind == Kind::Word && {
        let text = phrase.spelling(token).to_lowercase();
        words.iter().any(|word| text.contains(word))
    }
}

/// Whether the tokens from `first` on talk about the listing.
pub(super) fn has_topic(phrase: &Phrase, first: usize) -> bool {
    phrase.fields(first).any(|token| mentions(phrase, token, &TOPICS))
}

/// Whether the phrase has too much of a solution's makings to be skipped: three values in a row, values
/// for half of a solution's worth of fields, or a queen among cells.
pub(super) fn resembles_solution(phrase: &Phrase, boards: &Boards) -> bool {
    let is_value = |token: Token| match token.kind {
        Kind::Number(number) => boards.size < 4 || boards.has_line(number),
        Kind::Word => {
            SquareName::parse(phrase.spelling(token)).is_some_and(|name| name.on(boards.size).is_ok())
        }
        kind => kind == Kind::Unplaced,
    };
    let is_in_run = |token: &Token| is_value(*token) || matches!(token.kind, Kind::Border(_) | Kind::LineEnd);
    let has_run = |run: &[Token]| run.iter().filter(|token| token.is_field()).count() >= 3;
    let body = phrase.fields(phrase.label_len());
    let (fields, values) = (body.clone().count(), body.clone().filter(|&token| is_value(token)).count());
    let is_half_values = values >= 2
        && 2 * values + usize::from(body.clone().next().is_some_and(is_value)) > fields
        && fields + usize::from(phrase.label_len() == 0) >= boards.size.max(4);
    let is_all_numbers = fields >= 3 && body.clone().all(|token| token.kind != Kind::Word);

    let drawn = body.clone().next().map_or("", |token| &phrase.text[token.start as usize..]);
    let has_queen = !phrase.is_name() && drawn.contains(|c| Cell::from_char(c) == Some(Cell::Queen));
    let is_drawn = has_queen && (is_mostly_cells(drawn) || drawn.matches('/').count() >= 3 && fields == 1);

    !phrase.long_list.is_empty()
        || is_drawn
        || is_all_numbers
        || phrase.tokens.split(|token| !is_in_run(token)).any(has_run)
        || (is_half_values && !has_topic(phrase, phrase.label_len()))
}

/// The number in text that begins as `Solution 3:` or `Answer: 3` does.
pub(super) fn announced(phrase: &Phrase) -> Option<u32> {
    let mut fields = phrase.fields(0);
    fields.clone().next().filter(|first| first.kind == Kind::Word)?;
    let (word, number) = (phrase.spelling(fields.next()?), phrase.spelling(fields.next()?));
    let is_heading = ["solution", "answer"].iter().any(|heading| word.eq_ignore_ascii_case(heading));
    number.trim_start_matches('#').parse().ok().filter(|_| is_heading)
}

/// The total in text such as `Found 92 solutions` or `Number of solutions: 92`.
pub(super) fn total(phrase: &Phrase) -> Option<u64> {
    let fields: Vec<_> = phrase.fields(0).collect();
    let says = |words: &[&str]| fields.iter().any(|&token| mentions(phrase, token, words));
    if says(&["unique", "distinct", "fundamental"]) {
        return None;
    }
    let counted = fields
        .windows(2)
        .find(|pair| pair[0].number().is_some() && mentions(phrase, pair[1], &["solutions"]));
    let is_labelled = match fields[..] {
        [word, _] => mentions(phrase, word, &["total", "count", "solutions", "models"]),
        _ => phrase.label_len() + 1 == phrase.tokens.len() && says(&["solutions"]) && !says(&["time"]),
    };
    counted.map(|pair| pair[0]).or(fields.last().copied().filter(|_| is_labelled))?.number().map(u64::from)
}
