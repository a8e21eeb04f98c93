//! `merge` and `status`

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::args::{Common, Files, MergeArgs};
use super::count::Counted;
use super::output::{self, duration, note, percent, plural};
use super::supervise::{Supervisor, thread_pool};
use super::{Failure, machine};
use crate::job::checkpoint::Refusal;
use crate::job::merge::ShardSet;
use crate::job::store::{StoreError, load};
use crate::{Algorithm, Kernel, Monitor};

pub(super) fn merge(args: &MergeArgs, common: &Common) -> Result<(), Failure> {
    let set = gather(&args.files.paths)?;
    if !set.is_finished() {
        return Err(Failure::no(format!("no total yet, at {}: {}", percent(set.fraction), lacking(&set))));
    }
    let (mut rechecked, monitor) = (0, Monitor::new());
    if let Some(pieces) = args.recheck {
        let backend =
            if common.kernel == Kernel::Auto { set.least_used_backend() } else { common.kernel.backend()? };
        let work = || {
            set.recheck(pieces.try_into().unwrap_or(usize::MAX), backend, machine::memory_allowed(), &monitor)
        };
        rechecked = Supervisor::new("recheck".into(), common.progress, &monitor)
            .run(&thread_pool(common.threads())?, work)?;
        note(format!(
            "rechecked {} on the {} kernel: all agree",
            plural(rechecked, "piece"),
            backend.kernel()
        ));
    }
    let counted = Counted {
        count: set.problem.checked(set.total()?)?,
        algorithm: Algorithm::Split,
        seconds: set.seconds(),
    };
    if !args.files.json {
        return output::line(counted.count);
    }
    let mut object = counted.json(set.problem.n(), set.problem.unique);
    (object["shards"], object["rechecked"]) = (set.count.into(), rechecked.into());
    output::line(object)
}

pub(super) fn status(args: &Files) -> Result<(), Failure> {
    let set = gather(&args.paths)?;
    let (n, unique) = (set.problem.n(), set.problem.unique);
    if args.json {
        let file = |(index, file): (&u32, &crate::job::merge::ShardFile)| {
            let (path, seconds) = (file.path.to_string_lossy(), file.checkpoint.seconds);
            json!({"shard": index, "path": path, "finished": file.finished, "fraction": file.fraction, "seconds": seconds})
        };
        return output::line(output::versioned(json!({
            "n": n,
            "unique": unique,
            "shards": set.count,
            "finished": set.is_finished(),
            "fraction": set.fraction,
            "seconds": set.seconds(),
            "missing": set.missing(),
            "unfinished": set.unfinished(),
            "files": set.files.iter().map(file).collect::<Vec<_>>(),
        })));
    }
    let kind = match (unique, set.problem.is_empty_board()) {
        (true, _) => ", unique solutions",
        (_, false) => ", constrained board",
        _ => "",
    };
    output::line(format_args!(
        "N = {n}{kind}: {} done after {}",
        percent(set.fraction),
        duration(set.seconds())
    ))?;
    if set.count > 1 {
        let finished = set.files.len() - set.unfinished().len();
        let rest = if set.is_finished() { String::new() } else { format!("; {}", lacking(&set)) };
        output::line(format_args!("{finished} of {} shards finished{rest}", set.count))?;
        for (index, file) in set.files.iter().filter(|(_, file)| !file.finished) {
            output::line(format_args!(
                "shard {index}: {} ({})",
                percent(file.fraction),
                file.path.display()
            ))?;
        }
    }
    Ok(())
}

fn gather(paths: &[PathBuf]) -> Result<ShardSet, Failure> {
    let mut loaded = Vec::new();
    for path in paths {
        if !path.is_dir() {
            loaded.push((path.clone(), load(path)?));
            continue;
        }
        for path in visible_files(path).map_err(|error| StoreError::Read(path.clone(), error))? {
            match load(&path) {
                // Logs often share a folder with the shards. A shard that is skipped shows as missing.
                Err(StoreError::Refused(_, Refusal::Foreign)) => {
                    note(format!("note: skipping {}, which is not a checkpoint", path.display()))
                }
                checkpoint => loaded.push((path, checkpoint?)),
            }
        }
    }
    let set = ShardSet::gather(loaded)?;
    for (index, path) in &set.repeats {
        note(format!(
            "warning: shard {index}/{} is given again by {}, and counts once",
            set.count,
            path.display()
        ));
    }
    Ok(set)
}

/// Locks and half-written saves are hidden files.
fn visible_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    // An empty file is a log that nothing was written to: a save never leaves one.
    paths.retain(|path| {
        !is_hidden(path) && fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
    });
    paths.sort();
    Ok(paths)
}

/// The shards that are missing or unfinished, in words.
fn lacking(set: &ShardSet) -> String {
    let describe = |(state, indices): (&str, Vec<u32>)| {
        let run = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let runs: Vec<_> = indices.chunk_by(|a, b| a + 1 == *b).map(run).collect();
        (!runs.is_empty()).then(|| format!("{state} shards (of {}): {}", set.count, runs.join(", ")))
    };
    let states = [("missing", set.missing()), ("unfinished", set.unfinished())];
    states.into_iter().filter_map(describe).collect::<Vec<_>>().join("; ")
}
