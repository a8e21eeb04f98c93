//! `status` and `audit` on the folder of a breakdown.

use std::path::PathBuf;

use nq_fast::{Parts, ShardSet};
use serde_json::json;

use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, percent};

/// The breakdown, if the paths are just the folder of one.
pub(super) fn find(paths: &[PathBuf]) -> Result<Option<Parts>, Failure> {
    match paths {
        [folder] => Ok(Parts::find(folder)?),
        _ => Ok(None),
    }
}

pub(super) fn status(parts: &Parts, is_json: bool) -> Result<(), Failure> {
    let mut files = Vec::new();
    let mut lines = Vec::new();
    let mut fraction = 0.0;
    let mut seconds = 0.0;
    let mut finished = 0;
    for path in parts.paths.iter().filter(|path| path.exists()) {
        let part = ShardSet::open([path])?;
        fraction += part.fraction();
        seconds += part.seconds();
        finished += usize::from(part.is_finished());
        lines.extend(
            (!part.is_finished()).then(|| format!("\n{}: {}", path.display(), percent(part.fraction()))),
        );
        files.push(json!({
            "path": path.to_string_lossy(),
            "finished": part.is_finished(),
            "fraction": part.fraction(),
            "seconds": part.seconds(),
        }));
    }
    let Parts { breakdown, size, paths, .. } = parts;
    let all = paths.len();
    let fraction = fraction / all as f64;
    if is_json {
        return output::line(output::versioned(json!({
            "n": size,
            "by": breakdown.to_string(),
            "parts": all,
            "finished": finished == all,
            "fraction": fraction,
            "seconds": seconds,
            "files": files,
        })));
    }
    let headline =
        format!("N = {size}, by {breakdown}: {} done after {}", percent(fraction), duration(seconds));
    output::line(format_args!("{headline}\n{finished} of {all} parts finished{}", lines.concat()))
}
