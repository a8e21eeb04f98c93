use super::{Approximate, Sampler};
use crate::api::count::Counter;
use crate::base::square::Square;
use crate::board::Board;

fn blocked(n: usize, percent: u8, seed: u64) -> Board {
    let (mut board, mut random) = (Board::new(n).unwrap(), fastrand::Rng::with_seed(seed));
    let squares = (0..n * n).filter(|_| random.u8(..100) < percent);
    squares.for_each(|at| board.block(Square::new(at / n, at % n)).unwrap());
    board
}

/// Some loose, and the last with few solutions.
fn constrained_boards() -> [(Board, f64); 3] {
    let mut given = Board::new(18).unwrap();
    given.place(Square::new(3, 7)).and(given.place(Square::new(10, 2))).unwrap();
    let few =
        (0..).map(|seed| blocked(20, 70, seed)).find(|board| (1..20).contains(&board.solutions().count()));
    [given, blocked(16, 30, 1), few.unwrap()]
        .map(|board| (board.clone(), Counter::new(board).run().unwrap() as f64))
}

#[test]
fn the_stated_error_is_honest() {
    let empty = [(12, 14_200.0), (20, 39_029_188_884.0), (27, 234_907_967_154_122_528.0)];
    let empty = empty.map(|(n, exact)| (Board::new(n).unwrap(), exact));
    for (board, exact) in empty.into_iter().chain(constrained_boards()) {
        let probes = if exact < 20.0 { 3000 } else { 300 };
        let estimate = |seed| Sampler::new(board.clone()).probes(probes).seed(seed).run().unwrap().total;
        let estimates: Vec<_> =
            (0..100).map(estimate).filter(|total| total.relative_error.is_finite()).collect();
        let errors = || estimates.iter().map(|total| total.errors_from(exact));
        let within = errors().filter(|errors| errors.abs() <= 2.0).count();
        assert!(within >= 88, "{within} of {} near {exact}", estimates.len());
        assert!(
            errors().filter(|errors| errors.abs() <= 1.0).count() <= 85,
            "the errors near {exact} are too wide"
        );
        assert!(errors().sum::<f64>().abs() < 40.0, "the estimates of {exact} are biased");
    }
}

#[test]
fn too_little_evidence_gives_no_error_bar() {
    let few = Sampler::new(Board::new(30).unwrap()).probes(10).run().unwrap().total;
    assert!(few.log10.is_finite() && few.relative_error.is_infinite());
    // Probes that meet no solution say nothing of a board that has some.
    let boards = (0..40).map(|seed| blocked(24, 70, seed)).filter(|board| board.solve().is_some());
    let totals: Vec<_> = boards.map(|board| Sampler::new(board).probes(2).run().unwrap().total).collect();
    let unmet: Vec<_> = totals.iter().filter(|total| total.log10.is_infinite()).collect();
    assert!(!unmet.is_empty() && unmet.iter().all(|total| total.relative_error.is_infinite()));
}

#[test]
fn layers_and_squares_are_estimated_too() {
    let found = Sampler::new(Board::new(17).unwrap()).probes(20_000).run().unwrap();
    for (layer, exact) in [(4, 22_895_000.0), (5, 70_637_480.0), (6, 2_238_800.0)] {
        assert!(
            found.layers[layer].relative_error < 0.1 && found.layers[layer].errors_from(exact).abs() < 4.0,
            "{found:?}"
        );
    }
    for board in [Board::new(11).unwrap(), blocked(12, 10, 1)] {
        let exact = Counter::new(board.clone()).by_square().unwrap();
        let total = exact[0].iter().sum::<u128>() as f64;
        let shares = Sampler::new(board).by_square(true).probes(20_000).run().unwrap().squares;
        for (share, &count) in shares.iter().flatten().zip(exact.iter().flatten()) {
            assert!(
                share.standard_error < 0.01
                    && (share.value - count as f64 / total).abs() <= 4.5 * share.standard_error
            );
        }
    }
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Sampler::new(Board::new(50).unwrap()).probes(200).seed(3).run().unwrap().total)
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn the_smallest_boards_and_the_largest_numbers_display() {
    let shown = |n| Sampler::new(Board::new(n).unwrap()).probes(10).run().unwrap().total.to_string();
    assert_eq!([0, 1, 2, 3, 8].map(shown), ["1e0", "1e0", "0", "0", "9.2e1"]);
    let with_error = |log10, relative_error| Approximate { log10, relative_error }.to_string();
    assert_eq!(with_error(1_723.999_999, 0.1), "1.0e1724");
    assert_eq!(
        [0.001, 0.046, f64::INFINITY].map(|error| with_error(2158.0573, error)),
        ["1.1410e2158", "1.14e2158", "1e2158"]
    );
}

/// Three rows share two columns, which neither forced moves nor probes can show.
#[test]
fn a_board_that_the_solver_refutes_has_exactly_none() {
    let mut board = Board::new(12).unwrap();
    for (row, column) in [0, 4, 8].into_iter().flat_map(|row| (2..12).map(move |column| (row, column))) {
        board.block(crate::Square::new(row, column)).unwrap();
    }
    let found = Sampler::new(board).probes(10).run().unwrap();
    assert_eq!((found.total.to_string(), found.total.relative_error, found.probes), ("0".into(), 0.0, 0));
}
