//! Checkpoints and shards of the backtracker: format version 4.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

use crate::checkpoint::{read, signed, spans, start, with_error};
use crate::common::kernels;
use crate::{command, run, run_in};

/// Each kind, at a size that the portable kernel takes a moment over.
const COUNTS: [&str; 8] = [
    "45 --symmetric quarter-turn",
    "16 --superqueens",
    "16 --superqueens --unique",
    "16 --superqueens --queen c7 --block h8",
    "14x15",
    "14 --queens 7",
    "9x21 --queens 7",
    "14x13 --queens 8 --queen c7 --block h8",
];

#[test]
fn a_killed_shard_resumes_on_another_kernel_and_three_merge() {
    for count in COUNTS {
        let folder = tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join("file"));
        let first = format!("{count} --shard 1/3");
        // Until a kill comes part of the way through.
        for _ in 0..50 {
            let _ = fs::remove_file(&file);
            let mut child = start(folder, &format!("{first} --threads 1 --kernel portable"));
            while spans(&read(&file)).is_empty() {
                sleep(Duration::from_millis(1));
            }
            child.kill().and(child.wait()).unwrap();
            if run_in(folder, "status file --json").json()["files"][0]["finished"] == false {
                break;
            }
        }
        let resumed =
            run_in(folder, &format!("count {first} --checkpoint file --threads 3 --kernel {}", kernels()[0]));
        assert!(resumed.err.contains("resuming at"), "{count}: {resumed:?}");
        for shard in 2..=3 {
            run_in(folder, &format!("count {count} --shard {shard}/3 --checkpoint {shard}.nq")).ok();
        }
        assert_eq!(
            run_in(folder, "merge . --recheck 2").ok(),
            run(&format!("count {count}")).ok(),
            "{count}"
        );

        fs::write(&file, with_error(&read(&file), 0, 48)).unwrap();
        let audit = run_in(folder, "audit . --pieces all --kernel auto");
        assert!(audit.code == 3 && audit.out.matches("DIFFERS").count() == 1, "{count}: {audit:?}");
    }
}

/// The name of each unfinished sample, its count, and the total.
const SAMPLES: [(&str, &str, &str); 6] = [
    ("quarter-turn", "41 --symmetric quarter-turn", "101492736\n"),
    ("superqueens", "14 --superqueens", "5180\n"),
    ("superqueens-unique", "15 --superqueens --unique", "4089\n"),
    ("superqueens-constrained", "14 --superqueens --queen r4c3 --block r1c1", "319\n"),
    ("boxes", "7x25", "432420154\n"),
    ("rectangle-constrained", "14x12 --queens 7 --queen r4c3 --block r1c1", "41006390\n"),
];

#[test]
fn files_of_version_4_resume_and_merge_to_the_exact_count() {
    for (name, count, expected) in SAMPLES {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("file"), read(format!("tests/data/version-4-{name}.nq"))).unwrap();
        run_in(folder, "merge file").fails(1, "unfinished");
        assert_eq!(run_in(folder, "audit file --plain --pieces 2 --json").json()["method"], "plain");
        assert_eq!(run_in(folder, &format!("count {count} --checkpoint file")).ok(), expected);
        assert_eq!(run_in(folder, "merge file --recheck 1000").ok(), expected);
    }
    // OEIS A176186.
    let merged = run_in(Path::new("tests/data"), "merge version-4-shards --recheck 1000 --json").json();
    assert!(
        merged["count"] == "3905117168" && merged["queens"] == 6 && merged["algorithm"] == "bitmask",
        "{merged}"
    );
}

#[test]
fn a_file_of_one_count_is_refused_for_every_other() {
    let counts = [
        "12",
        "12 --unique",
        "12 --symmetric half-turn",
        "12 --symmetric quarter-turn",
        "13 --symmetric quarter-turn",
        "12 --superqueens",
        "12 --superqueens --unique",
        "12 --superqueens --block a1",
        "12 --queens 3",
        "12 --queens 4",
        "12 --queens 3 --block a1",
        "12 --queens 3 --queen a1",
        "3x12",
        "12x3",
    ];
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (own, count) in counts.iter().enumerate() {
        run_in(folder, &format!("count {count} --checkpoint {own}.nq")).ok();
        let before = read(folder.join(format!("{own}.nq")));
        for (other, count) in counts.iter().enumerate().filter(|&(other, _)| other != own) {
            run_in(folder, &format!("count {count} --checkpoint {own}.nq")).fails(2, "files of its own");
            if other < own {
                run_in(folder, &format!("merge {own}.nq {other}.nq")).fails(2, "not of the same count");
            }
        }
        assert_eq!(read(folder.join(format!("{own}.nq"))), before);
    }
}

#[test]
fn a_header_that_no_count_has_is_refused() {
    let folder = tempdir().unwrap();
    let sample = read("tests/data/version-4-superqueens-constrained.nq");
    assert!(!spans(&sample).is_empty());
    let changes = [
        ("count superqueens", "count toroidal"),
        ("count superqueens", "count unique superqueens"),
        ("count superqueens", "count quarter-turns"),
        ("size 14", "size 70"),
        ("size 14", "size 14x14"),
    ];
    for (from, to) in changes {
        fs::write(folder.path().join("file"), signed(&sample.replace(from, to))).unwrap();
        run_in(folder.path(), "status file").fails(2, "damaged");
    }
}

#[test]
fn a_count_that_will_never_end_says_so() {
    for (count, may_be_sampled) in
        [("60 --queen r1c5", true), ("100 --queen r1c5", true), ("40 --superqueens", false)]
    {
        let mut child = command(Path::new("."), &format!("count {count} --threads 1"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let first = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        child.kill().and(child.wait()).unwrap();
        assert!(first.contains("never end") && first.contains("--approximate") == may_be_sampled, "{first}");
    }
}
