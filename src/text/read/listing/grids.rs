//! A solution as a picture: rows of cells, or a FEN placement.

use super::look::Look;
use super::shape::{Boards, EMPTY, Shape, one_per_row};
use crate::text::read::marks::{BLANK, Content};
use crate::text::read::phrase::Phrase;
use crate::text::read::row::{Blanks, Mark, NUMBER, is_rule, marks, strongest_border};
use crate::text::read::token::{Border, Kind, is_separator};
use crate::text::read::{LARGEST_DRAWING, fen};

/// What stands for a queen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Queen {
    Letter,
    /// Among zeros.
    One,
    /// The odd one out in a row without a letter queen.
    Sign(char),
}

impl Queen {
    /// Whether a mark is a queen. `None` if it is no cell at all.
    fn read(self, mark: char) -> Option<bool> {
        let cell = Content::from_char(mark).or(matches!(mark, '0' | 'o' | 'O').then_some(Content::Free));
        match self {
            Self::Letter => cell.map(|cell| cell == Content::Queen),
            Self::One => "01".contains(mark).then_some(mark == '1'),
            Self::Sign(NUMBER) if mark.is_ascii_digit() => Some(true),
            Self::Sign(sign) if mark.eq_ignore_ascii_case(&sign) => Some(true),
            Self::Sign(sign) => (cell == Some(Content::Free)
                || (sign == 'o' && cell == Some(Content::Blocked)))
            .then_some(false),
        }
    }
}

/// The number of boards that these cells are a row of, if each has one queen in it.
fn abreast(cells: &[bool]) -> Option<usize> {
    let queens = |cells: &[bool]| cells.iter().filter(|&&is_queen| is_queen).count();
    let boards = queens(cells);
    let n = cells.len().checked_div(boards)?;
    (boards == 1 || (n > 3 && n * boards == cells.len() && cells.chunks(n).all(|row| queens(row) == 1)))
        .then_some(boards)
}

/// Whether a lone mark has blanks beside it that may be cells. It is then no board of size 1.
fn has_blank_cells(phrase: &Phrase) -> bool {
    match strongest_border(phrase) {
        None => phrase.text.starts_with(' '),
        Some(Border::Bar) => marks(phrase, Blanks::Framed).len() > 1,
        Some(_) => marks(phrase, Blanks::Cells).len() > 1,
    }
}

pub(super) struct Grids {
    queen: Queen,
    blanks: Blanks,
    /// How many columns the latest line of labels named.
    labelled_width: usize,
    /// The drawing that has begun: the queens of each row, its first line and its width.
    rows: Vec<Vec<u32>>,
    line: u64,
    width: usize,
    /// How many boards stand side by side in it.
    abreast: usize,
    /// Whether all its rows could be rules.
    is_rules: bool,
    /// The latest row with a queen, as it was written.
    latest: String,
}

impl Grids {
    /// The ways of reading in which some phrase of the sample is a row with one queen.
    pub(super) fn like(sample: &[Phrase]) -> Vec<Self> {
        let signs = ['x', '*', '1', '#', '@', 'o', NUMBER].map(Queen::Sign);
        let mut ways = Vec::new();
        let mut uses_last_cell = false;
        for phrase in sample {
            let shown = marks(phrase, Blanks::Padding);
            for queen in [Queen::Letter, Queen::One].into_iter().chain(signs) {
                let has_one = |marks: &[Mark]| {
                    let cells: Option<Vec<_>> = marks.iter().map(|&(mark, _)| queen.read(mark)).collect();
                    cells.is_some_and(|cells| {
                        abreast(&cells).is_some_and(|boards| boards == 1 || queen == Queen::Letter)
                    })
                };
                if queen == Queen::Sign('1') && shown.iter().all(|(mark, _)| mark.is_ascii_digit()) {
                    continue;
                }
                if has_one(&shown) || (queen == Queen::One && shown.get(1..).is_some_and(has_one)) {
                    ways.push((queen, Blanks::Padding));
                }
                // Where blanks are cells, a row shows only its queen. With a frame, none is at the very edge.
                let fields = phrase.fields(0).count();
                if let Some(border) = strongest_border(phrase).filter(|_| (1..=3).contains(&fields)) {
                    let cells = marks(phrase, Blanks::Cells);
                    let is_framed =
                        border == Border::Bar && cells.last().is_some_and(|&(mark, _)| mark == BLANK);
                    let blanks = if is_framed { Blanks::Framed } else { Blanks::Cells };
                    let cells = marks(phrase, blanks);
                    let is_blank = cells.iter().filter(|(mark, _)| *mark != BLANK).count() == 1;
                    if is_blank && has_one(&cells) && queen != Queen::One {
                        ways.push((queen, blanks));
                        uses_last_cell |= cells.last().is_some_and(|&(mark, _)| mark != BLANK);
                    }
                }
            }
        }
        ways.sort();
        ways.dedup();
        ways.retain(|&way| way != (Queen::Sign(NUMBER), Blanks::Padding));
        let new = |(queen, blanks)| Self {
            queen,
            // Every solution has a queen in the last column.
            blanks: if blanks == Blanks::Cells && !uses_last_cell { Blanks::Ended } else { blanks },
            labelled_width: 0,
            rows: Vec::new(),
            line: 0,
            width: 0,
            abreast: 1,
            is_rules: false,
            latest: String::new(),
        };
        ways.into_iter().map(new).collect()
    }

    fn add_row(&mut self, line: u64, cells: Vec<bool>, is_rule: bool, boards: &mut Boards) {
        if self.width != cells.len() || (self.is_rules && !is_rule) {
            self.interrupt(boards);
        }
        if self.rows.is_empty() {
            (self.line, self.width, self.is_rules) = (line, cells.len(), is_rule);
            // A row as wide as the earlier boards is one of theirs, however many queens it has.
            let may_be_several = self.queen == Queen::Letter && cells.len() != boards.size;
            self.abreast = abreast(&cells).filter(|_| may_be_several).unwrap_or(1);
        }
        self.rows
            .push((0..).zip(cells).filter_map(|(column, is_queen)| is_queen.then_some(column)).collect());
        if self.rows.len() * self.abreast == self.width {
            self.interrupt(boards);
        }
    }

    fn is_row_but_for_one_cell(&self, phrase: &Phrase, size: usize) -> bool {
        let marks = marks(phrase, self.blanks);
        let unknown = marks.iter().filter(|&&(mark, _)| self.queen.read(mark).is_none()).count();
        let has_word = phrase.text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 3);
        let is_number = phrase.text.trim().parse::<u64>().is_ok();
        size > 3 && marks.len() == size && unknown == 1 && !has_word && !is_number && !is_rule(&phrase.text)
    }

    /// Whether each cell has a queen, if the phrase is a row.
    fn cells(&self, phrase: &Phrase) -> Option<Vec<bool>> {
        let has_cells = if self.blanks == Blanks::Padding {
            !phrase.is_blank()
        } else {
            strongest_border(phrase).is_some()
        };
        // Nor are the commas between the rows of an array a row.
        let is_punctuation = phrase.is_name() || (phrase.is_blank() && !phrase.bracketed && phrase.depth > 0);
        let mut marks = (has_cells && !is_punctuation).then(|| marks(phrase, self.blanks))?;
        let fields: Vec<_> = phrase.fields(0).collect();
        if self.queen == Queen::One && self.labelled_width > 0 && fields.len() == self.labelled_width + 1 {
            marks.retain(|&(_, at)| at >= fields[1].start as usize);
        } else if self.queen == Queen::Sign('1') && self.labelled_width == 0 && self.blanks == Blanks::Padding
        {
            // At either side, it would be taken for a label.
            marks = phrase
                .text
                .char_indices()
                .filter(|&(_, c)| !is_separator(c))
                .map(|(at, c)| (c, at))
                .collect();
        }
        let cells: Vec<_> =
            marks.into_iter().map(|(mark, _)| self.queen.read(mark)).collect::<Option<_>>()?;
        // A size, a total or a full stop is not a row.
        let least = match self.queen {
            Queen::Letter if cells.contains(&true) => 1,
            Queen::One | Queen::Sign('1') if fields.len() == 1 => 4,
            Queen::One => 3,
            _ => 2,
        };
        let is_part_of_row = cells.len() == 1 && has_blank_cells(phrase);
        Some(cells).filter(|cells| (least..=LARGEST_DRAWING).contains(&cells.len()) && !is_part_of_row)
    }
}

impl Shape for Grids {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let is_empty = phrase.tokens.iter().all(|token| token.kind == Kind::LineEnd);
        if is_empty
            && boards.habit.as_ref().is_some_and(|habit| habit.holds(phrase, 0) || habit.holds(phrase, 1))
        {
            self.interrupt(boards);
            boards.push_scrap(phrase.line, EMPTY);
            return true;
        }
        if phrase.names_columns() {
            self.labelled_width = phrase.fields(0).count();
            return false;
        }
        let Some(cells) = self.cells(phrase) else {
            let is_damaged = self.is_row_but_for_one_cell(phrase, boards.size);
            is_damaged.then(|| self.add_row(phrase.line, vec![false; boards.size], false, boards));
            return is_damaged;
        };
        let is_cut_row = phrase.is_cut
            && phrase.text.chars().zip(self.latest.chars()).filter(|(a, b)| a != b).count() <= 1;
        let is_rule =
            is_rule(&phrase.text) && !cells.contains(&true) && !(is_cut_row && cells.len() < boards.size);
        if cells.contains(&true) {
            self.latest.clone_from(&phrase.text);
        }
        if !self.rows.is_empty() && self.width != cells.len() && is_rule {
            return false;
        }
        self.add_row(phrase.line, cells, is_rule, boards);
        !is_rule
    }

    fn interrupt(&mut self, boards: &mut Boards) {
        let (rows, width) = (std::mem::take(&mut self.rows), self.width);
        if rows.is_empty() || (self.is_rules && rows.len() < width) {
            return;
        }
        if self.abreast > 1 && rows.len() * self.abreast == width {
            let n = rows.len() as u32;
            for first in (0..width as u32).step_by(rows.len()) {
                let own = |queens: &Vec<u32>| {
                    queens
                        .iter()
                        .map(|queen| queen.wrapping_sub(first))
                        .filter(|&column| column < n)
                        .collect()
                };
                boards.push(self.line, one_per_row(&rows.iter().map(own).collect::<Vec<_>>()));
            }
            return;
        }
        // Rows whose spaces are cells come out ragged, and are no sign of a board in this shape.
        let has_queens = rows.iter().any(|queens| !queens.is_empty());
        boards.scraps += u64::from(width < 4 || 2 * rows.len() <= width || !has_queens);
        let short = format!("the board is {width} wide, but has {} rows of that width", rows.len());
        boards.push(self.line, if rows.len() == width { one_per_row(&rows) } else { Err(short) });
    }
}

/// One FEN placement in each phrase.
pub(super) struct Placements;

impl Shape for Placements {
    fn take(&mut self, phrase: &Phrase, boards: &mut Boards) -> bool {
        let placement = fen::placement(phrase).filter(|_| Look::of(phrase, boards) == Some(Look::Fen));
        match placement {
            // Neither a label nor the later fields may hide another.
            Some(text)
                if text.matches('/').count() + 2 >= phrase.text.matches('/').count()
                    && !phrase.text.replacen(text, "", 1).contains("Q/") =>
            {
                boards.push(phrase.line, fen::queens(text).and_then(|rows| one_per_row(&rows)))
            }
            _ if phrase.text.trim().eq_ignore_ascii_case("q") && !has_blank_cells(phrase) => {
                boards.push(phrase.line, Ok(vec![0]))
            }
            _ if Look::Fen.damaged(phrase, boards).is_some() => {
                boards.push_scrap(phrase.line, "the solution is not a FEN placement")
            }
            _ => return false,
        }
        true
    }
}
