//! Covers row sets with few families, by a seeded local search in integers.
//!
//! An *item* is a set, any of whose images may stand for it. Items join one at a time. When one finds no
//! place, the search swaps cores for a while, and only then adds a family. So one pass gives a covering
//! of every prefix of the items.

use crate::bits::{below, members, scrambled};
use crate::numbering::lines::LineSet;

/// The most members of a family: one for each slot of a vector.
pub(crate) const MEMBERS: usize = 16;
/// The swaps that are tried before a family is added.
const SWAPS: usize = 1000;

/// Row sets that are each the core and two more rows, or all their rows if they have fewer.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub core: LineSet,
    pub members: Vec<LineSet>,
}

/// Families for the first `items` items.
pub(super) struct Covering {
    pub items: usize,
    pub families: Vec<Family>,
}

struct Search {
    /// For each item, its cores.
    cores: Vec<Vec<LineSet>>,
    /// For each core, the items that it reaches, in order, each with its least image that has the core.
    reach: Vec<Vec<(usize, LineSet)>>,
    /// How many items have joined.
    items: usize,
    chosen: Vec<LineSet>,
    /// For each item, how many chosen cores reach it, and a weight that grows while it has no place.
    reached: Vec<u32>,
    weights: Vec<u64>,
    draws: u64,
}

/// Coverings of ever longer prefixes of `items`, each with one more family. The sets are of `len` rows.
pub(super) fn coverings<I: Iterator<Item = LineSet>>(
    items: &[LineSet],
    len: usize,
    images: impl Fn(LineSet) -> I,
) -> Vec<Covering> {
    let mut search = Search::new(items, len, images);
    let mut coverings: Vec<Covering> = Vec::new();
    for item in 0..items.len() {
        search.items = item + 1;
        search.weights.fill(1);
        let before = search.chosen.clone();
        let has_room = item < MEMBERS * before.len();
        let families = match has_room.then(|| search.repair()).flatten() {
            Some(families) => coverings.pop().map(|_| families),
            None => {
                search.choose(before);
                search.add(search.best_core(item));
                search.assign().ok()
            }
        };
        coverings.push(Covering {
            items: item + 1,
            families: families.expect("a new core has room for its item"),
        });
    }
    coverings
}

fn cores_of(set: LineSet) -> Vec<LineSet> {
    let without = |a: usize| members(u64::from(set) & below(a)).map(move |b| set ^ 1 << a ^ 1 << b);
    if set.count_ones() < 2 { vec![0] } else { members(set).flat_map(without).collect() }
}

impl Search {
    fn new<I: Iterator<Item = LineSet>>(
        items: &[LineSet],
        len: usize,
        images: impl Fn(LineSet) -> I,
    ) -> Self {
        let mut reach = vec![Vec::<(usize, LineSet)>::new(); 1 << len];
        for (item, &set) in items.iter().enumerate() {
            for image in images(set) {
                for core in cores_of(image) {
                    match &mut reach[usize::from(core)][..] {
                        [.., (last, least)] if *last == item => *least = image.min(*least),
                        _ => reach[usize::from(core)].push((item, image)),
                    }
                }
            }
        }
        let (cores, reached, weights) =
            (items.iter().map(|&set| cores_of(set)).collect(), vec![0; items.len()], vec![1; items.len()]);
        Self { cores, reach, items: 0, chosen: Vec::new(), reached, weights, draws: 0 }
    }

    fn reach(&self, core: LineSet) -> impl Iterator<Item = (usize, LineSet)> {
        self.reach[usize::from(core)].iter().copied().take_while(|&(item, _)| item < self.items)
    }

    /// The weight of the items that `core` reaches, and that exactly `times` chosen cores do.
    fn weight(&self, core: LineSet, times: u32) -> u64 {
        self.reach(core).map(|(item, _)| u64::from(self.reached[item] == times) * self.weights[item]).sum()
    }

    /// Ties go to the core that reaches most, and then to the last.
    fn best_core(&self, item: usize) -> LineSet {
        let merit = |&core: &LineSet| (self.weight(core, 0), self.reach[usize::from(core)].len());
        self.cores[item].iter().copied().max_by_key(merit).expect("every set has a core")
    }

    fn add(&mut self, core: LineSet) {
        self.reach[usize::from(core)].iter().for_each(|&(item, _)| self.reached[item] += 1);
        self.chosen.push(core);
    }

    fn choose(&mut self, cores: Vec<LineSet>) {
        self.chosen.clear();
        self.reached.fill(0);
        cores.into_iter().for_each(|core| self.add(core));
    }

    fn draw(&mut self, bound: usize) -> usize {
        self.draws += 1;
        (scrambled(self.draws) % bound as u64) as usize
    }

    /// Swaps cores until every item has a place.
    fn repair(&mut self) -> Option<Vec<Family>> {
        for _ in 0..SWAPS {
            let left_out: Vec<_> = (0..self.items).filter(|&item| self.reached[item] == 0).collect();
            left_out.iter().for_each(|&item| self.weights[item] += 1);
            let core = if left_out.is_empty() {
                match self.assign() {
                    Ok(families) => return Some(families),
                    // All are reached, but some families are too large.
                    Err(item) => {
                        let choice = self.draw(self.cores[item].len());
                        self.cores[item][choice]
                    }
                }
            } else {
                let choice = self.draw(left_out.len());
                self.best_core(left_out[choice])
            };
            self.add(core);
            let least_missed =
                (0..self.chosen.len() - 1).min_by_key(|&index| self.weight(self.chosen[index], 1));
            let dropped = self.chosen.remove(least_missed.expect("there was room, so there was a core"));
            self.reach[usize::from(dropped)].iter().for_each(|&(item, _)| self.reached[item] -= 1);
        }
        None
    }

    /// Gives each item a family, by augmenting paths, or else names one that is left without.
    fn assign(&self) -> Result<Vec<Family>, usize> {
        let mut options = vec![Vec::new(); self.items];
        for (family, &core) in self.chosen.iter().enumerate() {
            self.reach(core).for_each(|(item, _)| options[item].push(family));
        }
        let mut seats = vec![Vec::new(); self.chosen.len()];
        if let Some(item) = (0..self.items)
            .find(|&item| !seat(item, &options, &mut seats, &mut vec![false; self.chosen.len()]))
        {
            return Err(item);
        }
        let family = |(&core, items): (&LineSet, Vec<usize>)| {
            let members = self.reach(core).filter(|(item, _)| items.contains(item)).map(|(_, image)| image);
            Family { core, members: members.collect() }
        };
        Ok(self.chosen.iter().zip(seats).map(family).collect())
    }
}

/// Finds `item` a seat in the first of its families that has one, or else moves another item on.
fn seat(item: usize, options: &[Vec<usize>], seats: &mut [Vec<usize>], visited: &mut [bool]) -> bool {
    if let Some(&family) = options[item].iter().find(|&&family| seats[family].len() < MEMBERS) {
        seats[family].push(item);
        return true;
    }
    for &family in &options[item] {
        if !std::mem::replace(&mut visited[family], true)
            && let Some(freed) =
                (0..MEMBERS).find(|&index| seat(seats[family][index], options, seats, visited))
        {
            seats[family][freed] = item;
            return true;
        }
    }
    false
}
