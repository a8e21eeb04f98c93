//! Writing results and notes, without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

use nq_fast::{Algorithm, Board, Counter, Error, published_count};
use serde_json::{Value, json};

use super::failure::Failure;

pub(crate) type Stdout = BufWriter<StdoutLock<'static>>;

pub(crate) fn stdout() -> Stdout {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Writes to stdout and flushes.
pub(crate) fn write(content: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = stdout();
    content(&mut out).and_then(|()| out.flush()).map_err(Failure::from_output)
}

pub(crate) fn line(text: impl Display) -> Result<(), Failure> {
    write(|out| writeln!(out, "{text}"))
}

/// `anstream` knows only `CLICOLOR_FORCE`. As with that, `NO_COLOR` comes first.
pub(crate) fn heed_force_color() {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_forced = variable("FORCE_COLOR").is_some_and(|value| value != "0" && value != "false");
    if is_forced && variable("NO_COLOR").is_none() {
        anstream::ColorChoice::Always.write_global();
    }
}

/// Whether to colour stdout. It asks a console of Windows to act on escape codes.
pub(crate) fn is_coloured() -> bool {
    anstream::AutoStream::auto(io::stdout()).current_choice() == anstream::ColorChoice::AlwaysAnsi
}

pub(crate) fn can_redraw(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// For what the library writes to stdout.
pub(crate) fn write_with(content: impl FnOnce(&mut Stdout) -> Result<(), Error>) -> Result<(), Failure> {
    let mut out = stdout();
    content(&mut out)?;
    out.flush().map_err(Failure::from_output)
}

/// `object` with the field that every one of ours has.
pub(crate) fn versioned(mut object: Value) -> Value {
    object["version"] = env!("CARGO_PKG_VERSION").into();
    object
}

/// What `count` and `merge` both print.
pub(crate) fn count_json(unique: bool, count: u128, algorithm: Algorithm, seconds: f64) -> Value {
    let (count, algorithm) = (count.to_string(), algorithm.to_string());
    versioned(json!({"count": count, "unique": unique, "algorithm": algorithm, "seconds": seconds}))
}

/// Says whether a count agrees with one that is published, but too little confirmed to check it.
pub(crate) fn compare_with_reported(board: &Board, unique: bool, count: u128) {
    let is_unchecked = board.is_empty() && board.size() > Counter::LARGEST_CHECKED;
    match published_count(board.size(), unique).filter(|_| is_unchecked) {
        Some(reported) if reported == count => {
            note("note: this agrees with the one published count, and so confirms it")
        }
        Some(reported) => note(format!(
            "warning: this differs from {reported}, the one published count, which is unconfirmed"
        )),
        None => {}
    }
}

/// A line on stderr. If that is closed there is nobody to tell.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A time in the two largest units that suit it.
pub(crate) fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        _ if seconds < 0.9995 => format!("{:.1} ms", seconds * 1e3),
        0..10 => format!("{seconds:.2} s"),
        10..60 => format!("{whole} s"),
        60..3600 => format!("{} min {} s", whole / 60, whole % 60),
        3600..86_400 => format!("{} h {} min", whole / 3600, whole / 60 % 60),
        86_400..31_557_600 => format!("{} d {} h", whole / 86_400, whole / 3600 % 24),
        _ if seconds > 1e13 => format!("{:.1e} years", seconds / 31_557_600.0),
        _ => format!("{:.1} years", seconds / 31_557_600.0),
    }
}

/// Rounded down, so that 100% means done.
pub(crate) fn percent(fraction: f64) -> String {
    format!("{:.1}%", (fraction * 1000.0).floor() / 10.0)
}

/// As in `1 shard` and `2 shards`.
pub(crate) fn plural<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// Ascending numbers, as in `1-3, 7`.
pub(crate) fn runs(numbers: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(", ")
}
