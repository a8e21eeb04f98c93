//! Listings and drawings in every form, whole and with one thing wrong.

use fastrand::Rng;

use super::read;
use crate::base::square::Square;
use crate::board::{Board, verify};
use crate::search::solve::random_solution;

/// Writes a solution from its values, which are text so that they can be anything, and the base.
type Form = fn(&[String], u32) -> String;

fn pairs(values: &[String], base: u32, write: impl Fn(u32, &str) -> String, between: &str) -> String {
    values.iter().zip(base..).map(|(value, row)| write(row, value)).collect::<Vec<_>>().join(between)
}

/// A value that is no column is drawn as a question mark, in the first cell.
fn rows(values: &[String], base: u32, [free, queen, between, edge]: [&str; 4]) -> Vec<String> {
    let width =
        values.iter().filter_map(|value| value.parse::<u32>().ok()).max().unwrap_or(0).max(3 + base) + 1;
    let row = |value: &String| {
        let cell = |column| match value.parse::<u32>() {
            Ok(own) if own == column => queen,
            Err(_) if column == base => "?",
            _ => free,
        };
        format!("{edge}{}{edge}", (base..width).map(cell).collect::<Vec<_>>().join(between))
    };
    values.iter().map(row).collect()
}

/// The forms, each with whether it shows an empty solution without the help of a label.
const FORMS: [(Form, bool); 16] = [
    (|values, _| values.join(" "), false),
    (|values, _| values.join(","), false),
    (|values, _| values.concat(), false),
    (|values, _| format!("[{}]", values.join(", ")), true),
    (|values, _| format!("({})", values.join(", ")), true),
    (|values, _| format!("[\n  {}\n]", values.join(",\n  ")), true),
    (|values, _| format!("{{\"queens\": [{}], \"ms\": 8}}", values.join(",")), true),
    (|values, base| pairs(values, base, |row, column| format!("queen({row},{column})"), " "), false),
    (
        |values, base| format!("[{}]", pairs(values, base, |row, column| format!("({row}, {column})"), ", ")),
        true,
    ),
    (
        |values, base| format!("{{{}}}", pairs(values, base, |row, column| format!("{row}: {column}"), ", ")),
        true,
    ),
    (
        |values, base| format!("\n{}", pairs(values, base, |row, column| format!("{row} {column}"), "\n")),
        false,
    ),
    (|values, base| format!("\n{}", rows(values, base, [".", "Q", "", ""]).join("\n")), false),
    (|values, base| format!("\n{}", rows(values, base, [".", "*", " ", ""]).join("\n")), false),
    (|values, base| format!("\n{}", rows(values, base, ["0", "1", " ", ""]).join("\n")), false),
    (|values, base| format!("\n{}", rows(values, base, [" ", "Q", " | ", "|"]).join("\n")), false),
    (|values, base| format!("[{}]", rows(values, base, [".", "Q", "", "\""]).join(", ")), true),
];

const LABELS: [&str; 4] = ["", "Solution @: ", "Solution @:\n", "Answer: @\n"];
const TITLES: [[&str; 2]; 3] = [
    ["", ""],
    ["N-Queens, 25 December 2026\n=====\n", "Done in 0.2 s\n"],
    ["Board size: @\n\n", "\nSteps: 3\n"],
];

fn damage(values: &mut Vec<String>, may_empty: bool, random: &mut Rng) {
    let (at, len) = (random.usize(..values.len()), values.len());
    let junk = ["NaN", "null", "-1", "?", "foo", "None", "2.5"][random.usize(..7)].to_owned();
    match random.u8(..6) {
        0 => values[at] = values[(at + random.usize(1..len)) % len].clone(),
        1 => drop(values.remove(at)),
        2 => values.insert(at, values[random.usize(..len)].clone()),
        3 => values.insert(at, junk),
        4 if may_empty => values.clear(),
        _ => values[at] = junk,
    }
}

#[test]
fn a_listing_reads_whole_and_never_passes_with_a_damaged_solution() {
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let ((form, shows_empty), label) =
            (FORMS[random.usize(..FORMS.len())], LABELS[random.usize(..LABELS.len())]);
        let ([title, closing], n, base) =
            (TITLES[random.usize(..TITLES.len())], random.usize(4..10), random.u32(..2));
        let solutions: Vec<_> =
            (0..random.u64(2..5)).map(|i| random_solution(n, 5 * seed + i).unwrap().unwrap().0).collect();
        let write = |all: &[Vec<String>]| {
            let one = |(values, number): (&Vec<_>, u32)| {
                label.replace('@', &number.to_string()) + &form(values, base) + "\n"
            };
            title.replace('@', &n.to_string()) + &all.iter().zip(1..).map(one).collect::<String>() + closing
        };
        let mut all: Vec<Vec<_>> = solutions
            .iter()
            .map(|columns| columns.iter().map(|column| (column + base).to_string()).collect())
            .collect();
        let text = write(&all);
        assert_eq!(read(text.as_bytes()), Ok(solutions.iter().cloned().map(Ok).collect()), "{text}");

        let victim = random.usize(..all.len());
        damage(&mut all[victim], shows_empty || !label.is_empty(), &mut random);
        // Without its last column, a solution may be a smaller one.
        let left: Option<Vec<_>> =
            all[victim].iter().map(|value| value.parse::<u32>().ok()?.checked_sub(base)).collect();
        let is_valid = left.is_some_and(|left| !left.is_empty() && verify(&left).is_ok());
        let text = write(&all);
        let is_solution =
            |board: &Result<Vec<u32>, _>| board.as_ref().is_ok_and(|columns| verify(columns).is_ok());
        let passes =
            read(text.as_bytes()).is_ok_and(|boards| !boards.is_empty() && boards.iter().all(is_solution));
        assert!(is_valid || !passes, "seed {seed}:\n{text}");
    }
}

#[test]
fn a_drawn_board_is_never_read_as_another() {
    for seed in 0..10_000 {
        let mut random = Rng::with_seed(seed);
        let n = random.usize(2..10);
        let free = [&["."][..], &["-"], &["_"], &[""], &[" "], &["", "."]][random.usize(..6)];
        let styles =
            [["", ""], [" ", ""], [",", ""], [";", ""], ["\t", ""], ["|", "|"], [" | ", "|"], ["|", ""]];
        let [between, edge] =
            styles[random.usize(if free[0].trim().is_empty() { 2 } else { 0 }..styles.len())];
        let (blocked, has_labels, has_rules) =
            (["x", "#", "*"][random.usize(..3)], random.bool(), random.bool());
        let (mut board, mut text) =
            (Board::new(n).unwrap(), ["", "A puzzle\n\n"][random.usize(..2)].to_owned());
        let (rule, rarity) =
            (if has_rules { "+---".repeat(n) + "+\n" } else { String::new() }, random.u8(3..30));
        for row in 0..n {
            let cell = |column| match random.u8(..rarity) {
                0 => board.place(Square::new(row, column)).map(|()| "Q").unwrap(),
                1 => board.block(Square::new(row, column)).map(|()| blocked).unwrap(),
                _ => free[random.usize(..free.len())],
            };
            let cells = (0..n).map(cell).collect::<Vec<_>>().join(between);
            let after_label = if edge.is_empty() && !between.is_empty() { between } else { " " };
            let label = if has_labels { format!("{}{after_label}", n - row) } else { String::new() };
            text += &format!("{rule}{label}{edge}{cells}{edge}\n");
        }
        if has_labels {
            text.extend(('a'..).take(n).map(|file| format!(" {file}")));
        }
        match text.parse::<Board>() {
            Ok(read) => assert_eq!(read, board, "seed {seed}:\n{text}"),
            // Only a mix of blank and marked free cells, or a line that is all blocked, leaves room for doubt.
            Err(error) => assert!(
                free.len() > 1 || matches!(error, crate::Error::OtherMarks { .. }),
                "seed {seed}: {error}\n{text}"
            ),
        }
    }
}
