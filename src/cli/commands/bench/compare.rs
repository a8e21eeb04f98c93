//! Saved runs side by side. Each is compared with the first that has the same work.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::record::{Record, Sitting, printable};
use super::saved::Series;
use super::times::{Ratio, TRUSTED_SECONDS, TRUSTED_SPREAD};
use crate::cli::runtime::output::{self, duration};

/// One line of the table, with a point for each series that has one.
struct Row<'a> {
    n: usize,
    work: String,
    /// `None` for each one's fastest.
    threads: Option<usize>,
    points: Vec<Option<&'a Record>>,
}

impl Row<'_> {
    /// The series that the others are compared with.
    fn reference(&self) -> usize {
        self.points.iter().position(Option::is_some).unwrap_or(0)
    }

    fn ratio(&self, series: usize) -> Option<Ratio> {
        let reference = self.points[self.reference()].filter(|_| series != self.reference())?;
        Some(self.points[series]?.runs.speed_over(&reference.runs))
    }
}

fn rows(all: &[Series]) -> Vec<Row<'_>> {
    let points = || all.iter().flat_map(|series| &series.records);
    let mut rows = Vec::new();
    for (n, work) in points().map(|point| (point.n, point.work())).collect::<BTreeSet<_>>() {
        let is_same_work = |point: &&Record| point.n == n && point.work() == work;
        let counts: BTreeSet<_> = points().filter(is_same_work).map(|point| point.threads).collect();
        let fastest = (counts.len() > 1).then_some(None);
        for threads in counts.into_iter().map(Some).chain(fastest) {
            let fits = |point: &&Record| {
                is_same_work(point) && threads.is_none_or(|threads| point.threads == threads)
            };
            let faster = |a: &&Record, b: &&Record| a.runs.median().total_cmp(&b.runs.median());
            let points = all.iter().map(|series| series.records.iter().filter(fits).min_by(faster)).collect();
            rows.push(Row { n, work: work.clone(), threads, points });
        }
    }
    rows
}

/// A, B and so on, and numbers after Z.
pub(super) fn letter(series: usize) -> String {
    ('A'..='Z').nth(series).map_or_else(|| (series + 1).to_string(), String::from)
}

/// Why some of the ratios do not compare machines alone, or are missing.
pub(super) fn caveats(all: &[Series]) -> Vec<String> {
    let rows = rows(all);
    let mut caveats = Vec::new();
    for (index, series) in all.iter().enumerate() {
        let name = letter(index);
        let is_shared = |row: &Row| row.points[index].is_some() && row.points.iter().flatten().count() > 1;
        let (own, first) = (series.sitting(), all[0].sitting());
        let has = |flaw: fn(&Record) -> bool| series.records.iter().any(flaw);
        let checks = [
            (all.len() > 1 && !rows.iter().any(is_shared), "is not comparable: no other run has its size and algorithm; repeat one command on each machine".into()),
            (own.version != first.version || own.commit.as_ref().zip(first.commit.as_ref()).is_some_and(|(a, b)| a != b), "is of another version of nq-fast than A, so it compares the programs too".into()),
            (own.debug_build, "is of a debug build; build with --release".into()),
            (own.cache != first.cache, "was given another --cache than A".into()),
            (has(|point| point.runs.is_too_short()), format!("has runs under {TRUSTED_SECONDS} s, which mostly time set-up; use a larger size")),
            (has(|point| point.runs.is_too_noisy()), format!("has runs that differ by over {:.0}%; quieten the machine, or add --runs", 100.0 * TRUSTED_SPREAD)),
            (has(|point| point.runs.0.len() == 1), "has single runs, whose uncertainty is unknown; add --runs".into()),
        ];
        caveats.extend(
            checks
                .into_iter()
                .filter(|(holds, _)| *holds)
                .map(|(_, what): (_, String)| format!("{name} {what}")),
        );
    }
    caveats
}

fn describe(series: &Series) -> String {
    let Sitting { physical_cores, system, version, commit, date, .. } = series.sitting();
    let mut details = vec![series.file.clone(), output::plural(*physical_cores, "core")];
    details.extend(system.clone());
    details.push(format!("nq-fast {version}"));
    details.extend(commit.clone());
    details.push(date.chars().take(10).collect());
    printable(&details.join(", "))
}

pub(super) fn table(all: &[Series]) -> String {
    let mut lines = Vec::new();
    for (index, series) in all.iter().enumerate() {
        lines.push(format!("{}  {}\n   {}", letter(index), series.name(), describe(series)));
    }
    for same_work in rows(all).chunk_by(|a, b| (a.n, &a.work) == (b.n, &b.work)) {
        let mut cells =
            vec![["threads".into()].into_iter().chain((0..all.len()).map(letter)).collect::<Vec<_>>()];
        for row in same_work {
            let cell = |series: usize| {
                let Some(point) = row.points[series] else { return "-".into() };
                let ratio = match row.ratio(series) {
                    None => String::new(),
                    Some(Ratio { value, error }) => {
                        let error = error.map_or("?".into(), |error| format!("{error:.2}"));
                        format!(" ({value:.2} ± {error} x {})", letter(row.reference()))
                    }
                };
                duration(point.runs.median()) + &ratio
            };
            let threads = row.threads.map_or("best".into(), |threads| threads.to_string());
            cells.push([threads].into_iter().chain((0..all.len()).map(cell)).collect());
        }
        let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let Row { n, work, .. } = &same_work[0];
        lines.push(format!("\nN = {n}, {work}: median time (speed as a multiple, ± one standard error)"));
        for row in &cells {
            let padded = row.iter().enumerate().map(|(column, cell)| format!("{cell:>0$}", width(column)));
            lines.push(padded.collect::<Vec<_>>().join("   "));
        }
    }
    lines.join("\n")
}

pub(super) fn objects(all: &[Series]) -> Vec<Value> {
    let mut objects = Vec::new();
    for row in rows(all) {
        for (index, point) in
            row.points.iter().enumerate().filter_map(|(index, point)| Some((index, (*point)?)))
        {
            let ratio = row.ratio(index);
            objects.push(json!({
                "kind": if row.threads.is_some() { "result" } else { "best" },
                "run": letter(index),
                "label": point.sitting.label,
                "cpu": point.sitting.cpu,
                "file": all[index].file,
                "n": row.n,
                "rules": point.rules,
                "algorithm": point.algorithm,
                "kernel": point.kernel,
                "threads": point.threads,
                "median_seconds": point.runs.median(),
                "reference": letter(row.reference()),
                "ratio": ratio.map(|ratio| ratio.value),
                "ratio_error": ratio.and_then(|ratio| ratio.error),
            }));
        }
    }
    objects.extend(caveats(all).into_iter().map(|message| json!({"kind": "caveat", "message": message})));
    objects.into_iter().map(output::versioned).collect()
}
