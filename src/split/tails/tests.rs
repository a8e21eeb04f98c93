use std::cmp::Reverse;

use super::colour::Target;
use super::filler::Filler;
use super::reflection::Reflection;
use super::table::Table;
use super::tuning::{Tuning, ladder};
use super::worker::{Boards, worker};
use crate::base::bits::below;
use crate::base::simd::{Backend, Simd, with_simd};
use crate::split::numbering::lines::LineSet;
use crate::split::numbering::v1::{Plan, Rows};
use crate::split::numbering::{Kind, MOST_PIECES, Numbering, Problem, Scheme, oracle};
use crate::split::tests::subtotals;

fn empty(n: usize) -> Vec<u64> {
    vec![below(n); n]
}

fn fastest() -> Tuning {
    ladder(32, u64::MAX).next().unwrap().0
}

/// Compares units with the oracle on each kernel, in order so that tables are reused, and backwards.
fn check_units(open_rows: Vec<u64>, varying: usize, tunings: &[Tuning], chosen: impl Fn(u64) -> Vec<u64>) {
    let plan = || Plan::with_varying_rows(&open_rows, varying);
    let problem = Problem { open_rows: open_rows.clone(), kind: Kind::All };
    let (numbering, plan) = (Numbering::in_pieces(problem, Scheme::One(plan()), MOST_PIECES), plan());
    let units = chosen(numbering.pieces.units());
    let expected: Vec<_> = units.iter().map(|&unit| oracle::subtotal(&numbering, unit)).collect();
    assert!(expected.iter().any(|&sixths| sixths > 0));
    // The oracle takes its terms from the numbering, so only a total can show that some are missing.
    if units.len() as u64 == numbering.pieces.units() {
        let board = crate::Board::from_open_rows(&open_rows, crate::Rules::Classic);
        let count = crate::Counter::new(board).algorithm(crate::Algorithm::Bitmask).run();
        assert_eq!(numbering.total(expected.iter().sum()), count);
    }
    for backend in Backend::under_test() {
        for &tuning in tunings {
            let mut worker = worker(&plan, &open_rows, backend, tuning);
            assert_eq!(
                subtotals(&mut *worker, units.clone()),
                expected,
                "{tuning:?} on {}",
                backend.kernel()
            );
            let backwards = subtotals(&mut *worker, units.iter().copied().rev());
            assert!(backwards.iter().rev().eq(&expected), "{tuning:?} on {}", backend.kernel());
        }
    }
}

/// Even boards reflect both colours' tables, and reuse them from step to step.
#[test]
fn whole_units_equal_the_oracle_past_every_threshold() {
    let tiled = Tuning { cells: 8, ..fastest() };
    let cramped = Tuning { partners: 3, cells: 1024, lanes: 200, wide: false };
    for (n, varying) in [(13, 6), (13, 5), (14, 6), (14, 5)] {
        check_units(empty(n), varying, &[fastest(), tiled, cramped], |units| (0..units).collect());
    }
    let blocked = [vec![0x5d7], empty(12)[1..].to_vec()].concat();
    check_units(blocked, 5, &[fastest(), tiled, cramped], |units| (0..units).collect());
}

/// The first classes are few sets, and their rotations hug both edges, where entries are largest.
#[test]
fn whole_units_with_entries_past_a_byte_equal_the_oracle() {
    let tunings = [fastest(), Tuning { wide: false, ..fastest() }];
    let plan = Plan::new(&empty(24));
    let (layer, steps) = (&plan.layers[0], 24);
    let is_small = |bundle: &usize| (1..20_000).contains(&layer.size(*bundle));
    let bundles = (0..layer.bundles()).filter(is_small).take(2);
    let units: Vec<_> =
        bundles.flat_map(|bundle| (0..steps).map(move |step| bundle as u64 * steps + step)).collect();
    check_units(empty(24), 6, &tunings, |_| units.clone());
}

/// Fills the first `cells` cells of the dark (`which` 0) or light table for these dark rows, and compares
/// a sample of entries and the largest ones with plain enumeration. Returns the largest that did not overflow.
fn check_table<S: Simd>(simd: S, n: usize, dark: [LineSet; 2], which: usize, cells: usize) -> Option<u64> {
    let (mut random, mut open_rows) = (fastrand::Rng::with_seed(4), empty(n));
    // One blocked square turns symmetry off, so that every set is on the axes.
    open_rows[0] ^= 2;
    let plan = Plan::new(&open_rows);
    let layer = plan.layers.iter().find(|layer| layer.number == dark[0].count_ones() as usize).unwrap();
    let terms = layer.terms(0);
    let (axes, rows) = (layer.axes(terms.iter().flatten().flatten()), Rows::new(0, dark[0], dark[1]));
    let partner = [rows, rows.complement(n)][which].partner();
    let boards = Boards::new(&open_rows);
    let mut colour = boards.colours(rows, axes, None).into_iter().nth(which).unwrap();
    colour.axes[0].len = colour.axes[0].len.min(cells);
    // The blocked square is light, so the dark table keeps its reflection.
    let reflection = (which == 0 && n.is_multiple_of(2)).then(|| Reflection::new(colour.axes, 0, n / 2));
    colour.reflection = reflection.as_ref();

    let (cells, tiers) = (colour.axes[0].len, colour.axes[1].len);
    let mut table = Table::new(true);
    table.reset(cells, tiers);
    let mut filler = Filler::new(simd, fastest());
    filler.fill(&colour, &mut [Target { partner, table: &mut table }], &|| false).unwrap();

    let mut entries = (0..cells).flat_map(|cell| (0..tiers).map(move |tier| (cell, tier)));
    let overflowed = entries.find(|&(cell, tier)| table.get(cell, tier).is_none());
    let largest_of =
        |cell| (0..tiers).map(|tier| (cell, tier)).max_by_key(|&(_, tier)| table.get(cell, tier));
    let mut largest: Vec<_> = (0..cells).filter_map(largest_of).collect();
    largest.sort_by_key(|&(cell, tier)| Reverse(table.get(cell, tier)));
    let sample = (0..40).map(|_| (random.usize(..cells), random.usize(..tiers)));
    for (cell, tier) in sample.chain(largest.iter().copied().take(40)).chain(overflowed) {
        let exact = colour.entry(partner, cell, tier);
        match table.get(cell, tier) {
            Some(entry) => assert_eq!(entry, exact, "N = {n}, cell {cell}, tier {tier}"),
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
        for (n, dark, which, cells) in tables {
            let largest = with_simd!(backend, simd => check_table(simd, n, dark, which, cells));
            assert_ne!(largest, Some(0), "N = {n}: a table of zeros checks little");
        }
    }
}

#[test]
fn narrow_tables_recount_what_wide_ones_carry() {
    let (plan, backend) = (Plan::new(&empty(24)), Backend::under_test()[0]);
    let [narrow, wide] = [false, true].map(|wide| {
        let subtotal =
            worker(&plan, &empty(24), backend, Tuning { wide, ..fastest() }).subtotal(23_090, &|| false);
        (subtotal, super::colour::RECOUNTS.take())
    });
    assert_eq!(wide, (Ok(18_886_089_552), 0));
    assert!(narrow.0 == wide.0 && narrow.1 > 0, "{narrow:?}");
}
