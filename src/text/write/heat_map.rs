//! Counts by square as a picture.

use std::io::{self, Write};

use super::svg::{SQUARE, coordinates};
use crate::base::error::Error;

/// From cold to hot. They rise evenly in lightness, so the picture also reads in grey.
const COLOURS: [[f64; 3]; 6] = [
    [22., 16., 58.],
    [78., 28., 120.],
    [156., 46., 122.],
    [224., 82., 86.],
    [250., 158., 62.],
    [253., 240., 168.],
];
/// With more digits than this, a count does not fit its square.
const MOST_DIGITS: usize = 6;
/// On a larger board no label could be read.
const LARGEST_LABELLED: usize = 32;

fn colour(heat: f64) -> String {
    let position = heat * (COLOURS.len() - 1) as f64;
    let index = (position as usize).min(COLOURS.len() - 2);
    let mix = |channel: usize| {
        COLOURS[index][channel]
            + (COLOURS[index + 1][channel] - COLOURS[index][channel]) * (position - index as f64)
    };
    format!("#{:02x}{:02x}{:02x}", mix(0) as u8, mix(1) as u8, mix(2) as u8)
}

fn grouped(number: u128) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// What a heat map shows of one square.
struct Tile {
    value: f64,
    /// The value in full, and in few characters.
    title: String,
    label: String,
}

/// Draws what [`Counter::by_square`](crate::Counter::by_square) returns, as SVG.
///
/// # Errors
///
/// [`Error::Io`] if writing fails.
pub fn write_heat_map(counts: &[Vec<u128>], out: &mut impl Write) -> Result<(), Error> {
    let total = counts.first().map_or(1, |row| row.iter().copied().fold(0, u128::saturating_add));
    let caption = format!("How many of the {} solutions use each square", grouped(total));
    let tile = |&count: &u128| Tile { value: count as f64, title: grouped(count), label: count.to_string() };
    draw(counts, tile, &caption, out).map_err(Error::writing)
}

/// Draws each square's estimated share of the solutions and its standard error, as SVG.
///
/// # Errors
///
/// [`Error::Io`] if writing fails.
pub fn write_share_map(shares: &[Vec<(f64, f64)>], out: &mut impl Write) -> Result<(), Error> {
    let tile = |&(value, error): &(f64, f64)| Tile {
        value,
        title: match error.is_finite() {
            true => format!("{:.3}% ± {:.3}%", 100.0 * value, 100.0 * error),
            false => format!("roughly {:.3}%", 100.0 * value),
        },
        label: format!("{:.1}%", 100.0 * value),
    };
    draw(shares, tile, "The estimated share of the solutions that use each square", out)
        .map_err(Error::writing)
}

fn draw<T>(
    rows: &[Vec<T>],
    tile: impl Fn(&T) -> Tile,
    caption: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let n = rows.len();
    let used = || rows.iter().flatten().map(&tile).filter(|tile| tile.value > 0.0);
    let by_value = |a: &Tile, b: &Tile| a.value.total_cmp(&b.value);
    let none = || Tile { value: 0.0, title: "0".into(), label: String::new() };
    let Tile { value: least, title: coldest, .. } = used().min_by(by_value).unwrap_or_else(none);
    let Tile { value: most, title: hottest, label: longest } = used().max_by(by_value).unwrap_or_else(none);
    let has_labels = longest.len() <= MOST_DIGITS && n <= LARGEST_LABELLED;
    let scale = 640.0 / (n.max(1) * SQUARE) as f64;
    let stops = (0..=10).map(|tenth| {
        format!(r#"<stop offset="{tenth}0%" stop-color="{}"/>"#, colour(f64::from(tenth) / 10.0))
    });
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 860" width="760" height="860" font-family="sans-serif" fill="#ece8f4">
<title>{n} queens: solutions by square</title>
<linearGradient id="heat">{}</linearGradient>
<rect width="760" height="860" fill="#0d0b14"/>
<text x="60" y="54" font-size="30" font-weight="bold">Where {n} queens stand</text>
<text x="60" y="82" font-size="16" fill="#a8a2ba">{caption}</text>
<rect x="60" y="796" width="640" height="12" rx="6" fill="url(#heat)"/>
<text x="60" y="830" font-size="15">{coldest}</text><text x="700" y="830" font-size="15" text-anchor="end">{hottest}</text>
<g transform="translate(60 104) scale({scale:.4})">"##,
        stops.collect::<String>()
    )?;
    let squares = rows
        .iter()
        .enumerate()
        .flat_map(|(row, values)| (0..).zip(values).map(move |(column, value)| (row, column, value)));
    for (row, column, value) in squares {
        let Tile { value, title, label } = tile(value);
        let (x, y) = (column * SQUARE, row * SQUARE);
        let heat = if most > least { (value - least).max(0.0) / (most - least) } else { 1.0 };
        let fill = if value > 0.0 { colour(heat) } else { "#17151f".into() };
        writeln!(
            out,
            r#"<rect x="{}" y="{}" width="38" height="38" rx="4" fill="{fill}"><title>{title}</title></rect>"#,
            x + 1,
            y + 1
        )?;
        if has_labels && value > 0.0 {
            let ink = if heat > 0.6 { "#1a1030" } else { "#ece8f4" };
            writeln!(
                out,
                r#"<text x="{}" y="{}" font-size="9" text-anchor="middle" fill="{ink}">{label}</text>"#,
                x + 20,
                y + 23
            )?;
        }
    }
    writeln!(out, "{}\n</g>\n</svg>", coordinates(n))
}
