//! A SAT or pseudo-Boolean solver's model of an exported formula.
//!
//! ```text
//! c comments              SAT
//! s SATISFIABLE           -1 2 -3 ... 0           v -x1 x2 -x3 ...
//! v -1 2 -3 ... 0
//! ```

use super::listing::{Boards, CUT_SHORT, Shape, one_per_row};
use super::phrase::Phrase;

#[derive(Default)]
pub(super) struct Model {
    /// The latest line that was seen, and whether it is a comment.
    line: (u64, bool),
    /// The model that has begun: its first line, its true variables, and the highest of any.
    start: Option<u64>,
    trues: Vec<usize>,
    variables: usize,
    /// Whether it has had variable 1, which would then begin another model.
    has_first: bool,
    /// Plain numbers end with a 0, or else with all the squares there. Names just end.
    awaits_zero: bool,
}

fn words(phrase: &Phrase) -> impl Iterator<Item = &str> {
    // `Total: 2` is no model with a label.
    let first = Some(phrase.label_len()).filter(|&first| phrase.fields(first).nth(3).is_some());
    phrase.fields(first.unwrap_or(0)).map(|token| phrase.spelling(token))
}

fn begins_with(phrase: &Phrase, word: &str) -> bool {
    !phrase.bracketed
        && phrase.fields(0).next().is_some_and(|first| phrase.spelling(first).eq_ignore_ascii_case(word))
}

/// Each variable with its value, if the phrase has nothing else.
fn literals(phrase: &Phrase) -> Option<Vec<(usize, bool)>> {
    let literal = |word: &str| {
        let name = word.strip_prefix(['-', '~']);
        let digits = name.unwrap_or(word);
        Some((digits.strip_prefix(['x', 'X']).unwrap_or(digits).parse().ok()?, name.is_none()))
    };
    words(phrase).skip(begins_with(phrase, "v").into()).map(literal).collect()
}

impl Model {
    /// Whether a text is a solver's. Only a model has false variables that count up.
    pub(super) fn is_in(sample: &[Phrase]) -> bool {
        let counts_up = |literals: Vec<(usize, bool)>| {
            let is_next = |three: &[(usize, bool)]| {
                (0..3).all(|i| three[i].0.checked_sub(i) == Some(three[0].0)) && !three[1].1 && !three[2].1
            };
            literals.windows(3).any(is_next)
        };
        let has_verdict = sample.iter().any(|phrase| begins_with(phrase, "s") || begins_with(phrase, "sat"));
        let is_tiny = |phrase: &Phrase, literals: &[_]| {
            has_verdict && begins_with(phrase, "v") && (1..4).contains(&literals.len())
        };
        let is_model = |phrase: &Phrase| {
            literals(phrase).is_some_and(|literals| is_tiny(phrase, &literals) || counts_up(literals))
        };
        sample.iter().any(is_model)
            || (sample.len() > 100
                && sample.iter().filter(|phrase| begins_with(phrase, "c")).count() > sample.len() / 2)
    }

    fn rows(&self, n: usize) -> Vec<Vec<u32>> {
        let mut rows = vec![Vec::new(); n];
        let squares = self.trues.iter().map(|variable| variable - 1).take_while(|square| square / n < n);
        squares.for_each(|square| rows[square / n].push((square % n) as u32));
        rows
    }

    /// The size at which the first N² variables have one queen in each row. No solution has two such sizes.
    fn size(&self) -> Option<usize> {
        let fits = |&n: &usize| {
            let in_rows = self.trues.iter().map(|variable| (variable - 1) / n).take_while(|&row| row < n);
            in_rows.eq(0..n)
        };
        // The first variable alone would pass for the board of size 1.
        let least = if self.variables > 3 { 2 } else { 1 };
        let root = self.variables.isqrt();
        (least..=root.min(self.trues.len()))
            .rfind(fits)
            .or((root * root == self.variables && root <= 1 << 16).then_some(root))
    }

    fn finish(&mut self, boards: &mut Boards) {
        let Some(line) = self.start else { return };
        self.trues.sort_unstable();
        self.trues.dedup();
        let columns =
            match boards.wanted_size.filter(|&n| n <= self.variables.min(1 << 16)).or_else(|| self.size()) {
                size if self.awaits_zero
                    && size.is_none_or(|n| {
                        n * n > self.variables || (n == 1 && boards.wanted_size.is_none())
                    }) =>
                {
                    Err(CUT_SHORT.into())
                }
                Some(n @ 1..) => one_per_row(&self.rows(n)),
                _ => Err("at no size does the model have one queen in each row".into()),
            };
        boards.push(line, columns);
        *self = Self { line: self.line, ..Self::default() };
    }
}

impl Shape for Model {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        if phrase.line != self.line.0 {
            self.line = (phrase.line, begins_with(phrase, "c"));
        }
        if self.line.1 {
            // Brackets in comments may join several lines into one phrase.
            self.line.0 += phrase.text.matches('\n').count() as u64;
            return phrase.text.split('\n').skip(1).all(|line| line.starts_with(['c', 'C']));
        }
        let Some(literals) = literals(phrase).filter(|literals| !literals.is_empty()) else { return false };
        self.awaits_zero = !phrase.text.contains(['x', 'X']);
        for (variable, value) in literals {
            if variable == 0 {
                self.awaits_zero = false;
                self.finish(boards);
                continue;
            }
            if variable == 1 && std::mem::replace(&mut self.has_first, true) {
                let awaits_zero = self.awaits_zero;
                self.finish(boards);
                (self.has_first, self.awaits_zero) = (true, awaits_zero);
            }
            self.start.get_or_insert(phrase.line);
            self.variables = self.variables.max(variable);
            self.trues.extend(value.then_some(variable));
        }
        true
    }

    fn interrupt(&mut self, boards: &mut Boards) {
        self.finish(boards);
    }
}
