//! A board file that draws the board.

use std::ops::Range;

use super::marks::{BLANK, Content, Marks};
use super::phrase::Phrase;
use super::row::{Blanks, is_mostly_cells, is_rule, marks, strongest_border};
use super::token::Border;
use super::{at_line, excerpt};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::Board;

/// A row's cells, and where it is in the file, in words.
pub(super) type Row = (Vec<Content>, String);

/// The board, provided that the drawing can only mean one. Without `given` marks it has the usual ones.
pub(super) fn parse(phrases: &[Phrase], given: Option<Marks>) -> Result<Board, Error> {
    let read = |blanks| rows(phrases, blanks, given).and_then(|rows| build(&rows));
    let is_dotted = rows(phrases, Blanks::Padding, given)
        .iter()
        .flatten()
        .any(|(cells, _)| cells.contains(&Content::Free));
    let with_blanks = read(Blanks::Cells)
        .or_else(|error| read(Blanks::Framed).or_else(|_| read(Blanks::Ended)).map_err(|_| error));
    let board = match (read(Blanks::Padding), with_blanks, phrases.iter().find(|phrase| has_blank(phrase))) {
        (_, with_blanks, Some(_)) if !is_dotted => with_blanks,
        (Ok(marked), Ok(with_blanks), Some(blank)) if marked != with_blanks => {
            let sizes =
                format!("size {} if empty cells count, and {} if not", with_blanks.size(), marked.size());
            Err(at_line(
                blank.line,
                format!("the board has {sizes}; mark each free cell with a dot, or none"),
            ))
        }
        (Ok(_), Err(error), Some(_)) if phrases.iter().any(has_gap) => Err(error),
        (marked, with_blanks, _) => marked.or_else(|error| with_blanks.map_err(|_| error)),
    }?;
    if given.is_none() && seems_swapped(&board) {
        return Err(swapped(phrases));
    }
    Ok(board)
}

/// Whether a whole row or column is blocked, while none would be with the free and the blocked exchanged.
fn seems_swapped(board: &Board) -> bool {
    let n = board.size();
    let has_line_of = |is_blocked: bool| {
        let is_such = |square| !board.is_given(square) && board.allows(square) != is_blocked;
        let is_row = |row| (0..n).all(|column| is_such(Square::new(row, column)));
        let is_column = |column| (0..n).all(|row| is_such(Square::new(row, column)));
        (0..n).any(is_row) || (0..n).any(is_column)
    };
    has_line_of(true) && !has_line_of(false)
}

fn swapped(phrases: &[Phrase]) -> Error {
    let drawn = || phrases.iter().filter(|phrase| is_mostly_cells(&phrase.text));
    let commonest = |marks: &str| {
        let uses = |&mark: &char| drawn().map(|phrase| phrase.text.matches(mark).count()).sum::<usize>();
        marks.chars().max_by_key(uses).unwrap_or(BLANK)
    };
    let (free, blocked) = (commonest("*X#x"), commonest("_-·."));
    let line = drawn().next().map_or(1, |phrase| phrase.line);
    Error::OtherMarks {
        cause: format!(
            "line {line}: if {free} is blocked, a whole row or column of this drawing is, so {free} may mean free"
        ),
        likely: format!("{free}{blocked}Q"),
    }
}

/// Whether the phrase is a row with an empty cell.
fn has_blank(phrase: &Phrase) -> bool {
    let is_framed = strongest_border(phrase) == Some(Border::Bar) && !phrase.is_blank();
    let marks = marks(phrase, if is_framed { Blanks::Framed } else { Blanks::Cells });
    let is_row = marks.iter().all(|&(mark, _)| Content::from_char(mark).is_some());
    is_row && is_whole(phrase) && marks.iter().any(|&(mark, _)| mark == BLANK)
}

/// Refuses to skip a line of numbers, which may well say where queens stand.
pub(super) fn check_title(phrase: &Phrase) -> Result<(), Error> {
    let numbers: Option<Vec<_>> = phrase.fields(0).map(|token| token.number()).collect();
    if numbers.is_none_or(|numbers| numbers.len() < 2) {
        return Ok(());
    }
    let cause = format!("{} is neither a title nor a row such as .Q.x", excerpt(phrase.text.trim()));
    if phrase.fields(0).all(|token| token.number() <= Some(1)) {
        return Err(Error::OtherMarks {
            cause: at_line(phrase.line, cause).to_string(),
            likely: "10Q".into(),
        });
    }
    Err(at_line(phrase.line, cause))
}

/// Whether the phrase is more than the punctuation between the rows of an array.
fn is_whole(phrase: &Phrase) -> bool {
    phrase.bracketed
        || !phrase.is_blank()
        || (phrase.depth == 0 && !phrase.leads_on && phrase.lowest_depth == 0)
}

/// Whether a row has an empty cell between two marked ones.
fn has_gap(phrase: &Phrase) -> bool {
    let marks: String = marks(phrase, Blanks::Cells).into_iter().map(|(mark, _)| mark).collect();
    let is_row = marks.chars().all(|mark| Content::from_char(mark).is_some());
    is_row && strongest_border(phrase) > Some(Border::Tab) && marks.trim().contains(BLANK)
}

pub(super) fn rows(phrases: &[Phrase], blanks: Blanks, given: Option<Marks>) -> Result<Vec<Row>, Error> {
    let mut rows: Vec<(Vec<Content>, &Phrase)> = Vec::new();
    let is_title_rule = |(_, phrase): &(_, &Phrase)| {
        let is_boxed = phrase.text.contains('|') && phrase.text.contains(['#', '*']);
        is_rule(&phrase.text) && blanks == Blanks::Padding && !is_boxed
    };
    for phrase in phrases.iter().filter(|phrase| is_whole(phrase) && !phrase.names_columns()) {
        let content = |mark| {
            given.filter(|_| mark != BLANK).map_or(Content::from_char(mark), |marks| marks.content(mark))
        };
        let cell = |(mark, at)| content(mark).ok_or((mark, at));
        let is_unbordered = blanks != Blanks::Padding && strongest_border(phrase).is_none();
        match marks(phrase, blanks).into_iter().map(cell).collect::<Result<Vec<_>, _>>() {
            _ if is_unbordered && is_rule(&phrase.text) => {}
            Ok(cells) if cells.is_empty() => {}
            // Text before a final separator is no label of a row with one blank cell.
            Ok(cells)
                if cells == [Content::Free]
                    && phrase.text.contains(char::is_alphanumeric)
                    && phrase.text.trim_end().ends_with([',', ';']) => {}
            Ok(cells) => rows.push((cells, phrase)),
            Err(_) if is_rule(&phrase.text) => {}
            // A title, perhaps under a rule.
            Err(_) if !is_mostly_cells(&phrase.text) && rows.len() <= 1 && rows.iter().all(is_title_rule) => {
                check_title(phrase)?;
                rows.clear()
            }
            Err((_, at)) => {
                let position = phrase.text[..at].chars().count() + 1;
                let c = phrase.text[at..].chars().next().unwrap_or(BLANK);
                let cells = match given {
                    Some(Marks([free, blocked, queen])) => {
                        format!("{free} (free), {queen} (queen) or {blocked} (blocked)")
                    }
                    None => ". - _ or blank (free), Q (queen) or * x # (blocked)".into(),
                };
                let line = phrase.line;
                return Err(Error::Syntax(format!(
                    "line {line}, character {position}: unknown character {c:?}; a cell is {cells}"
                )));
            }
        }
    }
    // A rule above or below the board also reads as a row. It is dropped if it has another length
    // than the row next to it, and a square is left.
    let (len, text) = (rows.len(), |row: usize| rows[row].1.text.trim());
    let is_border =
        |edge: usize, inner: usize| is_title_rule(&rows[edge]) && text(edge).len() != text(inner).len();
    let is_square =
        |kept: &Range<usize>| rows[kept.clone()].iter().all(|(cells, _)| cells.len() == kept.len());
    let trimmed =
        (len > 2).then(|| usize::from(is_border(0, 1))..len - usize::from(is_border(len - 1, len - 2)));
    let kept = trimmed.filter(is_square).unwrap_or(0..len);
    Ok(rows.drain(kept).map(|(cells, phrase)| (cells, format!("line {}", phrase.line))).collect())
}

pub(super) fn build(rows: &[Row]) -> Result<Board, Error> {
    let Some((first, _)) = rows.first() else {
        return Err(Error::Syntax(
            "found no board: expected rows such as .Q.x, a FEN placement or a CSPLib parameter file".into(),
        ));
    };
    // The odd one out is the row to name, even if it is the first.
    let width =
        if rows.iter().any(|(cells, _)| cells.len() == rows.len()) { rows.len() } else { first.len() };
    if let Some((cells, place)) = rows.iter().find(|(cells, _)| cells.len() != width) {
        return Err(Error::Syntax(format!(
            "{place}: the row has {} cells, where others have {width}",
            cells.len()
        )));
    }
    if let Some((_, place)) = rows.last().filter(|_| rows.len() != width) {
        return Err(Error::Syntax(format!(
            "{place}: the board is not square: it ends with {} rows of {width} cells",
            rows.len()
        )));
    }
    let mut board = Board::new(width)?;
    for (row, (cells, _)) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            match cell {
                Content::Free => {}
                Content::Queen => board.place(Square::new(row, column))?,
                Content::Blocked => board.block(Square::new(row, column))?,
            }
        }
    }
    Ok(board)
}

/// `None` if a drawing of at most this size cannot show the board.
pub(super) fn write(board: &Board, largest: usize) -> Option<String> {
    let n = Some(board.size())
        .filter(|n| (1..=largest).contains(n) && board.excluded_diagonals().next().is_none())?;
    (!seems_swapped(board)).then_some(())?;
    let mut rows = vec![vec!['.'; n]; n];
    for (square, mark) in
        board.given().map(|square| (square, 'Q')).chain(board.blocked().map(|square| (square, 'x')))
    {
        let was = std::mem::replace(&mut rows[square.row][square.column], mark);
        (was == '.').then_some(())?;
    }
    Some(rows.into_iter().flat_map(|row| row.into_iter().chain(['\n'])).collect())
}
