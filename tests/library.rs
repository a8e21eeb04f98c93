//! The public API, with every engine checked against plain enumeration.

use nq_fast::{Algorithm, Board, Counter, Kernel, Square, construct, random_solution, verify};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

mod common;
use common::{TOTALS, UNIQUE, kernels};

#[test]
fn counts_equal_the_published_ones_on_each_kernel() {
    let methods = [
        (Algorithm::Split, 17),
        (Algorithm::Bitmask, 14),
        (Algorithm::Classic, 10),
        (Algorithm::Permutation, 9),
    ];
    for kernel in kernels() {
        for (algorithm, largest) in methods {
            for n in 0..=largest {
                let counter = Counter::new(Board::new(n).unwrap()).algorithm(algorithm).kernel(kernel);
                assert_eq!(counter.run(), Ok(TOTALS[n]), "N = {n}, {algorithm} on {kernel}");
                assert_eq!(
                    counter.unique(true).run(),
                    Ok(UNIQUE[n]),
                    "unique, N = {n}, {algorithm} on {kernel}"
                );
            }
        }
    }
}

#[test]
fn no_count_depends_on_the_threads_or_on_an_earlier_count() {
    for threads in [1, 2, 3, 64] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for n in [15, 16, 15, 16, 9] {
            assert_eq!(pool.install(|| nq_fast::count(n)), Ok(TOTALS[n]));
        }
    }
}

#[test]
fn a_tight_memory_limit_changes_no_count() {
    assert_eq!(Counter::new(Board::new(17).unwrap()).memory_limit(10 << 20).run(), Ok(TOTALS[17]));
}

#[test]
fn every_size_has_a_constructed_and_a_random_solution() {
    for n in 0..=2000 {
        let constructed = construct(n).unwrap().map(Vec::from_iter);
        let random = random_solution(n, n as u64).unwrap().map(|solution| solution.columns().to_vec());
        for columns in [constructed, random] {
            let outcome = columns.map(|columns| (columns.len(), verify(&columns)));
            assert_eq!(outcome, (n != 2 && n != 3).then_some((n, Ok(()))), "N = {n}");
        }
    }
    assert_eq!(random_solution(50, 1), random_solution(50, 1));
    assert_ne!(random_solution(50, 1), random_solution(50, 2));
}

#[test]
fn one_blocked_square_and_one_given_queen_share_out_the_total() {
    for (n, square) in [(15, Square::new(2, 5)), (16, Square::new(7, 7))] {
        let (mut with, mut without) = (Board::new(n).unwrap(), Board::new(n).unwrap());
        with.place(square).unwrap();
        without.block(square).unwrap();
        for algorithm in [Algorithm::Auto, Algorithm::Split] {
            let count = |board: &Board| Counter::new(board.clone()).algorithm(algorithm).run().unwrap();
            assert_eq!(count(&with) + count(&without), TOTALS[n]);
        }
    }
}

/// Adds to `all` the completions of `columns`, knowing nothing but the rules.
fn enumerate(
    n: usize,
    given: &[Square],
    blocked: &[Square],
    columns: &mut Vec<u32>,
    all: &mut Vec<Vec<u32>>,
) {
    let row = columns.len();
    if row == n {
        return all.push(columns.clone());
    }
    for column in 0..n {
        let allowed = !blocked.contains(&Square::new(row, column))
            && given.iter().all(|queen| queen.row != row || queen.column == column);
        if allowed
            && columns.iter().enumerate().all(|(r, &c)| ![0, row - r].contains(&column.abs_diff(c as usize)))
        {
            columns.push(column as u32);
            enumerate(n, given, blocked, columns, all);
            columns.pop();
        }
    }
}

fn constraints() -> impl Strategy<Value = (usize, Vec<Square>, Vec<Square>)> {
    (1..=13usize).prop_flat_map(|n| {
        let squares = |amount| {
            proptest::collection::vec((0..n, 0..n).prop_map(|(row, column)| Square::new(row, column)), amount)
        };
        (Just(n), squares(0..3), squares(n.saturating_sub(10) * 12..n * n / 2 + 1))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_engine_agrees_with_plain_enumeration((n, given, blocked) in constraints()) {
        let mut board = Board::new(n).unwrap();
        given.iter().for_each(|&square| board.place(square).unwrap());
        blocked.iter().for_each(|&square| board.block(square).unwrap());
        let mut expected = Vec::new();
        enumerate(n, &given, &blocked, &mut Vec::new(), &mut expected);

        let listed: Vec<_> = board.solutions().map(|solution| solution.columns().to_vec()).collect();
        prop_assert_eq!(&listed, &expected);
        prop_assert!(expected.iter().all(|columns| board.verify(columns).is_ok()));
        match board.solve() {
            Some(solution) => prop_assert!(expected.contains(&solution.columns().to_vec())),
            None => prop_assert!(expected.is_empty()),
        }
        let vector = kernels().into_iter().flat_map(|kernel| [(Algorithm::Split, kernel), (Algorithm::Bitmask, kernel)]);
        let others = [Algorithm::Auto, Algorithm::Classic, if n <= 8 { Algorithm::Permutation } else { Algorithm::Auto }];
        for (algorithm, kernel) in vector.chain(others.map(|algorithm| (algorithm, Kernel::Auto))) {
            let count = Counter::new(board.clone()).algorithm(algorithm).kernel(kernel).run();
            prop_assert_eq!(count, Ok(expected.len() as u128), "{} on {}", algorithm, kernel);
        }
    }
}

#[test]
fn a_limit_gives_the_lesser_of_itself_and_the_count() {
    let mut rng = fastrand::Rng::with_seed(38);
    for n in (0..=13).cycle().take(70) {
        let mut board = Board::new(n).unwrap();
        for _ in 0..rng.usize(..=n * n) * rng.usize(..2) {
            board.block(Square::new(rng.usize(..n), rng.usize(..n))).unwrap();
        }
        let whole = Counter::new(board.clone()).run().unwrap();
        for most in [0, 1, 2, 20, whole.saturating_sub(1), whole, whole + 1, u128::MAX] {
            for algorithm in [Algorithm::Auto, Algorithm::Bitmask] {
                let limited = Counter::new(board.clone()).algorithm(algorithm).limit(most);
                assert_eq!(limited.run(), Ok(whole.min(most)), "{algorithm}, up to {most}:\n{board}");
            }
        }
    }
}

#[test]
fn a_limit_is_exact_on_a_wide_board_with_few_completions() {
    let mut board = Board::new(70).unwrap();
    let solution = random_solution(70, 1).unwrap().unwrap();
    solution.squares().skip(14).for_each(|queen| board.place(queen).unwrap());
    let whole = board.solutions().count() as u128;
    for most in [1, 2, whole, whole + 1, 5000] {
        assert_eq!(Counter::new(board.clone()).limit(most).run(), Ok(whole.min(most)));
    }
}

#[test]
fn the_seed_decides_on_a_constrained_board() {
    let [mut blocked, mut given] = [8, 10].map(|n| Board::new(n).unwrap());
    blocked.block(blocked.square("a1").unwrap()).unwrap();
    given.place(given.square("a2").unwrap()).unwrap();
    for (board, least) in [(blocked, 70), (given, 40)] {
        let mut times = std::collections::HashMap::new();
        for seed in 0..300 {
            let solution = nq_fast::Solver::new(board.clone()).seed(seed).run().unwrap().unwrap();
            *times.entry(solution).or_insert(0) += 1;
        }
        assert!(times.len() >= least && times.values().all(|&times| times <= 36), "{:?}", times.values());
    }
}
