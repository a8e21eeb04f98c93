//! Solutions as one picture. The queens are paths, so it needs no chess font.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::base::square::Square;
use crate::base::square::file_name;
use crate::board::Board;

/// The side of a square, in the picture's units.
pub(super) const SQUARE: usize = 40;
/// The most pixels across that the picture asks for. It scales to any size.
const WIDEST: usize = 1600;

const DEFINITIONS: &str = r##"<pattern id="squares" width="80" height="80" patternUnits="userSpaceOnUse">
<rect width="80" height="80" fill="#eedcbb"/><path d="M40 0h40v40H40zM0 40h40v40H0z" fill="#b0845c"/>
</pattern>
<g id="queen">
<path d="M11 28 6.5 12.5l7 8.5L13 9.5l5 10.5L20 8l2 12 5-10.5-.5 11.5 7-8.5L29 28z"/>
<path d="M11 29h18v2H11zM10.5 32h19l1.5 3.5H9z"/>
<circle cx="6.5" cy="11.5" r="2"/><circle cx="13" cy="8.5" r="2"/><circle cx="20" cy="7" r="2"/>
<circle cx="27" cy="8.5" r="2"/><circle cx="33.5" cy="11.5" r="2"/>
</g>"##;

/// One chessboard, or a sheet of numbered ones. There must be at least one, and all of one size.
/// The given queens of `board` are blue, and its blocked squares crossed out.
pub(crate) fn write(solutions: &[Vec<u32>], board: Option<&Board>, out: &mut impl Write) -> io::Result<()> {
    let queens = |columns: &Vec<u32>| {
        (0..).zip(columns).map(|(row, &column)| Square::new(row, column as usize)).collect()
    };
    write_sheet(solutions[0].len(), &solutions.iter().map(queens).collect::<Vec<_>>(), board, out)
}

/// With only its given queens.
pub(crate) fn write_board(board: &Board, out: &mut impl Write) -> io::Result<()> {
    write_sheet(board.size(), &[board.given().collect()], Some(board), out)
}

fn write_sheet(
    n: usize,
    solutions: &[Vec<Square>],
    board: Option<&Board>,
    out: &mut impl Write,
) -> io::Result<()> {
    let side = n * SQUARE;
    let (margin, is_sheet) = (SQUARE.max(side / 8) / 2, solutions.len() > 1);
    let caption = if is_sheet { 2 * margin } else { 0 };
    let across = (solutions.len() as f64).sqrt().ceil() as usize;
    let (step_x, step_y) = (side + 2 * margin, side + 2 * margin + caption);
    let (width, height) = (across * step_x, solutions.len().div_ceil(across) * step_y);
    let shown = width.min(WIDEST);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 {width} {height}" width="{shown}" height="{}">"#,
        (height as u64 * shown as u64).div_ceil(width as u64)
    )?;
    writeln!(out, "<title>{n} queens</title>\n<defs>\n{DEFINITIONS}\n</defs>")?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    let cross = |square: Square| {
        format!("M{} {}l20 20m0-20l-20 20", square.column * SQUARE + 10, square.row * SQUARE + 10)
    };
    let crosses: String = board.iter().flat_map(|board| board.blocked()).map(cross).collect();
    let given: HashSet<_> = board.iter().flat_map(|board| board.given()).map(|square| square.row).collect();
    let coordinates = coordinates(n);
    for (index, queens) in solutions.iter().enumerate() {
        let (x, y) = (index % across * step_x + margin, index / across * step_y + margin + caption);
        writeln!(out, r##"<g transform="translate({x} {y})" fill="#1e1e24">"##)?;
        if is_sheet {
            let (size, rise) = (3 * margin / 2, margin / 2);
            writeln!(
                out,
                r#"<text y="-{rise}" font-family="sans-serif" font-size="{size}">{}</text>"#,
                index + 1
            )?;
        }
        writeln!(
            out,
            r##"<rect width="{side}" height="{side}" fill="url(#squares)" stroke="#5c4026" stroke-width="2"/>"##
        )?;
        writeln!(out, "{coordinates}")?;
        if !crosses.is_empty() {
            writeln!(
                out,
                r##"<path class="blocked" d="{crosses}" stroke="#9c1c1c" stroke-width="4" stroke-linecap="round"/>"##
            )?;
        }
        for &Square { row, column } in queens {
            writeln!(
                out,
                r##"<use xlink:href="#queen" x="{}" y="{}"{}/>"##,
                column * SQUARE,
                row * SQUARE,
                if given.contains(&row) { r##" class="given" fill="#1450b4""## } else { "" }
            )?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Files below a board and ranks on its left, as `--queen` takes them.
pub(super) fn coordinates(n: usize) -> String {
    let label = |line: usize| {
        let (middle, foot) = (line * SQUARE + SQUARE / 2, n * SQUARE + 15);
        format!(
            r#"<tspan x="{middle}" y="{foot}">{}</tspan><tspan x="-10" y="{}">{}</tspan>"#,
            file_name(line),
            middle + 4,
            n - line
        )
    };
    let labels: String = (0..n).map(label).collect();
    format!(
        r##"<g font-family="sans-serif" font-size="12" text-anchor="middle" fill="#85808f"><text>{labels}</text></g>"##
    )
}
