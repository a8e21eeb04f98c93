//! Pairs of a row and a column: `queen(1,2)`, `{0: 1, 1: 3}`, `Row 1: column 2` or `b4 d3`.
//!
//! No list of wordings is needed. A pair is two numbers with the same text around them as the other pairs have.
//!
//! ```text
//! Queen 1 is in row 0, column 1 now        {0: 1, 1: 3}
//! ╰───── lead ─────╯╰── core ──╯╰tail       core╯╰link
//! ```

use std::collections::HashSet;

use super::record::{Part, Record, malformed};
use crate::base::square::{Square, file_name};
use crate::text::read::cells::ordinal;
use crate::text::read::phrase::{Phrase, outline, outlined};

#[derive(Clone, Default)]
pub(super) struct Pairs {
    /// Whether the first of each is a file, as in chess.
    are_squares: bool,
    /// Outlines. The tail is only its letters.
    lead: String,
    core: String,
    link: Option<String>,
    tail: String,
    /// The number of the first row, which need not be that of the first column.
    first_row: Option<u32>,
    /// The board that has begun.
    line: u64,
    pairs: Vec<[u32; 2]>,
    firsts: HashSet<u32>,
}

/// The text with each square such as `b4` or `Qb4` as two numbers, ` 2^4`.
fn with_numbers(text: &str) -> String {
    let pieces = || text.split_inclusive(|c: char| c.is_ascii_digit());
    let letters = |piece: &str| piece.bytes().rev().skip(1).take_while(u8::is_ascii_alphabetic).count();
    let start = |piece: &str| piece.len().saturating_sub(letters(piece) + 1);
    // No solution has all its queens on files that begin with a Q.
    let has_names =
        pieces().all(|piece| letters(piece) == 0 || piece[start(piece)..].starts_with(['Q', 'q']));
    let rewrite = |piece: &str| {
        let rank = piece.strip_suffix(|c: char| c.is_ascii_digit())?.len();
        let (_, file) = ordinal(piece.get(start(piece) + usize::from(has_names)..rank)?)?;
        Some(format!("{} {file}^{}", &piece[..start(piece)], &piece[rank..]))
    };
    pieces().map(|piece| rewrite(piece).unwrap_or_else(|| piece.into())).collect()
}

fn letters(text: &str) -> String {
    text.matches(char::is_alphabetic).collect()
}

impl Pairs {
    /// The shape of the pairs in `phrase`, which are several, or else go on in `next`.
    pub(super) fn of(phrase: &Phrase, next: Option<&Phrase>) -> Option<Self> {
        let shape = |(are_squares, are_several): (bool, bool)| {
            let model =
                if are_several { &phrase.text } else { next.map(|next| &next.text[next.label_start..])? };
            let model = if are_squares { outline(&with_numbers(model)) } else { outline(model) };
            let gaps: Vec<_> = model.split('0').collect();
            let [before @ .., glue, tail] = &gaps[..] else { return None };
            let link = before.last().filter(|_| are_several).map(|&link| link.to_owned());
            let lead = link.as_deref().map_or_else(|| before.join("0"), letters);
            let lead = lead.trim_start_matches([',', ';', '.']).into();
            let is_list = link.as_deref() == Some(glue) || *glue == "." || (!are_several && gaps.len() > 4);
            let shape = Self {
                are_squares,
                lead,
                core: format!("0{glue}0"),
                link,
                tail: letters(tail),
                ..Self::default()
            };
            let (_, pairs) = shape.pairs_in(phrase).filter(|_| !is_list && are_squares == (*glue == "^"))?;
            (pairs.len() > 2 || !are_several).then_some(shape)
        };
        [(false, true), (true, true), (false, false), (true, false)].into_iter().find_map(shape)
    }

    /// The text before the pairs that a phrase ends with, and those pairs.
    fn pairs_in(&self, phrase: &Phrase) -> Option<(String, Vec<[u32; 2]>)> {
        let text = if self.are_squares { with_numbers(&phrase.text) } else { phrase.text.clone() };
        let whole = outline(&text);
        let (body, tail) = whole.split_at(whole.rfind('0')? + 1);
        let (mut rest, mut count) =
            (body.strip_suffix(&self.core).filter(|_| letters(tail) == self.tail)?, 1);
        while let Some(earlier) =
            self.link.as_ref().and_then(|link| rest.strip_suffix(link)?.strip_suffix(&self.core))
        {
            (rest, count) = (earlier, count + 1);
        }
        // Words before a lone pair say something else about it.
        let label = rest
            .strip_suffix(&self.lead)
            .filter(|label| count > 1 || !label.ends_with(char::is_alphanumeric))?;
        let is_lone = count == 1 && self.link.is_some() && label.contains(char::is_alphanumeric);
        let label_len = outlined(&text).take(label.chars().count()).last().map_or(0, |(_, at)| at.end);
        let numbers =
            outlined(&text).filter(|(c, _)| *c == '0').map(|(_, at)| text[at].parse().unwrap_or(u32::MAX));
        let numbers: Vec<_> = numbers.skip(rest.matches('0').count()).collect();
        (!is_lone && !label.ends_with('-'))
            .then(|| (text[..label_len].into(), numbers.as_chunks().0.to_vec()))
    }

    pub(super) fn take(&mut self, phrase: &Phrase, parts: &mut Vec<Part>) -> Option<()> {
        let (label, pairs) = self.pairs_in(phrase)?;
        if label.contains(|c: char| c.is_alphanumeric() || "[](){}".contains(c)) {
            parts.extend(self.end().map(Part::Record));
        }
        parts.push(Part::Text(label));
        for (at, pair) in pairs.into_iter().enumerate() {
            // A row that comes again begins the next board, unless it is a fault within one line.
            let may_end = (phrase.begins_line && at == 0) || (self.link.is_none() && self.firsts.len() > 3);
            if may_end && self.firsts.contains(&pair[0]) {
                parts.extend(self.end().map(Part::Record));
            }
            self.line = if self.pairs.is_empty() { phrase.line } else { self.line };
            self.firsts.insert(pair[0]);
            self.pairs.push(pair);
        }
        Some(())
    }

    pub(super) fn end(&mut self) -> Option<Record> {
        let (mut pairs, _) = (std::mem::take(&mut self.pairs), std::mem::take(&mut self.firsts));
        if self.are_squares || ["row", "r", "y"].contains(&&letters(&self.core)[..]) {
            pairs.iter_mut().for_each(|pair| pair.reverse());
        }
        let (size, least) = (pairs.len(), pairs.iter().map(|&[row, _]| row.min(1)).min()?);
        let first_row = if size > 3 { *self.first_row.get_or_insert(least) } else { least };
        let square = |&[row, column]: &[u32; 2]| match [row.wrapping_sub(first_row), column]
            .map(|line| line as usize)
        {
            [rank, file] if self.are_squares && (rank >= size || file > size || row == 0) => {
                Err(format!("{}{row}", file_name(file - 1)))
            }
            [rank, file] if self.are_squares => Ok(Square::new(size - 1 - rank, file - 1)),
            [from_top, column] if from_top < size => Ok(Square::new(from_top, column)),
            _ => Err(format!("row {row}")),
        };
        Some(match pairs.iter().map(square).collect() {
            Ok(queens) => {
                Record { is_numbered: !self.are_squares, ..Record::of_squares(self.line, size, queens) }
            }
            Err(place) => Record {
                size,
                ..Record::faulty(self.line, malformed("off-board", place + " is off the board"))
            },
        })
    }
}
