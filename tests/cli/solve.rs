use crate::{pipe, run};

#[test]
fn a_completion_keeps_the_given_queens() {
    assert_eq!(run("solve 8 --queen r1c2 --queen r5c4 --base 1").ok(), "2 6 1 7 4 8 3 5\n");
    let constraints = "--queen r64c64 --queen a30 --block r1c2";
    let solution = run(&format!("solve 64 {constraints}")).ok();
    assert_eq!(pipe(&solution, &format!("verify {constraints}")).ok(), "1 board: 1 valid\n");
}

#[test]
fn no_solution_is_exit_1() {
    for request in ["2", "3", "3 --random", "6 --queen r1c1"] {
        run(&format!("solve {request}")).fails(1, "no solution");
    }
}

/// Ten rows share nine columns, which no backtracker would find out in a lifetime.
#[test]
fn rows_that_share_too_few_columns_are_refuted() {
    let row = |r: usize| {
        (0..40)
            .map(|c| if r.is_multiple_of(4) && (c % 4 != 1 || c == 1) { 'x' } else { '.' })
            .collect::<String>()
            + "\n"
    };
    pipe(&(0..40).map(row).collect::<String>(), "solve --board -").fails(1, "no solution");
}

#[test]
fn huge_solutions_pass_verify() {
    for request in
        ["1000003", "1000000 --random --format jsonl --base 1", "1000 --format fen", "1000 --format grid"]
    {
        assert_eq!(pipe(&run(&format!("solve {request}")).ok(), "verify").ok(), "1 board: 1 valid\n");
    }
}

#[test]
fn a_seed_repeats() {
    assert_eq!(run("solve 200 --random --seed 5").ok(), run("solve 200 --random --seed 5 --threads 1").ok());
}

#[test]
fn json_gives_the_seed_that_repeats_it() {
    let first = run("solve 30 --queen a1 --random --json").json();
    let again =
        run(&format!("solve 30 --queen a1 --random --json --seed {}", first["seed"].as_str().unwrap()))
            .json();
    assert_eq!(first["columns"], again["columns"]);
}

#[test]
fn json_says_whether_there_is_a_solution() {
    let solved = run("solve 4 --json --base 1").json();
    assert_eq!(
        (&solved["columns"], &solved["solvable"], &solved["n"]),
        (&serde_json::json!([2, 4, 1, 3]), &true.into(), &4.into())
    );
    let refuted = run("solve 6 --queen a1 --json");
    let object: serde_json::Value = serde_json::from_str(&refuted.out).unwrap();
    assert!(
        refuted.code == 1
            && object["columns"].is_null()
            && object["solvable"] == false
            && object["seconds"].is_f64()
    );
}

#[test]
fn wide_boards_are_solved_and_verified_and_a_seed_repeats() {
    for constraints in ["--queen r20c7 --block r1c1", "--queen a1"] {
        for n in [30, 3000] {
            let solve = |flags| run(&format!("solve {n} {constraints} --random {flags}")).ok();
            assert_eq!(solve("--seed 4"), solve("--seed 4 --threads 3"));
            assert_ne!(solve("--seed 4"), solve("--seed 5"));
            assert_eq!(pipe(&solve(""), &format!("verify {constraints}")).ok(), "1 board: 1 valid\n");
        }
    }
}

#[test]
fn only_the_first_diagonals_of_a_file_need_apply() {
    let file = "n = 4\nnumdiags = 2\ndiags = [[0, 1], [1, 1]]\n";
    assert!(["1 3 0 2\n", "2 0 3 1\n"].contains(&&*pipe(file, "solve --board - --diagonals 1").ok()));
    pipe(file, "solve --board -").fails(1, "no solution");
    pipe(file, "solve --board - --diagonals 3").fails(2, "lists 2");
}
