//! A board file that draws the board.

use super::at_line;
use super::cells::{Border, is_border, is_rule, names_columns, rows_inside};
use super::marks::{BLANK, Content, Marks};
use super::phrase::{Phrase, offset};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::Board;
use crate::text::write::board_file::seems_swapped;

/// A row's cells, and where it is in the file, in words.
pub(super) type Row = (Vec<Content>, String);

/// The text of what may be a row.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

/// The lines of a file that are not empty, and the rows in its arrays.
pub(super) fn lines(phrases: &[Phrase]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for phrase in phrases {
        let text = &phrase.text[..];
        let is_array = text.ends_with(']') && !has_word(text);
        let is_punctuation = text.chars().all(is_border) && Border::of(text) < Border::Bar;
        let is_row = Border::of(text) > Border::Space && phrase.begins_line && !text.contains(['[', ']']);
        let rows = rows_inside(phrase).filter(|_| is_array);
        let rows = rows.unwrap_or_else(|| if is_punctuation && !is_row { Vec::new() } else { vec![text] });
        let number = |row| phrase.line + text[..offset(text, row)].matches('\n').count() as u64;
        lines.extend(rows.into_iter().map(|row| Line { number: number(row), text: row }));
    }
    lines
}

/// Whether there are three letters in a row that are no marks.
fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic() || Content::from_char(c).is_some()).any(|word| word.len() > 2)
}

/// Tells a row, even with a slip or a label in it, from a title.
pub(super) fn is_mostly_cells(text: &str, marks: Option<Marks>) -> bool {
    let is_mark = |&c: &char| Marks::content(marks, c).is_some();
    let shown = || text.chars().filter(|c| !is_border(*c) && (is_mark(c) || !c.is_ascii_digit()));
    match (shown().filter(is_mark).count(), shown().count()) {
        // Blank cells, perhaps between labels.
        (_, 0) => Border::of(text).split(text).contains(&"") && Border::Space.split(text).len() <= 2,
        (known, all) => known == all || (2 * known > all && !has_word(text)),
    }
}

/// The board, provided that the drawing can only mean one. Without `marks` it has the usual ones.
pub(super) fn parse(lines: &[Line], marks: Option<Marks>) -> Result<Board, Error> {
    let is_mark = |c| !is_border(c) && Marks::content(marks, c).is_some();
    let is_marked = |line: &Line| line.text.chars().all(|c| is_border(c) || is_mark(c));
    let mut lines = lines.to_vec();
    lines.retain(|line| is_marked(line) || !(is_rule(line.text) || names_columns(line.text)));
    let border = lines.iter().map(|line| Border::of(line.text)).max().unwrap_or(Border::Space);
    lines.retain(|line| Border::of(line.text) == border || !is_rule(line.text));

    let with_blanks = read(&lines, border, marks);
    lines.retain(|line| line.text.contains(|c: char| is_mark(c) || !(is_border(c) || c.is_ascii_digit())));
    let is_dot = |c| is_mark(c) && Marks::content(marks, c) == Some(Content::Free);
    let has_gap =
        |line: &Line| border > Border::Tab && border.split(line.text.trim_matches(is_border)).contains(&"");
    let board = match (with_blanks, read(&lines, Border::Space, marks)) {
        (with_blanks, _) if !lines.iter().any(|line| line.text.contains(is_dot)) => with_blanks,
        (Ok(with), Ok(without)) if with != without => {
            let sizes = format!("size {} if empty cells count, and {} if not", with.size(), without.size());
            let cause = format!("the board has {sizes}; mark each free cell with a dot, or none");
            Err(at_line(lines[0].number, cause))
        }
        (with_blanks, _) if lines.iter().any(has_gap) => with_blanks,
        (with_blanks, without) => without.or_else(|error| with_blanks.map_err(|_| error)),
    }?;
    if marks.is_none() && seems_swapped(&board) {
        return Err(swapped(&lines));
    }
    Ok(board)
}

/// A rule above or below the board also reads as a row, but has another length than the row next to it.
fn read(lines: &[Line], border: Border, marks: Option<Marks>) -> Result<Board, Error> {
    let board = |lines| rows(lines, border, marks).and_then(|rows| build(&rows));
    let width = |at: usize| lines[at].text.trim().len();
    let is_edge = |at: usize, inner: usize| usize::from(is_rule(lines[at].text) && width(at) != width(inner));
    board(lines).or_else(|error| match lines.len() {
        len @ 3.. if border == Border::Space => {
            board(&lines[is_edge(0, 1)..len - is_edge(len - 1, len - 2)]).or(Err(error))
        }
        _ => Err(error),
    })
}

/// The cells of each row, without the labels or the frame that all of them have at a side.
fn rows(lines: &[Line], border: Border, marks: Option<Marks>) -> Result<Vec<Row>, Error> {
    let fields: Vec<_> = lines.iter().map(|line| border.split(line.text)).collect();
    let first: Vec<_> = fields.iter().filter_map(|row| row.first().copied()).collect();
    let last: Vec<_> = fields.iter().filter_map(|row| row.last().copied()).collect();
    let is_blank = |side: &[&str]| side.iter().all(|field| field.is_empty());
    let is_labels = |side: &[&str]| {
        let numbers: Option<Vec<usize>> = side.iter().map(|label| label.parse().ok()).collect();
        numbers.is_some_and(|numbers| numbers.windows(2).all(|two| two[0].abs_diff(two[1]) == 1))
    };
    let cells =
        |row: &Vec<&str>| if border == Border::Space { row.concat().chars().count() } else { row.len() };
    let spare = fields.first().map_or(0, |row| cells(row).saturating_sub(lines.len()));
    let is_framed = border == Border::Bar && is_blank(&first);
    let left = (spare > 0 && is_labels(&first)) || (is_framed && spare > 1);
    let right = spare > usize::from(left || is_framed) && (is_labels(&last) || is_blank(&last));

    let row = |(fields, line): (&Vec<&str>, &Line)| {
        let kept = fields.iter().take(fields.len().saturating_sub(right.into())).skip(left.into());
        let cells = kept.flat_map(|&field| match field.trim_matches('_') {
            "" if field.is_empty() => vec![BLANK],
            // In a box, `_Q_` is one cell.
            core if border == Border::Bar && core.chars().count() <= 1 => {
                vec![core.chars().next().unwrap_or('_')]
            }
            _ => field.chars().filter(|&c| !is_border(c)).collect(),
        });
        let cells = cells.map(|c| Marks::content(marks, c).ok_or_else(|| unknown(c, line, marks)));
        Ok((cells.collect::<Result<_, _>>()?, format!("line {}", line.number)))
    };
    fields.iter().zip(lines).map(row).collect()
}

fn unknown(mark: char, line: &Line, marks: Option<Marks>) -> Error {
    let place = format!(
        "line {}, character {}",
        line.number,
        line.text.chars().take_while(|&c| c != mark).count() + 1
    );
    let cells = match marks {
        Some(Marks([free, blocked, queen])) => {
            format!("{free} (free), {queen} (queen) or {blocked} (blocked)")
        }
        None => ". - _ or blank (free), Q (queen) or * x # (blocked)".into(),
    };
    Error::Syntax(format!("{place}: unknown character {mark:?}; a cell is {cells}"))
}

fn swapped(lines: &[Line]) -> Error {
    let commonest = |marks: &str| {
        let uses = |&mark: &char| lines.iter().map(|line| line.text.matches(mark).count()).sum::<usize>();
        marks.chars().max_by_key(uses).unwrap_or(BLANK)
    };
    let (free, blocked) = (commonest("*X#x"), commonest("_-·."));
    let line = lines.first().map_or(1, |line| line.number);
    Error::OtherMarks {
        cause: format!(
            "line {line}: if {free} is blocked, a whole row or column of this drawing is, so {free} may mean free"
        ),
        likely: format!("{free}{blocked}Q"),
    }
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
