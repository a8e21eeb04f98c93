//! `trace --animate`: a board that is redrawn on the terminal's second screen.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use console::{Term, style};
use keys::Keys;
use nq_fast::{Board, Monitor, Square, Step};

use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::terminal;

/// The shortest time between two pictures, and between two looks at the keys.
const FRAME: Duration = Duration::from_millis(25);
/// A solution stays for as long as this many steps.
const LINGER: u32 = 12;
/// The lines and columns of the screen that are not squares.
const MARGINS: [usize; 2] = [6, 4];

/// From `c10` on, a label needs a space beside it.
fn square_width(n: usize) -> usize {
    if n < 10 { 3 } else { 4 }
}

/// One step, as it is shown.
struct Picture {
    step: Step,
    columns: Vec<u32>,
    text: String,
}

pub(super) struct Screen<'a> {
    n: usize,
    /// The terminal's. A longer line would wrap, and push the board off the top.
    width: usize,
    is_coloured: bool,
    /// The latest step, and the latest solution.
    latest: Option<Picture>,
    solved: Option<Picture>,
    blocked: Vec<Square>,
    monitor: &'a Monitor,
    keys: Keys,
    /// In steps a second.
    speed: u64,
    is_paused: bool,
    /// When the next step is due, and when the latest picture was drawn.
    due: Instant,
    drawn: Option<Instant>,
}

impl<'a> Screen<'a> {
    pub(super) fn open(board: &Board, speed: u64, monitor: &'a Monitor) -> Result<Self, Failure> {
        let size = Term::stdout().size_checked().filter(|_| terminal::takes_escape_codes());
        let (lines, columns) = size.ok_or_else(|| {
            Failure::usage("--animate needs a terminal; without it, trace prints each step")
        })?;
        let n = board.size();
        let across = usize::from(columns).saturating_sub(MARGINS[1]) / square_width(n);
        let room = usize::from(lines).saturating_sub(MARGINS[0]).min(across);
        if n > room {
            return Err(Failure::usage(format!("this terminal has room to animate N = {room} at most")));
        }
        write!(io::stdout(), "\x1b[?1049h\x1b[?25l\x1b[2J").map_err(Failure::from_output)?;
        Ok(Self {
            n,
            width: columns.into(),
            is_coloured: terminal::is_coloured(),
            latest: None,
            solved: None,
            blocked: board.blocked().collect(),
            monitor,
            keys: Keys::open(),
            speed,
            is_paused: false,
            due: Instant::now(),
            drawn: None,
        })
    }

    /// Shows a step for as long as the speed says. It breaks if the user has had enough.
    pub(super) fn show(
        &mut self,
        step: Step,
        columns: &[u32],
        text: &str,
        totals: &str,
    ) -> io::Result<ControlFlow<()>> {
        let picture = || Picture { step, columns: columns.to_vec(), text: text.into() };
        self.latest = Some(picture());
        if step == Step::Solved {
            self.solved = Some(picture());
        }
        let steps = if step == Step::Solved { LINGER } else { 1 };
        self.due = self.due.max(Instant::now().checked_sub(FRAME).unwrap_or(self.due))
            + steps * Duration::from_secs(1) / self.speed as u32;
        let mut is_stale = true;
        loop {
            let is_waiting = self.is_paused || self.due > Instant::now();
            if !is_waiting && self.drawn.is_some_and(|drawn| drawn.elapsed() < FRAME || !is_stale) {
                return Ok(ControlFlow::Continue(()));
            }
            if std::mem::take(&mut is_stale) {
                self.draw(totals)?;
            }
            let key = self.keys.wait(if self.is_paused {
                FRAME
            } else {
                self.due.saturating_duration_since(Instant::now()).min(FRAME)
            });
            match key {
                _ if self.monitor.is_cancelled() => return Ok(ControlFlow::Break(())),
                Some(b'q' | b'Q') => return Ok(ControlFlow::Break(())),
                Some(b'+' | b'=') => self.speed = (2 * self.speed).min(1 << 20),
                Some(b'-' | b'_') => self.speed = self.speed.div_ceil(2),
                Some(b' ') => self.is_paused ^= true,
                Some(b'n' | b'N') if self.is_paused => {
                    self.due = Instant::now();
                    return Ok(ControlFlow::Continue(()));
                }
                _ => continue,
            }
            is_stale = true;
        }
    }

    /// The board, and the step in words.
    fn lines(&self, picture: &Picture) -> Vec<String> {
        let Picture { step, ref columns, ref text } = *picture;
        let width = square_width(self.n);
        let queens = || columns.iter().enumerate().map(|(row, &column)| Square::new(row, column as usize));
        let attacks = |queen: Square, square: Square| {
            [0, square.row.abs_diff(queen.row)].contains(&square.column.abs_diff(queen.column))
                || queen.row == square.row
        };
        let cell = |square: Square| {
            let (mark, paper) = match step {
                Step::Attacked(tried, _) | Step::Closed(tried) if tried == square => ("(?)", Some(203)),
                Step::Attacked(_, queen) if queen == square => ("(♛)", Some(203)),
                _ if queens().any(|queen| queen == square) => (" ♛ ", (step == Step::Solved).then_some(114)),
                _ if self.blocked.contains(&square) => (" # ", None),
                _ if queens().any(|queen| attacks(queen, square)) => (" × ", None),
                _ => (" · ", None),
            };
            let is_dark = (self.n - 1 - square.row + square.column).is_multiple_of(2);
            style(format!("{mark:^width$}"))
                .force_styling(self.is_coloured)
                .color256(if mark == " × " { 124 } else { 16 })
                .on_color256(paper.unwrap_or(if is_dark { 180 } else { 223 }))
                .to_string()
        };
        let labels: String = (1..=self.n).map(|column| format!("{:^width$}", format!("c{column}"))).collect();
        let row = |row: usize| {
            let cells: String = (0..self.n).map(|column| cell(Square::new(row, column))).collect();
            format!("{:>3} {cells}", format!("r{}", row + 1))
        };
        [format!("    {labels}")].into_iter().chain((0..self.n).map(row)).chain([self.fitted(text)]).collect()
    }

    fn fitted(&self, text: &str) -> String {
        text.chars().take(self.width.saturating_sub(1)).collect()
    }

    fn draw(&mut self, totals: &str) -> io::Result<()> {
        let mut lines: Vec<_> = self.latest.iter().flat_map(|picture| self.lines(picture)).collect();
        let pace = if self.is_paused {
            "paused: n takes one step".into()
        } else {
            format!("{} steps a second", self.speed)
        };
        let keys = if self.keys.are_read() {
            "keys: q quits, space pauses, + faster, - slower"
        } else {
            "Ctrl-C quits"
        };
        lines.extend([totals, &pace, keys].map(|text| self.fitted(text)));
        let mut out = io::stdout().lock();
        write!(out, "\x1b[H{}\x1b[J", lines.join("\x1b[K\n"))?;
        self.drawn = Some(Instant::now());
        out.flush()
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        // A search that has run to its end has taken every queen off again, so its last solution is left instead.
        let latest = self.latest.as_ref();
        let last = latest.filter(|picture| !picture.columns.is_empty()).or(self.solved.as_ref()).or(latest);
        let board: String =
            last.iter().flat_map(|picture| self.lines(picture)).map(|line| line + "\n").collect();
        let _ =
            write!(io::stdout(), "\x1b[0m\x1b[?25h\x1b[?1049l{board}").and_then(|()| io::stdout().flush());
    }
}

#[cfg(unix)]
mod keys {
    use std::io::stdin;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr};

    /// Keys as they are pressed, without echo, if stdin is a terminal. It holds the modes to put back.
    pub(super) struct Keys(Option<Termios>);

    impl Keys {
        pub(super) fn open() -> Self {
            Self(tcgetattr(stdin()).ok().inspect(|modes| {
                let mut direct = modes.clone();
                direct.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
                // Ctrl-Z and Ctrl-\ would leave the screen as it is.
                (
                    direct.special_codes[SpecialCodeIndex::VSUSP],
                    direct.special_codes[SpecialCodeIndex::VQUIT],
                ) = (0, 0);
                let _ = tcsetattr(stdin(), OptionalActions::Now, &direct);
            }))
        }

        pub(super) fn are_read(&self) -> bool {
            self.0.is_some()
        }

        pub(super) fn wait(&self, time: Duration) -> Option<u8> {
            let (stdin, mut key) = (stdin(), [0]);
            let watched = &mut [PollFd::new(&stdin, PollFlags::IN)][..usize::from(self.0.is_some())];
            let is_pressed = poll(watched, time.try_into().ok().as_ref()) == Ok(1);
            (is_pressed && rustix::io::read(&stdin, &mut key) == Ok(1)).then_some(key[0])
        }
    }

    impl Drop for Keys {
        fn drop(&mut self) {
            self.0.iter().for_each(|modes| _ = tcsetattr(stdin(), OptionalActions::Flush, modes));
        }
    }
}

/// Elsewhere `--speed` is the only control.
#[cfg(not(unix))]
mod keys {
    pub(super) struct Keys;

    impl Keys {
        pub(super) fn open() -> Self {
            Self
        }

        pub(super) fn are_read(&self) -> bool {
            false
        }

        pub(super) fn wait(&self, time: std::time::Duration) -> Option<u8> {
            std::thread::sleep(time);
            None
        }
    }
}
