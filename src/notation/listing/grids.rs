//! A solution as a picture: rows of cells, or a FEN placement.

use super::prose::has_topic;
use super::shape::{Boards, EMPTY, Place, Shape, one_per_row};
use crate::error::Error;
use crate::notation::phrase::Phrase;
use crate::notation::row::{BLANK, Blanks, Cell, NUMBER, is_rule, marks, strongest_border};
use crate::notation::token::{Border, Kind};
use crate::notation::{LARGEST_DRAWING, at_line, excerpt, fen};

/// What stands for a queen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Queen {
    Letter,
    /// Among zeros.
    One,
    /// The odd one out in a row without a letter queen.
    Sign(char),
}

impl Queen {
    /// The queen of a phrase that is clearly a row.
    pub(super) fn of(phrase: &Phrase) -> Option<Self> {
        let shown: Vec<_> = marks(phrase, Blanks::Padding).into_iter().map(|(c, _)| c).collect();
        let reads_with = |queen: Self| shown.iter().all(|&c| queen.read(c).is_some());
        let has = |queen: Self| shown.iter().filter(|&&c| queen.read(c) == Some(true)).count();
        if reads_with(Self::Letter) && has(Self::Letter) > 0 {
            return Some(Self::Letter);
        }
        if shown.len() > 2 && shown.iter().all(|c| "01".contains(*c)) {
            return Some(Self::One);
        }
        let bars = phrase.tokens.iter().filter(|token| token.kind == Kind::Border(Border::Bar)).count();
        let is_boxed_number = bars > 3 && phrase.fields(0).map(|token| token.number().is_some()).eq([true]);
        let sign = ['x', '*', '1', '#', '@']
            .map(Self::Sign)
            .into_iter()
            .find(|&sign| reads_with(sign) && has(sign) == 1);
        if is_boxed_number { Some(Self::Sign(NUMBER)) } else { sign.filter(|_| shown.len() > 3 || bars > 3) }
    }

    /// Whether a mark is a queen. `None` if it is no cell at all.
    fn read(self, mark: char) -> Option<bool> {
        let cell = Cell::from_char(mark).or(matches!(mark, '0' | 'o' | 'O').then_some(Cell::Free));
        match self {
            Self::Letter => cell.map(|cell| cell == Cell::Queen),
            Self::One => "01".contains(mark).then_some(mark == '1'),
            Self::Sign(NUMBER) if mark.is_ascii_digit() => Some(true),
            Self::Sign(sign) if mark.eq_ignore_ascii_case(&sign) => Some(true),
            Self::Sign(_) => (cell == Some(Cell::Free)).then_some(false),
        }
    }
}

/// A drawing whose last row has not come yet.
struct Unfinished {
    line: u64,
    width: usize,
    rows: Vec<Vec<u32>>,
    /// Whether all its rows could be rules.
    is_rules: bool,
    /// Where the first row's cells begin, and whether another's begin elsewhere.
    indent: Option<usize>,
    is_ragged: bool,
}

pub(super) struct Grids {
    queen: Queen,
    blanks: Blanks,
    place: Place,
    /// How many columns the latest line of labels named.
    labelled_width: usize,
    unfinished: Option<Unfinished>,
}

impl Grids {
    /// `examples` are the first phrases that are clearly rows.
    pub(super) fn like(examples: &[&Phrase], boards: &mut Boards) -> Self {
        let queen = examples.first().and_then(|row| Queen::of(row)).unwrap_or(Queen::Letter);
        let shows_queens_only = |row: &&Phrase| {
            let is_queen = |&(c, _): &(char, usize)| queen.read(c) == Some(true);
            strongest_border(row).is_some() && marks(row, Blanks::Padding).iter().all(is_queen)
        };
        // A solution has a queen in its last column, so if no row ends with one, that is a frame.
        let is_framed = |row: &&Phrase| {
            let is_outside = |mark: Option<&(char, usize)>| mark.is_some_and(|&(c, _)| c == BLANK);
            strongest_border(row) == Some(Border::Bar) && is_outside(marks(row, Blanks::Cells).last())
        };
        let blanks = match examples {
            _ if examples.is_empty() || queen == Queen::One || !examples.iter().all(shows_queens_only) => {
                Blanks::Padding
            }
            _ if examples.iter().all(is_framed) => Blanks::Framed,
            _ => Blanks::Cells,
        };
        boards.size = examples.first().map_or(0, |row| marks(row, blanks).len());
        let place = examples.first().map(|row| Place::of(row)).unwrap_or_default();
        Self { queen, blanks, place, labelled_width: 0, unfinished: None }
    }

    /// Whether each cell has a queen, if the phrase is a row.
    fn cells(&self, phrase: &Phrase) -> Option<Vec<bool>> {
        let has_cells = if self.blanks == Blanks::Padding {
            !phrase.is_blank()
        } else {
            strongest_border(phrase).is_some()
        };
        let mut marks = has_cells.then(|| marks(phrase, self.blanks))?;
        let fields: Vec<_> = phrase.fields(0).collect();
        if self.queen == Queen::One && self.labelled_width > 0 && fields.len() == self.labelled_width + 1 {
            marks.retain(|&(_, at)| at >= fields[1].start as usize);
        }
        let cells: Vec<_> =
            marks.into_iter().map(|(mark, _)| self.queen.read(mark)).collect::<Option<_>>()?;
        // A size, a total or a full stop is not a row, nor are the commas between the rows of an array.
        let is_too_short = cells.len() < if self.queen == Queen::One { 3 } else { 2 };
        let is_punctuation = phrase.is_blank() && !phrase.bracketed && self.place.depth > 0;
        let has_queen = self.queen == Queen::Letter && cells.contains(&true);
        Some(cells).filter(|_| !is_punctuation && (!is_too_short || has_queen))
    }

    /// Whether the phrase would be a row but for one cell, which is not a title.
    fn is_damaged(&self, phrase: &Phrase, size: usize) -> bool {
        let marks = marks(phrase, self.blanks);
        let is_title = phrase.fields(0).any(|token| {
            token.kind == Kind::Word && self.blanks != Blanks::Padding && phrase.spelling(token).len() > 3
        });
        let unknown = marks.iter().filter(|&&(mark, _)| self.queen.read(mark).is_none()).count();
        let is_number = phrase.fields(0).map(|token| token.number().is_some()).eq([true]);
        size > 3
            && marks.len().abs_diff(size) <= 1
            && unknown == 1
            && !is_title
            && !is_number
            && !is_rule(&phrase.text)
    }

    fn finish(&mut self, boards: &mut Boards) -> Result<(), Error> {
        let Some(Unfinished { line, width, rows, is_rules, is_ragged, .. }) = self.unfinished.take() else {
            return Ok(());
        };
        let columns = match rows.len() {
            len if len == width => one_per_row(&rows),
            _ if is_rules => return Ok(()),
            len => Err(format!("the board is {width} wide, but has {len} rows of that width")),
        };
        if is_ragged && columns.is_err() {
            return Err(at_line(line, SPACES));
        }
        boards.push(line, columns);
        Ok(())
    }
}

const SPACES: &str =
    "the rows do not line up; if spaces are cells, print a dot for each, or put | between cells";

impl Shape for Grids {
    fn name(&self) -> &'static str {
        "grids"
    }

    fn take(&mut self, phrase: &mut Phrase, boards: &mut Boards) -> Result<bool, Error> {
        if self.place.is_left_empty(phrase) && phrase.tokens.iter().all(|token| token.kind == Kind::LineEnd) {
            self.finish(boards)?;
            boards.push(phrase.line, Err(EMPTY.into()));
            return Ok(true);
        }
        if phrase.names_columns() {
            self.labelled_width = phrase.fields(0).count();
            return Ok(true);
        }
        let Some(cells) = self.cells(phrase) else {
            let cause =
                || format!("{} has a cell that is neither a queen nor empty", excerpt(phrase.text.trim()));
            return if self.is_damaged(phrase, boards.size) {
                Err(at_line(phrase.line, cause()))
            } else {
                Ok(false)
            };
        };
        let (line, width) = (phrase.line, cells.len());
        let is_rule = is_rule(&phrase.text) && !cells.contains(&true);
        let is_bare =
            self.blanks == Blanks::Padding && strongest_border(phrase).is_none() && phrase.depth == 0;
        let indent = phrase
            .tokens
            .first()
            .filter(|token| is_bare && token.kind == Kind::Word && phrase.label_len() == 0)
            .map(|token| token.start as usize);
        if width > LARGEST_DRAWING {
            return Err(at_line(line, format!("a drawn board may be at most {LARGEST_DRAWING} wide")));
        }
        if width == 1 && indent.is_some_and(|indent| indent > 0) {
            return Err(at_line(line, SPACES));
        }
        match &mut self.unfinished {
            Some(drawing) if drawing.width != width && is_rule => return Ok(false),
            Some(drawing) if drawing.width != width || (drawing.is_rules && !is_rule) => {
                drawing.is_ragged |= !drawing.is_rules
                    && drawing.indent.zip(indent).is_some_and(|(first, this)| first != this);
                self.finish(boards)?;
            }
            _ => {}
        }
        let fresh = Unfinished { line, width, rows: Vec::new(), is_rules: is_rule, indent, is_ragged: false };
        let drawing = self.unfinished.get_or_insert(fresh);
        drawing.is_ragged |= drawing.indent.zip(indent).is_some_and(|(first, this)| first != this);
        drawing
            .rows
            .push((0..).zip(cells).filter_map(|(column, is_queen)| is_queen.then_some(column)).collect());
        if drawing.rows.len() == width {
            self.finish(boards)?;
        }
        Ok(!is_rule)
    }

    fn interrupt(&mut self, boards: &mut Boards) -> Result<(), Error> {
        self.finish(boards)
    }
}

/// One FEN placement on each line.
#[derive(Default)]
pub(super) struct Placements {
    label: String,
}

impl Placements {
    pub(super) fn like(examples: &[&Phrase], boards: &mut Boards) -> Self {
        boards.size = examples
            .first()
            .and_then(|first| fen::placement(first))
            .map_or(0, |rows| rows.split('/').count());
        Self { label: examples.first().map(|first| first.outline(first.label_len())).unwrap_or_default() }
    }
}

impl Shape for Placements {
    fn name(&self) -> &'static str {
        "FEN placements"
    }

    fn take(&mut self, phrase: &mut Phrase, boards: &mut Boards) -> Result<bool, Error> {
        let is_labelled = phrase.begins_as(&self.label).is_some_and(|first| !has_topic(phrase, first));
        let columns = match fen::placement(phrase) {
            Some(placement) if placement.contains(['Q', 'q']) || placement.matches('/').count() > 2 => {
                from_fen(placement)
            }
            _ if phrase.text.trim().eq_ignore_ascii_case("q") => Ok(vec![0]),
            _ if is_labelled => Err("the solution is not a FEN placement".into()),
            _ => return Ok(false),
        };
        boards.push(phrase.line, columns);
        Ok(true)
    }
}

fn from_fen(placement: &str) -> Result<Vec<u32>, String> {
    let rows = fen::rows(placement, LARGEST_DRAWING)?;
    if let Some((cells, row)) = rows.iter().zip(1..).find(|(cells, _)| cells.len() != rows.len()) {
        return Err(format!("row {row} has {} squares, but the board has {} rows", cells.len(), rows.len()));
    }
    let queens = |cells: &Vec<Cell>| {
        (0..).zip(cells).filter(|(_, cell)| **cell == Cell::Queen).map(|(c, _)| c).collect()
    };
    one_per_row(&rows.iter().map(queens).collect::<Vec<_>>())
}
