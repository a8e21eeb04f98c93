//! Both counting methods and each step of the sieve, on one thread and on each kernel that this CPU has.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use nq_fast::{Algorithm, Board, Counter, Error, Kernel, Rectangle, Rules, Turn};

fn kernels() -> impl Iterator<Item = Kernel> {
    let all = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];
    all.into_iter().filter(|kernel| kernel.is_available())
}

fn count(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    for (algorithm, sizes) in [(Algorithm::Split, [16, 17, 18]), (Algorithm::Bitmask, [12, 13, 14])] {
        let mut group = criterion.benchmark_group(algorithm.to_string());
        group.sample_size(10);
        for kernel in kernels() {
            for n in sizes {
                let counter = Counter::new(Board::new(n).expect("the size is in range"))
                    .algorithm(algorithm)
                    .kernel(kernel);
                // `run` fails if its count differs from the published one.
                let run = || pool.install(|| counter.run().expect("the count is right"));
                group.bench_function(BenchmarkId::new(kernel.to_string(), n), |bencher| bencher.iter(run));
            }
        }
        group.finish();
    }
}

/// A count for each step but the classic one, with its value.
fn other_games() -> Result<[(&'static str, Counter, u128); 5], Error> {
    let under = |rules, n| Board::new(n)?.with_rules(rules).map(Counter::new);
    let fewer =
        |n, queens| Rectangle::new(n, n).map(|board| Counter::of_rectangle(board.with_queens(queens)));
    Ok([
        ("superqueens", under(Rules::Superqueens, 16)?, 202_900),
        ("toroidal", under(Rules::Toroidal, 19)?, 820_496),
        ("quarter-turn", Counter::new(Board::new(45)?).symmetric(Turn::Quarter), 1_795_233_792),
        ("six-queens", fewer(16, 6)?, 11_139_611_892),
        ("wide-lanes", fewer(40, 4)?, 162_778_537_232),
    ])
}

fn steps(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let mut group = criterion.benchmark_group("step");
    group.sample_size(10);
    for (name, counter, expected) in other_games().expect("the sizes are in range") {
        for kernel in kernels() {
            let counter = counter.clone().kernel(kernel);
            let run = || assert_eq!(pool.install(|| counter.run()), Ok(expected));
            group.bench_function(BenchmarkId::new(name, kernel), |bencher| bencher.iter(run));
        }
    }
    group.finish();
}

criterion_group!(benches, count, steps);
criterion_main!(benches);
