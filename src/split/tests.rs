use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::geometry::LineSet;
use super::kernel::{Filler, Table, Target};
use super::memory::Tuning;
use super::reflection::Reflection;
use super::symmetry::Rows;
use super::{Plan, SIXTHS, oracle};
use crate::bits::below;
use crate::simd::{Backend, Simd, with_simd};

fn empty(n: usize) -> Vec<u64> {
    vec![below(n); n]
}

fn subtotals(plan: &Plan, backend: Backend, tuning: Tuning, units: impl Iterator<Item = u64>) -> Vec<u128> {
    let mut worker = plan.worker(backend, tuning);
    units.map(|unit| worker.subtotal(unit, &|| false).unwrap()).collect()
}

/// The layers that hold solutions. One that stands for its mirror image too is split in two.
fn layers(open_rows: &[u64], backend: Backend) -> Vec<(usize, u128)> {
    let (plan, n) = (Plan::new(open_rows), open_rows.len());
    let sixths = subtotals(&plan, backend, Tuning::FASTEST, 0..plan.bundles() * plan.steps());
    let mut layers = BTreeMap::new();
    for (bundle, sixths) in sixths.chunks(plan.steps() as usize).enumerate() {
        let layer = plan.extent(bundle as u64).layer;
        let image = if plan.steps() > 1 { n / 2 - layer } else { layer };
        for layer in [layer, image] {
            *layers.entry(layer).or_insert(0) += sixths.iter().sum::<u128>();
        }
    }
    assert!(layers.values().all(|twelfths| twelfths % (2 * SIXTHS) == 0));
    layers.into_iter().map(|(layer, twelfths)| (layer, twelfths / (2 * SIXTHS))).filter(|l| l.1 > 0).collect()
}

#[test]
fn every_layer_agrees_with_the_oracle() {
    let mut random = fastrand::Rng::with_seed(1);
    for n in 0..=12 {
        let blocked = (0..n).map(|_| below(n) & (random.u64(..) | random.u64(..) | random.u64(..))).collect();
        for board in [empty(n), blocked] {
            let expected: Vec<_> =
                oracle::count_by_layer(&board).into_iter().enumerate().filter(|l| l.1 > 0).collect();
            for backend in Backend::under_test() {
                assert_eq!(layers(&board, backend), expected, "{board:x?} on {}", backend.kernel());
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
            assert_eq!(layers(&empty(n), backend), expected, "N = {n} on {}", backend.kernel());
        }
    }
}

#[test]
fn a_unit_has_one_subtotal_whatever_the_kernel_tuning_or_order() {
    for n in [13, 14, 16] {
        let plan = Plan::new(&empty(n));
        let units = 0..plan.bundles() * plan.steps();
        let backends = Backend::under_test();
        let mut expected = subtotals(&plan, backends[0], Tuning::FASTEST, units.clone());
        expected.reverse();
        for backend in backends {
            let cramped = Tuning { partners: 3, lanes: 200, wide: false };
            assert!(subtotals(&plan, backend, cramped, units.clone().rev()) == expected, "N = {n}");
        }
    }
}

/// Fills the first `cells` cells of the dark (`side` 0) or light table for these dark rows, and compares
/// a sample of entries and the largest ones with plain enumeration. Returns the largest that did not overflow.
fn check_table<S: Simd>(simd: S, n: usize, dark: [LineSet; 2], side: usize, cells: usize) -> Option<u64> {
    let (mut random, mut open_rows) = (fastrand::Rng::with_seed(4), empty(n));
    // One blocked square turns symmetry off, so that every set is on the axes.
    open_rows[0] ^= 2;
    let plan = Plan::new(&open_rows);
    let layer = plan.layers.iter().find(|layer| layer.number == dark[0].count_ones() as usize).unwrap();
    let terms = layer.terms(0);
    let (axes, rows) = (layer.axes(terms.iter().flatten().flatten()), Rows::new(0, dark[0], dark[1]));
    let partner = [rows, rows.complement(n)][side].partner();
    let mut colour = plan.colours(rows, axes, None).into_iter().nth(side).unwrap();
    colour.axes[0].len = colour.axes[0].len.min(cells);
    // The blocked square is light, so the dark table keeps its reflection.
    let reflection = (side == 0 && n.is_multiple_of(2)).then(|| Reflection::new(colour.axes, 0, n / 2));
    colour.reflection = reflection.as_ref();

    let (cells, table_rows) = (colour.axes[0].len, colour.axes[1].len);
    let mut table = Table::new(true);
    table.reset(cells, table_rows);
    let mut filler = Filler::new(simd, Tuning::FASTEST.lanes);
    filler.fill(&colour, &mut [Target { partner, table: &mut table }], &|| false).unwrap();

    let mut entries = (0..cells).flat_map(|cell| (0..table_rows).map(move |row| (cell, row)));
    let overflowed = entries.find(|&(cell, row)| table.get(cell, row).is_none());
    let largest_of =
        |cell| (0..table_rows).map(|row| (cell, row)).max_by_key(|&(_, row)| table.get(cell, row));
    let mut largest: Vec<_> = (0..cells).filter_map(largest_of).collect();
    largest.sort_by_key(|&(cell, row)| Reverse(table.get(cell, row)));
    let sample = (0..40).map(|_| (random.usize(..cells), random.usize(..table_rows)));
    for (cell, row) in sample.chain(largest.iter().copied().take(40)).chain(overflowed) {
        let exact = colour.entry(partner, cell, row);
        match table.get(cell, row) {
            Some(entry) => assert_eq!(entry, exact, "N = {n}, cell {cell}, row {row}"),
            None => assert!(exact >= 255 * 128, "an entry of {exact} cannot have overflowed"),
        }
    }
    table.get(largest[0].0, largest[0].1)
}

#[test]
fn entries_of_large_boards_equal_plain_enumeration() {
    // Rows far apart leave the most room, and so make the largest entries.
    let tables = [
        (22, [0x707, 0x783], 462),
        (25, [0x180f, 0x951], 900),
        (28, [0x3807, 0x3807], 80),
        (32, [0xe007, 0xe007], 20),
    ];
    for backend in Backend::under_test() {
        for (n, dark, cells) in tables {
            let largest = with_simd!(backend, simd => check_table(simd, n, dark, 0, cells));
            assert!(largest > Some(255), "N = {n} only reached {largest:?} on {}", backend.kernel());
        }
    }
}

#[test]
fn entries_of_full_and_crowded_colours_equal_plain_enumeration() {
    let tables = [
        (22, [0x727, 0x787], 0, 330),
        (24, [0xf0f, 0xe8f], 0, 100),
        (25, [0x1f0, 0x0f0], 1, 20),
        (28, [0x15a5, 0x2a5a], 1, 8),
        (32, [0xf00f, 0xe817], 0, 1),
    ];
    for backend in Backend::under_test() {
        for (n, dark, side, cells) in tables {
            let largest = with_simd!(backend, simd => check_table(simd, n, dark, side, cells));
            assert_ne!(largest, Some(0), "N = {n}: a table of zeros checks little");
        }
    }
}

#[test]
fn narrow_tables_recount_what_wide_ones_carry() {
    let (plan, backend) = (Plan::new(&empty(24)), Backend::under_test()[0]);
    // Each recount asks whether to stop, which shows that there were some.
    let [narrow, wide] = [false, true].map(|wide| {
        let asked = Cell::new(0);
        let stopped = || asked.replace(asked.get() + 1) == u64::MAX;
        (plan.worker(backend, Tuning { wide, ..Tuning::FASTEST }).subtotal(23_090, &stopped), asked.get())
    });
    assert_eq!([narrow.0, wide.0], [Some(18_886_089_552); 2]);
    assert!(narrow.1 > wide.1);
}

#[test]
fn a_count_fits_its_memory_or_is_refused() {
    let plan = Plan::new(&empty(28));
    for threads in [1, 2, 192] {
        let fit = plan.fit(threads, None).unwrap();
        assert!(fit.peak_bytes <= (2048 + 512 * threads as u64) << 20, "{fit:?}");
    }
    let fit = plan.fit(64, Some(200 << 20)).unwrap();
    assert!(fit.peak_bytes <= 200 << 20 && fit.threads < 64, "{fit:?}");
    assert!(plan.fit(1, Some(10 << 20)).is_err());
}
