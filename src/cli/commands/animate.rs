//! `trace --animate`: a board that is redrawn on the terminal's second screen.

use std::io::{self, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anstyle::{Ansi256Color, Style};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use nq_fast::{Board, Monitor, Square, Step};

use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;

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
    keys: Option<Receiver<char>>,
    /// In steps a second.
    speed: u64,
    is_paused: bool,
    /// When the next step is due, and when the latest picture was drawn.
    due: Instant,
    drawn: Option<Instant>,
}

impl<'a> Screen<'a> {
    pub(super) fn open(board: &Board, speed: u64, monitor: &'a Monitor) -> Result<Self, Failure> {
        let size = terminal_size::terminal_size_of(io::stdout()).filter(|_| output::can_redraw(io::stdout()));
        let (columns, lines) = size.ok_or_else(|| {
            Failure::usage("--animate needs a terminal; without it, trace prints each step")
        })?;
        let n = board.size();
        let across = usize::from(columns.0).saturating_sub(MARGINS[1]) / square_width(n);
        let room = usize::from(lines.0).saturating_sub(MARGINS[0]).min(across);
        if n > room {
            return Err(Failure::usage(format!("this terminal has room to animate N = {room} at most")));
        }
        execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, Clear(ClearType::All))
            .map_err(Failure::from_output)?;
        Ok(Self {
            n,
            width: columns.0.into(),
            is_coloured: output::is_coloured(),
            latest: None,
            solved: None,
            blocked: board.blocked().collect(),
            monitor,
            keys: read_keys(),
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
            let left = self.due.saturating_duration_since(Instant::now());
            match self.next_key(if self.is_paused { FRAME } else { left.min(FRAME) }) {
                _ if self.monitor.is_cancelled() => return Ok(ControlFlow::Break(())),
                Some('q') => return Ok(ControlFlow::Break(())),
                Some('+' | '=') => self.speed = (2 * self.speed).min(1 << 20),
                Some('-' | '_') => self.speed = self.speed.div_ceil(2),
                Some(' ') => self.is_paused ^= true,
                Some('n') if self.is_paused => {
                    self.due = Instant::now();
                    return Ok(ControlFlow::Continue(()));
                }
                _ => continue,
            }
            is_stale = true;
        }
    }

    /// The key that is pressed within this time.
    fn next_key(&self, time: Duration) -> Option<char> {
        match self.keys.as_ref().map(|keys| keys.recv_timeout(time)) {
            Some(Ok(key)) => return Some(key),
            Some(Err(mpsc::RecvTimeoutError::Timeout)) => {}
            _ => std::thread::sleep(time),
        }
        None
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
            let ink = Ansi256Color(if mark == " × " { 124 } else { 16 });
            let paper = Ansi256Color(paper.unwrap_or(if is_dark { 180 } else { 223 }));
            let style = if self.is_coloured { ink.on(paper) } else { Style::new() };
            format!("{style}{mark:^width$}{style:#}")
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
        let keys = if self.keys.is_some() {
            "keys: q quits, space pauses, + faster, - slower"
        } else {
            "Ctrl-C quits"
        };
        lines.extend([totals, &pace, keys].map(|text| self.fitted(text)));
        let mut out = io::stdout().lock();
        for (line, row) in lines.iter().zip(0..) {
            queue!(out, cursor::MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
        }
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
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), cursor::Show, LeaveAlternateScreen, Print(board));
    }
}

/// The keys of a terminal, from a thread of their own. Each that is wanted is one byte, so no escape sequence is waited for.
/// Ctrl-C is a byte too, and is passed on as its signal.
fn read_keys() -> Option<Receiver<char>> {
    const CTRL_C: u8 = 3;
    const ESCAPE: u8 = 0x1b;
    io::stdin().is_terminal().then(terminal::enable_raw_mode)?.ok()?;
    let (sender, keys) = mpsc::channel();
    let read = move || {
        let mut bytes = [0; 64];
        while let Ok(len @ 1..) = io::stdin().read(&mut bytes) {
            if bytes[..len].contains(&CTRL_C) {
                let _ = signal_hook::low_level::raise(signal_hook::consts::SIGINT);
            }
            // What comes at once after an escape belongs to it.
            for byte in bytes[..len].iter().take_while(|&&byte| byte != ESCAPE) {
                let _ = sender.send(byte.to_ascii_lowercase().into());
            }
        }
    };
    std::thread::Builder::new().spawn(read).inspect_err(|_| drop(terminal::disable_raw_mode())).ok()?;
    Some(keys)
}
