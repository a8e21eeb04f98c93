//! The syntax of parameter files: names with values, however a language spells them.
//!
//! ```text
//! letting n be 8        n = 8;        {"n": 8}        #const n = 8.        n(8).
//! [[1, 2], [3, 4]]      [| 1, 2 | 3, 4 |]             block(1, 2). block(3, 4).
//! ```

use super::phrase::Phrase;
use super::token::{Border, Kind};
use super::{at_line, excerpt};
use crate::base::error::Error;

pub(super) struct Statement {
    /// In lower case.
    pub name: String,
    pub line: u64,
    pub value: Value,
    /// Whether it began with `letting`.
    pub is_essence: bool,
}

pub(super) enum Value {
    /// The first and the last. A number is a range of one.
    Range([usize; 2]),
    /// Each with its line.
    Pairs(Vec<([usize; 2], u64)>),
}

/// A token that is more than a separator, with its text in lower case and its line.
struct Lexeme {
    kind: Kind,
    text: String,
    line: u64,
}

/// The text with line feeds, and with a space for each character of a comment.
fn without_comments(text: &str) -> Result<String, Error> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Only in ASP does `%*` open a block. In MiniZinc, whose statements end with a semicolon, it is a line.
    let code = || text.lines().filter_map(|line| line.split('%').next());
    let is_minizinc =
        code().any(|line| line.trim_end().ends_with(';')) && !code().any(|line| line.contains(")."));
    let (mut code, mut rest) = (String::new(), &text[..]);
    while let Some(first) = rest.chars().next() {
        let is_remark = first == '#' && !rest[1..].starts_with(char::is_alphabetic);
        let comment_len = if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map(|len| len + 4)
        } else if rest.starts_with("%*") && !is_minizinc {
            nested_comment_len(rest)
        } else if rest.starts_with("//") || "$%".contains(first) || is_remark {
            Some(rest.find('\n').unwrap_or(rest.len()))
        } else {
            code.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let unclosed = || at_line(code.matches('\n').count() as u64 + 1, "the comment is never closed");
        let comment;
        (comment, rest) = rest.split_at(comment_len.ok_or_else(unclosed)?);
        code.extend(comment.chars().map(|c| if c == '\n' { c } else { ' ' }));
    }
    Ok(code)
}

/// ASP's block comments nest.
fn nested_comment_len(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let step = match text.as_bytes().get(at..at + 2)? {
            b"%*" => 1,
            b"*%" => -1,
            _ => 0,
        };
        depth += step;
        at += if step == 0 { 1 } else { 2 };
        if depth == 0 {
            return Some(at);
        }
    }
}

fn lexemes(code: &str) -> Vec<Lexeme> {
    let on_line = |(text, line): (&str, u64)| {
        let phrase = Phrase::new(line, text.to_lowercase());
        let tokens = phrase
            .tokens
            .iter()
            .filter(|token| !matches!(token.kind, Kind::Border(Border::Tab | Border::Comma)));
        let lexeme = |&token| {
            // A full stop ends a fact.
            let text = phrase.spelling(token).trim_matches('.').to_owned();
            let kind = match &*text {
                "be" => Kind::Colon,
                ">" => Kind::Word,
                _ => token.kind,
            };
            Lexeme { kind, text, line }
        };
        tokens.map(lexeme).filter(|lexeme| !lexeme.text.is_empty()).collect::<Vec<_>>()
    };
    code.lines().zip(1..).flat_map(on_line).collect()
}

/// `None` unless the text says `letting` and a known name, gives a known list, or is JSON with a known name.
/// Where it `draws_nothing`, any value for a known name is enough.
pub(super) fn statements(
    text: &str,
    draws_nothing: bool,
    is_known: impl Fn(&str) -> bool,
    is_list: impl Fn(&str) -> bool,
) -> Option<Result<Vec<Statement>, Error>> {
    let code = match without_comments(text) {
        Ok(code) => code,
        Err(error) => return draws_nothing.then_some(Err(error)),
    };
    let lexemes = lexemes(&code);
    let lines: Vec<_> = code.lines().collect();
    // In a fact, a semicolon makes alternatives and not a pair.
    let is_pool = |fact: &str| {
        fact.split_once(')').is_some_and(|(inside, rest)| inside.contains(';') && rest.starts_with('.'))
    };
    let pool = lines.iter().position(|line| line.split('(').skip(1).any(is_pool));
    let begins_line = |at: usize| at == 0 || lexemes[at - 1].line < lexemes[at].line;
    let is_sure = |at: usize| match &lexemes[at..] {
        [first, name, ..]
            if ["letting", "#const"].contains(&&*first.text) || (first.text == "{" && begins_line(at)) =>
        {
            is_known(&name.text)
        }
        [name, open, number, ..] if open.text == "(" => {
            is_list(&name.text) && number.text.parse::<usize>().is_ok()
        }
        [name, colon, open, ..] => {
            is_list(&name.text)
                && colon.kind == Kind::Colon
                && (open.kind == Kind::Open || open.text == "array2d")
        }
        _ => false,
    };
    let is_start =
        |name: &Lexeme, next: &Lexeme| is_known(&name.text) && (next.kind == Kind::Colon || next.text == "(");
    let is_enough =
        |at: usize| begins_line(at) && lexemes.get(at + 1).is_some_and(|next| is_start(&lexemes[at], next));
    let sure = (0..lexemes.len()).find(|&at| is_sure(at));
    let sure = sure.or_else(|| (0..lexemes.len()).find(|&at| draws_nothing && is_enough(at)))?;
    // Lines above that are a title, unless they have the form of a statement.
    let gives_value = |line: &[Lexeme]| {
        let gives_list =
            |pair: &[Lexeme]| matches!([pair[0].kind, pair[1].kind], [Kind::Colon | Kind::Open, Kind::Open]);
        let text = lines[line[0].line as usize - 1].trim_end();
        let is_fact = text.ends_with(").") && text.contains(char::is_numeric);
        let ends_statement = text.ends_with(';') && text.contains('=') && text.contains(char::is_alphabetic);
        let is_restated = lexemes[sure].text == "letting" && matches!(line, [name, _, _] if name.text == "n");
        line[0].text == "{"
            || is_fact
            || ends_statement
            || line.windows(2).any(gives_list)
            || matches!(line, [name, next, ..] if (is_start(name, next) || (next.text == "=" && name.text != "=")) && !is_restated)
    };
    let lines = lexemes.chunk_by(|a, b| a.line == b.line);
    let title: usize = lines
        .take_while(|line| line[0].line < lexemes[sure].line && !gives_value(line))
        .map(<[_]>::len)
        .sum();
    if let Some(index) = pool {
        return Some(Err(at_line(index as u64 + 1, "write each fact on its own, without semicolons")));
    }
    Some(parse(match &lexemes[title..] {
        [open, inner @ .., close] if open.text == "{" && close.text == "}" => inner,
        all => all,
    }))
}

fn parse(mut rest: &[Lexeme]) -> Result<Vec<Statement>, Error> {
    let mut statements: Vec<Statement> = Vec::new();
    while let [first, after @ ..] = rest {
        let is_essence = first.text == "letting";
        let (name, after) = match (is_essence || first.text == "#const", after) {
            (true, [name, after @ ..]) => (name, after),
            (false, [next, ..]) if next.kind == Kind::Colon || next.text == "(" => (first, after),
            _ => {
                return Err(at_line(
                    first.line,
                    format!("expected a statement such as `letting n = 8`, found {}", excerpt(&first.text)),
                ));
            }
        };
        let is_fact = after.first().is_some_and(|next| next.text == "(");
        let after = &after[after
            .iter()
            .take_while(|lexeme| lexeme.kind == Kind::Colon || lexeme.text == "array2d")
            .count()..];
        let mut depth = 0;
        let ends_value = |lexeme: &Lexeme| {
            depth += i32::from(lexeme.kind == Kind::Open) - i32::from(lexeme.kind == Kind::Close);
            depth <= 0
        };
        let cut_short =
            || at_line(name.line, format!("the value of {} is not complete", excerpt(&name.text)));
        let value;
        (value, rest) = after.split_at(after.iter().position(ends_value).ok_or_else(cut_short)? + 1);
        let size = statements.iter().take(8).find(|statement| statement.name == "n");
        let value = match value {
            [_, only, _] if is_fact => range(only, size)?,
            [_, row, column, _] if is_fact => Value::Pairs(vec![([number(row)?, number(column)?], row.line)]),
            [only] => range(only, size)?,
            [open, _, second, _, flat @ .., _, _] if open.text == "(" && second.text == "1..2" => {
                pairs(flat.chunks(2))?
            }
            [open, inner @ .., _]
                if open.text == "[" && inner.first().is_some_and(|first| first.text == "|") =>
            {
                pairs(inner.split(|lexeme| lexeme.text == "|").filter(|pair| !pair.is_empty()))?
            }
            [_, inner @ .., _] if !is_fact => pairs(inner.chunks(4).map(|chunk| match chunk {
                [open, pair @ .., close] if open.kind == Kind::Open && close.kind == Kind::Close => pair,
                _ => &chunk[..1],
            }))?,
            _ => {
                return Err(at_line(
                    name.line,
                    format!("{} has too many values, or none", excerpt(&name.text)),
                ));
            }
        };
        statements.push(Statement { name: name.text.clone(), line: name.line, value, is_essence });
    }
    Ok(statements)
}

fn number(lexeme: &Lexeme) -> Result<usize, Error> {
    lexeme
        .text
        .parse()
        .map_err(|_| at_line(lexeme.line, format!("expected a number, found {}", excerpt(&lexeme.text))))
}

/// `8`, `1..8`, or `1..n` once the size has been given.
fn range(lexeme: &Lexeme, size: Option<&Statement>) -> Result<Value, Error> {
    let end = |text: &str| match size {
        Some(Statement { value: Value::Range([n, _]), .. }) if text == "n" => Ok(*n),
        _ => number(&Lexeme { text: text.into(), ..*lexeme }),
    };
    let (first, last) = lexeme.text.split_once("..").unwrap_or((&lexeme.text, &lexeme.text));
    Ok(Value::Range([end(first)?, end(last)?]))
}

fn pairs<'a>(lists: impl Iterator<Item = &'a [Lexeme]>) -> Result<Value, Error> {
    let pair = |lexemes: &[Lexeme]| match lexemes {
        [row, column] => Ok(([number(row)?, number(column)?], row.line)),
        _ => Err(at_line(lexemes.first().map_or(0, |first| first.line), "expected a pair such as [1,2]")),
    };
    lists.map(pair).collect::<Result<_, _>>().map(Value::Pairs)
}
