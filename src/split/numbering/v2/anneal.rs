//! Chooses cores that reach most of some row sets, by annealing. It is seeded, and uses only integers.

use crate::base::bits::{below, members};
use crate::split::numbering::arithmetic::scrambled;
use crate::split::numbering::lines::LineSet;

/// The swaps that are tried.
const SWAPS: u64 = 4000;
/// A swap is half as likely to be kept for each so many sets that it loses.
const HEAT: u32 = 12;

/// Sets of one size, any of whose images may stand for them.
pub(super) struct Items {
    /// For each, its class and its images. Those of a class are together.
    items: Vec<(usize, Vec<LineSet>)>,
    /// For each core, the items with an image that has it.
    reach: Vec<Vec<u16>>,
}

fn cores_of(set: LineSet) -> impl Iterator<Item = LineSet> {
    let without = move |a: usize| members(u64::from(set) & below(a)).map(move |b| set ^ 1 << a ^ 1 << b);
    members(set).flat_map(without).chain((set.count_ones() < 2).then_some(0))
}

impl Items {
    /// The sets are of `len` rows.
    pub(super) fn new(items: Vec<(usize, Vec<LineSet>)>, len: usize) -> Self {
        let mut reach = vec![Vec::new(); 1 << len];
        for (item, (_, images)) in (0..).zip(&items) {
            images
                .iter()
                .flat_map(|&image| cores_of(image))
                .for_each(|core| reach[usize::from(core)].push(item));
        }
        reach.iter_mut().for_each(Vec::dedup);
        Self { items, reach }
    }

    pub(super) fn remove(&mut self, classes: &[usize]) {
        let mut kept = 0..;
        let numbers: Vec<_> = self
            .items
            .iter()
            .map(|(class, _)| (!classes.contains(class)).then(|| kept.next()).flatten())
            .collect();
        self.items.retain(|(class, _)| !classes.contains(class));
        for reach in &mut self.reach {
            reach.retain_mut(|item| numbers[usize::from(*item)].map(|number| *item = number).is_some());
        }
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(super) fn class(&self, item: usize) -> usize {
        self.items[item].0
    }

    pub(super) fn cores(&self, item: usize) -> impl Iterator<Item = LineSet> {
        cores_of(self.items[item].1[0])
    }

    pub(super) fn reach(&self, core: LineSet) -> impl Iterator<Item = usize> {
        self.reach[usize::from(core)].iter().map(|&item| item.into())
    }

    /// The first that has `core`, which must reach it.
    pub(super) fn image(&self, item: usize, core: LineSet) -> LineSet {
        *self.items[item].1.iter().find(|&&image| image & core == core).expect("the core reaches the item")
    }
}

/// Cores in numbered positions, and what they reach.
struct Selection<'a> {
    items: &'a Items,
    sizes: &'a [u32],
    cores: Vec<LineSet>,
    /// For each item, how many cores reach it, and the sum of their positions.
    reached: Vec<(usize, usize)>,
    /// For each position, the items that no other core reaches. For each class, those that none does.
    alone: Vec<u32>,
    missed: Vec<u32>,
    /// The sets in the classes with a missed item.
    loss: u32,
}

impl Selection<'_> {
    fn add(&mut self, position: usize) {
        for item in self.items.reach(self.cores[position]) {
            let (count, sum) = self.reached[item];
            self.reached[item] = (count + 1, sum + position);
            if count == 0 {
                let class = self.items.class(item);
                self.alone[position] += 1;
                self.missed[class] -= 1;
                self.loss -= if self.missed[class] == 0 { self.sizes[class] } else { 0 };
            } else if count == 1 {
                self.alone[sum] -= 1;
            }
        }
    }

    fn remove(&mut self, position: usize) {
        for item in self.items.reach(self.cores[position]) {
            let (count, sum) = (self.reached[item].0 - 1, self.reached[item].1 - position);
            self.reached[item] = (count, sum);
            if count == 0 {
                let class = self.items.class(item);
                self.loss += if self.missed[class] == 0 { self.sizes[class] } else { 0 };
                self.missed[class] += 1;
                self.alone[position] -= 1;
            } else if count == 1 {
                self.alone[sum] += 1;
            }
        }
    }

    /// The position of the core that is least missed, other than `spared`.
    fn idlest(&self, spared: Option<usize>) -> usize {
        let positions = (0..self.cores.len()).filter(|&position| Some(position) != spared);
        positions.min_by_key(|&position| self.alone[position]).expect("there is another core")
    }
}

/// One core fewer than `cores`, that leave out as few sets as could be found. `sizes` is by class.
pub(super) fn anneal(items: &Items, sizes: &[u32], cores: &[LineSet]) -> Vec<LineSet> {
    let mut missed = vec![0; sizes.len()];
    (0..items.len()).for_each(|item| missed[items.class(item)] += 1);
    let loss = missed.iter().zip(sizes).filter(|&(&missed, _)| missed > 0).map(|(_, size)| size).sum();
    let mut selection = Selection {
        items,
        sizes,
        cores: cores.to_vec(),
        reached: vec![(0, 0); items.len()],
        alone: vec![0; cores.len()],
        missed,
        loss,
    };
    (0..cores.len()).for_each(|position| selection.add(position));
    // One position stays free, for the core that is being tried.
    let mut free = selection.idlest(None);
    selection.remove(free);
    let chosen =
        |selection: &Selection, free| [&selection.cores[..free], &selection.cores[free + 1..]].concat();
    let mut best = (selection.loss, chosen(&selection, free));
    for swap in (0..SWAPS).take_while(|_| cores.len() > 1) {
        let [first, core, luck] = [0, 1, 2].map(|draw| scrambled(3 * swap + draw) as u32);
        let first = first as usize % items.len();
        let Some(item) = (first..items.len()).chain(0..first).find(|&item| selection.reached[item].0 == 0)
        else {
            break;
        };
        let (before, own) = (selection.loss, items.cores(item).count());
        selection.cores[free] = items.cores(item).nth(core as usize % own).expect("it was counted");
        selection.add(free);
        let dropped = selection.idlest(Some(free));
        selection.remove(dropped);
        if selection.loss <= before + HEAT * luck.trailing_zeros() {
            free = dropped;
        } else {
            selection.add(dropped);
            selection.remove(free);
        }
        if selection.loss < best.0 {
            best = (selection.loss, chosen(&selection, free));
        }
    }
    best.1
}
