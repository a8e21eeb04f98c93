use crate::{pipe, run};

#[track_caller]
fn rejects(input: &str, flags: &str, expected: &str) {
    let verdict = pipe(input, &format!("verify {flags}"));
    assert!(verdict.code == 1 && verdict.out.contains(expected), "{verdict:?}");
}

#[test]
fn a_clash_is_named() {
    rejects("1 3 0 4 2\n", "", "line 1: the queens on r1c2 and r4c5 share a diagonal");
    rejects("\r\n1 3 0 2\r\n0 1 2 3\r\n", "", "line 3: the queens on r1c1 and r2c2 share a diagonal");
    rejects("0 1 2 3", "", "r1c1 and r2c2");
    rejects("1 3 0 2\n", "--size 5", "size 4, not 5");
    rejects("1 3 0 2\n", "--block r1c2", "blocked");
    rejects("1 3 0 2\n", "--queen r1c3", "r1c3 is missing");
    rejects("1 3 0 2\n", "--base 1", "off the board");
}

#[test]
fn duplicates_and_missing_solutions_are_counted() {
    rejects("1302\n2031\n1302\n", "", "line 3: duplicate of the solution on line 1");
    rejects("1302\n2031\n", "--unique", "line 2: duplicate");
    rejects(&run("solve 40").ok().repeat(2), "", "line 2: duplicate");
    rejects(&run("list 8 --limit 90").ok(), "--complete", "2 missing of 92");
    assert_eq!(
        pipe(&run("list 8 --unique").ok(), "verify --unique --complete").ok(),
        "12 boards: 12 valid, none missing\n"
    );
    assert_eq!(
        pipe(&run("list 8 --queen a1").ok(), "verify --queen a1 --complete").ok(),
        "4 boards: 4 valid, none missing\n"
    );
}

#[test]
fn missing_solutions_are_shown_in_the_base_of_the_listing() {
    rejects("2 4 1 3\n", "--complete --show-missing", "missing: 3 1 4 2\n1 board: 1 valid, 1 missing of 2\n");
    rejects("1 3 0 2\n", "--complete --show-missing --json", r#""columns":[2,0,3,1],"kind":"missing""#);
    rejects("4 2 0 3 1\n", "--complete --show-missing --unique", "missing: 1 4 2 0 3\n1 board");
}

#[test]
fn it_says_how_it_read_the_input() {
    let verdict = pipe("Four queens\nNo. 1: [2, 4, 1, 3]\nFound 2 solutions\n", "verify");
    assert!(
        verdict.err.contains("lists of columns of size 4, counted from 1; skipped 2 lines"),
        "{verdict:?}"
    );
    assert!(verdict.err.contains("a total of 2, but holds 1 board"), "{verdict:?}");
    assert_eq!(verdict.ok(), "1 board: 1 valid\n");
    assert!(!pipe("2 4 1 3\nTotal: 1\n", "verify").err.contains("warning"));
}

#[test]
fn a_format_settles_a_listing_that_prints_each_solution_twice() {
    for format in ["compact", "board"] {
        let twice = "[1, 3, 0, 2]\n.Q..\n...Q\nQ...\n..Q.\n";
        assert_eq!(pipe(twice, &format!("verify --format {format}")).ok(), "1 board: 1 valid\n");
    }
}

#[test]
fn strict_reads_our_formats_and_nothing_else() {
    for format in ["grid", "compact", "board", "jsonl", "fen", "chess"] {
        let listing = run(&format!("list 6 --format {format}")).ok();
        assert_eq!(pipe(&listing, "verify --strict --complete").ok(), "4 boards: 4 valid, none missing\n");
        pipe(&format!("Title\n{listing}"), "verify --strict").fails(2, "line 1");
        rejects(&listing[..listing.len() - 3], "--strict", "1 faulty");
    }
    pipe("1,3,0,2\n", "verify --strict").fails(2, "not what the compact format has");
    pipe("[1,3,0,2]\n", "verify --strict --format compact").fails(2, "line 1");
    let long = run("solve 400000 --format jsonl").ok();
    assert_eq!(pipe(&long, "verify --strict").ok(), "1 board: 1 valid\n");
    assert_eq!(pipe(&long, "verify").ok(), "1 board: 1 valid\n");
}

#[test]
fn text_with_two_verdicts_is_refused_until_a_size_settles_it() {
    let wrapped = "1 3 5 0 2\n4\n";
    assert_eq!(pipe(wrapped, "verify").ok(), "1 board: 1 valid\n");
    let by_rows_or_columns = "1 2 3 4\n3 0 0 2\n0 3 2 0\n2 1 4 3\n4 4 1 1\n";
    pipe(by_rows_or_columns, "verify").fails(2, "--size");
    assert_eq!(pipe(by_rows_or_columns, "verify --size 5").ok(), "4 boards: 4 valid\n");
}

#[test]
fn many_faults_end_with_a_digest() {
    let verdict = pipe(&run("list 8 --format compact --base 1").ok(), "verify --base 0");
    assert!(verdict.err.contains("92 boards failed:") && verdict.err.contains("--base 1"), "{verdict:?}");
    let verdict = pipe(&format!("{}{}", "1 3 0 1\n".repeat(4), "1 3 0 2\n".repeat(3)), "verify");
    assert!(verdict.err.contains("4 with two queens in a column\n  2 seen before"), "{verdict:?}");
    assert!(!verdict.err.contains("hint"));
    assert!(pipe("1 3 0 2\n0 2 4 1 3\n", "verify").err.contains("mixed sizes, from 4 to 5"));
}

#[cfg(unix)]
#[test]
fn what_follows_the_size_on_stdin_is_refused_and_an_open_pipe_is_answered() {
    use std::io::Write;
    use std::process::Stdio;

    pipe("4\n.Q..\n....\n....\n....\n", "count").fails(2, "--board -");
    assert_eq!(pipe("4\n.Q..\n....\n....\n....\n", "count --board -").ok(), "1\n");
    let mut command = crate::command(".".as_ref(), "count");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"6\n\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"4\n");
}

#[test]
fn empty_input_is_an_error_unless_there_is_nothing_to_list() {
    for flags in
        ["", "--complete", "--size 3", "--size 8 --complete", "--size 30 --complete", "--size 1 --complete"]
    {
        pipe("", &format!("verify {flags}")).fails(2, "no solution to check");
        pipe("Enter number of Queens:\n", &format!("verify {flags}")).fails(2, "no solution to check");
    }
    assert_eq!(pipe("", "verify --size 3 --complete").ok(), "0 boards: 0 valid, none missing\n");
}

#[test]
fn json_has_a_line_for_each_fault_and_a_summary() {
    let verdict = pipe("1 3 0 2\n0 1 2 3\n", "verify --json --complete");
    let objects: Vec<serde_json::Value> =
        verdict.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&objects[0]["kind"], &objects[0]["line"]), (&"fault".into(), &2.into()));
    assert_eq!((&objects[1]["ok"], &objects[1]["missing"]), (&false.into(), &"1".into()));
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused() {
    let scripts = [
        (r#""$0" verify /dev/zero"#, "not text"),
        (r#""$0" verify < <(yes)"#, "no solution in the last"),
        (r#""$0" verify < <(yes 7 | tr -d '\n')"#, "too long"),
        (r#""$0" verify --size 8 < <(yes '1 ' | tr -d '\n')"#, "limit of 8 columns"),
        (r#""$0" verify < <(yes '[' | tr -d '\n')"#, "no solution in the last"),
        (r#""$0" count --board /dev/zero"#, "limit of 1 MiB"),
        (r#""$0" count < /dev/zero"#, "no board size"),
        (r#""$0" merge /dev/zero"#, "not an nq-fast checkpoint"),
    ];
    for (script, cause) in scripts {
        crate::shell(".".as_ref(), script).fails(2, cause);
    }
}
