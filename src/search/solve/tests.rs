//! No bound, search or leap ever loses a solution.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;

use super::count::{count, count_bounded};
use super::exact::Choices;
use super::exact::Exact;
use super::{Solver, random_solution};
use crate::base::monitor::Monitor;
use crate::base::simd::{Backend, Single};
use crate::base::square::Square;
use crate::board::Board;
use crate::search::backtrack::{Guided, classic};
use crate::search::lines::Bound;
use crate::search::lines::{crossings, square};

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
            count_bounded(
                board.as_classic().unwrap(),
                u128::MAX,
                (case % 2 == 0).then_some(8 << 20),
                &monitor
            ),
            Ok(expected.len() as u128),
            "{board}"
        );
        let most = [1, 2, 5, 2000][case % 4];
        assert_eq!(
            count(&board, most, Backend::under_test()[0], None, &monitor),
            Ok(most.min(expected.len() as u128))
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

/// By the exact search alone, which a small board would never reach.
fn by_choices(board: &Board, backend: Backend) -> Option<Vec<u32>> {
    let remainder = board.as_classic()?.viable_remainder()?;
    let mut exact = Exact::new(&remainder, backend, 1 << 20).expect("the choices are few");
    while !exact.is_exhausted {
        if let ControlFlow::Break(solution) = exact.round(1_000_000) {
            return Some(solution.0);
        }
    }
    None
}

/// The least solution, by asking the exact search about each prefix.
fn first_by_choices(mut board: Board, backend: Backend) -> Option<Vec<u32>> {
    let n = board.size();
    let mut least = by_choices(&board, backend)?;
    for row in 0..n - 1 {
        let with = |column: usize| {
            let mut placed = board.clone();
            placed.place(Square::new(row, column)).unwrap();
            placed
        };
        least =
            (0..least[row] as usize).find_map(|column| by_choices(&with(column), backend)).unwrap_or(least);
        board = with(least[row] as usize);
    }
    Some(least)
}

#[test]
fn the_exact_search_finds_the_first_solution_on_every_kernel() {
    let (mut random, mut outcomes) = (Rng::with_seed(3), [0; 2]);
    let empty = (2..=11).map(|n| Board::new(n).unwrap());
    for board in empty.chain((0..60).map(|_| narrow_board(&mut random))) {
        let expected = solutions(&board).into_iter().next();
        outcomes[usize::from(expected.is_none())] += 1;
        for backend in Backend::under_test() {
            assert_eq!(first_by_choices(board.clone(), backend), expected, "{} on {board}", backend.kernel());
        }
    }
    assert!(outcomes.iter().all(|&cases| cases > 10), "{outcomes:?}");
}

#[test]
fn the_choices_of_diagonals_are_all_the_sets_with_the_right_sums() {
    let (mut random, mut total) = (Rng::with_seed(5), 0);
    for n in (4..=11).cycle().take(80) {
        let mut board = Board::new(n).unwrap();
        (0..random.usize(..n / 2))
            .for_each(|_| board.exclude_diagonal(random.bool(), random.usize(..2 * n - 1)));
        (0..random.usize(..3)).for_each(|row| board.place(Square::new(row, random.usize(..n))).unwrap());
        let Some(remainder) = board.as_classic().unwrap().remainder() else { continue };
        let (squares, _) = crossings(&remainder);
        let number = |place: usize, Square { row, column }| row as i32 + [1, -1][place - 2] * column as i32;
        let sums = |numbers: &mut dyn Iterator<Item = i32>| {
            numbers.fold([0; 3], |[a, b, c], x| [a + x, b + x * x, c + (x & 1)])
        };
        let [(rising, a), (falling, b)] = [2, 3].map(|place| {
            let open = BTreeSet::from_iter(
                squares.iter().map(|&lines| (lines[place], number(place, square(&remainder, lines)))),
            );
            let open = Vec::from_iter(open);
            let sample = remainder.rows.iter().zip(&remainder.columns);
            let wanted = sums(&mut sample.map(|(&row, &column)| number(place, Square::new(row, column))));
            let sets = (0..1u32 << open.len())
                .filter(|set| set.count_ones() as usize == remainder.rows.len())
                .filter_map(|set| {
                    let members = open
                        .iter()
                        .enumerate()
                        .filter(|(at, _)| set >> at & 1 == 1)
                        .map(|(_, member)| member);
                    let own = sums(&mut members.clone().map(|member| member.1));
                    (own[0] == wanted[0]).then(|| (own, BTreeSet::from_iter(members.map(|member| member.0))))
                });
            (sets.collect::<Vec<_>>(), wanted[1])
        });
        let mut expected = Vec::new();
        for (own, set) in &rising {
            let partners =
                falling.iter().filter(|(other, _)| own[1] + other[1] == a + b && own[2] == other[2]);
            expected.extend(partners.map(|(_, other)| set | other));
        }

        let choices = Choices::new(&remainder, &squares, |_| false, 1 << 20).unwrap();
        let mut listed = Vec::new();
        for group in (0..choices.groups()).map(|number| choices.group(number).unwrap()) {
            for number in 0..group.len {
                let mut changes = Vec::new();
                choices.add_changes(&group, number, &mut changes);
                listed.push(&BTreeSet::from_iter(choices.first()) ^ &BTreeSet::from_iter(changes));
            }
        }
        listed.sort();
        expected.sort();
        assert!(listed == expected, "{} of {} on {board}", listed.len(), expected.len());
        total += listed.len();
    }
    assert!(total > 300, "{total}");
}

#[test]
fn the_exact_search_spares_a_planted_solution_up_to_128() {
    let mut random = Rng::with_seed(4);
    for n in (13..=40).chain([64, 65, 128]) {
        let (mut board, whole) = (Board::new(n).unwrap(), random_solution(n, n as u64).unwrap().unwrap());
        let queens: Vec<_> = whole.squares().collect();
        for number in 0..2 * n - 1 {
            let is_used = [
                queens.iter().any(|queen| queen.row + queen.column == number),
                queens.iter().any(|queen| queen.row + n - 1 - queen.column == number),
            ];
            for (is_used, is_rising) in is_used.into_iter().zip([true, false]) {
                if !is_used && random.usize(..n) >= 4 {
                    board.exclude_diagonal(is_rising, number);
                }
            }
        }
        queens.iter().take(n.saturating_sub(22)).for_each(|&queen| board.place(queen).unwrap());
        let found = by_choices(&board, Backend::under_test()[0]);
        assert!(found.is_some_and(|columns| board.verify(&columns).is_ok()), "{board}");
    }
}

#[test]
fn leaps_reach_what_the_plain_backtracker_does_on_empty_boards() {
    for n in 4..=24 {
        let (board, monitor, mut expected) = (Board::new(n).unwrap(), Monitor::new(), Vec::new());
        let _ = classic::search(board.as_classic().unwrap(), &monitor, &mut |columns| {
            expected.push(columns.to_vec());
            if expected.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let mut walk = Guided::new(board, n).impatient();
        let leaps = std::iter::from_fn(|| walk.next_solution(Backend::under_test()[0], &monitor).unwrap());
        assert!(leaps.take(3).eq(expected), "N = {n}");
    }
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
    assert_eq!(by_choices(&board, Backend::under_test()[0]), None);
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
