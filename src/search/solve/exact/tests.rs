//! The exact search alone, which a small board would never reach.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::choices::{Choices, Group};
use super::{Exact, Sizes};
use crate::base::simd::Backend;
use crate::base::square::Square;
use crate::board::Board;
use crate::search::lines::{Kind, crossings, square};
use crate::search::solve::complete::{Basket, Ending, Want};
use crate::search::solve::random_solution;
use crate::search::solve::tests::{EVERY, narrow_board, solutions, sorted, to_the_end};

fn ample() -> Sizes {
    Sizes::within(u64::MAX, 1 << 20).unwrap()
}

fn by_choices(board: &Board, backend: Backend) -> Option<Vec<u32>> {
    let remainder = board.as_classic()?.viable_remainder()?;
    let mut exact = Exact::new(&remainder, backend, 0, ample()).expect("the choices are few");
    let basket = Basket::new(Want { most: 1, is_kept: true });
    assert_ne!(to_the_end(&mut exact, &basket), Ending::GivenUp);
    sorted(&basket).pop()
}

#[test]
fn it_meets_every_solution_once_on_every_kernel() {
    let mut random = Rng::with_seed(3);
    let mut full = Board::new(5).unwrap();
    random_solution(5, 1).unwrap().unwrap().squares().for_each(|queen| full.place(queen).unwrap());
    let empty = (0..=10).map(|n| Board::new(n).unwrap());
    let mut total = 0;
    for (board, seed) in empty.chain([full]).chain((0..60).map(|_| narrow_board(&mut random))).zip(0..) {
        let Some(remainder) = board.as_classic().unwrap().viable_remainder() else { continue };
        let expected = solutions(&board);
        total += expected.len();
        for backend in Backend::under_test() {
            let (mut exact, basket) =
                (Exact::new(&remainder, backend, seed, ample()).unwrap(), Basket::new(EVERY));
            assert_eq!(to_the_end(&mut exact, &basket), Ending::Exhausted);
            assert_eq!(sorted(&basket), expected, "{} on {board}", backend.kernel());
        }
    }
    assert!(total > 2000, "{total}");
}

#[test]
fn small_sizes_lose_no_solution() {
    let mut random = Rng::with_seed(6);
    let (mut evictions, mut abandoned_sifts, mut failures, mut successes) = (0, 0, 0, 0);
    for case in 0..150 {
        let board = narrow_board(&mut random);
        let Some(remainder) = board.as_classic().unwrap().viable_remainder() else { continue };
        // There is room for one group at a time, so the workers must wait for each other.
        let halves = if case % 3 == 0 { 4 } else { 4096 };
        let bytes_for_groups = halves as u64 * Group::BYTES_PER_HALF;
        let sizes = Sizes {
            workers: 1 + case % 4,
            banks: 1,
            survivors: case % 2,
            halves,
            bytes_for_groups,
            ..ample()
        };
        let mut exact = Exact::new(&remainder, Backend::under_test()[0], 0, sizes).unwrap();
        let basket = Basket::new(EVERY);
        let ending = to_the_end(&mut exact, &basket);
        let (found, expected) = (sorted(&basket), solutions(&board));
        if ending == Ending::GivenUp {
            assert!(found.iter().all(|solution| expected.contains(solution)), "{board}");
            failures += 1;
            continue;
        }
        assert_eq!(found, expected, "{board}");
        successes += 1;
        abandoned_sifts += usize::from(exact.task.supply.unsifted > 0);
        evictions += usize::from(exact.workers.iter().any(|worker| worker.has_evicted_a_cut()));
    }
    let reached = [evictions, abandoned_sifts, failures, successes];
    assert!(reached.iter().all(|&cases| cases >= 3), "{reached:?}");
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
        let number = |kind, Square { row, column }| {
            row as i32 + if kind == Kind::Rising { 1 } else { -1 } * column as i32
        };
        let sums = |numbers: &mut dyn Iterator<Item = i32>| {
            numbers.fold([0; 3], |[a, b, c], x| [a + x, b + x * x, c + (x & 1)])
        };
        let [(rising, a), (falling, b)] = Kind::DIAGONALS.map(|kind| {
            let open = BTreeSet::from_iter(
                squares.iter().map(|&lines| (kind.of(lines), number(kind, square(&remainder, lines)))),
            );
            let open = Vec::from_iter(open);
            let sample = remainder.rows.iter().zip(&remainder.columns);
            let wanted = sums(&mut sample.map(|(&row, &column)| number(kind, Square::new(row, column))));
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
        for group in (0..choices.groups()).map(|number| choices.group(number, 1 << 20).unwrap()) {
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
