use super::{Bundles, Numbering, Problem, Scheme, Version, oracle, v1, v2};
use crate::bits::below;

/// The rows, columns and weights of a sample of bundles, as text.
fn describe_version_1(plan: &v1::Plan) -> String {
    let mut text = String::new();
    for bundle in (0..plan.bundles()).step_by(plan.bundles() as usize / 61 + 1) {
        let (layer, index) = plan.locate(bundle);
        for (step, term) in layer.terms(index).iter().flat_map(|steps| steps.iter().enumerate()) {
            let Some(term) = term else { continue };
            let columns =
                layer.axes([term].into_iter()).map(|axis| [axis.set(axis.len / 2), axis.set(axis.len - 1)]);
            let weights =
                [0, term.ties[0].start].map(|cell| [false, true].map(|tie| layer.weight(term, cell, tie)));
            text += &format!("{step} {} {:?} {columns:?} {weights:?};", term.rows.set, term.ties);
        }
    }
    text
}

/// If this fails, files of format version 1 no longer mean what they did. Do not update the numbers.
#[test]
fn version_1_numbers_its_units_and_deals_its_pieces_as_it_always_did() {
    let fingerprint = |open_rows: &[u64], unique: bool| {
        let numbering = Numbering::new(Problem { open_rows: open_rows.to_vec(), unique }, Version::One);
        let mut text = format!("{} {}", numbering.units(), describe_version_1(&v1::Plan::new(open_rows)));
        for pieces in numbering.deal(7) {
            text.extend(pieces.iter().map(|piece| format!("{:?}", piece.span)));
        }
        crc32fast::hash(text.as_bytes())
    };
    let empty = |n| vec![below(n); n];
    let found: Vec<_> = (0..=32).map(|n| fingerprint(&empty(n), n % 3 == 0)).collect();
    assert_eq!(
        found,
        [
            2860884574, 2625344294, 2784036036, 3946587628, 3808029850, 429834365, 197770812, 1608595425,
            1146033308, 27417533, 2688202092, 689175412, 204496850, 366321779, 3084600650, 4235671007,
            481992040, 3162810352, 4251378412, 2598060489, 687869375, 718980531, 3040060516, 3097986987,
            2035419442, 1790760716, 3349026671, 1091851777, 2955158283, 4183842685, 506010201, 601094318,
            1603312466
        ]
    );
    let blocked = |n| fingerprint(&[vec![1], empty(n)[1..].to_vec()].concat(), false);
    assert_eq!([15, 20, 28].map(blocked), [1494005218, 3186307735, 742291047]);
}

/// If this fails, files of format version 2 no longer mean what they did. Do not update the numbers.
#[test]
fn version_2_numbers_its_units_and_deals_its_pieces_as_it_always_did() {
    let fingerprint = |n: usize| {
        let numbering = Numbering::new(Problem::empty(n, n.is_multiple_of(3)), Version::Two);
        let Scheme::Two(plan) = &numbering.scheme else { unreachable!() };
        let families = plan.slices.iter().flat_map(|slice| slice.families.concat());
        let mut text = format!(
            "{} {:?}",
            numbering.units(),
            families.map(|family| (family.core, family.members)).collect::<Vec<_>>()
        );
        for unit in (0..numbering.split_units).step_by(numbering.split_units as usize / 61 + 1) {
            for terms in numbering.terms(unit) {
                let [first, last] = [[0; 2], terms.columns.each_ref().map(|sets| sets.len() - 1)];
                let weights: Vec<_> = (0..terms.rows.len())
                    .map(|index| [first, last].map(|at| (terms.weight)(index, at)))
                    .collect();
                let columns =
                    terms.columns.each_ref().map(|sets| [sets[sets.len() / 2], sets[sets.len() - 1]]);
                text += &format!("{} {:?} {columns:?} {weights:?};", terms.colour, terms.rows);
            }
        }
        text.extend(numbering.deal(7).concat().iter().map(|piece| format!("{:?}", piece.span)));
        crc32fast::hash(text.as_bytes())
    };
    assert_eq!(
        (1..=32).map(fingerprint).collect::<Vec<_>>(),
        [
            4243013253, 2780285067, 3743554342, 2560997665, 3481475516, 1387429362, 862993822, 2777542943,
            1205516232, 1058264437, 2560661708, 1584033970, 2128882916, 1376144321, 3607228459, 4122702564,
            3748275632, 1775765613, 2388253885, 2120240987, 3546406095, 3454908518, 3019045825, 1422820177,
            3706588846, 3310867161, 85824140, 522723714, 3156794955, 622609707, 4209323842, 3434975480
        ]
    );
}

/// Counts can be checked only where they are known. This holds the families to their job at every size.
#[test]
fn each_slice_of_version_2_has_each_of_its_row_sets_in_one_family() {
    for n in 1..=32 {
        for slice in &v2::Plan::new(n).slices {
            slice.assert_covered(v2::Walk { n });
        }
    }
}

#[test]
fn the_oracle_adds_up_to_the_published_counts_in_pieces_of_any_size() {
    for (n, unique, expected) in
        [(1, true, 1), (3, true, 0), (5, true, 2), (8, true, 12), (9, true, 46), (12, false, 14_200)]
    {
        let problem = Problem::empty(n, unique);
        let in_few_pieces =
            Numbering::in_pieces(problem.clone(), Scheme::One(v1::Plan::new(&problem.open_rows)), 3);
        for numbering in Version::ALL
            .map(|version| Numbering::new(problem.clone(), version))
            .into_iter()
            .chain([in_few_pieces])
        {
            let units = numbering.deal(5).concat().into_iter().flat_map(|piece| piece.span.clone());
            assert_eq!(
                numbering.total(units.map(|unit| oracle::subtotal(&numbering, unit)).sum()),
                Ok(expected),
                "N = {n}"
            );
        }
    }
}

#[test]
fn a_sum_that_is_not_whole_is_refused() {
    assert!(Numbering::new(Problem::empty(8, false), Version::One).total(92 * 6 + 1).is_err());
    assert!(Numbering::new(Problem::empty(8, true), Version::One).total(12 * 48 + 6).is_err());
}
