//! The record of finished work.

use std::collections::BTreeMap;

use crate::base::units::{Piece, Pieces, Span};

/// Spans that do not overlap, each within one piece, with their subtotals in sixths.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Ledger {
    /// From a span's start to its end and subtotal.
    spans: BTreeMap<u64, (u64, u128)>,
}

impl Ledger {
    pub(crate) fn entries(&self) -> impl Iterator<Item = (Span, u128)> {
        self.spans.iter().map(|(&start, &(end, sixths))| (start..end, sixths))
    }

    /// Adds a span, which must not overlap another, as an entry of its own.
    pub(crate) fn insert(&mut self, span: Span, sixths: u128) {
        let earlier = self.spans.range(..span.end).next_back();
        assert!(earlier.is_none_or(|(_, &(end, _))| end <= span.start), "{span:?} was done twice");
        self.spans.insert(span.start, (span.end, sixths));
    }

    /// Adds a span, and joins it to its neighbours in the same piece.
    pub(super) fn record(&mut self, pieces: &Pieces, mut span: Span, mut sixths: u128) {
        let piece = &pieces[pieces.position_of(span.start)].span;
        if let Some((&start, &(end, before))) = self.spans.range(piece.start..span.start).next_back()
            && end == span.start
        {
            self.spans.remove(&start);
            (span.start, sixths) = (start, sixths + before);
        }
        if span.end < piece.end
            && let Some((end, after)) = self.spans.remove(&span.end)
        {
            (span.end, sixths) = (end, sixths + after);
        }
        self.insert(span, sixths);
    }

    /// The units of `piece` that are done, and their subtotal.
    pub(super) fn within(&self, piece: &Span) -> (Vec<Span>, u128) {
        let mut done: Vec<Span> = Vec::new();
        let mut sum = 0;
        for (&start, &(end, sixths)) in self.spans.range(piece.clone()) {
            let start = done.pop_if(|last| last.end == start).map_or(start, |last| last.start);
            done.push(start..end);
            sum += sixths;
        }
        (done, sum)
    }

    /// Whether the two give different subtotals for the same units of `piece`.
    pub(super) fn contradicts(&self, other: &Self, piece: &Span) -> bool {
        let [(own_units, own_sum), (other_units, other_sum)] =
            [self, other].map(|ledger| ledger.within(piece));
        let differs = |(start, &(end, sixths)): (&u64, &(u64, u128))| {
            other
                .spans
                .get(start)
                .is_some_and(|&(other_end, other_sixths)| other_end == end && other_sixths != sixths)
        };
        // No subtotal is negative, so a part cannot exceed the whole.
        let is_whole = |units: &[Span]| units == std::slice::from_ref(piece);
        (own_units == other_units && own_sum != other_sum)
            || (is_whole(&own_units) && other_sum > own_sum)
            || (is_whole(&other_units) && own_sum > other_sum)
            || self.spans.range(piece.clone()).any(differs)
    }

    pub(super) fn forget(&mut self, piece: &Span) {
        let starts: Vec<_> = self.spans.range(piece.clone()).map(|(&start, _)| start).collect();
        starts.iter().for_each(|start| _ = self.spans.remove(start));
    }

    /// The parts of `pieces` that are not done.
    pub(super) fn pending(&self, pieces: &[&Piece]) -> Vec<Span> {
        pieces.iter().flat_map(|piece| self.gaps(&piece.span)).collect()
    }

    fn gaps(&self, piece: &Span) -> Vec<Span> {
        let (mut gaps, mut from) = (Vec::new(), piece.start);
        for (&start, &(end, _)) in self.spans.range(piece.clone()) {
            gaps.push(from..start);
            from = end;
        }
        gaps.push(from..piece.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    pub(super) fn units(&self) -> u64 {
        self.spans.iter().map(|(start, (end, _))| end - start).sum()
    }

    pub(crate) fn sixths(&self) -> u128 {
        self.spans.values().map(|&(_, sixths)| sixths).sum()
    }
}
