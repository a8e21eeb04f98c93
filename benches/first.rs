//! The first solution in order, on each kernel that this CPU has.

use std::ops::ControlFlow;

use criterion::{Criterion, criterion_group, criterion_main};
use nq_fast::{Board, Kernel, Lister};

/// The bound decides nearly all of 41. Most of 48 goes to listing choices of diagonals, and most of 60 to searching them.
const SIZES: [usize; 3] = [41, 48, 60];

fn first(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("first");
    group.sample_size(10);
    let kernels = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];
    for kernel in kernels.into_iter().filter(|kernel| kernel.is_available()) {
        for n in SIZES {
            let lister = Lister::new(Board::new(n).unwrap()).kernel(kernel);
            let first = || lister.for_each(|_| ControlFlow::Break(())).unwrap();
            group.bench_function(format!("{kernel}/{n}"), |bencher| bencher.iter(first));
        }
    }
    group.finish();
}

criterion_group!(benches, first);
criterion_main!(benches);
