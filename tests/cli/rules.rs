//! Superqueens, toroidal boards, rectangles and other numbers of queens.

use crate::common::kernels;
use crate::{pipe, run};

fn counts(arguments: &str) -> Vec<u64> {
    let lines = run(&format!("count {arguments}")).ok();
    lines.lines().map(|line| line.rsplit('\t').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn counts_equal_the_published_ones_on_each_kernel() {
    let sequences: [(&str, &[u64]); 8] = [
        // OEIS A051223, A051224 and A051906.
        ("9..16 --superqueens", &[0, 4, 44, 156, 1876, 5180, 32_516, 202_900]),
        ("9..15 --superqueens --unique", &[0, 1, 6, 22, 239, 653, 4089]),
        ("11..19 --toroidal", &[88, 0, 4524, 0, 0, 0, 140_692, 0, 820_496]),
        // A033148, A348129, A269133, A047659 and A178721.
        ("40..42 --symmetric quarter-turn", &[77_184_000, 101_492_736, 0]),
        ("5 --queens 0..6", &[1, 25, 140, 204, 82, 10, 0]),
        ("12x9", &[222_720]),
        ("31 --queens 3", &[105_919_940]),
        ("13 --queens 7", &[1_131_544_008]),
    ];
    for kernel in kernels() {
        for (arguments, expected) in sequences {
            assert_eq!(
                counts(&format!("{arguments} --kernel {kernel}")),
                expected,
                "{arguments} on {kernel}"
            );
        }
    }
    // The least board that is cut into boxes with seven queens.
    assert_eq!(counts("16 --queens 7"), [87_463_182_432]);
}

#[test]
fn two_queens_equal_their_formula_up_to_the_longest_side() {
    let expected: Vec<_> = (2..=64u64).map(|n| n * (n - 1) * (n - 2) * (3 * n - 1) / 6).collect();
    assert_eq!(counts("2..64 --queens 2"), expected);
}

#[test]
fn a_given_queen_and_a_blocked_square_share_out_the_count() {
    for board in [
        "15 --superqueens",
        "17 --toroidal",
        "10 --queens 6",
        "7x13",
        "13x7 --queens 5",
        "4x64",
        "40 --queens 4",
    ] {
        let [whole, with, without] =
            ["", "--queen c3", "--block c3"].map(|flag| counts(&format!("{board} {flag}"))[0]);
        assert!(with > 0 && with + without == whole, "{board}");
    }
    // Rank 1 is the last row.
    assert_eq!(counts("3x5 --queen a1"), counts("3x5 --queen r3c1"));
    assert_eq!(pipe("Q...\n....\n....\n....\n", "count --board - --queens 0..2").ok(), "0\t0\n1\t1\n2\t6\n");
}

#[test]
fn ranges_name_the_size_and_the_queens() {
    assert_eq!(run("count 3..4 --queens 2..3").ok(), "3\t2\t8\n3\t3\t0\n4\t2\t44\n4\t3\t24\n");
    assert_eq!(run("count 3..4 --queens 2").ok(), "3\t8\n4\t44\n");
    assert_eq!(pipe("5X8\n", "count").ok(), "568\n");
}

#[test]
fn a_limit_and_an_estimate_work_at_every_size() {
    for board in [
        "64 --superqueens",
        "50 --superqueens --queen a2",
        "61 --toroidal",
        "59 --toroidal --queen c7",
        "64 --queens 30",
    ] {
        assert_eq!(counts(&format!("{board} --limit 20")), [20], "{board}");
        let estimate = run(&format!("count {board} --estimate --seconds 0.2 --json")).json();
        assert!(estimate["estimated_core_seconds"].as_f64().unwrap() > 1e9, "{board}: {estimate}");
    }
    for (board, whole) in [("15 --superqueens", 32_516), ("17 --toroidal", 140_692), ("8 --queens 5", 46_736)]
    {
        for most in [0, 1, 9000, whole - 1, whole + 1] {
            assert_eq!(counts(&format!("{board} --limit {most}")), [most.min(whole)], "{board}");
        }
        let estimate = run(&format!("count {board} --estimate --seconds 0.2 --json")).json();
        assert!(estimate["estimated_core_seconds"].as_f64().unwrap() < 10.0, "{board}: {estimate}");
    }
    assert_eq!(counts("62..64 --toroidal --queen a1"), [0; 3]);
}

#[test]
fn json_names_the_rules() {
    for (flag, rules) in [("", "classic"), ("--toroidal", "toroidal"), ("--superqueens", "superqueens")] {
        for command in ["count 11", "count 11 --estimate", "solve 11"] {
            assert_eq!(run(&format!("{command} {flag} --json")).json()["rules"], rules);
        }
        assert_eq!(pipe("0 3 6 9 1 4 7 10 2 5 8", &format!("verify {flag} --json")).json()["rules"], rules);
    }
    let object = run("count 5x8 --queens 3 --json").json();
    assert!(object["rows"] == 5 && object["columns"] == 8 && object["queens"] == 3 && object["n"].is_null());
}

#[test]
fn listings_are_the_classic_solutions_that_pass_the_other_rules() {
    let classic = run("list 11 --format compact").ok();
    for (flag, count) in [("--superqueens", 44), ("--toroidal", 88)] {
        let verdicts = pipe(&classic, &format!("verify {flag} --json")).out;
        let faulty: Vec<_> = verdicts
            .lines()
            .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["line"].as_u64())
            .collect();
        let passed = classic.lines().zip(1..).filter(|(_, number)| !faulty.contains(number));
        let passed: String = passed.map(|(line, _)| format!("{line}\n")).collect();
        assert_eq!(run(&format!("list 11 {flag} --format compact")).ok(), passed);
        assert_eq!(passed.lines().count(), count);
        pipe(&passed, &format!("verify {flag} --complete")).ok();
        assert_eq!(pipe(&passed, "verify --complete").code, 1);
        pipe(&count.to_string(), &format!("verify {flag} --size 11")).ok();
        assert_eq!(pipe("2680", &format!("verify {flag} --size 11")).code, 1);
    }
    let classes = run("list 13 --superqueens --unique --format compact").ok();
    assert!(pipe(&classes, "verify --superqueens --unique --complete").ok().contains("239 valid"));
}

#[test]
fn each_new_attack_has_a_code() {
    let cases = [
        ("1 3 0 2", "--superqueens", "knight"),
        ("1 3 5 0 2 4", "--toroidal", "wrapped-rising-diagonal"),
        ("4 2 0 5 3 1", "--toroidal", "wrapped-falling-diagonal"),
    ];
    for (columns, flag, code) in cases {
        let verdict = pipe(columns, &format!("verify {flag} --json"));
        assert!(verdict.code == 1 && verdict.out.contains(&format!("\"code\":\"{code}\"")), "{verdict:?}");
    }
}

#[test]
fn empty_boards_are_solved_at_any_size() {
    use nq_fast::Rules;
    for n in (0..=300).chain([100_001, 100_002]) {
        let has_solution = [
            (Rules::Superqueens, !(2..10).contains(&n)),
            (Rules::Toroidal, n == 0 || (n % 2 > 0 && n % 3 > 0)),
        ];
        for (rules, has_solution) in has_solution {
            let verdict = rules
                .solve(n, None)
                .unwrap()
                .map(|found| (found.columns().len(), rules.verify(found.columns())));
            assert_eq!(verdict, has_solution.then_some((n, Ok(()))), "{rules} {n}");
        }
    }
    for flags in ["--toroidal", "--superqueens", "--superqueens --random"] {
        let rules = flags.split(' ').next().unwrap();
        pipe(&run(&format!("solve 1000001 {flags}")).ok(), &format!("verify {rules}")).ok();
    }
    run("solve 1000000 --toroidal").fails(1, "no solution");
}

#[test]
fn large_boards_are_completed_and_listed() {
    for (n, flags) in [
        (64, "--superqueens --queen a2,h7 --block c3"),
        (61, "--toroidal --queen a2,h7"),
        (29, "--toroidal --queen a2,h7,c5"),
    ] {
        pipe(&run(&format!("solve {n} {flags}")).ok(), &format!("verify {flags}")).ok();
    }
    for (n, flag) in [(34, "--superqueens"), (23, "--toroidal")] {
        let listed = run(&format!("list {n} {flag} --limit 3 --format compact")).ok();
        assert!(pipe(&listed, &format!("verify {flag}")).ok().contains("3 valid"));
    }
    assert_eq!(run("list 64 --toroidal").ok(), "");
}

#[test]
fn a_board_file_keeps_its_rules() {
    let file = run("export 11 --toroidal --queen a1").ok();
    assert_eq!(pipe(&file, "count --board -").ok(), "8\n");
    assert_eq!(pipe(&file, "count --board - --toroidal").ok(), "8\n");
    assert_eq!(pipe(r#"{"n": 10, "Superqueens": true, "toroidal": false}"#, "count --board -").ok(), "4\n");
    pipe(&file, "count --board - --superqueens").fails(2, "toroidal");
    pipe(&file, "count --board - --queens 3").fails(2, "classic rules");
    pipe(&file, "trace --board -").fails(2, "classic rules");
    pipe("n = 5; toroidal = 1; superqueens = 1;", "count --board -").fails(2, "one set of rules");
}

#[test]
fn what_does_not_combine_is_refused_with_the_cause() {
    let cases = [
        ("count 11 --toroidal --superqueens", "cannot be used with"),
        ("count 11 --toroidal --unique", "other symmetries"),
        ("list 11 --toroidal --unique", "other symmetries"),
        ("verify --toroidal --unique", "other symmetries"),
        ("count 11 --toroidal --checkpoint never", "no checkpoint"),
        ("count 11 --superqueens --algorithm split", "classic rules"),
        ("list 11 --superqueens --algorithm classic", "classic rules"),
        ("count 11 --superqueens --approximate", "classic rules"),
        ("count 11 --superqueens --by column", "classic rules"),
        ("count 12 --superqueens --symmetric half-turn", "classic rules"),
        ("count 12 --superqueens --format-version 1", "not for this count"),
        ("count 12 --format-version 4", "not for this count"),
        ("solve 8 --superqueens --proof never", "classic rules"),
        ("solve 101 --toroidal --random", "formula"),
        ("trace 5 --toroidal", "classic rules"),
        ("count 65 --superqueens", "0 to 64"),
        ("solve 65 --toroidal --queen a1", "0 to 64"),
        ("count 78 --symmetric quarter-turn", "0 to 77"),
        ("count 65 --queens 2", "0 to 64"),
        ("count 3x65", "0 to 64"),
        ("count 5x8 --toroidal", "square board"),
        ("count 8 --queens 5 --superqueens", "square board"),
        ("count 8 --queens 5 --unique", "square board"),
        ("count 5x8 --by square", "square board"),
        ("count 5x8 --approximate", "square board"),
        ("count 5x8 --queen r6c1", "5 by 8"),
        ("count 8 --queens 3..5 --checkpoint never", "range"),
        ("count 8 --queens b4", "use --queen"),
        ("count 8 --queen 5", "--queens"),
        ("list 8 --queens 5", "only for `count`"),
        ("solve 5x8", "only for `count`"),
        ("verify --size 30 --superqueens --complete", "0 to 20"),
    ];
    for (arguments, cause) in cases {
        run(arguments).fails(2, cause);
    }
}
