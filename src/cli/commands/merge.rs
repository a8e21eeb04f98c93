//! `merge`, and what it shares with `status` and `audit`

use std::path::PathBuf;

use nq_fast::{Audit, Auditor, Error, ShardSet, Turn};
use serde_json::Value;

use crate::cli::args::{Common, MergeArgs};
use crate::cli::machine;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output::{self, duration, note, percent, plural};
use crate::cli::subject::Subject;

pub(crate) fn run(args: &MergeArgs, common: &Common) -> Result<(), Failure> {
    let set = gather(&args.files.paths)?;
    if !set.is_finished() {
        return Err(Failure::no(format!("no total yet, at {}: {}", percent(set.fraction()), lacking(&set))));
    }
    let rechecked = args.recheck.map_or(Ok(0), |pieces| recheck(&set, pieces, common))?;
    let count = set.total()?;
    if set.has_layers() {
        output::compare_with_reported(&set.board(), set.is_unique(), count);
    }
    if !args.files.json {
        return output::line(count);
    }
    let mut object = output::count_json(set.is_unique(), count, set.algorithm(), set.seconds());
    (object["shards"], object["rechecked"]) = (set.shards().into(), rechecked.into());
    output::line(with_subject(object, &set))
}

fn subject(set: &ShardSet) -> Subject {
    set.rectangle()
        .map_or_else(|| Subject::Board(set.board()), |rectangle| Subject::Rectangle(rectangle.clone()))
}

fn turn(set: &ShardSet) -> Option<Turn> {
    set.is_half_turn().then_some(Turn::Half).or(set.is_quarter_turn().then_some(Turn::Quarter))
}

/// `object` with the fields by which `count` says what it has counted.
pub(super) fn with_subject(mut object: Value, set: &ShardSet) -> Value {
    if let Some(turn) = turn(set) {
        object["symmetric"] = turn.to_string().into();
    }
    subject(set).json(object)
}

pub(super) fn auditor<'a>(set: &'a ShardSet, common: &Common) -> Auditor<'a> {
    Auditor::new(set).kernel(common.kernel()).memory_limit(machine::memory_allowed())
}

/// Returns how many pieces that was.
fn recheck(set: &ShardSet, pieces: u64, common: &Common) -> Result<usize, Failure> {
    let auditor =
        auditor(set, common).pieces(pieces.try_into().unwrap_or(usize::MAX)).seed(fastrand::u64(..));
    let audit = common.supervisor("recheck").run(|monitor| auditor.monitor(monitor).run())?;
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

pub(super) fn headline(set: &ShardSet) -> String {
    let kind = match turn(set) {
        Some(turn) => format!(", {turn} solutions"),
        None if set.is_unique() => ", unique solutions".into(),
        None if set.is_constrained() => ", constrained board".into(),
        None => String::new(),
    };
    format!(
        "{}{kind}: {} done after {}",
        subject(set).name(),
        percent(set.fraction()),
        duration(set.seconds())
    )
}

pub(super) fn gather(paths: &[PathBuf]) -> Result<ShardSet, Failure> {
    let set = ShardSet::open(paths)?;
    set.warnings().iter().for_each(|warning| note(format!("warning: {warning}")));
    Ok(set)
}

pub(super) fn unfinished(set: &ShardSet) -> Vec<u32> {
    set.files().filter(|file| !file.finished).map(|file| file.index).collect()
}

/// The shards that are missing or unfinished, in words.
pub(super) fn lacking(set: &ShardSet) -> String {
    let describe = |(state, indices): (&str, Vec<u32>)| {
        (!indices.is_empty())
            .then(|| format!("{state} shards (of {}): {}", set.shards(), output::runs(&indices)))
    };
    let states = [("missing", set.missing().collect::<Vec<_>>()), ("unfinished", unfinished(set))];
    states.into_iter().filter_map(describe).collect::<Vec<_>>().join("; ")
}
