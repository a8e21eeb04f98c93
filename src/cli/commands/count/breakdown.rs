//! `count --by`

use std::io::Write;
use std::time::Instant;

use nq_fast::{Breakdown, Counter, Error, write_heat_map};
use serde_json::{Value, json};

use super::request::Request;
use crate::cli::runtime::failure::Failure;
use crate::cli::runtime::output;

const SYMMETRIES: [&str; 3] = ["none", "half-turn", "quarter-turn"];

/// The counts, a row for each line of the output.
fn table(counter: &Counter, by: Breakdown) -> Result<Vec<Vec<u128>>, Error> {
    let one_each = |counts: Vec<u128>| counts.into_iter().map(|count| vec![count]).collect();
    match by {
        Breakdown::Column => counter.by_column().map(one_each),
        Breakdown::Square => counter.by_square(),
        Breakdown::Symmetry => {
            Ok(counter.by_symmetry()?.map(|kind| vec![kind.solutions, kind.classes]).into())
        }
        _ => counter.by_depth().map(one_each),
    }
}

pub(super) fn run(request: &Request, by: Breakdown) -> Result<(), Failure> {
    let (args, clock) = (request.args, Instant::now());
    let counts = request.supervisor("").run(|monitor| table(&request.counter().monitor(monitor), by))?;
    if args.format.is_some() {
        return output::write_with(|out| write_heat_map(&counts, out));
    }
    let rows: Vec<Vec<_>> = counts.iter().map(|row| row.iter().map(u128::to_string).collect()).collect();
    if args.json {
        let symmetry = |(name, row): (&&str, &Vec<String>)| json!({"symmetry": name, "solutions": row[0], "classes": row[1]});
        let counts: Value = match by {
            Breakdown::Square => rows.into(),
            Breakdown::Symmetry => SYMMETRIES.iter().zip(&rows).map(symmetry).collect(),
            _ => rows.concat().into(),
        };
        return output::line(request.subject.json(output::versioned(
            json!({"by": by.to_string(), "counts": counts, "seconds": clock.elapsed().as_secs_f64()}),
        )));
    }
    let line = |(index, row): (usize, &Vec<String>)| {
        let name = match by {
            Breakdown::Column => format!("{}\t", index + 1),
            Breakdown::Square => String::new(),
            Breakdown::Symmetry => format!("{}\t", SYMMETRIES[index]),
            _ => format!("{index}\t"),
        };
        request.prefix.clone() + &name + &row.join("\t")
    };
    output::write(|out| rows.iter().enumerate().try_for_each(|row| writeln!(out, "{}", line(row))))
}
