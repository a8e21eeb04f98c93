//! Chooses the shape of a listing, once, from how it begins.

use super::grids::{Grids, Placements, Queen};
use super::lists::{self, Lists};
use super::pairs::{Pairs, pairs};
use super::shape::{Boards, Shape};
use crate::notation::phrase::Phrase;
use crate::notation::{Format, fen};

/// What a phrase suggests on its own. Those that leave more doubt come later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clue {
    Placement,
    Row,
    Matrix,
    List,
    Pairs,
    Digits,
    SignRow,
    OnePair,
    /// Column labels, or else a very wrong solution.
    Ascending,
    Number,
}

impl Clue {
    pub(super) fn of(phrase: &Phrase) -> Option<Self> {
        if phrase.is_blank() || phrase.is_name() {
            return None;
        }
        let (queen, numbers) = (Queen::of(phrase), lists::numbers(phrase).unwrap_or_default());
        Some(match pairs(phrase).map_or(0, |pairs| pairs.len()) {
            _ if !phrase.long_list.is_empty() => Self::List,
            _ if phrase.names_columns() && numbers.len() != 2 => {
                return (numbers.len() > 2).then_some(Self::Ascending);
            }
            _ if fen::placement(phrase).is_some_and(|placement| placement.contains(['Q', 'q'])) => {
                Self::Placement
            }
            _ if queen == Some(Queen::Letter) => Self::Row,
            _ if queen == Some(Queen::One) && (numbers.len() != 1 || phrase.label_len() == 0) => Self::Matrix,
            _ if numbers.len() > 2 => Self::List,
            2.. => Self::Pairs,
            _ if lists::is_run_together(phrase) => Self::Digits,
            _ if matches!(queen, Some(Queen::Sign(_))) => Self::SignRow,
            1 => Self::OnePair,
            _ if numbers.len() == 1 && phrase.fields(0).count() == 1 => Self::Number,
            _ => return None,
        })
    }

    fn is_drawn(self) -> bool {
        matches!(self, Self::Row | Self::Matrix | Self::SignRow)
    }

    fn suits(self, format: Option<Format>) -> bool {
        match format {
            None => true,
            Some(Format::Fen) => self == Self::Placement,
            Some(format) => self != Self::Placement && self.is_drawn() == format.draws_board(),
        }
    }

    /// Whether it is clearly a solution, but not in `format`.
    pub(super) fn is_other_than(self, format: Format) -> bool {
        self <= Self::Pairs && !self.suits(Some(format))
    }
}

/// The shape that most of the clear clues suggest, or else the least doubtful clue.
pub(super) fn choose(
    clues: &[(Clue, &Phrase)],
    format: Option<Format>,
    boards: &mut Boards,
) -> Option<Box<dyn Shape>> {
    let examples =
        |wanted: Clue| clues.iter().filter(move |(clue, _)| *clue == wanted).map(|(_, phrase)| *phrase);
    let weight = |clue: Clue| match examples(clue).count() {
        // A size or a total can look like a row of a matrix, or like a pair.
        1 if clue == Clue::Matrix && clues.len() > 1 => 0,
        ..4 if clue == Clue::OnePair => 0,
        count if clue <= Clue::Pairs => 1 + count,
        _ => 1,
    };
    if format == Some(Format::Fen) {
        return Some(Box::new(Placements::like(&examples(Clue::Placement).collect::<Vec<_>>(), boards)));
    }
    let mut kinds: Vec<_> = clues.iter().map(|(clue, _)| *clue).filter(|clue| clue.suits(format)).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let best = kinds.into_iter().rev().max_by_key(|&clue| weight(clue))?;
    let mut examples: Vec<_> = examples(best).collect();
    if best == Clue::Number {
        // The longest is the likeliest to be columns run together.
        examples.sort_by_key(|phrase| std::cmp::Reverse(phrase.text.trim().len()));
    }
    Some(match best {
        Clue::Placement => Box::new(Placements::like(&examples, boards)),
        _ if best.is_drawn() => Box::new(Grids::like(&examples, boards)),
        Clue::OnePair
            if weight(best) == 0 && lists::numbers(examples[0]).is_some_and(|two| two.len() == 2) =>
        {
            Box::new(Lists::like(&examples, boards))
        }
        Clue::Pairs | Clue::OnePair => Box::new(Pairs::like(&examples, boards)),
        _ => Box::new(Lists::like(&examples, boards)),
    })
}
