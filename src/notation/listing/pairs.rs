//! A solution as (row, column) pairs: `queen(1,2)`, `[(0, 1), ...]`, `{0: 1, ...}`, `b4 d3`, or a pair a line.

use std::collections::HashSet;

use super::prose::{has_topic, resembles_solution};
use super::shape::{Boards, EMPTY, Place, Shape, one_per_row};
use crate::error::Error;
use crate::notation::excerpt;
use crate::notation::phrase::Phrase;
use crate::notation::square::SquareName;
use crate::notation::token::{Kind, Token};

#[derive(Clone)]
pub(super) enum Pair {
    Numbers([u32; 2]),
    /// The row is part of a name, as in `q1 = 0`, and need not count as the columns do.
    Named([u32; 2]),
    Square(SquareName),
}

impl Pair {
    /// As written.
    fn row(&self) -> u32 {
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
fn squares(phrase: &Phrase) -> Option<Vec<Pair>> {
    let mut squares = Vec::new();
    for text in phrase.fields(phrase.label_len()).map(|token| phrase.spelling(token)) {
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
    tokens.chunks(3).map(pair).collect()
}

/// `[1/2, 2/4]` or `[1-2, 2-4]`
fn joined(phrase: &Phrase) -> Option<Vec<Pair>> {
    let pair = |token| {
        let (row, column) = phrase.spelling(token).split_once(['/', '-']).filter(|_| phrase.bracketed)?;
        Some(Pair::Numbers([row.parse().ok()?, column.parse().ok()?]))
    };
    phrase.fields(0).map(pair).collect()
}

/// `0 1`, or the same in words: `Queen 1 is in row 0, column 1`
fn single(phrase: &Phrase) -> Option<[u32; 2]> {
    let fields: Vec<_> = phrase.fields(0).collect();
    let after = |names: &[&str]| {
        let is_name = |token| names.iter().any(|name| phrase.spelling(token).eq_ignore_ascii_case(name));
        fields.windows(2).find(|pair| is_name(pair[0]))?[1].number()
    };
    let in_words = || {
        Some([after(&["row", "r", "y"]).or_else(|| after(&["queen"]))?, after(&["column", "col", "c", "x"])?])
    };
    match fields[..] {
        [row, column] => Some([row.number()?, column.number()?]),
        _ => in_words(),
    }
}

/// The pairs so far of a solution that has one in each phrase.
struct Unfinished {
    line: u64,
    pairs: Vec<Result<Pair, String>>,
    rows: HashSet<u32>,
    /// Whether two were on one line, and the line of the latest.
    shares_lines: bool,
    last_line: u64,
}

pub(super) struct Pairs {
    place: Place,
    /// The outline of the text before the pairs, and of a whole phrase with one pair.
    label: String,
    outline: String,
    one_by_one: bool,
    unfinished: Option<Unfinished>,
}

impl Pairs {
    /// `examples` are the first phrases that read as pairs.
    pub(super) fn like(examples: &[&Phrase], boards: &mut Boards) -> Self {
        let first = examples[0];
        let len = pairs(first).map_or(0, |pairs| pairs.len());
        let row = |phrase: &&Phrase| pairs(phrase).map(|pairs| pairs[0].row());
        let rows: HashSet<_> = examples.iter().map(row).collect();
        let numbers = examples.iter().flat_map(|phrase| phrase.fields(0)).filter_map(Token::number);
        let (least, most) = (numbers.clone().min().unwrap_or(1), numbers.max().unwrap_or(0));
        let span = most.saturating_add(1).saturating_sub(least.min(1)) as usize;
        boards.size = if len > 1 { len } else { span.clamp(rows.len(), rows.len() + 1) };
        let label = if squares(first).is_some() { first.outline(first.label_len()) } else { String::new() };
        let words = first.tokens.iter().take_while(|token| token.kind == Kind::Word).count();
        let (outline, one_by_one) = (first.outline(words), len == 1 && examples.len() > 1);
        Self { place: Place::of(first), label, outline, one_by_one, unfinished: None }
    }

    /// Whether a phrase that does not read as pairs stands where they do.
    fn is_damaged(&self, phrase: &Phrase, boards: &Boards) -> bool {
        let values = phrase.fields(0).filter(|token| token.kind != Kind::Word).count();
        let fields = phrase.fields(0).count();
        if !self.one_by_one {
            let is_labelled = phrase.begins_as(&self.label).is_some_and(|first| !has_topic(phrase, first));
            let is_square = |text: &&[u8]| matches!(text, [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9']);
            let squares = phrase.text.as_bytes().windows(2).filter(is_square).count();
            let has_squares = squares >= 2 && 2 * squares >= boards.size;
            return self.place.holds(phrase, 0)
                || is_labelled
                || has_squares
                || resembles_solution(phrase, boards);
        }
        let is_bare_pair =
            self.outline.is_empty() && self.place.depth == phrase.depth && values > 0 && fields <= 3;
        // A number on its own is a size or a total only between whole solutions.
        let pending = self.unfinished.as_ref().map_or(0, |unfinished| unfinished.pairs.len());
        let is_count = fields == 1 && (pending == 0 || pending >= boards.size);
        self.place.holds(phrase, 0)
            || (phrase.begins_as(&self.outline).is_some() && values > 0)
            || (is_bare_pair && phrase.label_len() == 0 && !has_topic(phrase, 0) && !is_count)
    }

    fn add(&mut self, phrase: &Phrase, pair: Result<Pair, String>, boards: &mut Boards) -> Result<(), Error> {
        let row = pair.as_ref().ok().map(Pair::row);
        // Brackets around a solution say where it ends. Without them a line does, or a row that comes again.
        let outer_depth = phrase.depth - usize::from(phrase.bracketed);
        let has_ended = |unfinished: &Unfinished| match outer_depth {
            0 if unfinished.shares_lines => phrase.line > unfinished.last_line,
            0 => phrase.line > unfinished.last_line && row.is_some_and(|row| unfinished.rows.contains(&row)),
            _ => phrase.lowest_depth < outer_depth,
        };
        if self.unfinished.as_ref().is_some_and(has_ended) {
            self.interrupt(boards)?;
        }
        let (line, (pairs, rows)) = (phrase.line, Default::default());
        let unfinished = self.unfinished.get_or_insert(Unfinished {
            line,
            pairs,
            rows,
            shares_lines: false,
            last_line: 0,
        });
        unfinished.shares_lines |= std::mem::replace(&mut unfinished.last_line, line) == line;
        unfinished.rows.extend(row);
        unfinished.pairs.push(pair);
        Ok(())
    }
}

impl Shape for Pairs {
    fn name(&self) -> &'static str {
        "pairs of a row and a column"
    }

    fn take(&mut self, phrase: &mut Phrase, boards: &mut Boards) -> Result<bool, Error> {
        let damage = || format!("{} does not read as rows and columns", excerpt(phrase.text.trim()));
        match pairs(phrase) {
            _ if phrase.names_columns() && !self.one_by_one => return Ok(false),
            _ if self.place.is_left_empty(phrase) => {
                self.interrupt(boards)?;
                boards.push(phrase.line, Err(EMPTY.into()));
            }
            Some(mut pairs) if self.one_by_one && pairs.len() == 1 => {
                self.add(phrase, Ok(pairs.remove(0)), boards)?
            }
            // A name such as `Q8`, or a remark about one queen.
            Some(pairs)
                if pairs.len() == 1
                    && boards.size > 1
                    && !self.place.holds(phrase, 0)
                    && (boards.count == 0 || has_topic(phrase, 0)) =>
            {
                return Ok(false);
            }
            Some(pairs) => {
                self.interrupt(boards)?;
                let columns = columns(&pairs, boards);
                boards.push(phrase.line, columns);
            }
            None if phrase.is_blank() || !self.is_damaged(phrase, boards) => return Ok(false),
            None if self.one_by_one => self.add(phrase, Err(damage()), boards)?,
            None => boards.push(phrase.line, Err(damage())),
        }
        Ok(true)
    }

    fn interrupt(&mut self, boards: &mut Boards) -> Result<(), Error> {
        if let Some(Unfinished { line, pairs, .. }) = self.unfinished.take() {
            let pairs: Result<Vec<_>, _> = pairs.into_iter().collect();
            let columns = pairs.and_then(|pairs| columns(&pairs, boards));
            boards.push(line, columns);
        }
        Ok(())
    }
}

fn columns(pairs: &[Pair], boards: &mut Boards) -> Result<Vec<u32>, String> {
    let n = pairs.len();
    let numbers = pairs.iter().flat_map(|pair| match pair {
        Pair::Numbers(both) => &both[..],
        Pair::Named(both) => &both[1..],
        Pair::Square(_) => &[],
    });
    let base = boards.settle_base(&numbers.copied().collect::<Vec<_>>(), n);
    let first_name = u32::from(!pairs.iter().any(|pair| matches!(pair, Pair::Named([0, _]))));
    let mut rows = vec![Vec::new(); n];
    for pair in pairs {
        let ([row, column], first_row) = match *pair {
            Pair::Numbers(both) => (both, base),
            Pair::Named(both) => (both, first_name),
            Pair::Square(ref name) => {
                let square = name.on(n).map_err(|error| error.to_string())?;
                rows[square.row].push(square.column as u32);
                continue;
            }
        };
        match [row.wrapping_sub(first_row), column.wrapping_sub(base)].map(|line| line as usize) {
            [row, column] if row < n && column < n => rows[row].push(column as u32),
            _ => {
                return Err(format!(
                    "({row}, {column}) is off the {n} by {n} board, whose lines count from {base}"
                ));
            }
        }
    }
    one_per_row(&rows)
}
