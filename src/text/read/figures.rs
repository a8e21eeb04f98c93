//! The numbers in text that is no board, and what each stands for.

use super::phrase::is_padding;

/// Labels of figures that say nothing about the boards. `array1d` and `int64` are names of types.
const STATISTICS: &str = "nodes node backtracks backtrack steps step calls iterations iteration attempts tries \
    checks comparisons operations states moves recursions conflicts restarts decisions choices failures \
    branches assignments generations generation visited explored expanded tried tested checked placed partial \
    depth threads thread seed memory bytes kb mb gb kib mib gib array int";
const TIMES: &str = "time elapsed took runtime duration real user sys ms second seconds zeit tiempo temps tempo время 时间 耗时";
const TIME_UNITS: &str = "s ms us µs μs ns m h sec secs second seconds msec millis milliseconds microseconds \
    nanoseconds min mins minutes hours sekunden segundos secondes secondi с мс сек секунд 秒 毫秒";
const TOTALS: &str = "solutions total count ways models answers placements arrangements configurations \
    lösungen anzahl soluciones soluzioni soluções oplossingen решений решения";
/// With one of these a number of solutions is not their total.
const PORTIONS: &str = "first last max maximum most to limit every showing";
const CLASSES: &str = "unique distinct fundamental";
const QUEENS: &str = "queens damen reinas reines regine rainhas ферзей 皇后";
const DENIALS: &str =
    "no solution|no valid|not exist|t exist|not possible|unsat|keine lösung|no hay sol|无解";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Firmly in `N = 8`. A title such as `8 queens` may name the puzzle and not the board.
    Size {
        is_firm: bool,
    },
    /// By its words. They are sure in `Found 3 solutions`, but not in `Homework 3 solutions`.
    Total {
        is_sure: bool,
    },
    /// All that its line has, perhaps after a prompt.
    Bare,
    Other,
    /// Within a row of numbers, as in part of a board.
    Adjacent,
}

#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// `None` for digits of another script.
    pub value: Option<u128>,
    pub role: Role,
    pub may_be_classes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(Option<u128>),
    /// A date, a time of day or a fraction. `14.200` has the value that it may have in German.
    Stamp(Option<u128>),
    Sign(char),
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// A number with points in it, if it is one of the kinds that prose has.
fn compound(text: &str) -> Option<Token<'static>> {
    let parts: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let points: String = text.matches(|c: char| !c.is_ascii_digit()).collect();
    let is_grouped = !text.starts_with('0') && parts[1..].iter().all(|part| part.len() == 3);
    let grouped = parts.concat().parse().ok().filter(|_| is_grouped);
    let is_date = parts.len() == 3 && (parts[0].len() == 4 || parts[2].len() == 4);
    let is_clock = [":", "::", "::.", "::,"].contains(&&points[..]) && parts[1].len() == 2;
    match &points[..] {
        "" => Some(Token::Number(text.parse().ok())),
        "." if parts[1] == "0" => Some(Token::Stamp(parts[0].parse().ok())),
        "." | ".." => Some(Token::Stamp(grouped)),
        _ if is_date || is_clock || (text.starts_with("0,") && parts.len() == 2 && parts[1].len() > 1) => {
            Some(Token::Stamp(None))
        }
        _ => grouped.filter(|_| !points.contains([':', '-', '/'])).map(|number| Token::Number(Some(number))),
    }
}

/// The tokens of a text in lower case.
pub(super) fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = |holds: fn(char) -> bool| &text[..text.len() - text.trim_start_matches(holds).len()];
        let mut len = first.len_utf8();
        if first.is_numeric() {
            let number = run(|c| c.is_numeric() || ".,:/'_-\u{a0}\u{202f}".contains(c));
            let number =
                number.split("..").next().unwrap_or(number).trim_end_matches(|c: char| !c.is_numeric());
            let parts = number.split(|c: char| !c.is_numeric()).filter(|part| !part.is_empty());
            match compound(number).filter(|_| number.starts_with(|c: char| c.is_ascii_digit())) {
                Some(token) => tokens.push(token),
                None => tokens.extend(parts.map(|part| Token::Number(part.parse().ok()))),
            }
            // A power of ten belongs to its fraction.
            len = number.len() + if text[number.len()..].starts_with("e-0") { 3 } else { 0 };
            len += text[len..].bytes().take_while(u8::is_ascii_digit).count();
        } else if first.is_alphabetic() {
            len = run(char::is_alphabetic).len();
            tokens.push(Token::Word(&text[..len]));
        } else if !is_padding(first) {
            tokens.push(Token::Sign(first));
        }
        text = &text[len..];
    }
    tokens
}

fn is_aside(word: &str) -> bool {
    is_in(STATISTICS, word) || is_in(TIMES, word)
}

/// The role of a number, from its label and what follows it, and how many tokens of that belong to it. A time and a
/// statistic have no role.
fn role(label: &[Token], after: &[Token], is_first: bool) -> (Option<Role>, usize) {
    use Token::{Number, Sign, Stamp, Word};
    let size = |is_firm| Some(Role::Size { is_firm });
    let total = |is_sure| Some(Role::Total { is_sure });
    let last =
        |holds: fn(&str) -> bool| label.iter().rposition(|token| matches!(token, Word(word) if holds(word)));
    let (total_word, aside_word) = (last(|word| is_in(TOTALS, word)), last(is_aside));
    let is_prompt = last(|word| is_in("enter input", word)).is_some() && total_word.is_none();
    let (name, is_assigned) = match *label {
        [.., Word(name), Sign(':' | '=') | Word("is" | "are")] => (name, true),
        [.., Word(name)] => (name, false),
        _ => ("", matches!(label, [.., Sign(':' | '=')])),
    };
    let noun = match *after {
        // That word labels the next number.
        [Word(_), Sign(':' | '='), Number(_) | Stamp(_), ..] if is_assigned => "",
        [Word(kind), Word(noun), ..]
            if is_in(CLASSES, kind) || is_in("valid possible different total", kind) =>
        {
            noun
        }
        [Word(noun), ..] | [Sign('-'), Word(noun), ..] => noun,
        _ => "",
    };
    let is_introduced = is_assigned || name.is_empty() || is_in("found are has have of got all", name);
    match after {
        [Word("x" | "by") | Sign('×'), Number(_), ..] => (size(false), 2),
        [] if is_first || (is_prompt && matches!(label, [.., Sign(_)])) => (Some(Role::Bare), 0),
        _ if is_in("n size", name) => (size(true), 0),
        _ if QUEENS.split(' ').any(|queens| noun.starts_with(queens)) => (size(false), 1),
        _ if is_in(STATISTICS, noun) || is_in(TIME_UNITS, noun) => (None, 1),
        _ if is_in(PORTIONS, name) => (Some(Role::Other), 0),
        _ if is_in(TOTALS, noun) => (total(is_introduced), 1),
        _ if aside_word.is_some() => (total(false).filter(|_| total_word > aside_word), 0),
        [Sign(_), Number(_), Word(word), ..] if word.len() > 1 => {
            (total_word.and(total(true)).or(Some(Role::Other)), 0)
        }
        [Number(next), ..] | [Sign(_) | Word(_), Number(next), ..]
            if noun.len() < 2 && *next < Some(1000) =>
        {
            (Some(Role::Adjacent), 0)
        }
        _ if is_in("row col column", name) => (Some(Role::Adjacent), 0),
        _ if total_word.is_some() && (is_assigned || is_in(TOTALS, name)) => (total(true), 0),
        _ if is_in(QUEENS, name) && is_assigned => (size(false), 0),
        // As in `Solution 3 of 92`.
        _ if label == [Word("solution"), Word("of")] => (total(true), 0),
        _ => (Some(Role::Other), 0),
    }
}

/// The figures of a text, without its times and statistics. "No solution" is a total of 0.
pub(super) fn figures(text: &str) -> Vec<Figure> {
    // MiniZinc gives the size as `1..8`.
    let lower = text.to_lowercase().replace("(1..", "(n=");
    let tokens = tokens(&lower);
    let may_be_classes = CLASSES.split(' ').any(|word| lower.contains(word));
    let (mut figures, mut label, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(&token) = tokens.get(at) {
        at += 1;
        let (Token::Number(value) | Token::Stamp(value)) = token else {
            label.retain(|_| !matches!(token, Token::Sign(',' | ';' | '|')));
            label.push(token);
            continue;
        };
        let (role, len) = role(&label, &tokens[at..], at == 1);
        at += len;
        // The label of a total may hold the size, as in `Solutions for N = 8: 92`.
        let is_size = matches!(role, Some(Role::Size { .. }));
        let is_kept = |word| word == "solution" || (is_size && is_in(TOTALS, word));
        label.retain(|token| matches!(token, Token::Word(word) if is_kept(*word)));
        label.truncate(1);
        let is_whole = matches!(token, Token::Number(_)) || role == Some(Role::Total { is_sure: true });
        figures.extend(role.filter(|_| is_whole).map(|role| Figure { value, role, may_be_classes }));
    }
    let is_denied = DENIALS.split('|').any(|denial| lower.contains(denial));
    figures.extend(is_denied.then_some(Figure {
        value: Some(0),
        role: Role::Total { is_sure: true },
        may_be_classes,
    }));
    figures
}
