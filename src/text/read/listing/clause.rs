//! Cuts the text around the boards into clauses, and looks each up in the table.

use std::collections::HashMap;

use super::patterns::{Kind, Match, Role, look_up};
use crate::text::read::figures::{Token, tokens};

/// No pattern is this long, in bytes.
const LONGEST_OUTLINE: usize = 300;
const MOST_REMEMBERED: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    /// A time, a statistic, a size or an ending.
    Harmless,
    Total {
        value: u128,
        may_be_classes: bool,
    },
    /// A number with nothing else on its line, but perhaps a prompt.
    Bare(u128),
    Row {
        size: u128,
        total: u128,
    },
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct StatedSize {
    pub value: u128,
    pub is_firm: bool,
}

pub(super) struct Clause {
    /// Its words in lower case, with `#` for a whole number and `~` for any other. Beside a negative one, each is `-`.
    pub outline: String,
    pub meaning: Meaning,
    pub size: Option<StatedSize>,
    /// `None` for one that can be no count.
    pub numbers: Vec<Option<u128>>,
    /// Whether its first number may be that of a record.
    pub is_numbered: bool,
    pub is_prompt: bool,
}

impl Clause {
    /// How many it has, with any that are negative.
    pub(super) fn whole_numbers(&self) -> usize {
        self.outline.matches(['#', '-']).count()
    }
}

/// The headings of a long listing all have one outline, which is looked up once.
#[derive(Default)]
pub(super) struct Clauses(HashMap<String, Match>);

impl Clauses {
    pub(super) fn of(&mut self, text: &str) -> Vec<Clause> {
        // MiniZinc gives the size as `1..8`.
        let lower = text.to_lowercase().replace("(1..", "(n=");
        let is_prompted =
            ["enter", "input", "please"].iter().any(|word| lower.trim_start().starts_with(word));
        let prompt_end = lower.find([':', '?', '>']).map_or(lower.len(), |end| end + 1);
        let (prompt, rest) = lower.split_at(if is_prompted { prompt_end } else { 0 });
        let mut clauses: Vec<_> =
            [prompt].into_iter().chain(cut(rest)).filter_map(|text| self.clause(text)).collect();
        if let ([Token::Number(Some(value))], Some(last)) = (&tokens(rest)[..], clauses.last_mut()) {
            // Its outline is that of no other clause.
            (last.outline, last.meaning, last.is_numbered) = ("#".into(), Meaning::Bare(*value), false);
        }
        clauses
    }

    /// `None` if it has neither a word nor a number.
    fn clause(&mut self, text: &str) -> Option<Clause> {
        let (outline, mut numbers) = outline_of(text);
        if outline.is_empty() {
            return None;
        }
        if self.0.len() == MOST_REMEMBERED {
            self.0.clear();
        }
        let key = if outline.len() > LONGEST_OUTLINE { "" } else { &outline };
        if !self.0.contains_key(key) {
            self.0.insert(key.into(), look_up(key));
        }
        let Match { kind, roles } = &self.0[key];

        let (mut size, mut total) = (None, None);
        for &(role, place) in roles {
            match (role, place.and_then(|place| numbers[place])) {
                (Role::Size { is_firm }, Some(value)) => size = Some(StatedSize { value, is_firm }),
                (Role::Total, Some(value)) => total = Some(value),
                (_, None) => numbers.push(None),
            }
        }
        let may_be_classes = ["unique", "distinct", "fundamental"].iter().any(|word| outline.contains(word));
        let meaning = match (kind, total) {
            (Some(Kind::Time | Kind::Statistic | Kind::Ending), _) => Meaning::Harmless,
            (Some(Kind::Size), _) if size.is_some() => Meaning::Harmless,
            (Some(Kind::Total | Kind::Heading), Some(value)) => Meaning::Total { value, may_be_classes },
            (Some(Kind::Denial), _) => Meaning::Total { value: 0, may_be_classes },
            (Some(Kind::Row), Some(total)) => {
                size.take().map_or(Meaning::Unknown, |size| Meaning::Row { size: size.value, total })
            }
            _ => Meaning::Unknown,
        };
        // After a prompt in words that are not known, as in `Ingrese N: 1:`, that is the first record's number.
        size = size.filter(|size| meaning != Meaning::Unknown || size.value > 1);
        let is_numbered = matches!(kind, None | Some(Kind::Heading | Kind::Mention))
            && outline.contains('#')
            && roles.iter().all(|&(_, place)| place != Some(0));
        let is_prompt = *kind == Some(Kind::Prompt);
        Some(Clause { outline, meaning, size, numbers, is_numbered, is_prompt })
    }
}

fn outline_of(text: &str) -> (String, Vec<Option<u128>>) {
    let is_negative = |(at, _)| {
        let (before, after): (&str, &str) = text.split_at(at);
        !before.ends_with(|c: char| c.is_alphanumeric() || c == '-')
            && after[1..].starts_with(char::is_numeric)
    };
    let has_negative = text.match_indices('-').any(is_negative);
    let (mut outline, mut numbers) = (String::new(), Vec::new());
    for token in tokens(text) {
        let (piece, number) = match token {
            Token::Number(_) | Token::Stamp(_) if has_negative => ("-", Some(None)),
            Token::Number(value) => ("#", Some(value)),
            Token::Stamp(value) => ("~", Some(value)),
            Token::Word(word) => (word, None),
            Token::Sign('×') => ("x", None),
            Token::Sign(_) => continue,
        };
        outline.extend([piece, " "]);
        numbers.extend(number);
    }
    (outline, numbers)
}

fn cut(text: &str) -> Vec<&str> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let follows_digit = before.ends_with(char::is_numeric);
        let is_end = match c {
            '|' | '[' | ']' | '{' | '}' | '\n' => true,
            ',' | ';' => !(follows_digit && after.starts_with(char::is_numeric)),
            '.' | '!' => after.starts_with(' ') && !before.ends_with("no"),
            '(' => {
                before.ends_with(' ')
                    && after.chars().take(60).take_while(|&c| c != ')').any(char::is_numeric)
            }
            // A gap before the next label, as in `Total: 2   Time: 3`.
            ' ' | '\t' if follows_digit && (c == '\t' || after.starts_with(' ')) => {
                let next = after.trim_start();
                next.starts_with(char::is_alphabetic)
                    && next.trim_start_matches(char::is_alphabetic).starts_with([':', '='])
            }
            _ => false,
        };
        if is_end {
            clauses.push(&text[start..at]);
            start = at + c.len_utf8();
        }
    }
    clauses.push(&text[start..]);
    clauses
}
