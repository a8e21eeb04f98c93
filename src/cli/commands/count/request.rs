//! From the arguments of `count` to a counter.

use std::time::Duration;

use nq_fast::{Counter, Error};

use crate::cli::args::{Common, CountArgs};
use crate::cli::runtime::supervise::{Stake, Supervisor};
use crate::cli::subject::Subject;

/// One board to count, with everything that has been asked about it.
pub(super) struct Request<'a> {
    pub args: &'a CountArgs,
    pub common: &'a Common,
    pub subject: Subject,
    /// What begins each line of its output: its size and its number of queens, where those are one of a range.
    pub prefix: String,
}

impl Request<'_> {
    /// `doing` begins its label.
    pub(super) fn supervisor(&self, doing: &str) -> Supervisor {
        let mut supervisor = self.common.supervisor(format!("{doing}{}", self.subject.name()));
        if self.args.saving.checkpoint.is_some() {
            supervisor.stake = Stake::Checkpoint;
        }
        if self.subject.classic().is_some() && self.args.symmetric.is_none() {
            supervisor.way_out = "; --approximate estimates it, and --limit K stops it early";
        }
        // Starting many threads would take longer than a small count.
        if self.subject.longer_side() <= 10 && !self.args.sampling.approximate {
            supervisor.threads = 1;
        }
        supervisor
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        match self.args.by {
            _ if self.args.sampling.approximate => Ok(()),
            Some(by) => self.counter().check_by(by),
            None => self.counter().check(),
        }
    }

    pub(super) fn counter(&self) -> Counter {
        let CountArgs { algorithm, unique, symmetric, cache, saving, .. } = self.args;
        let counter = match &self.subject {
            Subject::Board(board) => Counter::new(board.clone()),
            Subject::Rectangle(rectangle) => Counter::of_rectangle(rectangle.clone()),
        };
        let mut counter = counter
            .algorithm(*algorithm)
            .kernel(self.common.kernel())
            .unique(*unique)
            .memory_limit(self.args.memory.bytes())
            .save_every(Duration::from_secs_f64(saving.checkpoint_interval))
            .lock(!saving.no_lock)
            .recount(saving.recount.iter().copied());
        if saving.recount.contains(&usize::MAX) {
            counter = counter.recount_all();
        }
        if let Some(turn) = *symmetric {
            counter = counter.symmetric(turn);
        }
        if let Some(most) = self.args.limit {
            counter = counter.limit(most.into());
        }
        if let Some(bytes) = cache.bytes {
            counter = counter.cache(bytes);
        }
        if let Some(path) = &saving.checkpoint {
            counter = counter.checkpoint(path);
        }
        if let Some(shard) = saving.shard {
            counter = counter.shard(shard);
        }
        if let Some(version) = saving.format_version {
            counter = counter.format_version(version);
        }
        counter
    }
}
