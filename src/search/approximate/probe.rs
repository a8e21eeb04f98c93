//! A probe: a board that is filled at random, one queen at a time, by the weights of its lines.

use std::ops::ControlFlow;

use super::field::{Field, Lines};
use super::weight::Weight;
use crate::base::bits::members;
use crate::base::error::Error;
use crate::base::monitor::Monitor;
use crate::base::random::Random;
use crate::search::lines::{Crossing, Endgame, Squares};

/// A square has a whole number of tickets, about this many on average, so that its chance is known exactly.
const USUAL_TICKETS: f32 = 65_536.0;
/// Whatever the weights say, every free square gets this many. That keeps the estimate unbiased, and bounds the harm
/// that poor weights can do.
const LEAST_TICKETS: u32 = 1 << 12;

/// What a probe tells, besides its weight.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    None,
    Squares,
    /// One of its solutions, each as likely as another.
    Solution,
}

/// What one probe found.
pub(super) struct Outcome {
    /// One over the chance of its choices.
    pub weight: Weight,
    /// Whether it had any choice to make.
    pub is_random: bool,
    /// Its queens on even rows and even columns, before the endgame.
    pub layer: usize,
    /// The ways to finish it, by how many more such queens they have.
    pub endings: Vec<u64>,
    /// As asked for: its squares, each with the number of endings that use it, or those of its one solution.
    pub squares: Vec<([u16; 2], u64)>,
}

impl Outcome {
    pub(super) fn solutions(&self) -> u64 {
        self.endings.iter().sum()
    }
}

/// One thread's working memory.
pub(super) struct Probe<'a> {
    field: &'a Field,
    detail: Detail,
    endgame_squares: usize,
    lines: Lines,
    /// The free squares of some lines.
    squares: Vec<Crossing>,
    promises: Vec<f32>,
    tickets: Vec<u32>,
    endgame: Endgame<u64>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(field: &'a Field, detail: Detail, endgame_squares: usize) -> Self {
        let endgame = Endgame::new(field.lines());
        Self {
            field,
            detail,
            endgame_squares,
            lines: Lines::default(),
            squares: Vec::new(),
            promises: Vec::new(),
            tickets: Vec::new(),
            endgame,
        }
    }

    #[inline(always)]
    pub(super) fn run(
        &mut self,
        start: &Lines,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<Outcome, Error> {
        monitor.check()?;
        self.lines.copy_from(start);
        let mut outcome = Outcome {
            weight: Weight::ONE,
            is_random: false,
            layer: self.field.given_layer,
            endings: Vec::new(),
            squares: Vec::new(),
        };
        let mut next_balance = Self::next_balance(start.queens_left());
        while self.lines.free_squares > self.endgame_squares {
            if self.lines.queens_left() <= next_balance {
                // A probe of a large board takes seconds.
                if self.lines.queens_left() > 500 {
                    monitor.check()?;
                }
                self.lines.balance(self.field);
                next_balance = Self::next_balance(self.lines.queens_left());
            }
            let Some(line) = self.lines.tightest() else { return Ok(outcome) };
            let (queen, odds) = self.draw(line, random);
            outcome.weight = outcome.weight.times(odds);
            outcome.is_random |= self.squares.len() > 1;
            outcome.layer += usize::from(is_even(queen));
            outcome.squares.extend((self.detail != Detail::None).then(|| (self.field.square(queen), 0)));
            self.lines.place(self.field, queen, &mut self.squares);
        }
        self.finish(&mut outcome, random);
        Ok(outcome)
    }

    /// The weights are balanced again once only this many queens are left. The harm of stale weights adds up with each
    /// queen, so a large board needs more stages.
    fn next_balance(left: usize) -> usize {
        let stages = 16 + left / 500;
        left.saturating_sub((left / stages).max(2))
    }

    /// One of the line's free squares, and one over its chance.
    #[inline(always)]
    fn draw(&mut self, line: u16, random: &mut Random) -> (Crossing, f64) {
        self.squares.clear();
        self.lines.list_free(self.field, line, &mut self.squares);
        self.promises.resize(self.squares.len(), 0.0);
        for (promise, &square) in self.promises.iter_mut().zip(&self.squares) {
            *promise = self.lines.promise(square, line);
        }
        let scale = USUAL_TICKETS * self.squares.len() as f32 / self.promises.iter().sum::<f32>();
        self.tickets.clear();
        // The cast takes what is not a number for 0.
        self.tickets
            .extend(self.promises.iter().map(|promise| ((promise * scale) as u32).max(LEAST_TICKETS)));
        let total: u64 = self.tickets.iter().map(|&tickets| u64::from(tickets)).sum();
        let mut ticket = random.up_to(total);
        let is_drawn =
            |&tickets: &u32| ticket.checked_sub(tickets.into()).map(|rest| ticket = rest).is_none();
        let drawn = self.tickets.iter().position(is_drawn).expect("some square has the ticket");
        (self.squares[drawn], total as f64 / f64::from(self.tickets[drawn]))
    }

    /// Counts the ways to place the last queens.
    fn finish(&mut self, outcome: &mut Outcome, random: &mut Random) {
        self.squares.clear();
        for &row in &self.lines.vacant[0] {
            self.lines.list_free(self.field, row, &mut self.squares);
        }
        let squares = &self.squares;
        let even = squares.iter().rfold(0, |set: u64, &square| set << 1 | u64::from(is_even(square)));
        let mut uses = [0; u64::MOST];
        let (mut endings, mut picked) = (0, 0);
        outcome.endings.resize(self.lines.queens_left() + 1, 0);
        // A call adds 1, so no counter can wrap.
        let _ = self.endgame.search(squares, self.lines.queens_left(), &mut |chosen| {
            outcome.endings[(chosen & even).count_ones() as usize] += 1;
            endings += 1;
            match self.detail {
                Detail::Squares => members(chosen).for_each(|square| uses[square] += 1),
                // Each ending so far stays as likely as another to be the one that is picked.
                Detail::Solution if random.up_to(endings) == 0 => picked = chosen,
                _ => {}
            }
            ControlFlow::<()>::Continue(())
        });
        members(picked).for_each(|square| uses[square] = 1);
        outcome.squares.iter_mut().for_each(|(_, uses)| *uses = endings);
        let used = squares.iter().zip(uses).filter(|&(_, uses)| uses > 0);
        outcome.squares.extend(used.map(|(&square, uses)| (self.field.square(square), uses)));
    }
}

/// The columns' numbers begin at an even one.
fn is_even([row, column, ..]: Crossing) -> bool {
    (row | column) % 2 == 0
}
