//! `export`

use std::io::Write;

use nq_fast::Board;

use super::args::ExportArgs;
use super::failure::Failure;
use super::{input, output};

pub(super) fn run(args: &ExportArgs) -> Result<(), Failure> {
    let board = match args.constraints.are_given() {
        true => args.constraints.build(args.size.as_deref())?,
        false => Board::new(input::given_or_asked(args.size.as_deref(), Board::LARGEST, "for exporting")?)?,
    };
    let mut out = output::stdout();
    board.export(args.format, &mut out)?;
    out.flush().map_err(Failure::from_output)
}
