use super::{Approximate, Sampler};
use crate::base::square::Square;
use crate::board::Board;

#[test]
fn the_stated_error_is_honest() {
    for (n, exact) in [(8, 92.0), (16, 14_772_512.0), (27, 234_907_967_154_122_528.0)] {
        let errors = |seed| {
            Sampler::new(Board::new(n).unwrap())
                .probes(2000)
                .seed(seed)
                .run()
                .unwrap()
                .total
                .errors_from(exact)
        };
        let errors: Vec<_> = (0..200).map(errors).collect();
        let within = errors.iter().filter(|errors| errors.abs() <= 2.0).count();
        assert!((180..=198).contains(&within), "N = {n}: {within} of 200");
        assert!(errors.iter().sum::<f64>().abs() < 0.3 * 200.0, "N = {n} is biased");
    }
}

#[test]
fn layers_and_constrained_boards_are_estimated_too() {
    let found = Sampler::new(Board::new(17).unwrap()).probes(50_000).run().unwrap();
    for (layer, exact) in [(4, 22_895_000.0), (5, 70_637_480.0), (6, 2_238_800.0)] {
        assert!(found.layers[layer].errors_from(exact).abs() < 4.0, "{found:?}");
    }
    let mut board = Board::new(12).unwrap();
    board.block(Square::new(2, 4)).unwrap();
    let total = Sampler::new(board).probes(50_000).run().unwrap().total;
    assert!(total.errors_from(13_052.0).abs() < 4.0 && total.errors_from(14_200.0).abs() > 6.0, "{total:?}");
}

#[test]
fn the_smallest_boards_and_the_largest_numbers_display() {
    let shown = |n| Sampler::new(Board::new(n).unwrap()).probes(10).run().unwrap().total.to_string();
    assert_eq!([0, 1, 2, 3].map(shown), ["1.0000e0", "1.0000e0", "0", "0"]);
    assert_eq!(Approximate { log10: 1_723.999_999, relative_error: 0.1 }.to_string(), "1.000e1724");
}
