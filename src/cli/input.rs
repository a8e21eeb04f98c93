//! From arguments, files and stdin to a size and a board.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use nq_fast::{Board, BoardFile, Error, Fault, Rectangle, Rules, Square};

use crate::cli::args::Constraints;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{note, plural};
use crate::cli::values::in_range;

/// A size from 0 to `limit`. `scope` completes "the range ...".
pub(crate) fn size(text: &str, limit: usize, scope: &str) -> Result<usize, Failure> {
    in_range(text, 0, limit as u64).map(|size| size as usize).map_err(|_| {
        if rectangle(text).is_some() {
            return Failure::usage(
                "rows by columns are only for `count`, and not in a range; give one size N",
            );
        }
        let digits = text.trim().trim_start_matches('-');
        let shown: String = text.trim().chars().take(40).collect();
        let cause = match digits.parse::<f64>() {
            Ok(_) if digits.bytes().all(|digit| digit.is_ascii_digit()) => "is out of range",
            _ => "is not a whole number",
        };
        Failure::usage(format!("N = {shown:?} {cause}: the range {scope} is 0 to {limit}"))
    })
}

/// The two sides in `5x8`.
pub(crate) fn rectangle(text: &str) -> Option<[&str; 2]> {
    let (rows, columns) = text.split_once(['x', 'X', '×'])?;
    let is_number = |side: &str| side.trim().parse::<u128>().is_ok();
    (is_number(rows) && is_number(columns)).then_some([rows, columns])
}

/// One size, or a range `A..B`.
pub(crate) fn sizes(text: &str, limit: usize, scope: &str) -> Result<RangeInclusive<usize>, Failure> {
    let (first, last) =
        text.split_once("..").map_or((text, text), |(first, last)| (first, last.trim_start_matches('=')));
    match (size(first, limit, scope)?, size(last, limit, scope)?) {
        (first, last) if first > last => Err(Failure::usage(format!(
            "the range {first}..{last} runs backwards: write A..B with A at most B, both from 0 to {limit}"
        ))),
        (first, last) => Ok(first..=last),
    }
}

/// The size that was given, or else one from stdin.
pub(crate) fn given_or_asked(given: Option<&str>, limit: usize, scope: &str) -> Result<usize, Failure> {
    let ask = || ask_size(|text| size(text, limit, scope).map(drop));
    size(&given.map(String::from).map_or_else(ask, Ok)?, limit, scope)
}

/// The first line of stdin that is not empty. A person is asked for it, until it passes `check`.
pub(crate) fn ask_size(check: impl Fn(&str) -> Result<(), Failure>) -> Result<String, Failure> {
    let is_person = io::stdin().is_terminal();
    let prompt = || is_person.then(|| write!(io::stderr(), "Enter number of Queens: "));
    let failed = |error| Failure::usage(format!("cannot read N from stdin: {error}"));
    let mut size = None;
    prompt();
    for line in io::stdin().lock().take(4096).split(b'\n') {
        // What is left of a byte order mark, or of UTF-16, is not part of the number.
        let text =
            String::from_utf8_lossy(&line.map_err(failed)?).replace(['\0', '\u{feff}', '\u{fffd}'], "");
        match (text.trim(), check(text.trim())) {
            ("", _) => {}
            (_, Err(failure)) if is_person => failure.message.iter().for_each(note),
            (text, _) if is_person => return Ok(text.into()),
            (text, _) => size = Some(text.to_owned()),
        }
        if size.is_some() {
            break;
        }
        prompt();
    }
    let size = size.ok_or_else(|| Failure::usage("no board size: give N as an argument or on stdin"))?;
    if check(&size).is_ok() && stdin_has_more() {
        return Err(Failure::usage(
            "stdin has more than N, from line 2 of its text; to read a board from it, give --board -",
        ));
    }
    Ok(size)
}

/// Whether more text has come on stdin. A pipe that stays open is given only a moment.
fn stdin_has_more() -> bool {
    const MOMENT: Duration = Duration::from_millis(50);
    let (sender, receiver) = mpsc::channel();
    let look = move || {
        // NUL is half of a UTF-16 line end, and DOS ends a file with Ctrl-Z.
        let is_text = |byte: u8| !byte.is_ascii_whitespace() && !b"\0\x1a".contains(&byte);
        sender.send(io::stdin().lock().bytes().map_while(Result::ok).any(is_text))
    };
    thread::Builder::new().spawn(look).is_ok() && receiver.recv_timeout(MOMENT) == Ok(true)
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// A file or stdin, and what to call it in a message.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, String), Failure> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), "stdin".into()));
    }
    let name = path.display().to_string();
    match File::open(path) {
        Ok(file) => Ok((Box::new(file), name)),
        Err(error) => Err(Failure::usage(format!("cannot read {name}: {error}"))),
    }
}

impl Constraints {
    pub(crate) fn are_given(&self) -> bool {
        self.board.is_some() || !self.queen.is_empty() || !self.block.is_empty()
    }

    /// Those that the flags name.
    pub(crate) fn rules(&self) -> Rules {
        self.game.rules()
    }

    /// The largest board that a search takes with these flags, and what completes "the range ...". `None` for an empty
    /// classic one, where it depends on the command.
    pub(crate) fn largest(&self) -> Option<(usize, &'static str)> {
        match self.rules() {
            Rules::Classic => self.are_given().then_some((Board::LARGEST, "on a constrained board")),
            Rules::Superqueens => Some((Board::LARGEST_UNDER_OTHER_RULES, "for a search with superqueens")),
            _ => Some((Board::LARGEST_UNDER_OTHER_RULES, "for a search on a torus")),
        }
    }

    /// A fault, with its squares named as the flags name them. `square` reads a name.
    pub(crate) fn describe(&self, fault: &Fault, square: impl Fn(&str) -> Result<Square, Error>) -> String {
        let names = || self.queen.iter().chain(&self.block).flat_map(|list| squares(list));
        let text = fault.to_string();
        let rename = |word| {
            let own = str::parse(word).ok();
            own.and_then(|own| names().find(|name| square(name) == Ok(own))).unwrap_or(word)
        };
        text.split(' ').map(rename).collect::<Vec<_>>().join(" ")
    }

    /// The board of the size given, in the file, or else on stdin.
    pub(crate) fn build(&self, given_size: Option<&str>) -> Result<Board, Failure> {
        self.build_or_empty(given_size, Board::LARGEST, "on any board")
    }

    /// The same, where an empty classic board may be up to `limit`.
    pub(crate) fn build_or_empty(
        &self,
        given_size: Option<&str>,
        limit: usize,
        scope: &str,
    ) -> Result<Board, Failure> {
        let (limit, scope) = self.largest().unwrap_or((limit, scope));
        let given_size = given_size.map(|text| size(text, limit, scope)).transpose()?;
        let mut board = match (&self.board, given_size) {
            (Some(path), _) => self.read_board(path, given_size)?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => Board::new(given_or_asked(None, limit, scope)?)?,
        };
        match (board.rules(), self.rules()) {
            (Rules::Classic, asked) => board = board.with_rules(asked)?,
            (own, asked) if asked == own || asked == Rules::Classic => {}
            (own, asked) => {
                return Err(Failure::usage(format!("the board file says {own}, and not {asked}")));
            }
        }
        for name in self.queen.iter().flat_map(|list| squares(list)) {
            board.place(board.square(name)?)?;
        }
        for name in self.block.iter().flat_map(|list| squares(list)) {
            board.block(board.square(name)?)?;
        }
        self.note_conflict(board.conflict(), |name| board.square(name));
        Ok(board)
    }

    pub(crate) fn build_rectangle(&self, sides: [&str; 2]) -> Result<Rectangle, Failure> {
        let [rows, columns] = sides.map(|side| size(side, Rectangle::LARGEST, "for a side of a rectangle"));
        let mut board = Rectangle::new(rows?, columns?)?;
        for name in self.queen.iter().flat_map(|list| squares(list)) {
            board.place(board.square(name)?)?;
        }
        for name in self.block.iter().flat_map(|list| squares(list)) {
            board.block(board.square(name)?)?;
        }
        self.note_conflict(board.conflict(), |name| board.square(name));
        Ok(board)
    }

    /// Given queens that rule out every solution are not an error, but they get a note.
    fn note_conflict(&self, conflict: Option<Fault>, square: impl Fn(&str) -> Result<Square, Error>) {
        if let Some(fault) = conflict {
            note(format!("note: {}, so the board has no solution", self.describe(&fault, square)));
        }
    }

    fn read_board(&self, path: &Path, given_size: Option<usize>) -> Result<Board, Failure> {
        let (source, name) = open(path)?;
        let file = match self.marks {
            Some(marks) => marks.read(source),
            None => BoardFile::read(source, self.diagonals),
        };
        let BoardFile { board, assumptions, .. } = file.map_err(|error| Failure::in_file(&name, error))?;
        let n = board.size();
        if let Some(given) = given_size.filter(|&given| given != n) {
            return Err(Failure::usage(format!("N is {given}, but the board in {name} has size {n}")));
        }
        assumptions.iter().for_each(|assumption| note(format!("note: {name}: {assumption}")));
        let blocked = plural(board.blocked().count(), "blocked square");
        let rules = match board.rules() {
            Rules::Classic => String::new(),
            other => format!(" ({other})"),
        };
        note(format!(
            "note: {name}: read {n} by {n} squares{rules}, with {blocked} and {}",
            plural(board.given().count(), "queen")
        ));
        Ok(board)
    }
}

/// The names in a list. Numbers such as `1,2` stay together, so that the error can say what to write.
fn squares(list: &str) -> Vec<&str> {
    let names: Vec<_> = list.split([',', ';', ' ']).filter(|name| !name.is_empty()).collect();
    let is_list = !names.is_empty() && names.iter().all(|name| name.starts_with(char::is_alphabetic));
    if is_list { names } else { vec![list] }
}
