//! The search itself, for any step.
//!
//! Each depth has a batch of boards. A pass gives every board in it the lowest move that it has not tried, sends on the
//! children that have hope, and keeps the parents with moves left. No branch depends on a single board, so solutions
//! come out of order.

use super::step::{Step, UNTRIED};
use crate::base::simd::{Batch, Masks, Simd, vectorised};

/// The words that a field of a batch collects before its boards are searched.
const BATCH: usize = 512;
/// Those that may wait for more to join them, since a short pass wastes its set-up.
const LEFT_OVER: usize = 128;

/// What becomes of the boards that have made every step.
pub(super) trait Finish<const FIELDS: usize> {
    /// Takes boards out of the batch, until at most `left_over` words remain in a field.
    fn take(&mut self, boards: &mut Batch<FIELDS>, left_over: usize);

    /// It is asked about once for each batch.
    fn is_stopped(&mut self) -> bool {
        false
    }
}

#[derive(Default)]
struct Level<const FIELDS: usize> {
    boards: Batch<FIELDS>,
    /// The moves made from here, times the words of a lane. One adds at most 2, so it cannot wrap in a search that ends.
    work: u64,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Levels<const FIELDS: usize>(Vec<Level<FIELDS>>);

impl<const FIELDS: usize> Levels<FIELDS> {
    /// Makes `steps` from each of `starts`, which must have a move to make.
    pub(super) fn search<S: Simd, const WIDE: bool>(
        &mut self,
        masks: Masks<S, WIDE>,
        steps: &[impl Step<FIELDS>],
        starts: &[[u64; FIELDS]],
        finish: &mut dyn Finish<FIELDS>,
    ) {
        if self.0.len() <= steps.len() {
            self.0.resize_with(steps.len() + 1, Level::default);
        }
        for level in &mut self.0[..=steps.len()] {
            level.boards.clear();
            level.work = 0;
        }
        let mut fields = self.0[0].boards.overwrite(starts.len() * Masks::<S, WIDE>::WORDS);
        for (lane, start) in starts.iter().enumerate() {
            for (field, &mask) in fields.iter_mut().zip(start) {
                masks.write(field, lane, mask);
            }
        }
        for depth in 0..=steps.len() {
            drain(masks, &steps[depth..], &mut self.0[depth..], 0, finish);
        }
    }

    /// How many moves the last search made at this depth.
    pub(super) fn moves_made<S: Simd, const WIDE: bool>(&self, _: Masks<S, WIDE>, depth: usize) -> u64 {
        self.0[depth].work / Masks::<S, WIDE>::WORDS as u64
    }
}

/// Searches the boards of the first level until at most `left_over` remain. Some of their descendants remain in the
/// later ones.
fn drain<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    steps: &[impl Step<FIELDS>],
    levels: &mut [Level<FIELDS>],
    left_over: usize,
    finish: &mut dyn Finish<FIELDS>,
) {
    let (level, below) = levels.split_first_mut().expect("there is a level for each step, and one more");
    let Some((step, later_steps)) = steps.split_first() else {
        return finish.take(&mut level.boards, left_over);
    };
    while level.boards.len() > left_over && !finish.is_stopped() {
        vectorised!(masks.0, {
            let (step, children) = (*step, &mut below[0].boards);
            while level.boards.len() > left_over && children.len() < BATCH {
                level.work += level.boards.len() as u64;
                let mut children = children.append(level.boards.len());
                pass(
                    masks,
                    &mut level.boards,
                    #[inline(always)]
                    |parents, moves, lanes| {
                        let made = step.make(masks, parents, moves);
                        children.push(masks.0, made.boards, lanes & masks.nonzero(made.hope));
                    },
                );
            }
        });
        drain(masks, later_steps, below, LEFT_OVER, finish);
    }
}

/// The ways to finish boards that are at the last step of a count. It takes them out as [`Finish::take`] does.
pub(super) fn count_endings<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    step: impl Step<FIELDS>,
    boards: &mut Batch<FIELDS>,
    left_over: usize,
) -> u64 {
    // Each board has at most 2^6 moves, with 2^12 endings each, so even all of them fit one lane.
    assert!(boards.len() < 1 << 14);
    vectorised!(masks.0, {
        let mut sums = masks.splat(0);
        while boards.len() > left_over {
            pass(
                masks,
                boards,
                #[inline(always)]
                |parents, moves, lanes| {
                    sums = masks.add(sums, masks.only(step.endings(masks, parents, moves), lanes))
                },
            );
        }
        masks.sum(sums)
    })
}

/// Takes one move from each board. `visit` gets a vector of boards, their moves, and the set of lanes that hold one.
#[inline(always)]
fn pass<S: Simd, const WIDE: bool, const FIELDS: usize>(
    masks: Masks<S, WIDE>,
    boards: &mut Batch<FIELDS>,
    mut visit: impl FnMut([S::Vector; FIELDS], S::Vector, u32),
) {
    let mut boards = boards.sieve();
    while let Some((mut parents, lanes)) = boards.next(masks.0) {
        let moves = masks.lowest_bit(parents[UNTRIED]);
        visit(parents, moves, lanes);
        parents[UNTRIED] = masks.xor(parents[UNTRIED], moves);
        boards.keep(masks.0, parents, lanes & masks.nonzero(parents[UNTRIED]));
    }
}
