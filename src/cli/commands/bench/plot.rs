//! The picture of one benchmark or several: time, and speed-up by threads.

use super::axis::Axis;
use super::saved::{Point, Series};
use crate::cli::runtime::output::plural;

/// These stay apart for the colour-blind.
const INKS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
const WIDTH: f64 = 380.0;
const HEIGHT: f64 = 280.0;
const LEGEND_LINE: usize = 18;
/// The characters that fit beside a legend's sample, and in the heading.
const LEGEND_ROOM: usize = 52;
const HEADING_ROOM: usize = 88;

/// A median, and the range of the runs.
struct Mark {
    x: f64,
    y: f64,
    range: [f64; 2],
}

struct Line {
    name: String,
    marks: Vec<Mark>,
}

/// As text for XML, without its middle if it has more than `room` characters.
fn escaped(text: &str, room: usize) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    if characters.len() > room {
        characters.splice(room / 2..characters.len() - room / 2 + 1, ['…']);
    }
    String::from_iter(characters).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn time_mark(x: usize, point: &Point) -> Mark {
    Mark { x: x as f64, y: point.times.median(), range: [point.times.least(), point.times.most()] }
}

/// A line for each series and size, from that size's points.
fn by_threads(all: &[Series], marks: impl Fn(&[Point]) -> Vec<Mark>) -> Vec<Line> {
    let mut lines = Vec::new();
    for series in all {
        for points in series.points.chunk_by(|a, b| (a.n, &a.algorithm) == (b.n, &b.algorithm)) {
            lines.push(Line {
                name: name(all, series, &points[0], format!("N = {}", points[0].n)),
                marks: marks(points),
            });
        }
    }
    lines
}

/// A line for the fewest and for the most threads of each series.
fn by_size(all: &[Series]) -> Vec<Line> {
    let mut lines = Vec::new();
    for series in all {
        let counts = || series.points.iter().map(|point| point.threads);
        let mut ends: Vec<_> = counts().min().into_iter().chain(counts().max()).collect();
        ends.dedup();
        for threads in ends {
            let points: Vec<_> = series.points.iter().filter(|point| point.threads == threads).collect();
            let marks = points.iter().map(|point| time_mark(point.n, point)).collect();
            lines.push(Line { name: name(all, series, points[0], plural(threads, "thread")), marks });
        }
    }
    lines
}

fn name(all: &[Series], series: &Series, point: &Point, detail: String) -> String {
    let has_other =
        all.iter().flat_map(|series| &series.points).any(|other| other.algorithm != point.algorithm);
    let parts = [
        (all.len() > 1).then(|| series.name.clone()),
        has_other.then(|| point.algorithm.clone()),
        Some(detail),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The fewest threads are taken to be ideal, so that all lines share one ideal line.
fn speedups(points: &[Point]) -> Vec<Mark> {
    let core_seconds = points[0].times.median() * points[0].threads as f64;
    let mark = |point: &Point| {
        let Mark { x, y, range } = time_mark(point.threads, point);
        Mark { x, y: core_seconds / y, range: range.map(|seconds| core_seconds / seconds) }
    };
    points.iter().map(mark).collect()
}

fn across(lines: &[Line]) -> Vec<f64> {
    lines.iter().flat_map(|line| &line.marks).map(|mark| mark.x).collect()
}

fn up(lines: &[Line]) -> Vec<f64> {
    lines.iter().flat_map(|line| &line.marks).flat_map(|mark| mark.range).collect()
}

/// There must be at least one series.
pub(super) fn draw(all: &[Series]) -> String {
    let scaling = by_threads(all, speedups);
    let threads = across(&scaling);
    let threads_axis = Axis::doubling("threads", &threads, &[]);
    let has_sizes = all.iter().any(|series| series.points.iter().any(|point| point.n != series.points[0].n));
    let (times, times_axis) = if has_sizes {
        let times = by_size(all);
        let axis = Axis::sizes(&across(&times));
        (times, axis)
    } else {
        let marks = |points: &[Point]| points.iter().map(|point| time_mark(point.threads, point)).collect();
        (by_threads(all, marks), Axis::doubling("threads", &threads, &[]))
    };
    let left = Panel { across: times_axis, up: Axis::seconds(&up(&times)) };
    let right = Panel { across: threads_axis, up: Axis::doubling("speed-up", &threads, &up(&scaling)) };
    let ideal = right.ideal(&threads, scaling.len());

    let heading = match all {
        [only] => {
            format!("nq-fast bench on {}, {} kernel", only.name, only.text("kernel").unwrap_or_default())
        }
        _ => "nq-fast bench".into(),
    };
    let heading = escaped(&heading, HEADING_ROOM);
    let height = 404 + LEGEND_LINE * times.len().max(scaling.len() + 1);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 980 {height}" width="980" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="980" height="{height}" fill="white"/><text x="490" y="26" font-size="17" text-anchor="middle">{heading}</text>
<g transform="translate(80 66)">{}{}</g>
<g transform="translate(560 66)">{}{ideal}{}</g>
</svg>
"##,
        left.frame("Median time, and range"),
        left.lines(&times),
        right.frame("Scaling from the fewest threads"),
        right.lines(&scaling),
    )
}

struct Panel {
    across: Axis,
    up: Axis,
}

impl Panel {
    fn x(&self, value: f64) -> f64 {
        self.across.share(value) * WIDTH
    }

    fn y(&self, value: f64) -> f64 {
        (1.0 - self.up.share(value)) * HEIGHT
    }

    fn frame(&self, title: &str) -> String {
        let mut svg = format!(
            r##"<text y="-12" font-weight="bold">{title}</text><rect width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#bbb"/>
<text x="{}" y="{}" text-anchor="middle">{}</text><text transform="translate(-56 {}) rotate(-90)" text-anchor="middle">{}</text>"##,
            WIDTH / 2.0,
            HEIGHT + 36.0,
            self.across.title,
            HEIGHT / 2.0,
            self.up.title,
        );
        for &tick in &self.across.ticks {
            let (x, y) = (self.x(tick), HEIGHT + 18.0);
            svg += &format!(
                r##"<path d="M{x:.1} 0v{HEIGHT}" stroke="#e4e4e4"/><text x="{x:.1}" y="{y}" text-anchor="middle">{tick}</text>"##
            );
        }
        for &tick in &self.up.ticks {
            let y = self.y(tick);
            svg += &format!(
                r##"<path d="M0 {y:.1}h{WIDTH}" stroke="#e4e4e4"/><text x="-8" y="{y:.1}" dy="4" text-anchor="end">{tick}</text>"##
            );
        }
        svg
    }

    fn ideal(&self, threads: &[f64], legend_index: usize) -> String {
        let stroke = r##"stroke="#888" stroke-width="1.5" stroke-dasharray="2 4""##;
        let ends = [f64::min, f64::max].map(|pick| threads.iter().copied().reduce(pick).unwrap_or(1.0));
        let [from, to] = ends.map(|end| format!("{:.1} {:.1}", self.x(end), self.y(end)));
        format!("\n<path d=\"M{from}L{to}\" {stroke}/>{}", legend(legend_index, stroke, "ideal"))
    }

    fn lines(&self, lines: &[Line]) -> String {
        let mut svg = String::new();
        for (index, Line { name, marks }) in lines.iter().enumerate() {
            let ink = INKS[index % INKS.len()];
            let stroke =
                format!(r#"stroke="{ink}" stroke-width="2" stroke-dasharray="{}""#, 4 * (index / INKS.len()));
            let path: String =
                marks.iter().map(|mark| format!("{:.1},{:.1} ", self.x(mark.x), self.y(mark.y))).collect();
            svg += &format!(
                "\n<polyline points=\"{path}\" fill=\"none\" {stroke}/>{}",
                legend(index, &stroke, name)
            );
            for mark in marks {
                let (x, y) = (self.x(mark.x), self.y(mark.y));
                let [from, to] = mark.range.map(|end| self.y(end));
                svg += &format!(
                    r#"<path d="M{x:.1} {from:.1}m-4 0h8m-4 0V{to:.1}m-4 0h8" stroke="{ink}"/><circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{ink}"/>"#
                );
            }
        }
        svg
    }
}

fn legend(index: usize, stroke: &str, name: &str) -> String {
    let y = HEIGHT as usize + 56 + LEGEND_LINE * index;
    format!(
        r#"<path d="M0 {y}h22" {stroke}/><text x="28" y="{y}" dy="4">{}</text>"#,
        escaped(name, LEGEND_ROOM)
    )
}
