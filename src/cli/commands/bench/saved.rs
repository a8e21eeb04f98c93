//! Results as JSON lines, read back.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde_json::{Deserializer, Value};

use super::times::Times;
use crate::cli::input;
use crate::cli::runtime::failure::Failure;

const LARGEST_FILE: u64 = 16 << 20;

/// One size, algorithm and thread count.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub n: usize,
    pub algorithm: String,
    pub threads: usize,
    pub times: Times,
}

/// What one machine did on one kernel, in one sitting.
#[derive(Clone, Debug)]
pub(super) struct Series {
    /// Its label or else its CPU, with whatever more it takes to tell it from the others.
    pub name: String,
    pub file: String,
    /// Its first object, which describes the machine and the build.
    pub about: Value,
    pub points: Vec<Point>,
}

/// Text from a file or a flag, safe to show on one line of a terminal or in a picture.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

impl Series {
    pub(super) fn text(&self, field: &str) -> Option<String> {
        self.about[field].as_str().map(printable)
    }
}

fn point(object: &Value) -> Result<Point, String> {
    let lacks = |name: &str| format!("`{name}` is missing or damaged");
    let number = |name, range: std::ops::RangeInclusive<u64>| {
        object[name]
            .as_u64()
            .filter(|number| range.contains(number))
            .map(|number| number as usize)
            .ok_or_else(|| lacks(name))
    };
    let text = |name| object[name].as_str().ok_or_else(|| lacks(name));
    let seconds = |run: &Value| run.as_f64().filter(|seconds| (1e-9..1e9).contains(seconds));
    let runs =
        object["runs"].as_array().and_then(|runs| runs.iter().map(seconds).collect::<Option<Vec<_>>>());
    let times = Times(runs.filter(|runs| !runs.is_empty()).ok_or_else(|| lacks("runs"))?);
    let median = seconds(&object["median_seconds"]).ok_or_else(|| lacks("median_seconds"))?;
    if (median / times.median() - 1.0).abs() > 1e-6 {
        return Err("`median_seconds` is not the median of `runs`".into());
    }
    text("cpu").and(text("kernel"))?;
    Ok(Point {
        n: number("n", 0..=64)?,
        algorithm: printable(text("algorithm")?),
        threads: number("threads", 1..=1 << 20)?,
        times,
    })
}

/// Adds an object to the latest series of its kind, unless that has this configuration already.
pub(super) fn add(all: &mut Vec<Series>, file: &str, object: Value) -> Result<(), String> {
    let point = point(&object)?;
    let is_of = |series: &&mut Series| {
        series.file == file
            && ["label", "cpu", "kernel", "date"].iter().all(|field| series.about[field] == object[field])
    };
    let is_repeat = |other: &Point| {
        (other.n, &other.algorithm, other.threads) == (point.n, &point.algorithm, point.threads)
    };
    match all.iter_mut().rfind(is_of).filter(|series| !series.points.iter().any(is_repeat)) {
        Some(series) => series.points.push(point),
        None => {
            all.push(Series { name: String::new(), file: file.into(), about: object, points: vec![point] })
        }
    }
    Ok(())
}

/// Names each series, and puts its points in order.
pub(super) fn finish(all: &mut [Series]) {
    for series in all.iter_mut() {
        series.name = series.text("label").or_else(|| series.text("cpu")).unwrap_or_default();
        series.points.sort_by(|a, b| (a.n, &a.algorithm, a.threads).cmp(&(b.n, &b.algorithm, b.threads)));
    }
    let details: [fn(&Series) -> String; 2] =
        [|series| series.text("kernel").unwrap_or_default(), |series| printable(&series.file)];
    for detail in details {
        let known: Vec<_> = all.iter().map(|series| (series.name.clone(), detail(series))).collect();
        for (series, (name, own)) in all.iter_mut().zip(&known) {
            if known.iter().any(|(other_name, other)| other_name == name && other != own) {
                series.name = format!("{name}, {own}");
            }
        }
    }
}

pub(super) fn read(path: &Path, all: &mut Vec<Series>) -> Result<(), Failure> {
    let (source, name) = input::open(path)?;
    let mut bytes = Vec::new();
    let read = DecodeReaderBytes::new(source).take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::usage(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Failure::usage(format!("{name} is larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    }
    parse(&String::from_utf8_lossy(&bytes), &name, all).map_err(|(line, cause)| {
        Failure::usage(format!("{name}: line {line}: not a result of `nq-fast bench`: {cause}"))
    })
}

/// An error comes with its line.
fn parse(text: &str, file: &str, all: &mut Vec<Series>) -> Result<(), (usize, String)> {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{1a}'], "\n");
    // A title may stand above, and what `bench` says on stderr may have been saved along with the results.
    let title = text
        .lines()
        .position(|line| line.contains(['{', '}']))
        .ok_or((1, "it holds no JSON object".into()))?;
    let is_json = |(index, line): &(usize, &str)| {
        *index >= title && !["warning: ", "hint: "].iter().any(|note| line.starts_with(note))
    };
    let lines = text.lines().enumerate().map(|line| if is_json(&line) { line.1 } else { "" });
    let json = lines.collect::<Vec<_>>().join("\n");
    let mut objects = Deserializer::from_str(&json).into_iter::<Value>();
    loop {
        let start = json.len() - json[objects.byte_offset()..].trim_start().len();
        let at_line = |cause: String| (1 + json[..start].matches('\n').count(), cause);
        match objects.next() {
            None => return Ok(()),
            Some(object) => {
                add(all, file, object.map_err(|error| at_line(error.to_string()))?).map_err(at_line)?
            }
        }
    }
}
