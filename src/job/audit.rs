//! Rechecks recorded work.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use super::checkpoint::Contributor;
use super::findings::{Audit, CheckedPiece, Comparison, LayerSum};
use super::shard_set::{ShardFile, ShardSet};
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::scrambled;
use crate::base::simd::{Backend, Kernel};
use crate::base::units::{Limits, Method, Span};
use crate::search::approximate::Sampler;

/// A recheck to run: a [`ShardSet`] and options. It runs on the current rayon pool.
///
/// ```
/// let shards = nq_fast::ShardSet::open(["tests/data/version-1-even.nq"])?;
/// let audit = nq_fast::Auditor::new(&shards).pieces(3).seed(7).run()?;
/// assert!(audit.faults.is_empty());
/// # Ok::<(), nq_fast::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Auditor<'a> {
    set: &'a ShardSet,
    pieces: usize,
    seed: u64,
    kernel: Kernel,
    plain: bool,
    weights: bool,
    sampling: Option<Duration>,
    limits: Limits,
    monitor: Monitor,
}

impl<'a> Auditor<'a> {
    /// A recheck of every recorded piece, on the fastest kernel that did none of the work, or the least.
    pub fn new(set: &'a ShardSet) -> Self {
        Self {
            set,
            pieces: usize::MAX,
            seed: 0,
            kernel: Kernel::Auto,
            plain: false,
            weights: false,
            sampling: None,
            limits: Limits::default(),
            monitor: Monitor::new(),
        }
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

    /// Uses the plain version of the split or of the backtracker, which shares no search with the fast ones and is far
    /// slower.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }

    /// Also tests that the weights of the files' size and format version stand for every term once. Recomputing
    /// cannot show that, since it takes the same weights. Only the split has such a test.
    pub fn weights(self, weights: bool) -> Self {
        Self { weights, ..self }
    }

    /// Also compares a finished count and its layers with Monte Carlo estimates that take this long.
    pub fn approximate(self, time: Duration) -> Self {
        Self { sampling: Some(time), ..self }
    }

    /// Caps the memory, in bytes.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { limits: Limits { memory: Some(bytes), ..self.limits }, ..self }
    }

    /// As [`Counter::cache`](crate::Counter::cache).
    pub fn cache(self, bytes: u64) -> Self {
        Self { limits: Limits { cache: Some(bytes), ..self.limits }, ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel the audit.
    pub fn monitor(self, monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), ..self }
    }

    /// Runs the checks. One that fails is not an error: see [`Audit::faults`].
    ///
    /// # Errors
    ///
    /// If the CPU lacks the kernel, the memory is too little, the weights have no test, or it is cancelled.
    pub fn run(&self) -> Result<Audit, Error> {
        let test_weights = || self.set.job.numbering.test_weights(self.seed, &self.monitor);
        self.monitor.set(0.0);
        let weights_ok = self.weights.then(test_weights).transpose()?;
        let mut audit = Audit { weights_ok, ..self.recompute()? };
        audit.faults.extend(audit.checked.iter().filter_map(CheckedPiece::fault));
        if weights_ok == Some(false) {
            audit.faults.push("the weights do not stand for every term once".into());
        }
        if self.set.is_finished() {
            let total = self.set.total().inspect_err(|error| audit.faults.push(error.to_string()));
            if let Some(time) = self.sampling.filter(|_| self.set.has_layers()) {
                self.compare_with_estimates(time, &mut audit)?;
            }
            audit.count = total.ok().filter(|_| audit.faults.is_empty());
        }
        Ok(audit)
    }

    fn compare_with_estimates(&self, time: Duration, audit: &mut Audit) -> Result<(), Error> {
        let estimates =
            Sampler::new(self.set.board()).seed(self.seed).time(time).monitor(&self.monitor).run()?;
        let n = self.set.size();
        let mut all_sixths = 0u128;
        for sum in &mut audit.layers {
            let Some(layer) = sum.layer else { continue };
            let mut estimate = estimates.layers[layer];
            let has_mirror_image = n.is_multiple_of(2) && !self.set.is_constrained() && 4 * layer != n;
            if has_mirror_image {
                estimate.log10 += 2f64.log10();
            }
            sum.estimate = Comparison::new(estimate, sum.sixths);
            audit.faults.extend(
                sum.estimate
                    .filter(|_| sum.exact)
                    .and_then(|estimate| estimate.fault(&format!("layer {layer}"))),
            );
            all_sixths = all_sixths.saturating_add(sum.sixths);
        }
        audit.estimate = Comparison::new(estimates.total, all_sixths);
        audit.faults.extend(audit.estimate.and_then(|estimate| estimate.fault("the total")));
        Ok(())
    }

    fn recompute(&self) -> Result<Audit, Error> {
        let job = &self.set.job;
        let contributors = self.contributors();
        let mut recorded = BTreeMap::<usize, CheckedPiece>::new();
        for (file, (span, sixths)) in self.entries() {
            let (number, path) = (job.pieces().position_of(span.start), file.path.clone());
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
            contributors
                .iter()
                .filter(|other| other.kernel == name)
                .map(|other| u128::from(other.units) + 1)
                .sum::<u128>()
        };
        let backend = match self.kernel {
            Kernel::Auto => {
                Backend::available().min_by_key(uses).expect("the portable kernel is always there")
            }
            kernel => kernel.backend()?,
        };
        let method = if self.plain { Method::Plain } else { Method::Fast(backend) };
        let spans: Vec<_> = checked.iter().flat_map(|piece| piece.units.clone()).collect();
        let (fit, ledger) = (job.numbering.fit(rayon::current_num_threads(), self.limits)?, Mutex::default());
        self.monitor.set(0.0);
        job.run(&spans, &ledger, method, fit, &self.monitor)?;
        for (span, sixths) in ledger.into_inner().expect("no thread panics").entries() {
            let number = job.pieces().position_of(span.start);
            let index = checked.partition_point(|piece| piece.number < number);
            checked[index].recomputed += sixths;
        }
        let repeated = |is_independent| {
            self.set
                .repeated
                .iter()
                .filter(|&(_, &own)| own == is_independent)
                .map(|(&index, _)| index)
                .collect()
        };
        Ok(Audit {
            kernel: (!self.plain).then(|| backend.kernel()),
            recorded_pieces,
            checked,
            layers: self.layers(),
            contributors,
            confirmed_shards: repeated(true),
            agreeing_shards: repeated(false),
            weights_ok: None,
            estimate: None,
            count: None,
            faults: Vec::new(),
        })
    }

    fn entries(&self) -> impl Iterator<Item = (&ShardFile, (Span, u128))> {
        self.set.files().flat_map(|file| file.checkpoint.ledger.entries().map(move |entry| (file, entry)))
    }

    fn contributors(&self) -> Vec<Contributor> {
        let mut all: Vec<Contributor> = Vec::new();
        for contributor in self.set.files().flat_map(|file| &file.checkpoint.contributors) {
            match all.iter_mut().find(|known| known.is_same_as(contributor)) {
                Some(known) => known.units = known.units.saturating_add(contributor.units),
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
                    estimate: None,
                });
                (sum.sixths, sum.exact) = (sum.sixths.saturating_add(sixths), sum.exact && first == last);
            }
        }
        layers.into_values().collect()
    }
}
