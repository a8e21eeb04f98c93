//! The library as a WebAssembly module, for `scripts/test-platforms.sh`.

use nq_fast::{Board, Counter, Sampler, Square};

fn with_corner_queen(n: usize) -> Board {
    let mut board = Board::new(n).unwrap();
    board.place(Square::new(0, 0)).unwrap();
    board
}

#[unsafe(no_mangle)]
extern "C" fn count(n: usize) -> u32 {
    nq_fast::count(n).unwrap() as u32
}

#[unsafe(no_mangle)]
extern "C" fn count_constrained(n: usize) -> u32 {
    Counter::new(with_corner_queen(n)).run().unwrap() as u32
}

#[unsafe(no_mangle)]
extern "C" fn list(n: usize) -> usize {
    let mut text = Vec::new();
    let style = nq_fast::Style::new(nq_fast::Format::Compact);
    nq_fast::Lister::new(Board::new(n).unwrap()).write(style, &mut text).unwrap();
    let lines = text.iter().filter(|&&byte| byte == b'\n').count();
    assert_eq!(lines, nq_fast::solutions(n).unwrap().count());
    lines
}

#[unsafe(no_mangle)]
extern "C" fn solve(n: usize) -> bool {
    let board = with_corner_queen(n);
    board.solve().is_some_and(|solution| board.verify(solution.columns()).is_ok())
}

#[unsafe(no_mangle)]
extern "C" fn first_column_of_seed_7(n: usize) -> u32 {
    nq_fast::random_solution(n, 7).unwrap().unwrap()[0]
}

#[unsafe(no_mangle)]
extern "C" fn errors_of_estimate(n: usize) -> f64 {
    let estimate = Sampler::new(Board::new(n).unwrap()).probes(10_000).seed(1).run().unwrap();
    estimate.total.errors_from(count(n).into())
}
