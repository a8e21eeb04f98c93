//! The lines above a board.

use super::cells::{is_border, is_rule};
use super::figures::{Token, tokens};
use super::marks::Content;
use super::square::SquareName;
use super::{at_line, excerpt};
use crate::base::error::Error;

/// Refuses to skip a line that may say where something stands on a board of size `n`.
pub(super) fn check(line: u64, text: &str, n: usize) -> Result<(), Error> {
    let lower = text.to_lowercase();
    let is_binary = lower.chars().all(|c| "01,;".contains(c) || c.is_whitespace());
    let what = match () {
        () if names_square(&lower, n) => "a square",
        () if names_pair(&lower, n) => "a row and a column",
        () if !names_cells(&lower).is_empty() || (is_binary && !is_rule(&lower)) => "a row of cells",
        () => return Ok(()),
    };
    let cause = format!(
        "{} is no row such as .Q.x, and is not skipped as a title, since it may name {what}",
        excerpt(text)
    );
    let error = at_line(line, cause);
    Err(if is_binary { Error::OtherMarks { cause: error.to_string(), likely: "10Q".into() } } else { error })
}

/// `b4`, `Qb4`, `b4d3` or `r1c2`, but not `CS101`.
fn names_square(text: &str, n: usize) -> bool {
    let is_square = |word: &str| {
        let first = word.as_bytes().chunk_by(|a, b| !a.is_ascii_digit() || b.is_ascii_digit()).next();
        let first = &word[..first.map_or(0, <[u8]>::len)];
        let name =
            first.strip_prefix('q').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(first);
        let has_one_letter = name.len() <= 3 && name.matches(char::is_alphabetic).count() == 1;
        SquareName::parse(name).is_some_and(|square| has_one_letter || square.on(n, n).is_ok())
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_square)
}

fn without_signs(text: &str) -> Vec<Token<'_>> {
    tokens(text).into_iter().filter(|token| !matches!(token, Token::Sign(_))).collect()
}

fn has_neighbours_up_to(tokens: &[Token], largest: usize) -> bool {
    tokens.windows(2).any(|two| match *two {
        [Token::Number(first), Token::Number(second)] => first.max(second) <= Some(largest as u128),
        _ => false,
    })
}

/// Two numbers up to `largest` with no word between them, or one after the name of a line.
fn names_pair(text: &str, largest: usize) -> bool {
    let tokens = without_signs(text);
    let names_line = |two: &[Token]| match *two {
        [Token::Word(name), Token::Number(_)] => ["row", "col", "column", "rank", "r"].contains(&name),
        _ => false,
    };
    has_neighbours_up_to(&tokens, largest) || tokens.windows(2).any(names_line)
}

/// Two numbers up to `largest`, with no word between them but `col`, `column` or one letter.
pub(super) fn has_two_in_a_row(text: &str, largest: usize) -> bool {
    let is_link = |word: &str| ["col", "column"].contains(&word) || (word.len() == 1 && word != "x");
    let lower = text.to_lowercase();
    let mut tokens = without_signs(&lower);
    tokens.retain(|token| !matches!(token, Token::Word(word) if is_link(word)));
    has_neighbours_up_to(&tokens, largest)
}

/// The first three or more marks in a row, outside any word, of which one is free and one is not.
pub(super) fn names_cells(text: &str) -> Vec<Content> {
    let content = |word: &str| word.chars().map(Content::from_char).collect::<Option<Vec<_>>>();
    let words: Vec<_> = text.split(|c| is_border(c) || ":=\\".contains(c)).collect();
    let mut runs = words.split(|word| content(word).is_none()).filter_map(|run| content(&run.concat()));
    let is_mixed = |cells: &Vec<Content>| {
        cells.contains(&Content::Free) && cells.iter().any(|&cell| cell != Content::Free)
    };
    runs.find(|cells| cells.len() >= 3 && is_mixed(cells)).unwrap_or_default()
}
