//! Finds the record that fixes the shape of a listing.

use super::grids::Grids;
use super::lists::{Lists, numbers};
use super::model::Model;
use super::pairs::Pairs;
use super::record::{Part, Record, base_of, is_permutation};
use super::shape::{Shape, drawn_as, is_chosen};
use crate::base::error::Error;
use crate::board::Fault;
use crate::text::read::cells::{Border, is_border, is_rule, names_columns};
use crate::text::read::phrase::{Phrase, ends_label};
use crate::text::read::{Format, excerpt};

/// The counts up to N = 4 fit a board, so a table of them reads as a faulty one.
const FIRST_COUNTS: [u32; 5] = [1, 1, 0, 0, 2];

/// What the caller has said about a listing.
#[derive(Clone, Copy, Default)]
pub(super) struct Given {
    pub format: Option<Format>,
    pub size: Option<usize>,
    pub base: Option<u32>,
}

/// The shape of a listing, and what else the record that showed it fixes.
pub(super) struct First {
    pub shape: Shape,
    /// The phrase that it begins in, by its place and its line.
    pub at: usize,
    pub line: u64,
    pub size: usize,
    pub base: Option<u32>,
    /// Whether it has one queen in each row and each column.
    pub is_whole: bool,
}

/// The kind of record that these phrases begin, by the first that fits.
fn shape_of(phrases: &[Phrase], given: Given) -> Option<Shape> {
    let phrase = &phrases[0];
    let ahead =
        || phrases[1..].iter().take(8).take_while(|next| drawn_as(next).is_none() || is_rule(&next.text));
    let next = || ahead().find(|next| next.text.contains(char::is_alphanumeric));
    let is_header = names_columns(&phrase.text) && Border::Space.split(&phrase.text).len() > 3;
    match drawn_as(phrase) {
        // The board of size 1 is `Q` in FEN too.
        drawn if !is_chosen(drawn, given.format) && phrase.text.trim() != "Q" => None,
        Some(Format::Fen) => Some(Shape::Fen),
        Some(_) => Some(Shape::Grids(Grids::default())),
        None if phrase.is_comment() => None,
        None => (Model::of(phrase, given.size).map(Shape::Model))
            .or_else(|| Lists::of(phrase, given.size).map(Shape::Lists))
            .or_else(|| Pairs::of(phrase, next()).filter(|_| !is_header).map(Shape::Pairs)),
    }
}

/// The first record in a shape, that shape as it then is, and the phrases that it took.
fn first_record(fresh: Shape, phrases: &[Phrase], is_all: bool) -> Option<(Record, Shape, usize)> {
    let (mut shape, mut parts) = (fresh.clone(), Vec::new());
    let record = |part| if let Part::Record(record) = part { Some(record) } else { None };
    let ended = phrases.iter().position(|phrase| {
        let is_taken = shape.take(&mut phrase.clone(), &mut parts);
        parts.retain(|part| matches!(part, Part::Record(_)));
        !parts.is_empty() || (!is_taken && matches!(shape, Shape::Lists(_) | Shape::Fen))
    });
    let open = shape.end().filter(|_| is_all || ended.is_some());
    let len = ended.map_or(phrases.len(), |last| (last + usize::from(open.is_none())).max(1));
    let record = parts.into_iter().find_map(record).or(open)?;
    Some((record, if matches!(shape, Shape::Grids(_)) { shape } else { fresh }, len))
}

/// The first whole record or, if there is none, the first that is plainly a faulty one. `is_all` says that no phrase
/// follows.
pub(super) fn find(phrases: &[Phrase], is_all: bool, given: Given) -> Option<First> {
    let (mut faulty, mut at) = (None::<First>, 0);
    while at < phrases.len() {
        let Some(shape) = shape_of(&phrases[at..], given) else {
            at += 1;
            continue;
        };
        let Some((record, shape, len)) = first_record(shape, &phrases[at..], is_all) else { break };
        let Record { line, size, ref columns, is_numbered } = record;
        let numbers = columns.as_deref().unwrap_or_default();
        // Rising numbers may name the columns of a grid.
        let is_header = matches!(shape, Shape::Lists(_)) && numbers.is_sorted();
        let is_whole = size > 3 && columns.is_ok() && is_permutation(numbers) && !is_header;
        let fits = numbers.iter().all(|&number| number as usize <= size);
        let is_plain = match &shape {
            _ if size == 1 => given.size.unwrap_or(1) == 1 && fits && !phrases[at].is_cut,
            Shape::Lists(lists) if lists.is_joined => given.size == Some(size) && fits,
            Shape::Lists(_) => size > 2 || size == 0,
            Shape::Pairs(_) => {
                let is_table_of_counts = FIRST_COUNTS.windows(size.max(1)).any(|counts| counts == numbers);
                size > 3
                    && fits
                    && !is_table_of_counts
                    && columns.as_ref().err().map(Fault::code) != Some("off-board")
            }
            Shape::Grids(_) => size > 0,
            _ => true,
        };
        let found = First { shape, at, line, size, base: base_of(numbers).filter(|_| is_numbered), is_whole };
        if is_whole {
            return Some(found);
        }
        let is_weaker = |first: &First| {
            first.size <= 1 && size > 1
                || matches!((&first.shape, &found.shape), (Shape::Lists(_), Shape::Grids(_)))
        };
        if is_plain && faulty.as_ref().is_none_or(is_weaker) {
            faulty = Some(found);
        }
        at += len;
    }
    faulty
}

/// Refuses lists that would be called faulty, and may be right solutions in a shape that is not read.
pub(super) fn check_lists(phrases: &[Phrase], given: Given) -> Result<(), Error> {
    let is_cell = |phrase: &&Phrase| {
        let is_among_marks =
            !phrase.text.contains(char::is_alphanumeric) && !phrase.text.chars().all(is_border);
        phrase.inside.as_ref().is_some_and(|inside| inside.is_empty())
            && is_among_marks
            && !phrase.text.contains(ends_label)
    };
    if let Some(phrase) = phrases.iter().find(is_cell) {
        return Err(Error::Unaccounted(format!(
            "line {}: {} may be a row of cells",
            phrase.line,
            excerpt(&phrase.text)
        )));
    }
    let lists = phrases.iter().map(|phrase| (phrase, numbers(phrase))).filter(|(_, list)| !list.is_empty());
    let lists: Vec<_> = lists.skip_while(|(_, list)| list.len() < 3).take(1000).collect();
    let Some(((phrase, first), later)) = lists.split_first() else { return Ok(()) };
    let is_board = |list: &[u32]| {
        list.len() > 3 && given.size.is_none_or(|size| size == list.len()) && is_permutation(list)
    };
    let across: Vec<_> = lists.iter().flat_map(|(_, list)| list).copied().collect();
    let down: Vec<_> =
        lists.iter().filter(|(_, list)| list.len() == first.len()).map(|(_, list)| list[0]).collect();
    let highest = across.iter().max().map_or(0, |&highest| highest as usize);
    let is_wrapped = |n: usize| n != first.len() && across.get(..n).is_some_and(is_board);
    let halves = [0, 1].map(|from| first.iter().copied().skip(from).step_by(2).collect::<Vec<_>>());

    let quoted = format!("line {}: {}", phrase.line, excerpt(&phrase.text));
    let cause = match later.first() {
        Some((_, next)) if names_columns(&phrase.text) && !next.is_sorted() && given.format.is_none() => {
            "may name the columns, or be a faulty board"
        }
        _ if is_permutation(first) && given.size.is_none_or(|size| size == first.len())
            || phrase.body().contains(';') =>
        {
            return Ok(());
        }
        _ if is_wrapped(highest) || is_wrapped(highest + 1) => {
            return Err(Error::Unmarked(quoted + " may be part of a stream"));
        }
        _ if first[0] <= 1 && is_board(&first[1..]) => {
            "may begin with its own number, which needs a sign as in `1: 1 3 0 2`"
        }
        _ if halves.iter().all(|half| is_board(half)) => {
            "may be pairs, which need brackets as in `(0, 1) (1, 3)`"
        }
        _ if is_board(&down) => "may begin a table with a solution down each column",
        _ if first.iter().filter(|&&number| number > 0).count() <= 1 => "may be a row of cells",
        _ => return Ok(()),
    };
    Err(Error::Unaccounted(format!("{quoted} {cause}")))
}
