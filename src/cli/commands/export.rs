//! `export`

use nq_fast::Board;

use crate::cli::args::ExportArgs;
use crate::cli::input;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;

pub(crate) fn run(args: &ExportArgs) -> Result<(), Failure> {
    let board = match args.constraints.are_given() {
        true => args.constraints.build(args.size.as_deref())?,
        false => Board::new(input::given_or_asked(args.size.as_deref(), Board::LARGEST, "for exporting")?)?,
    };
    output::write_with(|out| board.export(args.format, out))
}
