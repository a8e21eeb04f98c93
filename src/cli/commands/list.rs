//! `list`

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use nq_fast::{Format, Lister, Monitor};

use crate::cli::args::{Common, ListArgs, Progress};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, note};
use crate::cli::runtime::progress::{self, Display};

const PATIENCE_SECONDS: u64 = 3;
/// From this size the default grids scroll off a screen.
const LONG_GRIDS: usize = 5;

/// Stdout, which notes whether anything has been written to it, and clears the progress off a screen that it shares.
struct Watched<'a>(&'a AtomicBool);

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.store(true, Relaxed);
        progress::erase();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub(crate) fn run(args: &ListArgs, common: &Common) -> Result<(), Failure> {
    let largest = if args.random { Lister::LARGEST_RANDOM } else { Lister::LARGEST_EMPTY };
    let board = args.constraints.build_or_empty(args.size.as_deref(), largest, "for listing")?;
    let (n, style) = (board.size(), args.notation.style(Format::Grid, output::is_coloured()));
    let mut lister = Lister::new(board)
        .algorithm(args.algorithm)
        .kernel(common.kernel())
        .unique(args.unique)
        .memory_limit(args.memory.bytes());
    if let Some(limit) = args.limit {
        lister = lister.limit(limit);
    }
    if args.random {
        lister = lister.random(args.seed.unwrap_or_else(|| fastrand::u64(..)));
    }

    let has_spoken = &AtomicBool::new(false);
    let work = |monitor: &Monitor| {
        lister.monitor(monitor).write(style, &mut io::BufWriter::with_capacity(1 << 16, Watched(has_spoken)))
    };
    let hint = |display: &Display| {
        if !args.random && display.elapsed().as_secs() >= PATIENCE_SECONDS && !has_spoken.swap(true, Relaxed)
        {
            display.note(
                "hint: the first solution in this order is slow to reach; `nq-fast solve` finds one quickly",
            );
        }
    };
    let mut supervisor = common.supervisor(format!("N = {n}"));
    // A bar would be torn by solutions on the same screen, and says nothing about a limited listing.
    if common.progress == Progress::Auto && (io::stdout().is_terminal() || args.limit.is_some()) {
        supervisor.progress = Progress::Rows;
    }
    supervisor.threads = if n <= 10 { 1 } else { supervisor.threads.min(args.memory.most_threads()) };
    let outcome = supervisor.run_with(work, hint);
    if io::stdout().is_terminal()
        && args.notation.format.is_none()
        && n >= LONG_GRIDS
        && has_spoken.load(Relaxed)
    {
        note("hint: --format chess, board and compact are shorter");
    }
    outcome
}
