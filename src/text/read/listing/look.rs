//! The one rule for skipping: text that has the look of a solution, or of part of one, is never skipped.

use super::shape::Boards;
use crate::text::read::claim::is_grouped_total;
use crate::text::read::marks::Content;
use crate::text::read::phrase::Phrase;
use crate::text::read::row::{is_mostly_cells, is_rule};
use crate::text::read::token::{Kind, Token, is_separator};

/// The kind of solution that some text could be part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Look {
    Numbers,
    Pairs,
    Drawing,
    Fen,
}

impl Look {
    /// `None` for text that is no part of any solution. A number on its own is left to the caller.
    pub(super) fn of(phrase: &Phrase, boards: &Boards) -> Option<Self> {
        match () {
            () if phrase.is_blank() || phrase.is_name() => None,
            () if phrase.text.split(is_separator).any(is_fen) => Some(Self::Fen),
            () if is_drawn(phrase) => Some(Self::Drawing),
            () if has_pairs(phrase, boards) => Some(Self::Pairs),
            () => (has_numbers(phrase, boards) && !is_grouped_total(&phrase.text)).then_some(Self::Numbers),
        }
    }

    /// Where the solution begins, if the phrase stands as this listing's solutions do, and so is one
    /// whatever it holds.
    pub(super) fn damaged(self, phrase: &Phrase, boards: &Boards) -> Option<usize> {
        let has_look = Self::of(phrase, boards) == Some(self);
        let Some(habit) = &boards.habit else { return has_look.then(|| phrase.label_len()) };
        let labelled = phrase.begins_as(&habit.label);
        let first = labelled.unwrap_or_else(|| phrase.label_len());
        let fields = phrase.fields(first).count();
        let has_values = 2 * phrase.fields(first).filter(|token| token.kind != Kind::Word).count() > fields;
        let is_bare = habit.label.is_empty() && first == 0 && phrase.caption.is_empty();
        let is_in_place = match labelled {
            Some(_) => has_look || has_values || boards.is_numbered(phrase, first),
            None if habit.holds(phrase, 0) => has_look || has_values || fields == boards.size,
            None => has_look && (is_bare || fields == boards.size),
        };
        (is_in_place && fields > 0).then_some(first)
    }
}

fn is_fen(word: &str) -> bool {
    let count = |marks: &str| word.chars().filter(|&c| marks.contains(c)).count();
    let is_placement = count("0123456789") > 0 && word.chars().count() <= count("0123456789/Qq") + 1;
    is_placement && count("/") > if count("Qq") > 0 { 0 } else { 2 }
}

fn is_drawn(phrase: &Phrase) -> bool {
    let is_row = |text: &str| {
        let mut marks: Vec<_> = text.chars().filter(|&c| !is_separator(c)).collect();
        let has_queen = marks.iter().any(|&mark| Content::from_char(mark) == Some(Content::Queen));
        marks.dedup();
        is_mostly_cells(text) && (has_queen || (marks.len() > 1 && text.len() > 3 && !is_rule(text)))
    };
    let is_matrix_row = |numbers: &[u32]| numbers.len() > 3 && numbers.iter().filter(|&&n| n > 0).eq([&1]);
    let numbers: Option<Vec<_>> = phrase.fields(phrase.label_len()).map(Token::number).collect();
    // The first number may be the row's own.
    let is_matrix = numbers.is_some_and(|all| is_matrix_row(&all) || all.get(1..).is_some_and(is_matrix_row));
    is_matrix || is_row(phrase.text_from(phrase.label_len())) || is_row(&phrase.text)
}

/// Two numbers in brackets, or half a board's worth of `b4`, `q1 = 2` or `1/2`.
fn has_pairs(phrase: &Phrase, boards: &Boards) -> bool {
    let count = |text: &str, before: fn(&u8) -> bool| {
        text.as_bytes().windows(2).filter(|two| before(&two[0]) && two[1].is_ascii_digit()).count()
    };
    let has_squares = |text: &str| {
        let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
        !has_word && count(text, u8::is_ascii_alphabetic) >= boards.size.div_ceil(2).max(2)
    };
    let is_line = |token: Token| token.number().is_some_and(|number| boards.has_line(number));
    let is_pair = phrase.fields(0).map(is_line).eq([true, true]);
    let is_joined =
        count(&phrase.text, |c| b"/-".contains(c)) > 3 && phrase.fields(0).all(|t| t.kind == Kind::Word);
    (phrase.bracketed && (is_pair || is_joined))
        || has_squares(&phrase.text)
        || has_squares(phrase.text_from(phrase.label_len()))
}

fn has_numbers(phrase: &Phrase, boards: &Boards) -> bool {
    let is_value =
        |token: &Token| token.number().map_or(token.kind == Kind::Unplaced, |n| boards.has_line(n));
    let is_in_run = |token: &Token| is_value(token) || token.is_between_values();
    let has_three = |run: &[Token]| run.iter().filter(|token| token.is_field()).count() >= 3;
    let first = phrase.label_len();
    let (fields, values) = (phrase.fields(first).count(), phrase.fields(first).filter(is_value).count());
    let has_no_word = |first, least| {
        phrase.fields(first).all(|token| token.kind != Kind::Word) && phrase.fields(first).count() >= least
    };
    // As in `Solution 1: 2`.
    let is_announced = values > 0 && values == fields && first <= 3 && boards.is_numbered(phrase, first);
    phrase.tokens.split(|token| !is_in_run(token)).any(has_three)
        || (2 * values > fields && fields + usize::from(first == 0) >= boards.size.max(4))
        || (has_no_word(0, 2) && (!phrase.bracketed || phrase.fields(0).all(|token| is_value(&token))))
        || has_no_word(first, 3)
        || is_announced
}
