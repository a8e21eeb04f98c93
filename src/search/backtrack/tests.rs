use std::ops::ControlFlow;

use super::{Listing, SymmetricSearch, classic};
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::board::{Board, Rules};
use crate::search::solve;
use crate::search::solve::{Appetite, Means, random_solution};

fn collect(search: impl FnOnce(&mut dyn FnMut(&[u32]) -> ControlFlow<()>)) -> Vec<Vec<u32>> {
    let mut all = Vec::new();
    search(&mut |columns| {
        all.push(columns.to_vec());
        ControlFlow::Continue(())
    });
    all
}

fn board(open_rows: &[u64]) -> Board {
    Board::from_open_rows(open_rows, Rules::Classic)
}

fn by_classic(open_rows: &[u64]) -> Vec<Vec<u32>> {
    collect(|emit| {
        assert!(classic::search(board(open_rows).as_classic().unwrap(), &Monitor::new(), emit).is_continue())
    })
}

/// The same whether plain search does all the work, or the solver finds each round's start.
fn by_rounds(open_rows: &[u64], backend: Backend, target: usize) -> Vec<Vec<u32>> {
    let listing = || Listing::new(&board(open_rows), false, Appetite::All, backend, target);
    let [plain, guided] = [listing(), listing().impatient()].map(|mut listing| {
        let chunks =
            std::iter::from_fn(|| listing.next_round(&Means::new(backend, None, &Monitor::new())).unwrap())
                .flatten();
        collect(|emit| chunks.for_each(|chunk| assert!(chunk.for_each(&mut *emit).is_continue())))
    });
    assert!(plain == guided);
    plain
}

#[test]
fn rounds_of_any_size_list_what_the_classic_method_does() {
    for n in [0, 1, 2, 6, 10, 11, 12] {
        let open_rows = Board::new(n).unwrap().open_rows();
        let expected = by_classic(&open_rows);
        for backend in Backend::under_test() {
            for target in [1, 50, 100_000] {
                assert!(
                    by_rounds(&open_rows, backend, target) == expected,
                    "N = {n} on {}",
                    backend.kernel()
                );
            }
        }
    }
}

/// A solution of size `n - 2`, framed by two queens in opposite corners, which attack each other.
fn cornered(n: usize, seed: u64) -> Vec<u32> {
    let inner = random_solution(n - 2, seed).unwrap().unwrap().0;
    let corners = if seed.is_multiple_of(2) { [0, n as u32 - 1] } else { [n as u32 - 1, 0] };
    [corners[0]].into_iter().chain(inner.iter().map(|column| column + 1)).chain([corners[1]]).collect()
}

/// The classic method uses no mask for attacks, so it shows whether a shift loses or wraps a bit.
#[test]
fn masks_hold_at_the_edges_of_their_words() {
    for n in [31, 32, 33, 63, 64] {
        let mut most = 0;
        for seed in 0..60 {
            let columns =
                if seed < 20 { cornered(n, seed) } else { random_solution(n, seed).unwrap().unwrap().0 };
            // Pairs of rows may swap their columns, so only the diagonals decide what is a solution.
            let mut open_rows: Vec<u64> = columns.iter().map(|column| 1 << column).collect();
            for row in 0..n / 4 {
                let either = open_rows[row] | open_rows[n - 1 - row];
                (open_rows[row], open_rows[n - 1 - row]) = (either, either);
            }
            let expected = by_classic(&open_rows);
            assert!(seed < 20 || expected.contains(&columns));
            most = most.max(expected.len());
            for backend in Backend::under_test() {
                assert!(by_rounds(&open_rows, backend, 100) == expected, "N = {n}, seed {seed}");
                let counter = crate::Counter::new(board(&open_rows)).algorithm(crate::Algorithm::Bitmask);
                assert_eq!(counter.kernel(backend.kernel()).run(), Ok(expected.len() as u128));
                let by_lines =
                    solve::count(&board(&open_rows), u128::MAX, &Means::new(backend, None, &Monitor::new()));
                assert_eq!(by_lines, Ok(expected.len() as u128));
            }
        }
        assert!(most > 1, "N = {n}: the boards leave no choice");
    }
}

#[test]
fn half_turns_match_the_published_counts() {
    // OEIS A032522.
    for (n, half_turn) in [(4, 2), (5, 2), (6, 4), (7, 8), (12, 80), (13, 136), (17, 8152), (20, 144_620)] {
        assert_eq!(SymmetricSearch { n }.half_turns(&Monitor::new()), Ok(half_turn), "N = {n}");
    }
}
