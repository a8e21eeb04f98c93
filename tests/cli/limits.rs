//! What the surroundings ask of a count: a closed stdout, an early signal, and a cgroup's limits.

use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use tempfile::tempdir;

use crate::{command, shell};

#[test]
fn a_stdout_that_has_hung_up_ends_the_count() {
    let (folder, (stdout, _)) = (tempdir().unwrap(), UnixStream::pair().unwrap());
    assert!(command(folder.path(), "count 25").stdout(OwnedFd::from(stdout)).status().unwrap().success());
}

/// The first unit takes many seconds.
#[test]
fn a_count_that_finished_nothing_does_not_claim_to_have_saved() {
    let script = r#""$0" count 28 --format-version 1 --kernel portable -t 1 --checkpoint file 2>&1 &
        while [[ ! -e file ]] && kill -0 $!; do sleep 0.01; done; kill $!; wait"#;
    let said = shell(tempdir().unwrap().path(), script).ok();
    assert!(said.contains("stopped before any more work"), "{said}");
}

/// The cgroup is a mock, in a mount namespace of the test's own.
#[test]
fn the_limits_of_a_parent_cgroup_hold() {
    let folder = tempdir().unwrap();
    let script = r#"mkdir -p mock/parent/job && echo 0::/parent/job > membership &&
        touch mock/{,parent/,parent/job/}cgroup.controllers &&
        echo 100000 100000 > mock/parent/cpu.max && echo 50000000 > mock/parent/memory.high
        inside() {
            unshare --map-root-user --mount sh -c \
                'mount --bind mock /sys/fs/cgroup && mount --bind membership /proc/$$/cgroup && exec "$@"' sh "$@"
        }
        inside true 2> /dev/null || { echo unavailable; exit; }
        inside "$0" count 16 --json; inside "$0" count 28 --estimate --seconds 0.01 2>&1 || true"#;
    let said = shell(folder.path(), script).ok();
    if said == "unavailable\n" {
        crate::common::skip("the mock cgroup: this machine allows no mount namespace");
    } else {
        assert!(said.contains("only 47 MiB is allowed"), "{said}");
        assert!(said.contains("\"threads\":1,"), "{said}");
        if std::thread::available_parallelism().unwrap().get() == 1 {
            crate::common::skip("the CPU quota: this machine has one CPU anyway");
        }
    }
}

/// Each of these once ran out of memory.
#[test]
fn a_small_address_space_is_an_error_and_not_an_abort() {
    let requests =
        ["count 32", "count 30 --estimate", "count 10000 --queen r1c1", "solve 100000000 --random"];
    for request in requests {
        let run = shell(".".as_ref(), &format!(r#"ulimit -v 100000; "$0" {request}"#));
        assert!(run.err.starts_with("error: "), "{run:?}");
        run.fails(2, "memory");
    }
    let long_listing = r#""$0" list 16 -f compact | (ulimit -v 100000; "$0" verify)"#;
    shell(".".as_ref(), long_listing).fails(2, "error: out of memory");
}

/// The count never ends. Its memory once grew by a gigabyte in a few seconds.
#[test]
fn a_wide_board_keeps_within_its_cap() {
    let script =
        r#""$0" count 200 --queen r1c1 --memory 100M & sleep 3; grep VmHWM /proc/$!/status; kill $!"#;
    let peak = shell(".".as_ref(), script).ok();
    let kibibytes: u64 = peak.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kibibytes < 100_000, "{peak}");
}

#[test]
fn a_listing_stays_in_its_memory_on_many_threads() {
    for request in ["list 18", "list 115 --limit 1"] {
        let start = format!(r#""$0" {request} --memory 32M --threads 64 > /dev/null"#);
        let script = format!("{start} & sleep 1; grep RssAnon /proc/$!/status; kill $!");
        let line = shell(".".as_ref(), &script).ok();
        let kibibytes: u64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(kibibytes < 28 << 10, "{request}: {line}");
    }
    crate::run("list 12 --memory 8M").fails(2, "memory");
    crate::run("solve 30 --queen r1c1 --memory 6M").fails(2, "memory");
}
