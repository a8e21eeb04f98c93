//! Half-turn counts, and their files of format version 3.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use crate::checkpoint::{read, spans, start, with_error};
use crate::{run, run_in};

#[test]
fn it_equals_the_backtracker() {
    let by = |algorithm| run(&format!("count 0..22 --symmetric half-turn --algorithm {algorithm}")).ok();
    assert_eq!(by("split"), by("bitmask"));
    run("count 49 --symmetric half-turn").fails(2, "48");
    run("count 40 --symmetric half-turn --memory 20M").fails(2, "memory");
    let estimate = run("count 30 --symmetric half-turn --estimate --seconds 0.2 --json").json();
    assert!(estimate["estimated_core_seconds"].as_f64() > Some(0.0));
}

#[test]
fn files_of_version_3_resume_and_merge_to_the_exact_count() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("file"), read("tests/data/version-3-odd.nq")).unwrap();
    run_in(folder, "merge file").fails(1, "unfinished");
    run_in(folder, "count 25 --checkpoint file").fails(2, "half");
    assert_eq!(run_in(folder, "count 25 --symmetric half-turn --checkpoint file").ok(), "34132592\n");
    assert_eq!(run_in(folder, "status file --json").json()["symmetric"], "half-turn");
    assert_eq!(run_in(Path::new("tests/data"), "merge version-3-shards --recheck 1000").ok(), "1250692\n");
}

#[test]
fn shards_merge_and_an_audit_catches_an_altered_subtotal() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for shard in 1..=3 {
        run_in(folder, &format!("count 24 --symmetric half-turn --shard {shard}/3 --checkpoint {shard}.nq"))
            .ok();
    }
    assert_eq!(run_in(folder, "merge .").ok(), "11675080\n");
    assert_eq!(run_in(folder, "audit . --pieces 5 --plain --weights --json").json()["count"], "11675080");

    fs::write(folder.join("2.nq"), with_error(&read(folder.join("2.nq")), 4, 12)).unwrap();
    run_in(folder, "merge .").fails(3, "published");
    // Alone it is no whole count, so only recomputing can tell.
    let audit = run_in(folder, "audit 2.nq --pieces all");
    assert!(audit.code == 3 && audit.out.matches("DIFFERS").count() == 1, "{audit:?}");
}

#[test]
fn a_killed_count_resumes() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("file");
    while !file.exists() || spans(&read(&file)).is_empty() {
        let mut child = start(folder.path(), "27 --symmetric half-turn --threads 1");
        std::thread::sleep(std::time::Duration::from_millis(50));
        child.kill().and(child.wait()).unwrap();
    }
    let resumed = run_in(folder.path(), "count 27 --symmetric half-turn --checkpoint file");
    assert_eq!(resumed.ok(), "320403024\n");
}
