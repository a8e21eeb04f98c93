//! The Slurm script against a mock that only records what is submitted. scripts/test-slurm.sh runs real jobs.

use std::path::Path;

use tempfile::tempdir;

use crate::checkpoint::{read, with_error};
use crate::{Run, run_in, shell};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-count.sh");

/// `$LIMIT` stands for MaxSubmitJobs, and `$JOBS` for MaxJobCount.
const MOCK: &str = r#"
    squeue() { [[ $* != *--all*--name* || -z ${HIDDEN:-} ]] || echo 5; }
    scancel() { : > "$LOG"; }
    scontrol() { printf 'MaxArraySize = 1001\nMaxJobCount = %s\n' "${JOBS:-10000}"; }
    sbatch() {
        local last; last=$({ cat "$LOG"; echo "$*"; } | grep -oP -- '--array 0-\K\d+' || echo -1)
        if (( last + 1 + $(wc -l < "$LOG") > ${LIMIT:-99999} )); then echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; return 1; fi
        echo "$*" >> "$LOG"; echo 7
    }
    export -f squeue scancel scontrol sbatch
    export LOG=$PWD/submitted NQ_FAST=$0; : > "$LOG"
"#;

/// Its stdout is the calls of sbatch that stand.
fn submit(folder: &Path, settings: &str, arguments: &str) -> Run {
    shell(folder, &format!("{MOCK} {settings} '{SCRIPT}' {arguments} && cat submitted"))
}

#[test]
fn the_array_keeps_within_every_limit() {
    let cases = [
        ("", "12 5000 q", "0-999 "),
        ("JOBS=100", "12 5000 q", "0-49 "),
        ("LIMIT=300", "12 5000 q", "0-249 "),
        ("LIMIT=8", "12 8 q", "0-3 "),
        ("", "--max-tasks 20 --throttle 5 12 5000 q", "0-19%5 "),
    ];
    for (settings, arguments, array) in cases {
        let calls = submit(tempdir().unwrap().path(), settings, arguments).ok();
        assert!(
            calls.contains(&format!("--array {array}")) && calls.lines().count() == 2,
            "{settings}: {calls}"
        );
    }
}

#[test]
fn options_that_would_defeat_the_script_are_refused() {
    let options = [
        ("--array=0-3", "--max-tasks"),
        ("-a 0-3", "--max-tasks"),
        ("-Jmine", "twice"),
        ("--job=mine", "twice"),
        ("--chdir /tmp", "FOLDER"),
        ("-vD /tmp", "FOLDER"),
        ("-M other", "that cluster"),
        ("--no-requeue", "requeues itself"),
        ("--no-r", "requeues itself"),
    ];
    for (option, advice) in options {
        submit(tempdir().unwrap().path(), "", &format!("12 4 q -c1 {option}")).fails(2, advice);
    }
    submit(tempdir().unwrap().path(), "", "12 4 q --account=a -Aa --comment=x --cpus-per-task 2").ok();
}

#[test]
fn another_cluster_and_a_job_in_a_hidden_partition_are_noticed() {
    submit(tempdir().unwrap().path(), "SLURM_CLUSTERS=other", "12 4 q").fails(2, "SLURM_CLUSTERS is set");
    submit(tempdir().unwrap().path(), "HIDDEN=1", "12 4 q").fails(2, "still queued");
}

#[test]
fn a_count_keeps_its_version_and_a_failed_audit_stops_it() {
    let folder = tempdir().unwrap();
    let (folder, shard) = (folder.path(), folder.path().join("q/shards/1.nq"));
    std::fs::create_dir_all(folder.join("q/shards")).unwrap();
    run_in(folder, "count 12 --shard 1/2 --format-version 2 --checkpoint q/shards/1.nq").ok();
    assert!(submit(folder, "", "12 2 q").ok().contains("count 12 --format-version 2"));
    submit(folder, "", "--format-version 1 12 2 q").fails(2, "version 2");

    std::fs::write(&shard, with_error(&read(&shard), 0, 6)).unwrap();
    let task = format!(
        r#"cd q; echo 1 > list; SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=1 '{SCRIPT}' --as-task list 1 2 all "$0" count 12"#
    );
    shell(folder, &task).fails(3, "audit failed");
    submit(folder, "", "12 2 q").fails(3, "audits/1.failed");
}

#[test]
fn the_backtracker_s_counts_are_submitted_and_run_but_a_torus_is_not() {
    for (options, size, total) in [
        ("--symmetric quarter-turn", "41", "101492736"),
        ("--superqueens", "14", "5180"),
        ("--queens 3 --block a1", "4x9", "904"),
    ] {
        let folder = tempdir().unwrap();
        let calls = submit(folder.path(), "", &format!("{options} {size} 2 q")).ok();
        assert!(calls.contains(&format!("count {size} {options}")), "{calls}");
        let jobs = format!(
            r#"cd q; seq 2 > list; export SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=1
            '{SCRIPT}' --as-task list 1 2 1 "$0" count {size} {options} && '{SCRIPT}' --as-merge "$0" 2 && cat result"#
        );
        assert_eq!(shell(folder.path(), &jobs).ok().trim(), total);
    }
    for (arguments, cause) in [
        ("--toroidal 13 2 q", "no checkpoint"),
        ("33 2 q", "0 to 32"),
        ("--unique --queen a1 8 2 q", "empty board"),
    ] {
        submit(tempdir().unwrap().path(), "", arguments).fails(2, cause);
    }
}
