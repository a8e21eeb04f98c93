//! What `verify` says on stderr about a listing as a whole.

use std::collections::BTreeMap;

use nq_fast::Reading;

use crate::cli::runtime::output::note;

/// Fewer faults than this can be taken in at a glance.
const MANY: u64 = 5;

/// What to call such boards, and the likely cause if all are of this kind.
fn words(code: &str) -> (&'static str, &'static str) {
    match code {
        "empty" => ("with no queen", "the program may store its one board each time, and not a copy"),
        "short" | "long" => ("of another size", "the program may have been run with another N"),
        "column" => ("with two queens in a column", "the program may not check the columns"),
        "rising-diagonal" => {
            ("with two queens on a rising diagonal", "the program may not check row + column")
        }
        "falling-diagonal" => {
            ("with two queens on a falling diagonal", "the program may not check row - column")
        }
        "knight" => ("with two queens a knight's move apart", "the program may check only the classic rules"),
        "wrapped-rising-diagonal" | "wrapped-falling-diagonal" => {
            ("with two queens on a diagonal that wraps", "the program may not take its diagonals modulo N")
        }
        "blocked" | "missing-queen" => (
            "against the given queens or blocked squares",
            "the program may list each column's row, or count rows from the bottom",
        ),
        _ => ("without one queen in each row", "the program may print a board before it is full"),
    }
}

#[derive(Default)]
pub(super) struct Digest {
    kinds: BTreeMap<(&'static str, &'static str), u64>,
}

impl Digest {
    pub(super) fn add(&mut self, code: &str) {
        *self.kinds.entry(words(code)).or_default() += 1;
    }

    pub(super) fn print(&self, reading: Option<&Reading>, duplicates: u64) {
        let seen = ("seen before", "the program may print a buffer that it has not updated, or list images");
        let kinds: Vec<_> =
            self.kinds.clone().into_iter().chain((duplicates > 0).then_some((seen, duplicates))).collect();
        let total: u64 = kinds.iter().map(|(_, count)| count).sum();
        if total < MANY {
            return;
        }
        note(format!("{total} boards failed:"));
        kinds.iter().for_each(|((name, _), count)| note(format!("  {count} {name}")));
        let base = reading.filter(|reading| reading.fit_other_base == total).and_then(|reading| reading.base);
        match (base, &kinds[..]) {
            (Some(base), _) => note(format!("hint: all would be on the board with --base {}", 1 - base)),
            (None, [((_, cause), _)]) => note(format!("hint: {cause}")),
            _ => {}
        }
    }
}
