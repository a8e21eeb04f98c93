//! The shards of one count, gathered: how far they are, what they add up to, and whether they hold.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::checkpoint::{Checkpoint, Problem};
use super::store::StoreError;
use super::{Job, Span};
use crate::simd::Backend;
use crate::{Error, Monitor};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MergeError {
    #[error("found no checkpoint or shard file")]
    Nothing,
    #[error("{0} is not of the same count as {1}: {2}")]
    Mixed(PathBuf, PathBuf, String),
    #[error("{0} and {1} are the same shard, but their subtotals differ")]
    Disagreement(PathBuf, PathBuf),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub(crate) struct ShardFile {
    pub path: PathBuf,
    pub checkpoint: Checkpoint,
    pub finished: bool,
    pub fraction: f64,
}

pub(crate) struct ShardSet {
    pub problem: Problem,
    job: Job,
    pub count: u32,
    /// By index. Of two files for one shard, the one that is further on.
    pub files: BTreeMap<u32, ShardFile>,
    /// The files left out as repeats, with their shard's index.
    pub repeats: Vec<(u32, PathBuf)>,
    /// The share of the whole count that is done.
    pub fraction: f64,
}

impl ShardSet {
    pub(crate) fn gather(loaded: Vec<(PathBuf, Checkpoint)>) -> Result<Self, MergeError> {
        let (first_path, first) = loaded.first().cloned().ok_or(MergeError::Nothing)?;
        let (problem, count) = (first.problem, first.shard.count);
        let job = problem.job();
        let dealt = job.deal(count);
        let (mut files, mut repeats) = (BTreeMap::<u32, ShardFile>::new(), Vec::new());
        for (path, checkpoint) in loaded {
            let shard = checkpoint.shard;
            let other_count =
                (shard.count != count).then(|| format!("it is one of {} shards, not {count}", shard.count));
            if let Some(difference) = checkpoint.problem.difference(&problem).or(other_count) {
                return Err(MergeError::Mixed(path, first_path, difference));
            }
            let pieces = &dealt[shard.index as usize - 1];
            checkpoint
                .check_against(&job, pieces)
                .map_err(|refusal| StoreError::Refused(path.clone(), refusal))?;
            let pending = Job::pending(pieces, &checkpoint.ledger);
            let fraction = job.fraction_done(pieces, &pending);
            let mut file = ShardFile { path, checkpoint, finished: pending.is_empty(), fraction };
            let Some(known) = files.get_mut(&shard.index) else {
                files.insert(shard.index, file);
                continue;
            };
            if known.finished
                && file.finished
                && known.checkpoint.ledger.sixths() != file.checkpoint.ledger.sixths()
            {
                return Err(MergeError::Disagreement(known.path.clone(), file.path));
            }
            if (file.finished, file.fraction) > (known.finished, known.fraction) {
                std::mem::swap(known, &mut file);
            }
            repeats.push((shard.index, file.path));
        }
        let done: f64 = files
            .values()
            .flat_map(|file| file.checkpoint.ledger.entries())
            .map(|(span, _)| job.cost(&span))
            .sum();
        let fraction = done / job.pieces.iter().map(|piece| piece.cost).sum::<f64>().max(1.0);
        let mut set = Self { problem, job, count, files, repeats, fraction: fraction.abs().min(1.0) };
        if set.is_finished() {
            set.fraction = 1.0;
        }
        Ok(set)
    }

    pub(crate) fn missing(&self) -> Vec<u32> {
        (1..=self.count).filter(|index| !self.files.contains_key(index)).collect()
    }

    pub(crate) fn unfinished(&self) -> Vec<u32> {
        self.files.iter().filter(|(_, file)| !file.finished).map(|(&index, _)| index).collect()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.missing().is_empty() && self.unfinished().is_empty()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.files.values().map(|file| file.checkpoint.seconds).sum()
    }

    /// The set must be finished.
    pub(crate) fn total(&self) -> Result<u128, Error> {
        let sum =
            self.files.values().try_fold(0u128, |sum, file| sum.checked_add(file.checkpoint.ledger.sixths()));
        self.job.total(sum.ok_or_else(|| Error::CheckFailed("the subtotals are impossibly large".into()))?)
    }

    /// The fastest kernel that did none of the work, or else the one that fewest files name.
    pub(crate) fn least_used_backend(&self) -> Backend {
        let uses = |backend: &Backend| {
            let name = backend.kernel().to_string();
            self.files.values().filter(|file| file.checkpoint.kernels.contains(&name)).count()
        };
        Backend::available().min_by_key(uses).expect("the portable kernel is always there")
    }

    /// Recomputes up to `pieces` entries chosen at random, and returns how many that was.
    pub(crate) fn recheck(
        &self,
        pieces: usize,
        backend: Backend,
        memory: Option<u64>,
        monitor: &Monitor,
    ) -> Result<usize, Error> {
        let entries = self
            .files
            .values()
            .flat_map(|file| file.checkpoint.ledger.entries().map(move |entry| (file, entry)));
        let mut chosen: Vec<(&ShardFile, (Span, u128))> = entries.collect();
        fastrand::shuffle(&mut chosen);
        chosen.truncate(pieces);

        let (fit, next) = (self.job.plan.fit(rayon::current_num_threads(), memory)?, AtomicUsize::new(0));
        let work = |_| {
            let (mut worker, mut wrong) = (self.job.plan.worker(backend, fit.tuning), Vec::new());
            while let Some((file, (span, recorded))) = chosen.get(next.fetch_add(1, Relaxed)) {
                let sixths: Option<u128> =
                    span.clone().map(|unit| self.job.subtotal(&mut *worker, unit, monitor)).sum();
                let sixths = sixths.ok_or(Error::Cancelled)?;
                if sixths != *recorded {
                    wrong.push(format!(
                        "{} has {recorded} for units {span:?}, not {sixths}",
                        file.path.display()
                    ));
                }
                monitor.advance(1.0 / chosen.len() as f64);
            }
            Ok(wrong)
        };
        let wrong: Result<Vec<_>, Error> =
            (0..fit.threads).into_par_iter().with_max_len(1).map(work).collect();
        match &wrong?.concat()[..] {
            [] => Ok(chosen.len()),
            wrong => Err(Error::CheckFailed(format!("the recheck failed:\n  {}", wrong.join("\n  ")))),
        }
    }
}
