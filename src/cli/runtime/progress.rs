//! The progress bar, or the plain lines that stand in for it.

use std::io::stderr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crossterm::execute;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};

use super::output::{can_redraw, duration, note, percent};
use crate::cli::args::Progress;

const BAR_WIDTH: usize = 20;

enum Look {
    Hidden,
    Lines,
    Bar,
    Rows,
}

static IS_DRAWN: AtomicBool = AtomicBool::new(false);

/// Clears the line of progress, if there is one on the screen.
pub(crate) fn erase() {
    if IS_DRAWN.swap(false, Relaxed) {
        let _ = execute!(stderr(), Print('\r'), Clear(ClearType::CurrentLine));
    }
}

pub(crate) struct Display {
    label: String,
    look: Look,
    start: Instant,
    /// Where resumed work began.
    pub first_fraction: f64,
    /// In seconds, once there is progress to go by.
    pub remaining: Option<f64>,
    /// When the next update is due.
    due: Duration,
}

impl Display {
    pub(crate) fn new(label: String, progress: Progress) -> Self {
        let look = match progress {
            Progress::Auto | Progress::Always if can_redraw(stderr()) => Look::Bar,
            Progress::Always => Look::Lines,
            Progress::Rows if can_redraw(stderr()) => Look::Rows,
            _ => Look::Hidden,
        };
        let (start, due) = (Instant::now(), Duration::from_secs(1));
        Self { label, look, start, first_fraction: 0.0, remaining: None, due }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn update(&mut self, fraction: f64, row: Option<usize>) {
        let elapsed = self.elapsed();
        if elapsed < self.due {
            return;
        }
        // The mean rate so far, which is steady because the work is done in an evenly mixed order.
        let gained = fraction - self.first_fraction;
        self.remaining = (gained > 0.0).then(|| elapsed.as_secs_f64() * (1.0 - fraction) / gained);
        let whole_seconds = |seconds: f64| duration(seconds.max(1.0).round()).replace(".00", "");
        let eta = self.remaining.map_or("unknown".into(), whole_seconds);
        let spent = whole_seconds(elapsed.as_secs_f64());
        let status = match row {
            Some(row) => format!("searching row {} after {spent}", row + 1),
            None => format!("{} in {spent}, ETA {eta}", percent(fraction)),
        };
        match self.look {
            Look::Hidden => {}
            Look::Lines => {
                note(format!("{}: {status}", self.label));
                self.due = elapsed + elapsed.min(Duration::from_secs(60));
            }
            Look::Rows if row.is_none() => erase(),
            Look::Bar | Look::Rows => {
                self.draw(Some(fraction).filter(|_| row.is_none()), &status);
                self.due = elapsed + Duration::from_millis(250);
            }
        }
    }

    /// The line stops short of the margin. If it reached it, as the usual progress crates' lines do,
    /// the echo of Ctrl-C would wrap, and the bar could no longer be erased.
    fn draw(&self, fraction: Option<f64>, status: &str) {
        let bar = |done: usize| "█".repeat(done) + &"░".repeat(BAR_WIDTH - done) + " ";
        let bar = fraction.map(|fraction| bar((fraction * BAR_WIDTH as f64) as usize)).unwrap_or_default();
        let line = format!("{} {bar}{status}", self.label);
        let width = terminal_size::terminal_size_of(stderr()).map_or(80, |(width, _)| width.0);
        let line: String = line.chars().take(usize::from(width).saturating_sub(4)).collect();
        let _ = execute!(stderr(), Print('\r'), Clear(ClearType::CurrentLine), Print(line));
        IS_DRAWN.store(true, Relaxed);
    }

    /// A line on stderr that does not run into the bar.
    pub(crate) fn note(&self, text: &str) {
        erase();
        note(text);
    }

    pub(crate) fn finish(&self, succeeded: bool) {
        erase();
        if matches!(self.look, Look::Lines) && succeeded {
            note(format!("{}: 100% in {}", self.label, duration(self.elapsed().as_secs_f64())));
        }
    }
}
