//! Parses a board, and lists its solutions on all threads.
//!
//!     cargo run --release --example puzzle

use nq_fast::{Board, Error, Format, Lister, Style};

fn main() -> Result<(), Error> {
    let board: Board = "8/8/8/3Q4/1Q6/8/8/8".parse()?;
    println!("{board}");
    Lister::new(board).write(Style::new(Format::Compact).base(1), &mut std::io::stdout())
}
