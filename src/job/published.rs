//! Published counts, used only to check a result that has been computed.

use crate::base::error::Error;
use crate::split::numbering::{Problem, exact_quotient};

pub(crate) const LARGEST: usize = 27;

/// OEIS A000170 (all solutions) and A002562 (unique ones), for N from 0.
const COUNTS: [(u64, u64); LARGEST + 1] = [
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
];

pub(crate) fn count(n: usize, unique: bool) -> Option<u128> {
    COUNTS.get(n).map(|counts| if unique { counts.1 } else { counts.0 }.into())
}

/// Passes on `found`, unless a published value contradicts it.
pub(crate) fn checked(problem: &Problem, found: u128) -> Result<u128, Error> {
    if problem.is_empty_board() { check(problem.n(), problem.unique, found) } else { Ok(found) }
}

/// By Burnside's lemma, the two published counts fix this sum of the symmetric ones.
pub(crate) fn check_turns(n: usize, half: u128, quarter: u128) -> Result<(), Error> {
    match count(n, false).filter(|_| n > 1) {
        Some(total) => check(n, true, exact_quotient(total + half + 2 * quarter, 8)?).map(drop),
        None => Ok(()),
    }
}

fn check(n: usize, unique: bool, found: u128) -> Result<u128, Error> {
    match count(n, unique) {
        Some(published) if published != found => {
            Err(Error::CheckFailed(format!("the result for N = {n} differs from the published count")))
        }
        _ => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_contradicted_count_is_refused() {
        assert_eq!(super::check(8, true, 12), Ok(12));
        assert!(super::check(8, false, 12).is_err());
        assert!(super::check(24, false, 227_514_171_973_736 - (182 << 32)).is_err());
        assert_eq!(super::check(28, false, 5), Ok(5));
    }
}
