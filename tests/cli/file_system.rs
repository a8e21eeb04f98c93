//! Checkpoints on file systems that lack something, and in untidy folders.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use tempfile::tempdir;

use crate::{Run, run_in, shell};

/// Runs with a C function replaced by one that fails with this error.
fn with_failing(folder: &Path, function: &str, error: &str, arguments: &str) -> Run {
    let source = format!("#include <errno.h>\nint {function}(int file) {{ errno = {error}; return -1; }}\n");
    fs::write(folder.join("mock.c"), source).unwrap();
    shell(folder, &format!(r#"cc -shared -fPIC mock.c -o mock.so && LD_PRELOAD=./mock.so "$0" {arguments}"#))
}

#[test]
fn a_sync_that_is_not_supported_is_a_warning() {
    for error in ["ENOTSUP", "EINVAL"] {
        let counted = with_failing(tempdir().unwrap().path(), "fsync", error, "count 12 --checkpoint file");
        assert_eq!(counted.err.matches("cannot sync").count(), 1, "{counted:?}");
        assert_eq!(counted.ok(), "14200\n");
    }
    with_failing(tempdir().unwrap().path(), "fsync", "EIO", "count 12 --checkpoint file")
        .fails(2, "cannot write");
}

#[test]
fn a_count_can_go_without_a_lock() {
    for (error, cause) in [("ENOSYS", "cannot lock"), ("ENOLCK", "cannot lock"), ("EWOULDBLOCK", "dead node")]
    {
        let folder = tempdir().unwrap();
        let refused = with_failing(folder.path(), "flock", error, "count 12 --checkpoint file");
        assert!(refused.err.contains("--no-lock"), "{refused:?}");
        refused.fails(2, cause);
        assert_eq!(
            with_failing(folder.path(), "flock", error, "count 12 --checkpoint file --no-lock").ok(),
            "14200\n"
        );
    }
}

/// Permissions do not stop root, so a folder and a broken link stand in for another user's lock files:
/// one that can only be read, and one that cannot even be that.
#[test]
fn a_lock_file_that_cannot_be_written_is_used_or_named() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join(".a.lock")).unwrap();
    assert_eq!(run_in(folder.path(), "count 8 --checkpoint a").ok(), "92\n");
    symlink("nowhere/lock", folder.path().join(".b.lock")).unwrap();
    run_in(folder.path(), "count 8 --checkpoint b").fails(2, ".b.lock cannot be opened");
}

#[test]
fn a_link_to_a_new_file_is_followed_and_a_broken_one_named() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("far")).unwrap();
    symlink("far/real", folder.join("link")).unwrap();
    run_in(folder, "status link").fails(2, "link to a file that does not exist");
    run_in(folder, "merge .").fails(2, "link to a file that does not exist");
    run_in(folder, "count 8 --checkpoint link").ok();
    assert!(folder.join("link").is_symlink() && folder.join("far/real").is_file());
    symlink("loop", folder.join("loop")).unwrap();
    run_in(folder, "count 8 --checkpoint loop").fails(2, "symbolic links");
}

#[test]
fn logs_among_the_shards_are_passed_over() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "count 8 --checkpoint file").ok();
    for (name, log) in ["\n", "nq-fast\n", "nq-fast checkpoint saved\n", "\0\0"].into_iter().enumerate() {
        fs::write(folder.path().join(format!("{name}.log")), log).unwrap();
    }
    let merged = run_in(folder.path(), "merge .");
    assert_eq!(merged.err.matches("not an nq-fast checkpoint").count(), 4, "{merged:?}");
    assert_eq!(merged.ok(), "92\n");
}

/// NFS refuses an exclusive lock on a file that is open only for reading.
#[test]
fn a_lock_file_that_nfs_cannot_lock_is_named_and_ours_is_open_to_others() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join(".a.lock")).unwrap();
    with_failing(folder.path(), "flock", "EBADF", "count 8 --checkpoint a")
        .fails(2, ".a.lock cannot be opened for writing");
    let script = r#"umask 077; "$0" count 26 --checkpoint b & while [[ ! -e b ]] && kill -0 $!; do sleep 0.01; done
        stat -c %a .b.lock; kill $!; wait"#;
    assert_eq!(shell(folder.path(), script).ok(), "666\n");
}

#[test]
fn a_folder_that_fails_to_sync_has_still_been_written_in() {
    let folder = tempdir().unwrap();
    let source = "#include <errno.h>\n#include <sys/stat.h>\n\
        int fsync(int file) { struct stat its; fstat(file, &its); errno = EIO; return S_ISDIR(its.st_mode) ? -1 : 0; }\n";
    fs::write(folder.path().join("mock.c"), source).unwrap();
    let counted = shell(
        folder.path(),
        r#"cc -shared -fPIC mock.c -o mock.so && LD_PRELOAD=./mock.so "$0" count 12 --checkpoint file"#,
    );
    assert!(counted.err.contains("cannot sync"), "{counted:?}");
    assert_eq!(counted.ok(), "14200\n");
}
