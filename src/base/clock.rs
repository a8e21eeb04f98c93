//! Time, which decides who does some work and never what comes of it.

use std::time::Duration;

/// Bare WebAssembly has no clock.
pub(crate) const IS_REAL: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Without a real clock, each look at it takes this long, so that whatever waits for a time still ends.
const LOOK: Duration = Duration::from_micros(200);

#[derive(Debug)]
pub(crate) struct Stopwatch {
    start: Option<std::time::Instant>,
    looks: std::sync::atomic::AtomicU32,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self { start: IS_REAL.then(std::time::Instant::now), looks: 0.into() }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        match self.start {
            Some(start) => start.elapsed(),
            None => LOOK * (1 + self.looks.fetch_add(1, std::sync::atomic::Ordering::Relaxed)),
        }
    }

    /// For a report. It is 0 without a real clock.
    pub(crate) fn seconds(&self) -> f64 {
        self.start.map_or(0.0, |start| start.elapsed().as_secs_f64())
    }
}
