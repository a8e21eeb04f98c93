//! `list --random`

use std::collections::BTreeSet;

use crate::{pipe, run};

fn set_of(listing: &str) -> BTreeSet<&str> {
    listing.lines().collect()
}

#[test]
fn few_solutions_are_all_shuffled() {
    for board in
        ["1", "3", "9", "10 --unique", "12 --superqueens", "11 --toroidal", "12 --queen b4 --block c9"]
    {
        let in_order = run(&format!("list {board} -f compact")).ok();
        let shuffled = run(&format!("list {board} -f compact --random --seed 1"));
        assert_eq!(
            (set_of(&shuffled.out), shuffled.out.len()),
            (set_of(&in_order), in_order.len()),
            "{board}"
        );
        assert_eq!(shuffled.out == in_order, in_order.lines().count() < 2, "{board}");
        assert_eq!((shuffled.code, shuffled.err.as_str()), (0, ""), "{board}");
    }
}

#[test]
fn each_solution_is_first_in_a_shuffle_as_often_as_another() {
    let mut firsts = std::collections::BTreeMap::new();
    for seed in 0..400 {
        let lister = nq_fast::Lister::new(nq_fast::Board::new(6).unwrap()).random(seed).limit(1);
        let count = |columns: &[u32]| {
            *firsts.entry(columns.to_vec()).or_insert(0) += 1;
            std::ops::ControlFlow::Continue(())
        };
        lister.for_each(count).unwrap();
    }
    assert!(firsts.len() == 4 && firsts.values().all(|times| (70..130).contains(times)), "{firsts:?}");
}

#[test]
fn a_seed_gives_one_order_which_a_higher_limit_continues() {
    for board in ["10", "24", "70 --queen r3c9 --block r1c1,r5c5"] {
        let request = format!("list {board} --random -f compact");
        let long = run(&format!("{request} --seed a --limit 300 --threads 3")).ok();
        let short = run(&format!("{request} --seed a --limit 40 --threads 1 --kernel portable")).ok();
        assert!(long.starts_with(&short) && short.lines().count() == 40, "{board}");
        assert!(pipe(&long, &format!("verify --size {board}")).ok().contains("300 valid"), "{board}");
        assert_ne!(run(&format!("{request} --seed b --limit 40")).ok(), short, "{board}");
    }
}

#[test]
fn seeds_keep_their_orders() {
    assert_eq!(run("list 8 --random --seed 1 --limit 1 -f compact").ok(), "3 1 7 4 6 0 2 5\n");
    let drawn = run("list 20 --random --seed 1 --limit 1 -f compact");
    assert_eq!(drawn.out, "6 1 9 13 0 17 14 5 11 18 7 3 16 2 4 8 15 19 12 10\n");
    assert!(drawn.err.starts_with("estimated distance from uniform: 0.000"), "{drawn:?}");
}

#[test]
fn draws_end_when_the_limit_passes_the_number_of_solutions() {
    let all = run("list 15 --random --limit 99999999999 -f compact").ok();
    assert_eq!((all.lines().count(), set_of(&all).len()), (2_279_184, 2_279_184));
}

#[test]
fn what_cannot_be_fair_is_refused() {
    for (request, cause) in [
        ("16", "needs a limit"),
        ("1000", "needs a limit"),
        ("1001 --limit 1", "1000"),
        ("1001 --limit 1 --queen r1c1", "too many solutions to shuffle"),
        ("30 --limit 1 --unique", "too many solutions to shuffle"),
        ("29 --limit 1 --toroidal", "too many solutions to shuffle"),
        ("8 --algorithm classic", "no random order"),
        ("20 --limit 9999999999 --memory 1G", "memory"),
    ] {
        run(&format!("list {request} --random -f compact")).fails(2, cause);
    }
}
