//! From the arguments of `count` to a counter.

use std::time::Duration;

use nq_fast::{Board, Counter, Monitor};
use rayon::ThreadPool;

use crate::cli::args::{Common, CountArgs};
use crate::cli::runtime::machine;

/// One board to count, with everything that has been asked about it.
pub(super) struct Request<'a> {
    pub args: &'a CountArgs,
    pub common: &'a Common,
    pub board: &'a Board,
    pub pool: &'a ThreadPool,
}

impl Request<'_> {
    pub(super) fn memory(&self) -> u64 {
        self.args.memory.unwrap_or_else(machine::memory_allowed)
    }

    pub(super) fn counter(&self, monitor: &Monitor) -> Counter {
        let args = self.args;
        let mut counter = Counter::new(self.board.clone())
            .algorithm(args.algorithm)
            .kernel(self.common.kernel())
            .unique(args.unique)
            .memory_limit(self.memory())
            .save_every(Duration::from_secs_f64(args.checkpoint_interval))
            .lock(!args.no_lock)
            .monitor(monitor);
        counter = args.checkpoint.iter().fold(counter, Counter::checkpoint);
        counter = args.cache.bytes.into_iter().fold(counter, Counter::cache);
        counter = match args.recount.contains(&usize::MAX) {
            true => counter.recount_all(),
            false => counter.recount(args.recount.iter().copied()),
        };
        counter = args.symmetric.into_iter().fold(counter, Counter::symmetric);
        counter = args.shard.into_iter().fold(counter, Counter::shard);
        args.format_version.into_iter().fold(counter, Counter::format_version)
    }
}
