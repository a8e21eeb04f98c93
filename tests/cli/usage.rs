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
        ("list 65", "0 to 64"),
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
        ("count 1001 --approximate", "0 to 1000"),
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
        ("bench 28", "0 to 27"),
        ("cuont 8", "'count'"),
        ("list 8 --format compcat", "'compact'"),
    ];
    for (arguments, cause) in cases {
        run(arguments).fails(2, cause);
    }
    pipe("..\n..\n", "count 8 --board -").fails(2, "N is 8, but the board in stdin has size 2");
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_an_error() {
    let absent = [Kernel::Neon, Kernel::Avx2].into_iter().find(|kernel| !kernel.is_available()).unwrap();
    run(&format!("count 8 --kernel {absent}")).fails(2, "lacks");
}

#[test]
fn every_command_has_examples_completions_and_a_manual_section() {
    let (manual, completions) = (run("man").ok(), run("completions zsh").ok());
    for command in [
        "count",
        "list",
        "solve",
        "verify",
        "bench",
        "merge",
        "status",
        "audit",
        "trace",
        "completions",
        "man",
    ] {
        assert!(run(&format!("{command} --help")).ok().contains("Examples:"));
        assert!(
            manual.contains(&format!(".SH {}\n", command.to_uppercase())) && completions.contains(command)
        );
    }
}
