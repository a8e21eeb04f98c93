//! Right solutions in every shape, and our own formats cut and damaged at every place.

use super::{FORMATS, collect, read};
use crate::base::square::file_name;
use crate::board::verify;
use crate::search::solve::random_solution;
use crate::text::read::Reader;
use crate::text::write::Style;

/// Writes a solution from its columns, to which the base has been added, and that base.
type Writer = fn(&[u32], u32) -> String;

fn join<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

fn pairs(columns: &[u32], base: u32, write: fn(u32, u32) -> String, between: &str) -> String {
    join(columns.iter().zip(base..).map(|(&column, row)| write(row, column)), between)
}

fn rows(columns: &[u32], base: u32, [free, queen, between]: [&str; 3]) -> Vec<String> {
    let cells = |&own: &u32| {
        join((base..).take(columns.len()).map(|column| if column == own { queen } else { free }), between)
    };
    columns.iter().map(cells).collect()
}

fn squares(columns: &[u32], base: u32, between: &str) -> String {
    let name = |(row, column): (usize, &u32)| {
        file_name((column - base) as usize) + &(columns.len() - row).to_string()
    };
    join(columns.iter().enumerate().map(name), between)
}

/// Each shape, with the least size at which it can be told from other text.
const SHAPES: [(Writer, usize); 21] = [
    (|columns, _| join(columns, " "), 1),
    (|columns, _| join(columns, ";"), 1),
    (|columns, _| format!("[{}]", join(columns, ", ")), 1),
    (|columns, _| format!("解: {}", join(columns, ",")), 1),
    (|columns, _| format!("2026-03-01 10:15:32,250 INFO trouvé {} after 12 steps", join(columns, " ")), 4),
    (|columns, _| format!("[{}]", join(columns.chunks(9).map(|line| join(line, " ")), "\n ")), 1),
    (|columns, base| format!("[{}]", rows(columns, base, ["0", "1", " "]).join("; ")), 4),
    (|columns, base| pairs(columns, base, |row, column| format!("dame({row},{column})"), " "), 4),
    (
        |columns, base| {
            format!("[{}]", pairs(columns, base, |row, column| format!("({row}, {column})"), ", "))
        },
        4,
    ),
    (
        |columns, base| {
            format!("{{{}}}", pairs(columns, base, |row, column| format!("{row}: {column}"), ", "))
        },
        4,
    ),
    (|columns, base| format!("[{}]", pairs(columns, base, |row, column| format!("{row}/{column}"), ",")), 4),
    (|columns, base| pairs(columns, base, |row, column| format!("{row} {column}"), "\n"), 4),
    (|columns, base| pairs(columns, base, |row, column| format!("Zeile {row}: Spalte {column}"), "\n"), 4),
    (|columns, base| pairs(columns, base, |row, column| format!("q{row} = {column}"), "\n"), 4),
    (|columns, base| squares(columns, base, " "), 4),
    (|columns, base| squares(columns, base, ""), 4),
    (|columns, base| rows(columns, base, [".", "Q", " "]).join("\n") + "\n", 1),
    (|columns, base| rows(columns, base, ["0", "1", " "]).join("\n") + "\n", 4),
    (|columns, base| rows(columns, base, [".", "O", " "]).join("\n") + "\n", 4),
    (|columns, base| format!("|{}|\n", rows(columns, base, [" ", "Q", "|"]).join("|\n|")), 1),
    (|columns, base| format!("[\"{}\"]", rows(columns, base, [".", "Q", ""]).join("\",\"")), 1),
];

fn solutions(n: usize, count: u64, seed: u64) -> Vec<Vec<u32>> {
    (0..count).filter_map(|i| Some(random_solution(n, 7 * seed + i).unwrap()?.0)).collect()
}

#[test]
fn right_solutions_read_back_in_every_shape() {
    let mut failures = Vec::new();
    for (n, seed) in
        (1..=14).chain([100]).flat_map(|n| (0..if n < 100 { 12 } else { 2 }).map(move |seed| (n, seed)))
    {
        let (base, count) = (seed as u32 % 2, if n == 1 { 1 } else { 1 + seed % 3 });
        let solutions = solutions(n, count, seed);
        for (write, _) in SHAPES.iter().filter(|(_, least)| n >= *least) {
            let one = |columns: &Vec<u32>| {
                write(&columns.iter().map(|column| column + base).collect::<Vec<_>>(), base) + "\n"
            };
            let text: String = solutions.iter().map(one).collect();
            // One number could be anything, unless the size is given.
            let outcome = if n == 1 {
                collect(Reader::new(text.as_bytes()).unwrap().size(1))
            } else {
                read(text.as_bytes())
            };
            if outcome != Ok(solutions.iter().cloned().map(Ok).collect()) {
                failures.push(format!("{:.300}{:.300}", text, format!("{outcome:?}")));
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(12)].join("\n")
    );
}

/// The boards, if a reader finds some and all are solutions.
fn passes(text: &[u8], is_strict: bool) -> Option<Vec<Vec<u32>>> {
    let boards = collect(Reader::new(text).unwrap().strict(is_strict)).ok()?;
    let boards: Vec<_> = boards.into_iter().collect::<Result<_, _>>().ok()?;
    Some(boards).filter(|boards| !boards.is_empty() && boards.iter().all(|columns| verify(columns).is_ok()))
}

/// A text, its solutions, and the place where each ends.
type Listing = (Vec<u8>, Vec<Vec<u32>>, Vec<usize>);

fn listings() -> Vec<Listing> {
    let listing = |format, (n, base, count)| {
        let solutions: Vec<_> = crate::solutions(n).unwrap().take(count).map(|solution| solution.0).collect();
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        for (columns, number) in solutions.iter().zip(1..) {
            Style::new(format).base(base).append(number, columns, &mut text);
            ends.push(text.len());
        }
        (text, solutions, ends)
    };
    FORMATS
        .into_iter()
        .flat_map(|format| [(4, 0, 2), (5, 0, 6), (5, 1, 3), (11, 1, 2)].map(|case| listing(format, case)))
        .collect()
}

#[test]
fn a_listing_that_is_cut_passes_only_where_a_board_ends() {
    for (text, solutions, ends) in listings() {
        for (len, is_strict) in (0..=text.len()).flat_map(|len| [(len, false), (len, true)]) {
            let left = text[..len].trim_ascii_end();
            let whole = ends.iter().position(|&end| text[..end].trim_ascii_end() == left);
            let boards = passes(&text[..len], is_strict);
            if let Some(index) = whole {
                assert_eq!(
                    boards.as_deref(),
                    Some(&solutions[..=index]),
                    "{is_strict} {:?}",
                    str::from_utf8(&text[..len])
                );
            } else if let Some(boards) = boards {
                // The start of a first solution may be a smaller one, and a drawing is whole without its files.
                let ends_in_row = !left.last().unwrap().is_ascii();
                let lacks_only_files = !is_strict && ends_in_row && solutions.starts_with(&boards);
                let is_smaller = len < ends[0] && boards[0].len() < solutions[0].len();
                // What is left of a list may be the number of those before it, and so a total.
                let is_total = !is_strict && left.ends_with(format!("\n{}", boards.len()).as_bytes());
                assert!(
                    lacks_only_files || is_smaller || is_total,
                    "{:?}",
                    String::from_utf8_lossy(&text[..len])
                );
            }
        }
    }
}

#[test]
fn a_damaged_character_never_hides_a_board() {
    let mut random = fastrand::Rng::with_seed(1);
    let marks = [
        "", " ", "\n", "\t", ",", ";", ":", "/", "[", "]", "(", ")", "\"", "Q", ".", "-", "x", "0", "1", "7",
        "#",
    ];
    for (text, solutions, _) in listings() {
        let text = String::from_utf8(text).unwrap();
        for (at, old) in text.char_indices() {
            for new in random.choose_multiple(marks, if text.len() < 150 { 7 } else { 1 }) {
                let damaged = format!("{}{new}{}", &text[..at], &text[at + old.len_utf8()..]);
                let exact = passes(damaged.as_bytes(), true);
                // One solution may have become another, or a smaller one.
                assert!(exact.as_ref().is_none_or(|boards| boards.len() == solutions.len()), "{damaged:?}");
                let is_right = |boards: &Vec<Vec<u32>>| {
                    let kept =
                        boards.iter().zip(&solutions).filter(|(read, written)| read == written).count();
                    let is_smaller = boards.len() == solutions.len()
                        && kept + 1 == solutions.len()
                        && boards.iter().any(|board| board.len() < solutions[0].len());
                    *boards == solutions || exact.as_ref() == Some(boards) || is_smaller
                };
                assert!(passes(damaged.as_bytes(), false).as_ref().is_none_or(is_right), "{damaged:?}");
            }
        }
    }
}
