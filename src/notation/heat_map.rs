//! Counts by square as a picture.

use std::io::{self, Write};

use super::svg::{SQUARE, coordinates};
use crate::error::Error;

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

/// Draws what [`Counter::by_square`](crate::Counter::by_square) returns, as SVG.
pub fn write_heat_map(counts: &[Vec<u128>], out: &mut impl Write) -> Result<(), Error> {
    draw(counts, out).map_err(Error::writing)
}

fn draw(counts: &[Vec<u128>], out: &mut impl Write) -> io::Result<()> {
    let (n, used) = (counts.len(), || counts.iter().flatten().copied().filter(|&count| count > 0));
    let (least, most) = (used().min().unwrap_or(0), used().max().unwrap_or(0));
    let total = counts.first().map_or(1, |row| row.iter().copied().fold(0, u128::saturating_add));
    let scale = 640.0 / (n.max(1) * SQUARE) as f64;
    let stops = (0..=10).map(|tenth| {
        format!(r#"<stop offset="{tenth}0%" stop-color="{}"/>"#, colour(f64::from(tenth) / 10.0))
    });
    let [total, coldest, hottest] = [total, least, most].map(grouped);
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 860" width="760" height="860" font-family="sans-serif" fill="#ece8f4">
<title>{n} queens: solutions by square</title>
<linearGradient id="heat">{}</linearGradient>
<rect width="760" height="860" fill="#0d0b14"/>
<text x="60" y="54" font-size="30" font-weight="bold">Where {n} queens stand</text>
<text x="60" y="82" font-size="16" fill="#a8a2ba">How many of the {total} solutions use each square</text>
<rect x="60" y="796" width="640" height="12" rx="6" fill="url(#heat)"/>
<text x="60" y="830" font-size="15">{coldest}</text><text x="700" y="830" font-size="15" text-anchor="end">{hottest}</text>
<g transform="translate(60 104) scale({scale:.4})">"##,
        stops.collect::<String>()
    )?;
    for (row, column, &count) in counts
        .iter()
        .enumerate()
        .flat_map(|(row, counts)| counts.iter().enumerate().map(move |(column, count)| (row, column, count)))
    {
        let (x, y, heat) = (
            column * SQUARE,
            row * SQUARE,
            if most > least { count.saturating_sub(least) as f64 / (most - least) as f64 } else { 1.0 },
        );
        let fill = if count == 0 { "#17151f".into() } else { colour(heat) };
        writeln!(
            out,
            r#"<rect x="{}" y="{}" width="38" height="38" rx="4" fill="{fill}"><title>{}</title></rect>"#,
            x + 1,
            y + 1,
            grouped(count)
        )?;
        if most.to_string().len() <= MOST_DIGITS && count > 0 {
            let ink = if heat > 0.6 { "#1a1030" } else { "#ece8f4" };
            writeln!(
                out,
                r#"<text x="{}" y="{}" font-size="9" text-anchor="middle" fill="{ink}">{count}</text>"#,
                x + 20,
                y + 23
            )?;
        }
    }
    writeln!(out, "{}\n</g>\n</svg>", coordinates(n))
}
