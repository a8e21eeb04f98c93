//! The picture of one benchmark or several: time, and speed-up by threads.

use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::compare::letter;
use super::record::{Record, printable};
use super::saved::Series;
use crate::cli::runtime::output::plural;

/// It tells a plot from other pictures.
pub(super) const HEADING: &str = "nq-fast bench";
/// These stay apart for the colour-blind.
const INKS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const LINE_HEIGHT: u32 = 20;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// For each place across: the least, the median and the most of the runs.
struct Line {
    name: String,
    ink: RGBColor,
    marks: Vec<(f64, [f64; 3])>,
}

fn seconds(record: &Record) -> [f64; 3] {
    [record.runs.least(), record.runs.median(), record.runs.most()]
}

/// A line for each group of each series' records, which has a name.
fn lines(all: &[Series], groups: impl Fn(&Series) -> Vec<(String, Vec<(f64, [f64; 3])>)>) -> Vec<Line> {
    let named = all.iter().enumerate().flat_map(|(index, series)| {
        groups(series).into_iter().map(move |(name, marks)| (format!("{}, {name}", letter(index)), marks))
    });
    named.zip(INKS.iter().cycle()).map(|((name, marks), &ink)| Line { name, ink, marks }).collect()
}

/// `height` takes the seconds of a run, and the record with the fewest threads.
fn by_threads(all: &[Series], height: fn(f64, &Record) -> f64) -> Vec<Line> {
    let group = |records: &[Record]| {
        let mark =
            |record: &Record| (record.threads as f64, seconds(record).map(|run| height(run, &records[0])));
        (
            format!("N = {}, {}", records[0].n, printable(&records[0].algorithm)),
            records.iter().map(mark).collect(),
        )
    };
    lines(all, |series| {
        series.records.chunk_by(|a, b| (a.n, &a.algorithm) == (b.n, &b.algorithm)).map(group).collect()
    })
}

/// For the fewest and for the most threads.
fn by_size(all: &[Series]) -> Vec<Line> {
    lines(all, |series| {
        let counts = || series.records.iter().map(|record| record.threads);
        let mut ends: Vec<_> = counts().min().into_iter().chain(counts().max()).collect();
        ends.dedup();
        let group = |threads: usize| {
            let records = series.records.iter().filter(|record| record.threads == threads);
            (plural(threads, "thread"), records.map(|record| (record.n as f64, seconds(record))).collect())
        };
        ends.into_iter().map(group).collect()
    })
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

fn across(lines: &[Line]) -> (f64, f64) {
    extent(lines.iter().flat_map(|line| &line.marks).map(|mark| mark.0))
}

pub(super) fn draw(all: &[Series]) -> Result<String, Box<dyn Error>> {
    let mut svg = String::new();
    let heading_height = LINE_HEIGHT * (all.len() as u32 + 2);
    let picture = SVGBackend::with_string(&mut svg, (980, heading_height + 420)).into_drawing_area();
    picture.fill(&WHITE)?;
    let names = all.iter().enumerate().map(|(index, series)| format!("{}: {}", letter(index), series.name()));
    for (text, row) in [HEADING.into()].into_iter().chain(names).zip(0..) {
        picture.draw(&Text::new(text, (20, 12 + row * LINE_HEIGHT as i32), ("sans-serif", 17)))?;
    }
    let (left, right) = picture.margin(heading_height, 0, 0, 0).split_horizontally(490);

    // The fewest threads are taken to be ideal, so that all lines share one ideal line.
    let mut scaling = by_threads(all, |run, fewest| fewest.runs.median() * fewest.threads as f64 / run);
    let (fewest, most) = across(&scaling);
    let threads = || (fewest / 1.15..most * 1.15).log_scale().base(2.0);
    if all.iter().any(|series| series.records.iter().any(|record| record.n != series.records[0].n)) {
        let times = by_size(all);
        let (least, largest) = across(&times);
        panel(&left, &times, least - 0.3..largest + 0.3, ["Median time, and range", "N", "seconds"])?;
    } else {
        panel(
            &left,
            &by_threads(all, |run, _| run),
            threads(),
            ["Median time, and range", "threads", "seconds"],
        )?;
    }
    let marks = vec![(fewest, [fewest; 3]), (most, [most; 3])];
    scaling.insert(0, Line { name: "ideal".into(), ink: RGBColor(190, 190, 190), marks });
    panel(&right, &scaling, threads(), ["Scaling from the fewest threads", "threads", "speed-up"])?;
    picture.present()?;
    drop((left, right, picture));
    Ok(svg)
}

fn panel<X>(area: &Area, lines: &[Line], axis: X, [title, across, up]: [&str; 3]) -> Drawn
where
    X: AsRangedCoord<Value = f64>,
    X::CoordDescType: ValueFormatter<f64>,
{
    let (low, high) = extent(lines.iter().flat_map(|line| &line.marks).flat_map(|mark| mark.1));
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 17))
        .margin(12)
        .set_left_and_bottom_label_area_size(54)
        .build_cartesian_2d(axis, (low / 1.5..high * 1.5).log_scale().base(2.0))?;
    let whole = |value: &f64| if value.fract() == 0.0 { value.to_string() } else { String::new() };
    let short = |value: &f64| format!("{value:.*}", (2.0 - value.log10()).clamp(0.0, 9.0) as usize);
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(across).y_desc(up).label_style(("sans-serif", 15)).max_light_lines(0);
    mesh.x_label_formatter(&whole).y_label_formatter(&short).draw()?;
    for Line { name, ink, marks } in lines {
        let stroke = ink.stroke_width(2);
        let ranges = marks.iter().map(|&(x, [least, median, most])| {
            ErrorBar::new_vertical(x, least, median, most, ink.filled(), 6)
        });
        chart.draw_series(ranges)?;
        let line = chart
            .draw_series(LineSeries::new(marks.iter().map(|&(x, [_, median, _])| (x, median)), stroke))?;
        line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
    }
    let corner = if up == "seconds" && across == "threads" {
        SeriesLabelPosition::UpperRight
    } else {
        SeriesLabelPosition::UpperLeft
    };
    Ok(chart
        .configure_series_labels()
        .position(corner)
        .label_font(("sans-serif", 15))
        .background_style(WHITE.mix(0.8))
        .draw()?)
}
