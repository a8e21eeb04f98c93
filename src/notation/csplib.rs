//! CSPLib parameter files: `letting n`, with `letting blocks` (problem 080) or `letting init` (079).

use super::excerpt;
use crate::{Board, Error, Square};

/// A word or a number, and its line from 1.
type Token = (String, usize);

fn tokens(lines: &[&str]) -> Vec<Token> {
    let on_line = |(line, number): (&&str, usize)| {
        let code =
            line.split('$').next().unwrap_or_default().replace('[', " [ ").replace(']', " ] ").to_lowercase();
        let words = code
            .split(|c: char| c.is_whitespace() || ",;=\"".contains(c))
            .filter(|word| !["", "be"].contains(word));
        words.map(|word| (word.to_owned(), number)).collect::<Vec<_>>()
    };
    lines.iter().zip(1..).flat_map(on_line).collect()
}

pub(super) fn is_parameter_file(lines: &[&str]) -> bool {
    tokens(lines)
        .windows(2)
        .any(|pair| pair[0].0 == "letting" && ["n", "blocks", "init"].contains(&&*pair[1].0))
}

pub(super) fn parse(lines: &[&str]) -> Result<Board, Error> {
    let tokens = tokens(lines);
    let statements: Vec<_> = tokens.split(|(word, _)| word == "letting").skip(1).collect();
    let is_size = |statement: &&&[Token]| statement.first().is_some_and(|(name, _)| name == "n");
    let mut board = match statements.iter().filter(is_size).collect::<Vec<_>>()[..] {
        [[_, size]] => Board::new(number(size)?)?,
        _ => return Err(Error::Syntax("the file needs exactly one `letting n = SIZE`".into())),
    };
    for statement in statements.iter().filter(|statement| !is_size(statement)) {
        let Some(((name, line), values)) = statement.split_first() else { continue };
        let (first, add): (usize, fn(&mut Board, Square) -> _) = match name.as_str() {
            "blocks" => (1, Board::block),
            "init" => (0, Board::place),
            _ => return Err(Error::Syntax(format!("line {line}: unknown parameter {}", excerpt(name)))),
        };
        for (row, column, line) in pairs(values, *line)? {
            let (n, square) =
                (board.size(), Square::new(row.wrapping_sub(first), column.wrapping_sub(first)));
            add(&mut board, square).map_err(|_| {
                Error::Syntax(format!(
                    "line {line}: [{row},{column}] is off the {n} by {n} board; `{name}` counts from {first}"
                ))
            })?;
        }
    }
    Ok(board)
}

fn number((word, line): &Token) -> Result<usize, Error> {
    word.parse()
        .map_err(|_| Error::Syntax(format!("line {line}: expected a number, found {}", excerpt(word))))
}

/// The pairs of `[[1, 2], [3, 4]]`, each with its line.
fn pairs(values: &[Token], line: usize) -> Result<Vec<(usize, usize, usize)>, Error> {
    let inner = match values {
        [open, inner @ .., close] if open.0 == "[" && close.0 == "]" => inner,
        _ => {
            return Err(Error::Syntax(format!(
                "line {line}: expected a complete list such as [[1,2],[3,4]]"
            )));
        }
    };
    let pair = |tokens: &[Token]| match tokens {
        [open, row, column, close] if open.0 == "[" && close.0 == "]" => {
            Ok((number(row)?, number(column)?, row.1))
        }
        _ => Err(Error::Syntax(format!("line {}: expected a pair such as [1,2]", tokens[0].1))),
    };
    inner.chunks(4).map(pair).collect()
}
