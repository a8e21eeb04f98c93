//! Board files: a drawing, a FEN placement or a CSPLib parameter file.

use std::ops::Range;
use std::str::FromStr;

use super::drawing::{self, Cell, is_rule, is_separator};
use super::{csplib, fen};
use crate::board::LARGEST_BOARD;
use crate::{Board, Error, Square};

/// A row's cells, and where it is in the file, in words.
type Row = (Vec<Cell>, String);

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n");
        let lines: Vec<_> = text.split(['\n', '\r']).collect();
        if csplib::is_parameter_file(&lines) {
            return csplib::parse(&lines);
        }
        let placements: Vec<_> = lines
            .iter()
            .zip(1..)
            .filter_map(|(line, number)| Some((fen::placement(line)?, number)))
            .collect();
        let drawn = drawn_rows(&lines);
        // A title with a slash in it must not pass for FEN, nor its underline for a drawing.
        let is_drawn = drawn.as_ref().is_ok_and(|rows| rows.len() > 1);
        match placements[..] {
            [(placement, line)] if !is_drawn => {
                let rows = fen::rows(placement, LARGEST_BOARD)
                    .map_err(|cause| Error::Syntax(format!("line {line}: {cause}")))?;
                build(
                    rows.into_iter()
                        .zip(1..)
                        .map(|(cells, row)| (cells, format!("line {line}, row {row} of the FEN")))
                        .collect(),
                )
            }
            [_, (_, line), ..] if !is_drawn => {
                Err(Error::Syntax(format!("line {line}: a second board; a file holds one")))
            }
            _ => build(drawn?),
        }
    }
}

fn drawn_rows(lines: &[&str]) -> Result<Vec<Row>, Error> {
    // Each with its line number.
    let mut rows: Vec<(Vec<Cell>, usize)> = Vec::new();
    let text = |(_, number): &(Vec<Cell>, usize)| lines[number - 1].trim();
    for (line, number) in lines.iter().zip(1..) {
        match drawing::cells(line) {
            Ok(cells) if cells.is_empty() => {}
            Ok(cells) => rows.push((cells, number)),
            Err(_) if is_rule(line) => {}
            // A title, perhaps under a rule.
            Err(_)
                if !is_mostly_cells(line) && rows.len() <= 1 && rows.iter().all(|row| is_rule(text(row))) =>
            {
                rows.clear()
            }
            Err((position, c)) => {
                return Err(Error::Syntax(format!(
                    "line {number}, character {position}: unknown character {c:?}; a cell is . - _ (free), \
                     Q (queen) or * x # (blocked)"
                )));
            }
        }
    }
    // A rule above or below the board also reads as a row. It is dropped if it has another length
    // than the row next to it, and a square is left.
    let len = rows.len();
    let is_border = |edge: usize, inner: usize| {
        is_rule(text(&rows[edge])) && text(&rows[edge]).len() != text(&rows[inner]).len()
    };
    let is_square =
        |kept: &Range<usize>| rows[kept.clone()].iter().all(|(cells, _)| cells.len() == kept.len());
    let trimmed =
        (len > 2).then(|| usize::from(is_border(0, 1))..len - usize::from(is_border(len - 1, len - 2)));
    let kept = trimmed.filter(is_square).unwrap_or(0..len);
    Ok(rows.drain(kept).map(|(cells, number)| (cells, format!("line {number}"))).collect())
}

/// Tells a row with a slip in it from a title.
fn is_mostly_cells(line: &str) -> bool {
    let marks = || line.chars().filter(|&c| !is_separator(c));
    let has_word =
        line.split(|c: char| !c.is_alphabetic() || Cell::from_char(c).is_some()).any(|word| word.len() > 2);
    !has_word && 2 * marks().filter(|&c| Cell::from_char(c).is_some()).count() > marks().count()
}

fn build(rows: Vec<Row>) -> Result<Board, Error> {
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
                Cell::Free => {}
                Cell::Queen => board.place(Square::new(row, column))?,
                Cell::Blocked => board.block(Square::new(row, column))?,
            }
        }
    }
    Ok(board)
}
