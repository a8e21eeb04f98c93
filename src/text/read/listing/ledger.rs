//! Holds the boards to the sizes that the text states, and gathers its claims about each size.

use super::claim::{Claim, Stated};
use super::clause::{Clause, Meaning, StatedSize};
use super::frame::{Frame, Place};
use super::record::malformed;
use crate::base::error::Error;
use crate::board::Fault;
use crate::text::read::excerpt;

/// Fewer rows than this may be anything, and not a table of counts.
const LEAST_ROWS: usize = 3;

struct Said {
    clause: Clause,
    place: Place,
}

/// The boards of one size, and the text about them.
#[derive(Default)]
struct Section {
    stated: Option<(StatedSize, Place)>,
    /// That of its boards.
    size: Option<usize>,
    boards: u128,
    /// Those before its last board.
    totals: Vec<Said>,
}

#[derive(Default)]
pub(super) struct Ledger {
    wanted_size: Option<usize>,
    /// That of the record that fixed the shape, if there is one.
    pub size: Option<usize>,
    pub boards: u128,
    pub claims: Vec<Claim>,
    pub frame: Frame,
    section: Section,
    /// The clauses since the last record.
    pending: Vec<Said>,
}

impl Said {
    fn bare(&self) -> Option<u128> {
        if let Meaning::Bare(value) = self.clause.meaning { Some(value) } else { None }
    }

    fn claim(self, size: Option<usize>, shown: u128) -> Option<Claim> {
        let stated = match self.clause.meaning {
            Meaning::Harmless => return None,
            Meaning::Total { value, may_be_classes } => Stated::Total { value, may_be_classes },
            Meaning::Bare(value) => Stated::Total { value, may_be_classes: false },
            Meaning::Row { .. } | Meaning::Unknown => Stated::Unknown(self.clause.numbers),
        };
        Some(Claim { line: self.place.line, quoted: excerpt(&self.place.text), size, shown, stated })
    }
}

fn as_size(value: u128) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}

impl Ledger {
    pub(super) fn new(size: Option<usize>, wanted_size: Option<usize>) -> Self {
        Self { wanted_size, size, ..Self::default() }
    }

    pub(super) fn is_size_stated(&self) -> bool {
        self.section.stated.is_some()
    }

    pub(super) fn clause(&mut self, clause: Clause, place: Place) -> Result<(), Error> {
        // A size without boards may stand between two others.
        if !matches!(clause.meaning, Meaning::Total { value: 0, .. }) {
            self.frame.clause(&clause.outline, &place);
        }
        if let Some(stated) = clause.size {
            self.state(stated, &place);
        }
        self.pending.push(Said { clause, place });
        match self.pending.last_chunk::<4>().filter(|four| four.iter().all(|said| said.bare().is_some())) {
            Some([Said { place, .. }, ..]) => Err(Error::Unmarked(place.quoted_with("may begin a stream"))),
            None => Ok(()),
        }
    }

    fn state(&mut self, stated: StatedSize, place: &Place) {
        let earlier = self.section.stated.as_ref().map(|(earlier, _)| as_size(earlier.value));
        if earlier.or(self.section.size).is_some_and(|size| size != as_size(stated.value)) {
            // Sizes may differ only where the text states each.
            let size = self.section.size.filter(|_| earlier.is_none());
            // That is the next size's opening.
            self.pending.retain(|said| {
                said.clause.meaning != Meaning::Unknown || !self.frame.is_in_opening(&said.clause.outline)
            });
            self.close();
            self.section.size = size;
        }
        self.section.stated = Some((stated, place.clone()));
    }

    /// Takes a record of this size, which is 0 if it shows none. Returns what is wrong with that size.
    pub(super) fn record(&mut self, size: usize) -> Result<Option<Fault>, Error> {
        self.frame.record();
        if !self.pending.is_empty() {
            self.settle(size)?;
        }
        self.boards += 1;
        self.section.boards += 1;
        if size > 0 { self.size_fault(size) } else { Ok(None) }
    }

    /// Accounts for the clauses before a record of this size.
    fn settle(&mut self, size: usize) -> Result<(), Error> {
        let shown = self.section.boards;
        // Listings that have been joined each count from 1.
        let keeps_up = |value| [shown, shown + 1, self.boards + 1, 1].contains(&value);
        let totals = &mut self.section.totals;
        for said in self.pending.drain(..) {
            match said.clause.meaning {
                Meaning::Bare(value) if keeps_up(value) || value == size as u128 => {}
                Meaning::Bare(_) if shown > 0 => {
                    return Err(said.place.refusal("is not the next board's number, nor its size"));
                }
                // A running total, as the one before the first board then was.
                Meaning::Total { value, .. } if shown > 0 && keeps_up(value) => {
                    totals.retain(|total| !matches!(total.clause.meaning, Meaning::Total { value: 1, .. }))
                }
                meaning if totals.last().is_some_and(|last| last.clause.meaning == meaning) => {}
                Meaning::Bare(_) | Meaning::Total { .. } => totals.push(said),
                _ => {}
            }
        }
        Ok(())
    }

    fn size_fault(&mut self, found: usize) -> Result<Option<Fault>, Error> {
        let stated = self.section.stated.as_ref();
        let usual = self
            .wanted_size
            .or(stated.map(|(size, _)| as_size(size.value)))
            .or(self.size.filter(|&size| size > 0));
        let expected = *self.section.size.get_or_insert(usual.unwrap_or(found));
        let (expected, source) = match stated.filter(|(size, _)| as_size(size.value) != found) {
            _ if found != expected && self.wanted_size.is_some() => (expected, "not".into()),
            Some((size, place)) if size.is_firm && !place.text.contains('"') => {
                (as_size(size.value), format!("but line {} says", place.line))
            }
            Some((_, place)) if self.section.boards == 1 || found == expected => {
                return Err(place.refusal("names another size than the next board has"));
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

    /// Ends a section. The clauses after its last board are its closing.
    fn close(&mut self) {
        let Section { stated, size, boards, totals } = std::mem::take(&mut self.section);
        let mut size =
            stated.map(|(size, _)| as_size(size.value)).or(size).or(self.size.filter(|&size| size > 0));
        let mut closing = std::mem::take(&mut self.pending);
        closing.retain(|Said { clause, place }| {
            clause.meaning != Meaning::Unknown
                || !(place.is_beside_record && self.frame.is_usual_remark(&clause.outline))
        });
        if self.boards == 0 {
            // Without a board, the opening lasts until the first total or, if there is none, the first unknown number.
            let first_count = closing
                .iter()
                .position(|said| !matches!(said.clause.meaning, Meaning::Harmless | Meaning::Unknown));
            let first_number = closing
                .iter()
                .position(|said| said.clause.meaning == Meaning::Unknown && !said.clause.numbers.is_empty());
            closing.drain(
                ..first_count.or(first_number.filter(|_| self.size.is_none())).unwrap_or(closing.len()),
            );
            if closing.iter().filter_map(Said::bare).count() == 2 && closing[0].bare().is_some() {
                size = closing.remove(0).bare().map(as_size);
            }
            self.take_table(&mut closing);
        }
        self.claims.extend(totals.into_iter().chain(closing).filter_map(|said| said.claim(size, boards)));
    }

    /// Each row of a table of counts has a size of its own.
    fn take_table(&mut self, closing: &mut Vec<Said>) {
        let rows: Vec<_> =
            closing.extract_if(.., |said| matches!(said.clause.meaning, Meaning::Row { .. })).collect();
        let is_table =
            rows.len() >= LEAST_ROWS && rows.is_sorted_by(|a, b| a.clause.numbers[0] < b.clause.numbers[0]);
        for mut row in rows {
            let Meaning::Row { size, total } = row.clause.meaning else { continue };
            row.clause.numbers = vec![Some(total)];
            if is_table {
                row.clause.meaning = Meaning::Bare(total);
            }
            self.claims.extend(row.claim(Some(as_size(size)), 0));
        }
    }

    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let has_total = self
            .pending
            .iter()
            .any(|said| matches!(said.clause.meaning, Meaning::Total { .. } | Meaning::Bare(_)));
        let idle =
            self.section.stated.clone().filter(|_| self.boards > 0 && self.section.boards == 0 && !has_total);
        self.close();
        if let Some(place) = self.frame.first_stranger() {
            return Err(place.refusal(
                "stands between two boards, and nothing like it is before the first or after the last",
            ));
        }
        idle.map_or(Ok(()), |(_, place)| Err(place.refusal("names a size that no board has")))
    }
}
