//! The record of finished work.

use std::collections::BTreeMap;

use crate::numbering::{Numbering, Piece, Span};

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
    pub(super) fn record(&mut self, numbering: &Numbering, mut span: Span, mut sixths: u128) {
        let piece = &numbering.pieces[numbering.piece_of(span.start)].span;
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
