//! Reads the values of flags.

use std::ops::RangeInclusive;
use std::time::Duration;

pub(crate) fn thread_range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = in_range(first, 1, 4096)?;
    Ok(first as usize..=in_range(last.trim_start_matches('='), first, 4096)? as usize)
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
