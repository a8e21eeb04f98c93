//! `list`

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use nq_fast::{Format, Lister, Monitor};

use crate::cli::args::{Common, ListArgs, Progress};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::note;
use crate::cli::runtime::supervise::{Supervisor, Tick, thread_pool};

const PATIENCE_SECONDS: u64 = 3;
/// From this size the default grids scroll off a screen.
const LONG_GRIDS: usize = 5;

/// Stdout, which notes whether anything has been written to it.
struct Watched<'a>(&'a AtomicBool);

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.store(true, Relaxed);
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub(crate) fn run(args: &ListArgs, common: &Common) -> Result<(), Failure> {
    let (board, monitor) = (args.constraints.build(args.size.as_deref())?, &Monitor::new());
    let (n, style) = (board.size(), args.notation.style(Format::Grid));
    let lister = Lister::new(board)
        .algorithm(args.algorithm)
        .kernel(common.kernel())
        .unique(args.unique)
        .monitor(monitor);
    let lister = args.limit.into_iter().fold(lister, Lister::limit);

    let has_spoken = &AtomicBool::new(false);
    let work = || lister.write(style, &mut io::BufWriter::with_capacity(1 << 16, Watched(has_spoken)));
    let hint = |tick: &Tick| {
        if tick.elapsed.as_secs() >= PATIENCE_SECONDS && !has_spoken.swap(true, Relaxed) {
            tick.note(
                "hint: the first solution in this order is slow to reach; `nq-fast solve` finds one quickly",
            );
        }
    };
    // A bar would be torn by solutions on the same screen, and says nothing about a limited listing.
    let unhelpful = common.progress == Progress::Auto && (io::stdout().is_terminal() || args.limit.is_some());
    let supervisor = Supervisor::new(
        format!("N = {n}"),
        if unhelpful { Progress::Never } else { common.progress },
        monitor,
    );
    let outcome =
        supervisor.run_with(&thread_pool(if n <= 10 { 1 } else { common.useful_threads() })?, work, hint);
    if io::stdout().is_terminal()
        && args.notation.format.is_none()
        && n >= LONG_GRIDS
        && has_spoken.load(Relaxed)
    {
        note("hint: --format chess, board and compact are shorter");
    }
    outcome
}
