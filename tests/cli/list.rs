use crate::common::{TOTALS, UNIQUE, kernels};
use crate::{pipe, run};

#[test]
fn the_default_is_numbered_grids() {
    let expected = "Solution 1:\n\n\t1\t2\t3\t4\n\n1\t-\tQ\t-\t-\n\n2\t-\t-\t-\tQ\n\n3\tQ\t-\t-\t-\n\n4\t-\t-\tQ\t-\n\n\
                    Solution 2:\n\n\t1\t2\t3\t4\n\n1\t-\t-\tQ\t-\n\n2\tQ\t-\t-\t-\n\n3\t-\t-\t-\tQ\n\n4\t-\tQ\t-\t-\n";
    assert_eq!(run("list 4").ok(), expected);
    assert_eq!(pipe("4\n", "list").ok(), expected);
}

#[test]
fn the_three_methods_list_one_set() {
    for n in 0..=9 {
        for (flag, expected) in [("", TOTALS[n]), ("--unique", UNIQUE[n])] {
            let list =
                |algorithm| run(&format!("list {n} --format compact --algorithm {algorithm} {flag}")).ok();
            let (bitmask, permutation) = (list("bitmask"), list("permutation"));
            assert_eq!(bitmask, list("classic"));
            let mut sorted: Vec<_> = permutation.lines().collect();
            sorted.sort_unstable();
            sorted.dedup();
            assert_eq!(sorted, bitmask.lines().collect::<Vec<_>>());
            assert_eq!(sorted.len() as u128, expected);
        }
    }
}

#[test]
fn permutation_keeps_its_swap_order() {
    // Swapping 0 with 2 leaves 2 1 0 3 4, so 2 0 comes before 2 4; swapping with 4 puts 4 1 before 4 2.
    let listed = run("list 5 --format compact --algorithm permutation").ok();
    let expected = "0 2 4 1 3\n0 3 1 4 2\n1 3 0 2 4\n1 4 2 0 3\n2 0 3 1 4\n2 4 1 3 0\n3 1 4 2 0\n3 0 2 4 1\n4 1 3 0 2\n4 2 0 3 1\n";
    assert_eq!(listed, expected);
}

#[test]
fn output_is_the_same_on_every_kernel_and_thread_count() {
    for request in ["12", "13 --format jsonl --unique", "14 --format fen --queen c9 --block a1 --limit 5000"]
    {
        let expected = run(&format!("list {request} --algorithm classic")).ok();
        for kernel in kernels() {
            for threads in [1, 2, 3, 64] {
                assert!(
                    run(&format!("list {request} --kernel {kernel} --threads {threads}")).ok() == expected,
                    "{request}"
                );
            }
        }
    }
}

#[test]
fn a_limit_stops_the_search() {
    assert_eq!(run("list 24 --format compact --limit 3").ok().lines().count(), 3);
    assert_eq!(run("list 64 --limit 0").ok(), "");
    assert_eq!(run("list 8 --unique --format compact --limit 1").ok(), "0 4 7 5 2 6 1 3\n");
}

#[test]
fn a_picture_has_a_queen_for_each_row_of_each_board() {
    assert_eq!(run("list 8 --unique --format svg").ok().matches("<use ").count(), 12 * 8);
    run("list 11 --format svg").fails(2, "--limit");
    assert_eq!(run("list 11 --format svg --limit 1001").ok().matches("<text ").count(), 1001);
}

#[test]
fn a_picture_shows_the_constraints_and_the_coordinates() {
    for command in ["solve", "list --limit 1"] {
        let picture = run(&format!("{command} 8 --queen b4 --queen d5 --block a1 --format svg")).ok();
        assert_eq!(
            ["class=\"given\"", "class=\"blocked\"", ">h</tspan>"].map(|part| picture.matches(part).count()),
            [2, 1, 1]
        );
    }
}

#[cfg(unix)]
#[test]
fn the_chess_format_verifies_with_and_without_colour() {
    assert_eq!(run("solve 4 --format chess").ok(), "4 · ♛ · ░\n3 ░ · ░ ♛\n2 ♛ ░ · ░\n1 ░ · ♛ ·\n  a b c d\n");
    for n in [6, 30] {
        let script = format!(
            r#"NO_COLOR= CLICOLOR_FORCE=1 "$0" list {n} -f chess -l 2 | tee >(grep -c $'\e' >&2) | "$0" verify"#
        );
        let checked = crate::shell(".".as_ref(), &script);
        assert!(checked.err.contains(&format!("{}\n", 2 * n)), "{checked:?}");
        assert_eq!(checked.ok(), "2 boards: 2 valid\n");
    }
}

#[test]
fn the_first_solution_of_a_large_board_is_the_published_one() {
    // OEIS A141843.
    let first = "1 3 5 2 4 9 11 13 15 7 23 26 28 25 22 24 30 27 29 16 12 10 8 6 18 20 17 14 21 19\n";
    assert_eq!(run("list 30 --limit 1 --format compact --base 1").ok(), first);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_it_silently() {
    for script in [
        "list 20 -f compact | head -1",
        "list 13 -a classic | head -1",
        "solve 900000000 | head -c 9",
        "count 32 | true",
        "list 64 | true",
    ] {
        let ended = crate::shell(".".as_ref(), &format!("\"$0\" {script}"));
        assert!(ended.code == 0 && ended.err.is_empty(), "{script}: {ended:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for request in [
        "list 8",
        "list 8 -f svg",
        "list 8 -a classic",
        "count 8",
        "solve 8",
        "verify <<< 1302",
        "man",
        "completions bash",
        "--help",
    ] {
        crate::shell(".".as_ref(), &format!("\"$0\" {request} > /dev/full")).fails(2, "No space left");
    }
}
