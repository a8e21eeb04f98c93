//! Covers row sets with few families, and puts their classes in order.
//!
//! A slice needs the sets of its own class and of all earlier ones. So the order is made from the end: take
//! a family away, choose the other cores again, and let the classes that have lost their seats come last.
//! Then the slices before them make do with one family fewer.

use super::anneal::{Items, anneal};
use crate::split::numbering::lines::LineSet;

/// The most members of a family: one for each slot of a vector.
pub(crate) const MEMBERS: usize = 16;

/// Row sets that are each the core and two more rows, or all their rows if they have fewer.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub core: LineSet,
    pub members: Vec<LineSet>,
}

/// Some classes that are next to each other in the order.
pub(super) struct Stage {
    pub classes: Vec<usize>,
    /// For each demand, families that have these classes and all the earlier ones.
    pub families: Vec<Vec<Family>>,
}

/// Items that need families of their own: one colour's partners.
pub(super) struct Demand {
    pub items: Items,
    /// How much less one of its families costs.
    pub cheapness: u32,
}

/// What comes of taking one family away from a demand. The least is the one to choose.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Saving {
    loss: u32,
    demand: usize,
    cores: Vec<LineSet>,
    lost_classes: Vec<usize>,
}

/// The stages in order. `sizes` has the number of sets in each class.
pub(super) fn stages(sizes: &[u32], mut demands: Vec<Demand>) -> Vec<Stage> {
    let mut cores: Vec<_> = demands.iter().map(|demand| enough_cores(&demand.items)).collect();
    let mut stages = Vec::new();
    while !demands[0].items.is_empty() {
        let with_one_fewer = |(demand, Demand { items, cheapness }): (usize, &Demand)| {
            let fewer = anneal(items, sizes, &cores[demand]);
            let (_, lost_classes) = Seats::fill(items, &fewer);
            let lost_sets: u32 = lost_classes.iter().map(|&class| sizes[class]).sum();
            let loss = lost_sets * cheapness * cores[demand].len() as u32;
            Saving { loss, demand, cores: fewer, lost_classes }
        };
        let saving = demands.iter().enumerate().map(with_one_fewer).min().expect("there is a demand");
        if !saving.lost_classes.is_empty() {
            let families =
                demands.iter().zip(&cores).map(|(demand, cores)| families(&demand.items, cores)).collect();
            demands.iter_mut().for_each(|demand| demand.items.remove(&saving.lost_classes));
            stages.push(Stage { classes: saving.lost_classes, families });
        }
        cores[saving.demand] = saving.cores;
    }
    stages.reverse();
    stages
}

/// Cores with a seat for every item, chosen greedily.
fn enough_cores(items: &Items) -> Vec<LineSet> {
    let (mut cores, mut waiting) = (Vec::new(), vec![true; items.len()]);
    while let Some(item) = waiting.iter().position(|&waits| waits) {
        let others = |core: LineSet| {
            items.reach(core).filter(|&other| waiting[other]).take(MEMBERS).collect::<Vec<_>>()
        };
        let core = items.cores(item).max_by_key(|&core| others(core).len()).expect("every set has a core");
        others(core).into_iter().for_each(|item| waiting[item] = false);
        cores.push(core);
    }
    cores
}

/// The cores must have a seat for every item.
fn families(items: &Items, cores: &[LineSet]) -> Vec<Family> {
    let (seats, lost) = Seats::fill(items, cores);
    assert!(lost.is_empty(), "a class has no family");
    let family = |(&core, mut seated): (&LineSet, Vec<usize>)| {
        seated.sort_unstable();
        Family { core, members: seated.into_iter().map(|item| items.image(item, core)).collect() }
    };
    cores.iter().zip(seats.seated).map(family).collect()
}

/// A matching of items to families.
struct Seats {
    /// For each item, the families that could have it; and for each family, its items.
    options: Vec<Vec<usize>>,
    seated: Vec<Vec<usize>>,
}

impl Seats {
    /// Seats class after class, whole or not at all, from the last. Returns also those left without.
    fn fill(items: &Items, cores: &[LineSet]) -> (Self, Vec<usize>) {
        let mut seats =
            Self { options: vec![Vec::new(); items.len()], seated: vec![Vec::new(); cores.len()] };
        for (family, &core) in cores.iter().enumerate() {
            items.reach(core).for_each(|item| seats.options[item].push(family));
        }
        let (all, mut lost): (Vec<_>, _) = ((0..items.len()).rev().collect(), Vec::new());
        for class in all.chunk_by(|&a, &b| items.class(a) == items.class(b)) {
            if !class.iter().all(|&item| seats.seat(item, &mut vec![false; cores.len()])) {
                seats.seated.iter_mut().for_each(|seated| seated.retain(|item| !class.contains(item)));
                lost.push(items.class(class[0]));
            }
        }
        (seats, lost)
    }

    /// Finds `item` a seat in the first of its families that has one, or else moves another item on.
    fn seat(&mut self, item: usize, visited: &mut [bool]) -> bool {
        if let Some(&family) = self.options[item].iter().find(|&&family| self.seated[family].len() < MEMBERS)
        {
            self.seated[family].push(item);
            return true;
        }
        for option in 0..self.options[item].len() {
            let family = self.options[item][option];
            if !std::mem::replace(&mut visited[family], true)
                && let Some(freed) =
                    (0..MEMBERS).find(|&index| self.seat(self.seated[family][index], visited))
            {
                self.seated[family][freed] = item;
                return true;
            }
        }
        false
    }
}
