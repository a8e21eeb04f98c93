//! Version 2, for empty boards: layers of slices, of bundles, of units. docs/shared-cores.md explains it.

mod anneal;
mod bundle;
mod cover;
mod slice;
mod walk;

pub(crate) use bundle::{Bundle, Choice, Weights};
pub(crate) use cover::{Family, MEMBERS};
pub(crate) use slice::{Slice, queens};
pub(crate) use walk::{View, Walk, spaced};

use super::Bundles;
use super::lines::of_parity;
use super::moment::MomentBound;
use super::sides::{ByColour, Colour, Parity};
use super::terms::Terms;

pub(crate) struct Plan {
    pub walk: Walk,
    pub slices: Vec<Slice>,
    /// For each slice, the bundles up to and with its own.
    ends: Vec<u64>,
}

/// What a bundle's number stands for.
struct Location<'a> {
    slice: &'a Slice,
    families: ByColour<&'a Family>,
    rotation: usize,
}

impl Plan {
    pub(crate) fn new(n: usize) -> Self {
        let walk = Walk { n };
        let is_needed = |&number: &usize| {
            let has_room = |colour| {
                let queens = queens(n, number, colour);
                MomentBound::new(n, queens).allows_some(n, queens)
            };
            // A mirror swaps the colours of an even board.
            let is_mirror_image = !walk.is_on_odd_board() && 4 * number < n;
            !is_mirror_image && Colour::BOTH.into_iter().all(has_room)
        };
        let layers = (n % 2..=Parity::Even.lines(n)).filter(is_needed);
        let slices: Vec<_> = layers.flat_map(|number| Slice::all(walk, number)).collect();
        let add = |end: &mut u64, slice: &Slice| {
            *end += slice.bundles() as u64;
            Some(*end)
        };
        Self { walk, ends: slices.iter().scan(0, add).collect(), slices }
    }

    /// The position of a bundle's slice.
    pub(crate) fn slice_of(&self, bundle: u64) -> usize {
        self.ends.partition_point(|&end| end <= bundle)
    }

    fn locate(&self, bundle: u64) -> Location<'_> {
        let position = self.slice_of(bundle);
        let slice = &self.slices[position];
        let index = slice.bundles() - (self.ends[position] - bundle) as usize;
        let rotations = self.walk.rotations(Parity::Odd);
        let [firsts, seconds] = &slice.families;
        let first = &firsts[index / rotations % firsts.len()];
        let second = &seconds[index / rotations / firsts.len()];
        Location { slice, families: [first, second], rotation: index % rotations }
    }

    pub(crate) fn bundle(&self, number: u64) -> Bundle<'_> {
        let Location { slice, families, rotation } = self.locate(number);
        Bundle::new(slice, families, rotation)
    }
}

impl Bundles for Plan {
    fn bundles(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    fn steps(&self) -> u64 {
        self.walk.steps() as u64
    }

    fn layer_and_size(&self, bundle: u64) -> (usize, u64) {
        let Location { slice, families, .. } = self.locate(bundle);
        let members: usize = families.iter().map(|family| family.members.len()).sum();
        (slice.layer.number, (slice.ties.end * slice.column_steps.len() * members) as u64)
    }

    fn terms(&self, bundle: u64, row_step: usize) -> Vec<Terms<'_>> {
        let bundle = self.bundle(bundle);
        let slice = bundle.slice;
        let choices: Vec<_> =
            bundle.choices().filter(|&choice| bundle.weights(choice, row_step).untied > 0).collect();
        let at_column_step = |column_step: usize| {
            let anchor_parity = self.walk.parity(Parity::Even, column_step);
            let partner_parity = anchor_parity.other();
            let mut columns: [Vec<_>; 2] = Default::default();
            columns[anchor_parity] =
                vec![of_parity(slice.anchor_columns(column_step), anchor_parity as usize)];
            columns[partner_parity] = slice.odd_columns();

            let weights: Vec<_> = choices.iter().map(|&choice| bundle.weights(choice, row_step)).collect();
            let column_weight = slice.column_weight(column_step);
            let weight = move |row: usize, at: [usize; 2]| {
                let Weights { untied, tied } = weights[row];
                column_weight * if slice.ties.contains(&at[partner_parity]) { tied } else { untied }
            };
            Terms {
                colour: self.walk.parity(anchor_parity, row_step) as usize,
                rows: choices.iter().map(|&choice| bundle.rows(choice, row_step)).collect(),
                columns,
                weight: Box::new(weight),
            }
        };
        slice.column_steps.clone().map(at_column_step).collect()
    }
}
