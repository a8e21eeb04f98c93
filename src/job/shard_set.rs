//! The shards of one count, gathered: how far they are, and what they add up to.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::checkpoint::Checkpoint;
use super::count::Count;
use super::{Job, store};
use crate::base::algorithm::Algorithm;
use crate::base::error::{Error, Variant};
use crate::base::units::{Piece, SIXTHS, exact_quotient};
use crate::board::{Board, Rectangle, Rules};
use crate::search::bitmask::Question;
use crate::split::numbering::Kind;

/// One file of a [`ShardSet`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardFile {
    /// Which shard it is, from 1.
    pub index: u32,
    /// Where it is.
    pub path: PathBuf,
    /// Whether all its work is done.
    pub finished: bool,
    /// How much is, from 0 to 1.
    pub fraction: f64,
    /// The wall time of all its runs.
    pub seconds: f64,
    pub(super) checkpoint: Checkpoint,
}

/// A checkpoint, or the shards of one count, finished or not.
///
/// ```
/// let shards = nq_fast::ShardSet::open(["tests/data/version-1-shards"])?;
/// assert_eq!(shards.total()?, 14_200);
/// # Ok::<(), nq_fast::Error>(())
/// ```
pub struct ShardSet {
    pub(super) job: Job,
    counted: Count,
    count: u32,
    /// Of two files for one shard, the one that is further on.
    files: BTreeMap<u32, ShardFile>,
    /// The shards that are finished in two files, and whether those show that no work was shared.
    pub(super) repeated: BTreeMap<u32, bool>,
    warnings: Vec<String>,
}

/// An error, if there are any `pieces` that two files disagree about.
fn disagreement(first: &ShardFile, second: &ShardFile, mut pieces: Vec<usize>) -> Result<(), Error> {
    const MOST_NAMED: usize = 20;
    if pieces.is_empty() {
        return Ok(());
    }
    pieces.sort_unstable();
    let named: Vec<_> = pieces.iter().take(MOST_NAMED).map(usize::to_string).collect();
    let more = if pieces.len() > MOST_NAMED {
        format!(" and {} more", pieces.len() - MOST_NAMED)
    } else {
        String::new()
    };
    Err(Error::CheckFailed(format!(
        "{} and {} are the same shard, but their subtotals differ in piece {}{more}",
        first.path.display(),
        second.path.display(),
        named.join(", ")
    )))
}

impl fmt::Debug for ShardSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<_> = self.files().map(|file| &file.path).collect();
        f.debug_struct("ShardSet")
            .field("size", &self.size())
            .field("shards", &self.count)
            .field("files", &paths)
            .finish_non_exhaustive()
    }
}

impl ShardSet {
    /// Reads these files, and those in these folders.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] or [`Error::Checkpoint`] if a file cannot be read or is of another count, and
    /// [`Error::CheckFailed`] if two files of one shard disagree about any piece.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let (mut loaded, mut skipped) = (Vec::new(), Vec::new());
        for path in paths {
            let path = path.as_ref();
            if !path.is_dir() {
                loaded.push((path.to_owned(), store::load(path)?));
                continue;
            }
            let files = store::visible_files(path)?;
            if files.iter().any(|file| file.to_string_lossy().ends_with(store::TOTAL_OF_BREAKDOWN)) {
                let cause = "it holds the parts of a breakdown, which are not shards and do not add up";
                return Err(store::refused(path, cause));
            }
            for path in files {
                match store::load_from_folder(&path)? {
                    Ok(checkpoint) => loaded.push((path, checkpoint)),
                    Err(cause) => skipped.push(format!("skipping a file: {cause}")),
                }
            }
        }
        if loaded.is_empty() {
            let lines = ["found no checkpoint or shard file".into()].into_iter().chain(skipped);
            return Err(Error::Checkpoint(lines.collect::<Vec<_>>().join("\n  ")));
        }
        let mut set = Self::gather(loaded)?;
        set.warnings.splice(..0, skipped);
        Ok(set)
    }

    /// `loaded` must not be empty.
    pub(crate) fn gather(loaded: Vec<(PathBuf, Checkpoint)>) -> Result<Self, Error> {
        let (first_path, first) = loaded[0].clone();
        let (job, count) = (Job::new(&first.count), first.shard.count());
        let dealt = job.pieces().deal(count);
        let mut copies = BTreeMap::<u32, Vec<ShardFile>>::new();
        let mut repeated = BTreeMap::new();
        for (path, checkpoint) in loaded {
            let (index, own_count) = (checkpoint.shard.index(), checkpoint.shard.count());
            let other_count = (own_count != count).then(|| {
                (Error::OtherCount as Variant, format!("it is one of {own_count} shards, not {count}"))
            });
            if let Some((variant, difference)) = checkpoint.count.difference(&first.count).or(other_count) {
                let [path, first_path] = [&path, &first_path].map(|path| path.display());
                return Err(variant(format!(
                    "{path} is not of the same count as {first_path}: {difference}"
                )));
            }
            let pieces = &dealt[index as usize - 1];
            checkpoint
                .check_against(job.pieces(), pieces)
                .map_err(|refusal| store::unreadable(&path, refusal))?;
            let (pending, seconds) = (checkpoint.ledger.pending(pieces), checkpoint.seconds);
            let fraction = job.fraction_done(pieces, &pending);
            let file = ShardFile { index, path, finished: pending.is_empty(), fraction, seconds, checkpoint };
            let copies = copies.entry(index).or_default();
            for copy in copies.iter() {
                let differs = |piece: &&&Piece| {
                    copy.checkpoint.ledger.contradicts(&file.checkpoint.ledger, &piece.span)
                };
                let differing =
                    pieces.iter().filter(differs).map(|piece| job.pieces().position_of(piece.span.start));
                disagreement(copy, &file, differing.collect())?;
                if copy.finished && file.finished {
                    *repeated.entry(index).or_default() |=
                        copy.checkpoint.is_independent_of(&file.checkpoint);
                }
            }
            copies.push(file);
        }

        let mut files = BTreeMap::new();
        let mut warnings = Vec::new();
        for (index, mut copies) in copies {
            copies.sort_by(|a, b| b.finished.cmp(&a.finished).then(b.fraction.total_cmp(&a.fraction)));
            for copy in copies.split_off(1) {
                warnings.push(format!(
                    "shard {index}/{count} is given again by {}, and counts once",
                    copy.path.display()
                ));
            }
            files.extend(copies.pop().map(|file| (index, file)));
        }
        Ok(Self { job, counted: first.count, count, files, repeated, warnings })
    }

    /// The size of the board, or the longer side of a [rectangle](Self::rectangle).
    pub fn size(&self) -> usize {
        match &self.counted {
            Count::Split { problem, .. } => problem.n(),
            Count::Parts(Question::Board { open_rows, .. }) => open_rows.len(),
            Count::Parts(Question::QuarterTurns { n }) => *n,
            Count::Parts(Question::Rectangle(rectangle)) => rectangle.rows().max(rectangle.columns()),
        }
    }

    /// A board with the same rules and solutions. Files keep no given queens, only the squares that they rule out. For
    /// a [rectangle](Self::rectangle) it is just the empty square that holds it.
    pub fn board(&self) -> Board {
        match &self.counted {
            Count::Split { problem, .. } => Board::from_open_rows(&problem.open_rows, Rules::Classic),
            Count::Parts(Question::Board { rules, open_rows, .. }) => {
                Board::from_open_rows(open_rows, *rules)
            }
            Count::Parts(_) => Board::empty(self.size()),
        }
    }

    /// One with the same placements, if the count is of a rectangle or of another number of queens.
    pub fn rectangle(&self) -> Option<&Rectangle> {
        match &self.counted {
            Count::Parts(Question::Rectangle(rectangle)) => Some(rectangle),
            _ => None,
        }
    }

    /// Whether it counts classes of rotations and reflections.
    pub fn is_unique(&self) -> bool {
        self.is_split_of(Kind::Unique)
            || matches!(self.counted, Count::Parts(Question::Board { is_unique: true, .. }))
    }

    /// Whether it counts only the solutions that a half turn leaves unchanged.
    pub fn is_half_turn(&self) -> bool {
        self.is_split_of(Kind::HalfTurn)
    }

    /// The same for a quarter turn.
    pub fn is_quarter_turn(&self) -> bool {
        matches!(self.counted, Count::Parts(Question::QuarterTurns { .. }))
    }

    /// Whether its work falls into [layers](crate::LayerSum), as a classic total's does.
    pub fn has_layers(&self) -> bool {
        self.is_split_of(Kind::All) || self.is_split_of(Kind::Unique)
    }

    fn is_split_of(&self, kind: Kind) -> bool {
        matches!(&self.counted, Count::Split { problem, .. } if problem.kind == kind)
    }

    /// Whether the board has given queens or blocked squares.
    pub fn is_constrained(&self) -> bool {
        !self.rectangle().map_or_else(|| self.board().is_empty(), Rectangle::is_empty)
    }

    /// The method that did the work.
    pub fn algorithm(&self) -> Algorithm {
        self.counted.algorithm()
    }

    /// The version of the files' format.
    pub fn format_version(&self) -> u32 {
        self.counted.format_version()
    }

    /// How many shards the count has. A plain checkpoint is one.
    pub fn shards(&self) -> u32 {
        self.count
    }

    /// One file for each shard that has one, in order.
    pub fn files(&self) -> impl Iterator<Item = &ShardFile> {
        self.files.values()
    }

    /// The files that were passed over or repeat a shard, in words.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The shards that have no file.
    pub fn missing(&self) -> impl Iterator<Item = u32> {
        (1..=self.count).filter(|index| !self.files.contains_key(index))
    }

    /// Whether every shard is there and finished.
    pub fn is_finished(&self) -> bool {
        self.missing().next().is_none() && self.files().all(|file| file.finished)
    }

    /// How much of the whole count is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let entries = self.files().flat_map(|file| file.checkpoint.ledger.entries());
        let done = entries.fold(0.0, |done, (span, _)| done + self.job.cost(&span));
        if self.is_finished() { 1.0 } else { (done / self.job.costs.iter().sum::<f64>().max(1.0)).min(1.0) }
    }

    /// The wall time of all the shards together.
    pub fn seconds(&self) -> f64 {
        self.files().map(|file| file.seconds).sum()
    }

    /// What a finished unique count has for the half-turn solutions, plus twice the quarter-turn ones.
    pub(crate) fn symmetric_subtotal(&self) -> Result<u128, Error> {
        let entries = self.files().flat_map(|file| file.checkpoint.ledger.entries());
        let symmetric = entries.filter(|(span, _)| self.job.numbering.layer_of(span.start).is_none());
        exact_quotient(symmetric.map(|(_, sixths)| sixths).sum(), SIXTHS)
    }

    /// The count.
    ///
    /// # Errors
    ///
    /// [`Error::Unfinished`] until it [is finished](Self::is_finished), and [`Error::CheckFailed`] if the
    /// subtotals cannot be right.
    pub fn total(&self) -> Result<u128, Error> {
        if !self.is_finished() {
            return Err(Error::Unfinished);
        }
        let sum = self.files().try_fold(0u128, |sum, file| sum.checked_add(file.checkpoint.ledger.sixths()));
        let sum = sum.ok_or_else(|| Error::CheckFailed("the subtotals are impossibly large".into()))?;
        self.counted.checked(self.job.numbering.total(sum)?)
    }
}
