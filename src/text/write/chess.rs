//! The `chess` format: a chequered board with coordinates, for a terminal.

use crate::base::square::Square;
use crate::base::square::file_name;
use crate::board::Board;

/// Past this size a coloured square is two characters wide and not three, to stay within 80.
const ROOMY: usize = 25;

pub(super) fn write(columns: &[u32], is_coloured: bool, out: &mut Vec<u8>) {
    let queen = |square: Square| (columns[square.row] as usize == square.column).then_some('♛');
    out.extend_from_slice(draw(columns.len(), queen, is_coloured).as_bytes());
}

/// With its given queens and blocked squares.
pub(crate) fn of_board(board: &Board) -> String {
    let mark =
        |square| if board.is_given(square) { Some('♛') } else { (!board.allows(square)).then_some('x') };
    draw(board.size(), mark, false)
}

fn draw(n: usize, mark: impl Fn(Square) -> Option<char>, is_coloured: bool) -> String {
    let (margin, width) = (n.to_string().len(), if (is_coloured && n <= ROOMY) || n > 26 { 3 } else { 2 });
    let mut text = String::new();
    for row in 0..n {
        text += &format!("{:>margin$}{}", n - row, if is_coloured { " " } else { "" });
        for column in 0..n {
            // As in chess, a1 is dark.
            let is_dark = (n - 1 - row + column).is_multiple_of(2);
            let piece = mark(Square::new(row, column));
            let mark = piece.unwrap_or(if is_dark && !is_coloured { '░' } else { '·' });
            let paper = if is_dark { 137 } else { 223 };
            // An empty square keeps its dot, unseen, so that text copied from the screen still reads.
            text += &match is_coloured {
                true => {
                    format!(
                        "\x1b[38;5;{};48;5;{paper}m{mark:^width$}",
                        if piece.is_some() { 16 } else { paper }
                    )
                }
                false => format!("{mark:>width$}"),
            };
        }
        text += if is_coloured { "\x1b[0m\n" } else { "\n" };
    }
    let file = |column| {
        if is_coloured {
            format!("{:^width$}", file_name(column))
        } else {
            format!("{:>width$}", file_name(column))
        }
    };
    text += &format!(
        "{:1$}{2}",
        "",
        margin + usize::from(is_coloured),
        (0..n).map(file).collect::<String>().trim_end()
    );
    text + "\n"
}
