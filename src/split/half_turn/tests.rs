use super::{HalfTurnWorker, Plain};
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::units::SIXTHS;
use crate::search::backtrack::SymmetricSearch;
use crate::split::numbering::v3::{LARGEST, Plan};
use crate::split::tests::subtotals;

const AMPLE: usize = 1 << 24;

#[test]
fn it_equals_the_backtracker() {
    for n in 0..=24 {
        let plan = Plan { n };
        let sixths =
            subtotals(&mut HalfTurnWorker::new(plan, Backend::under_test()[0], AMPLE), 0..plan.units());
        let expected = SymmetricSearch { n }.half_turns(&Monitor::new()).unwrap();
        assert_eq!(sixths.iter().sum::<u128>(), SIXTHS * expected, "N = {n}");
    }
}

#[test]
fn units_equal_the_plain_version_on_each_kernel_however_little_fits_at_once() {
    let every_unit = (0..=19).map(|n| (n, (0..Plan { n }.units()).collect()));
    // These have decks of every width.
    for (n, units) in every_unit.chain([
        (27, vec![0b11_0100_1110]),
        (30, vec![0b101_1010_1101]),
        (32, vec![0b1110_0101_0011]),
    ]) {
        let plan = Plan { n };
        let expected = subtotals(&mut Plain(plan), units.clone());
        assert!(n < 20 || expected[0] > 0, "N = {n}");
        for backend in Backend::under_test() {
            for most_lanes in [AMPLE, if n < 20 { 8 } else { 50_000 }] {
                let found = subtotals(&mut HalfTurnWorker::new(plan, backend, most_lanes), units.clone());
                assert_eq!(found, expected, "N = {n} on {}, {most_lanes} lanes", backend.kernel());
            }
        }
    }
}

#[test]
fn the_weights_stand_for_every_term_once() {
    assert!((0..=LARGEST).all(|n| Plan { n }.has_right_weights()));
}
