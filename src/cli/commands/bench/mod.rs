//! `bench`: it times counts or reads saved times, and shows them as a table, as JSON or as a plot.

mod auto;
mod axis;
mod compare;
mod measure;
mod plot;
mod record;
mod saved;
mod times;

use std::path::{Path, PathBuf};

use measure::Bench;
use saved::Series;
use serde_json::json;

use crate::cli::args::{BenchArgs, Common};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::file::{Kind, OutputFile, head};
use crate::cli::runtime::output::{self, note};
use crate::cli::runtime::signals;

const PLOT: Kind = Kind {
    name: "a plot from `nq-fast bench`",
    is_in: |path| {
        let head = head(path);
        head.starts_with("<svg") && head.contains(plot::HEADING)
    },
    is_appended: false,
};
/// Lines in UTF-8 cannot be added to a file in UTF-16.
const RESULTS: Kind = Kind {
    name: "a file of results from `nq-fast bench`, in UTF-8",
    is_in: |path| !head(path).contains('\0') && saved::read(path).is_ok(),
    is_appended: true,
};

fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub(crate) fn run(args: &BenchArgs, common: &Common) -> Result<(), Failure> {
    if let Some(path) = args.plot.as_deref().filter(|path| !path.exists() && !ends_in(path, &["svg"])) {
        return Err(Failure::usage(format!("--plot writes SVG, so {} must end in .svg", path.display())));
    }
    let tables = ["csv", "tsv", "xls", "xlsx", "ods"];
    if let Some(path) = args.export.as_deref().filter(|path| !path.exists() && ends_in(path, &tables)) {
        return Err(Failure::usage(format!(
            "--export writes lines of JSON, so {} should end in .jsonl",
            path.display()
        )));
    }
    let claim = |path: &Option<PathBuf>, kind| {
        path.as_ref().map(|path| OutputFile::claim(path, kind, &args.compare)).transpose()
    };
    let (plot, export) = (claim(&args.plot, &PLOT)?, claim(&args.export, &RESULTS)?);
    if plot.as_ref().zip(export.as_ref()).is_some_and(|(plot, export)| plot.is_same_as(export)) {
        return Err(Failure::usage("--plot and --export need a file each"));
    }
    if args.compare.is_empty() { measure(args, common, plot, export) } else { compare(args, plot) }
}

fn measure(
    args: &BenchArgs,
    common: &Common,
    plot: Option<OutputFile>,
    export: Option<OutputFile>,
) -> Result<(), Failure> {
    let mut bench = Bench::new(args, common)?;
    // However the timing ends, the runs that are finished are kept.
    let deferral = signals::defer();
    let measured = bench.measure();
    let groups = bench.records();
    let records = groups.concat();
    let lines: String = records.iter().map(|record| format!("{}\n", json!(record))).collect();
    let tables = || groups.iter().map(|group| measure::table(group)).collect::<Vec<_>>().join("\n\n");
    let ended = measured.and(signals::check());
    // Neither output's failure costs the other.
    let printed =
        ended.and_then(|()| output::line(if args.json { lines.trim_end().into() } else { tables() }));
    let exported = export.iter().filter(|_| !lines.is_empty()).try_for_each(|file| file.append(&lines));
    drop(deferral);
    if printed.as_ref().is_err_and(|failure| failure.code != 0) {
        return exported.and(printed);
    }
    bench.warn(&records);
    let plotted = draw(plot.filter(|_| !records.is_empty()), &Series::all("", records.clone()));
    exported.and(plotted).and(printed).and(signals::check())
}

fn compare(args: &BenchArgs, plot: Option<OutputFile>) -> Result<(), Failure> {
    let mut all = Vec::new();
    for path in &args.compare {
        all.extend(saved::read(path)?);
    }
    let printed = print_comparison(&all, args.json);
    draw(plot, &all).and(printed)
}

fn print_comparison(all: &[Series], is_json: bool) -> Result<(), Failure> {
    if is_json {
        return compare::objects(all).into_iter().try_for_each(output::line);
    }
    output::line(compare::table(all))?;
    compare::caveats(all).iter().for_each(|caveat| note(format!("warning: {caveat}")));
    Ok(())
}

fn draw(file: Option<OutputFile>, all: &[Series]) -> Result<(), Failure> {
    let Some(file) = file else { return Ok(()) };
    file.replace(plot::draw(all).map_err(Failure::usage)?.as_bytes())
}
