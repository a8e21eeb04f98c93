use rayon::prelude::*;

use super::{Bundles, Kind, Numbering, Problem, Scheme, Version, oracle, v1, v2, v3};
use crate::base::bits::below;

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
        let numbering = Numbering::new(
            Problem { open_rows: open_rows.to_vec(), kind: if unique { Kind::Unique } else { Kind::All } },
            Version::One,
        );
        let mut text =
            format!("{} {}", numbering.pieces.units(), describe_version_1(&v1::Plan::new(open_rows)));
        for pieces in numbering.pieces.deal(7) {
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
        let numbering = Numbering::new(
            Problem::empty(n, if n.is_multiple_of(3) { Kind::Unique } else { Kind::All }),
            Version::Two,
        );
        let Scheme::Two(plan) = &numbering.scheme else { unreachable!() };
        let families = plan.slices.iter().flat_map(|slice| slice.families.concat());
        let mut text = format!(
            "{} {:?}",
            numbering.pieces.units(),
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
        text.extend(numbering.pieces.deal(7).concat().iter().map(|piece| format!("{:?}", piece.span)));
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

/// FNV-1a on whole words. It shares nothing with the code that it pins.
struct Fingerprint(u64);

impl Fingerprint {
    fn add<T: TryInto<u64>>(&mut self, words: impl IntoIterator<Item = T>) {
        for word in words.into_iter().map(|word| word.try_into().ok().unwrap()).chain([u64::MAX]) {
            self.0 = (self.0 ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(23);
        }
    }

    /// All its rows and columns, each row's weight at both ends of the columns, and one row's at every column.
    fn add_unit(&mut self, numbering: &Numbering, unit: u64) {
        for terms in numbering.terms(unit) {
            let [evens, odds] = terms.columns.each_ref().map(Vec::len);
            self.add([terms.colour]);
            self.add(terms.rows.iter().copied());
            self.add(terms.columns.concat());
            for at in [[0, 0], [evens - 1, odds - 1]] {
                self.add((0..terms.rows.len()).map(|row| (terms.weight)(row, at)));
            }
            let columns = (0..evens).flat_map(|even| (0..odds).map(move |odd| [even, odd]));
            self.add(columns.filter(|_| !terms.rows.is_empty()).map(|at| (terms.weight)(0, at)));
        }
    }
}

/// If this fails, files of format version 3 no longer mean what they did. Do not update the number.
#[test]
fn the_whole_numbering_of_version_3_is_as_it_always_was() {
    let mut print = Fingerprint(0xcbf2_9ce4_8422_2325);
    for n in 0..=v3::LARGEST {
        let numbering = Numbering::new(Problem::empty(n, Kind::HalfTurn), Version::Three);
        for piece in numbering.pieces.deal(3).concat() {
            print.add([piece.span.start, piece.span.end, piece.size]);
        }
        let plan = v3::Plan { n };
        let sets = || (0..=plan.all()).step_by(1 << plan.first_compared());
        print.add(plan.rows(plan.units() / 3));
        sets().for_each(|rows| print.add(sets().map(|columns| plan.weight(rows, columns))));
    }
    assert_eq!(print.0, 17_954_729_110_853_831_057);
}

/// If this fails, files of format version 2 no longer mean what they did. Do not update the numbers.
///
/// It takes in every piece and every slice. To N = 22 it takes every unit, and past that one of each slice.
#[test]
fn the_whole_numbering_of_version_2_is_as_it_always_was() {
    let fingerprint = |n: usize| {
        let numbering = Numbering::new(Problem::empty(n, Kind::Unique), Version::Two);
        let Scheme::Two(plan) = &numbering.scheme else { unreachable!() };
        let mut print = Fingerprint(0xcbf2_9ce4_8422_2325);
        for piece in numbering.pieces.deal(1).concat() {
            print.add([piece.span.start, piece.span.end, piece.size, piece.layer.unwrap_or(99) as u64]);
        }
        let mut first_unit = 0;
        for (slice, number) in plan.slices.iter().zip(0..) {
            print.add([slice.layer.number, slice.columns.into(), slice.ties.start, slice.ties.end]);
            print.add(slice.column_steps.clone());
            print.add(slice.odd_columns());
            for family in slice.families.iter().flatten() {
                print.add([family.core].iter().chain(&family.members).copied());
            }
            let bundles = slice.families.iter().map(Vec::len).product::<usize>() * (n / 2).max(1);
            let units = bundles as u64 * plan.steps();
            let chosen = if n <= 22 { 0..units } else { number * 7919 % units..number * 7919 % units + 1 };
            chosen.for_each(|unit| print.add_unit(&numbering, first_unit + unit));
            first_unit += units;
        }
        assert_eq!(first_unit, numbering.split_units);
        print.0
    };
    let found: Vec<_> = (1..=32).into_par_iter().map(fingerprint).collect();
    assert_eq!(
        found,
        [
            12126089369706860858,
            11439647614607429304,
            11174361563234036496,
            8392201406291659420,
            16667078077369950517,
            13080372914802082857,
            1940673305409274329,
            16285983076643639416,
            7105998857349727522,
            10076160638025313092,
            1426335571011179839,
            15387866179917538612,
            14826558288353675979,
            9514363289567700382,
            12684503809140382635,
            12533198072344586728,
            4129575326913409666,
            7784098560934772648,
            7833698284061539623,
            7416659513627790014,
            16970358520736427032,
            9845569730688937554,
            13111544336303495016,
            7131541611279721123,
            1251234208049093184,
            13118093665473236914,
            3900344251998843285,
            13955032216667861109,
            2136192968447068777,
            14748223488661971165,
            10539025954808617304,
            3745002788104118609
        ]
    );
}

#[test]
fn the_numbers_worked_in_the_manual_are_right() {
    let page = std::fs::read_to_string("docs/shared-cores.md").unwrap();
    let require = |text: String| assert!(page.contains(&text), "the page lacks {text}");
    let drawn =
        |set: u16| (0..6).map(|line| if set >> line & 1 == 1 { '1' } else { '0' }).collect::<String>();
    let plan = v2::Plan::new(12);
    for (slice, index) in plan.slices.iter().zip(0..) {
        let [first, second] = slice.families.each_ref().map(|families| {
            assert_eq!(families.len(), 1);
            families[0].members.iter().map(|&member| drawn(member)).collect::<Vec<_>>().join(" ")
        });
        let steps = format!("{} to {}", slice.column_steps.start, slice.column_steps.end - 1);
        let (layer, columns) = (slice.layer.number, drawn(slice.columns));
        require(format!(
            "| {} to {} | {layer} | {} | {columns} | {steps} | {first} | {second} |",
            6 * index,
            6 * index + 5,
            index % 3
        ));
    }

    let (numbering, unit) = (Numbering::new(Problem::empty(12, Kind::All), Version::Two), 306);
    let terms = &numbering.terms(unit)[0];
    let list = |lines: u64| {
        crate::base::bits::members(lines).map(|line| line.to_string()).collect::<Vec<_>>().join(" ")
    };
    for (index, &rows) in terms.rows.iter().enumerate() {
        let [untied, tied] = [0, terms.columns[0].len() - 1].map(|set| (terms.weight)(index, [set, 0]));
        require(format!("| {} | {untied} | {tied} |", list(rows)));
    }
    require(format!("has {} choices that count", terms.rows.len()));
    require(format!("`done {unit} {} {}`", unit + 1, oracle::subtotal(&numbering, unit)));
    let all = numbering.pieces.units();
    require(format!(
        "The {all} units add up to {}",
        (0..all).map(|unit| oracle::subtotal(&numbering, unit)).sum::<u128>()
    ));
    let entry =
        |squares, rows, columns| oracle::placements(&numbering.problem.open_rows, squares, rows, columns);
    let products =
        (0..terms.rows.len()).flat_map(|index| (0..terms.columns[0].len()).map(move |set| (index, set)));
    for (index, set) in products {
        let (rows, columns) =
            (terms.rows[index], super::lines::interleaved([terms.columns[0][set], terms.columns[1][0]]));
        let [first, second] =
            [entry(terms.colour, rows, columns), entry(1 - terms.colour, rows ^ 0xfff, columns ^ 0xfff)];
        if first * second > 0 {
            require(format!(
                "| {} | {} | {first} | {second} | {} |",
                list(rows),
                list(columns),
                (terms.weight)(index, [set, 0])
            ));
        }
    }
}

/// Counts can be checked only where they are known. This holds the families to their job at every size.
#[test]
fn each_slice_of_version_2_has_each_of_its_row_sets_in_one_family() {
    for n in 1..=32 {
        for slice in &v2::Plan::new(n).slices {
            slice.assert_covered();
        }
    }
}

#[test]
fn the_oracle_adds_up_to_the_published_counts_in_pieces_of_any_size() {
    for (n, unique, expected) in
        [(1, true, 1), (3, true, 0), (5, true, 2), (8, true, 12), (9, true, 46), (12, false, 14_200)]
    {
        let problem = Problem::empty(n, if unique { Kind::Unique } else { Kind::All });
        let in_few_pieces =
            Numbering::in_pieces(problem.clone(), Scheme::One(v1::Plan::new(&problem.open_rows)), 3);
        for numbering in [Version::One, Version::Two]
            .map(|version| Numbering::new(problem.clone(), version))
            .into_iter()
            .chain([in_few_pieces])
        {
            let units = numbering.pieces.deal(5).concat().into_iter().flat_map(|piece| piece.span.clone());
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
    assert!(Numbering::new(Problem::empty(8, Kind::All), Version::One).total(92 * 6 + 1).is_err());
    assert!(Numbering::new(Problem::empty(8, Kind::Unique), Version::One).total(12 * 48 + 6).is_err());
}
