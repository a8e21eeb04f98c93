//! The two ways to name a square: `r1c2` and `b4`.

use std::str::FromStr;

use super::excerpt;
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Rectangle};

/// A square as written. A chess rank counts from the bottom, so its row depends on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SquareName {
    text: String,
    from_bottom: bool,
    /// Both from 1.
    pub(super) row: u32,
    column: u32,
}

impl SquareName {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let name = text.trim().to_ascii_lowercase();
        let number =
            |digits: &str| digits.bytes().all(|digit| digit.is_ascii_digit()).then(|| digits.parse().ok())?;
        let by_row = name.strip_prefix('r').and_then(|rest| rest.split_once('c'));
        if let Some((row, column)) = by_row.and_then(|(row, column)| number(row).zip(number(column))) {
            return Some(Self { text: name, from_bottom: false, row, column });
        }
        // After `z`, files go on as a spreadsheet's columns do: `aa`, `ab`.
        let letters = name.bytes().take_while(u8::is_ascii_lowercase).count();
        let column = name
            .bytes()
            .take(letters.min(2))
            .fold(0, |file, letter| 26 * file + u32::from(letter - b'a') + 1);
        let row = number(&name[letters..]).filter(|_| (1..=2).contains(&letters))?;
        Some(Self { text: name, from_bottom: true, row, column })
    }

    /// The square on a board of this shape.
    pub(crate) fn on(&self, rows: usize, columns: usize) -> Result<Square, Error> {
        let (row, column) = (self.row as usize, self.column as usize);
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(Error::Syntax(format!(
                "{} is off the {rows} by {columns} board, whose lines count from 1",
                self.text
            )));
        }
        Ok(Square::new(if self.from_bottom { rows - row } else { row - 1 }, column - 1))
    }
}

impl FromStr for SquareName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).ok_or_else(|| {
            let is_pair = text.split([',', ' ', ';', ':']).filter(|part| part.contains(|c: char| c.is_ascii_digit())).count() == 2;
            Error::Syntax(format!(
                "{} is {}: write r1c2 (row and column from 1, from the top left) or b4 (chess notation, rank 1 at the bottom)",
                excerpt(text),
                if is_pair { "ambiguous" } else { "not a square" },
            ))
        })
    }
}

/// Reads `r1c2`. A square in chess notation depends on the size, and is read by [`Board::square`].
///
/// ```
/// assert_eq!("r1c2".parse(), Ok(nq_fast::Square::new(0, 1)));
/// ```
impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse::<SquareName>()? {
            SquareName { from_bottom: false, row: row @ 1.., column: column @ 1.., .. } => {
                Ok(Self::new(row as usize - 1, column as usize - 1))
            }
            _ => Err(Error::Syntax(format!(
                "without a board, write {} as r1c2, counting from 1",
                excerpt(text)
            ))),
        }
    }
}

impl Board {
    /// The square of this board that is written as `r1c2` or, in chess notation, as `b4`.
    ///
    /// ```
    /// assert_eq!(nq_fast::Board::new(8)?.square("b8")?, nq_fast::Square::new(0, 1));
    /// # Ok::<(), nq_fast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name is in neither notation, or the square is off the board.
    pub fn square(&self, name: &str) -> Result<Square, Error> {
        name.parse::<SquareName>()?.on(self.size(), self.size())
    }
}

impl Rectangle {
    /// As [`Board::square`].
    ///
    /// # Errors
    ///
    /// If the name is in neither notation, or the square is off the board.
    pub fn square(&self, name: &str) -> Result<Square, Error> {
        name.parse::<SquareName>()?.on(self.rows(), self.columns())
    }
}
