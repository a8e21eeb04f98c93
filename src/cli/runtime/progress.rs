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
/// The time left is shown while the rate of progress is within this factor of what it was at half the time.
const STEADY: f64 = 1.25;

/// The mean rate of progress up to some time.
#[derive(Clone, Copy)]
struct Rate {
    elapsed: Duration,
    per_second: f64,
}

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
    /// In seconds, once there is progress to go by. It may be far from steady.
    pub remaining: Option<f64>,
    /// Whether the work has said that it will never end.
    pub is_endless: bool,
    /// Each a tenth later than the last.
    rates: Vec<Rate>,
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
        Self {
            label,
            look,
            start,
            first_fraction: 0.0,
            remaining: None,
            is_endless: false,
            rates: Vec::new(),
            due,
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn update(&mut self, fraction: f64, row: Option<usize>) {
        let elapsed = self.elapsed();
        // The mean rate so far, which settles because the work is done in an evenly mixed order.
        let rate = Rate { elapsed, per_second: (fraction - self.first_fraction) / elapsed.as_secs_f64() };
        if self.rates.last().is_none_or(|last| elapsed > last.elapsed.mul_f64(1.1)) {
            self.rates.push(rate);
        }
        if elapsed < self.due {
            return;
        }
        self.remaining = (rate.per_second > 0.0).then(|| (1.0 - fraction) / rate.per_second);
        let whole_seconds = |seconds: f64| duration(seconds.max(1.0).round()).replace(".00", "");
        let remaining = self.remaining.filter(|_| !self.is_endless && is_steady(&self.rates, rate));
        let eta = remaining.map_or(String::new(), |seconds| format!(", ETA {}", whole_seconds(seconds)));
        let spent = whole_seconds(elapsed.as_secs_f64());
        let status = match row {
            Some(row) => format!("searching row {} after {spent}", row + 1),
            None => format!("{} in {spent}{eta}", percent(fraction)),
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

/// Whether the rate has held for the later half of the time.
fn is_steady(earlier: &[Rate], now: Rate) -> bool {
    let Some(halfway) = earlier.iter().rposition(|rate| 2 * rate.elapsed <= now.elapsed) else {
        return false;
    };
    let is_near = |rate: &Rate| (1.0 / STEADY..STEADY).contains(&(rate.per_second / now.per_second));
    earlier[halfway..].iter().all(is_near)
}

#[cfg(test)]
mod tests {
    use super::{Duration, Rate, is_steady};

    #[test]
    fn only_a_rate_that_has_held_is_steady() {
        let steady_after = |fraction: fn(f64) -> f64| {
            let rate = |seconds: f64| Rate {
                elapsed: Duration::from_secs_f64(seconds),
                per_second: fraction(seconds) / seconds,
            };
            is_steady(&[1.0, 2.0, 4.0, 5.0, 7.0, 9.0].map(rate), rate(10.0))
        };
        assert!(steady_after(|seconds| (seconds - 0.5) / 100.0));
        assert!(!steady_after(|_| 1e-15));
        assert!(!steady_after(|_| 0.0));
        assert!(!steady_after(|seconds| seconds * seconds / 1000.0));
    }
}
