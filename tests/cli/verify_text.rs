//! How `verify` judges the text around the boards.

use crate::verify::rejects;
use crate::{pipe, run};

/// Two of the four solutions for N = 6, and the others.
const SOME: &str = "1 3 5 0 2 4\n2 5 1 4 0 3\n";
const OTHERS: &str = "3 0 4 1 5 2\n4 2 0 5 3 1\n";

#[test]
fn a_total_must_be_the_true_count() {
    for total in
        ["#", "Total: #", "Found # solutions", "Number of solutions = #", "{\"count\": #}", "Q(6) = #"]
    {
        for text in [format!("{SOME}{total}\n"), format!("{total}\n{SOME}")] {
            pipe(&text.replace('#', "4"), "verify").ok();
            rejects(&text.replace('#', "3"), "", "1 faulty total");
            pipe(&text.replace('#', "2"), "verify")
                .fails(2, "2 is only the number of boards shown, and the count is 4");
        }
    }
    pipe("1 3 5 0 2 4\nTotal: 1\n", "verify").ok();
    rejects(&format!("Total: 1\n{SOME}"), "", "1 faulty total");
    rejects(&format!("{SOME}Total: 4\nTotal: 5\n"), "", "line 4: the total of 5");
    rejects("92\n", "--size 8 --unique", "the count of classes, 12");
    pipe("12\n", "verify --size 8 --unique").ok();
    let large = run("list 70 --queen r1c1 --random --limit 2 -f compact").ok() + "Total: 2\n";
    pipe(&large, "verify --queen r1c1").fails(2, "the count is more than 2");
    for remark in ["Total steps: 876", "Total time: 3", "Solutions per second: 9000", "First 10 solutions:"] {
        pipe(&format!("{remark}\n{SOME}"), "verify").ok();
    }
}

#[test]
fn unknown_closing_text_is_free_only_after_a_whole_answer() {
    let all = format!("{SOME}{OTHERS}");
    // The exit codes after one solution, after two, and after all.
    for (closing, codes) in [
        ("Done\nNodes visited: 153 (0.2 ms)", [0, 0, 0]),
        ("Time limit exceeded", [0, 2, 0]),
        ("free(): invalid pointer", [0, 2, 0]),
        ("No solutions left", [0, 2, 0]),
        ("None", [0, 2, 0]),
        ("Boards that work: 4", [0, 0, 0]),
        ("Total permutations: 720", [2, 2, 2]),
        ("Total permutations: 720\nTotal solutions: 4", [0, 0, 0]),
        ("Total ways queens can be placed: 7", [2, 2, 2]),
        ("Total: -4", [2, 2, 2]),
        ("Total: 7.0", [2, 2, 2]),
        ("-1", [2, 2, 2]),
        ("Total: NaN", [2, 2, 2]),
        ("Total: 7   Time: 4", [1, 1, 1]),
        ("No solutions found.", [1, 1, 1]),
    ] {
        let code = |boards: &str| pipe(&format!("{boards}{closing}\n"), "verify").code;
        assert_eq!([&SOME[..12], SOME, &all].map(code), codes, "{closing}");
    }
}

#[test]
fn text_between_boards_is_like_that_around_them() {
    pipe("Next\n1 3 0 2\nNext\n2 0 3 1\n", "verify").ok();
    pipe("1 3 0 2\nok after 3 tries\n2 0 3 1\nok after 9 tries\nTotal: 2\n", "verify").ok();
    pipe(&SOME.replace('\n', " is safe\n"), "verify").ok();
    pipe("1 3 0 2\nOops\n2 0 3 1\n", "verify").fails(2, "line 2");
    pipe("4\n1 3 0 2\n7\n2 0 3 1\n", "verify").fails(2, "line 3");
    rejects("[1, 3, 0, 2]\n[none, ?, ?, nil]\n[2, 0, 3, 1]\n", "", "3 boards: 2 valid, 1 faulty");
    rejects("No. 1: 1 3 0 2\nNo. 2: gave up\nNo. 3: 2 0 3 1\n", "", "line 2");
    pipe("No. 1: None\nNo. 2: 2 0 3 1\n", "verify").fails(2, "line 1");
    pipe("No. 1: a2 b4 c1 d3\nNo. 2: a3\nTotal: 2\n", "verify").fails(2, "line 2");
    pipe("2 0 3 1\n2", "verify").fails(2, "line 2");
}

#[test]
fn a_figure_of_zeros_and_ones_is_no_row() {
    for format in ["compact", "board", "jsonl"] {
        for figure in ["Steps: 1010", "Time: 0.01", "{\"count\": 2, \"seconds\": 0.001}"] {
            let text = run(&format!("list 4 --format {format}")).ok() + figure + "\n";
            assert_eq!(pipe(&text, "verify").ok(), "2 boards: 2 valid\n", "{text}");
        }
    }
}

#[test]
fn a_word_of_few_letters_is_no_faulty_board() {
    for format in ["compact", "board"] {
        for (closing, code) in [("oops", 0), ("none", 0), ("11 oops", 2), ("3 none", 2)] {
            let text = run(&format!("list 4 --format {format}")).ok() + closing + "\n";
            assert_eq!(pipe(&text, "verify").code, code, "{text}");
        }
    }
}

#[test]
fn prompts_and_headings_are_no_boards() {
    let rows = "□ □ ♛ □\n♛ □ □ □\n□ □ □ ♛\n□ ♛ □ □\n";
    let mirrored: String = rows.lines().rev().flat_map(|row| [row, "\n"]).collect();
    for text in [
        "Enter the size: 1: 2 0 3 1\n2: 1 3 0 2\n".into(),
        "Valor de n: 1: 2 0 3 1\n2: 1 3 0 2\n".into(),
        "Please give n (1-4): 2 0 3 1\n1 3 0 2\n".into(),
        format!("Board 1 of 2\n{rows}Board 2 of 2\n{mirrored}"),
        "Try 1 on the 4-queen board\n2 0 3 1\nTry 2 on the 4-queen board\n1 3 0 2\n".into(),
    ] {
        assert_eq!(pipe(&text, "verify").ok(), "2 boards: 2 valid\n", "{text}");
    }
    pipe("q1,q2,q3,q4\n", "verify").fails(2, "");
    pipe(".. .. [] ..\n[] .. .. ..\n.. .. .. []\n.. [] .. ..\n", "verify").fails(2, "line 1");
}

#[test]
fn a_sure_no_outranks_a_refusal() {
    let fifty = run("list 8 --limit 50 -f compact").ok();
    for trace in [
        "Traceback (most recent call last):\n  File \"q.py\", line 7, in place\n    board[row] = 1\n    ~~~~~^^^^^\nIndexError: bad\n",
        "thread 'main' panicked at src/main.rs:4:5:\nindex out of bounds\n",
    ] {
        rejects(&format!("{fifty}{trace}"), "--complete", "42 missing of 92");
        pipe(&format!("{fifty}{trace}"), "verify").fails(2, "line 51");
    }
    rejects("1 3 0 2\n0 1 2 3\n[2, 0, 3, 1]\n", "", "line 2");
    // What could not be read may be the missing solution.
    pipe("1 3 0 2\n[2, 0, 3, 1]\n", "verify --complete").fails(2, "line 2");
    let refused = pipe(&format!("{SOME}Oops\n"), "verify --json");
    let summary: serde_json::Value = serde_json::from_str(&refused.out).unwrap();
    assert!(refused.code == 2 && summary["ok"] == false && summary["refusal"].is_string(), "{refused:?}");
}

#[test]
fn a_table_of_counts_is_checked_row_by_row() {
    for sizes in ["4..8", "1..4", "0..12", "7..8"] {
        pipe(&run(&format!("count {sizes}")).ok(), "verify").ok();
    }
    for separator in [",", ";", ": "] {
        pipe(&run("count 4..8").ok().replace('\t', separator), "verify").ok();
    }
    pipe(&run("count 5..8 --unique").ok(), "verify --unique").ok();
    rejects(
        "n count time\n6 4 0.1\n7 41 0.1\n8 92 0.2\n",
        "",
        "line 3: the total of 41 is not the count, 40",
    );
    pipe("7 41\n8 92\n", "verify").fails(2, "line 1");
}
