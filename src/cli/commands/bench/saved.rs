//! Results as JSON lines, read back.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde_json::Deserializer;

use super::record::{Record, Sitting, printable};
use crate::cli::input;
use crate::cli::runtime::failure::Failure;

const LARGEST_FILE: u64 = 16 << 20;

/// What one machine did on one kernel, in one sitting.
pub(super) struct Series {
    pub file: String,
    /// By size, algorithm and threads. There is at least one.
    pub records: Vec<Record>,
}

impl Series {
    /// Each record joins the latest series of its sitting, unless that has its configuration already.
    pub(super) fn all(file: &str, records: Vec<Record>) -> Vec<Self> {
        let configuration = |record: &Record| (record.n, record.work(), record.threads);
        let mut all: Vec<Self> = Vec::new();
        for record in records {
            let is_its =
                |series: &&mut Self| *series.sitting() == record.sitting && series.kernel() == record.kernel;
            let is_new = |series: &&mut Self| {
                series.records.iter().all(|other| configuration(other) != configuration(&record))
            };
            match all.iter_mut().rfind(is_its).filter(is_new) {
                Some(series) => series.records.push(record),
                None => all.push(Self { file: file.into(), records: vec![record] }),
            }
        }
        all.iter_mut().for_each(|series| series.records.sort_by_key(configuration));
        all
    }

    pub(super) fn sitting(&self) -> &Sitting {
        &self.records[0].sitting
    }

    pub(super) fn kernel(&self) -> &str {
        &self.records[0].kernel
    }

    /// Its label if it has one, its CPU and its kernel.
    pub(super) fn name(&self) -> String {
        let Sitting { label, cpu, .. } = self.sitting();
        let label = label.as_ref().map_or(String::new(), |label| format!("{label}: "));
        printable(&format!("{label}{cpu}, {} kernel", self.kernel()))
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<Series>, Failure> {
    let (source, name) = input::open(path)?;
    let mut bytes = Vec::new();
    let read = DecodeReaderBytes::new(source).take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::usage(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Failure::usage(format!("{name} is larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    }
    let records = parse(&String::from_utf8_lossy(&bytes)).map_err(|(line, cause)| {
        Failure::usage(format!("{name}: line {line}: not a result of `nq-fast bench`: {cause}"))
    })?;
    Ok(Series::all(&name, records))
}

/// An error comes with its line.
fn parse(text: &str) -> Result<Vec<Record>, (usize, String)> {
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
    let mut objects = Deserializer::from_str(&json).into_iter::<Record>();
    let mut records = Vec::new();
    while let Some(record) = objects.next() {
        let record = record.map_err(|error| (error.line(), error.to_string()))?;
        if let Some(flaw) = flaw(&record) {
            return Err((1 + json[..objects.byte_offset()].matches('\n').count(), flaw.into()));
        }
        records.push(record);
    }
    Ok(records)
}

fn flaw(Record { n, threads, runs, median_seconds, .. }: &Record) -> Option<&'static str> {
    if runs.0.is_empty() || !runs.0.iter().all(|seconds| (1e-9..1e9).contains(seconds)) {
        Some("`runs` is damaged")
    } else if (median_seconds / runs.median() - 1.0).abs() > 1e-6 {
        Some("`median_seconds` is not the median of `runs`")
    } else {
        (*n > 64 || !(1..=1 << 20).contains(threads)).then_some("`n` or `threads` is out of range")
    }
}
