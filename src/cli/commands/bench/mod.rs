//! `bench`: it times counts or reads saved times, and shows them as a table, as JSON or as a plot.

mod auto;
mod axis;
mod compare;
mod measure;
mod plot;
mod provenance;
mod saved;
mod times;

use std::path::Path;

use measure::Bench;
use saved::Series;

use crate::cli::args::{BenchArgs, Common};
use crate::cli::runtime::draft::Draft;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, note};

pub(crate) fn run(args: &BenchArgs, common: &Common) -> Result<(), Failure> {
    let is_svg =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if let Some(path) = args.plot.as_deref().filter(|path| !is_svg(path)) {
        return Err(Failure::usage(format!("--plot writes SVG, so {} must end in .svg", path.display())));
    }
    if args.plot.is_some() && args.plot == args.export {
        return Err(Failure::usage("--plot and --export need a file each"));
    }
    // A file that cannot be written fails before the long work.
    [&args.plot, &args.export].into_iter().flatten().try_for_each(|path| Draft::new(path).map(drop))?;
    if args.compare.is_empty() { measure(args, common) } else { compare(args) }
}

fn measure(args: &BenchArgs, common: &Common) -> Result<(), Failure> {
    let bench = Bench::new(args, common)?;
    let groups = bench.measure()?;
    let objects: Vec<_> = groups.iter().flat_map(|group| bench.objects(group)).collect();
    let lines = objects.iter().map(|object| object.to_string()).collect::<Vec<_>>().join("\n");
    let exported = args.export.iter().try_for_each(|path| Draft::replace(path, &format!("{lines}\n")));

    let mut all = Vec::new();
    objects.into_iter().try_for_each(|object| saved::add(&mut all, "", object)).map_err(Failure::usage)?;
    saved::finish(&mut all);
    let plotted = draw(args, &all);
    let tables = || groups.iter().map(|group| bench.table(group)).collect::<Vec<_>>().join("\n\n");
    let printed = output::line(if args.json { lines } else { tables() });
    bench.warn(&groups);
    exported.and(plotted).and(printed)
}

fn compare(args: &BenchArgs) -> Result<(), Failure> {
    let mut all = Vec::new();
    args.compare.iter().try_for_each(|path| saved::read(path, &mut all))?;
    saved::finish(&mut all);
    draw(args, &all)?;
    if args.json {
        return compare::objects(&all).into_iter().try_for_each(output::line);
    }
    output::line(compare::table(&all))?;
    compare::caveats(&all).iter().for_each(|caveat| note(format!("warning: {caveat}")));
    Ok(())
}

fn draw(args: &BenchArgs, all: &[Series]) -> Result<(), Failure> {
    args.plot.iter().try_for_each(|path| Draft::replace(path, &plot::draw(all)))
}
