//! The picture of a benchmark: time by size, and speed-up by threads.

use std::collections::BTreeMap;

use nq_fast::Kernel;

use super::output::plural;

/// These stay apart for the colour-blind.
const INKS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
const PANEL: [f64; 2] = [380.0, 280.0];

pub(super) struct Point {
    pub n: usize,
    pub kernel: Kernel,
    pub threads: usize,
    pub seconds: f64,
}

/// Named lines, in order.
type Lines = BTreeMap<(String, usize, String), Vec<[f64; 2]>>;

pub(super) fn draw(points: &[Point]) -> String {
    let (mut times, mut speedups) = (Lines::new(), Lines::new());
    for &Point { n, kernel, threads, seconds } in points {
        let fewest = points
            .iter()
            .find(|point| (point.n, point.kernel) == (n, kernel))
            .map_or(seconds, |point| point.seconds);
        times
            .entry((kernel.to_string(), threads, plural(threads, "thread")))
            .or_default()
            .push([n as f64, seconds.max(1e-9).log10()]);
        speedups
            .entry((kernel.to_string(), n, format!("N = {n}")))
            .or_default()
            .push([threads as f64, fewest / seconds]);
    }
    let height = 400 + 18 * times.len().max(speedups.len()).div_ceil(2);
    let cpu = nq_fast::cpu_name()
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ");
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 {height}" width="960" height="{height}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="960" height="{height}" fill="white"/><text x="480" y="26" font-size="17" text-anchor="middle">nq-fast bench on {cpu}</text>
<g transform="translate(80 66)">{}</g>
<g transform="translate(550 66)">{}</g>
</svg>
"##,
        panel(&times, ["Median seconds", "N"], |power| format!("{}", 10f64.powf(power) as f32)),
        panel(&speedups, ["Speed-up", "threads"], |speedup| speedup.to_string()),
    )
}

/// Both axes run between whole numbers.
fn panel(lines: &Lines, [title, across]: [&str; 2], label: impl Fn(f64) -> String) -> String {
    let [width, height] = PANEL;
    let ranges = [0, 1].map(|axis| {
        let values = || lines.values().flatten().map(|point| point[axis]);
        let low = values().fold(f64::MAX, f64::min).floor();
        [low, values().fold(low + 1.0, f64::max).ceil()]
    });
    let share = |axis: usize, value: f64| (value - ranges[axis][0]) / (ranges[axis][1] - ranges[axis][0]);
    let ticks = |axis: usize| {
        let [low, high] = ranges[axis].map(|end| end as i32);
        (low..=high)
            .step_by((high - low) as usize / 9 + 1)
            .map(move |tick| (f64::from(tick), share(axis, tick.into())))
    };
    let mut svg = format!(
        r#"<text y="-12" font-weight="bold">{title}</text><text x="{}" y="{}" text-anchor="middle">{across}</text>"#,
        width / 2.0,
        height + 36.0
    );
    for (tick, x) in ticks(0).map(|(tick, share)| (tick, share * width)) {
        svg += &format!(
            r##"<path d="M{x:.1} 0v{height}" stroke="#e4e4e4"/><text x="{x:.1}" y="{}" text-anchor="middle">{tick}</text>"##,
            height + 18.0
        );
    }
    for (tick, y) in ticks(1).map(|(tick, share)| (tick, (1.0 - share) * height)) {
        svg += &format!(
            r##"<path d="M0 {y:.1}h{width}" stroke="#e4e4e4"/><text x="-8" y="{:.1}" text-anchor="end">{}</text>"##,
            y + 4.0,
            label(tick)
        );
    }
    for (index, ((kernel, _, name), points)) in lines.iter().enumerate() {
        let (ink, dashes) = (INKS[index % INKS.len()], 4 * (index / INKS.len()));
        let places: Vec<_> =
            points.iter().map(|&[x, y]| [share(0, x) * width, (1.0 - share(1, y)) * height]).collect();
        let path: String = places.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
        svg += &format!(
            "\n<polyline points=\"{path}\" fill=\"none\" stroke=\"{ink}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"/>"
        );
        svg.extend(
            places.iter().map(|[x, y]| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{ink}"/>"#)),
        );
        svg += &format!(
            r#"<text x="{}" y="{}" fill="{ink}">● {kernel}, {name}</text>"#,
            index % 2 * 190,
            height as usize + 58 + 18 * (index / 2)
        );
    }
    svg
}
