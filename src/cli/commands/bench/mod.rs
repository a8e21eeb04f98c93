//! `bench`: it times counts or reads saved times, and shows them as a table, as JSON or as a plot.

mod auto;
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
};
/// Lines in UTF-8 cannot be added to a file in UTF-16.
const RESULTS: Kind = Kind {
    name: "a file of results from `nq-fast bench`, in UTF-8",
    is_in: |path| !head(path).contains('\0') && saved::read(path).is_ok(),
};

pub(crate) fn run(args: &BenchArgs, common: &Common) -> Result<(), Failure> {
    let is_svg =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if let Some(path) = args.plot.as_deref().filter(|path| !is_svg(path) && !path.exists()) {
        return Err(Failure::usage(format!("--plot writes SVG, so {} must end in .svg", path.display())));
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
    export.iter().filter(|_| !lines.is_empty()).try_for_each(|file| file.append(&lines))?;
    drop(deferral);
    measured.and(signals::check())?;

    let plotted = draw(plot, &Series::all("", records.clone()));
    let tables = || groups.iter().map(|group| measure::table(group)).collect::<Vec<_>>().join("\n\n");
    let printed = output::line(if args.json { lines.trim_end().into() } else { tables() });
    bench.warn(&records);
    plotted.and(printed)
}

fn compare(args: &BenchArgs, plot: Option<OutputFile>) -> Result<(), Failure> {
    let mut all = Vec::new();
    for path in &args.compare {
        all.extend(saved::read(path)?);
    }
    draw(plot, &all)?;
    if args.json {
        return compare::objects(&all).into_iter().try_for_each(output::line);
    }
    output::line(compare::table(&all))?;
    compare::caveats(&all).iter().for_each(|caveat| note(format!("warning: {caveat}")));
    Ok(())
}

fn draw(file: Option<OutputFile>, all: &[Series]) -> Result<(), Failure> {
    let Some(file) = file else { return Ok(()) };
    file.replace(plot::draw(all).map_err(Failure::usage)?.as_bytes())
}
