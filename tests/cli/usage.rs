use nq_fast::Kernel;

use crate::{pipe, run};

#[test]
fn bad_usage_names_the_cause() {
    let cases = [
        ("count -1", "0 to 32"),
        ("count abc", "not a whole number: the range for counting an empty board is 0 to 32"),
        ("count 33", "0 to 32"),
        ("count 99999999999999999999999", "out of range"),
        ("count 9..4", "backwards"),
        ("count 4..33", "0 to 32"),
        ("list 129", "0 to 128"),
        ("trace 65", "0 to 64"),
        ("count 8 --threads 0", "1 to 4096"),
        ("count 8 --threads 100000", "1 to 4096"),
        ("count 8 --threads 1,2", "only `bench`"),
        ("count 10..14 --algorithm permutation", "bitmask"),
        ("list 14 --algorithm permutation", "0 to 13"),
        ("list 8 --algorithm split", "bitmask"),
        ("count 33 --queen a1 --algorithm split", "0 to 32"),
        ("count 8 --queen a1 --unique", "symmetry"),
        ("list 8 --block a1 --unique", "symmetry"),
        ("count 8 --queen 1,2", "ambiguous"),
        ("count 8 --queen r9c1", "r9c1 is off the 8 by 8 board"),
        ("count 4..8 --queen e1", "e1 is off the 4 by 4"),
        ("count 4..8 --board f", "range"),
        ("count 40", "--approximate"),
        ("count 10001 --approximate", "0 to 10000"),
        ("count 8 --queen a1 --format-version 2", "empty boards"),
        ("count 8 --by symmetry --queen a1", "symmetry"),
        ("count 8 --by depth --format svg", "--by square"),
        ("count 10001 --queen a1", "0 to 10000"),
        ("trace 8 --animate", "terminal"),
        ("count 8 --board no-such-file", "no-such-file"),
        ("count 28 --memory 10M", "needs at least"),
        ("count 8 --memory lots", "512M"),
        ("count 8 --shard 1/2", "--checkpoint"),
        ("count 8 --shard 3/2 --checkpoint f", "I from 1 to K"),
        ("count 8 --shard 1/100001 --checkpoint f", "100000"),
        ("count 8 --checkpoint f --algorithm bitmask", "split"),
        ("solve 1000000001", "0 to 1000000000"),
        ("solve 100000001 --random", "0 to 100000000"),
        ("solve 1001 --format board", "compact"),
        ("solve 8 --seed 1", "--random"),
        ("verify --format svg", "output only"),
        ("solve puzzle.txt", "give --board"),
        ("count Cargo.toml", "give --board"),
        ("verify 8", "give --size 8"),
        ("verify --complete --size 40", "0 to 28"),
        ("count 8 --symmetric half-turn --by column", "do not combine"),
        ("count 8 --limit 2 --unique", "cannot be used with"),
        ("count 8 --limit 2 --algorithm split", "a limit is for a plain count"),
        ("bench 29", "0 to 28"),
        ("cuont 8", "'count'"),
        ("list 8 --format compcat", "'compact'"),
    ];
    for (arguments, cause) in cases {
        run(arguments).fails(2, cause);
    }
    pipe("..\n..\n", "count 8 --board -").fails(2, "N is 8, but the board in stdin has size 2");
}

#[test]
fn an_error_never_advises_a_flag_that_was_given() {
    let cases = [
        ("", "list 14 --format svg -l 200000", "--limit"),
        ("1\n3\n0\n2\n", "verify --size 4", "--size"),
        ("1 3 0 2\n0 5 Segmentation fault\n", "verify --ignore x", "--ignore"),
        ("", "solve puzzle.txt --board=other.txt", "--board"),
    ];
    for (input, arguments, flag) in cases {
        let refused = pipe(input, arguments);
        assert!(refused.code == 2 && !refused.err.contains(flag), "{arguments}: {refused:?}");
    }
}

#[test]
fn squares_are_named_as_the_user_named_them() {
    run("solve 8 --queen b4,r5c7").fails(1, "the queens on b4 and r5c7 share a row");
    assert!(pipe("1 3 0 2", "verify --block b4").out.contains("the queen on b4 stands"));
}

#[test]
fn the_help_has_the_exit_codes_and_only_values_that_are_taken() {
    assert!(run("--help").ok().contains("3  a result failed a check"));
    for (command, value, is_offered) in
        [("count", "split", true), ("list", "split", false), ("list", "svg", true), ("verify", "svg", false)]
    {
        assert_eq!(
            run(&format!("{command} --help")).ok().contains(&format!("- {value}:")),
            is_offered,
            "{command} {value}"
        );
    }
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_an_error() {
    let absent = [Kernel::Neon, Kernel::Avx2].into_iter().find(|kernel| !kernel.is_available()).unwrap();
    run(&format!("count 8 --kernel {absent}")).fails(2, "lacks");
}

const COMMANDS: [&str; 12] = [
    "count",
    "list",
    "solve",
    "verify",
    "export",
    "bench",
    "merge",
    "status",
    "audit",
    "trace",
    "completions",
    "man",
];

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let (manual, completions) = (run("man").ok(), run("completions zsh").ok());
    for command in COMMANDS {
        assert!(run(&format!("{command} --help")).ok().contains("Examples:"));
        assert!(
            manual.contains(&format!(".SH {}\n", command.to_uppercase())) && completions.contains(command)
        );
    }
}

/// Each command's examples run in order, in an empty folder.
#[cfg(target_os = "linux")]
#[test]
fn every_example_in_the_help_runs() {
    let smaller = [
        ("count 24 --estimate", "count 14 --estimate"),
        ("count 24", "count 14"),
        ("count 26", "count 14"),
        ("count 20", "count 12"),
        ("count 18", "count 13"),
        ("--approximate", "--approximate --probes 1000"),
        ("bench auto", "bench 10"),
        ("bench 18..20", "bench 8..9"),
        ("bench 21", "bench 10"),
        ("nq-fast bench\n", "nq-fast bench 10\n"),
        ("--animate", "--animate --speed 1000"),
    ];
    for command in COMMANDS.into_iter().chain([""]) {
        let folder = tempfile::tempdir().unwrap();
        let help = run(&format!("{command} --help")).ok();
        for example in help.split_once("Examples:\n").unwrap().1.split_inclusive('\n') {
            let example =
                smaller.iter().fold(example.to_owned(), |text, (large, small)| text.replace(large, small));
            let line = match example.contains("--animate") {
                true => format!("TERM=xterm script -qec 'stty rows 30 cols 80; {example}' /dev/null"),
                false => example.clone(),
            };
            let ended = crate::shell(folder.path(), &format!("PATH=${{0%/*}}:$PATH\n{line}"));
            // The example of a proof needs a board without a solution.
            assert_eq!(ended.code, i32::from(example.contains("--proof")), "{example}: {ended:?}");
        }
    }
}

#[test]
fn squares_may_come_as_a_list() {
    assert_eq!(run("count 8 --queen b4,d5").ok(), run("count 8 --queen b4 --queen d5").ok());
    assert_eq!(run("count 8 --block r1c1,r1c8").ok(), "84\n");
}

#[test]
fn a_seed_may_be_any_text() {
    let solution = |seed: &str| run(&format!("solve 40 --random --seed {seed}")).ok();
    assert_eq!(solution("2026-01-31"), solution("2026-01-31"));
    assert_ne!(solution("2026-01-31"), solution("2026-02-01"));
    // The published FNV-1a hash of "a".
    assert_eq!(solution("a"), solution(&0xaf63_dc4c_8601_ec8c_u64.to_string()));
}

/// On every machine. A checksum may change only with a word in the changelog.
#[test]
fn seeds_keep_their_results() {
    let pinned = [
        ("solve 12 --random --seed 1", 0x73e8_7d70),
        ("solve 30 --random --seed 18446744073709551615", 0x6674_2439),
        ("solve 5000 --random --seed 7", 0xa721_fe44),
        ("solve 20 --queen r3c4 --random --seed 5", 0x5769_5ba9),
        ("solve 200 --queen r3c4 --random --seed 5", 0xbf78_f43d),
        ("count 20 --approximate --probes 20000 --seed 3", 0x7097_349b),
        ("count 70 --approximate --probes 1000 --seed 3", 0x9d3a_7c66),
        ("count 12 --block a1 --approximate --probes 5000 --seed 3", 0x9e81_41a2),
    ];
    for (arguments, checksum) in pinned {
        assert_eq!(crc32fast::hash(run(arguments).ok().as_bytes()), checksum, "{arguments}");
    }
    let folder = tempfile::tempdir().unwrap();
    crate::run_in(folder.path(), "count 16 --checkpoint file").ok();
    let audit = crate::run_in(folder.path(), "audit file --pieces 3 --seed 9 --json").json();
    assert_eq!([0, 1, 2].map(|index| audit["pieces"][index]["piece"].as_u64().unwrap()), [35, 38, 42]);
}
