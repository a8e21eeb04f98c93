//! Reads solutions as other programs print them, deciding the format once for the whole input.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::drawing::{self, Cell};
use super::item::{Item, classify, is_permutation};
use super::scanner::{Scanner, Segment};
use super::{Format, LARGEST_DRAWING, SquareName, fen};
use crate::{Fault, Square};

/// How many items that could be anything are held while waiting for one that shows the format.
const MOST_UNDECIDED: usize = 64;
/// How many segments in a row may hold no part of a solution, so that endless noise is refused.
const MOST_SKIPPED: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0}: {1}")]
    Unreadable(u64, String),
}

/// One board of the input.
#[derive(Debug, PartialEq)]
pub(crate) struct Entry {
    pub line: u64,
    /// Its columns from 0, or why it does not have exactly one queen in each row.
    pub columns: Result<Vec<u32>, String>,
}

/// What the user has said about the input. The rest is detected.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub format: Option<Format>,
    pub base: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Lists,
    Digits,
    Squares,
    Fen,
    Drawing,
}

/// A drawing whose last row has not come yet.
struct Unfinished {
    line: u64,
    width: usize,
    rows: Vec<Vec<u32>>,
    /// Whether all its rows could be rules.
    rule_like: bool,
}

pub(crate) struct Reader<R> {
    scanner: Scanner<R>,
    items: VecDeque<(u64, Item)>,
    layout: Option<Layout>,
    base: Option<u32>,
    drawing: Option<Unfinished>,
    boards: u64,
    skipped: usize,
}

impl<R: BufRead> Reader<R> {
    pub(crate) fn new(source: R, hints: Hints) -> Self {
        let layout = hints.format.map(|format| match format {
            Format::Compact | Format::Jsonl => Layout::Lists,
            Format::Fen => Layout::Fen,
            Format::Grid | Format::Board | Format::Svg => Layout::Drawing,
        });
        let (scanner, items) = (Scanner::new(source), VecDeque::new());
        Self { scanner, items, layout, base: hints.base, drawing: None, boards: 0, skipped: 0 }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        let layout = match self.layout {
            Some(layout) => layout,
            None => self.detect()?,
        };
        self.layout = Some(layout);
        while !self.items.is_empty() || self.read_more()? {
            let Some((line, item)) = self.items.pop_front() else { continue };
            let entry = if layout == Layout::Drawing {
                self.add_row(line, item)?
            } else {
                self.one_line(layout, line, item)?
            };
            if entry.is_some() {
                (self.boards, self.skipped) = (self.boards + 1, 0);
                return Ok(entry);
            }
        }
        Ok(self.abandon_drawing())
    }

    /// False at the end of the input.
    fn read_more(&mut self) -> Result<bool, ReadError> {
        let Some((line, segment)) = self.scanner.next()? else { return Ok(false) };
        self.skipped += 1;
        if self.skipped > MOST_SKIPPED {
            return Err(ReadError::Unreadable(line, format!("no solution in the last {MOST_SKIPPED} lines")));
        }
        match segment {
            Segment::Text(text) => classify(&text, &mut |item| self.items.push_back((line, item))),
            Segment::Numbers(numbers) => self.items.push_back((line, Item::Numbers(numbers))),
        }
        Ok(true)
    }

    fn detect(&mut self) -> Result<Layout, ReadError> {
        let (mut seen, mut undecided, mut guess) = (0, 0, Layout::Digits);
        while undecided < MOST_UNDECIDED && (seen < self.items.len() || self.read_more()?) {
            let Some((_, item)) = self.items.get(seen) else { continue };
            match item {
                Item::Fen(placement) if placement.contains(['Q', 'q']) => return Ok(Layout::Fen),
                Item::Squares(squares) if squares.len() > 1 => return Ok(Layout::Squares),
                Item::Row { queens, .. } if !queens.is_empty() => return Ok(Layout::Drawing),
                Item::Numbers(numbers) if is_matrix_row(numbers) && numbers.len() > 2 => {
                    return Ok(Layout::Drawing);
                }
                // Column labels, or else a very wrong solution.
                Item::Numbers(numbers) if counts_up(numbers) => guess = Layout::Lists,
                Item::Numbers(_) => return Ok(Layout::Lists),
                Item::Squares(_) if guess == Layout::Digits && undecided == 0 => guess = Layout::Squares,
                _ => {}
            }
            undecided += usize::from(matches!(item, Item::Numbers(_) | Item::Digits(_)));
            seen += 1;
        }
        let has_board =
            self.items.iter().any(|(_, item)| matches!(item, Item::Digits(digits) if is_permutation(digits)));
        Ok(if has_board { Layout::Digits } else { guess })
    }

    /// Handles an item of a layout that has a board on each line.
    fn one_line(&mut self, layout: Layout, line: u64, item: Item) -> Result<Option<Entry>, ReadError> {
        let columns = match (layout, item) {
            (_, Item::Digits(digits)) if self.is_size_or_total(layout, &digits)? => return Ok(None),
            (Layout::Lists | Layout::Digits, Item::Numbers(numbers)) => self.rebase(numbers),
            (Layout::Lists | Layout::Digits, Item::Digits(digits)) => {
                self.rebase(digits.bytes().map(|digit| (digit - b'0').into()).collect())
            }
            (Layout::Squares, Item::Squares(squares)) => from_squares(&squares),
            (Layout::Fen, Item::Fen(placement)) if self.boards > 0 || placement.contains(['Q', 'q']) => {
                from_fen(&placement)
            }
            (Layout::Fen, Item::Row { width: 1, queens, .. }) if !queens.is_empty() => Ok(queens),
            (_, item) => return self.skip(line, &item).map(|()| None),
        };
        Ok(Some(Entry { line, columns }))
    }

    /// A lone number before the first board is a size or a total, unless it is all there is. So is one
    /// later on that equals the number of boards so far.
    fn is_size_or_total(&mut self, layout: Layout, digits: &str) -> Result<bool, ReadError> {
        if !matches!(layout, Layout::Lists | Layout::Digits) {
            return Ok(true);
        }
        if self.boards > 0 {
            return Ok(self.boards > 1 && digits.parse() == Ok(self.boards));
        }
        let is_data = |(_, item): &(u64, Item)| matches!(item, Item::Numbers(_) | Item::Digits(_));
        while !self.items.iter().any(is_data) && self.read_more()? {}
        Ok(match self.items.iter().find(|item| is_data(item)) {
            Some((_, Item::Digits(next))) => next.len() > digits.len() && !is_permutation(digits),
            next => next.is_some() && !is_permutation(digits),
        })
    }

    /// Passes over headings and rules, and over anything before the first board that is not part of one.
    fn skip(&self, line: u64, item: &Item) -> Result<(), ReadError> {
        let is_first = self.boards == 0 && self.drawing.is_none();
        match item {
            Item::Heading | Item::Row { rule_like: true, .. } => Ok(()),
            // A date, or a name such as `Q8`.
            Item::Fen(placement) if is_first && !placement.contains(['Q', 'q']) => Ok(()),
            Item::Squares(squares) if is_first && squares.len() == 1 => Ok(()),
            Item::Unknown(text) if is_first && !could_be_a_solution(text) => Ok(()),
            Item::Unknown(text) => {
                Err(ReadError::Unreadable(line, format!("{text} is neither a solution nor a heading")))
            }
            _ => Err(ReadError::Unreadable(
                line,
                "this line is not in the format of the rest of the input".into(),
            )),
        }
    }

    fn rebase(&mut self, mut numbers: Vec<u32>) -> Result<Vec<u32>, String> {
        let n = numbers.len() as u32;
        if self.base.is_none() {
            self.base = [(0, 0), (1, n)]
                .into_iter()
                .find(|(_, telling)| numbers.contains(telling))
                .map(|(base, _)| base);
        }
        let base = self.base.unwrap_or(0);
        if let Some(row) = numbers.iter().position(|&number| number < base || number - base >= n) {
            let (last, number) = (n - 1 + base, numbers[row]);
            return Err(format!(
                "column {number} in row {} is off the board, whose columns are {base} to {last}",
                row + 1
            ));
        }
        numbers.iter_mut().for_each(|number| *number -= base);
        Ok(numbers)
    }

    /// Handles an item of a drawing, and returns the board that it completes or cuts short.
    fn add_row(&mut self, line: u64, item: Item) -> Result<Option<Entry>, ReadError> {
        let (width, queens, rule_like) = match &item {
            Item::Row { width, queens, rule_like } => (*width, queens.clone(), *rule_like),
            Item::Numbers(numbers) if counts_up(numbers) && !is_matrix_row(numbers) => return Ok(None),
            Item::Numbers(numbers) if is_matrix_row(numbers) => {
                let cells = numbers.iter().map(|&number| if number == 1 { Cell::Queen } else { Cell::Free });
                (numbers.len(), drawing::queens(cells), false)
            }
            Item::Digits(_) | Item::Heading => return Ok(self.abandon_drawing()),
            _ => return self.skip(line, &item).map(|()| None),
        };
        if width > LARGEST_DRAWING {
            return Err(ReadError::Unreadable(
                line,
                format!("a drawn board may be at most {LARGEST_DRAWING} wide"),
            ));
        }
        match &self.drawing {
            Some(drawing) if drawing.width != width && rule_like => return Ok(None),
            Some(drawing) if drawing.width != width || (drawing.rule_like && !rule_like) => {
                self.items.push_front((line, item));
                return Ok(self.abandon_drawing());
            }
            _ => {}
        }
        let drawing = self.drawing.get_or_insert(Unfinished { line, width, rows: Vec::new(), rule_like });
        drawing.rows.push(queens);
        let done = self.drawing.take_if(|drawing| drawing.rows.len() == width);
        Ok(done
            .filter(|done| !done.rule_like || width > 1)
            .map(|done| Entry { line: done.line, columns: one_per_row(&done.rows) }))
    }

    fn abandon_drawing(&mut self) -> Option<Entry> {
        let Unfinished { line, width, rows, .. } =
            self.drawing.take().filter(|drawing| !drawing.rule_like)?;
        Some(Entry {
            line,
            columns: Err(format!("the board is {width} wide, but has {} rows of that width", rows.len())),
        })
    }
}

/// Whether text that did not parse has a queen in it, or enough numbers for a board.
fn could_be_a_solution(text: &str) -> bool {
    let numbers = drawing::tokens(text).filter(|token| token.contains(|c: char| c.is_ascii_digit()));
    text.contains(['Q', 'q']) || numbers.count() >= 3
}

fn counts_up(numbers: &[u32]) -> bool {
    numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1))
}

fn is_matrix_row(numbers: &[u32]) -> bool {
    numbers.iter().all(|&number| number <= 1)
}

/// The columns, from the columns of the queens in each row.
fn one_per_row(rows: &[Vec<u32>]) -> Result<Vec<u32>, String> {
    if let Some((row, queens)) = rows.iter().enumerate().find(|(_, queens)| queens.len() > 1) {
        let square = |i: usize| Square::new(row, queens[i] as usize);
        return Err(Fault::Clash(square(0), square(1)).to_string());
    }
    rows.iter()
        .zip(1..)
        .map(|(queens, row)| queens.first().copied().ok_or_else(|| format!("row {row} has no queen")))
        .collect()
}

fn from_squares(squares: &[SquareName]) -> Result<Vec<u32>, String> {
    let mut rows = vec![Vec::new(); squares.len()];
    for name in squares {
        let square = name.on(squares.len()).map_err(|error| error.to_string())?;
        rows[square.row].push(square.column as u32);
    }
    one_per_row(&rows)
}

fn from_fen(placement: &str) -> Result<Vec<u32>, String> {
    let rows = fen::rows(placement, LARGEST_DRAWING)?;
    if let Some((cells, row)) = rows.iter().zip(1..).find(|(cells, _)| cells.len() != rows.len()) {
        return Err(format!("row {row} has {} squares, but the board has {} rows", cells.len(), rows.len()));
    }
    one_per_row(&rows.into_iter().map(drawing::queens).collect::<Vec<_>>())
}
