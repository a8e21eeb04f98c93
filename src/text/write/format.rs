//! The formats of solutions, and writing the ones that are text.

use std::io::{self, Write};

use super::{chess, fen, svg};
use crate::base::error::Error;
use crate::base::square::Square;
use crate::board::{Board, Solution};

/// The largest board for a format that draws it.
pub(crate) const LARGEST_DRAWING: usize = 1000;

/// A way to write solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Numbered grids, with tabs between the cells
    Grid,
    /// The column of each row's queen: 1 3 0 2
    Compact,
    /// Rows of dots and queens: .Q..
    Board,
    /// A JSON array per line: [1,3,0,2]
    #[allow(rustdoc::broken_intra_doc_links)]
    Jsonl,
    /// A chess placement: 1Q2/3Q/Q3/2Q1
    Fen,
    /// One picture
    Svg,
    /// A chequered board with coordinates, for a terminal
    Chess,
    /// A column on each line, with nothing between solutions
    Stream,
}

impl Format {
    pub(crate) fn draws_board(self) -> bool {
        !matches!(self, Self::Compact | Self::Jsonl | Self::Stream)
    }

    /// About how long one solution is.
    pub(crate) fn bytes_per_solution(self, n: usize) -> usize {
        4 + n * match self {
            Self::Grid | Self::Board => 2 * n + 8,
            Self::Chess => 24 * n + 12,
            Self::Fen | Self::Svg => 6,
            Self::Compact | Self::Jsonl | Self::Stream => 3,
        }
    }

    /// For the formats that list columns: what opens, separates and closes them.
    fn punctuation(self) -> (&'static [u8], u8, &'static [u8]) {
        match self {
            Self::Jsonl => (b"[", b',', b"]\n"),
            Self::Stream => (b"", b'\n', b"\n"),
            _ => (b"", b' ', b"\n"),
        }
    }
}

/// How to write solutions.
///
/// ```
/// use nq_fast::{Format, Style};
///
/// let mut text = Vec::new();
/// Style::new(Format::Jsonl).base(1).write([1, 3, 0, 2], &mut text)?;
/// assert_eq!(text, b"[2,4,1,3]\n");
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Style {
    pub(crate) format: Format,
    base: u32,
    is_coloured: bool,
}

/// Each number up to 64 and a separator, with their length in the last byte. Spaces, then commas.
static SHORT_NUMBERS: [[[u8; 4]; 65]; 2] = {
    let (mut table, mut i) = ([[[0; 4]; 65]; 2], 0);
    while i < 2 * 65 {
        let (number, separator) = (i as u8 % 65, b" ,"[i / 65]);
        let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
        table[i / 65][i % 65] =
            if number < 10 { [ones, separator, 0, 2] } else { [tens, ones, separator, 3] };
        i += 1;
    }
    table
};

impl Style {
    /// This format, with columns counted from 0.
    pub fn new(format: Format) -> Self {
        Self { format, base: 0, is_coloured: false }
    }

    /// Counts columns from 0 or from 1, in the formats that list them. With any other base, writing fails.
    pub fn base(self, base: u32) -> Self {
        Self { base, ..self }
    }

    /// Lets [`Format::Chess`] use a terminal's colours.
    pub fn colour(self, is_coloured: bool) -> Self {
        Self { is_coloured, ..self }
    }

    /// Refuses a size that is too large to draw, if the format draws the board.
    ///
    /// # Errors
    ///
    /// For such a size, and for a base other than 0 or 1.
    pub fn check_size(self, size: usize) -> Result<(), Error> {
        Error::check_base(self.base)?;
        if self.format.draws_board() && size > LARGEST_DRAWING {
            return Err(Error::TooLargeToDraw(format!(
                "this format draws the whole board, so its range is 0 to {LARGEST_DRAWING}, not {size}"
            )));
        }
        Ok(())
    }

    /// Writes one solution from its columns. A list of columns takes constant memory.
    ///
    /// # Errors
    ///
    /// As for [`check_size`](Self::check_size), and if `out` fails.
    pub fn write(self, columns: impl IntoIterator<Item = u32>, out: &mut impl Write) -> Result<(), Error> {
        self.write_one(columns, None, out)
    }

    /// Writes a solution of `board`. A picture then shows its given queens and blocked squares.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_on(self, board: &Board, solution: &Solution, out: &mut impl Write) -> Result<(), Error> {
        self.write_one(solution.columns().iter().copied(), Some(board), out)
    }

    fn write_one(
        self,
        columns: impl IntoIterator<Item = u32>,
        board: Option<&Board>,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        Error::check_base(self.base)?;
        if !self.format.draws_board() {
            return self.stream(columns.into_iter(), out).map_err(Error::writing);
        }
        let (columns, mut text): (Vec<_>, _) = (columns.into_iter().collect(), Vec::new());
        self.check_size(columns.len())?;
        if let Some((row, &column)) =
            columns.iter().enumerate().find(|&(_, &column)| column as usize >= columns.len())
        {
            return Err(Error::OffBoard {
                square: Square::new(row, column as usize),
                size: columns.len(),
                columns: columns.len(),
            });
        }
        if self.format == Format::Svg {
            return svg::write(&[columns], board, out).map_err(Error::writing);
        }
        self.append(1, &columns, &mut text);
        out.write_all(&text).map_err(Error::writing)
    }

    /// Appends the solution that is `number`, from 1, in its listing.
    pub(crate) fn append(self, number: u64, columns: &[u32], out: &mut Vec<u8>) {
        if number > 1 && matches!(self.format, Format::Grid | Format::Board | Format::Chess) {
            out.push(b'\n');
        }
        match self.format {
            Format::Compact | Format::Jsonl if (1..=64).contains(&columns.len()) => {
                self.write_short_list(columns, out)
            }
            Format::Compact | Format::Jsonl | Format::Stream => {
                self.stream(columns.iter().copied(), out).expect("a vector takes any bytes")
            }
            Format::Grid => write_grid(number, columns, out),
            Format::Board => {
                columns.iter().for_each(|&column| write_row(columns.len(), column, [b".", b"Q"], out))
            }
            Format::Chess => chess::write(columns, self.is_coloured, out),
            Format::Fen => fen::write(columns, out),
            Format::Svg => unreachable!("a picture is drawn whole, by `svg::write`"),
        }
    }

    /// Writes a list of columns of any length, in constant memory.
    fn stream(self, columns: impl Iterator<Item = u32>, out: &mut impl Write) -> io::Result<()> {
        let ((open, separator, close), mut digits) = (self.format.punctuation(), itoa::Buffer::new());
        out.write_all(open)?;
        for (row, column) in columns.enumerate() {
            if row > 0 {
                out.write_all(&[separator])?;
            }
            out.write_all(digits.format(column + self.base).as_bytes())?;
        }
        out.write_all(close)
    }

    /// The same as `stream`, without a branch for each number: listings spend their time here.
    fn write_short_list(self, columns: &[u32], out: &mut Vec<u8>) {
        let is_json = self.format == Format::Jsonl;
        let numbers = &SHORT_NUMBERS[usize::from(is_json)][self.base as usize..][..64];
        // The opening bracket is overwritten unless it is wanted.
        let (mut line, mut len) = ([b'['; 256 + 4], u8::from(is_json));
        for &column in columns {
            let entry = numbers[column as usize % 64];
            line[usize::from(len)..][..4].copy_from_slice(&entry);
            len = len.wrapping_add(entry[3]);
        }
        let len = usize::from(len);
        line[len - 1..][..2].copy_from_slice(if is_json { b"]\n" } else { b"\n\n" });
        out.extend_from_slice(&line[..len + usize::from(is_json)]);
    }
}

fn write_row<const WIDTH: usize>(
    n: usize,
    column: u32,
    [empty, queen]: [&[u8; WIDTH]; 2],
    out: &mut Vec<u8>,
) {
    let start = out.len();
    out.resize(start + n * WIDTH, 0);
    let (cells, _) = out[start..].as_chunks_mut();
    cells.fill(*empty);
    cells[column as usize] = *queen;
    out.push(b'\n');
}

fn write_grid(number: u64, columns: &[u32], out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    let mut write = |before: &[u8], number: u64, out: &mut Vec<u8>| {
        out.extend_from_slice(before);
        out.extend_from_slice(digits.format(number).as_bytes());
    };
    write(b"Solution ", number, out);
    out.extend_from_slice(b":\n\n");
    (1..=columns.len() as u64).for_each(|column| write(b"\t", column, out));
    out.push(b'\n');
    for (&column, row) in columns.iter().zip(1..) {
        write(b"\n", row, out);
        write_row(columns.len(), column, [b"\t-", b"\tQ"], out);
    }
}
