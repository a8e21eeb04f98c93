//! Parameter files: `letting n`, with `letting blocks` (CSPLib problem 080) or `letting init` (079).

use std::fmt;

use super::phrase::Phrase;
use super::token::Kind;
use super::{at_line, excerpt};
use crate::board::Board;
use crate::error::Error;
use crate::square::Square;

/// A token that is more than a separator, with its text in lower case and its line.
struct Lexeme {
    kind: Kind,
    text: String,
    line: u64,
}

struct Statement<'a> {
    name: &'a Lexeme,
    value: &'a [Lexeme],
}

const LISTS: [&str; 2] = ["blocks", "init"];

fn lexemes(text: &str) -> Vec<Lexeme> {
    let on_line = |(text, line): (&str, u64)| {
        let phrase = Phrase::new(line, text.split('$').next().unwrap_or_default().to_lowercase());
        let tokens = phrase.tokens.iter().filter(|token| !matches!(token.kind, Kind::Border(_)));
        let lexeme = |&token| {
            let text = phrase.spelling(token).to_owned();
            Lexeme { kind: if text == "be" { Kind::Colon } else { token.kind }, text, line }
        };
        tokens.map(lexeme).collect::<Vec<_>>()
    };
    text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..).flat_map(on_line).collect()
}

/// `None` if the text is not a parameter file.
pub(super) fn parse(text: &str) -> Option<Result<Board, Error>> {
    let lexemes = lexemes(text);
    let begins = |pair: &[Lexeme]| {
        pair[0].text == "letting" && (pair[1].text == "n" || LISTS.contains(&&*pair[1].text))
    };
    lexemes.windows(2).any(begins).then(|| build(&statements(&lexemes)?))
}

fn statements(lexemes: &[Lexeme]) -> Result<Vec<Statement<'_>>, Error> {
    let puzzled = |lexeme: &Lexeme| {
        at_line(
            lexeme.line,
            format!("expected a statement such as `letting n = 8`, found {}", excerpt(&lexeme.text)),
        )
    };
    let (title, mut rest) =
        lexemes.split_at(lexemes.iter().position(|lexeme| lexeme.text == "letting").unwrap_or(0));
    // Whatever gives a list is a statement, even if its first word is misspelt.
    let gives_list =
        |pair: &[Lexeme]| matches!([pair[0].kind, pair[1].kind], [Kind::Colon | Kind::Open, Kind::Open]);
    if let Some(line) = title.chunk_by(|a, b| a.line == b.line).find(|line| line.windows(2).any(gives_list)) {
        return Err(puzzled(&line[0]));
    }
    let mut statements = Vec::new();
    while let [first, after @ ..] = rest {
        let ("letting", [name, after @ ..]) = (&*first.text, after) else { return Err(puzzled(first)) };
        let after = &after[usize::from(after.first().is_some_and(|lexeme| lexeme.kind == Kind::Colon))..];
        let mut depth = 0;
        let ends_value = |lexeme: &Lexeme| {
            depth += i32::from(lexeme.kind == Kind::Open) - i32::from(lexeme.kind == Kind::Close);
            depth <= 0
        };
        let last = after.iter().position(ends_value);
        let last = last.ok_or_else(|| {
            at_line(name.line, format!("the value of {} is not complete", excerpt(&name.text)))
        })?;
        statements.push(Statement { name, value: &after[..=last] });
        rest = &after[last + 1..];
    }
    Ok(statements)
}

fn build(statements: &[Statement]) -> Result<Board, Error> {
    let (sizes, lists): (Vec<_>, Vec<_>) =
        statements.iter().partition(|statement| statement.name.text == "n");
    let mut board = match sizes[..] {
        [Statement { value: [size], .. }] => Board::new(number(size)?)?,
        _ => return Err(Error::Syntax("the file needs exactly one `letting n = SIZE`".into())),
    };
    for Statement { name: Lexeme { text: name, line, .. }, value } in lists {
        let (first, add): (usize, fn(&mut Board, Square) -> _) = match name.as_str() {
            "blocks" => (1, Board::block),
            "init" => (0, Board::place),
            _ => return Err(at_line(*line, format!("unknown parameter {}", excerpt(name)))),
        };
        for ([row, column], line) in pairs(value)? {
            let (n, square) =
                (board.size(), Square::new(row.wrapping_sub(first), column.wrapping_sub(first)));
            add(&mut board, square).map_err(|_| {
                at_line(
                    line,
                    format!("[{row},{column}] is off the {n} by {n} board; `{name}` counts from {first}"),
                )
            })?;
        }
    }
    Ok(board)
}

fn number(lexeme: &Lexeme) -> Result<usize, Error> {
    let cause = || format!("expected a number, found {}", excerpt(&lexeme.text));
    lexeme.text.parse().map_err(|_| at_line(lexeme.line, cause()))
}

/// The pairs of `[[1, 2], [3, 4]]`, each with its line.
fn pairs(value: &[Lexeme]) -> Result<Vec<([usize; 2], u64)>, Error> {
    let [_, inner @ .., _] = value else {
        return Err(at_line(value[0].line, "expected a list such as [[1,2],[3,4]]"));
    };
    let pair = |lexemes: &[Lexeme]| match lexemes {
        [open, row, column, close] if open.kind == Kind::Open && close.kind == Kind::Close => {
            Ok(([number(row)?, number(column)?], row.line))
        }
        _ => Err(at_line(lexemes[0].line, "expected a pair such as [1,2]")),
    };
    inner.chunks(4).map(pair).collect()
}

pub(super) fn write(board: &Board, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let pair = |first: usize| move |square: Square| [square.row + first, square.column + first];
    let (init, blocks): (Vec<_>, Vec<_>) =
        (board.given().map(pair(0)).collect(), board.blocked().map(pair(1)).collect());
    writeln!(f, "letting n = {}\nletting init = {init:?}\nletting blocks = {blocks:?}", board.size())
}
