//! The picture of one benchmark or several: time, and speed-up by threads.

use std::collections::BTreeMap;
use std::error::Error;
use std::f64::consts::TAU;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axis::{self, Axis};
use super::compare::letter;
use super::record::Record;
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
/// Regular polygons: their corners, and the share of a turn from the top to the first.
const MARKERS: [(u32, f64); 5] = [(12, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5)];
const LINE_HEIGHT: u32 = 20;
const PANEL_WIDTH: u32 = 490;
const CHART_HEIGHT: u32 = 400;
const FONT: (&str, u32) = ("sans-serif", 17);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// Where a record is drawn, with the heights of three of its runs.
struct Mark {
    across: f64,
    quickest: f64,
    median: f64,
    slowest: f64,
}

impl Mark {
    fn new(across: usize, record: &Record, height: impl Fn(f64) -> f64) -> Self {
        Self {
            across: across as f64,
            quickest: height(record.runs.least()),
            median: height(record.runs.median()),
            slowest: height(record.runs.most()),
        }
    }
}

struct Line {
    name: String,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    TimeBySize,
    TimeByThreads,
    SpeedUp,
}

struct Panel {
    subject: Subject,
    lines: Vec<Line>,
}

/// A line for the records of each series that have one name. `mark` is also given the first of them.
fn lines(
    all: &[Series],
    name: impl Fn(&Series, &Record) -> Option<(usize, String)>,
    mark: impl Fn(&Record, &Record) -> Mark,
) -> Vec<Line> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, series) in all.iter().enumerate() {
        for record in &series.records {
            if let Some((order, name)) = name(series, record) {
                groups.entry((index, order, name)).or_default().push(record);
            }
        }
    }
    let line = |((index, _, name), records): (_, Vec<&Record>)| Line {
        name: format!("{}, {name}", letter(index)),
        marks: records.iter().map(|record| mark(record, records[0])).collect(),
    };
    groups.into_iter().map(line).collect()
}

/// `height` takes the seconds of a run, and the record with the fewest threads.
fn by_threads(all: &[Series], height: fn(f64, &Record) -> f64) -> Vec<Line> {
    let name = |_: &Series, record: &Record| Some((record.n, format!("N = {}, {}", record.n, record.work())));
    lines(all, name, |record, fewest| Mark::new(record.threads, record, |run| height(run, fewest)))
}

/// For the fewest and for the most threads.
fn by_size(all: &[Series]) -> Vec<Line> {
    let name = |series: &Series, record: &Record| {
        let counts = || series.records.iter().map(|record| record.threads);
        let is_end = [counts().min(), counts().max()].contains(&Some(record.threads));
        is_end.then(|| (record.threads, format!("{}, {}", record.work(), plural(record.threads, "thread"))))
    };
    lines(all, name, |record, _| Mark::new(record.n, record, |run| run))
}

pub(super) fn draw(all: &[Series]) -> Result<String, Box<dyn Error>> {
    let is_by_size =
        all.iter().any(|series| series.records.iter().any(|record| record.n != series.records[0].n));
    let times = if is_by_size { by_size(all) } else { by_threads(all, |run, _| run) };
    // The fewest threads are taken to be ideal, so that all lines share one ideal line.
    let scaling = by_threads(all, |run, fewest| fewest.runs.median() * fewest.threads as f64 / run);
    let legend_height = LINE_HEIGHT * (times.len().max(scaling.len() + 1) as u32 + 1);
    let heading_height = LINE_HEIGHT * (all.len() as u32 + 2);

    let mut svg = String::new();
    let size = (2 * PANEL_WIDTH, heading_height + CHART_HEIGHT + legend_height);
    let picture = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    picture.fill(&WHITE)?;
    let names = all.iter().enumerate().map(|(index, series)| format!("{}: {}", letter(index), series.name()));
    for (text, row) in [HEADING.into()].into_iter().chain(names).zip(0..) {
        picture.draw(&Text::new(text, (20, 12 + row * LINE_HEIGHT as i32), FONT))?;
    }
    let (left, right) = picture.margin(heading_height, 0, 0, 0).split_horizontally(PANEL_WIDTH);
    // Where the panels have the same lines, they have the same looks.
    let first_look = if is_by_size { times.len() } else { 0 };
    let subject = if is_by_size { Subject::TimeBySize } else { Subject::TimeByThreads };
    Panel { subject, lines: times }.draw(&left, 0)?;
    Panel { subject: Subject::SpeedUp, lines: scaling }.draw(&right, first_look)?;
    picture.present()?;
    drop((left, right, picture));
    Ok(svg)
}

fn ink(look: usize) -> RGBAColor {
    /// Steps of this share of a turn never come back to one hue.
    const GOLDEN: f64 = 0.381_966;
    let other = || HSLColor((look as f64 * GOLDEN).fract(), 0.7, 0.3).to_rgba();
    INKS.get(look).map_or_else(other, Color::to_rgba)
}

fn marker(look: usize, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
    let (corners, turn) = MARKERS[look % MARKERS.len()];
    let radius = if corners > 4 { 4.5 } else { 6.0 };
    let corner = |corner| {
        let (right, up) = (TAU * (turn + f64::from(corner) / f64::from(corners))).sin_cos();
        (x + (radius * right).round() as i32, y - (radius * up).round() as i32)
    };
    Polygon::new((0..corners).map(corner).collect::<Vec<_>>(), ink(look).filled())
}

impl Panel {
    fn draw(&self, area: &Area, first_look: usize) -> Drawn {
        let is_speed_up = self.subject == Subject::SpeedUp;
        let title = if is_speed_up { "Speed-up from the fewest threads" } else { "Median time, and range" };
        let (area, legend) = area.split_vertically(CHART_HEIGHT);
        let marks = || self.lines.iter().flat_map(|line| &line.marks);
        let mut places: Vec<_> = marks().map(|mark| mark.across).collect();
        places.sort_by(f64::total_cmp);
        let ideal = if is_speed_up { vec![places[0], places[places.len() - 1]] } else { Vec::new() };
        let heights: Vec<_> =
            marks().flat_map(|mark| [mark.quickest, mark.slowest]).chain(ideal.iter().copied()).collect();
        let (across, name) = if self.subject == Subject::TimeBySize {
            (Axis::of_sizes(&places), "N")
        } else {
            (Axis::of_threads(&places), "threads")
        };
        let mut chart = ChartBuilder::on(&area)
            .caption(title, FONT)
            .margin(12)
            .x_label_area_size(44)
            .y_label_area_size(64)
            .build_cartesian_2d(across, Axis::round(&heights))?;
        let height = |&value: &f64| if is_speed_up { axis::figure(value) + "×" } else { axis::time(value) };
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(name).label_style(FONT).bold_line_style(BLACK.mix(0.1));
        mesh.x_label_formatter(&|&value| axis::figure(value)).y_label_formatter(&height).draw()?;

        // Draws one row of the legend, and returns the middle of its stroke.
        let explain = |row: usize, name: &str, stroke: ShapeStyle| -> Result<_, Box<dyn Error>> {
            let y = (row as i32 * 2 + 1) * LINE_HEIGHT as i32 / 2;
            legend.draw(&PathElement::new([(76, y), (108, y)], stroke))?;
            legend.draw(&Text::new(name, (118, y - 6), FONT))?;
            Ok((92, y))
        };
        if is_speed_up {
            let stroke = RGBColor(190, 190, 190).stroke_width(4);
            chart.draw_series(LineSeries::new(ideal.iter().map(|&threads| (threads, threads)), stroke))?;
            explain(self.lines.len(), "ideal", stroke)?;
        }
        for (row, Line { name, marks }) in self.lines.iter().enumerate() {
            let look = first_look + row;
            let stroke = ink(look).stroke_width(2);
            chart
                .draw_series(LineSeries::new(marks.iter().map(|mark| (mark.across, mark.median)), stroke))?;
            for &Mark { across, quickest, median, slowest } in marks {
                chart.draw_series([PathElement::new([(across, quickest), (across, slowest)], ink(look))])?;
                chart.draw_series([EmptyElement::at((across, median)) + marker(look, (0, 0))])?;
            }
            legend.draw(&marker(look, explain(row, name, stroke)?))?;
        }
        Ok(())
    }
}
