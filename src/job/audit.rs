//! Rechecks recorded work.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use super::checkpoint::Contributor;
use super::run::Method;
use super::shard_set::{ShardFile, ShardSet};
use crate::bits::scrambled;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::numbering::Span;
use crate::simd::{Backend, Kernel};
use crate::split;

/// A recheck to run: a [`ShardSet`] and options. It runs on the current rayon pool.
///
/// ```
/// let shards = nq_fast::ShardSet::open(["tests/data/version-1-even.nq"])?;
/// let audit = nq_fast::Auditor::new(&shards).pieces(3).seed(7).run()?;
/// assert!(audit.checked.iter().all(|piece| piece.agrees()));
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Auditor<'a> {
    set: &'a ShardSet,
    pieces: usize,
    seed: u64,
    kernel: Kernel,
    plain: bool,
    memory: Option<u64>,
    monitor: Monitor,
}

/// What an [`Auditor`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The kernel that recomputed, or `None` for the plain version.
    pub kernel: Option<Kernel>,
    /// How many pieces have recorded work.
    pub recorded_pieces: usize,
    /// Those that were recomputed, in order.
    pub checked: Vec<CheckedPiece>,
    /// The recorded work by layer, in order.
    pub layers: Vec<LayerSum>,
    /// What did the recorded work.
    pub contributors: Vec<Contributor>,
    /// The shards that two runs finished, with one result.
    pub confirmed_shards: Vec<u32>,
}

/// The recorded part of one piece, recomputed. Subtotals are in sixths of a solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedPiece {
    /// Its number, from 0.
    pub number: usize,
    /// The file that records it.
    pub path: PathBuf,
    /// Its units that are recorded.
    pub units: Vec<Range<u64>>,
    /// What the file says.
    pub recorded: u128,
    /// What the audit found.
    pub recomputed: u128,
}

/// The recorded subtotals of one layer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LayerSum {
    /// The queens on even rows and even columns, counted from 0. On an even empty board the layer includes
    /// its mirror image. `None` for the symmetric solutions of a unique count.
    pub layer: Option<usize>,
    /// In sixths of a solution.
    pub sixths: u128,
    /// False if a piece of format version 1 lies across its edge, and so was credited to one side.
    pub exact: bool,
}

impl CheckedPiece {
    /// Whether the file is right about it.
    pub fn agrees(&self) -> bool {
        self.recorded == self.recomputed
    }
}

impl Audit {
    /// The chance that a sample of this size has one or more of `bad` wrong pieces.
    pub fn chance_to_catch(&self, bad: usize) -> f64 {
        let good = self.recorded_pieces.saturating_sub(bad);
        let misses = |drawn: usize| good.saturating_sub(drawn) as f64 / (self.recorded_pieces - drawn) as f64;
        1.0 - (0..self.checked.len()).map(misses).product::<f64>()
    }
}

impl<'a> Auditor<'a> {
    /// A recheck of every recorded piece, on the fastest kernel that did none of the work, or the least.
    pub fn new(set: &'a ShardSet) -> Self {
        let (seed, kernel, plain, memory, monitor) = Default::default();
        Self { set, pieces: usize::MAX, seed, kernel, plain, memory, monitor }
    }

    /// Rechecks at most this many pieces.
    pub fn pieces(self, pieces: usize) -> Self {
        Self { pieces, ..self }
    }

    /// Chooses the pieces. With the same files, a seed chooses the same ones on every machine.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses the instruction set.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Uses the plain version of the split, which shares no code with the fast ones and is far slower.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Caps the memory, in bytes.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the audit.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Recomputes. A piece that disagrees is not an error: see [`CheckedPiece::agrees`].
    pub fn run(&self) -> Result<Audit, Error> {
        let (job, contributors) = (&self.set.job, self.contributors());
        let mut recorded = BTreeMap::<usize, CheckedPiece>::new();
        for (file, (span, sixths)) in self.entries() {
            let (number, path) = (job.numbering.piece_of(span.start), file.path.clone());
            let blank = CheckedPiece { number, path, units: Vec::new(), recorded: 0, recomputed: 0 };
            let piece = recorded.entry(number).or_insert(blank);
            piece.units.push(span);
            piece.recorded += sixths;
        }
        let mut checked: Vec<_> = recorded.into_values().collect();
        let recorded_pieces = checked.len();
        checked.sort_by_key(|piece| scrambled(scrambled(self.seed).wrapping_add(piece.number as u64)));
        checked.truncate(self.pieces);
        checked.sort_by_key(|piece| piece.number);

        let uses = |backend: &Backend| {
            let name = backend.kernel().to_string();
            contributors.iter().filter(|other| other.kernel == name).map(|other| other.units + 1).sum::<u64>()
        };
        let backend = match self.kernel {
            Kernel::Auto => {
                Backend::available().min_by_key(uses).expect("the portable kernel is always there")
            }
            kernel => kernel.backend()?,
        };
        let method = if self.plain { Method::Plain } else { Method::Fast(backend) };
        let spans: Vec<_> = checked.iter().flat_map(|piece| piece.units.clone()).collect();
        let (fit, ledger) =
            (split::fit(&job.numbering, rayon::current_num_threads(), self.memory)?, Mutex::default());
        self.monitor.set(0.0);
        job.run(&spans, &ledger, method, fit, &self.monitor)?;
        for (span, sixths) in ledger.into_inner().expect("no thread panics").entries() {
            let number = job.numbering.piece_of(span.start);
            let index = checked.partition_point(|piece| piece.number < number);
            checked[index].recomputed += sixths;
        }
        Ok(Audit {
            kernel: (!self.plain).then(|| backend.kernel()),
            recorded_pieces,
            checked,
            layers: self.layers(),
            contributors,
            confirmed_shards: self.set.confirmed.iter().copied().collect(),
        })
    }

    fn entries(&self) -> impl Iterator<Item = (&ShardFile, (Span, u128))> {
        self.set.files().flat_map(|file| file.checkpoint.ledger.entries().map(move |entry| (file, entry)))
    }

    fn contributors(&self) -> Vec<Contributor> {
        let mut all: Vec<Contributor> = Vec::new();
        for contributor in self.set.files().flat_map(|file| &file.checkpoint.contributors) {
            match all.iter_mut().find(|known| known.is_same_as(contributor)) {
                Some(known) => known.units += contributor.units,
                None => all.push(contributor.clone()),
            }
        }
        all
    }

    fn layers(&self) -> Vec<LayerSum> {
        let mut layers = BTreeMap::new();
        for (_, (span, sixths)) in self.entries() {
            let [first, last] = [span.start, span.end - 1].map(|unit| self.set.job.numbering.layer_of(unit));
            for (layer, sixths) in [(first, sixths), (last, 0)] {
                let sum = layers.entry(layer.unwrap_or(usize::MAX)).or_insert(LayerSum {
                    layer,
                    sixths: 0,
                    exact: true,
                });
                (sum.sixths, sum.exact) = (sum.sixths.saturating_add(sixths), sum.exact && first == last);
            }
        }
        layers.into_values().collect()
    }
}
