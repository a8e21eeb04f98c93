//! The progress bar, or the plain lines that stand in for it.

use std::cell::Cell;
use std::io::stderr;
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
    bar_is_drawn: Cell<bool>,
}

impl Display {
    pub(crate) fn new(label: String, progress: Progress) -> Self {
        let look = match progress {
            Progress::Auto | Progress::Always if can_redraw(stderr()) => Look::Bar,
            Progress::Always => Look::Lines,
            Progress::Auto | Progress::Never => Look::Hidden,
        };
        let (start, due) = (Instant::now(), Duration::from_secs(1));
        Self { label, look, start, first_fraction: 0.0, remaining: None, due, bar_is_drawn: Cell::new(false) }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn update(&mut self, fraction: f64) {
        let elapsed = self.elapsed();
        if elapsed < self.due {
            return;
        }
        // The mean rate so far, which is steady because the work is done in an evenly mixed order.
        let gained = fraction - self.first_fraction;
        self.remaining = (gained > 0.0).then(|| elapsed.as_secs_f64() * (1.0 - fraction) / gained);
        let whole_seconds = |seconds: f64| duration(seconds.max(1.0).round()).replace(".00", "");
        let eta = self.remaining.map_or("unknown".into(), whole_seconds);
        let status = format!("{} in {}, ETA {eta}", percent(fraction), whole_seconds(elapsed.as_secs_f64()));
        match self.look {
            Look::Hidden => {}
            Look::Lines => {
                note(format!("{}: {status}", self.label));
                self.due = elapsed + elapsed.min(Duration::from_secs(60));
            }
            Look::Bar => {
                self.draw(fraction, &status);
                self.due = elapsed + Duration::from_millis(250);
            }
        }
    }

    /// The line stops short of the margin. If it reached it, as the usual progress crates' lines do,
    /// the echo of Ctrl-C would wrap, and the bar could no longer be erased.
    fn draw(&self, fraction: f64, status: &str) {
        let done = (fraction * BAR_WIDTH as f64) as usize;
        let line = format!("{} {}{} {status}", self.label, "█".repeat(done), "░".repeat(BAR_WIDTH - done));
        let width = terminal_size::terminal_size_of(stderr()).map_or(80, |(width, _)| width.0);
        let line: String = line.chars().take(usize::from(width).saturating_sub(4)).collect();
        let _ = execute!(stderr(), Print('\r'), Clear(ClearType::CurrentLine), Print(line));
        self.bar_is_drawn.set(true);
    }

    fn erase(&self) {
        if self.bar_is_drawn.take() {
            let _ = execute!(stderr(), Print('\r'), Clear(ClearType::CurrentLine));
        }
    }

    /// A line on stderr that does not run into the bar.
    pub(crate) fn note(&self, text: &str) {
        self.erase();
        note(text);
    }

    pub(crate) fn finish(&self, succeeded: bool) {
        self.erase();
        if matches!(self.look, Look::Lines) && succeeded {
            note(format!("{}: 100% in {}", self.label, duration(self.elapsed().as_secs_f64())));
        }
    }
}
