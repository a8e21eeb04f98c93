use std::fs;

use tempfile::tempdir;

use crate::checkpoint::{read, with_error};
use crate::run_in;

#[test]
fn a_wrong_subtotal_in_unfinished_work_is_named() {
    let folder = tempdir().unwrap();
    for sample in ["version-1-even.nq", "version-1-constrained.nq", "version-2-odd-unique.nq"] {
        let good = read(format!("tests/data/{sample}"));
        fs::write(folder.path().join("good"), &good).unwrap();
        fs::write(folder.path().join("bad"), with_error(&good, 2, 6)).unwrap();
        for method in ["", "--plain"] {
            let passed = run_in(folder.path(), &format!("audit good --json {method}")).json();
            assert!(
                passed["ok"] == true
                    && passed["finished"] == false
                    && passed["chance_to_catch"][0]["chance"] == 1.0
            );
            let failed = run_in(folder.path(), &format!("audit bad {method}"));
            assert!(
                failed.code == 3 && failed.err.contains("bad has") && failed.err.contains("for piece"),
                "{failed:?}"
            );
            assert_eq!(failed.out.matches("DIFFERS").count(), 1);
        }
    }
}

#[test]
fn a_seed_chooses_the_pieces() {
    let chosen = |flags| {
        let report =
            run_in("tests/data".as_ref(), &format!("audit version-1-even.nq --pieces 4 --json {flags}"))
                .json();
        report["pieces"]
            .as_array()
            .unwrap()
            .iter()
            .map(|piece| piece["piece"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert!(chosen("--seed 1").len() == 4 && chosen("--seed 1") == chosen("--seed 1 --plain -t 3"));
    assert_ne!(chosen("--seed 1"), chosen("--seed 2"));
}

#[test]
fn a_report_says_who_did_the_work_and_compares_each_layer() {
    let folder = tempdir().unwrap();
    for (shard, file, kernel) in [(1, "a", "auto"), (2, "b", "auto"), (2, "c", "portable")] {
        run_in(
            folder.path(),
            &format!("count 16 --format-version 2 --shard {shard}/2 --checkpoint {file} --kernel {kernel}"),
        )
        .ok();
    }
    fs::copy(folder.path().join("a"), folder.path().join("copy")).unwrap();
    let report = run_in(folder.path(), "audit . --pieces 2 --seed 1 --json").json();
    assert_eq!(
        (&report["count"], &report["confirmed_shards"]),
        (&"14772512".into(), &serde_json::json!([2]))
    );
    assert_eq!(
        report["done_by"][0]["cpu"],
        nq_fast::cpu_name().split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
    );
    assert_eq!(
        (&report["layers"][1]["layer"], &report["layers"][1]["sixths"]),
        (&5.into(), &(6 * 2_286_132).to_string().into())
    );
    assert!(report["layers"][1]["estimate"]["standard_errors"].as_f64().unwrap().abs() < 5.0);
}

/// No published count or recomputed piece can tell here.
#[test]
fn the_estimate_catches_a_gross_error() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "count 12 --block r3c5 --checkpoint file").ok();
    fs::write(folder.path().join("file"), with_error(&read(folder.path().join("file")), 5, 60_000)).unwrap();
    let failed = run_in(folder.path(), "audit file --pieces 0");
    assert!(failed.code == 3 && failed.err.contains("standard errors from its estimate"), "{failed:?}");
}
