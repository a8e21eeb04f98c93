//! The command in a pseudo-terminal, and its colours elsewhere.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcgetattr, tcsetwinsize};

use crate::{command, finish};

const FIRST_SCREEN_AND_CURSOR: &str = "\x1b[?25h\x1b[?1049l";

struct Terminal {
    keyboard: File,
    child: Child,
    shown: Vec<u8>,
    modes_before: String,
}

fn modes(terminal: &File) -> String {
    format!("{:?}", tcgetattr(terminal).unwrap())
}

impl Terminal {
    fn run(arguments: &str, no_color: &str) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(openpt(flags).unwrap());
        unlockpt(&keyboard).unwrap();
        tcsetwinsize(&keyboard, Winsize { ws_row: 30, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let modes_before = modes(&keyboard);
        let screen = || ioctl_tiocgptpeer(&keyboard, flags).unwrap();
        // Only a controlling terminal turns Ctrl-C into a signal.
        let child = Command::new("setsid")
            .args(["--ctty", env!("CARGO_BIN_EXE_nq-fast")])
            .args(arguments.split(' '))
            .envs([("TERM", "xterm-256color"), ("NO_COLOR", no_color), ("CLICOLOR_FORCE", "")])
            .env_remove("CLICOLOR")
            .env_remove("FORCE_COLOR")
            .stdin(screen())
            .stdout(screen())
            .stderr(screen())
            .spawn()
            .unwrap();
        Self { keyboard, child, shown: Vec::new(), modes_before }
    }

    /// `false` once the command has ended.
    fn read_more(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let length = self.keyboard.read(&mut buffer).unwrap_or(0);
        self.shown.extend(&buffer[..length]);
        length > 0
    }

    fn press_after(&mut self, text: &str, key: &[u8]) {
        while !String::from_utf8_lossy(&self.shown).contains(text) {
            assert!(self.read_more(), "{text:?} was never shown");
        }
        self.keyboard.write_all(key).unwrap();
    }

    /// Requires the modes to be as they were, and returns all that was shown.
    fn end(mut self) -> (ExitStatus, String) {
        while self.read_more() {}
        let status = self.child.wait().unwrap();
        assert_eq!(modes(&self.keyboard), self.modes_before);
        (status, String::from_utf8(self.shown).unwrap())
    }
}

/// What stays on the screen once an animation is over.
fn left_standing(shown: &str) -> &str {
    shown.rsplit_once(FIRST_SCREEN_AND_CURSOR).expect("the screen is put back").1
}

#[test]
fn an_animation_shows_its_keys_and_obeys_them() {
    let mut terminal = Terminal::run("trace 12 --animate --speed 2", "1");
    terminal.press_after("q quits", b"+");
    terminal.press_after("4 steps a second", b" ");
    terminal.press_after("paused", b"q");
    let (status, shown) = terminal.end();
    assert!(status.success());
    assert!(
        ["c1 ", "c12", " r1 ", "r12 ", "♛"].iter().all(|text| left_standing(&shown).contains(text)),
        "{shown}"
    );
}

#[test]
fn ctrl_c_puts_the_terminal_back() {
    // Also after an escape sequence or a character that is not finished.
    for keys in [&b"\x03"[..], b"\x1b[\x03", b"\x1b[1;\x03", b"\xc3\x03"] {
        let mut terminal = Terminal::run("trace 12 --animate", "1");
        terminal.press_after("q quits", keys);
        let (status, shown) = terminal.end();
        assert_eq!(status.signal(), Some(2));
        assert!(left_standing(&shown).contains("r12 "));
    }
}

#[test]
fn bytes_that_make_no_key_stop_neither_the_animation_nor_a_signal() {
    // Keypad 5, Alt+[, and half of a character.
    for bytes in [&b"\x1b[E"[..], b"\x1b[", b"\xc3", b"\xff"] {
        let mut terminal = Terminal::run("trace 12 --animate --speed 40", "1");
        terminal.press_after("q quits", bytes);
        let drawn = |terminal: &Terminal| String::from_utf8_lossy(&terminal.shown).matches("q quits").count();
        let before = drawn(&terminal);
        while drawn(&terminal) < before + 5 {
            assert!(terminal.read_more());
        }
        Command::new("kill").arg(terminal.child.id().to_string()).status().unwrap();
        let (status, shown) = terminal.end();
        assert_eq!(status.signal(), Some(15));
        assert!(left_standing(&shown).contains("r12 "));
    }
}

#[test]
fn an_animation_that_runs_to_its_end_leaves_its_last_solution() {
    let (status, shown) = Terminal::run("trace 4 --animate --speed 1000", "1").end();
    assert!(status.success());
    assert_eq!(left_standing(&shown).matches('♛').count(), 4, "{shown}");
}

#[test]
fn an_empty_colour_variable_counts_as_unset() {
    let is_coloured = |no_color| Terminal::run("solve 4 --format chess", no_color).end().1.contains('\x1b');
    assert!(is_coloured("") && !is_coloured("1"));
    let forcings = [
        ("CLICOLOR_FORCE", "", false),
        ("CLICOLOR_FORCE", "1", true),
        ("FORCE_COLOR", "0", false),
        ("FORCE_COLOR", "1", true),
    ];
    for (variable, force, is_forced) in forcings {
        let mut piped = command(".".as_ref(), "solve 4 --format chess");
        piped.env(variable, force).env_remove("NO_COLOR");
        assert_eq!(finish(piped, "").ok().contains('\x1b'), is_forced, "{force:?}");
    }
}
