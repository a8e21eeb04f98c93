//! No bound, search or leap ever loses a solution.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::bounded::Bounded;
use super::by_rows::ByRows;
use super::complete::{Basket, Complete, Ending, Want};
use super::frontier::Room;
use super::tightest::Tightest;
use super::{Means, Solver, count, random_solution};
use crate::base::monitor::Monitor;
use crate::base::simd::{Backend, Single};
use crate::base::square::Square;
use crate::board::{Board, Rules};
use crate::search::backtrack::{Guided, classic};
use crate::search::lines::{Bound, Crossing};
use crate::search::solve::Appetite;

pub(super) const EVERY: Want = Want { most: u128::MAX, is_kept: true };

fn means() -> Means {
    Means::new(Backend::under_test()[0], None, &Monitor::new())
}

/// In the shortest rounds, so that most solutions are met after a hand-over.
pub(super) fn to_the_end(search: &mut impl Complete, basket: &Basket) -> Ending {
    loop {
        if let ControlFlow::Break(ending) = search.round(0, basket) {
            return ending;
        }
    }
}

pub(super) fn sorted(basket: &Basket) -> Vec<Vec<u32>> {
    let mut all: Vec<_> = basket.take().solutions.into_iter().map(|solution| solution.0).collect();
    all.sort();
    all
}

fn by_leaps(board: &Board, may_try_whole: bool) -> impl Iterator<Item = Vec<u32>> {
    let mut walk = Guided::new(board, board.size(), false, Appetite::All).impatient(may_try_whole);
    std::iter::from_fn(move || walk.next_solution(&means()).unwrap()).map(|solution| solution.0)
}

/// Adds to `all` the completions of `columns`, knowing nothing but the rules.
fn enumerate(choices: &[Vec<u32>], columns: &mut Vec<u32>, all: &mut Vec<Vec<u32>>) {
    let Some(own) = choices.get(columns.len()) else { return all.push(columns.clone()) };
    for &column in own {
        if columns
            .iter()
            .rev()
            .zip(1..)
            .all(|(&other, distance)| ![0, distance].contains(&other.abs_diff(column)))
        {
            columns.push(column);
            enumerate(choices, columns, all);
            columns.pop();
        }
    }
}

pub(super) fn solutions(board: &Board) -> Vec<Vec<u32>> {
    let (n, given, mut all) = (board.size(), board.given().collect::<Vec<_>>(), Vec::new());
    let is_open = |square: Square| {
        board.allows(square) && given.iter().all(|&queen| queen == square || !queen.attacks(square))
    };
    let choices = |row| {
        (0..n).filter(|&column| is_open(Square::new(row, column))).map(|column| column as u32).collect()
    };
    enumerate(&(0..n).map(choices).collect::<Vec<_>>(), &mut Vec::new(), &mut all);
    all
}

/// Excluded diagonals and rectangles, which are what give the bound something to do.
pub(super) fn narrow_board(random: &mut Rng) -> Board {
    let n = random.usize(9..=12);
    let mut board = Board::new(n).unwrap();
    (0..random.usize(2..n)).for_each(|_| board.exclude_diagonal(random.bool(), random.usize(..2 * n - 1)));
    let [rows, columns] = [(); 2].map(|()| random.usize(..=n / 2 + 1));
    (0..rows * columns).for_each(|at| board.block(Square::new(at / columns, at % columns)).unwrap());
    board
}

fn wide_board(random: &mut Rng) -> Board {
    let n = random.usize(65..=300);
    let (mut board, whole, mut rows) =
        (Board::new(n).unwrap(), random_solution(n, random.u64(..)).unwrap().unwrap(), Vec::from_iter(0..n));
    random.shuffle(&mut rows);
    let (free, given) = rows.split_at(random.usize(..=14));
    given.iter().for_each(|&row| board.place(Square::new(row, whole.columns()[row] as usize)).unwrap());
    for &row in free.iter().take(random.usize(..3)) {
        board.block(Square::new(row, whole.columns()[row] as usize)).unwrap();
    }
    board.exclude_diagonal(random.bool(), random.usize(..n / 4));
    board
}

#[test]
fn every_search_agrees_with_plain_enumeration() {
    let (mut random, mut outcomes) = (Rng::with_seed(1), [0; 2]);
    for case in 0..500 {
        let board = if case % 5 == 0 { wide_board(&mut random) } else { narrow_board(&mut random) };
        let expected = solutions(&board);
        outcomes[usize::from(expected.is_empty())] += 1;
        // Every other board is cramped, so that the newest branches go first.
        let bytes = if case % 2 == 0 { 0 } else { u64::MAX };
        if let Some(remainder) = board.as_classic().unwrap().viable_remainder() {
            let (room, basket) = (Room { in_all: bytes, for_a_stint: 1 }, Basket::new(EVERY));
            assert_eq!(
                to_the_end(&mut Bounded::new(&remainder, case as u64, room), &basket),
                Ending::Exhausted
            );
            assert_eq!(sorted(&basket), expected, "{board}");
        }
        for backend in Backend::under_test().into_iter().filter(|_| board.size() <= 64) {
            let basket = Basket::new(EVERY);
            assert_eq!(
                to_the_end(&mut Tightest::new(&board, false, backend, 0, bytes), &basket),
                Ending::Exhausted
            );
            assert_eq!(sorted(&basket), expected, "{board}");
        }
        for backend in Backend::under_test().into_iter().filter(|_| board.size() <= ByRows::LARGEST) {
            let basket = Basket::new(EVERY);
            assert_eq!(to_the_end(&mut ByRows::new(&board, backend, bytes), &basket), Ending::Exhausted);
            assert_eq!(sorted(&basket), expected, "{board}");
        }
        let most = [1, 2, 5, 2000, u128::MAX, 0, 3][case % 7];
        assert_eq!(count(&board, most, &means()), Ok(most.min(expected.len() as u128)));
        let found = Solver::new(board.clone()).run().unwrap();
        assert!(found.map_or(expected.is_empty(), |solution| expected.contains(&solution.0)), "{board}");
        assert!(board.solutions().map(|solution| solution.0).eq(expected.clone()), "{board}");

        assert!(by_leaps(&board, case % 3 == 0).eq(expected), "{board}");
    }
    assert!(outcomes.iter().all(|&cases| cases > 50), "{outcomes:?}");
}

#[test]
fn no_scales_at_all_can_prune_a_square_of_a_solution() {
    let (mut random, mut pruned) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let board = narrow_board(&mut random);
        let (n, remainder) = (board.size(), board.as_classic().unwrap().remainder().unwrap());
        let crossing = |row: usize, column: usize| {
            let [rising, falling] = remainder.diagonals(row, column);
            [row, n + column, 2 * n + rising, 2 * n + falling].map(|line| line as u16)
        };
        let mut squares: Vec<_> =
            remainder.open_squares().map(|square| crossing(square.row, square.column)).collect();
        let (mut bound, mut scales) = (Bound::new(Single, 6 * n, &[]), vec![1.0; 6 * n]);
        bound.prune(&mut squares.clone(), &mut scales, 1..=100);
        for _ in 0..random.usize(..3) {
            scales[random.usize(..6 * n)] = [1e-300, 1e-9, 1e9, 1e300][random.usize(..4)];
        }
        let kept = bound.prune(&mut squares, &mut scales, 1..=random.i32(1..9));
        pruned += usize::from(kept < squares.len());
        for solution in solutions(&board) {
            assert!(
                solution
                    .iter()
                    .enumerate()
                    .all(|(row, &column)| squares[..kept].contains(&crossing(row, column as usize)))
            );
        }
    }
    assert!(pruned > 30, "the bound pruned only {pruned} boards");
}

/// A diagonal that may stay empty must never get a negative weight, even if the scale that was absorbed is far above 1.
#[test]
fn no_absorbed_scale_can_refute_a_board_that_has_a_solution() {
    let board = Board::new(6).unwrap();
    let (squares, lines) = crate::search::lines::crossings(&board.as_classic().unwrap().remainder().unwrap());
    let is_diagonal =
        |line: usize| squares.iter().any(|square: &Crossing| square[2..].contains(&(line as u16)));
    let absorbed: Vec<_> = (0..lines).map(|line| if is_diagonal(line) { 1e6 } else { 1e-6 }).collect();
    let mut bound = Bound::new(Single, lines, &[]);
    bound.set_squares(&squares, &absorbed);
    bound.load(0, &vec![1.0; lines], []);
    for _ in 0..20 {
        bound.look();
        assert!(bound.slack(0) >= 0);
    }
}

#[test]
fn the_tightest_search_counts_across_many_stints() {
    let (board, basket) = (Board::new(12).unwrap(), Basket::new(Want { most: u128::MAX, is_kept: false }));
    let ending = to_the_end(&mut Tightest::new(&board, false, Backend::under_test()[0], 0, 1 << 20), &basket);
    assert_eq!((ending, basket.count()), (Ending::Exhausted, 14_200));
}

/// These have more rows than the sieve traces, and more than it takes in one pass.
#[test]
fn the_search_by_rows_agrees_with_the_tightest_on_taller_boards() {
    let mut random = Rng::with_seed(7);
    for (n, rules) in [
        (17, Rules::Toroidal),
        (19, Rules::Classic),
        (21, Rules::Superqueens),
        (23, Rules::Classic),
        (32, Rules::Classic),
    ] {
        let (mut board, planted) =
            (Board::new(n).unwrap().with_rules(rules).unwrap(), rules.solve(n, Some(1)).unwrap().unwrap());
        for square in (0..n * n).map(|at| Square::new(at / n, at % n)) {
            if planted[square.row] as usize != square.column
                && random.usize(..n) >= if n > 30 { 4 } else { 6 }
            {
                board.block(square).unwrap();
            }
        }
        let tightest = Basket::new(EVERY);
        to_the_end(&mut Tightest::new(&board, false, Backend::under_test()[0], 0, u64::MAX), &tightest);
        let expected = sorted(&tightest);
        assert!(expected.contains(&planted.0));
        for backend in Backend::under_test() {
            let basket = Basket::new(EVERY);
            assert_eq!(to_the_end(&mut ByRows::new(&board, backend, u64::MAX), &basket), Ending::Exhausted);
            assert_eq!(sorted(&basket), expected, "{board}");
        }
    }
    let basket = Basket::new(Want { most: 1000, is_kept: true });
    assert_eq!(
        to_the_end(&mut ByRows::new(&Board::new(20).unwrap(), Backend::under_test()[0], u64::MAX), &basket),
        Ending::Full
    );
    assert_eq!(sorted(&basket).len(), 1000);
}

#[test]
fn a_leap_clears_its_row_however_it_ends() {
    let means = means();
    let mut walk = Guided::new(&Board::new(6).unwrap(), 6, false, Appetite::All).impatient(false);
    while !walk.has_ended() {
        walk.next_solution(&means).unwrap();
        assert_eq!(means.monitor.row(), None);
    }
}

#[test]
fn leaps_reach_what_the_plain_backtracker_does_on_empty_boards() {
    for n in 4..=24 {
        let (board, monitor, mut expected) = (Board::new(n).unwrap(), Monitor::new(), Vec::new());
        let _ = classic::search(board.as_classic().unwrap(), &monitor, &mut |columns| {
            expected.push(columns.to_vec());
            if expected.len() < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert!(by_leaps(&board, false).take(40).eq(expected), "N = {n}");
    }
}

/// Plain search would take years over each of these.
#[test]
fn the_bound_refutes_structured_boards() {
    let shapes: [fn(usize, usize) -> bool; 4] = [
        |row, column| row < 14 && column >= 13,
        |row, column| (row + column) % 2 == 1,
        |row, column| row.abs_diff(column) > 13,
        |row, column| (row < 15) != (column < 15),
    ];
    for (n, is_blocked) in shapes.into_iter().map(|shape| (30, shape)).chain([(70, shapes[0])]) {
        let mut board = Board::new(n).unwrap();
        (0..n * n)
            .filter(|at| is_blocked(at / n, at % n))
            .for_each(|at| board.block(Square::new(at / n, at % n)).unwrap());
        assert_eq!((board.solve(), board.solutions().next()), (None, None));
        assert_eq!(crate::api::count::Counter::new(board.clone()).run(), Ok(0));
        crate::api::list::Lister::new(board)
            .for_each(|_| -> ControlFlow<()> { panic!("there is no solution") })
            .unwrap();
    }
}

#[test]
fn large_completions_are_found_and_a_seed_repeats() {
    for n in [20, 100, 1000, 10_000] {
        let (mut board, whole) = (Board::new(n).unwrap(), random_solution(n, 3).unwrap().unwrap());
        (0..n)
            .step_by(if n > 20 { 2 } else { 7 })
            .for_each(|row| board.place(Square::new(row, whole.columns()[row] as usize)).unwrap());
        let [first, again, other] =
            [1, 1, 2].map(|seed| Solver::new(board.clone()).seed(seed).run().unwrap().unwrap());
        assert!(first == again && first != other && board.verify(first.columns()).is_ok(), "N = {n}");
    }
}
