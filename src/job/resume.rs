//! A count that is saved as it goes, and goes on from where it was.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Job;
use super::checkpoint::Checkpoint;
use super::count::Count;
use super::ledger::Ledger;
use super::shard::Shard;
use super::store::{self, IfBusy, Store};
use crate::base::error::Error;
use crate::base::monitor::{Event, Monitor};
use crate::base::simd::Backend;
use crate::base::units::{Limits, Method};

/// How soon a cancelled count is saved, if its threads are slower than that to stop.
const POLL: Duration = Duration::from_millis(50);

/// Where and how a count is saved.
#[derive(Clone, Debug)]
pub(crate) struct Saving {
    pub path: PathBuf,
    pub shard: Shard,
    pub interval: Duration,
    pub locks: bool,
    /// Whether the count's format version was asked for. If not, it gives way to that of the file, or of the shards
    /// beside it.
    pub is_version_fixed: bool,
    pub recount: Recount,
}

/// The recorded work to do again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Recount {
    Pieces(Vec<usize>),
    All,
}

impl Default for Recount {
    fn default() -> Self {
        Self::Pieces(Vec::new())
    }
}

/// Does what the file lacks. Returns the count, unless it is one shard of several, and the time of all runs.
pub(crate) fn resume(
    wanted: Count,
    saving: &Saving,
    backend: Backend,
    limits: Limits,
    monitor: &Monitor,
) -> Result<(Option<u128>, f64), Error> {
    let Saving { path, shard, .. } = saving;
    let first_look = store::load_if_present(path)?;
    let count = match &first_look {
        _ if saving.is_version_fixed => wanted,
        Some(saved) if saved.count.other_question(&wanted).is_none() => saved.count.clone(),
        _ => count_beside(path, &wanted, *shard).unwrap_or(wanted),
    };
    let check_header = |saved: &Checkpoint| match saved.count.difference(&count) {
        Some((cause, difference)) => Err(store::refused_for(cause, path, difference)),
        None if saved.shard != *shard => Err(store::refused_for(
            Error::OtherCount,
            path,
            format!("it is for shard {}, not {shard}", saved.shard),
        )),
        None => Ok(()),
    };
    first_look.iter().try_for_each(check_header)?;
    let job = Job::new(&count);
    let pieces = job.pieces_of(*shard);
    let check = |saved: Checkpoint| {
        check_header(&saved)?;
        saved.check_against(job.pieces(), &pieces).map_err(|refusal| store::unreadable(path, refusal))?;
        Ok::<_, Error>(saved)
    };

    let doubted: Vec<_> = match &saving.recount {
        Recount::All => pieces.iter().map(|piece| piece.span.clone()).collect(),
        Recount::Pieces(numbers) => {
            let span = |&number: &usize| {
                let piece =
                    job.pieces().get(number).filter(|piece| pieces.iter().any(|own| own.span == piece.span));
                piece
                    .map(|piece| piece.span.clone())
                    .ok_or_else(|| store::refused(path, format!("it has no piece {number}")))
            };
            numbers.iter().map(span).collect::<Result<_, _>>()?
        }
    };

    // A finished file is only read, so it needs no lock and may be read-only.
    let checkpoint = match first_look.map(check).transpose()? {
        Some(saved) if saved.ledger.pending(&pieces).is_empty() && doubted.is_empty() => saved,
        _ => {
            let blank = || Checkpoint::new(count.clone(), job.pieces().units(), *shard);
            let store = Store::open(path, saving.locks, monitor)?;
            // Read again: another process may have saved between the first look and the lock.
            let saved = store::load_if_present(path)?.map(check).transpose()?;
            let mut checkpoint = saved.unwrap_or_else(blank);
            let earlier = checkpoint.ledger.clone();
            doubted.iter().for_each(|piece| checkpoint.ledger.forget(piece));
            if saving.recount == Recount::All {
                checkpoint = blank();
            }
            let fit = job.numbering.fit(rayon::current_num_threads(), limits)?;
            let pending = checkpoint.ledger.pending(&pieces);
            monitor.set(job.fraction_done(&pieces, &pending));
            if checkpoint.ledger.units() > 0 {
                monitor.tell(Event::Resumed { fraction: monitor.fraction(), seconds: checkpoint.seconds });
            }
            // A failed save stops this count, and not all the work that shares the caller's monitor.
            let own = monitor.part(0.0..1.0);
            own.set(monitor.fraction());
            let work = |ledger: &_| job.run(&pending, ledger, Method::Fast(backend), fit, &own);
            save_during(work, &mut checkpoint, &store, saving.interval, backend, &own)?;
            for piece in doubted.iter().filter(|piece| earlier.contradicts(&checkpoint.ledger, piece)) {
                let number = job.pieces().position_of(piece.start);
                let [(_, was), (_, is)] = [&earlier, &checkpoint.ledger].map(|ledger| ledger.within(piece));
                monitor.tell(Event::Warning(format!("piece {number} had {was} sixths, and now has {is}")));
            }
            checkpoint
        }
    };
    monitor.set(1.0);
    let total = || count.checked(job.numbering.total(checkpoint.ledger.sixths())?);
    Ok(((shard.count() == 1).then(total).transpose()?, checkpoint.seconds))
}

/// The same count, in the format version of another of its shards in the same folder.
fn count_beside(path: &Path, wanted: &Count, shard: Shard) -> Option<Count> {
    let folder = std::path::absolute(path).ok()?.parent().filter(|_| shard.count() > 1)?.to_owned();
    let mut others = store::visible_files(&folder)
        .ok()?
        .into_iter()
        .filter_map(|path| store::load_from_folder(&path).ok()?.ok());
    others
        .find(|other| other.count.other_question(wanted).is_none() && other.shard.count() == shard.count())
        .map(|other| other.count)
}

/// Saves before `work`, at intervals during it, and after it however it ends.
fn save_during(
    work: impl FnOnce(&Mutex<Ledger>) -> Result<(), Error>,
    checkpoint: &mut Checkpoint,
    store: &Store,
    interval: Duration,
    backend: Backend,
    monitor: &Monitor,
) -> Result<(), Error> {
    let (ledger, earlier_seconds, start) =
        (Mutex::new(checkpoint.ledger.clone()), checkpoint.seconds, Instant::now());
    let contributor = checkpoint.enlist(backend.kernel());
    let mut save = |if_busy| {
        let now = ledger.lock().expect("no thread panics").clone();
        let own = &mut checkpoint.contributors[contributor].units;
        *own = own.saturating_add(now.units() - checkpoint.ledger.units());
        checkpoint.ledger = now;
        checkpoint.seconds = earlier_seconds + start.elapsed().as_secs_f64();
        store.save(checkpoint, if_busy)
    };
    // A path that cannot be written fails now, before any work is at stake.
    save(IfBusy::Fail)?;
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let saver = std::thread::Builder::new().spawn_scoped(scope, move || {
            let (mut saved_at, mut was_cancelled) = (Instant::now(), false);
            while ended.recv_timeout(POLL.min(interval)) == Err(RecvTimeoutError::Timeout) {
                if saved_at.elapsed() >= interval || (monitor.is_cancelled() && !was_cancelled) {
                    (saved_at, was_cancelled) = (Instant::now(), monitor.is_cancelled());
                    save(IfBusy::Skip).inspect_err(|_| monitor.cancel())?;
                }
            }
            save(IfBusy::Wait)
        });
        let saver = saver.map_err(|error| Error::io("cannot start a thread", &error))?;
        let outcome = work(&ledger);
        drop(running);
        saver.join().expect("no thread panics").and(outcome)
    })
}
