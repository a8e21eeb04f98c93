//! Each flag that names an output, given an input, a file of another kind, a link and a pipe.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use tempfile::tempdir;

use crate::checkpoint::read;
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
            assert!(
                read(folder.join("log")).starts_with(&format!("earlier\n{start}")),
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
