use fastrand::Rng;

use super::filler::last_column;
use super::lattice::Lattice;
use super::tuning::{Tuning, ladder};
use super::worker::{VectorWorker, worker};
use crate::base::error::Error;
use crate::base::simd::{Backend, Wide, with_simd};
use crate::split::numbering::lines::{lines, sets_of};
use crate::split::numbering::v2::Plan;
use crate::split::numbering::{Bundles, Kind, Numbering, Problem, Version};
use crate::split::plain::Plain;
use crate::split::tests::subtotals;
use crate::split::worker::UnitWorker;

fn fastest() -> Tuning {
    ladder(32 << 20).next().unwrap().0
}

/// The first of a layer's largest bundles.
fn largest(plan: &Plan, layer: usize) -> u64 {
    let bundles = (0..plan.bundles()).rev().filter(|&bundle| plan.layer_and_size(bundle).0 == layer);
    bundles.max_by_key(|&bundle| plan.layer_and_size(bundle).1).unwrap()
}

/// Compares units with the plain version on each kernel, in order so that tables are reused, and backwards.
fn check_units(n: usize, tunings: &[Tuning], chosen: impl Fn(&Plan) -> Vec<u64>) {
    let (plan, numbering) = (Plan::new(n), Numbering::new(Problem::empty(n, Kind::All), Version::Two));
    let units = chosen(&plan);
    let expected = subtotals(&mut Plain(&numbering), units.clone());
    assert!(expected.iter().any(|&sixths| sixths > 0), "N = {n}");
    for &tuning in tunings {
        // The model is too slow for the largest.
        if n <= 20 {
            let mut model = VectorWorker::new(Wide, &plan, tuning);
            assert_eq!(
                subtotals(&mut model, units.clone()),
                expected,
                "N = {n}, {tuning:?} on the wide model"
            );
        }
        for backend in Backend::under_test() {
            let mut worker = worker(&plan, backend, tuning);
            assert_eq!(
                subtotals(&mut *worker, units.clone()),
                expected,
                "N = {n}, {tuning:?} on {}",
                backend.kernel()
            );
            let backwards = subtotals(&mut *worker, units.iter().copied().rev().step_by(3));
            assert!(
                backwards.iter().eq(expected.iter().rev().step_by(3)),
                "N = {n}, {tuning:?} on {}",
                backend.kernel()
            );
        }
    }
}

#[test]
fn whole_units_equal_the_plain_version_past_every_threshold() {
    let cramped = Tuning { pages: 1, lanes: 64, cache: 1, limit: 3 };
    for n in [8, 13, 14, 15] {
        check_units(n, &[fastest(), cramped], |plan| (0..plan.bundles() * plan.steps()).collect());
    }
}

/// Only larger boards have full families, second pages, and cells of several passes.
#[test]
fn whole_units_of_larger_boards_equal_the_plain_version() {
    for (n, layer, steps) in [(20, 5, 20), (21, 6, 4), (24, 7, 1)] {
        check_units(n, &[fastest(), Tuning { cache: 256 << 10, ..fastest() }], |plan| {
            (0..steps).map(|step| largest(plan, layer) * plan.steps() + step).collect()
        });
    }
}

/// The first slices of a layer have few column sets, so their units are quick even at N = 32.
#[test]
fn entries_of_the_largest_boards_equal_plain_enumeration() {
    for n in 26..=32 {
        let (plan, mut random) = (Plan::new(n), Rng::with_seed(n as u64));
        let first = (0..).filter(|&bundle| plan.layer_and_size(bundle).0 == n.div_ceil(4)).nth(200).unwrap();
        // The slower kernels take two of the sizes.
        for backend in Backend::under_test().into_iter().take(if n % 3 == 2 && n > 26 { 4 } else { 1 }) {
            let (step, column_step) = (random.usize(..plan.steps() as usize), random.usize(..));
            let largest = with_simd!(backend, simd => {
                VectorWorker::new(simd, &plan, fastest()).check_sweep(first, step, column_step, 10)
            });
            assert!(largest > 0, "N = {n}: a table of zeros checks little");
        }
    }
}

/// A pair has 14 bits for a wanted set. Smaller boards have fewer sets, and larger ones fewer shifts.
#[test]
fn the_longest_sweeps_fit_their_pairs() {
    let sets = [27, 28, 29, 30, 31, 32].map(|n| {
        let (width, shifts) = (lines(n, 1), (last_column(n) + 1 - n) / 2);
        let shifted = |shift| sets_of(width / 2, width).map(move |set| u32::from(set) << shift);
        Lattice::new((0..=shifts).flat_map(shifted).collect(), 2).wanted().len()
    });
    assert!(sets.iter().all(|&sets| sets < 1 << 14), "{sets:?}");
}

#[test]
fn a_unit_notices_that_its_tables_are_wrong() {
    let plan = Plan::new(16);
    let unit = largest(&plan, 4) * plan.steps();
    with_simd!(Backend::under_test()[0], simd => {
        let mut worker = VectorWorker::new(simd, &plan, fastest());
        worker.subtotal(unit, &|| false).unwrap();
        worker.tables.iter_mut().flatten().for_each(|table| table.corrupt());
        assert!(matches!(worker.subtotal(unit, &|| false), Err(Error::CheckFailed(_))));
    });
}
