//! `status`

use std::path::PathBuf;

use nq_fast::{Parts, Rules, ShardFile, ShardSet};
use serde_json::{Value, json};

use super::merge::{gather, headline, lacking, unfinished, with_subject};
use crate::cli::args::Files;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, percent};

/// The breakdown, if the paths are just the folder of one.
pub(super) fn breakdown_in(paths: &[PathBuf]) -> Result<Option<Parts>, Failure> {
    let [folder] = paths else { return Ok(None) };
    Ok(Parts::find(folder)?)
}

pub(crate) fn run(args: &Files) -> Result<(), Failure> {
    let (object, lines) = match breakdown_in(&args.paths)? {
        Some(parts) => of_breakdown(&parts),
        None => of_shards(&gather(&args.paths)?),
    };
    if args.json { output::line(output::versioned(object)) } else { output::line(lines.join("\n")) }
}

fn file_json(file: &ShardFile) -> Value {
    json!({"path": file.path.to_string_lossy(), "finished": file.finished, "fraction": file.fraction, "seconds": file.seconds})
}

fn of_shards(set: &ShardSet) -> (Value, Vec<String>) {
    let with_shard = |file: &ShardFile| {
        let mut object = file_json(file);
        object["shard"] = file.index.into();
        object
    };
    let object = json!({
        "unique": set.is_unique(),
        "shards": set.shards(),
        "finished": set.is_finished(),
        "fraction": set.fraction(),
        "seconds": set.seconds(),
        "missing": set.missing().collect::<Vec<_>>(),
        "format_version": set.format_version(),
        "unfinished": unfinished(set),
        "files": set.files().map(with_shard).collect::<Vec<_>>(),
    });
    let mut lines = vec![headline(set)];
    if set.shards() > 1 {
        let finished = set.files().filter(|file| file.finished).count();
        let rest = if set.is_finished() { String::new() } else { format!("; {}", lacking(set)) };
        lines.push(format!("{finished} of {} shards finished{rest}", set.shards()));
        let line = |file: &ShardFile| {
            format!("shard {}: {} ({})", file.index, percent(file.fraction), file.path.display())
        };
        lines.extend(set.files().filter(|file| !file.finished).map(line));
    }
    (with_subject(object, set), lines)
}

fn of_breakdown(parts: &Parts) -> (Value, Vec<String>) {
    let Parts { breakdown, size, paths, files, .. } = parts;
    let finished = files.iter().filter(|file| file.finished).count();
    let object = json!({
        "n": size,
        "rules": Rules::Classic.to_string(),
        "by": breakdown.to_string(),
        "parts": paths.len(),
        "finished": finished == paths.len(),
        "fraction": parts.fraction(),
        "seconds": parts.seconds(),
        "files": files.iter().map(file_json).collect::<Vec<_>>(),
    });
    let mut lines = vec![
        format!(
            "N = {size}, by {breakdown}: {} done after {}",
            percent(parts.fraction()),
            duration(parts.seconds())
        ),
        format!("{finished} of {} parts finished", paths.len()),
    ];
    let line = |file: &ShardFile| format!("{}: {}", file.path.display(), percent(file.fraction));
    lines.extend(files.iter().filter(|file| !file.finished).map(line));
    (object, lines)
}
