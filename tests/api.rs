//! The library's conveniences: errors, changing a board, and what a solution can do.

use nq_fast::{Board, Counter, Format, Shard, ShardSet, Solution, Square, Style};
use tempfile::tempdir;

fn board(n: usize) -> Board {
    Board::new(n).unwrap()
}

#[test]
fn errors_can_be_matched_and_name_no_flag() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let count = |n, name: &str| Counter::new(board(n)).checkpoint(path(name));
    count(8, "good").run().unwrap();
    let good = std::fs::read_to_string(path("good")).unwrap();
    std::fs::write(path("cut"), &good[..good.len() / 2]).unwrap();
    std::fs::write(path("newer"), good.replace("checkpoint 1", "checkpoint 99")).unwrap();
    std::fs::write(path("notes"), "notes").unwrap();
    count(8, "half").shard(Shard::new(1, 2).unwrap()).report().unwrap();

    let errors = [
        (nq_fast::count(33).unwrap_err(), "TooLarge"),
        (board(4).place(Square::new(4, 0)).unwrap_err(), "OffBoard"),
        (board(4).square("nowhere").unwrap_err(), "Syntax"),
        (Style::new(Format::Grid).check_size(2000).unwrap_err(), "TooLargeToDraw"),
        (Counter::new(board(28)).memory_limit(1 << 20).run().unwrap_err(), "NotEnoughMemory"),
        (count(9, "good").run().unwrap_err(), "OtherCount"),
        (count(8, "good").format_version(2).run().unwrap_err(), "OtherFormatVersion"),
        (count(8, "cut").run().unwrap_err(), "Damaged"),
        (count(8, "newer").run().unwrap_err(), "NewerFormat"),
        (count(8, "notes").run().unwrap_err(), "NotACheckpoint"),
        (ShardSet::open([path("half")]).unwrap().total().unwrap_err(), "Unfinished"),
    ];
    for (error, variant) in errors {
        assert!(format!("{error:?}").starts_with(variant), "{error:?}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_monitor_to_its_owner() {
    let folder = tempdir().unwrap();
    let inner = folder.path().join("inner");
    std::fs::create_dir(&inner).unwrap();
    let monitor = nq_fast::Monitor::new();
    let counter = Counter::new(board(24))
        .checkpoint(inner.join("file"))
        .save_every(std::time::Duration::from_millis(10))
        .monitor(&monitor);
    std::thread::scope(|scope| {
        let count = scope.spawn(|| counter.run());
        while !inner.join("file").exists() {
            std::thread::yield_now();
        }
        std::fs::rename(&inner, folder.path().join("moved")).unwrap();
        assert!(matches!(count.join().unwrap(), Err(nq_fast::Error::Io { .. })));
    });
    assert!(!monitor.is_cancelled());
    assert_eq!(Counter::new(board(8)).monitor(&monitor).run(), Ok(92));
}

#[test]
fn a_solution_has_squares_and_images() {
    assert!(Solution::try_from(vec![0_u32, 1, 2, 3]).is_err());
    let solution = Solution::try_from(vec![0_u32, 2, 4, 1, 3]).unwrap();
    assert_eq!(solution[2], 4);
    assert_eq!(solution.squares().nth(3), Some(Square::new(3, 1)));
    assert_eq!(solution.mirrored().columns(), [4, 2, 0, 3, 1]);
    assert_eq!(solution.rotated().columns(), [4, 1, 3, 0, 2]);
    assert_eq!(solution.rotated().canonical(), solution);
}

#[test]
fn a_base_past_one_is_an_error() {
    let mut out = Vec::new();
    assert!(Style::new(Format::Compact).base(2).write([1, 3, 0, 2], &mut out).is_err());
    assert!(out.is_empty());
}
