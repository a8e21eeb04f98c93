//! Watching and cancelling work from another thread.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use crate::base::clock::Stopwatch;
use crate::base::error::Error;

/// The core time of [`Event::OutOfReach`].
pub(crate) const ENDLESS_SECONDS: f64 = 3.2e11;

/// A handle on running work, to read its progress or cancel it. Clones share one state.
///
/// ```
/// use nq_fast::{Board, Counter, Error, Monitor};
///
/// let monitor = Monitor::new();
/// let counter = Counter::new(Board::new(22)?).monitor(&monitor);
/// let count = std::thread::spawn(move || counter.run());
/// while monitor.fraction() == 0.0 {
///     std::thread::sleep(std::time::Duration::from_millis(10));
/// }
/// monitor.cancel();
/// assert_eq!(count.join().unwrap(), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    /// Every thread polls it, so no write may share its cache line.
    cancelled: CachePadded<AtomicBool>,
    /// The work that this is part of, which can cancel it and gets its warnings.
    whole: Option<Monitor>,
    /// The stretch of that work's progress that this one's stands for.
    share: Option<Range<f64>>,
    /// The time after which it counts as cancelled.
    deadline: Option<(Stopwatch, Duration)>,
    events: Mutex<Vec<Event>>,
    /// The bits of an `f64`.
    fraction: AtomicU64,
    /// Counted from 1, or else 0.
    row: AtomicU64,
}

impl State {
    fn is_overdue(&self) -> bool {
        self.deadline.as_ref().is_some_and(|(clock, time)| clock.elapsed() > *time)
    }
}

/// Something that work has to tell, besides its progress.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A count went on from a checkpoint.
    #[non_exhaustive]
    Resumed {
        /// How much was done already, from 0 to 1.
        fraction: f64,
        /// The wall time that it had taken.
        seconds: f64,
    },
    /// Something is amiss, and the work goes on.
    Warning(String),
    /// A count would take over ten thousand years of a core's time. It goes on all the same.
    OutOfReach,
    /// A [random listing](crate::Lister::random) has ended that was no exact shuffle.
    #[non_exhaustive]
    Drawn {
        /// The estimated distance of each solution's draw from a uniform one, in total variation. It is under 0.001.
        distance: f64,
    },
}

impl Monitor {
    /// A handle that shows no progress and is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// How much of the latest count is done, from 0 to 1, weighted by expected time.
    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.0.fraction.load(Relaxed)).clamp(0.0, 1.0)
    }

    /// The row whose queen a listing is working out, from 0, while it searches for a solution that is hard to reach.
    pub fn row(&self) -> Option<usize> {
        (self.0.row.load(Relaxed) as usize).checked_sub(1)
    }

    pub(crate) fn set_row(&self, row: Option<usize>) {
        self.0.row.store(row.map_or(0, |row| row as u64 + 1), Relaxed);
    }

    /// Makes all work under this monitor, now or later, end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// The events since the last call, oldest first.
    pub fn take_events(&self) -> Vec<Event> {
        std::mem::take(&mut self.events())
    }

    /// One for work whose progress is not that of the whole. Cancelling it leaves this one alone.
    pub(crate) fn without_progress(&self) -> Self {
        Self(Arc::new(State { whole: Some(self.clone()), ..State::default() }))
    }

    /// The same for work that is this stretch of the whole.
    pub(crate) fn part(&self, share: Range<f64>) -> Self {
        Self(Arc::new(State { whole: Some(self.clone()), share: Some(share), ..State::default() }))
    }

    /// One for the same work, which cancels itself after this time.
    pub(crate) fn within(&self, time: Option<Duration>) -> Self {
        let deadline = time.map(|time| (Stopwatch::start(), time));
        Self(Arc::new(State {
            whole: Some(self.clone()),
            share: Some(0.0..1.0),
            deadline,
            ..State::default()
        }))
    }

    /// Whether it is cancelled because its time is up.
    pub(crate) fn is_overdue(&self) -> bool {
        self.chain().any(State::is_overdue)
    }

    /// Its own state, and that of all the work that it is part of.
    fn chain(&self) -> impl Iterator<Item = &State> {
        std::iter::successors(Some(&*self.0), |state| state.whole.as_ref().map(|whole| &*whole.0))
    }

    pub(crate) fn tell(&self, event: Event) {
        match (&self.0.whole, &event) {
            (None, _) => self.events().push(event),
            (Some(whole), Event::Warning(_) | Event::OutOfReach | Event::Drawn { .. }) => whole.tell(event),
            (Some(_), Event::Resumed { .. }) => {}
        }
    }

    fn events(&self) -> MutexGuard<'_, Vec<Event>> {
        // No panic can leave the list half changed.
        self.0.events.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it has been [cancelled](Self::cancel).
    pub fn is_cancelled(&self) -> bool {
        self.chain().any(|state| state.cancelled.load(Relaxed) || state.is_overdue())
    }

    /// The whole only ever gains from its parts, since a resumed one starts ahead of them.
    fn pass_on_progress(&self) {
        if let (Some(whole), Some(share)) = (&self.0.whole, &self.0.share) {
            let fraction = share.start + self.fraction() * (share.end - share.start);
            // The bits of floats that are not negative order as they do.
            whole.0.fraction.fetch_max(fraction.to_bits(), Relaxed);
            whole.pass_on_progress();
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn set(&self, fraction: f64) {
        self.0.fraction.store(fraction.to_bits(), Relaxed);
        self.pass_on_progress();
    }

    /// Sets the progress of a search in lexicographic order from a solution that it has reached.
    pub(crate) fn reach(&self, columns: &[u32]) {
        let n = columns.len() as f64;
        let fraction = columns.iter().take(4).rfold(0.0, |later, &column| (f64::from(column) + later) / n);
        self.set(fraction.max(self.fraction()));
    }

    pub(crate) fn advance(&self, share: f64) {
        let add = |bits| Some((f64::from_bits(bits) + share).to_bits());
        self.0.fraction.fetch_update(Relaxed, Relaxed, add).expect("`add` always gives a value");
        self.pass_on_progress();
    }
}
