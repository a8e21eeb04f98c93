//! When a walk should leap. Time is in nanoseconds, reckoned from the work done.

/// The solver takes about this long for a solution at best, so plain search that is quicker is left alone.
const WORTH_OF_A_SOLUTION: u64 = 2000;
/// How far plain search may fall behind that before a leap.
const LEAST_PATIENCE: u64 = 5_000_000;
const MOST_PATIENCE: u64 = 100_000_000;
/// However well leaps are doing, plain search gets another turn after this.
const LONGEST_RUN_OF_LEAPS: u64 = 500_000_000;

#[derive(Clone, Copy, Debug, Default)]
struct Work {
    nanoseconds: u64,
    solutions: u64,
}

impl Work {
    fn add(&mut self, nanoseconds: u64, solutions: u64) {
        self.nanoseconds += nanoseconds;
        self.solutions += solutions;
    }

    fn is_quicker_than(self, other: Self) -> bool {
        u128::from(self.nanoseconds) * u128::from(other.solutions)
            < u128::from(other.nanoseconds) * u128::from(self.solutions)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pace {
    /// The latest turn of plain search, and the leaps since.
    plain: Work,
    leaps: Work,
    behind: u64,
    patience: u64,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self::with_patience(LEAST_PATIENCE)
    }

    /// With none at all, it always leaps.
    pub(super) fn with_patience(patience: u64) -> Self {
        Self { plain: Work::default(), leaps: Work::default(), behind: 0, patience }
    }

    pub(super) fn is_time_to_leap(&self) -> bool {
        self.behind >= self.patience
    }

    pub(super) fn note_plain(&mut self, nanoseconds: u64, solutions: u64) {
        self.plain.add(nanoseconds, solutions);
        self.behind = (self.behind + nanoseconds).saturating_sub(solutions * WORTH_OF_A_SOLUTION);
    }

    pub(super) fn note_leap(&mut self, nanoseconds: u64, solutions: u64) {
        self.leaps.add(nanoseconds, solutions);
        let are_paying = self.leaps.is_quicker_than(self.plain);
        if self.patience == 0
            || (are_paying && solutions > 0 && self.leaps.nanoseconds < LONGEST_RUN_OF_LEAPS)
        {
            return;
        }
        // Where leaps are no help, they get at most about half of the time.
        let patience = if are_paying { 0 } else { self.leaps.nanoseconds };
        *self = Self::with_patience(patience.clamp(LEAST_PATIENCE, MOST_PATIENCE));
    }
}
