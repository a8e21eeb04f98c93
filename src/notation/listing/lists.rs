//! A solution as a list of columns: `1 3 0 2`, `[2, 4, 1, 3]` or `2413`.

use super::prose::{has_topic, resembles_solution};
use super::shape::{Boards, EMPTY, Place, Shape, is_permutation};
use crate::error::Error;
use crate::notation::phrase::Phrase;
use crate::notation::row::{is_mostly_cells, strongest_border};
use crate::notation::token::{Border, Kind, Token};
use crate::notation::{at_line, excerpt};

/// What the solutions of a listing look like, taken from one that is whole.
#[derive(Default)]
pub(super) struct Lists {
    /// The outline of the text before the columns.
    label: String,
    place: Place,
    has_commas: bool,
    /// Whether all have an empty cell among their columns, as a spreadsheet's spacer leaves.
    has_spacer: bool,
    run_together: bool,
    /// If each line starts with its own number, that of the next.
    next_number: Option<u32>,
    /// Whether a number on its own has been a heading.
    has_number_headings: bool,
}

/// The number of tokens before the columns, which may follow a word as well as a colon.
fn label_len(phrase: &Phrase) -> usize {
    let last_word = || phrase.tokens.iter().rposition(|token| token.kind == Kind::Word);
    let is_word =
        |token: Token| token.kind == Kind::Word && !phrase.spelling(token).starts_with(char::is_numeric);
    match phrase.label_len() {
        0 if !phrase.bracketed && phrase.fields(0).next().is_some_and(is_word) => {
            last_word().map_or(0, |last| last + 1)
        }
        len => len,
    }
}

/// The numbers after any label, if there is nothing else.
pub(super) fn numbers(phrase: &Phrase) -> Option<Vec<u32>> {
    let first = label_len(phrase);
    let label_has_values =
        phrase.label_len() == 0 && phrase.fields(0).count() > 3 + phrase.fields(first).count();
    phrase.fields(first).map(Token::number).collect::<Option<_>>().filter(|_| !label_has_values)
}

/// The digits of a phrase that is one plain number after any label.
pub(super) fn digits(phrase: &Phrase) -> Option<Vec<u32>> {
    let mut fields = phrase.fields(label_len(phrase));
    let only = fields.next().filter(|_| fields.next().is_none())?;
    phrase.spelling(only).chars().map(|c| c.to_digit(10)).collect()
}

pub(super) fn is_run_together(phrase: &Phrase) -> bool {
    digits(phrase).is_some_and(|digits| digits.len() >= 4 && is_permutation(&digits))
}

impl Lists {
    /// `examples` are the first phrases that read as lists.
    pub(super) fn like(examples: &[&Phrase], boards: &mut Boards) -> Self {
        let lists: Vec<_> = examples.iter().filter_map(|phrase| Some((*phrase, numbers(phrase)?))).collect();
        let Some(&(first, ref columns)) =
            lists.iter().find(|(_, list)| is_permutation(list)).or(lists.first())
        else {
            return Self::default();
        };
        let next_number = match &lists[..] {
            [(_, a), (_, b), ..] if a.len() > 4 && b.len() == a.len() && a[0] <= 1 && b[0] == a[0] + 1 => {
                (is_permutation(&a[1..]) && is_permutation(&b[1..]) && !is_permutation(b)).then_some(a[0])
            }
            _ => None,
        };
        let has_gap = |phrase: &Phrase| {
            phrase.tokens.windows(3).any(|three| {
                three[2].is_field()
                    && three[..2].iter().all(|token| token.kind == Kind::Border(Border::Comma))
            })
        };
        let digits = digits(first);
        boards.size = digits.as_ref().map_or(columns.len() - usize::from(next_number.is_some()), Vec::len);
        Self {
            label: first.outline(label_len(first)),
            place: Place::of(first),
            has_commas: strongest_border(first) >= Some(Border::Comma),
            has_spacer: lists.len() > 1 && lists.iter().all(|(phrase, _)| has_gap(phrase)),
            run_together: digits.is_some(),
            next_number,
            has_number_headings: false,
        }
    }

    /// Where the columns begin, if the phrase stands as the solutions do and so is one whatever it holds.
    fn in_place(&self, phrase: &Phrase, boards: &Boards) -> Option<usize> {
        if let Some(first) = phrase.begins_as(&self.label) {
            // A prompt may come again with nothing after it.
            let is_due = phrase.fields(first).next().is_some() || self.label.contains("solution");
            return (is_due && !has_topic(phrase, first)).then_some(first);
        }
        let has_commas = || {
            let is_comma = |token: &&Token| matches!(token.kind, Kind::Border(Border::Comma | Border::Bar));
            self.has_commas
                && phrase.tokens.iter().filter(is_comma).count() + 1 == boards.size
                && phrase.fields(0).any(|token| token.kind != Kind::Word)
        };
        let has_digits = || {
            let digits = phrase.text.chars().filter_map(|c| c.to_digit(10));
            let is_one_word = || phrase.fields(0).map(Token::number).eq([None]);
            self.run_together
                && is_one_word()
                && phrase.text.matches('/').count() < 2
                && digits.clone().count() <= boards.size + 2
                && digits.filter(|&digit| boards.has_line(digit)).count() + 1 >= boards.size
        };
        let is_tag = || phrase.fields(0).map(|token| token.kind).eq([Kind::Word]);
        let is_in_brackets = self.label.is_empty() && self.place.holds(phrase, 0) && !is_tag();
        ((is_in_brackets || has_commas() || has_digits()) && phrase.label_len() == 0 && !has_topic(phrase, 0))
            .then_some(0)
    }

    /// Whether a number on its own is a size, a total or a heading, and not columns run together.
    fn is_aside(&mut self, phrase: &Phrase, digits: &[u32], boards: &Boards) -> bool {
        let is_short = !self.run_together || 2 * digits.len() <= boards.size;
        if is_run_together(phrase) {
            label_len(phrase) > 0 && !self.run_together
        } else if label_len(phrase) > 0 || !phrase.caption.is_empty() {
            let fits = digits.len() == boards.size && digits.iter().all(|&digit| boards.has_line(digit));
            !(self.run_together && fits && !self.label.is_empty())
        } else if boards.count == 0 {
            self.has_number_headings |= is_short;
            is_short
        } else {
            let is_total = phrase.text.trim().parse() == Ok(boards.count);
            boards.size > 1 && (is_total || (self.has_number_headings && is_short))
        }
    }

    fn columns(&mut self, phrase: &Phrase, first: usize, boards: &mut Boards) -> Result<Vec<u32>, String> {
        let (mut numbers, mut commas) = (Vec::with_capacity(phrase.tokens.len()), 0);
        for &token in &phrase.tokens[first..] {
            let row = numbers.len() + 1;
            match token.kind {
                Kind::Number(_) if commas > 1 && row > 1 && !self.has_spacer => {
                    return Err(format!("row {row} has no queen"));
                }
                Kind::Number(number) => {
                    numbers.push(number);
                    commas = 0;
                }
                Kind::Border(Border::Comma) => commas += 1,
                Kind::Border(_) | Kind::LineEnd => {}
                _ => return Err(format!("{} in row {row} is not a column", excerpt(phrase.spelling(token)))),
            }
        }
        if let [_] = numbers[..] {
            numbers = digits(phrase).unwrap_or(numbers);
            if numbers.len() == 1 && boards.size > 1 && numbers[0] <= 1 {
                return Err(format!("the solution has 1 column, where others have {}", boards.size));
            }
        }
        if let Some(due) = self.next_number.filter(|_| !numbers.is_empty()) {
            self.next_number = Some(due + 1);
            if numbers.remove(0) != due {
                return Err(format!("the line does not start with its number, {due}"));
            }
        }
        rebased(numbers, boards)
    }
}

impl Shape for Lists {
    fn name(&self) -> &'static str {
        "lists of columns"
    }

    fn takes_bare_lists(&self) -> bool {
        self.label.is_empty() && self.next_number.is_none()
    }

    fn take(&mut self, phrase: &mut Phrase, boards: &mut Boards) -> Result<bool, Error> {
        if !phrase.long_list.is_empty() {
            let columns = rebased(std::mem::take(&mut phrase.long_list), boards);
            boards.push(phrase.line, columns);
            return Ok(true);
        }
        let first = phrase.label_len();
        let is_clean = phrase.fields(first).all(|token| token.number().is_some());
        let is_list = is_clean && phrase.fields(first).nth(1).is_some();
        let is_header = (!is_list || self.next_number.is_some()) && phrase.names_columns();
        let first = match self.in_place(phrase, boards) {
            _ if is_header => return Ok(false),
            Some(first) => first,
            None if is_list => first,
            None => match digits(phrase).filter(|_| is_clean) {
                Some(digits) if self.is_aside(phrase, &digits, boards) => return Ok(false),
                Some(_) => first,
                None if resembles_solution(phrase, boards) && !is_mostly_cells(&phrase.text) => first,
                None => return Ok(false),
            },
        };
        // If the others have a word in front, it may be this one's first value that they have lost.
        let has_word = !self.label.is_empty() && !self.label.contains([':', '=', '>', '.']);
        if has_word && first == 0 {
            let cause = format!("{} lacks the word that other solutions begin with", excerpt(&phrase.text));
            return Err(at_line(phrase.line, cause));
        }
        let columns = self.columns(phrase, first, boards);
        boards.push(phrase.line, columns);
        Ok(true)
    }
}

fn rebased(mut numbers: Vec<u32>, boards: &mut Boards) -> Result<Vec<u32>, String> {
    if numbers.is_empty() {
        return Err(EMPTY.into());
    }
    let (n, base) = (numbers.len() as u32, boards.settle_base(&numbers, numbers.len()));
    if let Some(row) = numbers.iter().position(|&number| number < base || number - base >= n) {
        let (last, number) = (n - 1 + base, numbers[row]);
        return Err(format!(
            "column {number} in row {} is off the board, whose columns are {base} to {last}",
            row + 1
        ));
    }
    numbers.iter_mut().for_each(|number| *number -= base);
    Ok(numbers)
}
