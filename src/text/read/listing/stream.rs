//! Columns with nothing to mark where a board ends: one on each line, or wrapped.

use super::lists::{fields, number};
use super::record::{Part, Record, is_permutation};
use crate::text::read::phrase::Phrase;

#[derive(Clone)]
pub(super) struct Stream {
    size: usize,
    /// Whether the first number is the size, and has yet to come.
    awaits_size: bool,
    line: u64,
    numbers: Vec<u32>,
}

fn numbers(phrase: &Phrase) -> Option<Vec<u32>> {
    fields(&phrase.text).into_iter().map(number).collect()
}

impl Stream {
    pub(super) fn new(opening: &[Phrase], size: usize) -> Self {
        let start: Vec<_> = opening.iter().filter_map(numbers).flatten().take(size + 1).collect();
        let awaits_size = start.len() > size && start[0] as usize == size && !is_permutation(&start[..size]);
        Self { size, awaits_size: awaits_size && is_permutation(&start[1..]), line: 0, numbers: Vec::new() }
    }

    pub(super) fn take(&mut self, phrase: &Phrase, parts: &mut Vec<Part>) -> Option<()> {
        for number in numbers(phrase)?.into_iter().chain(phrase.long_list.iter().copied()) {
            self.line = if self.numbers.is_empty() { phrase.line } else { self.line };
            self.numbers.extend((!std::mem::take(&mut self.awaits_size)).then_some(number));
            if self.numbers.len() >= self.size {
                parts.extend(self.end().map(Part::Record));
            }
        }
        Some(())
    }

    pub(super) fn end(&mut self) -> Option<Record> {
        (!self.numbers.is_empty()).then(|| Record::list(self.line, std::mem::take(&mut self.numbers)))
    }
}
