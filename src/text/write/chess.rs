//! The `chess` format: a chequered board with coordinates, for a terminal.

use std::cell::RefCell;
use std::ops::Range;

use crate::base::square::{Square, file_name};
use crate::board::Board;

/// Past this size a coloured square is two characters wide and not three, to stay within 80.
const ROOMY: usize = 25;
const QUEEN: char = '♛';

#[derive(Clone, Copy, PartialEq)]
struct Look {
    n: usize,
    is_coloured: bool,
}

/// An empty board, which a listing copies around each queen.
struct Template {
    look: Look,
    text: String,
    /// Where each square is in it, row by row.
    squares: Vec<Range<usize>>,
    /// On a light square, and on a dark one.
    queens: [String; 2],
}

pub(super) fn write(columns: &[u32], is_coloured: bool, out: &mut Vec<u8>) {
    thread_local!(static LATEST: RefCell<Option<Template>> = const { RefCell::new(None) });
    let look = Look { n: columns.len(), is_coloured };
    LATEST.with_borrow_mut(|latest| {
        latest.take_if(|template| template.look != look);
        let template = latest.get_or_insert_with(|| look.draw(|_| None));
        let text = template.text.as_bytes();
        let mut copied = 0;
        for (row, &column) in columns.iter().enumerate() {
            let square = Square::new(row, column as usize);
            let place = &template.squares[row * look.n + square.column];
            out.extend_from_slice(&text[copied..place.start]);
            out.extend_from_slice(template.queens[usize::from(look.is_dark(square))].as_bytes());
            copied = place.end;
        }
        out.extend_from_slice(&text[copied..]);
    });
}

/// With its given queens and blocked squares.
pub(crate) fn of_board(board: &Board) -> String {
    let mark =
        |square| if board.is_given(square) { Some(QUEEN) } else { (!board.allows(square)).then_some('x') };
    Look { n: board.size(), is_coloured: false }.draw(mark).text
}

impl Look {
    /// As in chess, a1 is dark.
    fn is_dark(self, square: Square) -> bool {
        (self.n - 1 - square.row + square.column).is_multiple_of(2)
    }

    fn padded(self, text: impl std::fmt::Display) -> String {
        let width = if (self.is_coloured && self.n <= ROOMY) || self.n > 26 { 3 } else { 2 };
        if self.is_coloured { format!("{text:^width$}") } else { format!("{text:>width$}") }
    }

    fn square(self, piece: Option<char>, is_dark: bool) -> String {
        if !self.is_coloured {
            return self.padded(piece.unwrap_or(if is_dark { '░' } else { '·' }));
        }
        let paper = if is_dark { 137 } else { 223 };
        // An empty square keeps its dot, unseen, so that text copied from the screen still reads.
        let ink = if piece.is_some() { 16 } else { paper };
        format!("\x1b[38;5;{ink};48;5;{paper}m{}", self.padded(piece.unwrap_or('·')))
    }

    fn draw(self, piece: impl Fn(Square) -> Option<char>) -> Template {
        let Self { n, is_coloured } = self;
        let margin = n.to_string().len();
        let (gap, line_end) = if is_coloured { (" ", "\x1b[0m\n") } else { ("", "\n") };
        let (mut text, mut squares) = (String::new(), Vec::new());
        for row in 0..n {
            text += &format!("{:>margin$}{gap}", n - row);
            for square in (0..n).map(|column| Square::new(row, column)) {
                let start = text.len();
                text += &self.square(piece(square), self.is_dark(square));
                squares.push(start..text.len());
            }
            text += line_end;
        }
        let files: String = (0..n).map(|column| self.padded(file_name(column))).collect();
        text += &format!("{:margin$}{gap}{}\n", "", files.trim_end());
        Template {
            look: self,
            text,
            squares,
            queens: [false, true].map(|is_dark| self.square(Some(QUEEN), is_dark)),
        }
    }
}
