//! Runs long work on a thread pool, while this thread shows progress and watches for signals.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::Failure;
use super::args::Progress;
use super::output::{duration, note, percent};
use crate::Monitor;

const POLL: Duration = Duration::from_millis(50);
/// How long work gets to notice that it is cancelled, before the process exits under it.
const GRACE: Duration = Duration::from_millis(500);

static EXIT_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// The last signal that arrived, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on SIGINT and SIGTERM exit with 128 plus their number: at once, or in an orderly way
/// while a [`Supervisor`] runs.
pub(super) fn exit_on_signals() {
    for signal in [SIGINT, SIGTERM] {
        // If this fails, the signal still ends the process in its default way.
        let _ = signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, EXIT_AT_ONCE.clone())
            .and_then(|_| signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize));
    }
}

pub(super) fn thread_pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Failure::usage(format!("cannot start {threads} threads: {error}")))
}

/// What the work has come to, as a [`Supervisor`] reports it several times a second.
pub(super) struct Tick<'a> {
    pub elapsed: Duration,
    /// In seconds, once there is progress to go by.
    pub remaining: Option<f64>,
    /// The work has ended, or is about to be abandoned.
    pub last: bool,
    display: &'a Display,
}

impl Tick<'_> {
    /// A line on stderr that leaves the bar whole.
    pub(super) fn note(&self, text: &str) {
        self.display.bar.suspend(|| note(text));
    }
}

pub(super) struct Supervisor<'a> {
    pub label: String,
    pub progress: Progress,
    pub monitor: &'a Monitor,
    /// Whether the work is pointless once nobody reads stdout.
    pub needs_reader: bool,
}

impl<'a> Supervisor<'a> {
    pub(super) fn new(label: String, progress: Progress, monitor: &'a Monitor) -> Self {
        Self { label, progress, monitor, needs_reader: true }
    }

    pub(super) fn run<T: Send, E: Into<Failure> + Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> Result<T, Failure> {
        self.run_with(pool, work, |_| Ok(()))
    }

    /// An error from `on_tick` stops the work.
    pub(super) fn run_with<T: Send, E: Into<Failure> + Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> Result<T, E> + Send,
        mut on_tick: impl FnMut(&Tick) -> Result<(), Failure>,
    ) -> Result<T, Failure> {
        let (mut display, (sender, receiver)) = (Display::new(self), mpsc::channel());
        EXIT_AT_ONCE.store(false, SeqCst);
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            let (outcome, has_ended) = loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => break (result.map_err(Into::into), true),
                    // The work panicked, which the scope passes on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => break (Err(Failure::silent(2)), true),
                    Err(mpsc::RecvTimeoutError::Timeout) => display.update(self),
                }
                if let Err(failure) = self.check_for_stop().and_then(|()| on_tick(&display.tick(false))) {
                    self.monitor.cancel();
                    break (Err(failure), receiver.recv_timeout(GRACE).is_ok());
                }
            };
            display.finish(self, outcome.is_ok());
            let outcome = on_tick(&display.tick(true)).and(outcome);
            if let (Err(failure), false) = (&outcome, has_ended) {
                failure.message.iter().for_each(note);
                std::process::exit(failure.code.into());
            }
            outcome
        });
        EXIT_AT_ONCE.store(true, SeqCst);
        outcome.and_then(|value| check_for_signal().map(|()| value))
    }

    fn check_for_stop(&self) -> Result<(), Failure> {
        check_for_signal()?;
        if self.needs_reader && reader_has_left() { Err(Failure::silent(0)) } else { Ok(()) }
    }
}

fn check_for_signal() -> Result<(), Failure> {
    match SIGNAL.load(SeqCst) {
        0 => Ok(()),
        signal => Err(Failure::silent(128 + signal as u8)),
    }
}

/// Whether stdout is a pipe that has been closed. A write would tell, but the next may be hours off.
#[cfg(unix)]
fn reader_has_left() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok() && watched[0].revents().contains(PollFlags::ERR)
}

#[cfg(not(unix))]
fn reader_has_left() -> bool {
    false
}

/// The bar, or the plain lines that stand in for it.
struct Display {
    bar: ProgressBar,
    plain: bool,
    start: Instant,
    /// Where resumed work began.
    first_fraction: f64,
    remaining: Option<f64>,
    /// When the next update is due.
    due: Duration,
}

impl Display {
    fn new(supervisor: &Supervisor) -> Self {
        let plain = supervisor.progress == Progress::Always && ProgressDrawTarget::stderr().is_hidden();
        let (first_fraction, due) = (supervisor.monitor.fraction(), Duration::from_secs(1));
        Self {
            bar: ProgressBar::hidden(),
            plain,
            start: Instant::now(),
            first_fraction,
            remaining: None,
            due,
        }
    }

    fn tick(&self, last: bool) -> Tick<'_> {
        Tick { elapsed: self.start.elapsed(), remaining: self.remaining, last, display: self }
    }

    fn update(&mut self, supervisor: &Supervisor) {
        let (elapsed, fraction) = (self.start.elapsed(), supervisor.monitor.fraction());
        if elapsed < self.due {
            return;
        }
        // The mean rate so far, which is steady because the work is done in an evenly mixed order.
        let gained = fraction - self.first_fraction;
        self.remaining = (gained > 0.0).then(|| elapsed.as_secs_f64() * (1.0 - fraction) / gained);
        let whole_seconds = |seconds: f64| duration(seconds.max(1.0).round()).replace(".00", "");
        let eta = self.remaining.map_or("unknown".into(), whole_seconds);
        let status = format!("{} in {}, ETA {eta}", percent(fraction), whole_seconds(elapsed.as_secs_f64()));
        if self.plain {
            note(format!("{}: {status}", supervisor.label));
            self.due = elapsed + elapsed.min(Duration::from_secs(60));
        } else if supervisor.progress != Progress::Never && io::stderr().is_terminal() {
            if self.bar.is_hidden() {
                let style = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}")
                    .expect("the template is valid");
                self.bar = ProgressBar::new(1000).with_style(style).with_prefix(supervisor.label.clone());
            }
            self.bar.set_position((fraction * 1000.0) as u64);
            self.bar.set_message(status);
            self.due = elapsed + Duration::from_millis(250);
        }
    }

    fn finish(&self, supervisor: &Supervisor, succeeded: bool) {
        self.bar.finish_and_clear();
        if self.plain && succeeded {
            note(format!("{}: 100% in {}", supervisor.label, duration(self.start.elapsed().as_secs_f64())));
        }
    }
}
