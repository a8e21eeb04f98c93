//! The kinds of record. A listing has one.

use super::grids::{Grids, rows_in};
use super::lists::Lists;
use super::model::Model;
use super::pairs::Pairs;
use super::record::{Part, Record, malformed};
use super::stream::Stream;
use crate::text::read::marks::Content;
use crate::text::read::phrase::{Phrase, offset};
use crate::text::read::{Format, fen};

#[derive(Clone)]
pub(super) enum Shape {
    /// The text has no record, though it may state a total.
    Absent,
    Lists(Lists),
    Stream(Stream),
    Pairs(Pairs),
    Grids(Grids),
    Fen,
    Model(Model),
}

/// The format that stands for each way to print a solution: `Board` if the phrase draws one, `Fen`, or else `None`.
pub(super) fn drawn_as(phrase: &Phrase) -> Option<Format> {
    let is_fen = fen::placement(&phrase.text).is_some_and(|field| field.contains(['Q', 'q']));
    is_fen.then_some(Format::Fen).or_else(|| rows_in(phrase).map(|_| Format::Board))
}

/// Whether a phrase that is [drawn so](drawn_as) may be of the format that the caller has chosen.
pub(super) fn is_chosen(drawn: Option<Format>, chosen: Option<Format>) -> bool {
    let drawing = |format: Format| if format == Format::Fen { format } else { Format::Board };
    chosen.is_none_or(|chosen| drawn == chosen.draws_board().then(|| drawing(chosen)))
}

impl Shape {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Absent | Self::Lists(_) | Self::Stream(_) => "lists of columns",
            Self::Pairs(_) => "pairs of a row and a column",
            Self::Grids(_) => "grids",
            Self::Fen => "FEN placements",
            Self::Model(_) => "models",
        }
    }

    /// Cuts a phrase into parts, or returns false if it is all text. A record comes out when it ends, which may be
    /// some phrases later.
    pub(super) fn take(&mut self, phrase: &mut Phrase, parts: &mut Vec<Part>) -> bool {
        let taken = match self {
            Self::Absent | Self::Model(_) if phrase.is_comment() => Some(()),
            Self::Absent => None,
            Self::Lists(lists) => lists.take(phrase, parts),
            Self::Stream(stream) => stream.take(phrase, parts),
            Self::Pairs(pairs) => pairs.take(phrase, parts),
            Self::Grids(grids) => grids.take(phrase, parts),
            Self::Fen => take_fen(phrase, parts),
            Self::Model(model) => model.take(phrase, parts),
        };
        // Rules and empty lines may stand within a record.
        if taken.is_none() && phrase.text.contains(|c: char| c.is_alphanumeric() || "])}".contains(c)) {
            parts.extend(self.end().map(Part::Record));
        }
        taken.is_some()
    }

    /// The record that has begun.
    pub(super) fn end(&mut self) -> Option<Record> {
        match self {
            Self::Absent | Self::Lists(_) | Self::Fen => None,
            Self::Stream(stream) => stream.end(),
            Self::Pairs(pairs) => pairs.end(),
            Self::Grids(grids) => grids.end(),
            Self::Model(model) => model.end(),
        }
    }
}

fn take_fen(phrase: &Phrase, parts: &mut Vec<Part>) -> Option<()> {
    let text = &phrase.text[..];
    let placement = fen::placement(text).filter(|field| field.contains(['Q', 'q']) || field.len() > 6)?;
    let queens = |row: Vec<Content>| row.into_iter().map(|cell| cell == Content::Queen).collect();
    let record = match fen::rows(placement) {
        Ok(rows) => Record::of_rows(phrase.line, &rows.into_iter().map(queens).collect::<Vec<_>>()),
        Err(cause) => Record::faulty(phrase.line, malformed("unreadable", cause)),
    };
    let (label, rest) = text.split_at(offset(text, placement));
    let remark = fen::remark(&rest[placement.len()..]);
    parts.extend([Part::Text(label.into()), Part::Record(record), Part::Text(remark.into())]);
    Some(())
}
