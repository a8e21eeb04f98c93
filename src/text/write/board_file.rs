//! A board as a file that reads back as the same board.

use std::fmt;

use super::format::LARGEST_DRAWING;
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, LARGEST_NARROW, Rules};

/// The most bytes in a board file.
pub(crate) const LARGEST_FILE: u64 = 1 << 20;

/// Writes a board file that reads back as the same board: a drawing, or else a parameter file.
///
/// ```
/// let board: nq_fast::Board = "1Q1/3/2x".parse()?;
/// assert_eq!(board.to_string(), ".Q.\n...\n..x\n");
/// # Ok::<(), nq_fast::Error>(())
/// ```
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match drawing(self, LARGEST_NARROW) {
            Some(drawing) => f.write_str(&drawing),
            None => write_parameters(self, f),
        }
    }
}

/// The board as it displays or, if that is too long to be read back, in a denser form.
pub(crate) fn write(board: &Board) -> Result<String, Error> {
    let fits = |text: &String| text.len() as u64 <= LARGEST_FILE;
    let usual = board.to_string();
    let dense = || drawing(board, LARGEST_DRAWING).unwrap_or_else(|| usual.replace(", ", ","));
    let text = Some(usual.clone()).filter(fits).or_else(|| Some(dense()).filter(fits));
    text.ok_or_else(|| {
        Error::Unsupported(format!("the board does not fit a file of {} MiB", LARGEST_FILE >> 20))
    })
}

/// Whether a whole row or column is blocked, while none would be with the free and the blocked exchanged.
pub(crate) fn seems_swapped(board: &Board) -> bool {
    let n = board.size();
    let has_line_of = |is_blocked: bool| {
        let is_such = |square| !board.is_given(square) && board.allows(square) != is_blocked;
        let is_row = |row| (0..n).all(|column| is_such(Square::new(row, column)));
        let is_column = |column| (0..n).all(|row| is_such(Square::new(row, column)));
        (0..n).any(is_row) || (0..n).any(is_column)
    };
    has_line_of(true) && !has_line_of(false)
}

/// `None` if a drawing of at most this size cannot show the board.
fn drawing(board: &Board, largest: usize) -> Option<String> {
    let n = Some(board.size())
        .filter(|n| (1..=largest).contains(n) && board.excluded_diagonals().next().is_none())?;
    if seems_swapped(board) || board.rules() != Rules::Classic {
        return None;
    }
    let mut rows = vec![vec!['.'; n]; n];
    for (square, mark) in
        board.given().map(|square| (square, 'Q')).chain(board.blocked().map(|square| (square, 'x')))
    {
        if std::mem::replace(&mut rows[square.row][square.column], mark) != '.' {
            return None;
        }
    }
    Some(rows.into_iter().flat_map(|row| row.into_iter().chain(['\n'])).collect())
}

fn write_parameters(board: &Board, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let pair = |base: usize| move |square: Square| [square.row + base, square.column + base];
    let init: Vec<_> = board.given().map(pair(0)).collect();
    let blocks: Vec<_> = board.singly_blocked().map(pair(1)).collect();
    let diags: Vec<_> = board.excluded_diagonals().map(|(rising, number)| [number, rising.into()]).collect();
    writeln!(f, "letting n = {}", board.size())?;
    if board.rules() != Rules::Classic {
        writeln!(f, "letting {} = true", board.rules())?;
    }
    let lists = [("init", init), ("blocks", blocks), ("diags", diags)];
    lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .try_for_each(|(name, list)| writeln!(f, "letting {name} = {list:?}"))
}
