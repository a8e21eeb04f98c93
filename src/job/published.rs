//! Published counts, used only to check a result that has been computed.

use crate::base::error::Error;
use crate::split::numbering::{Kind, Problem};

/// The largest size whose count has two sources that agree.
pub(crate) const LARGEST: usize = 28;

/// OEIS A000170 (all solutions) and A002562 (unique ones), for N from 0. N = 28 and 29 are from
/// peterallenwebb/pnqueens, and SergeyChere/colorsplit-nqueens has the same total for 28.
const COUNTS: [(u128, u128); 30] = [
    (1, 1),
    (1, 1),
    (0, 0),
    (0, 0),
    (2, 1),
    (10, 2),
    (4, 1),
    (40, 6),
    (92, 12),
    (352, 46),
    (724, 92),
    (2680, 341),
    (14200, 1787),
    (73712, 9233),
    (365596, 45752),
    (2279184, 285053),
    (14772512, 1846955),
    (95815104, 11977939),
    (666090624, 83263591),
    (4968057848, 621012754),
    (39029188884, 4878666808),
    (314666222712, 39333324973),
    (2691008701644, 336376244042),
    (24233937684440, 3029242658210),
    (227514171973736, 28439272956934),
    (2207893435808352, 275986683743434),
    (22317699616364044, 2789712466510289),
    (234907967154122528, 29363495934315694),
    (2564269152506723832, 320533644219711383),
    (28898919943828158328, 3612364993428540121),
];

/// OEIS A032522, for N from 0.
#[rustfmt::skip]
const HALF_TURNS: [u64; 33] = [
    1, 1, 0, 0, 2, 2, 4, 8, 4, 16, 12, 48, 80, 136, 420, 1240, 3000, 8152, 18104, 44184, 144620,
    375664, 1250692, 3581240, 11675080, 34132592, 115718268, 320403024, 1250901440,
    3600075088, 14589438024, 43266334696, 181254386312,
];

/// The published count of an empty board, or of its classes, to check a result against. Past
/// [`Counter::LARGEST_CHECKED`](crate::Counter::LARGEST_CHECKED) it has only one source.
pub fn published_count(size: usize, unique: bool) -> Option<u128> {
    COUNTS.get(size).map(|&(all, classes)| if unique { classes } else { all })
}

/// Passes on `found`, unless a published value contradicts it.
pub(crate) fn checked(problem: &Problem, found: u128) -> Result<u128, Error> {
    let n = problem.n();
    let published = match problem.kind {
        _ if !problem.is_empty_board() => None,
        Kind::HalfTurn => HALF_TURNS.get(n).map(|&count| count.into()),
        kind => published_count(n, kind == Kind::Unique).filter(|_| n <= LARGEST),
    };
    if published.is_some_and(|published| published != found) {
        return Err(Error::CheckFailed(format!("the result for N = {n} differs from the published count")));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::{Kind, Problem, checked};

    #[test]
    fn only_a_contradicted_count_is_refused() {
        let passes = |n, kind, found| checked(&Problem::empty(n, kind), found) == Ok(found);
        assert!(passes(8, Kind::Unique, 12) && passes(8, Kind::HalfTurn, 4));
        assert!(!passes(8, Kind::All, 12) && !passes(32, Kind::HalfTurn, 4) && !passes(28, Kind::All, 5));
        assert!(!passes(24, Kind::All, 227_514_171_973_736 - (182 << 32)));
        assert!(passes(29, Kind::All, 5) && passes(33, Kind::HalfTurn, 5));
    }
}
