use crate::{pipe, run};

#[track_caller]
pub(crate) fn rejects(input: &str, flags: &str, expected: &str) {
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
fn a_scrap_of_a_large_listing_is_judged_without_counting_its_board() {
    rejects(&run("solve 27 --format compact").ok(), "--complete", "234907967154122527 missing");
    pipe(&run("solve 30 --format compact").ok(), "verify --complete").fails(2, "0 to 28");
}

#[test]
fn missing_solutions_are_shown_in_the_base_of_the_listing() {
    rejects("2 4 1 3\n", "--show-missing", "missing: 3 1 4 2\n1 board: 1 valid, 1 missing of 2\n");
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
    assert_eq!(verdict.ok(), "1 board: 1 valid\n");
}

#[test]
fn a_lone_number_is_a_count_and_not_a_board() {
    for flags in ["", "--complete", "--strict"] {
        pipe("0\n", &format!("verify {flags}")).fails(2, "--size");
    }
    assert_eq!(pipe("0\n", "verify --size 1 --complete").ok(), "1 board: 1 valid, none missing\n");
    rejects("0\n", "--size 8 --complete", "92 missing of 92");
    rejects("Board size: 6\n0\n", "--complete", "4 missing of 4");
    for (text, flags) in [
        ("92", "--size 8"),
        ("8\n92\n", ""),
        ("N=8: 92 solutions in 3 ms", ""),
        ("Unique solutions: 12", "--size 8"),
    ] {
        assert!(pipe(text, &format!("verify {flags}")).ok().contains("is right"), "{text}");
    }
    assert!(pipe("Found 39,029,188,884 solutions\n", "verify --size 20").ok().contains("is right"));
    rejects("Total solutions: 93\n", "--size 8", "not the count, 92");
    rejects("4 queens: 2 solutions\n5 queens: 9 solutions\n", "", "line 2: the total of 9");
    rejects("92\n", "--size 8 --queen a1", "not the count, 4");
}

#[test]
fn several_files_get_a_line_each_and_the_worst_code() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("good", "1 3 0 2\n"), ("bad", "0 1 2 3\n"), ("odd", "1 3 0 2\nGadgets: 9\n")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let verdict = |files: &str| crate::run_in(folder.path(), &format!("verify {files}"));
    assert_eq!(verdict("good good").ok(), "good: 1 board: 1 valid\n".repeat(2));
    assert_eq!(verdict("bad good").code, 1);
    let all = verdict("odd absent bad good");
    let starts =
        ["odd: refused: line 2", "absent: refused: ", "bad: 1 board: 0 valid", "good: 1 board: 1 valid"];
    assert!(all.code == 2 && all.out.lines().count() == 4, "{all:?}");
    assert!(all.out.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{all:?}");
    assert_eq!(verdict("odd bad --json").out.matches(r#""kind":"summary""#).count(), 2);
}

#[test]
fn sizes_differ_only_where_the_text_states_each() {
    let [four, five, other] = ["1 3 0 2", "0 2 4 1 3", "0 3 1 4 2"];
    rejects(&format!("{five}\n{four}\n"), "", "line 2: the board has size 4, where others have 5");
    rejects(&format!("{four}\n{five}\n{other}\n"), "", "line 2: the board has size 5");
    rejects(&format!("{five}\n{four}\n"), "--strict", "line 2");
    rejects(&format!("{four}\nN = 5\n{five}\n"), "", "1 faulty");
    rejects(&format!("N = 5\n{four}\n"), "", "line 1 says 5");
    for form in ["N = #\n@\n", "#-queens\n@\nTotal: 1\n", "n=#: @\n", "{\"n\": #, \"queens\": [@]}\n"] {
        let text =
            [("4", four), ("5", five)].map(|(n, list)| form.replace('#', n).replace('@', list)).concat();
        assert_eq!(pipe(&text, "verify").ok(), "2 boards: 2 valid\n", "{text}");
    }
}

#[test]
fn a_line_that_stands_as_the_solutions_do_is_never_skipped() {
    rejects("got 2 4 1 3\ngot 1 2 3 4\n", "", "1 faulty");
    rejects("got: 1 2 3 4\ngot: 2 4 1 3\n", "", "1 faulty");
    rejects("1 3 0 2\n0 0 1 0\n", "--format compact", "1 faulty");
    pipe("got 2 4 1 3\n1 2 3 4\n", "verify").fails(2, "line 2");
    rejects("- Q - -\n- - - Q\nQ - - -\n- - Q -\n\n- -", "", "2 boards: 1 valid, 1 faulty");
    rejects("[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],\n[\"..Q.\",\n", "", "2 boards: 1 valid, 1 faulty");
}

#[test]
fn a_stream_may_begin_with_its_size_but_with_no_other_value() {
    let stream = "2\n4\n1\n3\n3\n1\n4\n2\n";
    pipe(stream, "verify").fails(2, "--format stream --size N");
    let flags = "--complete --format stream --size 4";
    assert!(pipe(&format!("4\n{stream}"), &format!("verify {flags}")).ok().contains("2 valid"));
    rejects(&format!("2\n{stream}"), flags, "faulty");
}

#[test]
fn one_row_of_a_larger_board_is_no_board_of_size_one() {
    for row in ["| |Q| | |\n", "|Q| | | |\n| ", ",Q,,\n", "Q;;;\n", "\tQ\t\t\n", "  Q\n"] {
        assert_ne!(pipe(row, "verify --complete").code, 0, "{row:?}");
    }
    assert!(pipe("| Q |\n", "verify --complete").ok().contains("1 valid"));
}

#[test]
fn each_fault_has_its_code() {
    let cases = [
        ("1 3 0 1", "column"),
        ("1 3 2 0", "rising-diagonal"),
        ("1 3 0 2\n1 3 0", "short"),
        ("1 3 0 2\n0 2 4 1 3", "long"),
        ("1 3 0 2\n2 0 3 7", "off-board"),
        ("1 3 0 2\n2 O 3 l", "unreadable"),
        ("1 3 0 2\n2 0 -1 -1", "no-queen"),
        ("1 3 0 2\n1 3 0 2", "duplicate"),
        ("1 3 0 2\nNo solution", "total"),
        ("[[], []]", "empty"),
        ("....\n....\n....\n....", "empty"),
        ("QQ..\n...Q\nQ...\n..Q.", "row"),
        ("[[1, 3, 0, 2],", "cut"),
    ];
    for (text, code) in cases {
        rejects(&format!("{text}\n"), "--json", &format!(r#""code":"{code}""#));
    }
    rejects("0 4 7 5 2 6 1\n", "", "short");
    rejects("0 4 7 5 2 6 1\n", "--size 8", "too short");
}

#[test]
fn what_is_left_over_is_refused_until_it_is_ignored() {
    let both = "1 3 0 2\n2 0 3 1\n";
    for (text, pattern) in [
        (format!("{both}Gadgets: 17\n"), "^Gad"),
        (format!("{both}Answer: 4\n"), "Answer"),
        (format!("{both}合計 ３\n"), "合計"),
        (format!("{both}Aborted\n"), "(?i)abort"),
        (format!("try(0,1)\n{both}"), "^try"),
        (both.replacen('\n', "\nepoch 40\n", 1), r"epoch\s\d+$"),
    ] {
        let refused = pipe(&text, "verify");
        assert!(refused.code == 2 && refused.err.contains("--ignore REGEX"), "{refused:?}");
        assert_eq!(pipe(&text, &format!("verify --ignore {pattern}")).ok(), "2 boards: 2 valid\n");
    }
    pipe(both, "verify --ignore (").fails(2, "--ignore");
}

#[test]
fn a_drawing_whose_marks_may_be_swapped_is_refused_until_they_are_named() {
    let drawing = "*.**\n****\n****\n****\n";
    pipe(drawing, "count --board -").fails(2, "--marks '*.Q'");
    for (marks, text) in [
        ("*.Q", drawing),
        ("10Q", "4\n1011\n1111\n1111\n1111\n"),
        (".0Q", ". 0 . .\n. . . .\n. . . .\n. . . .\n"),
        ("123", "1 2 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n"),
        ("=+/", "Title\n=+==\n====\n====\n====\n"),
        ("abc", "a,b,a,a\na,a,a,a\na,a,a,a\na,a,a,a\n"),
        ("ob@", "o @ o o\no o o o\no o o o\no o o o\n"),
    ] {
        assert_eq!(pipe(text, &format!("count --board - --marks {marks}")).ok(), "1\n");
    }
    let read = pipe(drawing, "count --board - --marks .*Q");
    assert!(read.err.contains("15 blocked squares and 0 queens") && read.out == "0\n", "{read:?}");
    pipe(drawing, "count --board - --marks 10Q").fails(2, "line");
    pipe(drawing, "count --board - --marks ..Q").fails(2, "three different");
    pipe(drawing, "count --board - --marks .,Q").fails(2, "separates");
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
    pipe(&format!("{long}Done\n"), "verify --strict").fails(2, "line 2");
    pipe(&long.replace('[', "q = ["), "verify --strict").fails(2, "line 1");
    pipe(&run("list 4").ok().replace("Solution 2", "Solution 3"), "verify --strict").fails(2, "Solution 3");
    assert_eq!(pipe(&long, "verify").ok(), "1 board: 1 valid\n");
}

#[test]
fn a_wrapped_list_is_read_only_as_a_stream() {
    let wrapped = "1 3 5 0 2\n4\n";
    pipe(wrapped, "verify").fails(2, "--format stream --size N");
    pipe(wrapped, "verify --format stream").fails(2, "--size N");
    assert_eq!(pipe(wrapped, "verify --format stream --size 6").ok(), "1 board: 1 valid\n");
}

#[test]
fn many_faults_end_with_a_digest() {
    let verdict = pipe(&run("list 8 --format compact --base 1").ok(), "verify --base 0");
    assert!(verdict.err.contains("92 boards failed:") && verdict.err.contains("--base 1"), "{verdict:?}");
    let verdict = pipe(&format!("{}{}", "1 3 0 1\n".repeat(4), "1 3 0 2\n".repeat(3)), "verify");
    assert!(verdict.err.contains("4 with two queens in a column\n  2 seen before"), "{verdict:?}");
    assert!(!verdict.err.contains("hint"));
    let many = "0 1 2 3\n".repeat(150);
    assert_eq!(pipe(&many, "verify").out.lines().count(), 101);
    assert_eq!(pipe(&many, "verify --json").out.lines().count(), 151);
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
        ["", "--complete", "--size 3", "--size 8 --complete", "--size 28 --complete", "--size 1 --complete"]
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
    assert_eq!(objects[0]["code"], "falling-diagonal");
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
        (r#""$0" verify < <(yes '[' | tr -d '\n')"#, "over 2 MiB"),
        (r#""$0" count --board /dev/zero"#, "limit of 1 MiB"),
        (r#""$0" count < /dev/zero"#, "no board size"),
        (r#""$0" merge /dev/zero"#, "not an nq-fast checkpoint"),
    ];
    for (script, cause) in scripts {
        crate::shell(".".as_ref(), script).fails(2, cause);
    }
}

/// Some of its columns, such as 2413, read as small boards.
#[test]
fn a_large_board_with_a_line_for_each_queen_is_one_board() {
    let listing = |n: usize, line: fn(usize, u32) -> String| {
        nq_fast::construct(n)
            .unwrap()
            .unwrap()
            .enumerate()
            .map(|(row, column)| line(row, column))
            .collect::<String>()
    };
    let stream = listing(5000, |_, column| format!("{column}\n"));
    assert_eq!(pipe(&stream, "verify --format stream --size 5000").ok(), "1 board: 1 valid\n");
    let prose = listing(5000, |row, column| format!("row {row}, column {column}\n"));
    assert_eq!(pipe(&prose, "verify").ok(), "1 board: 1 valid\n");
}
