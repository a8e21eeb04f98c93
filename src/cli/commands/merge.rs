//! `merge` and `status`

use std::path::PathBuf;

use nq_fast::{Algorithm, Audit, Auditor, Error, Monitor, ShardFile, ShardSet};
use serde_json::json;

use super::parts;
use crate::cli::args::{Common, Files, MergeArgs};
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::machine;
use crate::cli::runtime::output::{self, duration, note, percent, plural};
use crate::cli::runtime::supervise::{Supervisor, thread_pool};

pub(crate) fn merge(args: &MergeArgs, common: &Common) -> Result<(), Failure> {
    let set = gather(&args.files.paths)?;
    if !set.is_finished() {
        return Err(Failure::no(format!("no total yet, at {}: {}", percent(set.fraction()), lacking(&set))));
    }
    let rechecked = args.recheck.map_or(Ok(0), |pieces| recheck(&set, pieces, common))?;
    let count = set.total()?;
    if !args.files.json {
        return output::line(count);
    }
    let mut object = output::count_json(set.size(), set.is_unique(), count, Algorithm::Split, set.seconds());
    (object["shards"], object["rechecked"]) = (set.shards().into(), rechecked.into());
    output::line(object)
}

/// Returns how many pieces that was.
fn recheck(set: &ShardSet, pieces: u64, common: &Common) -> Result<usize, Failure> {
    let monitor = Monitor::new();
    let auditor = Auditor::new(set).pieces(pieces.try_into().unwrap_or(usize::MAX)).seed(fastrand::u64(..));
    let auditor = auditor.kernel(common.kernel()).memory_limit(machine::memory_allowed()).monitor(&monitor);
    let audit = Supervisor::new("recheck".into(), common.progress, &monitor)
        .run(&thread_pool(common.useful_threads())?, || auditor.run())?;
    verdict("recheck", &audit)?;
    let (pieces, kernel) = (plural(audit.checked.len(), "piece"), audit.kernel.unwrap_or_default());
    note(format!("rechecked {pieces} on the {kernel} kernel: all agree"));
    Ok(audit.checked.len())
}

/// The failure of an audit that found faults, with what to do about them.
pub(super) fn verdict(name: &str, audit: &Audit) -> Result<(), Failure> {
    if audit.faults.is_empty() {
        return Ok(());
    }
    let mut message = format!("the {name} failed:\n  {}", audit.faults.join("\n  "));
    if let Some(piece) = audit.checked.iter().find(|piece| !piece.agrees()) {
        message += &format!(
            "\nto count a piece again, repeat its file's `count` command with --recount {}",
            piece.number
        );
    }
    Err(Error::CheckFailed(message).into())
}

pub(crate) fn status(args: &Files) -> Result<(), Failure> {
    if let Some(breakdown) = parts::find(&args.paths)? {
        return parts::status(&breakdown, args.json);
    }
    let set = gather(&args.paths)?;
    let (n, unique) = (set.size(), set.is_unique());
    if args.json {
        let file = |file: &ShardFile| {
            let (path, seconds) = (file.path.to_string_lossy(), file.seconds);
            json!({"shard": file.index, "path": path, "finished": file.finished, "fraction": file.fraction, "seconds": seconds})
        };
        return output::line(output::versioned(json!({
            "n": n,
            "unique": unique,
            "shards": set.shards(),
            "finished": set.is_finished(),
            "fraction": set.fraction(),
            "seconds": set.seconds(),
            "missing": set.missing().collect::<Vec<_>>(),
            "format_version": set.format_version(),
            "unfinished": unfinished(&set),
            "files": set.files().map(file).collect::<Vec<_>>(),
        })));
    }
    output::line(headline(&set))?;
    if set.shards() > 1 {
        let finished = set.files().filter(|file| file.finished).count();
        let rest = if set.is_finished() { String::new() } else { format!("; {}", lacking(&set)) };
        output::line(format_args!("{finished} of {} shards finished{rest}", set.shards()))?;
        for file in set.files().filter(|file| !file.finished) {
            output::line(format_args!(
                "shard {}: {} ({})",
                file.index,
                percent(file.fraction),
                file.path.display()
            ))?;
        }
    }
    Ok(())
}

pub(super) fn headline(set: &ShardSet) -> String {
    let kind = match (set.is_unique(), set.is_constrained()) {
        (true, _) => ", unique solutions",
        (_, true) => ", constrained board",
        _ => "",
    };
    format!("N = {}{kind}: {} done after {}", set.size(), percent(set.fraction()), duration(set.seconds()))
}

pub(super) fn gather(paths: &[PathBuf]) -> Result<ShardSet, Failure> {
    let set = ShardSet::open(paths)?;
    set.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(set)
}

fn unfinished(set: &ShardSet) -> Vec<u32> {
    set.files().filter(|file| !file.finished).map(|file| file.index).collect()
}

/// The shards that are missing or unfinished, in words.
fn lacking(set: &ShardSet) -> String {
    let describe = |(state, indices): (&str, Vec<u32>)| {
        (!indices.is_empty())
            .then(|| format!("{state} shards (of {}): {}", set.shards(), output::runs(&indices)))
    };
    let states = [("missing", set.missing().collect::<Vec<_>>()), ("unfinished", unfinished(set))];
    states.into_iter().filter_map(describe).collect::<Vec<_>>().join("; ")
}
