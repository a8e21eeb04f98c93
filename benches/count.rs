//! Both counting methods, on one thread and on each kernel that this CPU has.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use nq_fast::{Algorithm, Board, Counter, Kernel};

fn count(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let kernels = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];
    for (algorithm, sizes) in [(Algorithm::Split, [16, 17, 18]), (Algorithm::Bitmask, [12, 13, 14])] {
        let mut group = criterion.benchmark_group(algorithm.to_string());
        group.sample_size(10);
        for kernel in kernels.into_iter().filter(|kernel| kernel.is_available()) {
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

criterion_group!(benches, count);
criterion_main!(benches);
