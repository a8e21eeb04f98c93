//! The formats of solutions, and writing the ones that are text.

use std::io::{self, Write};

use super::fen;

/// The largest board for a format that draws it.
pub(crate) const LARGEST_DRAWING: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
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
    /// One picture (output only)
    Svg,
}

impl Format {
    pub(crate) fn draws_board(self) -> bool {
        !matches!(self, Self::Compact | Self::Jsonl)
    }

    /// About how long one solution is.
    pub(crate) fn bytes_per_solution(self, n: usize) -> usize {
        16 + n * if matches!(self, Self::Grid | Self::Board) { 2 * n + 8 } else { 6 }
    }

    /// For the formats that list columns: what opens, separates and closes them.
    fn punctuation(self) -> (&'static [u8], u8, &'static [u8]) {
        if self == Self::Jsonl { (b"[", b',', b"]\n") } else { (b"", b' ', b"\n") }
    }
}

/// A text format, and the number of the first column.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub format: Format,
    pub base: u32,
}

/// The digits of each number below 100, a gap for a separator, and in the last byte the length of both.
static SMALL_NUMBERS: [[u8; 4]; 100] = {
    let (mut table, mut i) = ([[0; 4]; 100], 0);
    while i < 100 {
        let (tens, ones) = (b'0' + i / 10, b'0' + i % 10);
        table[i as usize] = if i < 10 { [ones, 0, 0, 2] } else { [tens, ones, 0, 3] };
        i += 1;
    }
    table
};

impl Style {
    /// Appends the solution that is `number`, from 1, in its listing.
    pub(crate) fn write(self, number: u64, columns: &[u32], out: &mut Vec<u8>) {
        if number > 1 && matches!(self.format, Format::Grid | Format::Board) {
            out.push(b'\n');
        }
        match self.format {
            Format::Compact | Format::Jsonl if (1..=64).contains(&columns.len()) => {
                self.write_short_list(columns, out)
            }
            Format::Compact | Format::Jsonl => {
                self.stream(columns.iter().copied(), out).expect("a vector takes any bytes")
            }
            Format::Grid => write_grid(number, columns, out),
            Format::Board => {
                columns.iter().for_each(|&column| write_row(columns.len(), column, [b".", b"Q"], out))
            }
            Format::Fen => fen::write(columns, out),
            Format::Svg => unreachable!("a picture is drawn whole, by `svg::write`"),
        }
    }

    /// Writes a list of columns of any length, in constant memory.
    pub(crate) fn stream(self, columns: impl Iterator<Item = u32>, out: &mut impl Write) -> io::Result<()> {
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
        let (open, separator, close) = self.format.punctuation();
        out.extend_from_slice(open);
        let (start, mut len) = (out.len(), 0);
        out.resize(start + 3 * columns.len() + 1, 0);
        let line = &mut out[start..];
        for column in columns {
            let entry = SMALL_NUMBERS[(column + self.base) as usize];
            line[len..len + 4].copy_from_slice(&entry);
            len += usize::from(entry[3]);
            line[len - 1] = separator;
        }
        out.truncate(start + len - 1);
        out.extend_from_slice(close);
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
