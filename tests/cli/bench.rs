use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::checkpoint::read;
use crate::{command, finish, run_in};

fn made_up(cpu: &str, n: usize, core_seconds: f64, threads: &[u32]) -> String {
    let line = |&threads: &u32| {
        let median = core_seconds * (0.002 + 0.998 / f64::from(threads));
        let object = json!({
            "n": n, "count": "1", "algorithm": "split", "kernel": "avx2", "cpu": cpu, "version": "0.1.0",
            "physical_cores": 2, "logical_cores": 2, "threads": threads,
            "runs": [0.96 * median, median, 1.04 * median], "median_seconds": median,
            "speedup": 1.0, "efficiency": 1.0, "solutions_per_second": 1.0, "cache_bytes": [], "memory_bytes": 1,
            "debug_build": false, "date": "2026-01-01T00:00:00Z",
        });
        format!("{object}\n")
    };
    threads.iter().map(line).collect()
}

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn an_export_describes_its_machine_and_a_label_stays_text() {
    let folder = tempdir().unwrap();
    let label = "<b>&\"x\"\u{1b}[2J\n</text>";
    let mut bench =
        command(folder.path(), "bench 12 --threads 1,2 --runs 2 --export a.jsonl --plot a.svg --label");
    bench.arg(label);
    let table = finish(bench, "").ok();
    assert!(table.starts_with("<b>&\"x\" [2J </text>\n") && table.contains("speed-up"), "{table}");
    let saved = objects(&read(folder.path().join("a.jsonl")));
    assert!(saved.len() == 2 && saved[0]["label"] == label);
    assert!(
        saved[0]["compiler"].as_str().unwrap().starts_with("rustc ")
            && saved[0]["memory_bytes"].as_u64() > Some(0)
    );
    for field in ["sockets", "cache_bytes", "system", "system_release", "governor", "commit", "date"] {
        assert!(saved[0].get(field).is_some(), "{field}");
    }
    assert!(read(folder.path().join("a.svg")).contains("&lt;b&gt;&amp;&quot;x&quot; [2J &lt;/text&gt;"));
    assert!(!run_in(folder.path(), "bench --compare a.jsonl").ok().contains('\u{1b}'));
    run_in(folder.path(), "bench 8 --plot a.png").fails(2, "must end in .svg");
    run_in(folder.path(), "bench 8 --export nowhere/a").fails(2, "cannot write");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn saved_runs_compare_with_ratios_and_caveats() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("a"), made_up("Slow", 20, 8.0, &[1, 2])).unwrap();
    let saved_otherwise =
        format!("\u{feff}My server\r\n\r\n{}", made_up("Fast", 20, 4.0, &[2, 4]).replace('\n', "\r\n"));
    fs::write(
        folder.join("b"),
        saved_otherwise.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    fs::write(folder.join("c"), made_up("Other", 21, 4.0, &[1])).unwrap();
    let compared = run_in(folder, "bench --compare a b c");
    assert!(
        compared.err.contains("C is not comparable") && !compared.err.contains("B is not"),
        "{compared:?}"
    );
    let table = compared.ok();
    assert!(
        table.contains("2.00 s (2.00 ± 0.08 x A)") && table.contains("1.01 s (3.98 ± 0.16 x A)"),
        "{table}"
    );
    let all = objects(&run_in(folder, "bench --json --compare a b").ok());
    let best = all.iter().find(|object| object["kind"] == "best" && object["run"] == "B").unwrap();
    assert!(best["threads"] == 4 && (best["ratio"].as_f64().unwrap() - 3.984).abs() < 1e-3);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_with_its_line() {
    let folder = tempdir().unwrap();
    let good = made_up("Any", 20, 8.0, &[1, 2]);
    let cases = [
        (good[..good.len() - 9].to_owned(), "line 2"),
        (good[5..].to_owned(), "line 1"),
        (good.replace("\"median_seconds\":8.0", "\"median_seconds\":3.0"), "line 1: not a result"),
        (
            format!("{good}\n{{\"n\":8,\"count\":\"92\"}}\n"),
            "line 4: not a result of `nq-fast bench`: missing field `runs`",
        ),
        (format!("{good}92\n"), "line 3"),
        ("1 3 0 2\n".into(), "no JSON"),
    ];
    for (text, cause) in cases {
        fs::write(folder.path().join("file"), text).unwrap();
        run_in(folder.path(), "bench --compare file").fails(2, cause);
    }
}

/// The plots stay in the target folder's `tmp`, for a person to look at.
#[test]
fn plots_have_a_line_for_each_machine_and_the_ideal() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let up_to = |most: u32| {
        (0..9).map(|power| 1 << power).filter(|&threads| threads < most).chain([most]).collect::<Vec<_>>()
    };
    for (name, machines) in
        [("two", &[2][..]), ("64", &[64]), ("192", &[192]), ("five", &[2, 12, 64, 96, 192])]
    {
        let machine = |(&most, index): (&u32, u32)| {
            made_up(&format!("Made-up CPU with {most} threads"), 22, 90.0 / f64::from(index), &up_to(most))
        };
        fs::write(folder.join(name), machines.iter().zip(1..).map(machine).collect::<String>()).unwrap();
        run_in(folder, &format!("bench --plot {name}.svg --compare {name}")).ok();
        let svg = read(folder.join(format!("{name}.svg")));
        let has_line = |letter| svg.contains(&format!("{letter}, N = 22, split"));
        assert!(
            ('A'..).take(machines.len()).all(has_line) && svg.contains("\nideal\n") && !svg.contains("NaN")
        );
    }
}

#[test]
fn several_algorithms_and_other_rules_are_timed_and_never_compared() {
    let folder = tempdir().unwrap();
    let timed = |request: &str| {
        objects(&run_in(folder.path(), &format!("bench {request} -t 1 --runs 1 --json --export all")).ok())
    };
    let classic = timed("11 --algorithm split,bitmask");
    assert!(classic.len() == 2 && classic[0]["algorithm"] == "split" && classic[1]["algorithm"] == "bitmask");
    let torus = timed("11 --toroidal");
    assert!(torus[0]["rules"] == "toroidal" && torus[0]["count"] == "88", "{torus:?}");
    let compared = run_in(folder.path(), "bench --compare all");
    assert!(
        compared.out.contains("N = 11, toroidal, bitmask") && !compared.out.contains(" x A"),
        "{compared:?}"
    );
    run_in(folder.path(), "bench 11 --superqueens --algorithm bitmask,split").fails(2, "classic");
}
