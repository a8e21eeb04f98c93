use std::sync::Mutex;

use super::Job;
use super::checkpoint::Checkpoint;
use super::count::Count;
use super::ledger::Ledger;
use super::shard::Shard;
use crate::base::monitor::Monitor;
use crate::base::simd::Backend;
use crate::base::units::{Method, Span};
use crate::split::numbering::{Kind, Numbering, Problem, Scheme, Version, oracle, v1};

fn counts(n: usize, unique: bool) -> [Count; 2] {
    let problem = Problem::empty(n, if unique { Kind::Unique } else { Kind::All });
    [Version::One, Version::Two].map(|version| Count::Split { problem: problem.clone(), version })
}

fn jobs(n: usize, unique: bool) -> [Job; 2] {
    counts(n, unique).map(|count| Job::new(&count))
}

/// The ledger panics if two shards do the same unit.
fn run_in_shards(job: &Job, count: u32, backend: Backend) -> Ledger {
    let (ledger, fit) = (Mutex::default(), job.numbering.fit(2, Default::default()).unwrap());
    for pieces in job.pieces().deal(count).iter().filter(|pieces| !pieces.is_empty()) {
        job.run(&Ledger::default().pending(pieces), &ledger, Method::Fast(backend), fit, &Monitor::new())
            .unwrap();
    }
    ledger.into_inner().unwrap()
}

#[test]
fn shards_add_up_for_any_number_of_them() {
    for (n, unique, expected) in [(13, false, 73_712), (14, false, 365_596), (12, true, 1787), (1, true, 1)] {
        for job in jobs(n, unique) {
            for count in [1, 2, 7, 1000, Shard::MOST] {
                let sixths = run_in_shards(&job, count, Backend::under_test()[0]).sixths();
                assert_eq!(job.numbering.total(sixths), Ok(expected), "N = {n}, K = {count}");
            }
        }
    }
}

#[test]
fn pieces_of_several_bundles_equal_the_oracle() {
    for n in [9, 12] {
        let problem = Problem::empty(n, if n == 9 { Kind::Unique } else { Kind::All });
        let plan = || v1::Plan::with_varying_rows(&problem.open_rows, 2);
        let numbering = || Numbering::in_pieces(problem.clone(), Scheme::One(plan()), 4);
        let (job, numbering) = (Job::of(Box::new(numbering())), numbering());
        let by_oracle =
            |span: Span| (span.clone(), span.map(|unit| oracle::subtotal(&numbering, unit)).sum());
        let expected: Vec<_> = job.pieces().iter().map(|piece| by_oracle(piece.span.clone())).collect();
        for backend in Backend::under_test() {
            let ledger = run_in_shards(&job, 3, backend);
            assert_eq!(ledger.entries().collect::<Vec<_>>(), expected);
            assert_eq!(job.numbering.total(ledger.sixths()), Ok(if n == 9 { 46 } else { 14_200 }));
        }
    }
}

#[test]
fn tasks_cover_what_is_pending_exactly_once() {
    for (n, workers) in [(16, 1), (16, 192), (17, 3), (20, 4096)] {
        for job in jobs(n, true) {
            let mut ledger = Ledger::default();
            ledger.record(job.pieces(), 3..4, 0);
            for task in job.tasks(&ledger.pending(&job.pieces_of(Shard::WHOLE)), workers) {
                ledger.record(job.pieces(), task, 0);
            }
            assert!(
                ledger
                    .entries()
                    .map(|(span, _)| span)
                    .eq(job.pieces().iter().map(|piece| piece.span.clone()))
            );
        }
    }
}

#[test]
fn a_finished_file_for_28_is_under_ten_megabytes() {
    for count in counts(28, true) {
        let job = Job::new(&count);
        let mut checkpoint = Checkpoint::new(count, job.pieces().units(), Shard::WHOLE);
        // Far above any true subtotal.
        job.pieces().iter().for_each(|piece| checkpoint.ledger.insert(piece.span.clone(), u64::MAX.into()));
        let text = checkpoint.render();
        assert!(text.len() < 10_000_000);
        assert!(Checkpoint::parse(&text) == Ok(checkpoint));
    }
}
