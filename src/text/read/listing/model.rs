//! A SAT or pseudo-Boolean solver's model of an exported formula.
//!
//! ```text
//! c comments              SAT
//! s SATISFIABLE           -1 2 -3 ... 0           v -x1 x2 -x3 ...
//! v -1 2 -3 ... 0
//! ```

use super::lists::fields;
use super::record::{Part, Record, malformed};
use crate::base::square::Square;
use crate::board::Fault;
use crate::text::read::phrase::Phrase;

/// The largest size whose squares a model is searched for.
const LARGEST: usize = 1 << 16;

#[derive(Clone, Default)]
pub(super) struct Model {
    wanted_size: Option<usize>,
    /// The model that has begun: its first line, its true variables, and the highest of any.
    start: Option<u64>,
    trues: Vec<usize>,
    variables: usize,
    /// Whether it has had variable 1, which would then begin another model.
    has_first: bool,
    /// Plain numbers end with a 0, or else with all the squares there. Names just end.
    awaits_zero: bool,
}

/// Each variable with its value, if the phrase has nothing else.
fn literals(phrase: &Phrase) -> Option<Vec<(usize, bool)>> {
    let literal = |word: &&str| {
        let name = word.strip_prefix(['-', '~']);
        let digits = name.unwrap_or(word);
        Some((digits.strip_prefix(['x', 'X']).unwrap_or(digits).parse().ok()?, name.is_none()))
    };
    match &fields(phrase.body())[..] {
        // A lone number is a total.
        [] => None,
        [only] if *only != "0" && !only.starts_with('-') => None,
        ["v" | "V", words @ ..] | words => words.iter().map(literal).collect(),
    }
}

impl Model {
    /// The shape of a phrase that begins a model. Only a model has false variables that count up.
    pub(super) fn of(phrase: &Phrase, wanted_size: Option<usize>) -> Option<Self> {
        let literals = literals(phrase)?;
        let is_next = |two: &[(usize, bool)]| !two[0].1 && !two[1].1 && two[1].0.wrapping_sub(two[0].0) == 1;
        let is_tiny = phrase.text.starts_with("v ") && literals.len() < 4;
        (is_tiny || literals.windows(2).any(is_next)).then(|| Self { wanted_size, ..Self::default() })
    }

    pub(super) fn take(&mut self, phrase: &Phrase, parts: &mut Vec<Part>) -> Option<()> {
        let literals = literals(phrase).filter(|_| self.start.is_some() || phrase.text.trim() != "0")?;
        parts.extend(phrase.inside.as_ref().map(|inside| Part::Text(phrase.text[..inside.start].into())));
        for (variable, value) in literals {
            if variable == 0 || (variable == 1 && self.has_first) {
                self.awaits_zero &= variable != 0;
                parts.extend(self.end().map(Part::Record));
            }
            if variable > 0 {
                self.awaits_zero = !phrase.body().contains(['x', 'X']);
                self.has_first |= variable == 1;
                self.start.get_or_insert(phrase.line);
                self.variables = self.variables.max(variable);
                self.trues.extend(value.then_some(variable));
            }
        }
        if phrase.inside.is_some() {
            parts.extend(self.end().map(Part::Record));
        }
        Some(())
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
        let is_square = root * root == self.variables && root <= LARGEST;
        (least..=root.min(self.trues.len())).rfind(fits).or(is_square.then_some(root))
    }

    pub(super) fn end(&mut self) -> Option<Record> {
        let line = self.start?;
        self.trues.sort_unstable();
        self.trues.dedup();
        let size = self.wanted_size.filter(|&n| n <= self.variables.min(LARGEST)).or_else(|| self.size());
        let lacks_squares =
            size.is_none_or(|n| n * n > self.variables || (n == 1 && self.wanted_size.is_none()));
        let record = match size {
            _ if self.awaits_zero && lacks_squares => Record::faulty(line, Fault::Cut),
            Some(n @ 1..) => {
                let squares =
                    self.trues.iter().map(|variable| Square::new((variable - 1) / n, (variable - 1) % n));
                Record::of_squares(line, n, squares.take_while(|square| square.row < n).collect())
            }
            _ => Record::faulty(line, malformed("no-queen", "at no size has the model a queen in each row")),
        };
        *self = Self { wanted_size: self.wanted_size, ..Self::default() };
        Some(record)
    }
}
