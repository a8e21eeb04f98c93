//! The three lines of a checkpoint that say what it counts. docs/formats.md specifies them.

use std::slice::Iter;

use super::count::Count;
use crate::base::bits::{below, members};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{LARGEST_NARROW, Rectangle, Rules};
use crate::search::bitmask::{LARGEST_QUARTER_TURN, Question};
use crate::split::numbering::{Kind, LARGEST_SPLIT, Problem, Version, v3};

const EMPTY: &str = "empty";
const NOT_SYMMETRIC: &str = "it asks for unique or symmetric solutions of a board that is not empty";

pub(super) fn render(count: &Count) -> String {
    let square = |open_rows: &[u64], counted: &str| {
        format!("size {}\nboard {}\n{counted}\n", open_rows.len(), draw(open_rows, open_rows.len(), &[]))
    };
    match count {
        Count::Split { problem, .. } => match problem.kind {
            Kind::All => square(&problem.open_rows, "unique no"),
            Kind::Unique => square(&problem.open_rows, "unique yes"),
            Kind::HalfTurn => square(&problem.open_rows, "symmetric half-turn"),
        },
        Count::Parts(Question::Board { rules, open_rows, is_unique }) => {
            square(open_rows, &format!("count {}{rules}", if *is_unique { "unique " } else { "" }))
        }
        Count::Parts(Question::QuarterTurns { n }) => {
            format!("size {n}\nboard {EMPTY}\ncount quarter-turns\n")
        }
        Count::Parts(Question::Rectangle(board)) => {
            let drawing = draw(&board.open_rows(), board.columns(), &board.given().collect::<Vec<_>>());
            format!(
                "size {}x{}\nboard {drawing}\ncount {} queens\n",
                board.rows(),
                board.columns(),
                board.queens()
            )
        }
    }
}

fn draw(open_rows: &[u64], columns: usize, given: &[Square]) -> String {
    if open_rows.iter().all(|&open| open == below(columns)) {
        return EMPTY.into();
    }
    let mark = |row: usize, column: usize| match open_rows[row] >> column & 1 {
        1 => '.',
        _ if given.contains(&Square::new(row, column)) => 'q',
        _ => 'x',
    };
    let rows: Vec<String> =
        (0..open_rows.len()).map(|row| (0..columns).map(|column| mark(row, column)).collect()).collect();
    rows.join("/")
}

/// Takes those lines from a file of a known version.
pub(super) fn parse(version: u32, lines: &mut Iter<String>) -> Result<Count, String> {
    match Version::from_number(version.into()) {
        Some(version) => of_split(version, lines),
        None if lines.as_slice().first().is_some_and(|size| size.contains('x')) => {
            of_rectangle(lines).map(Count::Parts)
        }
        None => of_square(lines).map(Count::Parts),
    }
}

fn of_split(version: Version, lines: &mut Iter<String>) -> Result<Count, String> {
    let largest = if version == Version::Three { v3::LARGEST } else { LARGEST_SPLIT };
    let n = field(lines, "size", |n| side(n, largest))?;
    let open_rows = field(lines, "board", |board| marked(board, [n; 2], ".x", b'.'))?;
    let kind = match version {
        Version::Three => field(lines, "symmetric", |turn| (turn == "half-turn").then_some(Kind::HalfTurn))?,
        _ => field(lines, "unique", |word| match word {
            "yes" => Some(Kind::Unique),
            "no" => Some(Kind::All),
            _ => None,
        })?,
    };
    let problem = Problem { open_rows, kind };
    if kind != Kind::All && !problem.is_empty_board() {
        return Err(NOT_SYMMETRIC.into());
    }
    if !version.takes(&problem) {
        return Err("its format version is not for such a board".into());
    }
    Ok(Count::Split { problem, version })
}

fn of_square(lines: &mut Iter<String>) -> Result<Question, String> {
    let n = field(lines, "size", |n| side(n, LARGEST_QUARTER_TURN))?;
    let drawing = field(lines, "board", |board| Some(board.to_owned()))?;
    let superqueens = |is_unique| {
        let open_rows = marked(&drawing, [n; 2], ".x", b'.')?;
        Some(Question::Board { rules: Rules::Superqueens, open_rows, is_unique })
    };
    let question = field(lines, "count", |counted| match counted {
        "quarter-turns" => Some(Some(Question::QuarterTurns { n })),
        "superqueens" => Some(superqueens(false)),
        "unique superqueens" => Some(superqueens(true)),
        _ => None,
    })?;
    match question {
        None => Err("its `board` line does not draw a board of its size".into()),
        Some(question @ Question::Board { is_unique: false, .. }) => Ok(question),
        Some(question) if drawing == EMPTY => Ok(question),
        Some(_) => Err(NOT_SYMMETRIC.into()),
    }
}

fn of_rectangle(lines: &mut Iter<String>) -> Result<Question, String> {
    let sides = field(lines, "size", |sides| {
        let (rows, columns) = sides.split_once('x')?;
        Some([side(rows, Rectangle::LARGEST)?, side(columns, Rectangle::LARGEST)?])
    })?;
    let [given, blocked] = field(lines, "board", |board| {
        Some([marked(board, sides, ".xq", b'q')?, marked(board, sides, ".xq", b'x')?])
    })?;
    let queens = field(lines, "count", |counted| counted.strip_suffix(" queens")?.parse().ok())?;
    let build = || -> Result<Rectangle, Error> {
        let mut board = Rectangle::new(sides[0], sides[1])?.with_queens(queens);
        for row in 0..board.rows() {
            members(given[row]).try_for_each(|column| board.place(Square::new(row, column)))?;
            members(blocked[row]).try_for_each(|column| board.block(Square::new(row, column)))?;
        }
        Ok(board)
    };
    Ok(Question::Rectangle(build().map_err(|error| error.to_string())?.normal()))
}

fn side(text: &str, largest: usize) -> Option<usize> {
    text.parse().ok().filter(|&side| side <= largest)
}

/// For each row of a drawing in these `marks`, the columns that have the `wanted` one.
fn marked(drawing: &str, [rows, columns]: [usize; 2], marks: &str, wanted: u8) -> Option<Vec<u64>> {
    if columns > LARGEST_NARROW {
        return None;
    }
    if drawing == EMPTY {
        return Some(vec![if wanted == b'.' { below(columns) } else { 0 }; rows]);
    }
    let row = |cells: &str| {
        let is_valid = cells.len() == columns && cells.chars().all(|cell| marks.contains(cell));
        is_valid.then(|| cells.bytes().rfold(0, |set, cell| set << 1 | u64::from(cell == wanted)))
    };
    drawing.split('/').map(row).collect::<Option<Vec<_>>>().filter(|drawn| drawn.len() == rows)
}

/// The value on the next line, which must have this name.
pub(super) fn field<'a, T>(
    lines: &mut impl Iterator<Item = &'a String>,
    name: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, String> {
    let line = lines.next().ok_or_else(|| format!("it has no `{name}` line"))?;
    let value = line.strip_prefix(name).and_then(|rest| rest.strip_prefix(' ')).and_then(parse);
    value.ok_or_else(|| {
        format!("{:?} is not a valid `{name}` line", line.chars().take(60).collect::<String>())
    })
}
