//! Each flag that names an output, given an input, a file of another kind, a link, a pipe, a full disk and
//! files that are not its own.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;

use tempfile::tempdir;

use crate::checkpoint::read;
use crate::common::{is_installed, skip};
use crate::{run_in, shell};

/// A command that ends with the flag, and how what it writes begins.
const WRITERS: [(&str, &str); 4] = [
    ("solve 6 --queen a1 --proof", "pseudo-Boolean proof"),
    ("bench 8 -t 1 --runs 1 --export", "{"),
    ("bench 8 -t 1 --runs 1 --plot", "<svg"),
    ("count 8 --recount all --checkpoint", "nq-fast checkpoint"),
];

#[test]
fn an_input_is_never_replaced() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // Its title makes it look like a proof too.
    fs::write(folder.join("board"), "pseudo-Boolean proof version three\nQ...\n....\n....\n....\n").unwrap();
    fs::hard_link(folder.join("board"), folder.join("twin")).unwrap();
    run_in(folder, "bench 8 -t 1 --runs 1 --export saved.svg").ok();
    let before = ["board", "saved.svg"].map(|name| read(folder.join(name)));
    let scripts = [
        ("solve --board board --proof board", "board: this command reads it"),
        ("solve --board board --proof twin", "twin: this command reads it"),
        ("solve --board - --proof board < board", "board: this command reads it"),
        ("count --board board --checkpoint board", "board: it is not an nq-fast checkpoint"),
        ("bench --compare saved.svg --plot saved.svg", "saved.svg: this command reads it"),
        ("bench --compare saved.svg --export saved.svg", "cannot be used with"),
        ("bench 8 --export new.svg --plot ./new.svg", "a file each"),
    ];
    for (script, cause) in scripts {
        shell(folder, &format!(r#""$0" {script}"#)).fails(2, cause);
    }
    assert_eq!(["board", "saved.svg"].map(|name| read(folder.join(name))), before);
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    let folder = tempdir().unwrap();
    let names = ["0.svg", "1.svg", "2.svg", "3.svg", "notes.svg"];
    for ((command, _), name) in WRITERS.iter().zip(names) {
        run_in(folder.path(), &format!("{command} {name}"));
    }
    fs::write(folder.path().join("notes.svg"), "<svg>my own drawing</svg>").unwrap();
    for (index, (command, _)) in WRITERS.iter().enumerate() {
        for name in names.iter().filter(|&&name| name != names[index]) {
            let before = read(folder.path().join(name));
            run_in(folder.path(), &format!("{command} {name}")).fails(2, name);
            assert_eq!(read(folder.path().join(name)), before);
        }
    }
}

#[test]
fn a_link_is_followed_and_permissions_are_kept() {
    for (command, start) in WRITERS {
        let folder = tempdir().unwrap();
        let [link, target] = ["link.svg", "target"].map(|name| folder.path().join(name));
        symlink("target", &link).unwrap();
        assert!(run_in(folder.path(), &format!("{command} link.svg")).code < 2);
        fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
        assert!(run_in(folder.path(), &format!("{command} link.svg")).code < 2);
        assert!(link.is_symlink() && read(&target).starts_with(start), "{command}");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600, "{command}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

#[test]
fn a_pipe_or_a_redirection_is_written_to_and_never_replaced() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    shell(folder, "mkfifo pipe").ok();
    for (command, start) in &WRITERS[..3] {
        assert!(
            shell(folder, &format!(r#""$0" {command} pipe > /dev/null & cat pipe"#)).ok().starts_with(start)
        );
        for redirected in ["/dev/stdout >> log", "/dev/fd/3 3>> log", "log >> log"] {
            shell(folder, &format!(r#"echo earlier > log; "$0" {command} {redirected}"#));
            let log = read(folder.join("log"));
            assert!(
                log.starts_with("earlier\n") && log.contains(&format!("\n{start}")),
                "{command} {redirected}"
            );
        }
    }
    // A checkpoint is read back, which neither allows.
    run_in(folder, "count 8 --checkpoint pipe").fails(2, "must be a file of its own");
    shell(folder, r#"echo earlier > log; "$0" count 8 --checkpoint /dev/stdout >> log"#)
        .fails(2, "left alone");
    assert_eq!(read(folder.join("log")), "earlier\n");
    assert!(fs::metadata(folder.join("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn benchmarks_are_added_and_a_signal_keeps_the_finished_ones() {
    let folder = tempdir().unwrap();
    let saved = || read(folder.path().join("saved"));
    run_in(folder.path(), "bench 8 -t 1 --runs 1 --export saved").ok();
    let first = saved();
    fs::write(folder.path().join("saved"), first.trim_end()).unwrap();
    let script = r#""$0" bench 9..26 -t 1 --export saved --progress always 2> said &
        until grep -qs 'N = 10' said; do sleep 0.01; done; kill $!; wait $!"#;
    assert_eq!(shell(folder.path(), script).code, 128 + 15);
    assert!(saved().starts_with(&first) && saved().contains(r#""n":9,"#), "{}", saved());
    run_in(folder.path(), "bench --compare saved").ok();
}

/// Each writer, after it has written `file.svg` once in a folder of its own.
fn after_each_writer(check: impl Fn(&Path, &str)) {
    for (command, _) in WRITERS {
        let folder = tempdir().unwrap();
        assert!(run_in(folder.path(), &format!("{command} file.svg")).code < 2);
        check(folder.path(), command);
    }
}

#[test]
fn a_write_that_fails_midway_leaves_the_old_file() {
    after_each_writer(|folder, command| {
        let before = read(folder.join("file.svg"));
        // A file that is added to gets further than one that is replaced.
        let room = if command.ends_with("--export") { before.len() + 20 } else { before.len() / 2 };
        shell(
            folder,
            &format!(r#"trap '' XFSZ; prlimit --fsize={room} "$0" {command} file.svg > /dev/null"#),
        )
        .fails(2, "File too large");
        assert_eq!(read(folder.join("file.svg")), before, "{command}");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "{command}");
    });
}

#[test]
fn the_name_of_a_folder_and_a_read_only_file_are_refused_before_the_work() {
    after_each_writer(|folder, command| {
        for name in ["new.svg/", "new.svg/."] {
            run_in(folder, &format!("{command} {name}")).fails(2, "new.svg");
            assert!(!folder.join("new.svg").exists(), "{command}");
        }
        fs::set_permissions(folder.join("file.svg"), fs::Permissions::from_mode(0o444)).unwrap();
        run_in(folder, &format!("{command} file.svg")).fails(2, "cannot write");
    });
}

#[test]
fn the_longest_names_are_written() {
    after_each_writer(|folder, command| {
        for name in [246, 251].map(|length| "n".repeat(length) + ".svg") {
            assert!(run_in(folder, &format!("{command} {name}")).code < 2, "{command}");
            assert!(folder.join(name).is_file());
        }
    });
}

#[test]
fn an_access_control_list_is_kept_and_none_is_gained() {
    if !is_installed("setfacl") {
        return;
    }
    after_each_writer(|folder, command| {
        for change in ["-d -m u:12345:rw .", "-m u:12345:rw,g::r file.svg"] {
            let before = shell(folder, &format!("setfacl {change} && getfacl file.svg"));
            if before.code != 0 {
                return skip("access control lists, which this file system lacks");
            }
            assert!(run_in(folder, &format!("{command} file.svg")).code < 2);
            assert_eq!(shell(folder, "getfacl file.svg").ok(), before.out, "{command}");
        }
    });
}

#[test]
fn a_folder_that_cannot_be_listed_is_written_in() {
    after_each_writer(|folder, command| {
        let as_user = r#"[[ $UID != 0 ]] || user="setpriv --reuid 12345 --regid 12345 --clear-groups""#;
        let script = format!(
            r#"{as_user}; cp "$0" nq; chmod 755 .; mkdir -m 333 drop; $user ./nq {command} drop/new.svg
            code=$?; chmod 755 drop; exit $code"#
        );
        assert!(shell(folder, &script).code < 2 && folder.join("drop/new.svg").is_file(), "{command}");
    });
}

#[test]
fn what_is_another_users_is_refused_before_the_work() {
    if shell(Path::new("."), "[[ $UID == 0 ]]").code != 0 {
        return skip("files of other users, which only root can set up");
    }
    let cases = [
        ("chmod 777 .; chmod 644 file.svg", "Permission denied"),
        ("chmod 1777 .; chmod 666 file.svg", "only its owner may replace it"),
        ("chmod 777 .; chown 12345 file.svg; chmod 660 file.svg", "a group that you are not in"),
        ("chown 23456:12345 file.svg; chmod 660 file.svg", "who would lose access"),
    ];
    after_each_writer(|folder, command| {
        let before = read(folder.join("file.svg"));
        // An export is added to, which changes nobody's access.
        for (setting, cause) in &cases[..if command.ends_with("--export") { 1 } else { cases.len() }] {
            let as_user = "setpriv --reuid 12345 --regid 12345 --clear-groups";
            shell(folder, &format!(r#"cp "$0" nq; {setting}; {as_user} ./nq {command} file.svg"#))
                .fails(2, cause);
            assert_eq!(read(folder.join("file.svg")), before, "{command}");
        }
    });
}

#[test]
fn exports_at_once_are_all_kept() {
    let folder = tempdir().unwrap();
    let script = r#"for run in {1..12}; do "$0" bench 8 -t 1 --runs 1 --label $run --export all & jobs+=($!); done
        for job in "${jobs[@]}"; do wait $job || exit; done"#;
    shell(folder.path(), script).ok();
    assert_eq!(read(folder.path().join("all")).lines().count(), 12);
    run_in(folder.path(), "bench --compare all").ok();
    run_in(folder.path(), "bench 8 --export all.CSV").fails(2, "lines of JSON");
}

#[test]
fn results_are_printed_even_if_their_file_fails() {
    for flag in ["--export", "--plot"] {
        let failed = shell(
            tempdir().unwrap().path(),
            &format!(r#"trap '' XFSZ; ulimit -f 0; "$0" bench 8 --runs 1 {flag} file.svg"#),
        );
        assert!(
            failed.code == 2 && failed.out.contains("speed-up") && failed.err.contains("too large"),
            "{failed:?}"
        );
    }
}

/// The mounts are in a namespace of the test's own.
#[test]
fn an_export_works_on_a_mount_point_and_survives_a_full_disk() {
    let folder = tempdir().unwrap();
    if shell(folder.path(), "unshare --map-root-user --mount mount -t tmpfs none .").code != 0 {
        return skip("mount points: this machine allows no mount namespace");
    }
    let script = r#"mkdir disk; mount -t tmpfs -o size=4k none disk; touch disk/real file.svg; mount --bind disk/real file.svg
        "$0" bench 8 --plot file.svg
        while "$0" bench 8 -t 1 --runs 1 --export file.svg > /dev/null; do echo kept; done; cp disk/real saved"#;
    fs::write(folder.path().join("script"), script).unwrap();
    let said = shell(folder.path(), r#"unshare --map-root-user --mount bash -c "$(< script)" "$0""#);
    assert!(said.err.contains("it is a mount point") && said.err.contains("No space left"), "{said:?}");
    assert_eq!(read(folder.path().join("saved")).lines().count(), said.out.lines().count());
    run_in(folder.path(), "bench --compare saved").ok();
}

#[test]
fn a_users_attributes_are_kept() {
    after_each_writer(|folder, command| {
        if xattr::set(folder.join("file.svg"), "user.note", b"mine").is_err() {
            return skip("extended attributes, which this file system lacks");
        }
        assert!(run_in(folder, &format!("{command} file.svg")).code < 2);
        assert_eq!(xattr::get(folder.join("file.svg"), "user.note").unwrap().unwrap(), b"mine", "{command}");
    });
}
