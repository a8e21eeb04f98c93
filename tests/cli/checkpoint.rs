use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

use crate::common::kernels;
use crate::{command, run_in};

pub(crate) fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// `text` with a checksum that fits it, as a faulty machine would have written.
pub(crate) fn signed(text: &str) -> String {
    let body = &text[..text.rfind("crc32").unwrap()];
    format!("{body}crc32 {:08x}\n", crc32fast::hash(body.as_bytes()))
}

/// The start, end and subtotal of each span.
pub(crate) fn spans(text: &str) -> Vec<[u64; 3]> {
    let numbers = |line: &str| {
        line.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
    };
    text.lines().filter_map(|line| line.strip_prefix("done ")).map(numbers).collect()
}

/// `text` with the subtotal of its span number `index` raised by `sixths`.
pub(crate) fn with_error(text: &str, index: usize, sixths: u64) -> String {
    let [start, end, subtotal] = spans(text)[index];
    signed(&text.replace(
        &format!("done {start} {end} {subtotal}\n"),
        &format!("done {start} {end} {}\n", subtotal + sixths),
    ))
}

/// Starts a count that saves to `file`, and waits until it has.
pub(crate) fn start(folder: &Path, arguments: &str) -> Child {
    until_saved(
        folder,
        &mut command(folder, &format!("count {arguments} --checkpoint file --checkpoint-interval 0.01")),
    )
}

fn until_saved(folder: &Path, command: &mut std::process::Command) -> Child {
    let before = fs::read(folder.join("file")).ok();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while fs::read(folder.join("file")).ok() == before && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn files_of_version_1_resume_to_the_exact_total() {
    let samples = [
        ("even", "16", "14772512\n"),
        ("odd-unique", "13 --unique", "9233\n"),
        ("constrained", "12 --block r3c5", "13052\n"),
    ];
    for (name, arguments, expected) in samples {
        let (folder, sample) = (tempdir().unwrap(), read(format!("tests/data/version-1-{name}.nq")));
        fs::write(folder.path().join("file"), &sample).unwrap();
        run_in(folder.path(), "merge file").fails(1, "unfinished");
        assert_eq!(run_in(folder.path(), &format!("count {arguments} --checkpoint file")).ok(), expected);
        assert_eq!(run_in(folder.path(), "merge file --recheck 100000").ok(), expected);
    }
    assert_eq!(run_in(Path::new("tests/data"), "merge version-1-shards --recheck 100000").ok(), "14200\n");
}

#[test]
fn saved_work_is_not_done_again() {
    // A wrong subtotal can only reach the total if it is trusted.
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), with_error(&read("tests/data/version-1-constrained.nq"), 0, 6000))
        .unwrap();
    assert_eq!(run_in(folder.path(), "count 12 --block r3c5 --checkpoint file").ok(), "14052\n");
}

#[test]
fn a_file_of_version_2_resumes_to_the_exact_total() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), read("tests/data/version-2-odd-unique.nq")).unwrap();
    run_in(folder.path(), "merge file").fails(1, "unfinished");
    assert_eq!(run_in(folder.path(), "count 15 --unique --checkpoint file").ok(), "285053\n");
    assert!(read(folder.path().join("file")).starts_with("nq-fast checkpoint 2\n"));
    assert_eq!(run_in(Path::new("tests/data"), "merge version-2-shards --recheck 100000").ok(), "365596\n");
}

#[test]
fn a_new_shard_takes_the_version_of_those_beside_it() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("apart")).unwrap();
    run_in(folder, "count 13 --shard 1/2 --checkpoint 1.nq --format-version 2").ok();
    run_in(folder, "count 13 --shard 2/2 --checkpoint apart/2.nq").ok();
    run_in(folder, "merge 1.nq apart").fails(2, "--format-version");
    run_in(folder, "count 13 --shard 1/2 --checkpoint 1.nq --format-version 1").fails(2, "version 2, not 1");
    run_in(folder, "count 13 --shard 2/2 --checkpoint 2.nq").ok();
    assert_eq!(run_in(folder, "merge .").ok(), "73712\n");

    // At N = 24 the default is version 2.
    run_in(folder, "count 24 --shard 99999/100000 --checkpoint apart/a.nq --format-version 1").ok();
    for (file, version) in [("apart/b.nq", 1), ("b.nq", 2)] {
        run_in(folder, &format!("count 24 --shard 100000/100000 --checkpoint {file}")).ok();
        assert_eq!(run_in(folder, &format!("status {file} --json")).json()["format_version"], version);
    }
}

#[test]
fn a_count_of_each_version_survives_twenty_kills() {
    (1..=2).for_each(survive_kills);
}

fn survive_kills(version: u32) {
    let (folder, kernels, mut random) = (tempdir().unwrap(), kernels(), fastrand::Rng::with_seed(3));
    let (file, mut saved, mut kills) = (folder.path().join("file"), Vec::new(), 0);
    while kills < 20 {
        let (threads, kernel) = (random.usize(1..5), kernels[random.usize(..kernels.len())]);
        let mut child = start(
            folder.path(),
            &format!("18 --threads {threads} --kernel {kernel} --format-version {version}"),
        );
        sleep(Duration::from_millis(random.u64(20..130)));
        child.kill().unwrap();
        let (output, now) = (child.wait_with_output().unwrap(), spans(&read(&file)));
        assert!(
            saved.iter().all(|old: &[u64; 3]| now.iter().any(|new| new[0] <= old[0] && old[1] <= new[1]))
        );
        saved = now;
        if output.status.success() {
            assert_eq!(output.stdout, b"666090624\n");
            fs::remove_file(&file).unwrap();
            saved.clear();
        } else {
            kills += 1;
        }
    }
    assert_eq!(
        run_in(folder.path(), &format!("count 18 --checkpoint file --format-version {version}")).ok(),
        "666090624\n"
    );
}

#[cfg(unix)]
#[cfg(target_os = "linux")]
#[test]
fn a_signal_saves_and_a_second_process_is_refused() {
    use std::os::unix::process::ExitStatusExt;

    let (folder, mut seconds) = (tempdir().unwrap(), 0.0);
    // In the last round a hang-up comes first, which the parent has ignored.
    for (ignored, signals, fatal) in
        [("QUIT", "TERM", 15), ("QUIT", "INT", 2), ("QUIT", "HUP", 1), ("HUP", "HUP INT", 2)]
    {
        let mut command = std::process::Command::new("env");
        command.current_dir(&folder).args(["--default-signal", &format!("--ignore-signal={ignored}")]);
        command.args([
            env!("CARGO_BIN_EXE_nq-fast"),
            "count",
            "25",
            "--threads",
            "1",
            "--checkpoint",
            "file",
        ]);
        let child = until_saved(folder.path(), command.args(["--checkpoint-interval", "0.01"]));
        run_in(folder.path(), "count 25 --checkpoint file").fails(2, "another nq-fast process");
        let script = format!("for signal in {signals}; do sleep 0.3; kill -$signal {}; done", child.id());
        crate::shell(folder.path(), &script).ok();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stdout), (Some(fatal), vec![]));
        let status = run_in(folder.path(), "status file --json").json();
        assert!(status["finished"] == false && status["seconds"].as_f64().unwrap() > seconds);
        seconds = status["seconds"].as_f64().unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn limits_on_address_space_and_threads_are_kept() {
    let folder = tempdir().unwrap();
    crate::shell(folder.path(), "ulimit -v 100000; \"$0\" count 28 --threads 1").fails(2, "memory");
    // The threads would not fit, if they were all started.
    let script = "ulimit -v 2000000; test \"$(MALLOC_ARENA_MAX=2 \"$0\" count 14 --threads 4096)\" = 365596";
    crate::shell(folder.path(), script).ok();
}

#[test]
fn a_lock_that_is_about_to_be_released_is_waited_for() {
    let folder = tempdir().unwrap();
    let lock = fs::File::create(folder.path().join(".file.lock")).unwrap();
    lock.lock().unwrap();
    let child = command(folder.path(), "count 8 --checkpoint file").stdout(Stdio::piped()).spawn().unwrap();
    sleep(Duration::from_millis(100));
    drop(lock);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"92\n");
}

#[test]
fn a_file_that_is_not_right_is_refused_and_left_alone() {
    let (folder, good) = (tempdir().unwrap(), read("tests/data/version-1-even.nq"));
    let cases = [
        (good[..good.len() / 2].to_owned(), "16", "truncated"),
        (good[..good.len() - 3].to_owned(), "16", "truncated"),
        (String::new(), "16", "truncated"),
        (good.replacen("done ", "done 1", 1), "16", "altered"),
        (good.replace("checkpoint 1", "checkpoint 5"), "16", "newer"),
        ("shopping list\n".into(), "16", "not an nq-fast checkpoint"),
        (signed(&good.replace("units ", "units 1")), "16", "damaged"),
        (signed(&good.replace("crc32", "done 0 1 0\ncrc32")), "16", "damaged"),
        (signed(&good.replace("shard 1/1", "shard 1/9")), "16 --shard 1/9", "not in one piece"),
        (good.clone(), "15", "N = 16, not N = 15"),
        (good.clone(), "16 --shard 1/2", "shard 1/1, not 1/2"),
        (good.clone(), "16 --unique", "not only unique"),
        (good.clone(), "16 --block a1", "blocked squares"),
    ];
    for (text, arguments, cause) in cases {
        fs::write(folder.path().join("file"), &text).unwrap();
        run_in(folder.path(), &format!("count {arguments} --checkpoint file")).fails(2, cause);
        assert_eq!(read(folder.path().join("file")), text);
    }
    run_in(folder.path(), "count 30 --checkpoint missing/file").fails(2, "cannot write");

    fs::write(folder.path().join("file"), format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    assert_eq!(run_in(folder.path(), "count 16 --checkpoint file").ok(), "14772512\n");
}

#[cfg(unix)]
#[test]
fn a_failed_save_keeps_the_last_good_file() {
    let (folder, good) = (tempdir().unwrap(), read("tests/data/version-1-even.nq"));
    fs::write(folder.path().join("file"), &good).unwrap();
    crate::shell(folder.path(), r#"trap '' XFSZ; ulimit -f 0; "$0" count 16 --checkpoint file"#)
        .fails(2, "cannot write");
    assert_eq!(read(folder.path().join("file")), good);
}

#[test]
fn merge_needs_every_shard_once() {
    let counts = [("13", 7, "73712\n"), ("14 --unique", 2, "45752\n"), ("4", 12, "2\n")];
    let in_version = |version| {
        counts.map(|(board, count, total)| (format!("{board} --format-version {version}"), count, total))
    };
    for (arguments, count, expected) in (1..=2).flat_map(in_version) {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("job.log"), "not a shard").unwrap();
        for index in 1..=count {
            if index > 1 {
                run_in(folder, "merge .").fails(1, &format!("missing shards (of {count}): {index}"));
            }
            assert_eq!(
                run_in(folder, &format!("count {arguments} --shard {index}/{count} --checkpoint {index}.nq"))
                    .ok(),
                ""
            );
        }
        let merged = run_in(folder, "merge . 1.nq --recheck 5");
        assert!(merged.err.contains("counts once"), "{merged:?}");
        assert_eq!(merged.ok(), expected);
        assert_eq!(run_in(folder, "merge . --json").json()["count"], expected.trim());

        run_in(folder, "count 9 --checkpoint other.nq").ok();
        run_in(folder, "merge .").fails(2, "not of the same count");
    }
}

#[test]
fn a_wrong_subtotal_fails_a_check() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    run_in(folder, "count 12 --checkpoint good").ok();
    fs::write(folder.join("bad"), with_error(&read(folder.join("good")), 1, 6)).unwrap();
    run_in(folder, "merge bad").fails(3, "published");
    run_in(folder, "count 12 --checkpoint bad").fails(3, "published");
    run_in(folder, "merge bad --recheck 1000").fails(3, "bad has");
    run_in(folder, "merge good bad").fails(3, "differ");
}
