//! Accounts for every number in the text around the records, and holds the boards to the sizes and totals stated.

use super::first::{First, Given};
use super::record::{Entry, Record, base_of, malformed};
use crate::base::error::Error;
use crate::board::Fault;
use crate::text::read::excerpt;
use crate::text::read::figures::{Figure, Role, figures};
use crate::text::read::phrase::{has_word, outline};

/// A total that a listing states, and that is not the number of boards that it shows.
///
/// It is right only if it is the board's count, which a reader does not know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatedTotal {
    /// Its line, from 1.
    pub line: u64,
    /// What it says.
    pub total: u128,
    /// The size that it is about, if the text tells.
    pub size: Option<usize>,
    /// Whether a word such as "unique" says that it may be a count of classes.
    pub may_be_classes: bool,
    /// Its text in quotes, if no word calls it a total. If it is not the count, it may then be some other figure.
    pub unlabelled: Option<String>,
}

/// A figure, and where it stands.
struct Claim {
    line: u64,
    quoted: String,
    value: u128,
    role: Role,
    may_be_classes: bool,
    /// Whether words stand around it, or nothing does. Otherwise it may be what is left of a board.
    is_prose: bool,
}

/// The boards of one size, and the text about them.
#[derive(Default)]
struct Section {
    stated: Option<Claim>,
    /// That of its boards.
    size: Option<usize>,
    boards: u128,
    totals: Vec<Claim>,
}

#[derive(Default)]
pub(super) struct Ledger {
    wanted_size: Option<usize>,
    /// That of the record that fixed the shape, if there is one, and whether it is sure to be that of the board.
    pub size: Option<usize>,
    is_size_sure: bool,
    pub base: Option<u32>,
    pub boards: u128,
    pub fit_other_base: u64,
    pub other_totals: Vec<StatedTotal>,
    section: Section,
    /// The figures since the last record.
    pending: Vec<Claim>,
    /// The number that the last record had.
    own_number: u128,
}

impl Claim {
    fn refuse<T>(&self, cause: &str) -> Result<T, Error> {
        Err(Error::Unaccounted(format!("line {}: {} {cause}", self.line, self.quoted)))
    }

    fn left_over<T>(&self) -> Result<T, Error> {
        self.refuse("has a number that is not a board's, nor its size, a total, a time or a known statistic")
    }

    fn is_total(&self) -> bool {
        matches!(self.role, Role::Total { .. })
    }
}

impl Ledger {
    pub(super) fn new(first: Option<&First>, given: Given) -> Self {
        Self {
            wanted_size: given.size,
            size: first.map(|first| first.size),
            is_size_sure: given.size.is_some() || first.is_some_and(|first| first.is_whole),
            base: given.base.or(first.and_then(|first| first.base)),
            ..Self::default()
        }
    }

    fn is_opening(&self) -> bool {
        self.size.is_some() && self.boards == 0
    }

    pub(super) fn text(&mut self, line: u64, text: &str) -> Result<(), Error> {
        let mut figures = figures(text);
        // The size comes first, since the rest of the line is about it.
        figures.sort_by_key(|figure| !matches!(figure.role, Role::Size { .. }));
        for Figure { value, role, may_be_classes } in figures {
            let is_prose = role == Role::Bare || has_word(text);
            let claim = Claim {
                line,
                quoted: excerpt(text),
                value: value.unwrap_or(0),
                role,
                may_be_classes,
                is_prose,
            };
            match role {
                Role::Other if self.is_opening() && is_prose && value.is_none() => {}
                _ if value.is_none() => return claim.left_over(),
                Role::Adjacent => {
                    return claim.refuse("has a row of numbers, and is not written as the boards are");
                }
                Role::Size { .. } => self.state(claim)?,
                _ => self.pending.push(claim),
            }
        }
        match self.pending.last_chunk::<4>().filter(|four| four.iter().all(|claim| claim.role == Role::Bare))
        {
            Some([first, ..]) => {
                Err(Error::Unmarked(format!("line {}: {} may begin a stream", first.line, first.quoted)))
            }
            None => Ok(()),
        }
    }

    fn state(&mut self, stated: Claim) -> Result<(), Error> {
        let Section { stated: earlier, size, .. } = &self.section;
        if earlier
            .as_ref()
            .map(|claim| claim.value)
            .or(size.map(|size| size as u128))
            .is_some_and(|size| size != stated.value)
        {
            // Sizes may differ only where the text states each.
            let size = size.filter(|_| earlier.is_none());
            self.close()?;
            self.section.size = size;
        }
        self.section.stated = Some(stated);
        Ok(())
    }

    /// Accounts for the figures before a record of this size.
    fn settle(&mut self, size: usize) -> Result<(), Error> {
        let (next, shown) = (self.own_number.saturating_add(1), self.section.boards);
        for claim in std::mem::take(&mut self.pending) {
            // Listings that have been joined each count from 1.
            let keeps_up = [next, shown, shown + 1, self.boards + 1, 1].contains(&claim.value);
            let totals = &mut self.section.totals;
            match claim.role {
                Role::Total { .. } if totals.iter().any(|total| total.value == claim.value) => {}
                // A running total, as the one before the first board then was.
                Role::Total { .. } if shown > 0 && keeps_up => totals.retain(|total| total.value > 1),
                Role::Total { .. } => totals.push(claim),
                _ if keeps_up => self.own_number = claim.value,
                Role::Bare if claim.value == size as u128 => {}
                Role::Bare if shown == 0 => totals.push(claim),
                _ if self.boards == 0 && claim.is_prose => self.own_number = claim.value,
                _ => return claim.left_over(),
            }
        }
        Ok(())
    }

    pub(super) fn record(&mut self, record: Record) -> Result<Entry, Error> {
        let Record { line, size, mut columns, is_numbered } = record;
        if !self.pending.is_empty() {
            self.settle(size)?;
        }
        self.boards += 1;
        self.section.boards += 1;
        if size > 0 {
            columns = self.size_fault(size)?.map_or(columns, Err);
        }
        Ok(Entry {
            line,
            columns: if is_numbered { columns.and_then(|list| self.rebased(list)) } else { columns },
        })
    }

    fn size_fault(&mut self, found: usize) -> Result<Option<Fault>, Error> {
        let stated = self.section.stated.as_ref();
        let stated_size = stated.map(|claim| claim.value.try_into().unwrap_or(usize::MAX));
        let usual = self.wanted_size.or(stated_size).or(self.size.filter(|&size| size > 0));
        let expected = *self.section.size.get_or_insert(usual.unwrap_or(found));
        let (expected, source) = match stated.zip(stated_size).filter(|&(_, size)| size != found) {
            _ if found != expected && self.wanted_size.is_some() => (expected, "not".into()),
            Some((claim, size))
                if claim.role == (Role::Size { is_firm: true }) && !claim.quoted.contains("\\\"") =>
            {
                (size, format!("but line {} says", claim.line))
            }
            Some((claim, _)) if self.section.boards == 1 || found == expected => {
                return claim.refuse("names another size than the next board has");
            }
            _ if found != expected => (expected, "where others have".into()),
            _ => return Ok(None),
        };
        let code = if found < expected { "short" } else { "long" };
        Ok(Some(malformed(
            code,
            format!("the board has size {found}, {source} {expected}: it is too {code}"),
        )))
    }

    /// The text's own numbers as columns from 0.
    fn rebased(&mut self, mut numbers: Vec<u32>) -> Result<Vec<u32>, Fault> {
        self.base = self.base.or_else(|| base_of(&numbers));
        let (base, n) = (self.base.unwrap_or(0), numbers.len());
        let is_off = |number: &u32, base| number.wrapping_sub(base) as usize >= n;
        let Some(row) = numbers.iter().position(|number| is_off(number, base)) else {
            numbers.iter_mut().for_each(|number| *number -= base);
            return Ok(numbers);
        };
        self.fit_other_base += u64::from(!numbers.iter().any(|number| is_off(number, 1 - base)));
        let cause = format!("column {} in row {} is off the board", numbers[row], row + 1);
        let may_be_short = !self.is_size_sure && self.section.stated.is_none();
        Err(if may_be_short {
            malformed("short", cause + ", or the list is short")
        } else {
            malformed("off-board", cause)
        })
    }

    /// Ends a section. The first figure after its last board is a total.
    fn close(&mut self) -> Result<(), Error> {
        let Section { stated, mut size, boards, mut totals } = std::mem::take(&mut self.section);
        let mut closing = std::mem::take(&mut self.pending);
        match &closing[..] {
            // Without a board the text is also an opening, where figures are free.
            all if boards == 0 && (self.is_opening() || all.iter().any(Claim::is_total)) => {
                closing.retain(Claim::is_total)
            }
            [Claim { role: Role::Bare, .. }, _] if boards == 0 => {
                size = closing.remove(0).value.try_into().ok()
            }
            [first, rest @ ..] if !first.is_prose || (boards == 0 && !rest.is_empty()) => {
                return first.left_over();
            }
            // A line for each queen, in words that are not known.
            [first, .., last]
                if first.line < last.line
                    && outline(&first.quoted) == outline(&last.quoted)
                    && first.role == Role::Other =>
            {
                return first.left_over();
            }
            _ => {}
        }
        // That one may count classes, or be the last board's own number.
        let is_full = |claim: &Claim| claim.role == (Role::Total { is_sure: true }) && !claim.may_be_classes;
        let full = closing.iter().position(is_full);
        totals.extend(
            closing
                .into_iter()
                .enumerate()
                .filter(|&(at, _)| at == 0 || Some(at) == full)
                .map(|(_, claim)| claim),
        );
        let size = stated
            .and_then(|claim| claim.value.try_into().ok())
            .or(size)
            .or(self.size.filter(|&size| size > 0));
        totals.retain(|claim| boards == 0 || ![boards, self.boards].contains(&claim.value));
        for Claim { line, quoted, value: total, role, may_be_classes, .. } in totals {
            let unlabelled =
                Some(quoted).filter(|_| ![Role::Bare, Role::Total { is_sure: true }].contains(&role));
            self.other_totals.push(StatedTotal { line, total, size, may_be_classes, unlabelled });
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        match &self.section.stated {
            Some(stated) if self.boards > 0 && self.section.boards == 0 && self.pending.is_empty() => {
                stated.refuse("names a size that no board has")
            }
            _ => self.close(),
        }
    }
}
