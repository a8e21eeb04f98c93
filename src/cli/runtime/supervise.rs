//! Runs long work on a thread pool, while this thread shows progress and watches for signals.

use std::sync::mpsc;
use std::time::Duration;

use nq_fast::{Event, Monitor};
use rayon::ThreadPoolBuilder;

use super::failure::Failure;
use super::output::{duration, note, percent};
use super::progress::Display;
use super::signals;
use crate::cli::args::{Common, Progress};
use crate::cli::machine;

const POLL: Duration = Duration::from_millis(50);
/// How long work gets to notice that it is cancelled, before the process exits under it.
const GRACE: Duration = Duration::from_millis(500);
const SAVING_GRACE: Duration = Duration::from_secs(60);

/// What becomes of work that is no longer wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stake {
    /// Its result goes to stdout, so it ends once nobody reads that.
    Output,
    /// It ends only by a signal.
    Verdict,
    /// The caller has something to save, so it must be waited for.
    Results,
    /// The same, for work that saves itself.
    Checkpoint,
}

pub(crate) struct Supervisor {
    pub label: String,
    pub progress: Progress,
    pub threads: usize,
    pub stake: Stake,
    /// What else to try, if the work will never end. It follows a sentence.
    pub way_out: &'static str,
}

impl Common {
    pub(crate) fn supervisor(&self, label: impl Into<String>) -> Supervisor {
        let threads = machine::useful_threads(self.threads());
        Supervisor {
            label: label.into(),
            progress: self.progress,
            threads,
            stake: Stake::Output,
            way_out: "",
        }
    }
}

impl Supervisor {
    pub(crate) fn run<T: Send, E: Into<Failure> + Send>(
        &self,
        work: impl FnOnce(&Monitor) -> Result<T, E> + Send,
    ) -> Result<T, Failure> {
        self.run_with(work, |_| ())
    }

    /// `on_tick` is called several times a second.
    pub(crate) fn run_with<T: Send, E: Into<Failure> + Send>(
        &self,
        work: impl FnOnce(&Monitor) -> Result<T, E> + Send,
        mut on_tick: impl FnMut(&Display),
    ) -> Result<T, Failure> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool =
            pool.map_err(|error| Failure::usage(format!("cannot start {} threads: {error}", self.threads)))?;
        let monitor = &Monitor::new();
        let mut display = Display::new(self.label.clone(), self.progress);
        let (sender, receiver) = mpsc::channel();
        let deferral = signals::defer();
        let outcome = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(monitor))));
            let (outcome, has_ended) = loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => break (result.map_err(Into::into), true),
                    // The work panicked, which the scope passes on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => break (Err(Failure::silent(2)), true),
                    Err(mpsc::RecvTimeoutError::Timeout) => relay_events(monitor, &mut display, self.way_out),
                }
                display.update(monitor.fraction(), monitor.row());
                on_tick(&display);
                if let Err(failure) = self.check_for_stop() {
                    monitor.cancel();
                    break self.wind_down(failure, &receiver, monitor, &display);
                }
            };
            relay_events(monitor, &mut display, self.way_out);
            display.finish(outcome.is_ok());
            if let (Err(failure), false) = (&outcome, has_ended) {
                failure.message.iter().for_each(note);
                signals::pass_on(failure.code);
                std::process::exit(failure.code.into());
            }
            outcome
        });
        drop(deferral);
        outcome.and_then(|value| signals::check().map(|()| value))
    }

    /// Waits for cancelled work. Returns why it stopped, and whether it has.
    fn wind_down<T, E: Into<Failure>>(
        &self,
        stop: Failure,
        receiver: &mpsc::Receiver<Result<T, E>>,
        monitor: &Monitor,
        display: &Display,
    ) -> (Result<T, Failure>, bool) {
        let saves = self.stake == Stake::Checkpoint;
        let ending =
            receiver.recv_timeout(if saves || self.stake == Stake::Results { SAVING_GRACE } else { GRACE });
        match ending.map(|result| result.map_err(Into::into)) {
            Ok(Err(failure)) if saves && failure.message.is_some() => (Err(failure), true),
            Ok(_) if saves => {
                let fraction = monitor.fraction();
                display.note(&match fraction > display.first_fraction {
                    true => format!("saved at {}; the same command resumes", percent(fraction)),
                    false => "stopped before any more work was finished".into(),
                });
                (Err(stop), true)
            }
            ending => (Err(stop), ending.is_ok()),
        }
    }

    fn check_for_stop(&self) -> Result<(), Failure> {
        signals::check()?;
        if self.stake == Stake::Output && reader_has_left() { Err(Failure::silent(0)) } else { Ok(()) }
    }
}

fn relay_events(monitor: &Monitor, display: &mut Display, way_out: &str) {
    for event in monitor.take_events() {
        match event {
            Event::Resumed { fraction, seconds, .. } => {
                display.first_fraction = fraction;
                display.note(&format!("resuming at {} after {}", percent(fraction), duration(seconds)));
            }
            Event::Warning(warning) => display.note(&format!("warning: {warning}")),
            Event::Drawn { distance, .. } => {
                display.note(&format!("estimated distance from uniform: {distance:.4}"))
            }
            Event::OutOfReach if !display.is_endless => {
                display.is_endless = true;
                display.note(&format!(
                    "hint: this count will never end, since it would take thousands of years or more{way_out}"
                ));
            }
            _ => {}
        }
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
