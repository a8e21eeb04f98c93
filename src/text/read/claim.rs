//! What a line of a listing says about its boards: their size, or how many there are.

use super::phrase::Phrase;

#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// `N = 8`, which the next board must have.
    Size(usize),
    /// `8 queens` or `size: 8`, which it may have.
    Mention(usize),
    Total {
        total: u128,
        may_be_classes: bool,
    },
    /// A number on its own: the next board's number or size, or else a total.
    Number(u128),
}

/// The words and numbers of a text, in lower case. `14,200` is one number.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let is_break = |c: char| !c.is_alphanumeric() && c != '.';
    let mut is_group_due = false;
    for part in text.to_lowercase().split_inclusive(is_break) {
        let word = part.trim_end_matches(is_break).trim_end_matches('.');
        let is_number = word.parse::<u128>().is_ok();
        match words.last_mut() {
            Some(last) if is_group_due && is_number && word.len() == 3 => last.push_str(word),
            _ => words.extend((!word.is_empty()).then(|| word.into())),
        }
        is_group_due = is_number && word.len() <= 3 && part.ends_with([',', '\'', '\u{202f}']);
    }
    words
}

/// Whether what looks like several values is a total such as `2,279,184`.
pub(super) fn is_grouped_total(text: &str) -> bool {
    let is_long = |claim| matches!(claim, Claim::Total { total: 1000.., .. });
    text.contains(char::is_alphabetic) && text.contains(',') && Claim::all_in(text).any(is_long)
}

impl Claim {
    /// What some text that is no solution says. English decides, and in other languages only a bare number counts.
    pub(super) fn all_in(text: &str) -> impl Iterator<Item = Self> + use<> {
        let words = words(text);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_size = |word: &str| ["n", "size", "queens"].contains(&word);
        let size = (0..words.len()).find_map(|at| match words[at..] {
            [name, number, ..] if is_size(name) && name != "queens" => number.parse().ok(),
            ["of", "queens", number, ..] | [number, "queens" | "queen", ..] => number.parse().ok(),
            [square, ..] => square.split_once('x').filter(|(a, b)| a == b)?.0.parse().ok(),
            [] => None,
        });

        let says = |any: &[&str]| words.iter().any(|word| any.contains(word));
        let is_total_word =
            |word: &&str| ["total", "count", "solutions", "models", "found", "num"].contains(word);
        let labelled = match words[..] {
            ["found", _] => None,
            [ref label @ .., number] if !label.is_empty() && label.iter().all(is_total_word) => {
                number.parse().ok()
            }
            [.., name, number] if says(&["solutions"]) && (!is_size(name) || name == "queens") => {
                let is_value = text
                    .trim_end()
                    .trim_end_matches(|c: char| !c.is_alphabetic() && !":=".contains(c))
                    .ends_with([':', '=']);
                number.parse().ok().filter(|_| is_value || ["is", "are"].contains(&name))
            }
            _ => None,
        };
        let counted = (0..words.len()).find_map(|at| match words[at..] {
            _ if at > 0 && ["n", "size"].contains(&words[at - 1]) => None,
            ["1", "solution", ..] if says(&["found", "total"]) => Some(1),
            [number, "solutions", ..]
            | [number, "unique" | "distinct" | "total" | "valid", "solutions", ..] => number.parse().ok(),
            _ => None,
        });
        let is_other = says(&[
            "first",
            "max",
            "maximum",
            "most",
            "up",
            "limit",
            "every",
            "per",
            "partial",
            "candidate",
            "showing",
        ]);
        let is_time = says(&["time", "seconds", "sec", "s", "ms"]);
        let total = counted.or(labelled.filter(|_| !is_time)).filter(|_| !is_other);
        let may_be_classes = says(&["unique", "distinct", "fundamental"]);
        size.map(Self::Mention).into_iter().chain(total.map(|total| Self::Total { total, may_be_classes }))
    }

    pub(super) fn bare(phrase: &Phrase) -> Option<Self> {
        let [number] = &words(&phrase.text)[..] else { return None };
        phrase
            .fields(0)
            .all(|token| token.number().is_some())
            .then(|| number.parse().ok().map(Self::Number))?
    }
}
