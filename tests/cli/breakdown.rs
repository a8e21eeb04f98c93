use std::fs;
use std::path::Path;

use nq_fast::{Board, Counter, Sampler, Square};
use tempfile::tempdir;

use crate::common::{TOTALS, UNIQUE, kernels};
use crate::{run, run_in};

#[test]
fn each_breakdown_has_its_lines() {
    assert_eq!(run("count 4 --by column").ok(), "1\t0\n2\t1\n3\t1\n4\t0\n");
    assert_eq!(run("count 4 --by square").ok(), "0\t1\t1\t0\n1\t0\t0\t1\n1\t0\t0\t1\n0\t1\t1\t0\n");
    assert_eq!(
        run("count 12 --by symmetry").ok(),
        "none\t14120\t1765\nhalf-turn\t72\t18\nquarter-turn\t8\t4\n"
    );
    assert_eq!(run("count 1..2 --by depth").ok(), "1\t0\t1\n1\t1\t1\n2\t0\t1\n2\t1\t2\n2\t2\t0\n");
    let depths = ["1", "8", "42", "140", "344", "568", "550", "312", "92"];
    assert_eq!(run("count 8 --by depth --json").json()["counts"], serde_json::json!(depths));
    assert_eq!(run("count 5 --by square --format svg").ok().matches("<title>2</title>").count(), 25);
}

/// Counts the peaceful placements by their length, and the solutions by their squares.
fn enumerate(
    n: usize,
    is_open: &impl Fn(usize, usize) -> bool,
    columns: &mut Vec<usize>,
    depths: &mut [u128],
    squares: &mut [Vec<u128>],
) {
    let row = columns.len();
    depths[row] += 1;
    if row == n {
        return columns.iter().enumerate().for_each(|(row, &column)| squares[row][column] += 1);
    }
    for column in (0..n).filter(|&column| is_open(row, column)) {
        if columns.iter().enumerate().all(|(r, &c)| ![0, row - r].contains(&c.abs_diff(column))) {
            columns.push(column);
            enumerate(n, is_open, columns, depths, squares);
            columns.pop();
        }
    }
}

#[test]
fn each_breakdown_equals_plain_enumeration() {
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..120 {
        let n = case % 11 + 1;
        let mut squares = |most: usize| {
            (0..random.usize(..=most))
                .map(|_| Square::new(random.usize(..n), random.usize(..n)))
                .collect::<Vec<_>>()
        };
        let (given, blocked) = if case < 11 { Default::default() } else { (squares(1), squares(2 * n)) };
        let mut board = Board::new(n).unwrap();
        given.iter().for_each(|&square| board.place(square).unwrap());
        blocked.iter().for_each(|&square| board.block(square).unwrap());
        let is_open = |row: usize, column: usize| {
            let spares = |queen: &Square| match row.abs_diff(queen.row) {
                0 => column == queen.column,
                distance => ![0, distance].contains(&column.abs_diff(queen.column)),
            };
            !blocked.contains(&Square::new(row, column)) && given.iter().all(spares)
        };
        let (mut depths, mut by_square) = (vec![0; n + 1], vec![vec![0; n]; n]);
        enumerate(n, &is_open, &mut Vec::new(), &mut depths, &mut by_square);
        let counter = Counter::new(board);
        assert_eq!(
            (counter.by_column().unwrap(), counter.by_square().unwrap()),
            (by_square[0].clone(), by_square)
        );
        kernels()
            .into_iter()
            .for_each(|kernel| assert_eq!(counter.clone().kernel(kernel).by_depth().unwrap(), depths));
    }
}

#[test]
fn the_kinds_of_symmetry_equal_plain_enumeration() {
    for n in 0..=12 {
        let mut expected = [0; 3];
        for solution in nq_fast::solutions(n).unwrap() {
            let column = |row: usize| solution.columns()[row] as usize;
            let half = (0..n).all(|row| column(n - 1 - row) == n - 1 - column(row));
            expected
                [usize::from(half) + usize::from((0..n).all(|row| column(column(row)) == n - 1 - row))] += 1;
        }
        let kinds = Counter::new(Board::new(n).unwrap()).by_symmetry().unwrap();
        assert_eq!(kinds.map(|kind| kind.solutions), expected);
        assert_eq!(
            (expected.iter().sum(), kinds.iter().map(|kind| kind.classes).sum()),
            (TOTALS[n], UNIQUE[n])
        );
    }
}

#[test]
fn a_trace_finds_the_listing() {
    let trace = run("trace 8").ok();
    let solutions = trace
        .lines()
        .filter(|line| line.trim().starts_with("solution"))
        .map(|line| line.split_once(": ").unwrap().1);
    assert!(solutions.eq(run("list 8 --format compact").ok().lines()));
    assert!(trace.ends_with("15720 squares tried, 2056 queens placed, 92 solutions found\n"));
    assert!(
        run("trace 8 --limit 1").ok().ends_with("876 squares tried, 113 queens placed, 1 solution found\n")
    );
}

fn contents(folder: &Path) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_saved_breakdown_gives_the_same_numbers_and_can_be_audited() {
    let requests = [
        "10 --by column",
        "9 --by square",
        "12 --by symmetry",
        "1 --by symmetry",
        "3 --by square",
        "9 --by square --block c4",
    ];
    for request in requests {
        let folder = tempdir().unwrap();
        let expected = run(&format!("count {request}")).ok();
        for _ in 0..2 {
            assert_eq!(run_in(folder.path(), &format!("count {request} --checkpoint parts")).ok(), expected);
        }
        assert_eq!(run_in(folder.path(), "status parts --json").json()["finished"], true, "{request}");
        assert!(run_in(folder.path(), "audit parts").ok().contains("No fault"), "{request}");
        run_in(folder.path(), "merge parts").fails(2, "do not add up");
    }
}

#[test]
fn a_breakdown_resumes_and_a_wrong_part_is_caught() {
    let folder = tempdir().unwrap();
    let count = || run_in(folder.path(), "count 12 --by column --checkpoint .");
    let expected = count().ok();
    let part = folder.path().join("by-column.r1c2.nq");
    fs::remove_file(&part).unwrap();
    let status = run_in(folder.path(), "status . --json").json();
    assert!(status["finished"] == false && status["parts"] == 7);
    assert_eq!(count().ok(), expected);
    run_in(folder.path(), "merge by-column.r1c1.nq by-column.r1c2.nq").fails(2, "not of the same count");

    fs::write(&part, crate::checkpoint::with_error(&crate::checkpoint::read(&part), 0, 6)).unwrap();
    count().fails(3, "do not add up");
    assert_eq!(run_in(folder.path(), "audit . --pieces 1000").code, 3);
}

#[test]
fn the_folder_of_another_count_is_left_alone() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "count 8 --by column --checkpoint parts").ok();
    run_in(folder.path(), "count 8 --shard 1/2 --checkpoint single.nq").ok();
    let before = contents(&folder.path().join("parts"));
    for other in ["9 --by column", "8 --by square", "8 --by symmetry", "8 --by column --block a1"] {
        run_in(folder.path(), &format!("count {other} --checkpoint parts")).fails(2, "cannot use");
    }
    assert!(contents(&folder.path().join("parts")) == before);
    run_in(folder.path(), "count 8 --by column --checkpoint .").fails(2, "single.nq");
    run_in(folder.path(), "count 8 --by column --checkpoint single.nq").fails(2, "folder");
}

#[test]
fn breakdowns_and_symmetric_counts_have_estimates() {
    for request in ["--by column", "--by square", "--by symmetry", "--by depth", "--symmetric half-turn"] {
        let estimate = run(&format!("count 13 {request} --estimate --seconds 0.05 --json")).json();
        assert!(estimate["estimated_core_seconds"].as_f64().unwrap() > 0.0, "{request}");
    }
}

#[test]
fn symmetric_counts_equal_plain_enumeration_and_the_published_ones() {
    let count = |n: usize, turn: &str| {
        run(&format!("count {n} --symmetric {turn}")).ok().trim().parse::<usize>().unwrap()
    };
    for n in 0..=13 {
        let solutions: Vec<_> = nq_fast::solutions(n).unwrap().collect();
        let half = solutions.iter().filter(|&solution| solution.rotated().rotated() == *solution).count();
        let quarter = solutions.iter().filter(|&solution| solution.rotated() == *solution).count();
        assert_eq!([count(n, "half-turn"), count(n, "quarter-turn")], [half, quarter], "N = {n}");
    }
    // OEIS A032522 and A033148.
    assert_eq!([count(20, "half-turn"), count(29, "quarter-turn")], [144_620, 43_776]);
    run("count 8 --symmetric half-turn --queen a1").fails(2, "symmetry");
}

#[test]
fn the_exact_shares_lie_within_two_stated_errors_most_of_the_time() {
    let board = Board::new(14).unwrap();
    let exact = Counter::new(board.clone()).by_square().unwrap().concat();
    let seeds = 40;
    let mut within = 0;
    for seed in 0..seeds {
        let estimate = Sampler::new(board.clone()).by_square(true).probes(3000).seed(seed).run().unwrap();
        for (share, &count) in estimate.squares.concat().iter().zip(&exact) {
            let miss = share.value - count as f64 / TOTALS[14] as f64;
            within += u32::from(miss.abs() <= 2.0 * share.standard_error);
        }
    }
    let coverage = f64::from(within) / (seeds * 14 * 14) as f64;
    println!("coverage: {coverage}");
    assert!((0.90..=0.99).contains(&coverage), "{coverage}");
}
