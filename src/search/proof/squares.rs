//! Refutes a position by forced moves, weights and search.
//!
//! A checker repeats the forced moves by itself. Weights are written as one sum of the lines' constraints,
//! from which it repeats the pruning too. So a branch needs only one clause, which says that it fails.

use super::log::{Assumption, Log, Stop};
use crate::base::error::Error;
use crate::base::simd::Single;
use crate::board::Remainder;
use crate::search::lines::{Bound, Crossing, LOOKS_AT_THE_ROOT, LOOKS_ELSEWHERE, crossings, square};
use crate::text::export::{Formula, Line};

/// Where weights are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weighing {
    AtTheRoot,
    Everywhere,
}

/// A position on the way down. The search keeps its own stack, since a board may be thousands of queens deep.
struct Frame {
    free: Vec<Crossing>,
    queens_left: usize,
    scales: Vec<f64>,
    is_weighed: bool,
    /// The first constraint that is this branch's own.
    mark: u64,
}

enum Outlook {
    Refuted,
    Try(Crossing),
}

pub(super) struct Squares<'a> {
    formula: &'a Formula<'a>,
    remainder: &'a Remainder,
    weighing: Weighing,
    open: Vec<Crossing>,
    /// What the numbers in a crossing stand for.
    lines: Vec<Line>,
    bound: Bound<Single>,
    /// By row or column: its free squares, and how often it has been left with none.
    counts: Vec<u32>,
    failures: Vec<u32>,
}

impl<'a> Squares<'a> {
    pub(super) fn new(formula: &'a Formula, remainder: &'a Remainder, weighing: Weighing) -> Self {
        let queens = remainder.rows.len();
        let (open, line_count) = crossings(remainder);
        let mut lines = vec![Line::Row(0); line_count];
        for &crossing in &open {
            let through = Line::through(square(remainder, crossing), remainder.n);
            crossing.into_iter().zip(through).for_each(|(number, line)| lines[usize::from(number)] = line);
        }
        let bound = Bound::new(Single, line_count, &[]);
        Self {
            formula,
            remainder,
            weighing,
            open,
            lines,
            bound,
            counts: vec![0; 2 * queens],
            failures: vec![20; 2 * queens],
        }
    }

    /// Derives that the log's assumptions fail, given that they close the lines which `is_closed` names.
    pub(super) fn refute(&mut self, log: &mut Log, is_closed: impl Fn(Line) -> bool) -> Result<u64, Stop> {
        let is_free =
            |crossing: &&Crossing| !crossing.iter().any(|&line| is_closed(self.lines[usize::from(line)]));
        let mut frames = vec![Frame {
            free: self.open.iter().filter(is_free).copied().collect(),
            queens_left: self.remainder.rows.len(),
            scales: vec![1.0; self.lines.len()],
            is_weighed: false,
            mark: log.mark(),
        }];
        loop {
            let is_root = frames.len() == 1;
            let frame = frames.last_mut().expect("the root returns");
            match self.examine(frame, is_root, log)? {
                Outlook::Try(queen) => {
                    let free = frame.free.iter().copied().filter(|&other| spares(queen, other)).collect();
                    // Once her branch has failed, this one goes on without her square.
                    frame.free.retain(|&other| other != queen);
                    let is_weighed = self.weighing == Weighing::AtTheRoot;
                    let scales = if is_weighed { Vec::new() } else { frame.scales.clone() };
                    let child = Frame {
                        free,
                        queens_left: frame.queens_left - 1,
                        scales,
                        is_weighed,
                        mark: log.mark(),
                    };
                    let variable = self.formula.variable(square(self.remainder, queen));
                    log.assumptions.push(Assumption { variable, value: true });
                    frames.push(child);
                }
                Outlook::Refuted => {
                    log.spend(4 * self.open.len() as u64)?;
                    let clause = log.refute(&[], frame.mark)?;
                    if is_root {
                        return Ok(clause);
                    }
                    log.assumptions.pop();
                    frames.pop();
                }
            }
        }
    }

    /// Makes the forced moves, and weighs the position once.
    fn examine(&mut self, frame: &mut Frame, is_root: bool, log: &mut Log) -> Result<Outlook, Stop> {
        loop {
            if frame.queens_left == 0 {
                let cause = "the proof has met a solution, where the search found none".into();
                return Err(Stop::Failed(Error::CheckFailed(cause)));
            }
            let Some(line) = self.tightest(frame) else { return Ok(Outlook::Refuted) };
            let queen = *frame
                .free
                .iter()
                .find(|crossing| crossing[..2].contains(&line))
                .expect("the line has a square");
            if self.counts[usize::from(line)] == 1 {
                let before = self.counts.clone();
                frame.free.retain(|&other| spares(queen, other));
                frame.queens_left -= 1;
                self.note_failures(frame, &before, queen);
            } else if std::mem::replace(&mut frame.is_weighed, true) {
                return Ok(Outlook::Try(queen));
            } else {
                self.weigh(frame, if is_root { LOOKS_AT_THE_ROOT } else { LOOKS_ELSEWHERE }, log)?;
            }
        }
    }

    /// The row or column with the fewest squares for its failures. `None` if one that needs a queen has none.
    fn tightest(&mut self, frame: &Frame) -> Option<u16> {
        self.counts.fill(0);
        frame
            .free
            .iter()
            .flat_map(|crossing| &crossing[..2])
            .for_each(|&line| self.counts[usize::from(line)] += 1);
        let open = || (0..self.counts.len()).filter(|&line| self.counts[line] > 0);
        let score = |&line: &usize| {
            if self.counts[line] == 1 {
                0
            } else {
                (u64::from(self.counts[line]) << 32) / u64::from(self.failures[line])
            }
        };
        open().min_by_key(score).filter(|_| open().count() == 2 * frame.queens_left).map(|line| line as u16)
    }

    /// Blames the lines that a queen has left without a square, so that later branches try them sooner.
    fn note_failures(&mut self, frame: &Frame, before: &[u32], queen: Crossing) {
        if self.tightest(frame).is_none() {
            let is_emptied =
                |&line: &usize| before[line] > 0 && self.counts[line] == 0 && !queen.contains(&(line as u16));
            (0..before.len())
                .filter(is_emptied)
                .for_each(|line| self.failures[line] = self.failures[line].saturating_add(1));
        }
    }

    fn weigh(&mut self, frame: &mut Frame, patience: i32, log: &mut Log) -> Result<(), Stop> {
        let kept = self.bound.prune(&mut frame.free, &mut frame.scales, 1..=patience);
        // Finding weights is far quicker for each term than checking is.
        log.spend(std::mem::take(&mut self.bound.work) / 8)?;
        if kept < frame.free.len() {
            frame.free.truncate(kept);
            log.spend(16 * self.open.len() as u64)?;
            let weights = self.bound.weights(0..self.lines.len() as u16);
            log.add_up(&self.lines.iter().copied().zip(weights).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

fn spares(queen: Crossing, other: Crossing) -> bool {
    queen.iter().zip(other).all(|(&hers, line)| hers != line)
}
