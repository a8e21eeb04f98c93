//! Runs long work on a thread pool, while this thread shows progress and watches for signals.

use std::sync::mpsc;
use std::time::Duration;

use nq_fast::{Cause, Event, Monitor};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::failure::Failure;
use super::output::{duration, note, percent};
use super::progress::Display;
use super::signals;
use crate::cli::args::Progress;

const POLL: Duration = Duration::from_millis(50);
/// How long work gets to notice that it is cancelled, before the process exits under it.
const GRACE: Duration = Duration::from_millis(500);
const SAVING_GRACE: Duration = Duration::from_secs(60);

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Failure::usage(format!("cannot start {threads} threads: {error}")))
}

/// What the work has come to, as a [`Supervisor`] reports it several times a second.
pub(crate) struct Tick<'a> {
    pub elapsed: Duration,
    /// In seconds, once there is progress to go by.
    pub remaining: Option<f64>,
    display: &'a Display,
}

impl<'a> Tick<'a> {
    fn new(display: &'a Display) -> Self {
        Self { elapsed: display.elapsed(), remaining: display.remaining, display }
    }

    /// A line on stderr that leaves the bar whole.
    pub(crate) fn note(&self, text: &str) {
        self.display.note(text);
    }
}

pub(crate) struct Supervisor<'a> {
    pub label: String,
    pub progress: Progress,
    pub monitor: &'a Monitor,
    /// Whether the work is pointless once nobody reads stdout.
    pub needs_reader: bool,
    /// Whether it saves when it is cancelled, and so must be waited for.
    pub saves: bool,
}

impl<'a> Supervisor<'a> {
    pub(crate) fn new(label: String, progress: Progress, monitor: &'a Monitor) -> Self {
        Self { label, progress, monitor, needs_reader: true, saves: false }
    }

    pub(crate) fn run<T: Send, E: Into<Failure> + Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> Result<T, Failure> {
        self.run_with(pool, work, |_| ())
    }

    pub(crate) fn run_with<T: Send, E: Into<Failure> + Send>(
        &self,
        pool: &ThreadPool,
        work: impl FnOnce() -> Result<T, E> + Send,
        mut on_tick: impl FnMut(&Tick),
    ) -> Result<T, Failure> {
        let mut display = Display::new(self.label.clone(), self.progress);
        let (sender, receiver) = mpsc::channel();
        signals::defer(true);
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            let (outcome, has_ended) = loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => break (result.map_err(Into::into), true),
                    // The work panicked, which the scope passes on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => break (Err(Failure::silent(2)), true),
                    Err(mpsc::RecvTimeoutError::Timeout) => self.relay_events(&mut display),
                }
                display.update(self.monitor.fraction());
                on_tick(&Tick::new(&display));
                if let Err(failure) = self.check_for_stop() {
                    self.monitor.cancel();
                    break self.wind_down(failure, &receiver, &display);
                }
            };
            self.relay_events(&mut display);
            display.finish(outcome.is_ok());
            if let (Err(failure), false) = (&outcome, has_ended) {
                failure.message.iter().for_each(note);
                signals::pass_on(failure.code);
                std::process::exit(failure.code.into());
            }
            outcome
        });
        signals::defer(false);
        outcome.and_then(|value| signals::check().map(|()| value))
    }

    /// Waits for cancelled work. Returns why it stopped, and whether it has.
    fn wind_down<T, E: Into<Failure>>(
        &self,
        stop: Failure,
        receiver: &mpsc::Receiver<Result<T, E>>,
        display: &Display,
    ) -> (Result<T, Failure>, bool) {
        let ending = receiver.recv_timeout(if self.saves { SAVING_GRACE } else { GRACE });
        match ending.map(|result| result.map_err(Into::into)) {
            Ok(Err(failure)) if self.saves && failure.cause != Some(Cause::Cancelled) => (Err(failure), true),
            Ok(_) if self.saves => {
                let fraction = self.monitor.fraction();
                display.note(&match fraction > display.first_fraction {
                    true => format!("saved at {}; the same command resumes", percent(fraction)),
                    false => "stopped before any more work was finished".into(),
                });
                (Err(stop), true)
            }
            ending => (Err(stop), ending.is_ok()),
        }
    }

    fn relay_events(&self, display: &mut Display) {
        for event in self.monitor.take_events() {
            match event {
                Event::Resumed { fraction, seconds, .. } => {
                    display.first_fraction = fraction;
                    display.note(&format!("resuming at {} after {}", percent(fraction), duration(seconds)));
                }
                Event::Warning(warning) => display.note(&format!("warning: {warning}")),
                _ => {}
            }
        }
    }

    fn check_for_stop(&self) -> Result<(), Failure> {
        signals::check()?;
        if self.needs_reader && reader_has_left() { Err(Failure::silent(0)) } else { Ok(()) }
    }
}

/// Whether stdout has been closed or hung up. A write would tell, but the next may be hours off.
#[cfg(unix)]
fn reader_has_left() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = std::io::stdout();
    // macOS reports nothing at all unless some event is asked for.
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
fn reader_has_left() -> bool {
    false
}
