use std::collections::HashMap;

use super::Draw;
use crate::base::monitor::Monitor;
use crate::base::simd::Kernel;
use crate::base::square::Square;
use crate::board::Board;
use crate::search::solve::random_solution;

/// The draws for each solution of a board.
const EACH: usize = 30;

fn draw_of(board: &Board, seed: u64) -> Draw {
    let backend = Kernel::Auto.backend().unwrap();
    Draw::new(board.as_classic().unwrap(), seed, backend, &Monitor::new()).unwrap().unwrap()
}

/// With its usual endgame, a probe of a small board would have hardly a choice to make.
fn forced(board: &Board) -> Draw {
    let mut draw = draw_of(board, 1);
    draw.prober.endgame_squares = 12;
    draw
}

fn boards() -> [Board; 3] {
    let mut constrained = Board::new(12).unwrap();
    constrained.place(Square::new(2, 5)).unwrap();
    for row in 0..12 {
        constrained.block(Square::new(row, row * 5 % 12)).unwrap();
    }
    [Board::new(8).unwrap(), Board::new(10).unwrap(), constrained]
}

/// How many standard deviations chi-squared lies above its mean.
fn unevenness(board: &Board, mut batch: impl FnMut() -> Vec<Vec<u32>>) -> f64 {
    let mut counts: HashMap<_, _> =
        board.solutions().map(|solution| (solution.columns().to_vec(), 0.0)).collect();
    for columns in std::iter::repeat_with(&mut batch).flatten().take(EACH * counts.len()) {
        *counts.get_mut(&columns).expect("it is a solution") += 1.0;
    }
    let chi_squared: f64 = counts.values().map(|count| (count - EACH as f64).powi(2) / EACH as f64).sum();
    let freedom = counts.len() as f64 - 1.0;
    (chi_squared - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn all_solutions_are_equally_likely() {
    for board in boards() {
        let mut draw = forced(&board);
        let deviations = unevenness(&board, || draw.next_solutions().unwrap());
        assert!(deviations.abs() < 3.0, "{deviations} on\n{board}");
        assert!(draw.distance() < 0.001);
    }
}

#[test]
fn that_test_fails_if_every_probe_is_kept() {
    for board in boards() {
        let mut draw = forced(&board);
        let all_live = || {
            draw.probe_block().unwrap();
            let live = draw.block.iter().filter(|outcome| outcome.solutions() > 0);
            live.map(|outcome| draw.columns(outcome)).collect()
        };
        assert!(unevenness(&board, all_live) > 3.0, "{board}");
    }
}

#[test]
fn that_test_fails_for_local_search() {
    for n in [8, 10] {
        let mut seeds = 0..;
        let one = || vec![random_solution(n, seeds.next().unwrap()).unwrap().unwrap().columns().to_vec()];
        assert!(unevenness(&Board::new(n).unwrap(), one) > 3.0, "{n}");
    }
}

#[test]
fn the_ceiling_of_a_few_probes_holds_for_many() {
    let board = Board::new(30).unwrap();
    let mut later = draw_of(&board, 0);
    let mut weights = Vec::new();
    for _ in 0..60 {
        later.probe_block().unwrap();
        weights.extend(later.block.iter().map(|outcome| later.weight(outcome)));
    }
    for seed in 1..6 {
        let mut first = draw_of(&board, seed);
        first.scale = later.scale;
        first.probe_block().unwrap();
        let ceiling = first.tail.ceiling().unwrap().weight;
        let above: f64 = weights.iter().map(|weight| (weight - ceiling).max(0.0)).sum();
        assert!(above / later.tail.sum < 0.001, "seed {seed}");
    }
}
