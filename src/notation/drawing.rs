//! One row of a drawn board, as board files and the `grid` and `board` formats have them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Free,
    Queen,
    Blocked,
}

impl Cell {
    pub(super) fn from_char(c: char) -> Option<Self> {
        match c {
            '.' | '-' | '_' | '·' => Some(Self::Free),
            'Q' | 'q' | '♛' | '♕' => Some(Self::Queen),
            '*' | 'x' | 'X' | '#' => Some(Self::Blocked),
            _ => None,
        }
    }
}

/// What people and programs put between cells, numbers or squares.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '\u{feff}')
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_separator).filter(|token| !token.is_empty())
}

/// The cells of a row, which may have its number in front. The error is the first character that is
/// not a cell, and its position from 1.
pub(super) fn cells(line: &str) -> Result<Vec<Cell>, (usize, char)> {
    let mut characters = line.chars().zip(1..).skip_while(|&(c, _)| is_separator(c)).peekable();
    let numbered = tokens(line).count() > 1 && tokens(line).next().is_some_and(is_number);
    while numbered && characters.next_if(|(c, _)| c.is_ascii_digit()).is_some() {}
    let cell = |(c, position)| Cell::from_char(c).ok_or((position, c));
    characters.filter(|&(c, _)| !is_separator(c)).map(cell).collect()
}

pub(super) fn is_number(token: &str) -> bool {
    !token.is_empty() && token.bytes().all(|digit| digit.is_ascii_digit())
}

/// Whether the line is only decoration, such as `=====` or `+---+---+`. It may also read as a row.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars()
        .all(|c| is_separator(c) || "-=+*#_~`:/\\<>".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c))
}

/// The columns of a row's queens.
pub(super) fn queens(cells: impl IntoIterator<Item = Cell>) -> Vec<u32> {
    (0..).zip(cells).filter(|&(_, cell)| cell == Cell::Queen).map(|(column, _)| column).collect()
}
