use std::collections::BTreeMap;

use super::formula;
use super::numbered::{fit, worker};
use super::plain::Plain;
use super::worker::UnitWorker;
use crate::base::bits::below;
use crate::base::simd::Backend;
use crate::base::units::SIXTHS;
use crate::split::numbering::{Kind, Numbering, Problem, Version, oracle};

pub(super) fn subtotals(worker: &mut dyn UnitWorker, units: impl IntoIterator<Item = u64>) -> Vec<u128> {
    units.into_iter().map(|unit| worker.subtotal(unit, &|| false).unwrap()).collect()
}

fn randomly_blocked(n: usize, random: &mut fastrand::Rng) -> Problem {
    let open_rows = (0..n).map(|_| below(n) & (random.u64(..) | random.u64(..) | random.u64(..))).collect();
    Problem { open_rows, kind: Kind::All }
}

fn numberings(problem: &Problem) -> impl Iterator<Item = Numbering> {
    let versions = Version::ALL.into_iter().filter(|version| version.takes(problem));
    versions.map(|version| Numbering::new(problem.clone(), version))
}

/// The layers that hold solutions. One that stands for its mirror image too is split in two.
fn layers(numbering: &Numbering, backend: Backend) -> Vec<(usize, u128)> {
    let (n, mut layers) = (numbering.problem.n(), BTreeMap::new());
    let mut worker = worker(numbering, backend, fit(numbering, 1, Default::default()).unwrap());
    for (sixths, unit) in subtotals(&mut *worker, 0..numbering.pieces.units()).into_iter().zip(0..) {
        let layer = numbering.layer_of(unit).unwrap();
        let image = if n % 2 == 0 && numbering.problem.is_empty_board() { n / 2 - layer } else { layer };
        for layer in [layer, image] {
            *layers.entry(layer).or_insert(0) += sixths;
        }
    }
    assert!(layers.values().all(|twelfths| twelfths % (2 * SIXTHS) == 0));
    layers.into_iter().map(|(layer, twelfths)| (layer, twelfths / (2 * SIXTHS))).filter(|l| l.1 > 0).collect()
}

#[test]
fn every_layer_agrees_with_the_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    for problem in (0..=12).flat_map(|n| [Problem::empty(n, Kind::All), randomly_blocked(n, &mut random)]) {
        let expected: Vec<_> =
            formula::count_by_layer(&problem.open_rows).into_iter().enumerate().filter(|l| l.1 > 0).collect();
        for numbering in numberings(&problem) {
            for backend in Backend::under_test() {
                assert_eq!(layers(&numbering, backend), expected, "{problem:x?} on {}", backend.kernel());
            }
        }
    }
}

#[test]
fn larger_boards_have_the_known_layers() {
    let known: [(usize, &[(usize, u128)]); 4] = [
        (13, &[(2, 16), (3, 14_256), (4, 58_392), (5, 1048)]),
        (14, &[(2, 478), (3, 182_320), (4, 182_320), (5, 478)]),
        (16, &[(2, 76), (3, 1_143_066), (4, 12_486_228), (5, 1_143_066), (6, 76)]),
        (17, &[(3, 43_736), (4, 22_895_000), (5, 70_637_480), (6, 2_238_800), (7, 88)]),
    ];
    for backend in Backend::under_test() {
        for (n, expected) in known {
            for numbering in numberings(&Problem::empty(n, Kind::All)) {
                assert_eq!(layers(&numbering, backend), expected, "N = {n} on {}", backend.kernel());
            }
        }
    }
}

#[test]
fn the_plain_version_equals_the_oracle() {
    let mut random = fastrand::Rng::with_seed(2);
    for problem in (0..=13)
        .map(|n| Problem::empty(n, Kind::All))
        .chain([7, 10, 11].map(|n| randomly_blocked(n, &mut random)))
    {
        for numbering in numberings(&problem) {
            let expected: Vec<_> =
                (0..numbering.pieces.units()).map(|unit| oracle::subtotal(&numbering, unit)).collect();
            assert_eq!(
                subtotals(&mut Plain(&numbering), 0..numbering.pieces.units()),
                expected,
                "{problem:x?}"
            );
        }
    }
}

#[test]
fn a_count_fits_its_memory_or_is_refused() {
    for numbering in numberings(&Problem::empty(28, Kind::All)) {
        for threads in [1, 2, 192] {
            let fit = fit(&numbering, threads, Default::default()).unwrap();
            assert!(fit.peak_bytes <= (2048 + 512 * threads as u64) << 20, "{fit:?}");
        }
        let cramped =
            fit(&numbering, 64, crate::base::units::Limits { memory: Some(200 << 20), cache: None }).unwrap();
        assert!(cramped.peak_bytes <= 200 << 20 && cramped.threads < 64, "{cramped:?}");
        assert!(
            fit(&numbering, 1, crate::base::units::Limits { memory: Some(10 << 20), cache: None }).is_err()
        );
    }
}
