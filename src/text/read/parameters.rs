//! Parameter files: CSPLib's problems 079 and 080, as Essence, MiniZinc data, JSON or ASP facts.
//!
//! `statements` reads the syntax, and this file the meaning.

use super::statements::{self, Statement, Value};
use super::{at_line, excerpt, title};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Rules};

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Size,
    /// An ASP fact for each line of the board.
    Line,
    Blocks,
    Queens,
    Diagonals,
    DiagonalCount,
    /// Whether these hold.
    Rules(Rules),
}

fn meaning(name: &str) -> Option<Meaning> {
    Some(match name {
        "n" | "size" => Meaning::Size,
        "row" | "col" | "column" | "num" => Meaning::Line,
        "blocks" | "block" | "blocked" => Meaning::Blocks,
        "init" | "queen" => Meaning::Queens,
        "diags" | "diag" => Meaning::Diagonals,
        "numdiags" => Meaning::DiagonalCount,
        "superqueens" => Meaning::Rules(Rules::Superqueens),
        "toroidal" => Meaning::Rules(Rules::Toroidal),
        _ => return None,
    })
}

/// The board, and what was assumed to read it. `None` if the text is not a parameter file.
pub(super) fn parse(
    text: &str,
    draws_nothing: bool,
    diagonals: Option<usize>,
) -> Option<Result<(Board, Vec<String>), Error>> {
    let code = statements::code(text);
    let is_known = |(name, is_sure)| meaning(name).is_some() && (is_sure || draws_nothing);
    code.lines().filter_map(statements::begun).any(is_known).then_some(())?;
    // A title has nothing of the look of a statement, since a misspelt one must not be skipped.
    let is_title = |line: &&str| {
        let is_begun = statements::begun(line)
            .is_some_and(|(name, is_sure)| is_sure || meaning(name).is_some() || line.contains('='));
        let is_ended = line.trim_end().ends_with(").") && line.contains(char::is_numeric);
        !is_begun && !is_ended && !["[[", "[|", "{", "/*", "%*"].iter().any(|opening| line.contains(opening))
    };
    let title: Vec<_> = code.split_inclusive('\n').take_while(is_title).collect();
    let statements = statements::statements(&code[title.concat().len()..], title.len() as u64 + 1);
    let parsed = statements.and_then(|statements| build(&statements, diagonals));
    Some(parsed.and_then(|(board, assumptions)| {
        // A comment is blank in the code, and may say anything.
        let written = text.replace("\r\n", "\n");
        for ((code, text), line) in title.iter().zip(written.split(['\n', '\r'])).zip(1..) {
            title::check(line, code, board.size()).or_else(|_| title::check(line, text, board.size()))?;
        }
        Ok((board, assumptions))
    }))
}

fn build(statements: &[Statement], wanted_diagonals: Option<usize>) -> Result<(Board, Vec<String>), Error> {
    if let Some(unknown) = statements.iter().find(|statement| meaning(&statement.name).is_none()) {
        return Err(at_line(unknown.line, format!("unknown parameter {}", excerpt(&unknown.name))));
    }
    let with =
        |wanted: Meaning| statements.iter().filter(move |statement| meaning(&statement.name) == Some(wanted));
    let pairs = |wanted| {
        with(wanted).map(Statement::pairs).collect::<Result<Vec<_>, _>>().map(|lists| lists.concat())
    };
    let mut sizes = with(Meaning::Size).map(Statement::number).collect::<Result<Vec<_>, _>>()?;
    let lines = lines(with(Meaning::Line).collect(), sizes.first().copied())?;
    sizes.extend(lines.map(|[low, high]| high.saturating_add(1).saturating_sub(low)));
    sizes.dedup();
    let [n] = sizes[..] else {
        return Err(Error::Syntax("the file needs exactly one size, such as `letting n = 8`".into()));
    };
    let (mut board, mut notes) = (Board::new(n)?.with_rules(rules(statements)?)?, Vec::new());

    for (meaning, add) in
        [(Meaning::Blocks, Board::block as fn(&mut Board, Square) -> _), (Meaning::Queens, Board::place)]
    {
        let (pairs, Some(first)) = (pairs(meaning)?, with(meaning).next()) else { continue };
        let name = &first.name;
        // CSPLib's own files have one meaning. Elsewhere only a 0 or an N is sure to tell.
        let mentions = |number| pairs.iter().any(|(pair, _)| pair.contains(&number));
        let base = match lines {
            _ if first.is_essence => usize::from(meaning == Meaning::Blocks),
            Some([low, _]) => low,
            None if mentions(0) || mentions(n) => usize::from(!mentions(0)),
            None => usize::from(name != "init"),
        };
        if !first.is_essence && !pairs.is_empty() {
            notes.push(format!("the rows and columns of `{name}` are taken to count from {base}"));
        }
        for ([row, column], line) in pairs {
            add(&mut board, Square::new(row.wrapping_sub(base), column.wrapping_sub(base))).map_err(
                |_| {
                    at_line(
                        line,
                        format!("[{row},{column}] is off the {n} by {n} board; `{name}` counts from {base}"),
                    )
                },
            )?;
        }
    }

    let diagonals = pairs(Meaning::Diagonals)?;
    for stated in with(Meaning::DiagonalCount) {
        if stated.number()? != diagonals.len() {
            return Err(at_line(
                stated.line,
                format!("`numdiags` is {}, but the file lists {}", stated.number()?, diagonals.len()),
            ));
        }
    }
    let wanted = wanted_diagonals.unwrap_or(diagonals.len());
    if wanted > diagonals.len() {
        return Err(Error::Unsupported(format!(
            "{wanted} diagonals were asked for, but the file lists {}",
            diagonals.len()
        )));
    }
    for (index, &([number, kind], line)) in diagonals.iter().enumerate() {
        if kind > 1 || number.saturating_add(1) >= 2 * n {
            return Err(at_line(
                line,
                format!(
                    "[{number},{kind}] is no diagonal: they count from 0 to 2N - 2, and a kind is 0 or 1"
                ),
            ));
        }
        if index < wanted {
            board.exclude_diagonal(kind == 1, number);
        }
    }
    Ok((board, notes))
}

/// Those that statements such as `toroidal = true` name.
fn rules(statements: &[Statement]) -> Result<Rules, Error> {
    let mut earlier: Vec<(Rules, bool)> = Vec::new();
    for statement in statements {
        let Some(Meaning::Rules(rules)) = meaning(&statement.name) else { continue };
        let holds = statement.truth()?;
        let contradicts =
            |&(other, held): &(Rules, bool)| if other == rules { held != holds } else { held && holds };
        if earlier.iter().any(contradicts) {
            return Err(at_line(
                statement.line,
                "a board has one set of rules, and an earlier line gives others",
            ));
        }
        earlier.push((rules, holds));
    }
    Ok(earlier.into_iter().find_map(|(rules, holds)| holds.then_some(rules)).unwrap_or_default())
}

/// The first and last line that facts such as `row(1..8).` name. Rows and columns must be the same
/// unbroken range.
fn lines(mut facts: Vec<&Statement>, size: Option<usize>) -> Result<Option<[usize; 2]>, Error> {
    facts.sort_by_key(|fact| (&fact.name, fact.range(size).ok()));
    let mut lines = None;
    for alike in facts.chunk_by(|a, b| a.name == b.name) {
        let [low, mut high] = alike[0].range(size)?;
        for fact in alike {
            let [first, last] = fact.range(size)?;
            if first > high.saturating_add(1) || first > last {
                return Err(at_line(fact.line, format!("`{}` leaves out some lines", fact.name)));
            }
            high = high.max(last);
        }
        if *lines.get_or_insert([low, high]) != [low, high] {
            return Err(at_line(alike[0].line, "the rows and the columns must be the same range"));
        }
    }
    Ok(lines)
}

impl Statement {
    fn number(&self) -> Result<usize, Error> {
        match self.value {
            Value::Number(number) => Ok(number),
            _ => Err(at_line(self.line, format!("`{}` must be one number", self.name))),
        }
    }

    fn truth(&self) -> Result<bool, Error> {
        match self.value {
            Value::Truth(truth) => Ok(truth),
            Value::Number(number @ (0 | 1)) => Ok(number == 1),
            _ => Err(at_line(self.line, format!("`{}` must be true or false", self.name))),
        }
    }

    fn range(&self, size: Option<usize>) -> Result<[usize; 2], Error> {
        match (&self.value, size) {
            (&Value::Number(only), _) => Ok([only; 2]),
            (&Value::Range(first, Some(last)), _) | (&Value::Range(first, None), Some(last)) => {
                Ok([first, last])
            }
            _ => {
                Err(at_line(self.line, format!("`{}` must be a number, or a range such as 1..8", self.name)))
            }
        }
    }

    fn pairs(&self) -> Result<Vec<([usize; 2], u64)>, Error> {
        match &self.value {
            Value::Pairs(pairs) => Ok(pairs.iter().map(|&pair| (pair, self.line)).collect()),
            _ => Err(at_line(self.line, format!("`{}` must be a list such as [[1,2],[3,4]]", self.name))),
        }
    }
}
