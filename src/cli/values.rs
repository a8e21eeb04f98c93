//! Reads the values of flags.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Whether the command line has this flag, such as `--size`.
pub(crate) fn is_given(flag: &str) -> bool {
    let short = ["--format", "--limit"].contains(&flag).then(|| &flag[1..3]);
    let is_it = |word: &str| {
        word.split('=').next() == Some(flag) || short.is_some_and(|short| word.starts_with(short))
    };
    std::env::args_os().any(|word| is_it(&word.to_string_lossy()))
}

/// N, as text: its range depends on other flags. Here it is only told from the name of a file.
pub(crate) fn size(text: &str) -> Result<String, &'static str> {
    let (path, is_numeric) = (Path::new(text), text.starts_with(|first: char| first.is_ascii_digit()));
    let has_extension =
        path.extension().is_some_and(|end| end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic));
    let is_file = if is_numeric {
        has_extension && path.is_file()
    } else {
        has_extension || path.is_file() || text == "-"
    };
    if is_file && !is_given("--board") {
        Err("N is a size; to read a board from a file, give --board FILE")
    } else {
        Ok(text.into())
    }
}

/// Leaves one value out of the help. It is still read, so that the command can say why it is refused.
pub(crate) fn all_but<T: ValueEnum + PartialEq + Send + Sync + 'static>(
    hidden: T,
) -> impl TypedValueParser<Value = T> {
    let values = T::value_variants()
        .iter()
        .filter_map(|value| Some(value.to_possible_value()?.hide(*value == hidden)));
    PossibleValuesParser::new(values).try_map(|name| T::from_str(&name, true))
}

pub(crate) fn thread_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = in_range(first, 1, 4096)?;
    Ok(first as usize..=in_range(last.trim_start_matches('='), first, 4096)? as usize)
}

/// One number, or a range `A..B`.
#[derive(Clone)]
pub(crate) struct Numbers {
    pub all: RangeInclusive<usize>,
    pub is_range: bool,
}

/// The value of `--queens`.
pub(crate) fn queens(text: &str) -> Result<Numbers, String> {
    /// No board of up to 64 by 64 has room for more.
    const MOST: u64 = 4096;
    if text.trim().starts_with(char::is_alphabetic) && text.contains(char::is_numeric) {
        return Err("this is the number of queens; to give a queen on a square, use --queen".into());
    }
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = in_range(first, 0, MOST)?;
    let last = in_range(last.trim_start_matches('='), first, MOST)?;
    Ok(Numbers { all: first as usize..=last as usize, is_range: text.contains("..") })
}

/// The value of `--queen`, as text: its squares depend on the board.
pub(crate) fn given_queens(text: &str) -> Result<String, &'static str> {
    match queens(text) {
        Ok(_) => Err("this is a square, such as r1c2 or b4; for the number of queens, use `count --queens`"),
        Err(_) => Ok(text.into()),
    }
}

pub(crate) fn pieces(text: &str) -> Result<usize, String> {
    if text.eq_ignore_ascii_case("all") {
        Ok(usize::MAX)
    } else {
        Ok(whole(text)?.try_into().unwrap_or(usize::MAX))
    }
}

/// A whole number is itself. Other text is its FNV-1a hash, which users' seeds depend on.
pub(crate) fn seed(text: &str) -> Result<u64, String> {
    let hash = |text: &str| {
        text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    match text.trim() {
        "" => Err("expected a number, or any other text".into()),
        text => Ok(whole(text).unwrap_or_else(|_| hash(text))),
    }
}

pub(crate) fn base(text: &str) -> Result<u32, String> {
    in_range(text, 0, 1).map(|base| base as u32)
}

pub(crate) fn whole(text: &str) -> Result<u64, String> {
    in_range(text, 0, u64::MAX)
}

pub(crate) fn in_range(text: &str, least: u64, most: u64) -> Result<u64, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a whole number from {least} to {most}"))
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds from 0.01 to 10000000")
}

pub(crate) fn interval(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.01..=30.0).contains(seconds))
        .ok_or("expected seconds from 0.01 to 30")
}

/// Bytes, with K, M, G or T as powers of 1024.
pub(crate) fn memory_size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim());
    bytes.ok().filter(|&bytes| bytes > 0).ok_or("expected a size such as 512M or 8G")
}
