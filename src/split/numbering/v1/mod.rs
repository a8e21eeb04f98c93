//! Version 1. A bundle is one anchor and one family of partners, with every column set that goes with
//! them. On an even empty board its steps rotate the rows.

mod layer;
mod symmetry;

pub(crate) use layer::{Axis, Layer, Term};
pub(crate) use symmetry::{Rows, Symmetry};

use super::Bundles;
use super::lines::lines;
use super::terms::Terms;
use crate::base::bits::below;

pub(crate) struct Plan {
    pub layers: Vec<Layer>,
    steps: u64,
}

impl Plan {
    pub(crate) fn new(open_rows: &[u64]) -> Self {
        // Six varying rows allow families of 20, and five of 10, which halves the memory of large tables.
        Self::with_varying_rows(open_rows, if open_rows.len() < 28 { 6 } else { 5 })
    }

    /// Only tests depart from the number in [`Self::new`].
    pub(crate) fn with_varying_rows(open_rows: &[u64], varying: usize) -> Self {
        let n = open_rows.len();
        let symmetric = n > 0 && open_rows.iter().all(|&row| row == below(n));
        let layers: Vec<_> =
            (n % 2..=lines(n, 0)).filter_map(|number| Layer::new(n, number, symmetric, varying)).collect();
        let steps = layers.first().map_or(1, |layer| layer.symmetry.steps(n) as u64);
        Self { layers, steps }
    }

    /// A bundle's layer, and its index there.
    pub(crate) fn locate(&self, bundle: u64) -> (&Layer, usize) {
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

impl Bundles for Plan {
    fn bundles(&self) -> u64 {
        self.layers.iter().map(|layer| layer.bundles() as u64).sum()
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn layer_and_size(&self, bundle: u64) -> (usize, u64) {
        let (layer, index) = self.locate(bundle);
        (layer.number, layer.size(index))
    }

    fn terms(&self, bundle: u64, step: usize) -> Vec<Terms<'_>> {
        let (layer, index) = self.locate(bundle);
        let terms: Vec<_> =
            layer.terms(index).into_iter().filter_map(|steps| steps.into_iter().nth(step)?).collect();
        let Some(any) = terms.first() else { return Vec::new() };
        vec![Terms {
            colour: any.rows.anchor_parity,
            rows: terms.iter().map(|term| term.rows.set).collect(),
            columns: layer.axes(terms.iter()).map(|axis| (0..axis.len).map(|at| axis.set(at)).collect()),
            weight: Box::new(move |index, [even, odd]| {
                let ties = &terms[index].ties[1];
                if odd < ties.end { layer.weight(&terms[index], even, odd >= ties.start) } else { 0 }
            }),
        }]
    }
}
