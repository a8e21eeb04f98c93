//! The `chess` format: a chequered board with coordinates, for a terminal.

use super::square::file_name;

/// Past this size a coloured square is two characters wide and not three, to stay within 80.
const ROOMY: usize = 25;

pub(super) fn write(columns: &[u32], is_coloured: bool, out: &mut Vec<u8>) {
    let n = columns.len();
    let (margin, width) = (n.to_string().len(), if (is_coloured && n <= ROOMY) || n > 26 { 3 } else { 2 });
    let mut text = String::new();
    for (row, &queen) in columns.iter().enumerate() {
        text += &format!("{:>margin$}{}", n - row, if is_coloured { " " } else { "" });
        for column in 0..n {
            // As in chess, a1 is dark.
            let (is_dark, is_queen) = ((n - 1 - row + column).is_multiple_of(2), column == queen as usize);
            let mark = if is_queen {
                '♛'
            } else if is_dark && !is_coloured {
                '░'
            } else {
                '·'
            };
            let paper = if is_dark { 137 } else { 223 };
            // An empty square keeps its dot, unseen, so that text copied from the screen still reads.
            text += &match is_coloured {
                true => {
                    format!("\x1b[38;5;{};48;5;{paper}m{mark:^width$}", if is_queen { 16 } else { paper })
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
    out.extend_from_slice((text + "\n").as_bytes());
}
