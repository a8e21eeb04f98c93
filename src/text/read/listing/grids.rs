//! Drawn boards. The first whole one shows which marks the cells have.

use super::lists::number;
use super::record::{Part, Record, malformed};
use crate::board::Fault;
use crate::text::read::cells::{BARS, Border, is_border, is_rule, names_columns, ordinal, rows_inside};
use crate::text::read::marks::Content;
use crate::text::read::phrase::{Phrase, is_boolean, is_padding};
use crate::text::read::{LARGEST_DRAWING, excerpt};

#[derive(Clone, Default)]
pub(super) struct Grids {
    /// That of the first whole board. Until there is one, each board has marks of its own.
    size: Option<usize>,
    /// The marks of the light and the dark free squares, which mostly are one mark.
    free: [String; 2],
    queen: Option<String>,
    /// The board that has begun.
    line: u64,
    width: usize,
    rows: Vec<String>,
}

fn is_usual(mark: &str, wanted: Content) -> bool {
    mark.chars().any(|c| Content::from_char(c) == Some(wanted))
}

/// The cells of a row, without its frame and its labels.
fn cells(row: &str) -> Vec<&str> {
    let mut cells = Border::Bar.split(row);
    if row.starts_with(BARS) || row.ends_with(BARS) || row.contains('[') || number(cells[0]).is_some() {
        cells.pop_if(|last| last.is_empty());
        cells.drain(..usize::from(cells.first() == Some(&"")));
    }
    // Only between bars may a cell be blank.
    let marked = Border::Space.split(row);
    if cells.len() < 4 || marked.len() >= cells.len() {
        cells = marked;
    }
    // A label is unlike every cell, and is not the row's only odd one.
    let is_label = |label: &str, rest: &[&str]| {
        let is_place = matches!(ordinal(label), Some(("", _))) && !is_usual(label, Content::Queen);
        let stands_out = number(label) > Some(1) || rest.len() == 1 || rest.iter().any(|c| *c != rest[0]);
        let is_among_numbers = number(label).is_some() && rest.iter().any(|cell| number(cell).is_some());
        let is_barred = row.matches(BARS).count() == 1;
        is_place
            && !rest.is_empty()
            && (is_barred || (stands_out && !rest.contains(&label) && !is_among_numbers))
    };
    if cells.len() > 3 && cells.first() == cells.last() && is_label(cells[0], &cells[1..cells.len() - 1]) {
        cells.pop();
    }
    cells.drain(..usize::from(cells.split_first().is_some_and(|(label, rest)| is_label(label, rest))));
    match cells[..] {
        [only] => only.matches(|c| !is_padding(c)).collect(),
        _ => cells,
    }
}

/// Whether a text is a row of any grid: it has at most three marks, and no words or columns.
fn is_row(row: &str) -> bool {
    let mut marks = cells(row);
    if let [only] = marks[..] {
        // Spaces before a lone queen may be the free squares of a larger board.
        return is_usual(only, Content::Queen)
            && !row.starts_with(char::is_whitespace)
            && !row.contains([',', ';']);
    }
    let len = marks.len();
    marks.sort_unstable();
    marks.dedup();
    let is_mark = |mark: &&str| {
        number(mark).map_or(mark.chars().count() <= 3 || is_boolean(mark), |number| number <= 1)
    };
    let is_solid = marks.len() == 1 && (marks[0].starts_with("--") || !row.trim().contains(is_border));
    let is_line = is_rule(row) && (is_solid || row.contains(['+', '=', '─']));
    // As in `oops`.
    let is_letters = |mark: &&str| {
        mark.chars().all(char::is_alphabetic) && !mark.is_empty() && !is_usual(mark, Content::Queen)
    };
    let is_prose = marks.len() == 3 && marks.iter().all(is_letters);
    len > 3 && marks.len() <= 3 && marks.iter().all(is_mark) && !is_line && !is_prose
}

/// The text before the rows of a phrase, and those rows.
pub(super) fn rows_in(phrase: &Phrase) -> Option<(&str, Vec<&str>)> {
    let text = &phrase.text[..];
    let label_len = phrase.inside.as_ref().map_or_else(
        || {
            text.rfind([':', '?'])
                .filter(|&end| text[..end].contains(|c: char| c.is_alphanumeric() && c != 'Q'))
                .map_or(0, |end| end + 1)
        },
        |inside| inside.start,
    );
    let rows = rows_inside(phrase).unwrap_or_else(|| vec![&text[label_len..]]);
    rows.iter().all(|row| is_row(row)).then_some((&text[..label_len], rows))
}

impl Grids {
    pub(super) fn take(&mut self, phrase: &Phrase, parts: &mut Vec<Part>) -> Option<()> {
        let Some((label, rows)) = rows_in(phrase) else {
            let is_whole = !phrase.is_cut || Border::Space.split(&phrase.text).len() >= self.width;
            return (names_columns(&phrase.text) && is_whole).then_some(());
        };
        // `Row 0:` names a row, and not a board.
        let is_named = phrase.inside.is_none() && label.contains(char::is_numeric) && label.len() < 10;
        if label.contains(|c: char| c.is_alphanumeric() || c == ']') && !is_named {
            parts.extend(self.end().map(Part::Record));
            parts.push(Part::Text(label.into()));
        }
        for row in rows {
            let cells = cells(row);
            let is_uniform = cells.iter().all(|cell| *cell == cells[0]);
            if is_uniform
                && is_rule(row)
                && self.size.is_some_and(|size| size != cells.len())
                && !phrase.is_cut
            {
                continue;
            }
            if cells.len() != self.width && self.size.is_none() {
                parts.extend(self.end().map(Part::Record));
            }
            if self.rows.is_empty() {
                (self.line, self.width) = (phrase.line, cells.len());
            }
            self.rows.push(row.into());
            if self.rows.len() >= self.width.max(cells.len()).min(LARGEST_DRAWING) {
                parts.extend(self.end().map(Part::Record));
            }
        }
        Some(())
    }

    /// A free square has the commonest mark of its colour, and a queen has another.
    fn learn_marks(&mut self, rows: &[Vec<&str>]) {
        let all = || {
            (0..).zip(rows).flat_map(|(row, cells)| (row..).zip(cells).map(|(sum, cell)| (sum % 2, *cell)))
        };
        let usual_queen = all().map(|(_, cell)| cell).find(|cell| is_usual(cell, Content::Queen));
        self.free = [0, 1].map(|colour| {
            let marks = all().filter(|&(own, cell)| own == colour && Some(cell) != usual_queen);
            let mut marks: Vec<_> = marks.map(|(_, cell)| cell).collect();
            marks.sort_unstable();
            marks.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map_or("", |alike| alike[0]).into()
        });
        let other = || all().map(|(_, cell)| cell).find(|cell| !self.free.iter().any(|free| free == cell));
        self.queen = usual_queen.or_else(other).map(String::from);
    }

    pub(super) fn end(&mut self) -> Option<Record> {
        let texts = Some(std::mem::take(&mut self.rows)).filter(|texts| !texts.is_empty())?;
        let rows: Vec<_> = texts.iter().map(|row| cells(row)).collect();
        if self.size.is_none() {
            self.learn_marks(&rows);
        }
        let is_queen =
            |cell: &&str| self.queen.as_ref().is_some_and(|queen| queen.eq_ignore_ascii_case(cell));
        let is_blocked = |cell: &str| is_usual(cell, Content::Blocked) && is_queen(&"Q");
        let is_mark =
            |cell: &&str| is_queen(cell) || self.free.iter().any(|free| free == cell) || is_blocked(cell);
        let queens: Vec<_> = rows.iter().map(|cells| cells.iter().map(is_queen).collect()).collect();
        let record = match rows.iter().flatten().find(|cell| !is_mark(cell)) {
            Some(cell) => {
                Record::faulty(self.line, malformed("unreadable", excerpt(cell) + " is not a cell"))
            }
            None => Record::of_rows(self.line, &queens),
        };
        self.size =
            self.size.or((record.size > 3 && record.columns != Err(Fault::Empty)).then_some(record.size));
        Some(record)
    }
}
