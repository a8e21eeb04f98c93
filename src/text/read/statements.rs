//! The syntax of parameter files: names with values, however a language spells them.
//!
//! ```text
//! letting n be 8        n = 8;        {"n": 8}        #const n = 8.        n(8).
//! [[1, 2], [3, 4]]      [| 1, 2 | 3, 4 |]             block(1, 2). block(3, 4).
//! ```

use winnow::ascii::{alphanumeric1, digit1, till_line_ending};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, one_of, take_until, take_while};

use super::{at_line, excerpt};
use crate::base::error::Error;

type Parsed<T> = Result<T, EmptyError>;

pub(super) struct Statement {
    pub name: String,
    pub line: u64,
    pub value: Value,
    /// Whether it began with `letting`.
    pub is_essence: bool,
}

#[derive(Clone)]
pub(super) enum Value {
    Number(usize),
    /// The first and the last, which is `None` if it is written as `n`.
    Range(usize, Option<usize>),
    Pairs(Vec<[usize; 2]>),
    Truth(bool),
}

/// The text in lower case and with line feeds, with a space for each quote and each character of a comment.
pub(super) fn code(text: &str) -> String {
    let text = text.to_lowercase().replace("\r\n", "\n").replace(['\r', '\u{1a}'], "\n");
    // Only in ASP does `%*` open a block. In MiniZinc, whose statements end with a semicolon, it is a line.
    let lines = || text.lines().filter_map(|line| line.split('%').next());
    let is_minizinc =
        lines().any(|line| line.trim_end().ends_with(';')) && !lines().any(|line| line.contains(")."));
    let mut comment = alt((
        ("/*", take_until(0.., "*/"), "*/").void(),
        asp_comment.verify(|()| !is_minizinc),
        ('%', not('*'.verify(|_| !is_minizinc)), till_line_ending).void(),
        (alt(("//", "$", "```", "language essence")), till_line_ending).void(),
        ('#', not(one_of(char::is_alphabetic)), till_line_ending).void(),
        one_of(['"', '\'', '\u{feff}']).void(),
    ))
    .take();
    let mut code = String::new();
    let mut rest = &text[..];
    while let Some(first) = rest.chars().next() {
        match comment.parse_peek(rest) {
            Ok((after, comment)) => {
                code.extend(comment.chars().map(|c| if c == '\n' { c } else { ' ' }));
                rest = after;
            }
            // A comment that is never closed stays, to be refused.
            Err(EmptyError) if rest.starts_with("/*") || rest.starts_with("%*") => return code + rest,
            Err(EmptyError) => {
                code.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    code
}

/// These nest.
fn asp_comment(input: &mut &str) -> Parsed<()> {
    "%*".parse_next(input)?;
    let mut depth = 1;
    while depth > 0 {
        depth += alt(("%*".value(1), "*%".value(-1), any.value(0))).parse_next(input)?;
    }
    Ok(())
}

fn gap(input: &mut &str) -> Parsed<()> {
    take_while(0.., |c: char| c.is_whitespace() || ",;".contains(c)).void().parse_next(input)
}

fn sign<'a>(text: &'static str) -> impl Parser<&'a str, (), EmptyError> {
    (gap, text).void()
}

fn number(input: &mut &str) -> Parsed<usize> {
    preceded(gap, terminated(digit1.parse_to(), opt(".0"))).parse_next(input)
}

fn pair(input: &mut &str) -> Parsed<[usize; 2]> {
    (number, number).map(Into::into).parse_next(input)
}

fn bracketed<'a, T>(inside: impl Parser<&'a str, T, EmptyError>) -> impl Parser<&'a str, T, EmptyError> {
    delimited((gap, one_of(['[', '(', '{'])), inside, (gap, one_of([']', ')', '}'])))
}

fn value(input: &mut &str) -> Parsed<Value> {
    let range = || separated_pair(number, sign(".."), alt((number.map(Some), sign("n").value(None))));
    let two_wide = (sign("array2d"), sign("("), range(), sign("1..2"));
    let rows = preceded(sign("|"), repeat(0.., terminated(pair, sign("|"))));
    alt((
        range().map(|(first, last)| Value::Range(first, last)),
        number.map(Value::Number),
        sign("true").value(Value::Truth(true)),
        sign("false").value(Value::Truth(false)),
        bracketed(terminated(rows, opt(sign("|")))).map(Value::Pairs),
        bracketed(repeat(0.., bracketed(pair))).map(Value::Pairs),
        delimited(two_wide, bracketed(repeat(0.., pair)), sign(")")).map(Value::Pairs),
    ))
    .parse_next(input)
}

/// What follows the name of an ASP fact. A semicolon there makes alternatives, and not a pair.
fn fact(input: &mut &str) -> Parsed<Value> {
    let inside = alt((pair.map(|pair| Value::Pairs(vec![pair])), value)).with_taken();
    let fact = delimited(sign("("), inside, sign(")"));
    fact.verify_map(|(value, text): (_, &str)| (!text.contains(';')).then_some(value)).parse_next(input)
}

/// A keyword if there is one, the name, and whether a value is assigned to it.
fn head<'a>(input: &mut &'a str) -> Parsed<(Option<&'a str>, &'a str, bool)> {
    let keyword = preceded((gap, opt('{'), gap), opt(alt(("letting", "#const"))));
    let assigns = alt((sign("=>"), sign("="), sign(":"), sign("be")));
    (keyword, preceded(gap, alphanumeric1), opt(assigns).map(|sign| sign.is_some())).parse_next(input)
}

/// The name in the statement that a line begins, and whether the line could not be a drawing's `N = 8`.
pub(super) fn begun(mut line: &str) -> Option<(&str, bool)> {
    let is_object = line.trim_start().starts_with('{');
    let (keyword, name, assigns) = head(&mut line).ok()?;
    let is_fact = (sign("("), number).parse_peek(line).is_ok();
    let is_sure = is_object || keyword.is_some() || is_fact || line.contains(['[', ';']);
    (assigns || is_fact || keyword.is_some()).then_some((name, is_sure))
}

/// All the statements of some [`code`] that begins on this line.
pub(super) fn statements(mut rest: &str, mut line: u64) -> Result<Vec<Statement>, Error> {
    let mut statements = Vec::new();
    let mut counted = rest;
    let is_object = rest.trim_start().starts_with('{');
    if is_object {
        rest =
            rest.trim_end().strip_suffix('}').ok_or_else(|| at_line(line, "the object is never closed"))?;
        counted = rest;
    }
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;.{".contains(c));
        line += counted[..counted.len() - rest.len()].matches('\n').count() as u64;
        counted = rest;
        if rest.is_empty() {
            return Ok(statements);
        }
        let unreadable = |_| match counted.starts_with(['/', '%']) {
            true => at_line(line, "the comment is never closed"),
            false => at_line(
                line,
                format!(
                    "expected a statement such as `letting n = 8` or `blocks = [[1,2]]`, found {}",
                    excerpt(counted.lines().next().unwrap_or_default())
                ),
            ),
        };
        let (keyword, name, assigns) = head(&mut rest).map_err(unreadable)?;
        let value = if assigns { value(&mut rest) } else { fact(&mut rest) }.map_err(unreadable)?;
        statements.push(Statement { name: name.into(), line, value, is_essence: keyword == Some("letting") });
    }
}
