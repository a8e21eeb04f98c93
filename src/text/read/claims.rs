//! What a listing says about its own boards: their size, and how many there are.

use std::collections::VecDeque;

use super::listing::Entry;
use super::phrase::Phrase;

/// A total that a listing states, and that is not the number of boards that it shows.
///
/// It is right only if it is the board's count, which a reader does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatedTotal {
    /// Its line, from 1.
    pub line: u64,
    /// What it says.
    pub total: u128,
    /// The size that it is about, if the text tells.
    pub size: Option<usize>,
    /// Whether a word such as "unique" says that it may be a count of classes.
    pub may_be_classes: bool,
}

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

/// Holds the boards to the claims, in the order of their lines.
#[derive(Default)]
pub(super) struct Claims {
    /// The size that a board must have, and whether the text has said so.
    pub size: Option<usize>,
    is_stated: bool,
    /// The size that was named last since the latest board.
    mention: Option<usize>,
    /// The boards so far, and those of them that came before the present size.
    boards: u128,
    earlier_boards: u128,
    /// The totals that only the end of this size can settle. Of those that keep up with the boards, the latest.
    open: Vec<StatedTotal>,
    running: Option<StatedTotal>,
    pub unexplained: Vec<StatedTotal>,
}

impl Claims {
    /// Takes the claims up to the entry's line, and makes the entry a fault if it has an odd size.
    pub(super) fn judge(
        &mut self,
        entry: &mut Entry,
        claims: &mut VecDeque<(u64, Claim)>,
        checks_size: bool,
    ) {
        let found = entry.columns.as_ref().ok().map(Vec::len);
        let mut required = None;
        let mut is_named = false;
        while let Some(&(line, claim)) = claims.front().filter(|(line, _)| *line <= entry.line) {
            claims.pop_front();
            match claim {
                Claim::Number(number) if found.is_some_and(|size| size as u128 == number) => is_named = true,
                Claim::Number(number) if self.keeps_up(number) => {}
                Claim::Size(size) => (required, self.mention) = (Some((size, line)), Some(size)),
                _ => self.note(line, claim),
            }
        }
        is_named |= self.mention.take().is_some_and(|size| Some(size) == found);
        let stated = required.map(|(size, _)| size).or(found.filter(|_| is_named));
        if stated.is_some() && (self.is_stated || self.boards == 0) {
            if stated != self.size && self.boards > 0 {
                self.end_size();
            }
            (self.size, self.is_stated) = (stated, true);
        }
        self.size = self.size.or(found);
        self.boards += 1;
        match (found.filter(|_| checks_size), required, self.size) {
            (Some(found), Some((size, line)), _) if found != size => {
                entry.columns = Err(format!("the board has size {found}, but line {line} says {size}"));
            }
            (Some(found), _, Some(size)) if found != size => {
                entry.columns = Err(format!("the board has size {found}, where others have {size}"));
            }
            _ => {}
        }
    }

    /// Whether it is the number of the latest board or of the next.
    fn keeps_up(&self, number: u128) -> bool {
        [self.boards, self.boards - self.earlier_boards]
            .iter()
            .any(|&shown| number == shown || number == shown + 1)
    }

    fn note(&mut self, line: u64, claim: Claim) {
        let (total, may_be_classes) = match claim {
            Claim::Size(size) | Claim::Mention(size) => return self.mention = Some(size),
            Claim::Total { total, may_be_classes } => (total, may_be_classes),
            Claim::Number(total) => (total, false),
        };
        let stated = StatedTotal { line, total, size: self.mention, may_be_classes };
        if self.keeps_up(total) && self.mention.is_none_or(|size| Some(size) == self.size) {
            self.running = Some(stated);
        } else {
            self.open.push(stated);
        }
    }

    fn end_size(&mut self) {
        let shown = [self.boards, self.boards - self.earlier_boards];
        for mut stated in self.open.drain(..).chain(self.running.take()) {
            // A title may name any size, unless the text is known to state them.
            let is_trusted = self.is_stated || self.boards == 0;
            stated.size = stated.size.filter(|_| is_trusted).or(self.size);
            if self.boards == 0 || stated.size != self.size || !shown.contains(&stated.total) {
                self.unexplained.push(stated);
            }
        }
        self.earlier_boards = self.boards;
    }

    /// Takes the claims after the last board. Of two numbers in a text without boards, the first is the size.
    pub(super) fn finish(&mut self, claims: &mut VecDeque<(u64, Claim)>) {
        if let (0, [(_, first @ Claim::Number(_)), _, ..]) = (self.boards, claims.make_contiguous())
            && let Claim::Number(size) = *first
        {
            *first = Claim::Size(size.try_into().unwrap_or(usize::MAX));
        }
        for (line, claim) in claims.drain(..) {
            self.note(line, claim);
            // No board follows, so each must be right as it stands.
            if matches!(claim, Claim::Total { .. } | Claim::Number(_)) {
                self.open.extend(self.running.take_if(|running| running.line == line));
            }
        }
        self.end_size();
    }
}
