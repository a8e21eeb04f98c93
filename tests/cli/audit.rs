use std::fs;

use nq_fast::Kernel;
use serde_json::json;
use tempfile::tempdir;

use crate::checkpoint::{read, signed, spans, with_error};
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
    assert_eq!(report["count"], "14772512");
    if Kernel::Auto.resolve() != Some(Kernel::Portable) {
        assert_eq!((&report["confirmed_shards"], &report["agreeing_shards"]), (&json!([2]), &json!([1])));
    }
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

#[test]
fn the_weights_are_tested_on_request_and_otherwise_taken_on_trust() {
    for sample in ["version-1-even.nq", "version-1-constrained.nq", "version-2-odd-unique.nq"] {
        let audit = |flags| {
            run_in("tests/data".as_ref(), &format!("audit {sample} --pieces 0 --json {flags}")).json()
        };
        let trusts_weights =
            |report: &serde_json::Value| report["taken_on_trust"].to_string().contains("weights");
        let [without, with] = ["", "--weights"].map(audit);
        assert!(without["weights_ok"].is_null() && trusts_weights(&without));
        assert!(with["weights_ok"] == true && !trusts_weights(&with));
    }
}

/// The text without its `done` lines from this one on, as if it had been saved earlier.
fn cut_back(text: &str, kept: usize) -> String {
    let lines: Vec<_> = text.lines().collect();
    let end = lines.len() - 1 - (spans(text).len() - kept);
    signed(&(lines[..end].join("\n") + "\ncrc32"))
}

#[test]
fn copies_that_differ_in_a_piece_are_refused_even_if_their_totals_agree() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    run_in(folder, "count 14 --format-version 2 --checkpoint good").ok();
    let good = read(folder.join("good"));
    fs::write(folder.join("a"), with_error(&good, 3, 6)).unwrap();
    fs::write(folder.join("b"), with_error(&good, 5, 6)).unwrap();
    fs::write(folder.join("unfinished"), cut_back(&with_error(&good, 2, 6), 4)).unwrap();
    for command in ["merge", "audit --pieces 0"] {
        run_in(folder, &format!("{command} a b")).fails(3, "differ in piece 3, 5");
        run_in(folder, &format!("{command} good unfinished")).fails(3, "differ in piece 2");
    }
}

#[test]
fn a_file_that_was_copied_part_way_is_not_credited_as_two_counts() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for version in [1, 2] {
        run_in(folder, &format!("count 14 --format-version {version} --checkpoint whole{version}")).ok();
        let half = cut_back(&read(folder.join(format!("whole{version}"))), 5);
        for (copy, kernel) in [("a", "auto"), ("b", "portable")] {
            fs::write(folder.join(copy), &half).unwrap();
            // With the lines cut, its contributor has now done more units than there are.
            run_in(folder, &format!("count 14 --checkpoint {copy} --kernel {kernel}")).ok();
        }
        let report = run_in(folder, "audit a b --pieces 0 --json").json();
        assert_eq!((&report["confirmed_shards"], &report["agreeing_shards"]), (&json!([]), &json!([1])));
    }
}

#[test]
fn a_piece_or_a_whole_file_can_be_counted_again() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    for (version, which) in [(1, "3,4"), (2, "3"), (2, "all")] {
        let count = format!("count 14 --format-version {version} --checkpoint {version}-{which}");
        let file = folder.join(format!("{version}-{which}"));
        run_in(folder, &count).ok();
        let good = read(&file);
        fs::write(&file, with_error(&good, 3, 6)).unwrap();
        assert!(run_in(folder, &format!("audit {version}-{which}")).err.contains("--recount 3"));
        run_in(folder, &format!("{count} --recount 99999")).fails(2, "no piece 99999");
        let recounted = run_in(folder, &format!("{count} --recount {which}"));
        assert!(recounted.err.contains("piece 3 had"), "{recounted:?}");
        assert_eq!(recounted.ok(), "365596\n");
        assert_eq!(spans(&read(&file)), spans(&good));
    }
}

#[test]
fn a_contributor_with_more_units_than_the_count_still_opens() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "count 12 --format-version 2 --checkpoint file").ok();
    let text = read(folder.path().join("file"));
    assert!(text.contains("by 432 "));
    fs::write(folder.path().join("file"), signed(&text.replace("by 432 ", "by 444 "))).unwrap();
    assert_eq!(run_in(folder.path(), "merge file").ok(), "14200\n");
}
