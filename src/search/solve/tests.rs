//! No bound, search or leap ever loses a solution.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::bound::Relaxation;
use super::sums::unusable_squares;
use super::{Solver, count_bounded, random_solution};
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::square::Square;
use crate::board::Board;
use crate::search::backtrack::Guided;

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

fn solutions(board: &Board) -> Vec<Vec<u32>> {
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
fn narrow_board(random: &mut Rng) -> Board {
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
    let (mut random, monitor, mut outcomes) = (Rng::with_seed(1), Monitor::new(), [0; 2]);
    for case in 0..500 {
        let board = if case % 5 == 0 { wide_board(&mut random) } else { narrow_board(&mut random) };
        let expected = solutions(&board);
        outcomes[usize::from(expected.is_empty())] += 1;
        assert_eq!(
            count_bounded(&board, (case % 2 == 0).then_some(8 << 20), &monitor),
            Ok(expected.len() as u128),
            "{board}"
        );
        let found = Solver::new(board.clone()).run().unwrap();
        assert!(found.map_or(expected.is_empty(), |solution| expected.contains(&solution.0)), "{board}");
        assert!(board.solutions().map(|solution| solution.0).eq(expected.clone()), "{board}");

        let mut walk = Guided::new(board.clone(), board.size()).impatient();
        let leaps = std::iter::from_fn(|| walk.next_solution(Backend::under_test()[0], &monitor).unwrap());
        assert!(leaps.take(6).eq(expected.into_iter().take(6)), "{board}");
    }
    assert!(outcomes.iter().all(|&cases| cases > 50), "{outcomes:?}");
}

#[test]
fn no_scales_at_all_can_prune_a_square_of_a_solution() {
    let (mut random, mut pruned) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let board = narrow_board(&mut random);
        let (n, remainder) = (board.size(), board.remainder().unwrap());
        let crossing = |row: usize, column: usize| {
            let [rising, falling] = remainder.diagonals(row, column);
            [row, n + column, 2 * n + rising, 2 * n + falling].map(|line| line as u16)
        };
        let mut squares: Vec<_> =
            remainder.open_squares().map(|square| crossing(square.row, square.column)).collect();
        let (mut relaxation, mut scales) = (Relaxation::new(n, 6 * n), vec![1.0; 6 * n]);
        relaxation.tighten(&squares, &mut scales, 100);
        for _ in 0..random.usize(..3) {
            scales[random.usize(..6 * n)] = [0.0, f64::NAN, f64::INFINITY, 1e9, -1.0][random.usize(..5)];
        }
        let kept = relaxation.prune(&mut squares, &scales);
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

#[test]
fn the_sums_of_diagonals_spare_every_solution() {
    let (mut random, mut outcomes) = (Rng::with_seed(3), [0; 2]);
    for _ in 0..600 {
        let mut board = narrow_board(&mut random);
        let n = board.size();
        (0..random.usize(..3)).for_each(|row| board.place(Square::new(4 * row, random.usize(..n))).unwrap());
        let Some(remainder) = board.remainder() else { continue };
        let (unusable, solutions) = (unusable_squares(&remainder, u64::MAX), solutions(&board));
        let is_used =
            |square: &Square| solutions.iter().any(|columns| columns[square.row] as usize == square.column);
        assert!(!unusable.iter().any(is_used), "{board}");
        outcomes[usize::from(solutions.is_empty())] += usize::from(!unusable.is_empty());
    }
    assert!(outcomes.iter().all(|&cases| cases > 30), "{outcomes:?}");
}

#[test]
fn the_sums_of_diagonals_spare_a_planted_solution_up_to_64() {
    let (mut random, mut narrowed) = (Rng::with_seed(4), 0);
    for n in 13..=64 {
        let (mut board, whole) = (Board::new(n).unwrap(), random_solution(n, n as u64).unwrap().unwrap());
        let queens: Vec<_> = (0..n).map(|row| Square::new(row, whole.columns()[row] as usize)).collect();
        let rising = |square: &Square| square.row + square.column;
        let falling = |square: &Square| n + square.row - square.column;
        for diagonal in [&rising as &dyn Fn(&Square) -> usize, &falling] {
            let is_kept =
                |number| queens.iter().any(|queen| diagonal(queen) == number) || random.usize(..n) < 4;
            let kept: Vec<_> = (0..2 * n).map(is_kept).collect();
            let squares = (0..n * n).map(|at| Square::new(at / n, at % n));
            squares.filter(|square| !kept[diagonal(square)]).for_each(|square| board.block(square).unwrap());
        }
        queens.iter().take(n % 5).for_each(|&queen| board.place(queen).unwrap());
        let unusable = unusable_squares(&board.remainder().unwrap(), 100_000);
        assert!(!queens.iter().any(|queen| unusable.contains(queen)), "{board}");
        narrowed += usize::from(!unusable.is_empty());
    }
    assert!(narrowed > 30, "{narrowed}");
}

/// Fractions of queens fit this board, so the bound cannot refute it, and search would take minutes.
#[test]
fn the_sums_of_diagonals_refute_what_the_bound_cannot() {
    let mut board = Board::new(28).unwrap();
    for (is_rising, numbers) in [
        (true, &[10, 11, 12, 16, 19, 21, 22, 24, 26, 30, 37, 38, 43, 48][..]),
        (false, &[0, 1, 4, 9, 13, 19, 21, 23, 38, 43, 44, 52][..]),
    ] {
        numbers.iter().for_each(|&number| board.exclude_diagonal(is_rising, number));
    }
    let remainder = board.remainder().unwrap();
    assert_eq!(unusable_squares(&remainder, 100_000).len(), remainder.open_squares().count());
    assert_eq!((board.solve(), board.solutions().next()), (None, None));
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
