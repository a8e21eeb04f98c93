use crate::common::{TOTALS, UNIQUE};
use crate::{pipe, run};

#[test]
fn a_range_has_a_line_for_each_size() {
    for (flag, counts) in [("", TOTALS), ("--unique", UNIQUE)] {
        let expected: String = (0..=16).map(|n| format!("{n}\t{}\n", counts[n])).collect();
        assert_eq!(run(&format!("count 0..16 {flag}")).ok(), expected);
    }
}

#[test]
fn the_size_may_come_from_stdin() {
    assert_eq!(pipe("\u{feff}\r\n 8 \r\n", "count").ok(), "92\n");
    pipe("", "count").fails(2, "no board size");
    pipe("eight\n", "count").fails(2, "0 to 32");
}

#[test]
fn json_has_the_count_as_a_string() {
    let object = run("count 14 --json --threads 3 --kernel portable").json();
    assert_eq!(object["count"], "365596");
    assert_eq!((&object["n"], &object["threads"], &object["unique"]), (&14.into(), &3.into(), &false.into()));
    assert_eq!((&object["algorithm"], &object["kernel"]), (&"split".into(), &"portable".into()));
    assert!(object["seconds"].is_f64() && object["version"].is_string());
}

#[test]
fn given_queens_and_blocked_squares_narrow_the_count() {
    assert_eq!(run("count 8 --queen b4 --queen d5").ok(), "2\n");
    assert_eq!(run("count 8 --queen r1c1").ok(), "4\n");
    assert_eq!(run("count 8 --block r3c3 --block r6c6 --block r6c7 --block r7c4").ok(), "65\n");
    assert_eq!(pipe(".x..\n....\n....\n....\n", "count --board -").ok(), "1\n");
}

#[test]
fn given_queens_that_cannot_stand_mean_no_solution() {
    for (flags, cause) in
        [("--queen a1 --queen c3", "c3 and a1 share a diagonal"), ("--queen r9c9 --block r9c9", "blocked")]
    {
        let counted = run(&format!("count 64 {flags}"));
        assert!(counted.err.contains(cause), "{counted:?}");
        assert_eq!(counted.ok(), "0\n");
        assert_eq!(run(&format!("list 64 {flags}")).ok(), "");
        run(&format!("solve 64 {flags}")).fails(1, cause);
    }
}

#[test]
fn an_estimate_shares_the_core_time_among_its_threads() {
    let threads = std::thread::available_parallelism().unwrap().get().min(2) as f64;
    let estimate = run("count 15 --estimate --json --threads 2").json();
    let field = |name: &str| estimate[format!("estimated_{name}")].as_f64().unwrap();
    let is_near = |ratio: f64, expected: f64| (ratio / expected - 1.0).abs() < 1e-9;
    assert!(is_near(field("core_seconds") / field("seconds"), threads));
    assert_eq!(estimate["sampled_threads"], threads as u64);
    let factor = field("seconds_high") / field("seconds");
    assert!(factor > 1.1 && is_near(field("seconds") / field("seconds_low"), factor));
    assert!(field("peak_bytes") > 1e6);
}

#[test]
fn progress_goes_to_stderr_only_when_asked_for() {
    assert_eq!(run("count 13").err, "");
    let counted = run("count 13 --progress always");
    assert!(counted.err.contains("100%") && !counted.err.contains('\x1b'), "{counted:?}");
    assert_eq!(counted.ok(), "73712\n");
}

#[test]
fn bench_keeps_every_run() {
    let lines = run("bench 13 --threads 2,1 --runs 3 --json").ok();
    let objects: Vec<serde_json::Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(objects.iter().map(|object| &object["threads"]).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(objects[0]["speedup"], 1.0);
    for object in objects {
        let runs = object["runs"].as_array().unwrap();
        assert!(runs.len() == 3 && runs.contains(&object["median_seconds"]) && object["cpu"].is_string());
    }
}

#[test]
fn bench_takes_ranges_and_draws_them() {
    let folder = tempfile::tempdir().unwrap();
    let timed = crate::run_in(
        folder.path(),
        "bench 8..9 --threads 1..3 --kernel auto,portable --runs 1 --json --plot p.svg",
    );
    assert!(timed.err.contains("nq-fast bench 19"), "{timed:?}");
    assert_eq!(timed.ok().lines().count(), 2 * 3 * 2);
    assert!(std::fs::read_to_string(folder.path().join("p.svg")).unwrap().contains("B, bitmask, 3 threads"));
}

#[test]
fn an_approximate_count_is_no_count() {
    let estimate =
        |flags| run(&format!("count 20 --approximate --probes 3000 --seed 1 --json {flags}")).json();
    let found = estimate("");
    let [value, error] = [
        found["approximate_count"].as_str().unwrap().parse().unwrap(),
        found["relative_error"].as_f64().unwrap(),
    ];
    assert!(
        (value / 39_029_188_884f64 - 1.0).abs() < 4.0 * error && error < 0.1 && found.get("count").is_none()
    );
    assert_eq!(found["approximate_count"], estimate("--threads 3")["approximate_count"]);
}

#[test]
fn a_range_takes_constraints_that_fit_every_size() {
    assert_eq!(run("count 7..8 --queen r1c1").ok(), "7\t4\n8\t4\n");
}

#[test]
fn a_limit_ends_a_count_that_is_out_of_reach() {
    assert_eq!(run("count 60 --queen r1c5,r2c9 --limit 2").ok(), "2\n");
    assert_eq!(run("count 1000 --queen r1c1 --limit 1001").ok(), "1001\n");
    // A search in order meets no solution of these for minutes.
    for board in ["28", "30", "32", "64", "63x64", "64 --queens 63 --queen a5", "50 --superqueens"] {
        assert_eq!(run(&format!("count {board} --limit 1000000")).ok(), "1000000\n", "{board}");
    }
    assert_eq!(run("count 31 --toroidal --limit 10000").ok(), "10000\n");
    assert_eq!(run("count 6..8 --limit 50").ok(), "6\t4\n7\t40\n8\t50\n");
    let object = run("count 30 --limit 1000 --json").json();
    assert_eq!((&object["count"], &object["limit"]), (&"1000".into(), &"1000".into()));
}

/// A unit of this count takes many seconds.
#[test]
fn an_estimate_whose_time_is_up_is_a_lower_bound() {
    let arguments = "count 42 --symmetric half-turn --estimate --seconds 0.01 --threads 1";
    let said = run(arguments);
    assert!(said.out.contains("at least") && said.err.contains("lower bound"), "{said:?}");
    let object = run(&format!("{arguments} --json")).json();
    assert!(object["lower_bound"] == true && object["estimated_seconds_high"].is_null(), "{object}");
}

#[test]
fn a_deadline_that_no_probe_meets_gives_no_estimate() {
    let late = run("count 9000 --approximate --seconds 0.01");
    assert!(late.err.contains("no probe ended in time"), "{late:?}");
    assert_eq!(late.ok(), "no estimate\n");
}
