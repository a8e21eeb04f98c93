//! `export`

use nq_fast::Board;

use crate::cli::args::ExportArgs;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;

pub(crate) fn run(args: &ExportArgs) -> Result<(), Failure> {
    let board = args.constraints.build_or_empty(args.size.as_deref(), Board::LARGEST, "for exporting")?;
    output::write_with(|out| board.export(args.format, out))
}
