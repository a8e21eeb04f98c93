//! `list`

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::args::{Common, ListArgs, Progress};
use super::supervise::{Supervisor, Tick, thread_pool};
use super::{Failure, output};
use crate::backtrack::{Chunk, Listing, classic, permutation};
use crate::board::is_canonical;
use crate::notation::{Format, Style, svg};
use crate::simd::Backend;
use crate::{Algorithm, Error, Monitor};

/// The most boards in a picture: without `--limit`, and with it.
const MOST_PICTURES: [u64; 2] = [1000, 100_000];
/// About how much memory a round of solutions takes for each thread. Two rounds exist at a time.
const ROUND_BYTES: usize = 3 << 20;
const PATIENCE_SECONDS: u64 = 3;

struct Lister<'a> {
    args: &'a ListArgs,
    open_rows: Vec<u64>,
    style: Style,
    backend: Backend,
    monitor: &'a Monitor,
    /// The solutions so far.
    listed: AtomicU64,
}

pub(super) fn run(args: &ListArgs, common: &Common) -> Result<(), Failure> {
    if args.algorithm == Algorithm::Split {
        return Err(Failure::usage(
            "the split counts solutions without finding them; list with --algorithm bitmask",
        ));
    }
    let board = args.constraints.build(args.size.as_deref())?;
    let n = board.size();
    if args.algorithm == Algorithm::Permutation && n > permutation::LARGEST {
        return Err(Error::TooManyPermutations(n).into());
    }
    if args.unique && !board.is_empty() {
        return Err(Error::NotSymmetric.into());
    }
    let (style, monitor) = (args.notation.style(Format::Grid), &Monitor::new());
    let (open_rows, backend) = (board.open_rows(), common.kernel.backend()?);
    if args.limit == Some(0) || open_rows.contains(&0) {
        return Ok(());
    }
    let lister = Lister { args, open_rows, style, backend, monitor, listed: AtomicU64::new(0) };
    let work = || match args.algorithm {
        _ if style.format == Format::Svg => lister.draw(),
        Algorithm::Classic | Algorithm::Permutation => lister.write_one_by_one(),
        _ => lister.write_in_rounds(),
    };

    let mut may_hint = true;
    let hint = |tick: &Tick| {
        if tick.elapsed.as_secs() >= PATIENCE_SECONDS
            && lister.listed.load(Relaxed) == 0
            && std::mem::take(&mut may_hint)
        {
            tick.note(
                "hint: the first solution in this order is slow to reach; `nq-fast solve` finds one quickly",
            );
        }
        Ok(())
    };
    // A bar would be torn by solutions on the same screen, and says nothing about a limited listing.
    let unhelpful = common.progress == Progress::Auto && (io::stdout().is_terminal() || args.limit.is_some());
    let supervisor = Supervisor::new(
        format!("N = {n}"),
        if unhelpful { Progress::Never } else { common.progress },
        monitor,
    );
    supervisor.run_with(&thread_pool(if n <= 10 { 1 } else { common.threads() })?, work, hint)
}

impl Lister<'_> {
    fn limit(&self) -> u64 {
        self.args.limit.unwrap_or(u64::MAX)
    }

    fn listing(&self) -> Listing {
        let n = self.open_rows.len();
        let bytes = self.style.format.bytes_per_solution(n) + Chunk::BYTES_PER_SOLUTION;
        Listing::new(
            &self.open_rows,
            self.args.unique,
            self.backend,
            ROUND_BYTES * rayon::current_num_threads() / bytes,
        )
    }

    /// Calls `visit` with each solution and its number, up to `limit` of them or its first error.
    fn for_each(&self, limit: u64, mut visit: impl FnMut(u64, &[u32]) -> io::Result<()>) -> io::Result<()> {
        let (mut result, mut scratch) = (Ok(()), Vec::new());
        let mut emit = |columns: &[u32]| {
            if self.args.unique && !is_canonical(columns, &mut scratch) {
                return ControlFlow::Continue(());
            }
            self.monitor.reach(columns);
            let number = self.listed.fetch_add(1, Relaxed) + 1;
            result = visit(number, columns);
            if number < limit && result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let _ = match self.args.algorithm {
            Algorithm::Classic => classic::search(&self.open_rows, self.monitor, &mut emit),
            Algorithm::Permutation => permutation::search(&self.open_rows, self.monitor, &mut emit),
            _ => {
                let mut listing = self.listing();
                let rounds =
                    std::iter::from_fn(|| listing.next_round().filter(|_| !self.monitor.is_cancelled()));
                rounds.flatten().try_for_each(|chunk| chunk.for_each(&mut emit))
            }
        };
        result
    }

    fn write_one_by_one(&self) -> Result<(), Failure> {
        let mut text = Vec::new();
        output::write(|out| {
            self.for_each(self.limit(), |number, columns| {
                text.clear();
                self.style.write(number, columns, &mut text);
                out.write_all(&text).and_then(|()| out.flush())
            })
        })
    }

    /// The threads find and format each round while the one before it is being written.
    fn write_in_rounds(&self) -> Result<(), Failure> {
        let mut listing = self.listing();
        // Two sets of buffers take turns. Fresh ones would cost more in page faults than the formatting.
        let (mut ready, mut next, mut has_more) = (Vec::<Vec<u8>>::new(), Vec::new(), true);
        while has_more {
            self.monitor.check()?;
            let write = || output::write(|out| ready.iter().try_for_each(|text| out.write_all(text)));
            let written;
            (written, has_more) = rayon::join(write, || self.format_round(&mut listing, &mut next));
            written?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(())
    }

    /// Replaces `texts` with the next solutions. False if there are no more.
    fn format_round(&self, listing: &mut Listing, texts: &mut Vec<Vec<u8>>) -> bool {
        let is_wanted = self.listed.load(Relaxed) < self.limit();
        let Some(chunks) = is_wanted.then(|| listing.next_round()).flatten() else { return false };
        let earlier: Vec<_> =
            chunks.iter().map(|chunk| self.listed.fetch_add(chunk.len() as u64, Relaxed)).collect();
        texts.resize_with(chunks.len(), Vec::new);
        (texts, chunks, earlier).into_par_iter().with_max_len(1).for_each(|(buffer, chunk, earlier)| {
            // Taken out, since neighbouring buffers keep their lengths in one cache line.
            let (mut text, mut number) = (std::mem::take(buffer), earlier);
            text.clear();
            let _ = chunk.for_each(|columns| {
                if number == earlier {
                    self.monitor.reach(columns);
                }
                number += 1;
                if number > self.limit() {
                    return ControlFlow::Break(());
                }
                self.style.write(number, columns, &mut text);
                ControlFlow::Continue(())
            });
            *buffer = text;
        });
        true
    }

    fn draw(&self) -> Result<(), Failure> {
        let (most, mut solutions) = (MOST_PICTURES[usize::from(self.args.limit.is_some())], Vec::new());
        let collect = |_, columns: &[u32]| {
            solutions.push(columns.to_vec());
            Ok(())
        };
        self.for_each(self.limit().min(most + 1), collect).map_err(Failure::from_output)?;
        self.monitor.check()?;
        match solutions.len() as u64 {
            0 => Ok(()),
            found if found > most => Err(Failure::usage(format!(
                "there are more than {most} boards to draw: choose how many with --limit, up to {}",
                MOST_PICTURES[1]
            ))),
            _ => output::write(|out| svg::write(&solutions, out)),
        }
    }
}
