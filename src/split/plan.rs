//! A count as numbered, independent units of work.
//!
//! A *unit* is one bundle of a layer at one step of its rotation. Its subtotal is a matter of
//! mathematics alone: no kernel, tuning or thread count changes it.

use super::geometry::{SubBoard, lines};
use super::layer::Layer;
use crate::bits::below;

/// The largest board whose diagonals fit a signature.
pub(crate) const LARGEST_SPLIT: usize = 32;

pub(crate) struct Plan {
    pub(super) n: usize,
    /// By row parity, then column parity.
    pub(super) sub_boards: [[SubBoard; 2]; 2],
    pub(super) layers: Vec<Layer>,
    steps: u64,
}

/// How much work a bundle is.
pub(crate) struct Extent {
    /// The number of its layer.
    pub layer: usize,
    /// Exact, and comparable within a layer.
    pub size: u64,
    /// A guess at its time, comparable across layers.
    pub cost: f64,
}

impl Plan {
    /// `open_rows` has, for each row, the columns where a queen may stand.
    pub(crate) fn new(open_rows: &[u64]) -> Self {
        let n = open_rows.len();
        assert!(n <= LARGEST_SPLIT);
        let symmetric = n > 0 && open_rows.iter().all(|&row| row == below(n));
        let layers: Vec<_> =
            (n % 2..=lines(n, 0)).filter_map(|number| Layer::new(n, number, symmetric)).collect();
        let sub_boards = [0, 1].map(|rows| [0, 1].map(|columns| SubBoard::new(open_rows, rows, columns)));
        let steps = layers.first().map_or(1, |layer| layer.symmetry.steps(n) as u64);
        Self { n, sub_boards, layers, steps }
    }

    pub(crate) fn bundles(&self) -> u64 {
        self.layers.iter().map(|layer| layer.bundles() as u64).sum()
    }

    /// The units in a bundle. Run in order on one worker, each reuses half of the one before.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn extent(&self, bundle: u64) -> Extent {
        let (layer, index) = self.locate(bundle);
        let (size, fuller) = (layer.size(index), layer.queens.max(self.n - layer.queens));
        // Measured: each queen that the fuller colour gains makes an entry this much dearer.
        Extent { layer: layer.number, size, cost: size as f64 * 1.55f64.powi((fuller - self.n / 2) as i32) }
    }

    /// A bundle's layer, and its index there.
    pub(super) fn locate(&self, bundle: u64) -> (&Layer, usize) {
        let mut index = bundle as usize;
        for layer in &self.layers {
            if index < layer.bundles() {
                return (layer, index);
            }
            index -= layer.bundles();
        }
        panic!("bundle {bundle} is past the end of the plan");
    }
}

#[cfg(test)]
impl Plan {
    /// The rows, columns and weights of a sample of bundles, as text.
    pub(crate) fn describe(&self) -> String {
        let mut text = String::new();
        for bundle in (0..self.bundles()).step_by(self.bundles() as usize / 61 + 1) {
            let (layer, index) = self.locate(bundle);
            for (step, term) in layer.terms(index).iter().flat_map(|steps| steps.iter().enumerate()) {
                let Some(term) = term else { continue };
                let columns = layer
                    .axes([term].into_iter())
                    .map(|axis| [axis.set(axis.len / 2), axis.set(axis.len - 1)]);
                let weights = [0, term.ties[0].start]
                    .map(|cell| [false, true].map(|tie| layer.weight(term, cell, tie)));
                text += &format!("{step} {} {:?} {columns:?} {weights:?};", term.rows.set, term.ties);
            }
        }
        text
    }
}
