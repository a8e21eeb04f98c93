//! Holds the boards of a listing to the sizes and totals that it states.

use std::collections::VecDeque;

use super::claim::Claim;
use super::listing::Entry;

/// A total that a listing states, and that is not the number of boards that it shows.
///
/// It is right only if it is the board's count, which a reader does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// It takes the claims in the order of their lines.
#[derive(Default)]
pub(super) struct Claims {
    /// The size that a board must have, and whether the text has said so.
    pub size: Option<usize>,
    is_stated: bool,
    /// The size that was named last since the latest board.
    mention: Option<usize>,
    /// The boards so far, and those of them that came before the present size.
    boards: u128,
    earlier_boards: u128,
    /// The totals that only the end of this size can settle. Of those that keep up with the boards, the latest.
    open: Vec<StatedTotal>,
    running: Option<StatedTotal>,
    pub unexplained: Vec<StatedTotal>,
}

impl Claims {
    /// Takes the claims up to the entry's line, and makes the entry a fault if it has an odd size.
    pub(super) fn judge(
        &mut self,
        entry: &mut Entry,
        claims: &mut VecDeque<(u64, Claim)>,
        checks_size: bool,
    ) {
        let found = entry.columns.as_ref().ok().map(Vec::len);
        let mut required = None;
        let mut is_named = false;
        while let Some(&(line, claim)) = claims.front().filter(|(line, _)| *line <= entry.line) {
            claims.pop_front();
            match claim {
                Claim::Number(number) if found.is_some_and(|size| size as u128 == number) => is_named = true,
                Claim::Number(number) if self.keeps_up(number) => {}
                Claim::Size(size) => (required, self.mention) = (Some((size, line)), Some(size)),
                _ => self.note(line, claim),
            }
        }
        is_named |= self.mention.take().is_some_and(|size| Some(size) == found);
        let stated = required.map(|(size, _)| size).or(found.filter(|_| is_named));
        if stated.is_some() && (self.is_stated || self.boards == 0) {
            if stated != self.size && self.boards > 0 {
                self.end_size();
            }
            (self.size, self.is_stated) = (stated, true);
        }
        self.size = self.size.or(found);
        self.boards += 1;
        match (found.filter(|_| checks_size), required, self.size) {
            (Some(found), Some((size, line)), _) if found != size => {
                entry.columns = Err(format!("the board has size {found}, but line {line} says {size}"));
            }
            (Some(found), _, Some(size)) if found != size => {
                entry.columns = Err(format!("the board has size {found}, where others have {size}"));
            }
            _ => {}
        }
    }

    /// Whether it is the number of the latest board or of the next.
    fn keeps_up(&self, number: u128) -> bool {
        [self.boards, self.boards - self.earlier_boards]
            .iter()
            .any(|&shown| number == shown || number == shown + 1)
    }

    fn note(&mut self, line: u64, claim: Claim) {
        let (total, may_be_classes) = match claim {
            Claim::Size(size) | Claim::Mention(size) => return self.mention = Some(size),
            Claim::Total { total, may_be_classes } => (total, may_be_classes),
            Claim::Number(total) => (total, false),
        };
        let stated = StatedTotal { line, total, size: self.mention, may_be_classes };
        if self.keeps_up(total) && self.mention.is_none_or(|size| Some(size) == self.size) {
            self.running = Some(stated);
        } else {
            self.open.push(stated);
        }
    }

    fn end_size(&mut self) {
        let shown = [self.boards, self.boards - self.earlier_boards];
        for mut stated in self.open.drain(..).chain(self.running.take()) {
            // A title may name any size, unless the text is known to state them.
            let is_trusted = self.is_stated || self.boards == 0;
            stated.size = stated.size.filter(|_| is_trusted).or(self.size);
            if self.boards == 0 || stated.size != self.size || !shown.contains(&stated.total) {
                self.unexplained.push(stated);
            }
        }
        self.earlier_boards = self.boards;
    }

    /// Takes the claims after the last board. Of two numbers in a text without boards, the first is the size.
    pub(super) fn finish(&mut self, claims: &mut VecDeque<(u64, Claim)>) {
        if let (0, [(_, first @ Claim::Number(_)), _, ..]) = (self.boards, claims.make_contiguous())
            && let Claim::Number(size) = *first
        {
            *first = Claim::Size(size.try_into().unwrap_or(usize::MAX));
        }
        for (line, claim) in claims.drain(..) {
            self.note(line, claim);
            // No board follows, so each must be right as it stands.
            if matches!(claim, Claim::Total { .. } | Claim::Number(_)) {
                self.open.extend(self.running.take_if(|running| running.line == line));
            }
        }
        self.end_size();
    }
}
