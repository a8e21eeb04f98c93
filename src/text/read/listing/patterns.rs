//! The one table of what the text around the boards may say. The manual prints it, and explains its notation.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Time,
    Statistic,
    Total,
    /// A total of 0.
    Denial,
    /// A record's number, and the total.
    Heading,
    /// Of a table of sizes and counts.
    Row,
    Size,
    Ending,
    /// These two are not known to be harmless. A mention names a size, and a prompt does not.
    Prompt,
    Mention,
}

/// The first that matches a whole clause says what it is.
const PATTERNS: [(Kind, &str); 18] = [
    (Kind::Prompt, "(enter|input|please) ..."),
    (Kind::Time, "[WHOSE] CLOCK [time|taken|elapsed] [UNIT] [is|was] (#|DURATION)"),
    (Kind::Time, "[done|finished|solved|completed] [in|after] DURATION|total (#|~) UNIT"),
    (Kind::Time, "(ms|seconds) (#|~)"),
    (Kind::Statistic, "[total] [number of] WORK [visited|explored|expanded|used] (#|~) [kb|mb|gb]"),
    (Kind::Statistic, "[after|with|visited|explored] # WORK [visited|explored|expanded|used]"),
    (
        Kind::Total,
        "[SIZE] [there are|there is|found|has] [a total of|total] T (SOLUTIONS|solution) [found|exist|total|in total] [FOR] [IN]",
    ),
    (Kind::Total, "[SIZE] [the] [total] [number of|no of] SOLUTIONS [found|count] [FOR] [is|are] T [IN]"),
    (Kind::Total, "[SIZE] (total|count|total count|solution count|found|anzahl|CLASSES) T [IN]"),
    (Kind::Total, "(T CLASSES|q N T) [IN]"),
    (
        Kind::Denial,
        "[SIZE] [there is|there are] no (SOLUTIONS|[valid] solution) [exists|exist|found|possible] [FOR]",
    ),
    (
        Kind::Denial,
        "[s] (unsat|unsatisfiable)|solution does not exist|not possible|keine lösung|no hay solución|无解",
    ),
    (Kind::Heading, "solution # of T"),
    (Kind::Row, "N T [DURATION]"),
    (Kind::Size, "SIZE|[number of] QUEENS M"),
    (Kind::Ending, "[all|search] (done|finished|complete|completed)|end|ok|success|bye|goodbye"),
    (Kind::Ending, "[s] (sat|satisfiable)|press (any key|enter) to (continue|exit)"),
    (Kind::Mention, "... SIZE ..."),
];

/// Each may use those below it.
const NAMES: [(&str, &str); 11] = [
    ("FOR", "(for|of|on|with|to|to place) [the|a|an] SIZE"),
    ("IN", "(in|after) DURATION"),
    ("SIZE", "(n|size|board size) N|M QUEENS [problem|puzzle]|M (x|by) # [board]"),
    ("QUEENS", "queens|queen|damen|reinas|reines|regine|rainhas|ферзей|皇后"),
    (
        "SOLUTIONS",
        "[valid|possible|different] [CLASSES] (solutions|solution s|ways|models|answers|lösungen|soluciones|soluzioni|soluções|решений)",
    ),
    ("CLASSES", "unique|distinct|fundamental"),
    ("DURATION", "[# m] # UNIT|[# m] ~ [UNIT]"),
    (
        "UNIT",
        "s|ms|us|µs|μs|ns|sec|secs|second|seconds|milliseconds|microseconds|nanoseconds|min|minutes|hours",
    ),
    ("WHOSE", "total|cpu|wall|execution|run|running|search"),
    ("CLOCK", "time|elapsed|took|runtime|duration|real|user|sys|zeit|tiempo|temps|tempo|время|时间|耗时"),
    (
        "WORK",
        "nodes|backtracks|steps|[recursive] calls|iterations|attempts|checks|comparisons|states|moves|conflicts|restarts|decisions|failures|generations|depth|thread|threads|seed|memory|(nodes|solutions) per second",
    ),
];

/// What a number in a pattern stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Total,
    /// Firmly in `N = 8`. A title such as `8 queens` may name the puzzle and not the board.
    Size {
        is_firm: bool,
    },
}

/// What the table says of an outline.
#[derive(Default)]
pub(super) struct Match {
    pub kind: Option<Kind>,
    /// With the place of each among the clause's numbers, unless it is a word such as `nan`.
    pub roles: Vec<(Role, Option<usize>)>,
}

struct Compiled {
    kind: Kind,
    regex: Regex,
    /// For each of its groups.
    roles: Vec<Role>,
}

fn compile(&(kind, pattern): &(Kind, &str)) -> Compiled {
    let expand =
        |pattern: String, (name, meaning): &(&str, &str)| pattern.replace(name, &format!("({meaning})"));
    let expanded = NAMES.iter().fold(pattern.to_owned(), expand);
    let spaced = ["(", ")", "[", "]", "|"]
        .iter()
        .fold(expanded, |text, sign| text.replace(sign, &format!(" {sign} ")));
    let mut regex = String::new();
    let mut roles = Vec::new();
    for piece in spaced.split_whitespace() {
        match piece {
            "(" | "[" => regex += "(?:",
            ")" | "|" => regex += piece,
            "]" => regex += ")?",
            "..." => regex += "(?:[^ ]+ )*?",
            "T" => {
                regex += "(#|nan|null|nil|undefined) ";
                roles.push(Role::Total);
            }
            "N" | "M" => {
                regex += "(#) ";
                roles.push(Role::Size { is_firm: piece == "N" });
            }
            word => regex += &format!("{word} "),
        }
    }
    Compiled { kind, regex: Regex::new(&format!("^(?:{regex})$")).expect("the table is well formed"), roles }
}

/// An outline has a space after each of its words and numbers.
pub(super) fn look_up(outline: &str) -> Match {
    static TABLE: LazyLock<[Compiled; PATTERNS.len()]> = LazyLock::new(|| PATTERNS.each_ref().map(compile));
    let place = |number: regex_lite::Match| {
        (number.as_str() == "#").then(|| outline[..number.start()].matches(['#', '~']).count())
    };
    let try_pattern = |pattern: &Compiled| {
        let groups = pattern.regex.captures(outline)?;
        let roles = pattern.roles.iter().zip(groups.iter().skip(1));
        let roles = roles.filter_map(|(&role, number)| Some((role, place(number?)))).collect();
        Some(Match { kind: Some(pattern.kind), roles })
    };
    TABLE.iter().find_map(try_pattern).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{NAMES, PATTERNS};

    #[test]
    fn the_manual_prints_the_table() {
        let rows = PATTERNS
            .iter()
            .map(|(kind, pattern)| format!("{:<10} {pattern}\n", format!("{kind:?}").to_lowercase()));
        let names = NAMES.iter().map(|(name, meaning)| format!("{name:<10} {meaning}\n"));
        let table: String = rows.chain(["\n".to_owned()]).chain(names).collect();
        assert!(include_str!("../../../../docs/verify.md").replace('\r', "").contains(&table), "{table}");
    }
}
