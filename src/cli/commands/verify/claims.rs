//! Judges the totals that a listing states, and the unknown text after its boards.

use nq_fast::{Claim, Stated};

use super::totals::{TrueCounts, Truth};
use crate::cli::runtime::failure::Failure;

pub(super) enum Finding {
    /// It states the true count, or holds it.
    Right(u128),
    Free,
    Wrong(String),
    Doubtful(String),
}

pub(super) struct Judge<'a> {
    pub counts: TrueCounts<'a>,
    /// That which every board must have.
    pub size: Option<usize>,
    pub unique: bool,
    /// Those of all sizes.
    pub boards: u128,
}

impl Judge<'_> {
    /// A finding for each claim.
    pub(super) fn all(&mut self, claims: &[Claim]) -> Result<Vec<Finding>, Failure> {
        let mut findings = Vec::new();
        for claim in claims {
            findings.push(match claim.stated {
                Stated::Total { value, may_be_classes } => {
                    Some(or_doubt(self.total(claim, value, may_be_classes))?)
                }
                Stated::Unknown(_) => None,
            });
        }
        let has_right_total = findings.iter().any(|finding| matches!(finding, Some(Finding::Right(_))));
        let finish = |(claim, finding): (&Claim, Option<Finding>)| match (finding, &claim.stated) {
            (Some(finding), _) => Ok(finding),
            (None, Stated::Unknown(numbers)) if !has_right_total => or_doubt(self.unknown(claim, numbers)),
            (None, _) => Ok(Finding::Free),
        };
        claims.iter().zip(findings).map(finish).collect()
    }

    fn size_of(&self, claim: &Claim) -> Result<usize, Failure> {
        match (claim.size, self.size) {
            (Some(own), Some(wanted)) if own != wanted && claim.shown == 0 => {
                Err(Failure::usage(format!("{} is about size {own}, and not {wanted}", claim.quoted)))
            }
            (_, Some(size)) | (Some(size), _) => Ok(size),
            (None, None) => {
                Err(Failure::usage(format!("{} may be a count, which takes --size N to check", claim.quoted)))
            }
        }
    }

    fn total(&mut self, claim: &Claim, value: u128, may_be_classes: bool) -> Result<Finding, Failure> {
        if claim.shown == 1 && value == 1 {
            return Ok(Finding::Right(value));
        }
        let n = self.size_of(claim)?;
        let truth = self.counts.truth(n, self.unique, value)?;
        let may_be_classes = may_be_classes && self.counts.has_classes();
        if truth == Truth::Exactly(value)
            || (may_be_classes && self.counts.truth(n, true, value)? == Truth::Exactly(value))
        {
            return Ok(Finding::Right(value));
        }
        let name = if self.unique { "the count of classes" } else { "the count" };
        Ok(match truth {
            Truth::MoreThan(least) if value > least => {
                Finding::Doubtful(format!("a total for N = {n} cannot be checked: no count is known"))
            }
            _ if value > 1 && [claim.shown, self.boards].contains(&value) => Finding::Doubtful(format!(
                "the total of {value} is only the number of boards shown, and {name} is {truth}: \
                 the program may have missed some, or have meant to stop"
            )),
            _ => Finding::Wrong(format!("the total of {value} is not {name}, {truth}")),
        })
    }

    fn unknown(&mut self, claim: &Claim, numbers: &[Option<u128>]) -> Result<Finding, Failure> {
        if numbers.is_empty() && claim.shown == 1 {
            return Ok(Finding::Free);
        }
        let unknown = format!("{} is no size, time, total or statistic that is known", claim.quoted);
        Ok(match self.counts.truth(self.size_of(claim)?, self.unique, claim.shown)? {
            Truth::Exactly(count) if numbers.contains(&Some(count)) => Finding::Right(count),
            Truth::Exactly(count) if numbers.is_empty() && count == claim.shown => Finding::Free,
            _ if numbers.is_empty() => {
                Finding::Doubtful(format!("{unknown}, and follows only some of the solutions"))
            }
            truth => Finding::Doubtful(format!("{unknown}, and does not hold the count, {truth}")),
        })
    }
}

/// A claim that cannot be checked is in doubt. A signal still ends the command.
fn or_doubt(finding: Result<Finding, Failure>) -> Result<Finding, Failure> {
    match finding {
        Err(Failure { code: 2, message: Some(cause) }) => Ok(Finding::Doubtful(cause)),
        finding => finding,
    }
}
