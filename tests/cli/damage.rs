//! Whole listings in every shape pass `verify --complete`, and damaged ones only if they still show every solution.

use fastrand::Rng;

use crate::pipe;

/// In a listing as it is written here, these stand around each value or cell. All else is decoration.
const OPEN: char = '«';
const CLOSE: char = '»';

/// Writes a solution from its columns, to which the base has been added, and that base.
type Shape = fn(&[u32], u32) -> String;

fn value(text: impl ToString) -> String {
    format!("{OPEN}{}{CLOSE}", text.to_string())
}

fn values(columns: &[u32], between: &str) -> String {
    columns.iter().map(value).collect::<Vec<_>>().join(between)
}

/// `pattern` has R for the row and C for the column.
fn pairs(columns: &[u32], base: u32, pattern: &str, between: &str) -> String {
    let pair = |(column, row)| pattern.replace('R', &value(row)).replace('C', &value(column));
    columns.iter().zip(base..).map(pair).collect::<Vec<_>>().join(between)
}

fn squares(columns: &[u32], base: u32, piece: &str, between: &str) -> String {
    let square = |(row, column): (usize, &u32)| {
        format!("{piece}{}{}", value(char::from(b'a' + (column - base) as u8)), value(columns.len() - row))
    };
    columns.iter().enumerate().map(square).collect::<Vec<_>>().join(between)
}

fn rows(columns: &[u32], base: u32, [free, queen, between]: [&str; 3]) -> Vec<String> {
    let row = |&own: &u32| {
        let cells =
            (base..).take(columns.len()).map(|column| value(if column == own { queen } else { free }));
        cells.collect::<Vec<_>>().join(between)
    };
    columns.iter().map(row).collect()
}

fn model(columns: &[u32], base: u32, name: &str) -> String {
    let n = columns.len();
    // A variable that a model leaves out is false, so only the true ones show the solution.
    let literal = |square: usize| match (columns[square / n] - base) as usize == square % n {
        true => value(format!("{name}{}", square + 1)),
        false => format!("-{name}{}", square + 1),
    };
    (0..n * n).map(literal).collect::<Vec<_>>().join(" ")
}

fn fen(columns: &[u32], base: u32) -> String {
    let run = |len: u32| if len == 0 { String::new() } else { value(len) };
    let row =
        |column: &u32| run(column - base) + &value('Q') + &run(columns.len() as u32 - 1 + base - column);
    columns.iter().map(row).collect::<Vec<_>>().join("/")
}

const SHAPES: [Shape; 32] = [
    |columns, _| values(columns, " "),
    |columns, _| values(columns, ","),
    |columns, _| values(columns, ""),
    |columns, _| format!("[{}]", values(columns, ", ")),
    |columns, _| format!("[\n  {}\n]", values(columns, ",\n  ")),
    |columns, _| format!("{{\"queens\": [{}], \"ms\": 8}}", values(columns, ",")),
    |columns, _| format!("found {}", values(columns, " ")),
    |columns, _| format!("10:15:32 INFO placed {} after 12 steps", values(columns, " ")),
    |columns, _| format!("array([{}.])", values(columns, "., ")),
    |columns, base| pairs(columns, base, "Dame in Zeile R, Spalte C", "\n"),
    |columns, base| pairs(columns, base, "queen(R,C)", " "),
    |columns, base| format!("[{}]", pairs(columns, base, "(R, C)", ", ")),
    |columns, base| format!("{{{}}}", pairs(columns, base, "R: C", ", ")),
    |columns, base| format!("[{}]", pairs(columns, base, "R/C", ",")),
    |columns, base| pairs(columns, base, "R C", "\n"),
    |columns, base| pairs(columns, base, "row R, column C", "\n"),
    |columns, base| pairs(columns, base, "qR = C", "\n"),
    |columns, base| squares(columns, base, "", " "),
    |columns, base| squares(columns, base, "", ""),
    |columns, base| squares(columns, base, "Q", " "),
    |columns, base| rows(columns, base, [".", "Q", ""]).join("\n") + "\n",
    |columns, base| rows(columns, base, ["_", "Q", " "]).join("\n") + "\n",
    |columns, base| rows(columns, base, [".", "*", " "]).join("\n") + "\n",
    |columns, base| rows(columns, base, [" . ", "(@)", ""]).join("\n") + "\n",
    |columns, base| rows(columns, base, ["0", "1", " "]).join("\n") + "\n",
    |columns, base| format!("[[{}]]", rows(columns, base, ["0", "1", ", "]).join("],\n [")),
    |columns, base| format!("|{}|\n", rows(columns, base, [" ", "Q", "|"]).join("|\n|")),
    |columns, base| format!("[\"{}\"]", rows(columns, base, [".", "Q", ""]).join("\",\"")),
    |columns, base| format!("[{}]", rows(columns, base, [".", "Q", ""]).join(", ")),
    fen,
    |columns, base| format!("v {} 0", model(columns, base, "")),
    |columns, base| format!("[{}]", model(columns, base, "")),
];

/// Each character, with whether it is part of a value or a cell.
type Marked = Vec<(char, bool)>;

/// `#` is the total.
const TOTALS: [&str; 16] = [
    "#",
    "Total: #",
    "Found # solutions",
    "# solutions in 0.4 s",
    "Number of solutions = #",
    "There are # ways to place the queens.",
    "Answer is #",
    "count=#, nodes=812",
    "Solution(s): #",
    "{\"found\": #}",
    "Anzahl: #",
    "Il y a # solutions",
    "Se encontraron # soluciones",
    "Всего решений: #",
    "共有#个解",
    "해의 개수: #",
];

const CRASHES: [&str; 5] = [
    "Segmentation fault (core dumped)\n",
    "Killed\n",
    "Traceback (most recent call last):\n  File \"q.py\", line 2\nIndexError: list index out of range\n",
    "Exception in thread \"main\" java.lang.StackOverflowError\n",
    "thread 'main' panicked at src/main.rs:4:5\n",
];

/// A listing without its closing text, and the number of its solutions.
fn listing(shape: Shape, random: &mut Rng) -> (Marked, usize) {
    let (n, base) = (random.usize(4..=6), random.u32(..2));
    let heading = ["", "", "Solution #:\n", "Answer: #\n"][random.usize(..4)];
    let openings = ["", "N-Queens\n========\n", "N = #\n", "Lab 7, 2026-11-03\nEnter N: "];
    let mut text = openings[random.usize(..4)].replace('#', &n.to_string());
    if text.ends_with(' ') {
        text += &format!("{n}\n");
    }
    let solutions: Vec<_> = nq_fast::solutions(n).unwrap().collect();
    for (solution, number) in solutions.iter().zip(1..) {
        let columns: Vec<_> = solution.columns().iter().map(|column| column + base).collect();
        text += &format!("{}{}\n", heading.replace('#', &format!("{number}")), shape(&columns, base));
    }
    (marked(&text), solutions.len())
}

fn marked(text: &str) -> Marked {
    let mut is_inside = false;
    let mark = |c| {
        is_inside = c == OPEN || (is_inside && c != CLOSE);
        (c != OPEN && c != CLOSE).then_some((c, is_inside))
    };
    text.chars().filter_map(mark).collect()
}

fn damage(text: &mut Marked, random: &mut Rng) {
    let at = random.usize(..text.len());
    let start = text[..at].iter().rposition(|&(c, _)| c == '\n').map_or(0, |end| end + 1);
    let end = at + text[at..].iter().position(|&(c, _)| c == '\n').unwrap();
    let line = text[start..=end].to_vec();
    match random.u8(..6) {
        0 => drop(text.drain(start..=end)),
        1 => drop(text.splice(start..start, line)),
        2 => drop(text.drain(at..end)),
        3 => text.truncate(at),
        4 => text[at].0 = char::from(*random.choice(b"?z7 \n,:[").unwrap()),
        _ => {
            let values: Vec<_> = (0..text.len()).filter(|&at| text[at].1).collect();
            let (value, _) = &mut text[values[random.usize(..values.len())]];
            // In a drawing, 0 is one more mark for a free cell.
            let others = if value.is_ascii_digit() { &b"012345Q"[..] } else { b"12345Q" };
            *value = char::from(*random.choice(others).unwrap());
        }
    }
}

/// What the values and cells say. Punctuation and the marks of a free cell say nothing that their neighbours do not.
fn shown(text: &Marked) -> String {
    let is_telling = |&&(c, is_value): &&(char, bool)| is_value && (c.is_alphanumeric() || "*@?".contains(c));
    text.iter().filter(is_telling).map(|&(c, _)| c).collect()
}

#[test]
fn a_damaged_listing_passes_only_if_it_still_shows_every_solution() {
    let cases = std::env::var("DAMAGE_CASES").map_or(4, |cases| cases.parse().unwrap());
    let mut failures = Vec::new();
    for (shape, seed) in SHAPES.iter().flat_map(|&shape| (0..cases).map(move |_| shape)).zip(0..) {
        let mut random = Rng::with_seed(seed);
        let (boards, count) = listing(shape, &mut random);
        let closed = |closing: &str| [boards.clone(), marked(&format!("{closing}\n"))].concat();
        let total = random.choice(TOTALS).unwrap();
        let closings =
            [String::new(), "Done in 0.2 s\nSteps: 31".into(), total.replace('#', &count.to_string())];
        let whole = closed(&random.choice(closings).unwrap());
        let mut check = |text: &Marked, is_right: &dyn Fn(i32) -> bool| {
            let text: String = text.iter().map(|&(c, _)| c).collect();
            let verdict = pipe(&text, "verify --complete");
            failures.extend((!is_right(verdict.code)).then(|| format!("{text:?} gave {verdict:?}")));
        };
        check(&whole, &|code| code == 0);
        let wrong = random.choice([0, 1, 3, 5, 6, count + 1, 92]).unwrap();
        check(&closed(&total.replace('#', &wrong.to_string())), &|code| code == 1 || code == 2);
        let crashed =
            [&whole[..random.usize(..=whole.len())], &marked(random.choice(CRASHES).unwrap())].concat();
        check(&crashed, &|code| code == 1 || code == 2);
        for _ in 0..5 {
            let mut damaged = whole.clone();
            damage(&mut damaged, &mut random);
            let is_harmless = shown(&damaged) == shown(&whole);
            check(&damaged, &|code| code == 1 || code == 2 || (code == 0 && is_harmless));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

/// The words of the manual's table of patterns.
fn words_of_the_table() -> Vec<&'static str> {
    let table = include_str!("../../docs/verify.md").rsplit("```").nth(1).unwrap();
    let patterns = table.lines().filter_map(|row| row.get(11..));
    let words = patterns.flat_map(|pattern| pattern.split(|c: char| !c.is_alphabetic()));
    words.filter(|word| word.len() > 1 && !word.contains(char::is_uppercase)).collect()
}

const OTHER_WORDS: [&str; 10] =
    ["limit", "exceeded", "invalid", "pointer", "none", "timeout", "fehler", "ошибка", "oops", "placed"];

#[test]
fn no_words_pass_a_wrong_listing_or_fault_a_right_one() {
    let cases = std::env::var("DAMAGE_CASES").map_or(4, |cases| cases.parse().unwrap());
    let known = words_of_the_table();
    let mut failures = Vec::new();
    for (shape, seed) in SHAPES.iter().flat_map(|&shape| (0..cases).map(move |_| shape)).zip(0..) {
        let random = &mut Rng::with_seed(seed);
        let mut check = |text: String, flags: &str, codes: [i32; 2]| {
            let verdict = pipe(&text, &format!("verify {flags}"));
            failures.extend((!codes.contains(&verdict.code)).then(|| format!("{text:?} gave {verdict:?}")));
        };
        // Some words of the table, with these among them.
        let sentence = |random: &mut Rng, musts: &[&str]| {
            let mut words: Vec<_> = (0..random.usize(..4)).map(|_| *random.choice(&known).unwrap()).collect();
            words.extend(musts);
            random.shuffle(&mut words);
            words.join(" ") + "\n"
        };
        let solutions: Vec<_> = nq_fast::solutions(5).unwrap().collect();
        let records: Vec<_> = solutions.iter().map(|solution| shape(solution.columns(), 0) + "\n").collect();
        let plain = |records: &[String]| records.concat().replace([OPEN, CLOSE], "");
        let other = *random.choice(&OTHER_WORDS).unwrap();

        let mut worded = records.clone();
        let victim = &mut worded[random.usize(..records.len())];
        let values = victim.matches(OPEN).count();
        let (first, share) = (random.usize(..values), random.f32());
        let pieces = victim.split([OPEN, CLOSE]).enumerate().map(|(at, piece)| {
            let is_replaced = at % 2 == 1 && (at / 2 == first || random.f32() < share);
            if is_replaced { *random.choice(&OTHER_WORDS).unwrap() } else { piece }
        });
        *victim = pieces.collect();
        check(plain(&worded), "--complete", [1, 2]);

        let some = plain(&records[..random.usize(2..records.len())]);
        check(some.clone() + &sentence(random, &[other]), "", [1, 2]);
        let wrong = random.choice(["3", "7", "9", "11", "92"]).unwrap();
        let total = sentence(random, &["solutions", wrong]);
        check(some + &total, "", [1, 2]);
        check(plain(&records) + &total, "", [1, 2]);
        check(plain(&records) + &sentence(random, &[other, wrong]), "", [0, 2]);
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
