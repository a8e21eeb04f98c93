use nq_fast::{Board, Counter, Square};

use crate::common::{TOTALS, UNIQUE, kernels};
use crate::run;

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
