use std::sync::Mutex;
use std::time::Instant;

use super::{Job, Ledger, Shard};
use crate::simd::Backend;
use crate::{Board, Monitor};

fn job(n: usize, unique: bool) -> Job {
    Job::new(&Board::new(n).unwrap().open_rows(), unique)
}

#[test]
fn shards_add_up_for_any_number_of_them() {
    for (n, unique, expected) in [(13, false, 73_712), (14, false, 365_596), (12, true, 1787), (1, true, 1)] {
        let job = job(n, unique);
        let (backend, fit) = (Backend::under_test()[0], job.plan.fit(2, None).unwrap());
        for count in [1, 2, 7, 1000, Shard::MOST] {
            // The ledger panics if two shards do the same unit.
            let ledger = Mutex::default();
            for pieces in job.deal(count).iter().filter(|pieces| !pieces.is_empty()) {
                job.run(&Job::pending(pieces, &Ledger::default()), &ledger, backend, fit, &Monitor::new())
                    .unwrap();
            }
            assert_eq!(
                job.total(ledger.into_inner().unwrap().sixths()),
                Ok(expected),
                "N = {n}, K = {count}"
            );
        }
    }
}

#[test]
fn tasks_cover_what_is_pending_exactly_once() {
    for (n, workers) in [(16, 1), (16, 192), (17, 3), (20, 4096)] {
        let (job, mut ledger) = (job(n, true), Ledger::default());
        let pieces = job.pieces_of(Shard::WHOLE);
        ledger.record(&job, 3..4, 0);
        for task in job.tasks(&Job::pending(&pieces, &ledger), workers) {
            ledger.record(&job, task, 0);
        }
        assert!(ledger.entries().map(|(span, _)| span).eq(job.pieces.iter().map(|piece| piece.span.clone())));
    }
}

#[test]
fn a_sum_that_is_not_whole_is_refused() {
    assert!(job(8, false).total(92 * 6 + 1).is_err());
    assert!(job(8, true).total(12 * 48 + 6).is_err());
}

#[cfg(feature = "cli")]
#[test]
fn a_finished_file_for_28_is_under_ten_megabytes() {
    use super::checkpoint::{Checkpoint, Problem};
    let (job, mut ledger) = (job(28, true), Ledger::default());
    // Far above any true subtotal.
    job.pieces.iter().for_each(|piece| ledger.insert(piece.span.clone(), u64::MAX.into()));
    let problem = Problem { open_rows: Board::new(28).unwrap().open_rows(), unique: true };
    let checkpoint = Checkpoint {
        problem,
        shard: Shard::WHOLE,
        units: job.units(),
        seconds: 1e6,
        kernels: vec![],
        ledger,
    };
    let text = checkpoint.render();
    assert!(text.len() < 10_000_000);
    assert!(Checkpoint::parse(&text) == Ok(checkpoint));
}

/// If this fails, files of format version 1 no longer mean what they did. Do not update the numbers.
#[cfg(feature = "cli")]
#[test]
fn version_1_numbers_its_units_and_deals_its_pieces_as_it_always_did() {
    let fingerprint = |open_rows: &[u64], unique: bool| {
        let job = Job::new(open_rows, unique);
        let mut text = format!("{} {}", job.units(), job.plan.describe());
        for pieces in job.deal(7) {
            text.extend(pieces.iter().map(|piece| format!("{:?}", piece.span)));
        }
        crc32fast::hash(text.as_bytes())
    };
    let empty = |n| Board::new(n).unwrap().open_rows();
    let found: Vec<_> = (0..=32).map(|n| fingerprint(&empty(n), n % 3 == 0)).collect();
    assert_eq!(
        found,
        [
            2860884574, 2625344294, 2784036036, 3946587628, 3808029850, 429834365, 197770812, 1608595425,
            1146033308, 27417533, 2688202092, 689175412, 204496850, 366321779, 3084600650, 4235671007,
            481992040, 3162810352, 4251378412, 2598060489, 687869375, 718980531, 3040060516, 3097986987,
            2035419442, 1790760716, 3349026671, 1091851777, 2955158283, 4183842685, 506010201, 601094318,
            1603312466
        ]
    );
    let blocked = |n| fingerprint(&[vec![1], empty(n)[1..].to_vec()].concat(), false);
    assert_eq!([15, 20, 28].map(blocked), [1494005218, 3186307735, 742291047]);
}

/// Times each task of N = 22 on one thread, cold, and replays them on 192 simulated workers.
#[test]
#[ignore = "a measurement that takes minutes; docs/performance.md has its command"]
fn replay_on_192_workers() {
    const WORKERS: usize = 192;
    let clock = Instant::now();
    let job = job(22, false);
    let tasks = job.tasks(&Job::pending(&job.pieces_of(Shard::WHOLE), &Ledger::default()), WORKERS);
    let (set_up, tuning) = (clock.elapsed().as_secs_f64(), job.plan.fit(1, None).unwrap().tuning);

    let backend = Backend::under_test()[0];
    let mut workers: Vec<_> = (0..WORKERS).map(|_| (set_up, job.plan.worker(backend, tuning))).collect();
    let (mut sixths, mut work) = (0, set_up);
    for task in tasks {
        let (free_at, worker) = workers.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let clock = Instant::now();
        sixths += task.map(|unit| worker.subtotal(unit, &|| false).unwrap()).sum::<u128>();
        *free_at += clock.elapsed().as_secs_f64();
        work += clock.elapsed().as_secs_f64();
    }
    assert_eq!(job.total(sixths), Ok(2_691_008_701_644));
    let wall = workers.iter().map(|worker| worker.0).fold(0.0, f64::max);
    let efficiency = 100.0 * work / (wall * WORKERS as f64);
    println!(
        "set-up {set_up:.4} s, work {work:.1} s, simulated wall time {wall:.3} s, efficiency {efficiency:.1}%"
    );
}
